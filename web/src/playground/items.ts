// Long lists that are all on the page, such as the links of a map. Sending, parsing and comparing the whole of one for each
// frame would take longer than all else. So each item is a piece of its own in the frame's markup, the worker sends only the
// pieces that have changed, and only those are parsed. ui.Items writes the marks, and protocol.Abridger leaves pieces out.

const seam = "<!---->";
const sameAsBefore = /^<!--same (\d+) (\d+)-->$/;
const listStart = "<!--items ";
const listEnd = "<!--end-->";

/** The markup of each item, by the ID of the element that holds them. */
export type ItemLists = Map<string, string[]>;

/** The elements of each list, by the markup that they were last given. */
const shown = new WeakMap<Element, Map<string, Element>>();

/** All the pieces of a frame's markup, given those of the last markup from the same worker. */
export function piecesOf(html: string, last: string[] = []): string[] {
  return html.split(seam).flatMap((piece) => {
    const range = sameAsBefore.exec(piece);
    return range ? last.slice(Number(range[1]), Number(range[2])) : piece;
  });
}

export function cutOutItems(pieces: string[]): { rest: string; lists: ItemLists } {
  const lists: ItemLists = new Map();
  let rest = "";
  let items: string[] | undefined;
  for (const piece of pieces) {
    if (items && !piece.startsWith(listEnd)) {
      items.push(piece);
      continue;
    }
    const start = piece.lastIndexOf(listStart);
    rest += piece.slice(items ? listEnd.length : 0, start < 0 ? undefined : start);
    items = [];
    if (start >= 0) lists.set(piece.slice(start + listStart.length, -"-->".length), items);
  }
  return { rest, lists };
}

/** Gives a list its items. One that has changed keeps its element, and so the focus and any click that has begun on it. */
export function showItems(list: Element, items: string[], morph: (old: Element, next: Element) => void): void {
  const known = shown.get(list) ?? new Map<string, Element>();
  const parsed = parseInside(list, items.filter((markup) => !known.has(markup)).join(""));
  const elements = new Map<string, Element>();
  for (const markup of items) {
    elements.set(markup, known.get(markup) ?? reuse(list, parsed.next().value as Element, morph));
  }
  shown.set(list, elements);

  const wanted = new Set<Node>(elements.values());
  for (const child of [...list.childNodes]) {
    if (!wanted.has(child)) child.remove();
  }
  let place = list.firstChild;
  for (const element of wanted) {
    if (element === place) place = place.nextSibling;
    else list.insertBefore(element, place);
  }
}

/** The list says whether the markup is HTML or SVG. */
function parseInside(list: Element, markup: string): Iterator<Element> {
  const range = new Range();
  range.selectNodeContents(list);
  return [...range.createContextualFragment(markup).children].values();
}

function reuse(list: Element, next: Element, morph: (old: Element, next: Element) => void): Element {
  const old = document.getElementById(next.id);
  if (old?.parentNode !== list) return next;
  morph(old, next);
  return old;
}
