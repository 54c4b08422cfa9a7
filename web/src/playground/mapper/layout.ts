// Puts the functoids and the links of a drawing in place, whenever the markup, a size or a scroll position changes.

import { all, byId, cellOf, clamp, type Item, idOf, isFunctoid, itemById, type Point, revealRow } from "./elements";
import { Grid } from "./grid";
import { drawWires, type End, findWires, type Wire } from "./wires";

/** How far each tree has been scrolled. */
interface TreeTops {
  source: number;
  target: number;
}

export class Layout {
  grid = new Grid();
  /** The functoids that are being dragged, and by how many cells. */
  readonly moved = new Map<string, Point>();
  /** The path of what is being dragged out: a link, or a rectangle. */
  band = "";
  private width = 0;
  private height = 0;
  private rowMiddles = new Map<string, number>();
  private wires: Wire[] = [];
  /** Each page of the map keeps its zoom. */
  private readonly pages = new Map<string, Grid>();
  private seen = { sheet: "", selected: "", functoids: 0 };
  private readonly patches: MutationObserver;
  private readonly sizes = new ResizeObserver(() => this.refresh());
  private measured: HTMLElement | null = null;

  constructor(root: HTMLElement) {
    // A patch takes away what the page has set. This runs before the browser paints, and sets it again.
    this.patches = new MutationObserver((records) => {
      const mapper = byId("mapper");
      const isTouched = ({ target, type }: MutationRecord) =>
        mapper?.contains(target) || (type === "childList" && target.contains(mapper));
      if (mapper && records.some(isTouched)) this.refresh();
    });
    this.patches.observe(root, { subtree: true, childList: true, attributes: true });
    const followScroll = ({ target }: Event) => {
      if (target instanceof Element && target.matches("#drawing .map-tree")) this.drawLinks();
    };
    root.addEventListener("scroll", followScroll, { capture: true });
    // A first frame may be there already, and the worker's own then changes nothing.
    this.refresh();
  }

  get middle(): Point {
    return { x: this.width / 2, y: this.height / 2 };
  }

  /** Turns a place on the screen into one on the grid. */
  onGrid({ clientX, clientY }: MouseEvent): Point {
    const { left = 0, top = 0 } = byId("map-grid")?.getBoundingClientRect() ?? {};
    return { x: clientX - left, y: clientY - top };
  }

  fit(): void {
    this.grid.fit(this.width, this.height);
    this.draw();
  }

  pan(by: Point): void {
    this.grid.pan(by);
    this.draw();
  }

  zoomBy(factor: number, still = this.middle): void {
    this.grid.zoomBy(factor, still);
    this.draw();
  }

  draw(): void {
    const grid = byId("map-grid");
    if (!grid) return;
    this.grid.place(grid, this.width, this.moved);
    this.drawLinks();
  }

  /** Where a link leaves an item, or arrives at it. */
  endAt(id: string, side: "from" | "to", tops = this.treeTops()): End {
    const box = this.grid.boxes.get(id);
    if (box) return { x: box.x + ((side === "from" ? 1 : -1) * box.width) / 2, y: box.y };
    const middle = this.rowMiddles.get(id);
    if (middle === undefined) return { x: side === "from" ? 16 : this.width - 16, y: 10, isBeyond: true };
    const isSource = id.startsWith("s");
    const y = middle - (isSource ? tops.source : tops.target);
    return { x: isSource ? 0 : this.width, y, isBeyond: y < 0 || y > this.height };
  }

  /** A free cell for a new functoid: in the selected link, beside the selected item, or else in the middle. */
  cellForNew(): Point {
    const item = itemById(this.seen.selected);
    let place = this.middle;
    if (item?.dataset.from !== undefined) {
      const [from, to] = [this.endAt(item.dataset.from, "from"), this.endAt(item.dataset.to ?? "", "to")];
      place = { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 };
    } else if (item) {
      const { x, y } = this.endAt(idOf(item), "from");
      place = { x: isFunctoid(item) ? x + 90 : place.x, y };
    }
    return this.grid.freeCellNear({ x: clamp(place.x, 40, this.width - 40), y: clamp(place.y, 24, this.height - 24) });
  }

  private refresh(): void {
    const [mapper, element] = [byId("mapper"), byId("map-grid")];
    if (!mapper || !element) return;
    if (element !== this.measured) {
      this.sizes.disconnect();
      this.sizes.observe(element);
      this.measured = element;
    }
    const { sheet = "", page = "", selected = "" } = mapper.dataset;
    if (sheet !== this.seen.sheet) this.pages.clear();
    const isNewPage = !this.pages.has(page);
    const grid = this.pages.get(page) ?? new Grid();
    const isTurned = grid !== this.grid;
    this.pages.set(page, grid);
    this.grid = grid;

    // The details of a selection take some of the height, and fitting again for that would move what was just clicked.
    const isWidened = element.clientWidth !== this.width;
    const isResized = isWidened || element.clientHeight !== this.height;
    this.width = element.clientWidth;
    this.height = element.clientHeight;
    this.rowMiddles = measureRows();
    this.wires = findWires();
    const functoids = all(".functoid-box");
    const isOneLost = functoids.some((functoid) => !this.isInView(grid.placeOf(cellOf(functoid))));
    const isDue = isWidened || isTurned || (isOneLost && (isResized || functoids.length !== this.seen.functoids));
    if (isNewPage || (grid.isFitted && isDue)) grid.fit(this.width, this.height);

    const item = itemById(selected);
    const isFresh = selected !== this.seen.selected || isResized || isTurned;
    this.seen = { sheet, selected, functoids: functoids.length };
    if (item && isFresh) this.reveal(item);
    this.draw();
  }

  private isInView({ x, y }: Point): boolean {
    return x > 12 && x < this.width - 12 && y > 12 && y < this.height - 12;
  }

  /** Brings an item into view and, in each tree that shows none of them, the first row that it is joined to. */
  private reveal(item: Item): void {
    if (isFunctoid(item)) {
      const place = this.grid.placeOf(cellOf(item));
      if (!this.isInView(place)) this.grid.pan({ x: this.middle.x - place.x, y: this.middle.y - place.y });
    } else if (item instanceof HTMLElement) {
      revealRow(item);
    }
    for (const side of ["source", "target"]) {
      const rows = all(`.${side} > .lit`);
      if (rows[0] && rows.every((row) => this.endAt(idOf(row), "from").isBeyond)) revealRow(rows[0]);
    }
  }

  private drawLinks(): void {
    // All is measured before anything is changed, so the browser lays the page out once.
    const tops = this.treeTops();
    const ends = this.wires.map(
      ({ from, to }) => [this.endAt(from, "from", tops), this.endAt(to, "to", tops)] as const,
    );
    drawWires(this.wires, ends, this.height);
    byId("map-band")?.setAttribute("d", this.band);
    // These changes are the page's own, not a patch.
    this.patches.takeRecords();
  }

  private treeTops(): TreeTops {
    return { source: byId("source-tree")?.scrollTop ?? 0, target: byId("target-tree")?.scrollTop ?? 0 };
  }
}

/** The middle of each row, from the top of its tree's content. All rows have one height. */
function measureRows(): Map<string, number> {
  const middles = new Map<string, number>();
  for (const side of ["source", "target"]) {
    const rows = all(`.${side} > .node`);
    const { offsetTop = 0, offsetHeight = 0 } = rows[0] ?? {};
    for (const [i, row] of rows.entries()) middles.set(idOf(row), offsetTop + (i + 0.5) * offsetHeight);
  }
  return middles;
}
