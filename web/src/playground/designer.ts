// The schema designer's keys and drags. What they do to the schema is the worker's business.

import { yieldText } from "./focus";
import type { Action } from "./protocol";

type Send = (action: Action) => void;

const treeKeys = ["ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight", "PageUp", "PageDown", "Home", "End"];
const nameBox = "property-name";

function within(event: Event, selector: string): HTMLElement | null {
  return event.target instanceof Element ? event.target.closest<HTMLElement>(selector) : null;
}

export function watchDesigner(root: HTMLElement, send: Send): void {
  watchTreeKeys(root, send);
  watchRowDrags(root, send);
  watchRuler(root, send);
}

function watchTreeKeys(root: HTMLElement, send: Send): void {
  root.addEventListener("keydown", (event) => {
    const { key, altKey, shiftKey } = event;
    if (event.ctrlKey || event.metaKey || event.isComposing) return;
    if (within(event, "#properties-grid")) {
      leaveGrid(event);
      return;
    }
    if (!within(event, "#designer [role=tree]")) return;
    // Each button of the toolbar states its own keys.
    const keys = `${altKey ? "Alt+" : ""}${shiftKey ? "Shift+" : ""}${key}`;
    const button = root.querySelector<HTMLElement>(`#designer [aria-keyshortcuts="${CSS.escape(keys)}"]`);
    const widening = { "Shift+ArrowLeft": -1, "Shift+ArrowRight": 1 }[keys];
    // While the input is hidden by a maximised pane, Escape restores the panes instead.
    const input = document.getElementById("editor-input")?.shadowRoot?.querySelector<HTMLElement>(".cm-content");
    if (button) button.click();
    else if (widening) send({ name: "widen-field", by: widening });
    else if (keys === "Escape" && input?.checkVisibility({ visibilityProperty: true })) input.focus();
    else if (treeKeys.includes(keys)) send({ name: "walk-tree", key });
    else if (keys === "Enter" || keys === "F2")
      root.querySelector<HTMLElement>("#properties-grid .setting :is(input, select)")?.focus();
    else return;
    event.preventDefault();
  });
  root.addEventListener("dblclick", (event) => {
    if (within(event, "#designer [role=treeitem] .name")) document.getElementById(nameBox)?.focus();
  });
  root.addEventListener("focusin", ({ target, relatedTarget }) => {
    if (!(target instanceof HTMLInputElement) || !target.matches("#properties-grid [type=text]")) return;
    // The user may reach a box before the frame that gives it the text of the node that is now selected.
    if (relatedTarget) yieldText(target);
    // A name is more often replaced than amended.
    if (target.id === nameBox) target.select();
  });
}

/** Enter takes what was typed and Escape drops it. Both return to the tree, and leaving a box is what sends its text. */
function leaveGrid(event: KeyboardEvent): void {
  const box = event.target instanceof HTMLInputElement && event.target.type === "text" ? event.target : undefined;
  if (event.altKey || !(event.key === "Escape" || (event.key === "Enter" && box))) return;
  if (box && event.key === "Escape") box.value = box.dataset.text ?? "";
  event.preventDefault();
  document.getElementById("schema-tree")?.focus();
}

/** A row is dropped before or after another by its edges, and inside a record or a group by its middle. */
function watchRowDrags(root: HTMLElement, send: Send): void {
  let dragged: string | undefined;
  let marked: HTMLElement | undefined;
  const unmark = () => marked?.removeAttribute("data-drop");
  root.addEventListener("dragstart", (event) => {
    dragged = within(event, "[data-node]")?.dataset.node;
    // Firefox starts no drag that carries nothing.
    if (dragged) event.dataTransfer?.setData("application/x-schema-node", dragged);
  });
  root.addEventListener("dragover", (event) => {
    unmark();
    marked = within(event, "[data-node]") ?? undefined;
    if (!dragged || !marked) return;
    event.preventDefault();
    const { top, height } = marked.getBoundingClientRect();
    const share = (event.clientY - top) / height;
    const isInside = "holds" in marked.dataset && share > 0.25 && share < 0.75;
    const edge = share < 0.5 ? "before" : "after";
    marked.dataset.drop = isInside ? "inside" : edge;
  });
  root.addEventListener("drop", (event) => {
    const { node: target, drop: where } = marked?.dataset ?? {};
    if (!dragged || !target || !where) return;
    event.preventDefault();
    send({ name: "drop-node", node: dragged, target, where });
  });
  root.addEventListener("dragend", () => {
    unmark();
    dragged = undefined;
  });
}

/** Calls one function as the pointer moves and another when it is let go. */
function trackPointer(move: (event: PointerEvent) => void, finish?: (event: PointerEvent) => void): void {
  const tracking = new AbortController();
  const { signal } = tracking;
  const end = (event: PointerEvent) => {
    tracking.abort();
    finish?.(event);
  };
  addEventListener("pointermove", move, { signal });
  addEventListener("pointerup", end, { signal });
  addEventListener("pointercancel", end, { signal });
}

/** The ruler's stops are dragged or moved with the arrow keys. A click cuts a column, and a drag across text makes one. */
function watchRuler(root: HTMLElement, send: Send): void {
  root.addEventListener("pointerdown", (event) => {
    const ruler = within(event, "#stops");
    if (!ruler || event.button !== 0 || within(event, "[data-action]")) return;
    // Measured once, as the ruler may scroll or grow under the pointer.
    const { left, width } = ruler.getBoundingClientRect();
    const first = Number(ruler.dataset.from);
    const pitch = width / (Number(ruler.dataset.to) - first);
    const columnAt = (x: number) => first + Math.max(Math.round((x - left) / pitch), 0);
    const stop = within(event, "[role=slider]");
    if (stop) {
      dragStop(stop, columnAt, send);
      return;
    }
    const start = columnAt(event.clientX);
    const rangeTo = (x: number) => ({ from: Math.min(start, columnAt(x)), to: Math.max(start, columnAt(x)) });
    trackPointer(
      ({ clientX }) => {
        const { from, to } = rangeTo(clientX);
        ruler.style.setProperty("--swept-from", `${(from - first) * pitch}px`);
        ruler.style.setProperty("--swept", `${(to - from) * pitch}px`);
      },
      ({ clientX, type }) => {
        ruler.style.removeProperty("--swept");
        const { from, to } = rangeTo(clientX);
        if (type === "pointerup")
          send(from === to ? { name: "add-stop", column: from } : { name: "make-column", from, to });
      },
    );
  });
  root.addEventListener("keydown", (event) => {
    const stop = within(event, "#stops [role=slider]");
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!stop || !(by || event.key === "Delete" || event.key === "Backspace")) return;
    event.preventDefault();
    const field = Number(stop.dataset.field);
    send(by ? { name: "nudge-stop", field, by } : { name: "remove-stop", field });
  });
}

function dragStop(stop: HTMLElement, columnAt: (x: number) => number, send: Send): void {
  const field = Number(stop.dataset.field);
  let column = Number(stop.ariaValueNow);
  let joins = false;
  trackPointer(({ clientX }) => {
    if (column === columnAt(clientX)) return;
    column = columnAt(clientX);
    send({ name: "move-stop", field, column, joins });
    joins = true;
  });
}
