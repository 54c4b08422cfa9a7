// Holds back what an input method writes until it has finished.
//
// It passes through characters that it does not keep, such as ˆ on the way to ê, and the file's encoding may lack them.
// So the worker is told only of the outcome. ASCII is not held back, because a phone composes every word.

import type { Transaction } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import { type Edit, textEdits } from "./typing";

/** How often, in milliseconds, to look whether the input method has finished. On Android no event says so. */
const interval = 50;

export class Composition {
  /** All that has been held back, as one edit. */
  private held: Edit | undefined;

  constructor(
    private readonly view: EditorView,
    private readonly pass: (edit: Edit) => void,
  ) {}

  get isHolding(): boolean {
    return this.held !== undefined;
  }

  /** Passes on the edit that a transaction made, now or later. */
  take(edit: Edit, transaction: Transaction): void {
    const { held } = this;
    const isComposed = transaction.isUserEvent("input.type.compose");
    if (held && isComposed && !transaction.isUserEvent("input.type.compose.start")) {
      this.held = { ...held, changes: held.changes.compose(edit.changes), after: edit.after };
      return;
    }
    this.release();
    if (isComposed && textEdits(edit).some(({ insert }) => /\P{ASCII}/u.test(insert))) {
      this.held = edit;
      this.awaitEnd();
    } else {
      this.pass(edit);
    }
  }

  /** Passes on what is held, finished or not. */
  release(): void {
    const { held } = this;
    this.held = undefined;
    if (held && !held.changes.empty) this.pass(held);
  }

  forget(): void {
    this.held = undefined;
  }

  private awaitEnd(): void {
    if (this.view.compositionStarted) setTimeout(() => this.awaitEnd(), interval);
    else this.release();
  }
}
