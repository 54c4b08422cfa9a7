// Does again, on the real page, what the user did to its stand-in.

import { EditorView } from "@codemirror/view";
import type { Deed, Place } from "./stand-in";

export function replay(deed: Deed): void {
  if (deed.kind === "click") {
    deed.control.dispatchEvent(new MouseEvent("click", { bubbles: true }));
    return;
  }
  if (deed.kind === "enter") {
    const { field, value, checked } = deed;
    Object.assign(field, field.type === "checkbox" ? { checked } : { value });
    for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
    return;
  }
  const element = document.getElementById(`editor-${deed.pane}`)?.shadowRoot?.querySelector<HTMLElement>(".cm-editor");
  const view = element && EditorView.findFromDOM(element);
  if (!view) return;
  const offsetOf = ({ line, column }: Place) => view.state.doc.line(line).from + column;
  switch (deed.kind) {
    case "type":
      view.dispatch({
        changes: { from: offsetOf(deed.from), to: offsetOf(deed.to), insert: deed.insert },
        userEvent: "input",
      });
      break;
    case "point":
      view.focus();
      view.dispatch({ selection: { anchor: offsetOf(deed.from), head: offsetOf(deed.to) }, userEvent: "select" });
      break;
    case "scroll":
      view.scrollDOM.scrollTo(deed.left, deed.top);
  }
}
