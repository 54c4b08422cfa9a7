// Finds the part of an embed that is on the reader's screen.
//
// On a phone a frame is several screens tall, and it is the host page that scrolls. What the browser centres in the
// frame, or fixes to its foot, would then be out of sight. An intersection observer sees through frames of any origin.

/** Sets --above and --below, the heights of this page that are out of sight. */
export function measureSight(): Promise<void> {
  const page = document.documentElement;
  return new Promise((resolve) => {
    const observer = new IntersectionObserver(([entry]) => {
      observer.disconnect();
      if (entry?.isIntersecting) {
        const { top, bottom } = entry.intersectionRect;
        page.style.setProperty("--above", `${top}px`);
        page.style.setProperty("--below", `${innerHeight - bottom}px`);
      }
      resolve();
    });
    observer.observe(page);
  });
}
