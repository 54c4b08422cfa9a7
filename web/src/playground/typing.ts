// Keeps what is typed while the worker changes the same file.
//
// The editor is ahead of the worker by the edits that are on their way. If the worker meanwhile changes the text, by an
// undo or by refusing a letter that the encoding lacks, it drops those edits, since their offsets no longer hold. Its
// next frame has the new text, and the number of the last edit that it did handle. The later ones are then made again
// on that text, one by one, so that fast typing ends as slow typing would have.

import { type ChangeDesc, ChangeSet, type EditorSelection, type EditorState, Transaction } from "@codemirror/state";
import { difference } from "./difference";
import type { TextEdit } from "./protocol";

/** One thing that the user did to the text. */
export interface Edit {
  before: EditorState;
  changes: ChangeSet;
  after: EditorState;
  pasted: boolean;
  /** It belongs to the same undo step as the edit before. */
  joins: boolean;
}

export interface Replay {
  /** The edits as they apply to the worker's text, to be sent anew. */
  edits: Edit[];
  /** What they lead to, with the user's cursor. */
  state: EditorState;
  /** The worker only took back the last edit that it handled. */
  isTakenBack: boolean;
}

/** Keys that follow each other within this many milliseconds are undone together. */
const pause = 500;

const timeOf = (transaction: Transaction) => transaction.annotation(Transaction.time) ?? 0;

export function textEdits({ changes, after }: Edit): TextEdit[] {
  const edits: TextEdit[] = [];
  changes.iterChanges((from, to, newFrom, newTo) => edits.push({ from, to, insert: after.sliceDoc(newFrom, newTo) }));
  return edits;
}

function changeBetween(old: EditorState, now: EditorState): ChangeDesc {
  return ChangeSet.of(difference(old.sliceDoc(), now.sliceDoc()), old.doc.length, now.lineBreak);
}

/** The edits of one editor that the worker has yet to answer. */
export class Typing {
  private count = 0;
  private unanswered: { number: number; edit: Edit }[] = [];
  /** The last edit that the worker handled, which a new text may be taking back. */
  private answered: Edit | undefined;
  private lastKey: Transaction | undefined;

  get isAhead(): boolean {
    return this.unanswered.length > 0;
  }

  editOf(transaction: Transaction): Edit {
    const { startState: before, changes, state: after } = transaction;
    const isKey = ["input.type", "delete.backward", "delete.forward"].some((kind) => transaction.isUserEvent(kind));
    const last = this.lastKey;
    const follows = last?.newSelection.eq(before.selection) === true && timeOf(transaction) - timeOf(last) < pause;
    this.lastKey = isKey ? transaction : undefined;
    return { before, changes, after, pasted: transaction.isUserEvent("input.paste"), joins: isKey && follows };
  }

  /** Notes that an edit is being sent, and returns its number. */
  add(edit: Edit): number {
    this.count++;
    this.unanswered.push({ number: this.count, edit });
    return this.count;
  }

  /** Notes that the worker has handled the edits up to a number. */
  confirm(handled: number): void {
    // Saved work may have brought the worker the numbered edits of an earlier visit.
    this.count = Math.max(this.count, handled);
    this.answered = this.unanswered.findLast(({ number }) => number <= handled)?.edit ?? this.answered;
    this.unanswered = this.unanswered.filter(({ number }) => number > handled);
  }

  forget(): void {
    this.unanswered = [];
    this.answered = undefined;
    this.lastKey = undefined;
  }

  /** Makes the unanswered edits again on the worker's text. `current` is what the editor holds. */
  replay(current: EditorState, workers: EditorState): Replay {
    const takenBack = this.answered?.before.doc.eq(workers.doc) ? this.answered : undefined;
    let state = workers;
    const edits: Edit[] = [];

    // A letter that was typed over a selection and refused leaves the selection for the next.
    const carry = (from: EditorState, change: ChangeDesc): EditorSelection =>
      edits.length === 0 && takenBack?.after.selection.eq(from.selection)
        ? takenBack.before.selection
        : from.selection.map(change, 1);

    for (const { edit } of this.unanswered) {
      const change = changeBetween(edit.before, state);
      const before = state.update({ selection: carry(edit.before, change) }).state;
      const selected = edit.before.selection.main;
      const moved = textEdits(edit).map(({ from, to, insert }) => {
        if (from === selected.from && to === selected.to) {
          return { from: before.selection.main.from, to: before.selection.main.to, insert };
        }
        const start = change.mapPos(from, 1);
        return { from: start, to: Math.max(start, change.mapPos(to, -1)), insert };
      });
      const changes = before.changes(moved);
      state = before.update({ changes, selection: { anchor: changes.mapPos(moved.at(-1)?.to ?? 0, 1) } }).state;
      edits.push({ ...edit, before, changes, after: state, joins: edit.joins && edits.length > 0 });
    }

    const hasMoved = !this.unanswered.at(-1)?.edit.after.selection.eq(current.selection);
    if (hasMoved) state = state.update({ selection: carry(current, changeBetween(current, state)) }).state;
    this.forget();
    return { edits: edits.filter(({ changes }) => !changes.empty), state, isTakenBack: takenBack !== undefined };
  }
}
