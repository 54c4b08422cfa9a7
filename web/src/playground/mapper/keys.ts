// The keyboard in a map's drawing. The focus moves at once, and the worker's selection follows it.

import type { Action } from "../protocol";
import { all, byId, closest, type Item, idOf, isLinking, isLocked, itemOf, type Point, revealRow } from "./elements";
import type { Layout } from "./layout";

const arrows: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

const steps: Record<string, number> = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10, Home: -1e9, End: 1e9 };

/** The element so many places from another in a list, or else that at its end. */
function stepFrom(list: HTMLElement[], from: Element | null, by: number): HTMLElement | undefined {
  return list[Math.max(0, Math.min(list.indexOf(from as HTMLElement) + by, list.length - 1))];
}

export class Keys {
  /** What had the focus before the details or the search took it. */
  private left = "";

  constructor(
    root: HTMLElement,
    private readonly layout: Layout,
    private readonly send: (action: Action) => void,
    private readonly commands: Record<string, () => void>,
  ) {
    root.addEventListener("keydown", (event) => {
      if (event.defaultPrevented || event.altKey || event.isComposing) return;
      if (this.take(event)) event.preventDefault();
    });
  }

  /** Reports whether the key was one of the map's. */
  private take(event: KeyboardEvent): boolean {
    const { target, key } = event;
    if (closest(target, "#map-palette-dialog")) return this.inPalette(event);
    if (!closest(target, "#mapper, #map-bar") || !byId("drawing")) return false;
    if ((event.ctrlKey || event.metaKey) && key === "f") {
      (byId("map-search") as HTMLInputElement).select();
      return true;
    }
    if (key === "Enter" && closest(target, "#map-search")) {
      this.send({ name: "find-in-map", by: event.shiftKey ? -1 : 1 });
      return true;
    }
    if (key === "Escape") return this.escape(target);
    if (!closest(target, "#drawing") || closest(target, "[data-action]")) return false;
    const item = itemOf(target);
    if (event.ctrlKey || event.metaKey) return this.withControl(key, item);
    return this.navigate(event, item) || this.look(key) || (!isLocked() && this.change(key, item));
  }

  private escape(target: EventTarget | null): boolean {
    if (isLinking()) {
      this.send({ name: "start-link" });
    } else if (closest(target, "#map-side, #map-search")) {
      (all(".selected[tabindex]")[0] ?? byId(this.left) ?? byId("map-grid"))?.focus({ preventScroll: true });
    } else if (byId("mapper")?.dataset.selected) {
      this.send({ name: "select-in-drawing" });
    } else {
      return false;
    }
    return true;
  }

  private withControl(key: string, item: Item | null): boolean {
    const arrow = arrows[key];
    if (arrow) this.layout.pan({ x: -40 * arrow.x, y: -40 * arrow.y });
    else if (key === " " && item) this.send({ name: "select-in-drawing", items: [idOf(item)], toggles: true });
    else if (key === "a") this.send({ name: "select-in-drawing", items: all(".functoid-box, .link").map(idOf) });
    else if (key === "d" && !isLocked()) this.send({ name: "duplicate-functoids", item: idOf(item) });
    else if (key === "c") this.send({ name: "copy-functoids", item: idOf(item) });
    else if (key === "v" && !isLocked()) this.send({ name: "paste-functoids" });
    else return false;
    return true;
  }

  private navigate({ key, shiftKey }: KeyboardEvent, item: Item | null): boolean {
    const arrow = arrows[key];
    if (key === "Enter" || key === " ") {
      this.choose(item);
    } else if (item instanceof HTMLElement && item.role === "treeitem") {
      return this.inTree(key, item);
    } else if (arrow && shiftKey && !isLocked()) {
      this.send({ name: "move-functoids", item: idOf(item), ...arrow, joins: true });
    } else if (arrow || steps[key]) {
      this.goTo(stepFrom(all(".functoid-box"), item, steps[key] ?? arrow?.x ?? 0));
    } else {
      return false;
    }
    return true;
  }

  private choose(item: Item | null): void {
    if (item && isLinking()) {
      this.send({ name: "draw-link", to: idOf(item) });
    } else if (item && !item.matches(".selected")) {
      this.send({ name: "select-in-drawing", items: [idOf(item)] });
    } else {
      this.left = item?.id ?? "";
      const side = byId("map-side");
      (side?.querySelector<HTMLElement>(".parts :is(.jump, input, select, button):enabled") ?? side)?.focus();
    }
  }

  private inTree(key: string, row: HTMLElement): boolean {
    const rows = [...(row.parentElement?.children ?? [])] as HTMLElement[];
    const fold = (open: boolean) => this.send({ name: "fold-in-drawing", item: idOf(row), open, deep: key === "*" });
    if (steps[key]) this.goTo(stepFrom(rows, row, steps[key]));
    else if (key === "*" || (key === "ArrowRight" && row.ariaExpanded === "false")) fold(true);
    else if (key === "ArrowRight") this.goTo(row.ariaExpanded ? stepFrom(rows, row, 1) : undefined);
    else if (key === "ArrowLeft" && row.ariaExpanded === "true") fold(false);
    else if (key === "ArrowLeft") this.goTo(rows.findLast((above) => idOf(row).startsWith(`${idOf(above)}/`)));
    else return false;
    return true;
  }

  /** The selection stays behind while a link waits for its second end, and while it is several items. */
  private goTo(item: HTMLElement | undefined): void {
    if (!item) return;
    item.focus({ preventScroll: true });
    if (item.role === "treeitem") revealRow(item);
    if (!isLinking() && !byId("map-several")) this.send({ name: "select-in-drawing", items: [idOf(item)] });
  }

  private look(key: string): boolean {
    const command = { "+": "zoom-in", "=": "zoom-in", "-": "zoom-out", "0": "fit" }[key];
    const turn = { "[": -1, "]": 1 }[key];
    if (command) this.commands[command]?.();
    else if (turn) this.send({ name: "show-map-page", page: Number(byId("mapper")?.dataset.page) + turn });
    else return false;
    return true;
  }

  private change(key: string, item: Item | null): boolean {
    switch (key.toLowerCase()) {
      case "l":
        if (isLinking()) this.choose(item);
        else this.send({ name: "start-link", item: idOf(item) || byId("mapper")?.dataset.selected });
        return true;
      case "f":
      case "insert":
        this.commands["add-functoid"]?.();
        return true;
      case "delete":
      case "backspace":
        this.send({ name: "delete-in-drawing", item: idOf(item) });
        return true;
    }
    return false;
  }

  private inPalette({ key, target }: KeyboardEvent): boolean {
    const search = byId("palette-search");
    if (key === "Enter" && target === search) {
      // The worker knows the best match even if the list has not caught up with the typing.
      this.send({ name: "add-functoid" });
      return true;
    }
    if (!search || (key !== "ArrowDown" && key !== "ArrowUp")) return false;
    const stops = [search, ...document.querySelectorAll<HTMLElement>("#palette button")];
    stepFrom(stops, document.activeElement, steps[key] ?? 0)?.focus();
    return true;
  }
}
