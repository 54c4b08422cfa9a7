// Draws what a flat file holds but a reader cannot see.

import { type Extension, Facet, type Range } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  type EditorView,
  highlightSpecialChars,
  ViewPlugin,
  WidgetType,
} from "@codemirror/view";

/** A byte that is invalid in the file's encoding stands in the text as this character plus its value. */
const invalidByte = 0xef00;

export interface Format {
  lineEnd: string;
  bom: boolean;
  /** Spaces, tabs and line ends are drawn. */
  data: boolean;
}

export const format = Facet.define<Format, Format>({
  combine: (values) => values[0] ?? { lineEnd: "\n", bom: false, data: false },
});

function badge(className: string, text: string): HTMLElement {
  // Drawn by CSS, so that the label is not read as part of the file.
  const element = Object.assign(document.createElement("span"), { className });
  element.dataset.label = text;
  return element;
}

class Badge extends WidgetType {
  constructor(private readonly label: string) {
    super();
  }
  override eq(other: Badge): boolean {
    return other.label === this.label;
  }
  override ignoreEvent(): boolean {
    return false;
  }
  toDOM(): HTMLElement {
    return badge("badge", this.label);
  }
}

const specialCharacters = highlightSpecialChars({
  addSpecialChars: /[\u00a0\uef00-\uefff]/,
  render(code) {
    const hex = code.toString(16).toUpperCase().padStart(4, "0");
    if (code === 13 || code === 10) return badge("badge line-end", code === 13 ? "CR" : "LF");
    if (code >> 8 === invalidByte >> 8) {
      const title = `Byte 0x${hex.slice(2)} is not valid in this encoding`;
      return Object.assign(badge("cell invalid", hex.slice(2)), { title });
    }
    return Object.assign(badge("cell", code < 256 ? hex.slice(2) : "U+"), { title: `Character U+${hex}` });
  },
});

const spaces = Decoration.mark({ class: "spaces" });
const tab = Decoration.mark({ class: "tab" });

function draw(view: EditorView): DecorationSet {
  const { state } = view;
  const { data, bom } = state.facet(format);
  if (!data) return Decoration.none;
  const end = Decoration.widget({ widget: new Badge(state.lineBreak === "\r" ? "CR" : "LF"), side: 1 });
  const ranges: Range<Decoration>[] = bom ? [Decoration.widget({ widget: new Badge("BOM"), side: -1 }).range(0)] : [];
  for (const { from, to } of view.visibleRanges) {
    for (const match of state.doc.sliceString(from, to).matchAll(/ +|\t/g)) {
      ranges.push((match[0] === "\t" ? tab : spaces).range(from + match.index, from + match.index + match[0].length));
    }
  }
  for (const line of view.viewportLineBlocks) if (line.to < state.doc.length) ranges.push(end.range(line.to));
  return Decoration.set(ranges, true);
}

const whiteSpace = ViewPlugin.define(
  (view) => ({
    decorations: draw(view),
    update(update) {
      if (update.docChanged || update.viewportChanged || update.transactions.some((t) => t.reconfigured)) {
        this.decorations = draw(update.view);
      }
    },
  }),
  { decorations: (plugin) => plugin.decorations },
);

export const invisibles: Extension = [specialCharacters, whiteSpace];
