// Keeps the keyboard's place when the worker's markup changes under it.

/** What takes the focus in a part of the page, in order of preference. */
const landings = ["#problem", "[role=listbox], [role=tree]", "[aria-current=true]", "button:not([data-maximise])"];

/** The text box whose text is the worker's again, though it has the focus. */
let yielding: HTMLInputElement | undefined;

/** A patch leaves alone the text box that has the focus. This lets the worker's text in, until the next key. */
export function yieldText(field: HTMLInputElement): void {
  yielding = field;
}

/** Text that was selected whole stays so, to be typed over. */
function takeWorkersText(field: HTMLInputElement): void {
  const text = field.dataset.text ?? "";
  if (field.value === text) return;
  const wasSelected = field.selectionStart === 0 && field.selectionEnd === field.value.length;
  field.value = text;
  if (wasSelected && field === document.activeElement) field.select();
}

function takesFocus(element: Element | null): boolean {
  if (element instanceof HTMLElement || element instanceof SVGElement) element.focus({ preventScroll: true });
  return element !== null && document.activeElement === element;
}

function focusInside(part: Element): boolean {
  return landings.some((selector) => [...part.querySelectorAll(selector)].some(takesFocus));
}

/** A trail is an element that had the focus, and then its ancestors as they were. */
function returnTo(trail: Element[]): boolean {
  return trail.some((old) => {
    const element = old.isConnected ? old : document.getElementById(old.id);
    return element && (takesFocus(element) || focusInside(element));
  });
}

export function keepFocus(root: HTMLElement): void {
  let onPage: Element[] = [];
  let inDialog: Element[] = [];
  let granted: string | undefined;

  root.addEventListener("focusin", (event) => {
    const path = event.composedPath().filter((node) => node instanceof Element);
    const trail = path.slice(0, path.indexOf(root));
    const dialog = trail.findIndex((element) => element instanceof HTMLDialogElement);
    inDialog = trail.slice(0, dialog + 1);
    if (dialog < 0) onPage = trail;
  });
  // Whoever clicks on nothing has let go of the focus on purpose.
  root.addEventListener("pointerup", () => {
    if (document.activeElement === document.body && !root.querySelector("dialog")) onPage = [];
  });
  root.addEventListener("input", () => {
    yielding = undefined;
  });

  const settle = () => {
    if (yielding) takeWorkersText(yielding);
    const asked = root.querySelector("main")?.dataset.focus;
    const wanted = asked && asked !== granted ? document.getElementById(asked.split(" ")[0] ?? "") : null;
    granted = asked;
    // An embed never takes the focus from the page around it.
    if (window !== parent && !document.hasFocus()) return;
    if (wanted && (takesFocus(wanted) || focusInside(wanted))) {
      wanted.scrollIntoView({ block: "nearest", inline: "nearest" });
      return;
    }
    const active = document.activeElement;
    const isLost = !active || active === document.body || active.matches(":disabled") || !active.checkVisibility();
    if (isLost) returnTo(root.querySelector("dialog[open]") ? inDialog : onPage);
  };
  new MutationObserver(settle).observe(root, {
    subtree: true,
    childList: true,
    attributeFilter: ["data-focus", "data-text", "disabled", "hidden"],
  });
}
