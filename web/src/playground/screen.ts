// Puts the worker's frames on the page.

import { Idiomorph } from "idiomorph";
import { measureSight } from "../embed/sight";
import { isClosing } from "./dialogs";
import { Editor } from "./editor";
import type { Answer } from "./engine";
import { cutOutItems, piecesOf, showItems } from "./items";
import { revealRows } from "./lists";
import { Maximiser } from "./maximise";
import type { Action } from "./protocol";

export class Screen {
  private readonly editors = new Map<string, Editor>();
  private readonly maximiser: Maximiser;
  private readonly isEmbedded = document.documentElement.classList.contains("embedded");
  /** The markup that the whole page was last given, unless it has changed since. */
  private pieces: string[] = [];
  /** A control that the user changed differs from its markup, so the next patch may skip nothing. */
  private isTouched = true;

  constructor(
    private readonly root: HTMLElement,
    private readonly send: (action: Action) => void,
    private readonly unconfirmed: () => Action[],
  ) {
    this.maximiser = new Maximiser(root);
    // A worker that is stuck sends no frame, yet the button that stops it must be in sight.
    if (this.isEmbedded) root.addEventListener("keydown", () => void measureSight());
    root.addEventListener("change", () => {
      this.pieces = [];
      this.isTouched = true;
    });
  }

  reset(): void {
    for (const editor of this.editors.values()) editor.reset();
    this.maximiser.restore();
  }

  show({ frame, blobs, pieces }: Answer): void {
    if (frame.designer) this.drawDesigner(piecesOf(frame.designer), frame.focus);
    if (frame.html) this.draw(pieces ?? piecesOf(frame.html));
    for (const shown of frame.editors ?? []) {
      const editor = this.editorOf(shown.pane);
      if (editor?.wantsFocus(shown)) this.maximiser.uncover(shown.pane);
      editor?.show(shown, blobs);
    }
  }

  private draw(pieces: string[]): void {
    const isNew = pieces.length !== this.pieces.length || pieces.some((piece, i) => piece !== this.pieces[i]);
    if (isNew) this.patch(pieces);
    // A dialog takes the focus as it opens, and the host page would scroll to one that was not yet in its place.
    if (this.isEmbedded) void measureSight().then(() => this.openDialog());
    else this.openDialog();
    if (isNew) revealRows(this.root);
  }

  /** Draws the designer ahead of the rest of the page. Whoever sees a new field may type its name at once. */
  private drawDesigner(pieces: string[], focus: string | undefined): void {
    const designer = document.getElementById("designer");
    if (!designer) return;
    this.morph(designer, pieces, "outerHTML");
    if (focus) this.root.querySelector("main")?.setAttribute("data-focus", focus);
    this.pieces = [];
    revealRows(designer);
  }

  private patch(pieces: string[]): void {
    this.morph(this.root, pieces, "innerHTML");
    this.pieces = pieces;
    this.isTouched = false;
  }

  private morph(element: Element, pieces: string[], morphStyle: "innerHTML" | "outerHTML"): void {
    const { rest, lists } = cutOutItems(pieces);
    const isList = (node: Node | null) => node instanceof Element && lists.has(node.id);
    Idiomorph.morph(element, rest, {
      morphStyle,
      // Only for text boxes: it would also freeze the rows of a focused list.
      ignoreActiveValue: document.activeElement?.matches("input[type=text], input[type=number]") ?? false,
      callbacks: {
        beforeNodeMorphed: (old, next) => this.isTouched || !old.isEqualNode(next),
        beforeNodeRemoved: ({ parentNode }) => !isList(parentNode),
        beforeAttributeUpdated,
      },
    });
    for (const [id, items] of lists) {
      const morph = (old: Element, next: Element) =>
        Idiomorph.morph(old, next, { callbacks: { beforeAttributeUpdated } });
      showItems(document.getElementById(id) as Element, items, morph);
    }
  }

  private openDialog(): void {
    // A frame from before the user closed the dialog still holds it.
    if (this.unconfirmed().some(isClosing)) return;
    this.root.querySelector<HTMLDialogElement>("dialog:not([open])")?.showModal();
  }

  private editorOf(pane: string): Editor | undefined {
    const host = document.getElementById(`editor-${pane}`);
    if (host && host !== this.editors.get(pane)?.host) this.editors.set(pane, new Editor(host, this.send));
    return this.editors.get(pane);
  }
}

/** The attributes that the page sets, and the elements on which a frame must leave them alone. */
const pageAttributes: Record<string, string> = {
  style: "*",
  open: "dialog",
  "aria-valuenow": ".divider",
  "aria-pressed": "[data-maximise]",
  d: ".wires path",
  "data-beyond": ".link",
  "data-named": ".functoid-box",
};

/** Reports whether a frame may change an attribute. */
function beforeAttributeUpdated(attribute: string, element: Element): boolean {
  return !(attribute in pageAttributes && element.matches(pageAttributes[attribute] as string));
}
