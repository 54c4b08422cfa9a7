// Keeps the browser's modal dialog in step with the worker, which decides what dialog is shown.

import type { Action } from "./protocol";

export function isClosing(action: Action): boolean {
  return action.name === "show-dialog" && !action.dialog;
}

/**
 * Tells the worker of a closed dialog at once.
 * The close event comes a frame later, by when the user may have asked for another dialog.
 */
export function watchDialogs(root: HTMLElement, send: (action: Action) => void): void {
  const isClosed = ({ target }: MutationRecord) => target instanceof HTMLDialogElement && !target.open;
  const report = (changes: MutationRecord[]) => {
    if (changes.some(isClosed)) send({ name: "show-dialog" });
  };
  new MutationObserver(report).observe(root, { subtree: true, attributeFilter: ["open"] });
}
