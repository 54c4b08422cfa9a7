// The manual's search box. It fetches the index when it is first used, and sends no query anywhere.

import { fetchFile } from "../download/packed";
import { Index, type Passage, wordsOf } from "./ranking";

const mostResults = 20;
/** How many characters of a passage are shown before its first match, and in all. */
const excerpt = { lead: 40, length: 150 };

export function watchSearch(box: HTMLElement, root: URL): void {
  const part = (name: string) => box.querySelector(`#search-${name}`) as HTMLElement;
  const field = part("field") as HTMLInputElement;
  const results = part("results");
  let index: Promise<Index> | undefined;
  let searching = Promise.resolve();

  const loadIndex = () => {
    index ??= fetchFile(box.dataset.index ?? "").then(async (response) => new Index(await response.json()));
    return index;
  };
  const expand = (open: boolean) => {
    part("popup").hidden = !open;
    field.ariaExpanded = String(open);
  };
  const selected = () => results.querySelector<HTMLElement>("[aria-selected=true]");
  const select = (result: Element | null | undefined) => {
    selected()?.setAttribute("aria-selected", "false");
    result?.setAttribute("aria-selected", "true");
    result?.scrollIntoView({ block: "nearest" });
    field.setAttribute("aria-activedescendant", result?.id ?? "");
  };
  const search = async () => {
    let found: Passage[] = [];
    let status: string;
    try {
      const loaded = await loadIndex();
      found = loaded.search(wordsOf(field.value));
      status = describeCount(found.length);
    } catch {
      index = undefined;
      status = "The manual's index could not be loaded. Type on to try again.";
    }
    const words = wordsOf(field.value);
    const shown = words.length > 0 ? found.slice(0, mostResults) : [];
    results.replaceChildren(...shown.map((passage, n) => drawResult(passage, n, words, root)));
    part("status").textContent = status;
    expand(words.length > 0 && document.activeElement === field);
    select(results.firstElementChild);
  };

  for (const type of ["focus", "input"]) {
    field.addEventListener(type, () => {
      searching = search();
    });
  }
  field.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    switch (event.key) {
      case "ArrowDown":
        select(selected()?.nextElementSibling ?? results.firstElementChild);
        break;
      case "ArrowUp":
        select(selected()?.previousElementSibling ?? results.lastElementChild);
        break;
      case "Enter":
        // The index may still be on its way.
        void searching.then(() => selected()?.click());
        break;
      case "Escape":
        field.blur();
        break;
      default:
        return;
    }
    event.preventDefault();
  });
  field.addEventListener("blur", () => expand(false));
  // The field keeps the focus while a result is pressed, or the list would close before the click.
  part("popup").addEventListener("mousedown", (event) => event.preventDefault());
  results.addEventListener("click", () => field.blur());
  addEventListener("keydown", (event) => {
    const isSlash = event.key === "/" && event.target !== field;
    const isCommandK = event.key === "k" && (event.ctrlKey || event.metaKey);
    if (!isSlash && !isCommandK) return;
    event.preventDefault();
    field.focus();
    field.select();
  });
}

function describeCount(count: number): string {
  if (count === 0) return "Nothing in the manual has all of these words.";
  if (count > mostResults) return `The first ${mostResults} of ${count} results`;
  return count === 1 ? "1 result" : `${count} results`;
}

function drawResult({ url, page, title, text }: Passage, n: number, words: string[], root: URL): HTMLElement {
  // Words hold only letters, digits and #, so they need no escaping.
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}])(${words.join("|")})`, "iu");
  const link = Object.assign(document.createElement("a"), {
    id: `search-result-${n}`,
    href: new URL(url, root).href,
    role: "option",
    tabIndex: -1,
  });
  link.append(
    highlighted("strong", title, pattern),
    highlighted("small", page === title ? "" : page, pattern),
    highlighted("span", around(text, text.search(pattern)), pattern),
  );
  return link;
}

/** Cuts a text to the words near an offset. */
function around(text: string, offset: number): string {
  const start = offset > excerpt.lead ? text.lastIndexOf(" ", offset - excerpt.lead) + 1 : 0;
  const end = text.indexOf(" ", start + excerpt.length);
  return (start > 0 ? "… " : "") + (end < 0 ? text.slice(start) : `${text.slice(start, end)} …`);
}

function highlighted(tag: string, text: string, pattern: RegExp): HTMLElement {
  const element = document.createElement(tag);
  // Splitting at a group leaves the matches at the odd places.
  for (const [n, piece] of text.split(pattern).entries()) {
    element.append(n % 2 === 0 ? piece : Object.assign(document.createElement("mark"), { textContent: piece }));
  }
  return element;
}
