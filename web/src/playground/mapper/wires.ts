// The lines of a drawing's links.

import { all, clamp, type Point } from "./elements";

/** One end of a link. It is beyond the view if its row has scrolled away, or if it no longer exists. */
export interface End extends Point {
  isBeyond?: boolean;
}

export interface Wire {
  element: Element;
  from: string;
  to: string;
  /** Whether it is lit, found or at fault. */
  standsOut: boolean;
}

/** With more links than this leading out of view, they would hide the rest. Each then shows only a stub. */
const crowd = 60;
const stubLength = 16;

/** A link to a row that is far away would be all but upright, so it ends this far past the edge. */
const overhang = 30;

/** The path that each link was last given. */
const drawn = new WeakMap<Element, string>();

export function findWires(): Wire[] {
  const emphasised = new Set(all(".link:is(.lit, .traced, .found, .faulty, .doubtful)"));
  return all(".link").map((element) => ({
    element,
    from: element.getAttribute("data-from") ?? "",
    to: element.getAttribute("data-to") ?? "",
    standsOut: emphasised.has(element),
  }));
}

/** A link leaves to the right and arrives from the left. */
export function curve(from: Point, to: Point): string {
  const bend = Math.max(Math.abs(to.x - from.x) / 2, 14);
  const numbers = [from.x + bend, from.y, to.x - bend, to.y, to.x, to.y];
  return `M${from.x.toFixed(1)} ${from.y.toFixed(1)}C${numbers.map((n) => n.toFixed(1)).join(" ")}`;
}

/** The part of a link at the end that is in view, leaning towards the other. */
function stub(from: End, to: End): string {
  if (from.isBeyond && to.isBeyond) return "";
  const [near, far, across] = from.isBeyond ? [to, from, -stubLength] : [from, to, stubLength];
  return `M${near.x.toFixed(1)} ${near.y.toFixed(1)}l${across} ${Math.sign(far.y - near.y) * 5}`;
}

/** Draws each wire between its two ends, on a grid of some height. */
export function drawWires(wires: Wire[], ends: (readonly [End, End])[], height: number): void {
  const isAway = (from: End, to: End) => (from.y < 0 && to.y < 0) || (from.y > height && to.y > height);
  const leaves = (from: End, to: End) => Boolean(from.isBeyond || to.isBeyond) && !isAway(from, to);
  const held = (end: End) => (end.isBeyond ? { x: end.x, y: clamp(end.y, -overhang, height + overhang) } : end);
  const isCrowded = ends.filter(([from, to]) => leaves(from, to)).length > crowd;
  for (const [i, { element, standsOut }] of wires.entries()) {
    const [from, to] = ends[i] as readonly [End, End];
    let path = "";
    if (isCrowded && !standsOut && leaves(from, to)) path = stub(from, to);
    else if (!isAway(from, to)) path = curve(held(from), held(to));

    // A patch may have given the link a new label, which has no place yet.
    const label = element.lastElementChild;
    if (label instanceof SVGTextElement) {
      label.style.translate = `${(from.x + to.x) / 2}px ${(held(from).y + held(to).y) / 2}px`;
      label.style.display = path.includes("C") ? "" : "none";
    }
    element.toggleAttribute("data-beyond", leaves(from, to));
    if (drawn.get(element) === path) continue;
    drawn.set(element, path);
    for (const line of element.querySelectorAll("path")) line.setAttribute("d", path);
  }
}
