// Virtual lists. The worker draws the rows near the scroll position, between two spacers.

import type { Action } from "./protocol";

const revealed = new WeakMap<Element, string>();

const moves: Record<string, number> = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10, Home: -1e9, End: 1e9 };

/** How many times taller than the worker reckons the style sheet makes a list's rows. */
const stretchOf = (list: Element) => Number(getComputedStyle(list).getPropertyValue("--stretch")) || 1;

/** The pixels of scrolling that one row takes. */
const pitchOf = (list: HTMLElement) => Number(list.dataset.pitch) * stretchOf(list);

export function watchLists(root: HTMLElement, send: (action: Action) => void): void {
  root.addEventListener(
    "scroll",
    ({ target: list }) => {
      if (!(list instanceof HTMLElement) || !list.dataset.list) return;
      const top = Math.floor(list.scrollTop / pitchOf(list));
      send({ name: "scroll", list: list.dataset.list, top, pixels: list.clientHeight });
    },
    { capture: true },
  );
  root.addEventListener("keydown", (event) => {
    const list = event.target;
    const by = moves[event.key];
    if (!by || !(list instanceof HTMLElement) || list.role !== "listbox") return;
    event.preventDefault();
    send({ name: "move", list: list.dataset.list ?? "", by });
  });
}

/** Brings into view whatever the worker has newly asked for, without moving the page. */
export function revealRows(root: HTMLElement): void {
  for (const list of root.querySelectorAll<HTMLElement>("[data-reveal]")) {
    const { reveal = "" } = list.dataset;
    if (revealed.get(list) === reveal) continue;
    revealed.set(list, reveal);
    const pitch = pitchOf(list);
    const top = Number.parseInt(reveal, 10) * pitch;
    const lowest = top + Math.min(Math.max(list.clientHeight / 4, pitch), 100) - list.clientHeight;
    if (list.scrollTop > top + list.clientHeight || list.scrollTop < lowest - list.clientHeight) {
      list.scrollTop = top - list.clientHeight / 3;
    } else {
      list.scrollTop = Math.max(lowest, Math.min(list.scrollTop, top));
    }
  }
  for (const scroller of root.querySelectorAll("[data-follows]")) {
    const current = scroller.querySelector("[aria-current=true]");
    if (!current || revealed.get(scroller) === current.id) continue;
    revealed.set(scroller, current.id);
    const [inner, outer] = [current.getBoundingClientRect(), scroller.getBoundingClientRect()];
    const nearest = (before: number, after: number) => (before < 24 ? before - 24 : Math.max(after + 24, 0));
    scroller.scrollBy(
      nearest(inner.left - outer.left, inner.right - outer.right),
      nearest(inner.top - outer.top, inner.bottom - outer.bottom),
    );
  }
}
