// Shows a first frame before the editors have arrived, with a plain text box in the place of each.
// It notes what the user does, and replay.ts does that again on the real page.

import { difference } from "./difference";
import type { Answer } from "./engine";
import type { EditorFrame } from "./protocol";
import { stage } from "./setting";

/** A text box turns every line end into LF, so its offsets are not an editor's, but its lines and columns are. */
export interface Place {
  /** Counts from 1. */
  line: number;
  column: number;
}

export type Deed =
  | { kind: "type"; pane: string; from: Place; to: Place; insert: string }
  | { kind: "point"; pane: string; from: Place; to: Place }
  | { kind: "scroll"; pane: string; left: number; top: number }
  | { kind: "click"; control: Element }
  | { kind: "enter"; field: HTMLInputElement | HTMLSelectElement; value: string; checked: boolean };

/** The editors' own, from theme.ts. */
const lineHeight = 20;

export class StandIn {
  private readonly typed: Deed[] = [];
  private readonly pressed: Deed[] = [];
  private readonly boxes = new Map<string, HTMLTextAreaElement>();
  private readonly watching = new AbortController();

  constructor(answers: Answer[]) {
    stage.innerHTML = answers.at(-1)?.frame.html ?? "";
    for (const { frame, blobs } of answers) {
      for (const editor of frame.editors ?? []) {
        const text = editor.text === undefined ? undefined : blobs[editor.text];
        if (text instanceof Uint8Array) this.addBox(editor, new TextDecoder().decode(text));
      }
    }
    const { signal } = this.watching;
    stage.addEventListener("click", ({ target }) => this.noteClick(target as Element), { signal });
    stage.addEventListener("change", ({ target }) => this.noteEntry(target), { signal });
  }

  /** Removes the text boxes, and returns what the user has done. No click had any effect, so the typing comes first. */
  leave(): Deed[] {
    this.watching.abort();
    // A field that still has the focus has not yet reported its change.
    const { activeElement } = document;
    if (activeElement instanceof HTMLInputElement && activeElement.value !== activeElement.defaultValue) {
      this.noteEntry(activeElement);
    }
    for (const [pane, box] of this.boxes) {
      const [from, to] = [placeIn(box.value, box.selectionStart), placeIn(box.value, box.selectionEnd)];
      if (box === activeElement) this.typed.push({ kind: "point", pane, from, to });
      this.typed.push({ kind: "scroll", pane, left: box.scrollLeft, top: box.scrollTop });
      box.remove();
    }
    return [...this.typed, ...this.pressed];
  }

  private addBox({ pane, label, language, readOnly, lineEnd, reveal }: EditorFrame, text: string): void {
    const box = Object.assign(document.createElement("textarea"), {
      className: `stand-in ${language}`,
      ariaLabel: label,
      value: text,
      readOnly,
      spellcheck: false,
      wrap: readOnly && language === "xml" ? "soft" : "off",
    });
    document.getElementById(`editor-${pane}`)?.replaceChildren(box);
    this.boxes.set(pane, box);
    const top = placeIn(text, reveal?.at ?? 0).line * lineHeight;
    if (top > box.clientHeight) box.scrollTop = top - lineHeight - box.clientHeight / 3;

    let before = box.value;
    box.addEventListener("input", () => {
      const edit = difference(before, box.value);
      const [from, to] = [placeIn(before, edit.from), placeIn(before, edit.to)];
      this.typed.push({ kind: "type", pane, from, to, insert: edit.insert.replaceAll("\n", lineEnd) });
      before = box.value;
    });
  }

  private noteClick(target: Element): void {
    // Links and fields have already done what a click makes them do.
    if (!target.closest("a, label, input, select, textarea")) this.pressed.push({ kind: "click", control: target });
  }

  private noteEntry(field: EventTarget | null): void {
    if (field instanceof HTMLInputElement || field instanceof HTMLSelectElement) {
      this.pressed.push({ kind: "enter", field, value: field.value, checked: field.matches(":checked") });
    }
  }
}

function placeIn(text: string, offset: number): Place {
  const lines = text.slice(0, offset).split("\n");
  return { line: lines.length, column: lines.at(-1)?.length ?? 0 };
}
