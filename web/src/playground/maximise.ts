// Lets one pane fill the page. The choice is an attribute of the screen, which no frame replaces.

const buttons = "[data-maximise]";

export class Maximiser {
  constructor(private readonly root: HTMLElement) {
    root.addEventListener("click", ({ target }) => {
      if (!(target instanceof Element)) return;
      if (target.closest(buttons)) this.toggle(target);
      // Besides its cards, the strip has buttons whose result appears in a pane of their own choice.
      else if (target.closest(".strip button:not(.card)")) this.restore();
    });
    root.addEventListener("dblclick", ({ target }) => {
      const isOnTitle = target instanceof Element && target.matches(".head, .head > :is(h2, .file, .tabs)");
      if (isOnTitle) this.toggle(target);
    });
    root.addEventListener("keydown", (event) => {
      const { target, key } = event;
      if (event.defaultPrevented || !(target instanceof Element) || target.closest("dialog")) return;
      if (key === "Enter" && event.altKey) {
        event.preventDefault();
        this.toggle(target);
      }
    });
    // On the window, since a click on plain text leaves the focus outside the screen.
    addEventListener("keydown", (event) => {
      if (event.key === "Escape" && !event.defaultPrevented && !root.querySelector("dialog[open]")) this.restore();
    });
  }

  restore(): void {
    this.choose(undefined);
  }

  /** Brings the other panes back if this one is behind the maximised one. */
  uncover(pane: string): void {
    if (this.root.dataset.maximised !== pane) this.restore();
  }

  private toggle(inside: Element): void {
    const pane = inside.closest<HTMLElement>("[data-pane]")?.dataset.pane;
    this.choose(pane === this.root.dataset.maximised ? undefined : pane);
  }

  private choose(pane: string | undefined): void {
    const before = this.root.dataset.maximised;
    if (pane === before) return;
    if (pane) this.root.dataset.maximised = pane;
    else delete this.root.dataset.maximised;
    for (const button of this.root.querySelectorAll<HTMLElement>(buttons)) {
      button.ariaPressed = String(button.dataset.maximise === pane);
    }
    // A list has only the rows that filled its old height, and asks for more when it scrolls.
    for (const list of this.root.querySelectorAll("[data-list]")) {
      if (list.checkVisibility()) list.dispatchEvent(new Event("scroll"));
    }
    // Where panes follow each other down the page, this one has moved.
    this.root.querySelector(`[data-pane="${pane ?? before}"]`)?.scrollIntoView({ block: "nearest" });
  }
}
