// Turns what happens to the worker's controls into actions. A control has its own in data-action and data-with.

import { watchDesigner } from "./designer";
import { watchDialogs } from "./dialogs";
import { keepFocus, yieldText } from "./focus";
import type { Action } from "./protocol";

type Send = (action: Action) => void;

const isField = (element: EventTarget | null) =>
  element instanceof HTMLInputElement || element instanceof HTMLSelectElement;

function closest(event: Event, selector: string): HTMLElement | null {
  return event.target instanceof Element ? event.target.closest<HTMLElement>(selector) : null;
}

/** The worker wrote the name and the fields from one of its own types. */
function actionOf({ dataset }: HTMLElement, entered: { value?: string; checked?: boolean } = {}): Action {
  return { ...JSON.parse(dataset.with ?? "{}"), ...entered, name: dataset.action };
}

function sendingEventOf({ dataset }: HTMLElement): string {
  if ("onEnter" in dataset) return "keydown";
  return "whenDone" in dataset ? "change" : "input";
}

/** `commands` are what only the page can do, named by data-command. */
export function watchControls(root: HTMLElement, send: Send, commands: Record<string, (value: string) => void>): void {
  const press = (event: Event) => {
    const control = closest(event, "[data-action], [data-command]");
    if (!control || isField(control)) return;
    const { action, command, value, question } = control.dataset;
    if (question && !confirm(question)) return;
    if (command) commands[command]?.(value ?? "");
    if (action) send(actionOf(control));
  };
  const enter = ({ target: field, type }: Event) => {
    if (!isField(field) || !field.dataset.action || type !== sendingEventOf(field)) return;
    const isBox = field instanceof HTMLInputElement && field.type === "checkbox";
    send(actionOf(field, isBox ? { checked: field.checked } : { value: field.value }));
  };
  root.addEventListener("click", (event) => {
    // The second click of a double click lands on whatever the first has put under the pointer.
    if (event.detail > 1 && !closest(event, "[data-repeats]")) return;
    // A click on a dialog itself is a click on its backdrop.
    if (event.target instanceof HTMLDialogElement) event.target.close();
    else press(event);
  });
  root.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    if (event.repeat && closest(event, "button:not([data-repeats])")) {
      event.preventDefault();
    } else if (closest(event, "[role=button]")) {
      event.preventDefault();
      press(event);
    }
  });
  root.addEventListener("submit", (event) => {
    event.preventDefault();
    root.querySelector("dialog")?.close();
  });
  root.addEventListener("keydown", (event) => event.key === "Enter" && enter(event));
  root.addEventListener("input", enter);
  root.addEventListener("change", enter);
  watchDialogs(root, send);
  watchUndoKeys(send);
  watchStepKeys(root, send);
  watchDesigner(root, send);
  keepFocus(root);
}

/** An editor takes these keys itself. So does a text box whose text the worker has not had. */
function watchUndoKeys(send: Send): void {
  addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.altKey || !(event.ctrlKey || event.metaKey)) return;
    // A keyboard without Latin letters has the shortcuts at the same places.
    const letter = /^[a-z]$/i.test(event.key) ? event.key.toLowerCase() : { KeyZ: "z", KeyY: "y" }[event.code];
    if (letter !== "z" && letter !== "y") return;
    const [field] = event.composedPath();
    if (field instanceof HTMLInputElement && field.type !== "checkbox" && !field.readOnly) {
      const isUnsent = sendingEventOf(field) !== "input" && field.value !== field.dataset.text;
      if (!field.dataset.action || isUnsent) return;
      yieldText(field);
    }
    event.preventDefault();
    send({ name: letter === "y" || event.shiftKey ? "redo" : "undo" });
  });
}

/** F8 steps through an application's run wherever the focus is, and Shift+F8 steps back. */
function watchStepKeys(root: HTMLElement, send: Send): void {
  addEventListener("keydown", (event) => {
    if (event.key !== "F8" || !root.querySelector("#running") || root.querySelector("dialog")) return;
    event.preventDefault();
    send({ name: "take-step", by: event.shiftKey ? -1 : 1 });
  });
}
