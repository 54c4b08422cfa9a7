// Makes CR LF behave as one line end.
//
// An editor splits lines at LF alone (at CR in a file with no LF), so that every character of the file is in it. To
// CodeMirror, the CR of a CR LF is then the line's last character, and the line's end lies between the two. Nothing may
// stop there. CodeMirror's atomic ranges do not serve: they push a click or a vertical move on to the next line.

import {
  EditorSelection,
  EditorState,
  type Extension,
  Prec,
  type Text,
  Transaction,
  type TransactionSpec,
} from "@codemirror/state";
import { type Command, keymap } from "@codemirror/view";
import { format } from "./invisibles";

function splitsLineEnd(doc: Text, at: number): boolean {
  return at > 0 && at < doc.length && doc.lineAt(at).to === at && doc.sliceString(at - 1, at) === "\r";
}

/** Moves a position from between CR and LF to the end of its line's text. */
const outsideLineEnd = (doc: Text, at: number) => (splitsLineEnd(doc, at) ? at - 1 : at);

/** Widens a deletion of CR or LF alone to both, and keeps any other change clear of them. */
function withWholeChanges(transaction: Transaction): TransactionSpec | undefined {
  const { doc } = transaction.startState;
  const changes: { from: number; to: number; insert: Text }[] = [];
  let isAltered = false;
  transaction.changes.iterChanges((start, end, _newStart, _newEnd, insert) => {
    const from = outsideLineEnd(doc, start);
    const deletesOnlyCR = splitsLineEnd(doc, end) && start === end - 1 && insert.length === 0;
    const to = deletesOnlyCR ? end + 1 : outsideLineEnd(doc, end);
    isAltered ||= from !== start || to !== end;
    changes.push({ from, to, insert });
  });
  if (!isAltered) return undefined;
  const whole = transaction.startState.changes(changes);
  return {
    changes: whole,
    selection: { anchor: whole.mapPos(changes.at(-1)?.to ?? 0, 1) },
    userEvent: transaction.annotation(Transaction.userEvent),
    scrollIntoView: transaction.scrollIntoView,
  };
}

const wholeChanges = EditorState.transactionFilter.of((transaction) => {
  // Only what the user does at the cursor: a search may ask for CR by name, and the worker's text is the file's.
  const isAtCursor = ["input", "delete", "move"].some((kind) => transaction.isUserEvent(kind));
  if (!isAtCursor || transaction.isUserEvent("input.replace")) return transaction;
  return withWholeChanges(transaction) ?? transaction;
});

const wholeSelections = EditorState.transactionFilter.of((transaction) => {
  if (!(transaction.selection || transaction.docChanged) || transaction.isUserEvent("select.search"))
    return transaction;
  const range = transaction.newSelection.main;
  const anchor = outsideLineEnd(transaction.newDoc, range.anchor);
  const head = outsideLineEnd(transaction.newDoc, range.head);
  if (anchor === range.anchor && head === range.head) return transaction;
  const selection = EditorSelection.create([EditorSelection.range(anchor, head, range.goalColumn)]);
  return [transaction, { selection, sequential: true }];
});

/** A step forward over CR alone would be moved back, so the step from before CR LF is taken here. */
const stepOver =
  (extend: boolean): Command =>
  (view) => {
    const { anchor, head, empty } = view.state.selection.main;
    if (!splitsLineEnd(view.state.doc, head + 1) || !(empty || extend)) return false;
    const next = head + 2;
    view.dispatch({
      selection: { anchor: extend ? anchor : next, head: next },
      scrollIntoView: true,
      userEvent: "select",
    });
    return true;
  };

/** Enter writes the file's own line end, and leaves the padding around it alone. */
const insertLineEnd: Command = (view) => {
  const { state } = view;
  if (state.readOnly) return false;
  const { lineEnd, data } = state.facet(format);
  const line = state.doc.lineAt(state.selection.main.from);
  const indent = data ? "" : /^[ \t]*/.exec(line.text.slice(0, state.selection.main.from - line.from))?.[0];
  view.dispatch(state.replaceSelection(lineEnd + indent), { scrollIntoView: true, userEvent: "input" });
  return true;
};

const forward = { run: stepOver(false), shift: stepOver(true) };

const keys = keymap.of([
  { key: "Enter", run: insertLineEnd, shift: insertLineEnd },
  { key: "ArrowRight", ...forward },
  { key: "Mod-ArrowRight", mac: "Alt-ArrowRight", ...forward },
  { mac: "Ctrl-f", ...forward },
  // On a Mac this opens a line, with a bare LF.
  { mac: "Ctrl-o", run: insertLineEnd },
]);

// Filters run from last to first.
export const lineEnds: Extension = [wholeSelections, wholeChanges, Prec.high(keys)];
