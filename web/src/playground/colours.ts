// The colours of XML and YAML. CodeMirror's own highlighter would colour all that it draws, which of one wrapped line is
// some twenty thousand characters, and the browser would lay out each of their spans again whenever one changed.

import { HighlightStyle, syntaxTree } from "@codemirror/language";
import { type Extension, Prec, RangeSetBuilder, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { highlightTree, tags } from "@lezer/highlight";
import type { Viewport } from "./viewport";

const style = HighlightStyle.define([
  { tag: [tags.tagName, tags.propertyName], color: "var(--code-name)" },
  { tag: [tags.attributeName, tags.labelName], color: "var(--code-attribute)" },
  { tag: [tags.attributeValue, tags.string], color: "var(--code-string)" },
  { tag: [tags.comment, tags.processingInstruction, tags.punctuation], color: "var(--muted)" },
]);

/** Gives colours only to a part of the text, for as long as its lines are wrapped. */
export const colourOnly = StateEffect.define<Viewport>();

const colouredPart = StateField.define<Viewport>({
  create: () => ({ from: 0, to: Number.POSITIVE_INFINITY }),
  update: (part, { effects }) => effects.findLast((effect) => effect.is(colourOnly))?.value ?? part,
});

function colour(view: EditorView): DecorationSet {
  const { state } = view;
  const part = state.field(colouredPart, false);
  const ranges = new RangeSetBuilder<Decoration>();
  const add = (from: number, to: number, name: string) => ranges.add(from, to, Decoration.mark({ class: name }));
  for (const drawn of view.visibleRanges) {
    const from = Math.max(drawn.from, part?.from ?? 0);
    const to = Math.min(drawn.to, part?.to ?? drawn.to);
    if (from < to) highlightTree(syntaxTree(state), style, add, from, to);
  }
  return ranges.finish();
}

class Colours {
  decorations: DecorationSet;

  constructor(view: EditorView) {
    this.decorations = colour(view);
  }

  update({ view, state, startState, changes, viewportChanged }: ViewUpdate): void {
    const [tree, oldTree] = [syntaxTree(state), syntaxTree(startState)];
    const isPartNew = state.field(colouredPart, false) !== startState.field(colouredPart, false);
    // The old colours serve until the parser has got as far as the view.
    const isParserBehind = tree.length < view.viewport.to && tree.type === oldTree.type;
    if (isParserBehind && !changes.empty) this.decorations = this.decorations.map(changes);
    else if (tree !== oldTree || viewportChanged || isPartNew) this.decorations = colour(view);
  }
}

export const colours: Extension = [
  Prec.high(ViewPlugin.fromClass(Colours, { decorations: (plugin) => plugin.decorations })),
  style.module ? EditorView.styleModule.of(style.module) : [],
];

/** Wraps long lines. */
export const wrapping: Extension = [EditorView.lineWrapping, colouredPart];

/** The part that has colours, if the lines are wrapped. */
export const wrappedPart = (view: EditorView): Viewport | undefined => view.state.field(colouredPart, false);
