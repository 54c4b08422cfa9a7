// Where the functoids of one page stand on the screen.
//
// A map gives each functoid a cell. Visual Studio's grid is far larger than a pane, so zooming changes the distance
// between cells and leaves the functoids legible: they show a sign where their names would touch, and shrink only
// where even those would.

import { all, cellOf, clamp, idOf, type Point } from "./elements";

/** A functoid's middle and its size, in pixels from the grid's corner. */
export interface Box extends Point {
  width: number;
  height: number;
}

const smallest = { width: 34, height: 24 };
const letterWidth = 6.2;
const widest = 136;
const valueHeight = 18;
/** The most pixels that fitting gives a cell. */
const roomiest: Point = { x: 46, y: 34 };
/** Where Visual Studio's view of an empty page starts. */
const firstCell: Point = { x: 55, y: 200 };

/** For each functoid, those that it has a link to or from. */
function joinedFunctoids(): Map<string, Set<string>> {
  const joined = new Map<string, Set<string>>();
  for (const link of all(".link[data-from^=f][data-to^=f]")) {
    const { from = "", to = "" } = link.dataset;
    joined.set(from, (joined.get(from) ?? new Set<string>()).add(to));
    joined.set(to, (joined.get(to) ?? new Set<string>()).add(from));
  }
  return joined;
}

/** What each functoid was last given. An edit moves few of them, and setting a style is slow even if it is the same. */
const placed = new WeakMap<Element, string>();

function put(functoid: HTMLElement, { x, y, width, height }: Box, showsName: boolean): void {
  const corner = `${Math.round(x - width / 2)}px ${Math.round(y - height / 2)}px`;
  const look = `${corner} ${width} ${showsName}`;
  if (placed.get(functoid) === look) return;
  placed.set(functoid, look);
  functoid.toggleAttribute("data-named", showsName);
  functoid.style.width = `${width}px`;
  functoid.style.translate = corner;
}

export class Grid {
  /** False once the user has panned or zoomed. */
  isFitted = true;
  readonly boxes = new Map<string, Box>();
  private pitch = { ...roomiest };
  /** The place of cell 0, 0. */
  private origin: Point = { x: 0, y: 0 };
  private zoom = 1;

  fit(width: number, height: number): void {
    const cells = all(".functoid-box").map(cellOf);
    if (cells.length === 0) cells.push(firstCell);
    const fitAxis = (axis: "x" | "y", length: number, margin: number) => {
      const least = Math.min(...cells.map((cell) => cell[axis]));
      const most = Math.max(...cells.map((cell) => cell[axis]));
      this.pitch[axis] = clamp((length - 2 * margin) / Math.max(most - least, 1), 0.5, roomiest[axis]);
      this.origin[axis] = length / 2 - ((least + most) / 2) * this.pitch[axis];
    };
    fitAxis("x", width, Math.min(width / 4, 130));
    fitAxis("y", height, Math.min(height / 8, 44));
    this.zoom = 1;
    this.isFitted = true;
  }

  pan(by: Point): void {
    this.origin = { x: this.origin.x + by.x, y: this.origin.y + by.y };
    this.isFitted = false;
  }

  /** Zooms, and keeps one place still. */
  zoomBy(wanted: number, still: Point): void {
    const factor = clamp(this.zoom * wanted, 0.2, 40) / this.zoom;
    this.zoom *= factor;
    for (const axis of ["x", "y"] as const) {
      this.pitch[axis] *= factor;
      this.origin[axis] = still[axis] - (still[axis] - this.origin[axis]) * factor;
    }
    this.isFitted = false;
  }

  placeOf(cell: Point): Point {
    return { x: this.origin.x + cell.x * this.pitch.x, y: this.origin.y + cell.y * this.pitch.y };
  }

  /** The whole number of cells that is nearest to a distance. */
  cellsIn(distance: Point): Point {
    return { x: Math.round(distance.x / this.pitch.x), y: Math.round(distance.y / this.pitch.y) };
  }

  cellAt(place: Point): Point {
    return this.cellsIn({ x: place.x - this.origin.x, y: place.y - this.origin.y });
  }

  /** The cell nearest to a place, above or below it, where a functoid would cover no other, nor the value under one. */
  freeCellNear(place: Point): Point {
    const wanted = this.cellAt(place);
    const boxes = [...this.boxes.values()];
    for (let tried = 0; ; tried++) {
      const cell = { x: wanted.x, y: wanted.y + (tried % 2 ? (tried + 1) / 2 : -tried / 2) };
      const { x, y } = this.placeOf(cell);
      if (!boxes.some((box) => Math.abs(box.x - x) < box.width + 10 && Math.abs(box.y - y) < box.height + valueHeight))
        return cell;
    }
  }

  /** Works out each functoid's box and puts it there. `moved` has those that are being dragged, by so many cells. */
  place(grid: HTMLElement, width: number, moved: Map<string, Point>): void {
    const functoids = all(".functoid-box").map((element) => {
      return { element, id: idOf(element), ...this.placeOf(cellOf(element)) };
    });
    // On a touch screen, no functoid is smaller than a finger.
    const finger = Number.parseFloat(getComputedStyle(grid).getPropertyValue("--touch")) || 0;
    const scale = Math.max(this.scaleFor(functoids), finger ? 1 : 0);
    const height = Math.max(smallest.height * scale, finger);
    const joined = joinedFunctoids();
    grid.style.setProperty("--scale", scale.toFixed(3));
    grid.style.backgroundPosition = `${this.origin.x}px ${this.origin.y}px`;
    this.boxes.clear();
    for (const { element, id, x, y } of functoids) {
      // A name needs room beside the functoids of its row, and must not turn a link from one of its own back on itself.
      let room = this.isFitted ? 2 * Math.min(x, width - x) - 16 : widest * 2;
      const neighbours = joined.get(id);
      for (const other of functoids) {
        const apart = Math.abs(other.x - x);
        if (apart >= room) continue;
        const isLevel = other.element !== element && Math.abs(other.y - y) < height + 2;
        if (isLevel || neighbours?.has(other.id)) room = apart - 8;
      }
      const letters = element.querySelector(".name")?.textContent?.length ?? 0;
      const named = Math.min(letters * letterWidth + 16, widest) * scale;
      const showsName = Math.min(named, 96 * scale) <= room && scale > 0.8;
      const by = moved.get(id) ?? { x: 0, y: 0 };
      const box = {
        x: x + by.x * this.pitch.x,
        y: y + by.y * this.pitch.y,
        width: Math.max(showsName ? Math.min(named, room) : 0, smallest.width * scale, finger),
        height,
      };
      this.boxes.set(id, box);
      put(element, box, showsName);
    }
  }

  /** The largest size at which no two functoids overlap. Two on one cell overlap at any. */
  private scaleFor(places: Point[]): number {
    let scale = Math.min(Math.sqrt(this.zoom), 1.4);
    for (const a of places) {
      for (const b of places) {
        if (b === a) break;
        const apart = Math.max(Math.abs(a.x - b.x) / (smallest.width + 2), Math.abs(a.y - b.y) / (smallest.height + 1));
        if (apart > 0) scale = Math.min(scale, apart);
      }
    }
    return Math.max(scale, 0.5);
  }
}
