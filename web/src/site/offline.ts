// Starts the service worker, which keeps the site for use offline.

/** Embeds save nothing. Service workers exist only on HTTPS and loopback. */
export function keepOffline(root: URL): void {
  const embedded = self !== top || new URLSearchParams(location.search).has("embed");
  if (embedded || !("serviceWorker" in navigator)) return;
  // A browser that blocks storage refuses, and the site works without its copy.
  navigator.serviceWorker.register(new URL("sw.js", root)).catch(console.warn);
}
