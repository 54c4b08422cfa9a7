// The parts of a map's drawing, as the worker marks them up.

export interface Point {
  x: number;
  y: number;
}

export type Item = HTMLElement | SVGElement;

export const byId = (id: string) => document.getElementById(id);

export function all<E extends Element = HTMLElement>(selector: string): E[] {
  return [...(byId("drawing")?.querySelectorAll<E>(selector) ?? [])];
}

export function closest(target: EventTarget | null, selector: string): HTMLElement | null {
  return target instanceof Element ? target.closest<HTMLElement>(selector) : null;
}

/** The row, functoid or link that something lies in. */
export const itemOf = (target: EventTarget | null): Item | null => closest(target, "#drawing [data-item]");

export const itemById = (id: string): Item | undefined => all<Item>(`[data-item="${CSS.escape(id)}"]`)[0];

export const idOf = (item: Item | null | undefined) => item?.getAttribute("data-item") ?? "";

export const isFunctoid = (item: Item | null | undefined) => item?.matches(".functoid-box") ?? false;

export const isLink = (item: Item | null | undefined) => item?.matches(".link") ?? false;

export const cellOf = ({ dataset }: Item): Point => ({ x: Number(dataset.x), y: Number(dataset.y) });

export const isLocked = () => byId("mapper")?.matches("[data-locked]") ?? true;

/** Whether a link has its first end, and waits for the second. */
export const isLinking = () => byId("mapper")?.matches("[data-linking]") ?? false;

export const clamp = (value: number, least: number, most: number) => Math.max(least, Math.min(value, most));

/** Scrolls a tree, and not the page, to a row that is out of view. */
export function revealRow(row: HTMLElement): void {
  const tree = row.parentElement as HTMLElement;
  const top = row.offsetTop - tree.scrollTop;
  if (top < -tree.clientHeight / 4 || top > tree.clientHeight * 1.25) {
    tree.scrollTop = row.offsetTop - tree.clientHeight / 2;
  } else {
    tree.scrollTop += top - clamp(top, 4, tree.clientHeight - row.offsetHeight - 4);
  }
}
