// The service worker: keeps one whole version of the site, so that it works offline after one visit.

import { downloadOnce } from "../download/once";

declare const self: ServiceWorkerGlobalScope;
/** Set by the site generator: a hash of the whole site, and its files relative to this script. */
declare const SITE: { version: string; files: string[]; engine: string };

// Several copies of the site can share an origin, each under its own path.
const prefix = `debatch ${self.registration.scope} `;
const current = prefix + SITE.version;
const addresses = new Set(SITE.files.map((file) => new URL(file, self.location.href).href));

/** How many milliseconds a page waits for the network before its copy is used. */
const patience = 3000;
/** The same once the network has hung, so that a page's scripts and embeds do not each wait in full again. */
const shortPatience = 300;
let isHanging = false;

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("fetch", (event) => {
  const address = new URL(event.request.url);
  address.search = address.hash = "";
  address.pathname = address.pathname.replace(/\/index\.html$/, "/");
  if (event.request.method !== "GET") return;
  if (addresses.has(address.href) || isHashed(address.href)) event.respondWith(respond(event.request, address.href));
});

function isHashed(address: string): boolean {
  return address.startsWith(`${self.registration.scope}assets/`);
}

async function install(): Promise<void> {
  const cache = await caches.open(current);
  await keepEngine(cache);
  // A hashed file never changes, so the copy that the page has just downloaded will do.
  await cache.addAll(
    [...addresses].map((url) => new Request(url, { cache: isHashed(url) ? "force-cache" : "no-cache" })),
  );
  await self.skipWaiting();
}

async function keepEngine(cache: Cache): Promise<void> {
  const address = new URL(SITE.engine, self.location.href).href;
  const stored = new AbortController();
  try {
    await cache.put(address, new Response(await downloadOnce(address, stored.signal)));
  } finally {
    stored.abort();
  }
}

/** Keeps the version before this one too: a page that is still open may need its engine again. */
async function activate(): Promise<void> {
  const older = (await caches.keys()).filter((name) => name.startsWith(prefix) && name !== current);
  await Promise.all(older.slice(0, -1).map((name) => caches.delete(name)));
  await self.clients.claim();
}

/** Pages come from the network while it works, so that a new version shows at once. */
async function respond(request: Request, address: string): Promise<Response> {
  if (isHashed(address)) return (await caches.match(address, { ignoreVary: true })) ?? fetch(request);
  const copy = await caches.match(address, { cacheName: current, ignoreVary: true });
  if (!copy) return fetch(request);
  const waiting = new AbortController();
  const timer = setTimeout(() => waiting.abort(), isHanging ? shortPatience : patience);
  try {
    const response = await fetch(request, { signal: waiting.signal });
    // A server can also hang after its headers, so the page gets nothing until the whole body is here.
    await response.clone().arrayBuffer();
    isHanging = false;
    return response.status >= 500 ? copy : response;
  } catch {
    isHanging = waiting.signal.aborted;
    return copy;
  } finally {
    clearTimeout(timer);
  }
}
