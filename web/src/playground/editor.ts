// One pane's editor. It holds text only: the worker turns its edits into changes of the file's bytes.

import { history, historyKeymap, standardKeymap } from "@codemirror/commands";
import { xmlLanguage } from "@codemirror/lang-xml";
import { yamlLanguage } from "@codemirror/lang-yaml";
import { search, searchKeymap } from "@codemirror/search";
import { Annotation, Compartment, EditorState, type Extension, Transaction } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder, type ViewUpdate } from "@codemirror/view";
import { format, invisibles } from "./invisibles";
import { lineEnds } from "./lineends";
import { hoverSheet, marking, setMarks } from "./marks";
import type { Action, Bytes, EditorFrame, TextEdit } from "./protocol";
import { ruler } from "./ruler";
import { theme } from "./theme";

const fromWorker = Annotation.define<boolean>();
const settings = new Compartment();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

const languages: Record<EditorFrame["language"], Extension> = {
  data: [ruler, EditorState.tabSize.of(1), EditorView.editorAttributes.of({ class: "data" })],
  xml: xmlLanguage,
  yaml: yamlLanguage,
};

function settingsOf({ language, label, readOnly, lineEnd, bom, placeholder: hint }: EditorFrame): Extension {
  return [
    languages[language],
    placeholder(hint),
    // Output XML is one line to a message.
    readOnly && language === "xml" ? EditorView.lineWrapping : [],
    format.of({ lineEnd, bom, data: language === "data" }),
    EditorState.lineSeparator.of(separatorOf(lineEnd)),
    EditorState.readOnly.of(readOnly),
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
  ];
}

const separatorOf = (lineEnd: string) => (lineEnd === "\r" ? "\r" : "\n");

/** The one change that turns a text into another, so that the cursor stays and the change can be undone. */
function difference(old: string, text: string): TextEdit {
  const shorter = Math.min(old.length, text.length);
  let from = 0;
  while (from < shorter && old.charCodeAt(from) === text.charCodeAt(from)) from++;
  let kept = 0;
  while (kept < shorter - from && old.charCodeAt(old.length - kept - 1) === text.charCodeAt(text.length - kept - 1))
    kept++;
  // Neither end may part the halves of a surrogate pair.
  if (/[\ud800-\udbff]/.test(old.charAt(from - 1))) from--;
  if (/[\udc00-\udfff]/.test(old.charAt(old.length - kept))) kept--;
  return { from, to: old.length - kept, insert: text.slice(from, text.length - kept) };
}

export class Editor {
  private readonly view: EditorView;
  private shown: EditorFrame | undefined;
  /** Files that are out of sight keep their history and place. */
  private readonly parked = new Map<string, { state: EditorState; top: number }>();
  private revealed = 0;

  constructor(
    readonly host: HTMLElement,
    private readonly send: (action: Action) => void,
  ) {
    const root = host.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [hoverSheet];
    this.view = new EditorView({ root, parent: root });
  }

  /** Forgets every file, because another workspace is opening. */
  reset(): void {
    this.shown = undefined;
    this.parked.clear();
  }

  /** `typing` says that the editor is ahead of the frame, whose text and marks are then out of date. */
  show(frame: EditorFrame, blobs: Bytes[], typing: boolean): void {
    const { view, shown } = this;
    if (typing && frame.file === shown?.file) return;
    const blob = frame.text === undefined || frame.key === shown?.key ? undefined : blobs[frame.text];
    this.shown = frame;
    if (blob) this.load(frame, decoder.decode(blob), shown);
    const effects = [setMarks.of(frame.marks ?? [])];
    const same = (["language", "label", "readOnly", "lineEnd", "bom"] as const).every((k) => frame[k] === shown?.[k]);
    view.dispatch({ effects: same ? effects : [...effects, settings.reconfigure(settingsOf(frame))] });
    if (frame.reveal && frame.reveal.serial !== this.revealed) {
      this.revealed = frame.reveal.serial;
      this.reveal(Math.min(frame.reveal.at, view.state.doc.length), frame.reveal.focus);
    }
  }

  private load(frame: EditorFrame, text: string, before: EditorFrame | undefined): void {
    const { view } = this;
    const stays = frame.file === before?.file;
    if (before && !stays) this.parked.set(before.file, { state: view.state, top: view.scrollDOM.scrollTop });
    const { state, top } = stays
      ? { state: view.state, top: view.scrollDOM.scrollTop }
      : (this.parked.get(frame.file) ?? {});
    if (state?.lineBreak !== separatorOf(frame.lineEnd)) view.setState(this.newState(frame, text));
    else if (!stays) view.setState(state);
    if (state?.lineBreak === separatorOf(frame.lineEnd)) {
      view.dispatch({
        changes: difference(state.sliceDoc(), text),
        annotations: [fromWorker.of(true), Transaction.addToHistory.of(!frame.readOnly)],
      });
    }
    if (stays) return;
    view.scrollDOM.scrollTo(0, top ?? 0);
    this.reportViewport();
  }

  private newState(frame: EditorFrame, doc: string): EditorState {
    return EditorState.create({
      doc,
      extensions: [
        settings.of(settingsOf(frame)),
        lineNumbers(),
        history(),
        search(),
        invisibles,
        marking,
        theme,
        lineEnds,
        keymap.of([...standardKeymap, ...historyKeymap, ...searchKeymap]),
        // The page takes dropped files as bytes; the editor would read them as text.
        EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
        EditorView.updateListener.of((update) => this.report(update)),
      ],
    });
  }

  private report(update: ViewUpdate): void {
    if (!this.shown) return;
    const { pane, key } = this.shown;
    for (const transaction of update.transactions) {
      if (transaction.docChanged && !transaction.annotation(fromWorker)) {
        const edits: TextEdit[] = [];
        transaction.changes.iterChanges((from, to, _from, _to, text) => {
          edits.push({ from, to, insert: text.sliceString(0, text.length, update.state.lineBreak) });
        });
        this.send({ name: "edit", target: pane, value: key, edits });
      } else if (transaction.isUserEvent("select")) {
        this.send({ name: "point", target: pane, from: update.state.selection.main.from });
      }
    }
    if (update.viewportMoved || (update.docChanged && update.changes.length < update.changes.newLength - 200)) {
      this.reportViewport();
    }
  }

  private reportViewport(): void {
    // In a line of megabytes, the first range is the little that is drawn at its start.
    const ranges = this.view.visibleRanges;
    const to = ranges.at(-1)?.to ?? 0;
    const from = ranges.find((range) => to - range.from < 100_000)?.from ?? 0;
    if (this.shown) this.send({ name: "viewport", target: this.shown.pane, from, to });
  }

  /** Scrolls only the editor: CodeMirror's own way would also move the page, and the page around an embed. */
  private reveal(at: number, focus: boolean): void {
    const { view } = this;
    if (focus) {
      view.dispatch({ selection: { anchor: at }, effects: EditorView.scrollIntoView(at, { y: "center" }) });
      view.focus();
      return;
    }
    view.requestMeasure({
      read: () => {
        const { scrollTop, scrollLeft, clientHeight, clientWidth } = view.scrollDOM;
        const line = view.lineBlockAt(Math.min(at, view.state.doc.length));
        const left = (at - line.from) * view.defaultCharacterWidth;
        return {
          top:
            line.top < scrollTop || line.bottom > scrollTop + clientHeight - 12
              ? line.top - clientHeight / 3
              : scrollTop,
          left: left < scrollLeft || left > scrollLeft + clientWidth - 100 ? left - clientWidth / 2 : scrollLeft,
        };
      },
      write: (place) => view.scrollDOM.scrollTo(place),
    });
  }
}
