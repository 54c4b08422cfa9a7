// How editors look. They live in shadow roots, which the page's style sheet does not reach but its variables do.

import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const inset = "8px";
const label = { content: "attr(data-label)" };

const frame = EditorView.theme({
  "&": { height: "100%", font: "var(--code-size) / 20px var(--mono)", color: "var(--text)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "inherit", fontVariantLigatures: "none", scrollbarWidth: "thin" },
  ".cm-content": { padding: "6px 0", caretColor: "var(--text)" },
  ".cm-line": { padding: `0 16px 0 ${inset}` },
  "& ::selection": { background: "var(--selection)" },
  ".cm-gutters": { background: "var(--surface)", color: "var(--muted)", border: "none", fontSize: "11px" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "36px", padding: "0 4px 0 10px" },
  ".cm-placeholder": { color: "var(--muted)", fontFamily: "var(--font)", whiteSpace: "normal" },
  ".cm-panels": { background: "var(--surface)", color: "var(--text)", zIndex: "1" },
  ".cm-panels-top": { borderBottom: "1px solid var(--line)" },
  ".cm-panels-bottom": { borderTop: "1px solid var(--line)", fontFamily: "var(--font)" },
  ".cm-button, .cm-textfield": {
    background: "var(--raised)",
    color: "inherit",
    border: "1px solid var(--line-strong)",
    borderRadius: "5px",
    fontSize: "12px",
  },
  // --touch is set only on a touch screen.
  ".cm-search :is(button, .cm-textfield)": { minWidth: "var(--touch)", minHeight: "var(--touch)" },
  ".cm-panel.cm-search [name=close]": { color: "inherit", fontSize: "18px" },
  ".cm-panel.cm-search": { paddingRight: "var(--square)" },
  ".cm-searchMatch": { background: "var(--lit)" },
  ".cm-tooltip": { background: "var(--text)", color: "var(--surface)", border: "none", borderRadius: "6px" },
  ".tip": {
    maxWidth: "min(420px, 80vw)",
    padding: "6px 10px",
    font: "12px / 1.45 var(--font)",
    whiteSpace: "pre-line",
  },

  ".ruler": { height: "18px", overflow: "hidden" },
  ".ruler div": { display: "flex", width: "max-content", paddingLeft: inset },
  ".ruler span": {
    width: "10ch",
    height: "18px",
    lineHeight: "12px",
    textAlign: "right",
    background: `linear-gradient(to left, var(--faint) 1px, transparent 0) 0 100% / 5ch 6px repeat-x,
      linear-gradient(to left, var(--line-strong) 1px, transparent 0) 0 100% / 1ch 3px repeat-x`,
  },
  ".ruler span::before": { ...label, fontSize: "9px", color: "var(--muted)" },

  ".spaces": { background: "radial-gradient(circle, var(--faint) 0.9px, transparent 1.3px) 0 50% / 1ch 1em repeat-x" },
  ".tab": { position: "relative" },
  ".tab::before": { content: '"→"', position: "absolute", color: "var(--muted)" },
  ".badge::before": {
    ...label,
    marginLeft: "2px",
    padding: "1px 2px",
    borderRadius: "3px",
    boxShadow: "inset 0 0 0 1px var(--line)",
    color: "var(--muted)",
    fontSize: "8px",
    verticalAlign: "1px",
  },
  "&:not(.data) .line-end::before": { content: "none" },
  ".cell": {
    display: "inline-block",
    width: "1ch",
    lineHeight: "15px",
    borderRadius: "2px",
    background: "var(--muted)",
  },
  ".cell::before": {
    ...label,
    color: "var(--surface)",
    fontSize: "7px",
    letterSpacing: "-0.6px",
    verticalAlign: "2px",
  },
  ".cell.invalid": { background: "var(--bad)" },

  ".hue-0": { "--tint": "var(--tint-a)", "--strong": "var(--tint-a-strong)" },
  ".hue-1": { "--tint": "var(--tint-b)", "--strong": "var(--tint-b-strong)" },
  ".hue-frame": { "--tint": "var(--tint-frame)", "--strong": "var(--tint-frame-strong)" },
  ".hue-bad": { "--tint": "var(--bad-soft)", "--strong": "var(--bad-soft)" },
  ".record, .field": { padding: "2px 0", background: "var(--tint)" },
  "&.data .field": { background: "var(--strong)", boxShadow: "inset 1px 0 var(--surface)" },
  "&.data .record.first": { boxShadow: "inset 2px 0 var(--faint)" },
  "&.cm-editor .lit": { padding: "2px 0", background: "var(--lit)" },
  "&.cm-editor .found": { outline: "2px solid var(--accent)", borderRadius: "2px" },
  "&.cm-editor .sways": { outline: "1px dashed var(--lit-edge)", outlineOffset: "-1px" },
  "&.cm-editor .kin": { boxShadow: "inset 0 -2px var(--lit-edge)" },
  ".cm-line.chosen": { boxShadow: "inset 3px 0 var(--accent)" },
  ".cm-line.declared": { background: "color-mix(in srgb, var(--lit) 40%, transparent)" },
  ".annotation": { textDecoration: "underline dotted var(--faint)", textUnderlineOffset: "3px", cursor: "help" },
  ".error, .warning": { textDecoration: "underline wavy var(--bad)", textDecorationSkipInk: "none" },
  ".warning": { textDecorationColor: "var(--lit-edge)" },
  ".cm-line.error-line": { background: "var(--bad-soft)", boxShadow: "inset 3px 0 var(--bad)" },
  ".error-line .hue-bad": { "--strong": "color-mix(in srgb, var(--bad) 24%, var(--surface))" },
  ".cm-line.warning-line": { boxShadow: "inset 3px 0 var(--lit-edge)" },
});

const colours = HighlightStyle.define([
  { tag: [tags.tagName, tags.propertyName], color: "var(--code-name)" },
  { tag: [tags.attributeName, tags.labelName], color: "var(--code-attribute)" },
  { tag: [tags.attributeValue, tags.string], color: "var(--code-string)" },
  { tag: [tags.comment, tags.processingInstruction, tags.punctuation], color: "var(--muted)" },
]);

export const theme: Extension = [frame, syntaxHighlighting(colours)];
