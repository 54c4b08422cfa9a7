// The editor of a Scripting functoid's script. It lives in a shadow root, which no patch reaches.

import { indentLess, indentMore, standardKeymap } from "@codemirror/commands";
import { Annotation, Compartment, EditorState } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { colours } from "../colours";
import { difference } from "../difference";
import { typeOverSelection } from "../editor";
import { xml } from "../languages";
import type { Action } from "../protocol";
import { theme } from "../theme";
import { isLocked } from "./elements";

const fromWorker = Annotation.define<boolean>();
const settings = new Compartment();
const faulty = Decoration.line({ class: "error-line" });
const indenting = [
  { key: "Mod-]", run: indentMore },
  { key: "Mod-[", run: indentLess },
];

export function watchScripts(root: HTMLElement, send: (action: Action) => void): void {
  const views = new WeakMap<Element, EditorView>();
  const update = () => {
    const host = root.querySelector<HTMLElement>("[data-script]");
    if (!host) return;
    const view = views.get(host) ?? createEditor(host, send);
    views.set(host, view);
    // Until the worker has answered everything, its text may lack the last keys.
    if (root.dataset.status === "ready") follow(view, host);
  };
  new MutationObserver(update).observe(root, {
    subtree: true,
    childList: true,
    attributeFilter: ["data-status", "data-text", "data-faults"],
  });
}

function createEditor(host: HTMLElement, send: (action: Action) => void): EditorView {
  const shadow = host.attachShadow({ mode: "open" });
  const report = EditorView.updateListener.of(({ docChanged, transactions, state }) => {
    if (!docChanged || transactions.some((transaction) => transaction.annotation(fromWorker))) return;
    const { script = "", language = "" } = host.dataset;
    send({ name: "set-script", item: script, language, text: state.doc.toString() });
  });
  return new EditorView({
    root: shadow,
    parent: shadow,
    doc: host.dataset.text ?? "",
    extensions: [
      theme,
      colours,
      lineNumbers(),
      keymap.of([...standardKeymap, ...indenting]),
      EditorView.contentAttributes.of({ "aria-label": "Script", tabindex: "0" }),
      EditorView.domEventHandlers({ beforeinput: typeOverSelection }),
      EditorState.readOnly.of(isLocked()),
      settings.of([]),
      report,
    ],
  });
}

/** Takes the worker's text, which differs after an undo, and marks its faulty lines. */
function follow(view: EditorView, host: HTMLElement): void {
  if (view.composing) return;
  const { text = "", faults = "", language = "" } = host.dataset;
  const shown = view.state.doc.toString();
  if (shown !== text) view.dispatch({ changes: difference(shown, text), annotations: fromWorker.of(true) });
  const { doc } = view.state;
  const lines = faults.split(" ").map(Number);
  const starts = lines.filter((line) => line >= 1 && line <= doc.lines).map((line) => doc.line(line).from);
  const marks = EditorView.decorations.compute(["doc"], (state) =>
    Decoration.set(state.doc === doc ? starts.map((start) => faulty.range(start)) : [], true),
  );
  view.dispatch({ effects: settings.reconfigure([marks, language.startsWith("Xslt") ? xml : []]) });
  if (starts[0] !== undefined && !view.hasFocus) view.scrollDOM.scrollTop = view.lineBlockAt(starts[0]).top - 20;
}
