// The mouse and the finger in a map's drawing: selecting, linking, moving, panning and zooming.

import type { Action } from "../protocol";
import { all, closest, type Item, idOf, isFunctoid, isLink, isLinking, isLocked, itemOf, type Point } from "./elements";
import type { Layout } from "./layout";
import { curve } from "./wires";

/** What a drag does as the pointer moves, and when it is let go. */
interface Gesture {
  move(event: PointerEvent): void;
  drop?(event: PointerEvent): void;
}

/** The pixels that the pointer must travel for a press to be a drag, and those at a tree's edge that scroll it. */
const slack = 4;
const edge = 22;

const between = (from: Point, to: Point): Point => ({ x: to.x - from.x, y: to.y - from.y });

export class Pointer {
  private hasDragged = false;

  constructor(
    private readonly root: HTMLElement,
    private readonly layout: Layout,
    private readonly send: (action: Action) => void,
  ) {
    root.addEventListener("pointerdown", (event) => this.press(event));
    root.addEventListener("click", (event) => this.click(event));
    root.addEventListener("dblclick", (event) => this.doubleClick(event));
    root.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
  }

  private click(event: MouseEvent): void {
    // A click that comes from a key has no count.
    const endsDrag = this.hasDragged && event.detail > 0;
    if (endsDrag || !closest(event.target, "#drawing") || closest(event.target, "[data-action]")) return;
    const item = itemOf(event.target);
    if (item?.ariaExpanded && closest(event.target, ".fold")) {
      this.send({ name: "fold-in-drawing", item: idOf(item), open: item.ariaExpanded !== "true", deep: event.altKey });
    } else if (item && isLinking()) {
      this.send({ name: "draw-link", to: idOf(item) });
    } else if (item) {
      const toggles = event.ctrlKey || event.metaKey || event.shiftKey;
      this.send({ name: "select-in-drawing", items: [idOf(item)], toggles });
    } else if (closest(event.target, "#map-grid")) {
      this.send({ name: isLinking() ? "start-link" : "select-in-drawing" });
    }
  }

  private doubleClick(event: MouseEvent): void {
    const item = itemOf(event.target);
    if (item?.ariaExpanded && !closest(event.target, ".fold")) {
      this.send({ name: "fold-in-drawing", item: idOf(item), open: item.ariaExpanded !== "true" });
    } else if ((!item || isLink(item)) && closest(event.target, "#map-grid") && !isLocked()) {
      this.send({ name: "open-palette", ...this.layout.grid.cellAt(this.layout.onGrid(event)) });
    }
  }

  private wheel(event: WheelEvent): void {
    if (!closest(event.target, "#map-grid")) return;
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 22;
    const [across, down] = [event.deltaX * unit, event.deltaY * unit];
    if (event.ctrlKey || event.metaKey) {
      this.layout.zoomBy(2 ** (-down / 300), this.layout.onGrid(event));
    } else if (window !== parent) {
      // The wheel scrolls the page around an embed.
      return;
    } else if (this.layout.grid.isFitted && !event.shiftKey) {
      // Every functoid is in view, so there is only more to see in the trees.
      for (const tree of all(".map-tree")) tree.scrollTop += down;
    } else {
      this.layout.pan(event.shiftKey ? { x: -across - down, y: 0 } : { x: -across, y: -down });
    }
    event.preventDefault();
  }

  private press(start: PointerEvent): void {
    this.hasDragged = false;
    const gesture = start.button === 0 && start.isPrimary ? this.gestureFrom(start) : undefined;
    if (!gesture) return;
    const ended = new AbortController();
    const { signal } = ended;
    let latest = start;
    const move = (event: PointerEvent) => {
      latest = event;
      this.hasDragged ||= Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) > slack;
      if (this.hasDragged) gesture.move(event);
    };
    // A tree scrolls for as long as the pointer rests at its edge.
    const scrolling = setInterval(() => {
      if (this.hasDragged && gesture.drop && scrollAtEdge(latest)) gesture.move(latest);
    }, 30);
    const end = (dropped?: PointerEvent) => {
      ended.abort();
      clearInterval(scrolling);
      if (!this.hasDragged) return;
      this.layout.band = "";
      this.aimAt(undefined);
      if (dropped) gesture.drop?.(dropped);
      // A functoid that has been dropped stays where it is until the worker's markup has it there.
      const isMoving = dropped && this.layout.moved.size > 0;
      this.layout.moved.clear();
      if (!isMoving) this.layout.draw();
    };
    const giveUp = (event: KeyboardEvent) => {
      if (event.key !== "Escape") return;
      event.preventDefault();
      event.stopPropagation();
      end();
    };
    addEventListener("pointermove", move, { signal });
    addEventListener("pointerup", end, { signal });
    addEventListener("pointercancel", () => end(), { signal });
    addEventListener("keydown", giveUp, { signal, capture: true });
  }

  private gestureFrom(start: PointerEvent): Gesture | undefined {
    const item = itemOf(start.target);
    if (!item || isLocked()) {
      if (!closest(start.target, "#map-grid")) return undefined;
      return start.shiftKey ? this.enclosing(start) : this.panning(start);
    }
    if (isLink(item)) return this.movingEnd(item, start);
    if (isFunctoid(item)) return this.movingOrLinking(item, start);
    // A finger scrolls the tree.
    return start.pointerType === "touch" ? undefined : this.linking(item);
  }

  private panning(start: PointerEvent): Gesture {
    let last = this.layout.onGrid(start);
    return {
      move: (event) => {
        this.layout.pan(between(last, this.layout.onGrid(event)));
        last = this.layout.onGrid(event);
      },
    };
  }

  private enclosing(start: PointerEvent): Gesture {
    const corner = this.layout.onGrid(start);
    return {
      move: (event) => {
        const { x, y } = this.layout.onGrid(event);
        this.layout.band = `M${corner.x} ${corner.y}H${x}V${y}H${corner.x}z`;
        this.layout.draw();
      },
      drop: (event) => {
        const far = this.layout.onGrid(event);
        const isInside = (box: Point) =>
          (box.x - corner.x) * (box.x - far.x) <= 0 && (box.y - corner.y) * (box.y - far.y) <= 0;
        const items = [...this.layout.grid.boxes].filter(([, box]) => isInside(box)).map(([id]) => id);
        this.send({ name: "select-in-drawing", items });
      },
    };
  }

  private linking(item: Item): Gesture {
    const id = idOf(item);
    return {
      move: (event) => this.stretch(id, id.startsWith("t") ? "to" : "from", event),
      drop: (event) => {
        const to = idOf(endUnder(event, id));
        if (to) this.send({ name: "draw-link", from: id, to });
      },
    };
  }

  /** The end that is nearer to the pointer goes with it. */
  private movingEnd(link: Item, start: PointerEvent): Gesture {
    const { from = "", to = "" } = link.dataset;
    const pressed = this.layout.onGrid(start);
    const distanceTo = (end: Point) => Math.hypot(end.x - pressed.x, end.y - pressed.y);
    const movesStart = distanceTo(this.layout.endAt(from, "from")) < distanceTo(this.layout.endAt(to, "to"));
    return {
      move: (event) => this.stretch(movesStart ? to : from, movesStart ? "to" : "from", event),
      drop: (event) => {
        const end = idOf(endUnder(event, movesStart ? to : from));
        if (end) this.send({ name: "move-link", item: idOf(link), to: end, start: movesStart });
      },
    };
  }

  /** A functoid follows the pointer over the grid. Over anything that it can be linked to, it goes back and a link follows. */
  private movingOrLinking(functoid: Item, start: PointerEvent): Gesture {
    const id = idOf(functoid);
    const company = functoid.matches(".selected") ? all(".functoid-box.selected").map(idOf) : [id];
    const link = this.linking(functoid);
    const pressed = this.layout.onGrid(start);
    const isMove = (event: PointerEvent) =>
      !endUnder(event, ...company) && closest(document.elementFromPoint(event.clientX, event.clientY), "#map-grid");
    const cellsTo = (event: PointerEvent) => this.layout.grid.cellsIn(between(pressed, this.layout.onGrid(event)));
    return {
      move: (event) => {
        this.layout.moved.clear();
        if (!isMove(event)) return link.move(event);
        for (const member of company) this.layout.moved.set(member, cellsTo(event));
        this.layout.band = "";
        this.aimAt(undefined);
        this.layout.draw();
      },
      drop: (event) => {
        if (this.layout.moved.size === 0) return link.drop?.(event);
        this.send({ name: "move-functoids", item: id, ...cellsTo(event) });
      },
    };
  }

  /** Draws a link between an item, which is one end of it, and the pointer. */
  private stretch(id: string, side: "from" | "to", event: PointerEvent): void {
    const [fixed, loose] = [this.layout.endAt(id, side), this.layout.onGrid(event)];
    this.layout.band = side === "from" ? curve(fixed, loose) : curve(loose, fixed);
    this.aimAt(endUnder(event, id));
    this.layout.draw();
  }

  private aimAt(item: Item | undefined): void {
    this.root.querySelector("[data-aimed]")?.removeAttribute("data-aimed");
    item?.setAttribute("data-aimed", "");
  }
}

/** The row or functoid under the pointer that can be linked to some items: none of them, and no row of their tree. */
function endUnder({ clientX, clientY }: PointerEvent, ...own: string[]): Item | undefined {
  const items = document.elementsFromPoint(clientX, clientY).map(itemOf);
  const isOwn = (item: Item) => own.includes(idOf(item)) || (!isFunctoid(item) && idOf(item)[0] === own[0]?.[0]);
  return items.find((item) => item && !isLink(item) && !isOwn(item)) ?? undefined;
}

function scrollAtEdge({ clientX, clientY }: PointerEvent): boolean {
  for (const tree of all(".map-tree")) {
    const { left, right, top, bottom } = tree.getBoundingClientRect();
    const by = Math.min(clientY - top - edge, 0) + Math.max(clientY - bottom + edge, 0);
    if (clientX < left || clientX > right || by === 0) continue;
    tree.scrollTop += by / 2;
    return true;
  }
  return false;
}
