// One pane's editor. It holds text only: the worker turns its edits into changes of the file's bytes.

import { standardKeymap } from "@codemirror/commands";
import { search, searchKeymap } from "@codemirror/search";
import { Annotation, Compartment, EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder, type ViewUpdate } from "@codemirror/view";
import { colourOnly, colours, wrappedPart, wrapping } from "./colours";
import { Composition } from "./composition";
import { difference } from "./difference";
import { format, invisibles } from "./invisibles";
import { xml, yaml } from "./languages";
import { lineEnds } from "./lineends";
import { hoverSheet, marking, setMarks } from "./marks";
import type { Action, Data, EditorFrame } from "./protocol";
import { ruler } from "./ruler";
import { theme } from "./theme";
import { type Edit, Typing, textEdits } from "./typing";
import { drawnPart, hasLongLines, partAroundScreen, partOnScreen, type Viewport } from "./viewport";

const fromWorker = Annotation.define<boolean>();
const settings = new Compartment();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

const languages: Record<EditorFrame["language"], Extension> = {
  data: [ruler, EditorState.tabSize.of(1), EditorView.editorAttributes.of({ class: "data" })],
  xml,
  yaml,
};

function settingsOf({ language, label, readOnly, lineEnd, bom, placeholder: hint, cut }: EditorFrame): Extension {
  return [
    lineNumbers({ formatNumber: (line) => String(line + (cut?.lines ?? 0)) }),
    languages[language],
    placeholder(hint),
    // Output XML is one line to a message.
    readOnly && language === "xml" ? wrapping : [],
    format.of({ lineEnd, bom, data: language === "data" }),
    EditorState.lineSeparator.of(separatorOf(lineEnd)),
    EditorState.readOnly.of(readOnly),
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
  ];
}

const isSamePage = (a: EditorFrame, b: EditorFrame | undefined) =>
  a.cut?.start === b?.cut?.start && a.cut?.rest === b?.cut?.rest;

const separatorOf = (lineEnd: string) => (lineEnd === "\r" ? "\r" : "\n");

/** Left to itself, Chromium copies the selection's tints into inline styles, which the page's policy refuses. */
export function typeOverSelection({ inputType, data }: InputEvent, view: EditorView): boolean {
  const { state } = view;
  if (inputType !== "insertText" || !data || view.compositionStarted) return false;
  if (state.readOnly || state.selection.main.empty) return false;
  view.dispatch(state.replaceSelection(data), { scrollIntoView: true, userEvent: "input.type" });
  return true;
}

export class Editor {
  private readonly view: EditorView;
  private shown: EditorFrame | undefined;
  /** Files that are out of sight keep their place. */
  private readonly parked = new Map<string, { state: EditorState; top: number }>();
  private readonly typing = new Typing();
  private readonly composition: Composition;
  /** The last thing that the user did here was to ask for an undo or a redo. */
  private undoing = false;
  private revealed = 0;
  private reported = "";

  constructor(
    readonly host: HTMLElement,
    private readonly send: (action: Action) => void,
  ) {
    const root = host.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [hoverSheet];
    this.view = new EditorView({ root, parent: root });
    this.composition = new Composition(this.view, (edit) => this.sendEdit(edit));
    const followScreen = () => (wrappedPart(this.view) || hasLongLines(this.view)) && this.reportViewport();
    this.view.scrollDOM.addEventListener("scroll", followScreen);
    new ResizeObserver(followScreen).observe(this.view.scrollDOM);
  }

  /** Forgets every file, because another workspace is opening. */
  reset(): void {
    this.shown = undefined;
    this.reported = "";
    this.composition.forget();
    this.typing.forget();
    this.parked.clear();
  }

  /** Reports whether the frame asks for the focus, and so needs the editor to be in sight. */
  wantsFocus({ reveal }: EditorFrame): boolean {
    return reveal?.focus === true && reveal.serial !== this.revealed;
  }

  show(frame: EditorFrame, blobs: Data[]): void {
    const { view, shown } = this;
    const isSameText = frame.key === shown?.key;
    const isTurned = isSameText && !isSamePage(frame, shown);
    const blob = frame.text === undefined || (isSameText && !isTurned) ? undefined : blobs[frame.text];
    if (blob) this.composition.release();
    this.typing.confirm(frame.typed);
    // What has been typed since will bring the worker back to this page.
    if (isTurned && this.typing.isAhead) return;
    this.shown = frame;
    if (blob instanceof Uint8Array) this.load(frame, decoder.decode(blob), shown);
    const same = (["language", "label", "readOnly", "lineEnd", "bom"] as const).every((k) => frame[k] === shown?.[k]);
    if (!same || frame.cut?.lines !== shown?.cut?.lines)
      view.dispatch({ effects: settings.reconfigure(settingsOf(frame)) });

    // Marks and places are out of date in a text that has been typed in since.
    const isAhead = this.typing.isAhead || this.composition.isHolding;
    if (!isAhead) view.dispatch({ effects: setMarks.of(frame.marks ?? []) });
    if (frame.reveal && frame.reveal.serial !== this.revealed) {
      this.revealed = frame.reveal.serial;
      // Only the worker knows where an undo has changed a page that the editor did not hold.
      const takesCursor = frame.reveal.focus || (this.undoing && !isSamePage(frame, shown));
      if (!isAhead) this.reveal(Math.min(frame.reveal.at, view.state.doc.length), takesCursor);
    }
  }

  private load(frame: EditorFrame, text: string, before: EditorFrame | undefined): void {
    const { view } = this;
    if (frame.key === before?.key) {
      this.typing.forget();
      // CodeMirror would follow the last page's place as it measures the new one, and so scroll past what is revealed.
      view.scrollDOM.scrollTo(0, 0);
      view.setState(this.newState(frame, text));
      this.reportViewport();
      return;
    }
    if (frame.file === before?.file) {
      this.takeText(frame, text);
      return;
    }
    if (before) this.parked.set(before.file, { state: view.state, top: view.scrollDOM.scrollTop });
    this.typing.forget();
    const parked = this.parked.get(frame.file);
    view.setState(parked?.state ?? this.newState(frame, text));
    view.scrollDOM.scrollTo(0, parked?.top ?? 0);
    if (parked) this.takeText(frame, text);
    this.reportViewport();
  }

  /** Takes the worker's new text for the file that is shown, and keeps what has been typed meanwhile. */
  private takeText(frame: EditorFrame, text: string): void {
    const { view } = this;
    const current = view.state;
    const change = difference(current.sliceDoc(), text);
    const breaksAlike = current.lineBreak === separatorOf(frame.lineEnd);
    // An output is replaced at every key, and may be large.
    if (frame.readOnly && breaksAlike) {
      this.typing.forget();
      // The browser lays the text out once if its marks come with it.
      view.dispatch({ changes: change, effects: setMarks.of(frame.marks ?? []), annotations: fromWorker.of(true) });
      return;
    }
    const workers = breaksAlike ? current.update({ changes: change }).state : this.newState(frame, text);
    const { edits, state, isTakenBack } = this.typing.replay(current, workers);
    if (breaksAlike) {
      const changes = edits.length > 0 ? difference(current.sliceDoc(), state.sliceDoc()) : change;
      view.dispatch({ changes, selection: state.selection, annotations: fromWorker.of(true) });
    } else {
      view.setState(state);
    }
    for (const edit of edits) this.sendEdit(edit);

    if (this.undoing && edits.length === 0) {
      if (!isTakenBack) view.dispatch({ selection: { anchor: change.from + change.insert.length } });
      this.reveal(view.state.selection.main.head, false);
    }
  }

  private newState(frame: EditorFrame, doc: string): EditorState {
    return EditorState.create({
      doc,
      extensions: [
        settings.of(settingsOf(frame)),
        search(),
        invisibles,
        lineEnds,
        marking,
        theme,
        colours,
        keymap.of([
          { key: "Mod-z", run: () => this.travel("undo"), shift: () => this.travel("redo") },
          { key: "Mod-y", run: () => this.travel("redo") },
          { key: "Mod-Home", run: () => this.turn("first") },
          { key: "Mod-End", run: () => this.turn("last") },
          { key: "Mod-f", run: () => this.findInAllPages() },
          ...standardKeymap,
          ...searchKeymap,
        ]),
        EditorView.domEventHandlers({
          // The page takes dropped files as bytes; the editor would read them as text.
          drop: (event) => Boolean(event.dataTransfer?.files.length),
          beforeinput: (event, view) => {
            // These two come from the browser's own menu.
            if (event.inputType === "historyUndo") return this.travel("undo");
            if (event.inputType === "historyRedo") return this.travel("redo");
            return typeOverSelection(event, view);
          },
          copy: () => this.refuseWholePage(),
          cut: () => this.refuseWholePage(),
          blur: () => {
            this.undoing = false;
          },
        }),
        EditorView.updateListener.of((update) => this.report(update)),
      ],
    });
  }

  /** The workspace has one history, which the worker keeps. */
  private travel(name: "undo" | "redo"): true {
    this.composition.release();
    this.undoing = true;
    this.send({ name });
    return true;
  }

  /** Reports whether the text has pages. */
  private turn(to: "first" | "last"): boolean {
    if (this.shown?.cut) this.send({ name: "turn-page", pane: this.shown.pane, to, focus: true });
    return this.shown?.cut !== undefined;
  }

  /** Reports whether the text has pages. The editor's own search would see only this one. */
  private findInAllPages(): boolean {
    const box = document.querySelector<HTMLInputElement>(`#find-${this.shown?.pane}`);
    box?.focus();
    box?.select();
    return box !== null;
  }

  /** Reports whether all of a page is selected. That stands for the file, of which the clipboard would get only a part. */
  private refuseWholePage(): boolean {
    const { selection, doc } = this.view.state;
    if (!this.shown?.cut || selection.main.to - selection.main.from < doc.length) return false;
    this.send({
      name: "notify",
      text: "Nothing was copied, as the editor holds only one page. Download the file instead.",
    });
    return true;
  }

  private report(update: ViewUpdate): void {
    if (!this.shown) return;
    for (const transaction of update.transactions) {
      if (transaction.docChanged && !transaction.annotation(fromWorker)) {
        this.undoing = false;
        this.composition.take(this.typing.editOf(transaction), transaction);
      } else if (transaction.isUserEvent("select")) {
        this.undoing = false;
        const { from, to } = update.state.selection.main;
        this.send({ name: "point", target: this.shown.pane, from, to });
      }
    }
    const hasGrown = update.changes.length < update.changes.newLength - 200;
    const isRewrapped = update.geometryChanged && wrappedPart(update.view);
    if (update.viewportMoved || hasGrown || isRewrapped) this.reportViewport();
  }

  private sendEdit(edit: Edit): void {
    if (!this.shown) return;
    const { pane, key, cut } = this.shown;
    const { joins, pasted } = edit;
    this.send({
      name: "edit",
      target: pane,
      value: key,
      cut,
      edits: textEdits(edit),
      number: this.typing.add(edit),
      joins,
      pasted,
    });
  }

  private reportViewport(): void {
    const { view } = this;
    // An output is hidden while its input has an error, and will show the same part again.
    if (this.host.hidden) return;
    if (wrappedPart(view)) {
      const read = () => partAroundScreen(view, wrappedPart(view));
      // The editor takes no change while it measures.
      view.requestMeasure({ key: this, read, write: (part) => queueMicrotask(() => this.dress(part)) });
    } else if (hasLongLines(view)) {
      view.requestMeasure({ key: this, read: partOnScreen, write: (part) => this.sendViewport(part) });
    } else {
      this.sendViewport(drawnPart(view));
    }
  }

  /** Has a part of a wrapped text coloured and marked. */
  private dress(part: Viewport): void {
    if (part !== wrappedPart(this.view)) this.view.dispatch({ effects: colourOnly.of(part) });
    this.sendViewport(part);
  }

  private sendViewport(part: Viewport): void {
    const spelled = JSON.stringify([this.shown?.file, part]);
    // Each report is answered with a frame, which is wasted if nothing has moved.
    const isMeasured = part.right || wrappedPart(this.view);
    if (!this.shown || (isMeasured && spelled === this.reported)) return;
    this.reported = spelled;
    this.send({ name: "viewport", target: this.shown.pane, ...part });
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
