// Finds the passages of the manual that hold every word of a query.

/** A section or a table's row, as build/site/search.go writes it. */
export interface Passage {
  url: string;
  page: string;
  title: string;
  text: string;
}

/** Letter case counts for nothing, and `pos_length`, `pos-length` and "pos length" are the same two words. */
export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+#?/gu) ?? [];
}

/** Writes a text's words with a space on each side of each, so that `includes` can ask for whole words or their starts. */
const spaced = (text: string) => ` ${wordsOf(text).join(" ")} `;

export class Index {
  private readonly entries;

  constructor(passages: Passage[]) {
    this.entries = passages.map((passage) => ({
      passage,
      title: spaced(passage.title),
      page: spaced(passage.page),
      text: spaced(passage.text),
    }));
  }

  /** Returns the best matches first. A word of the query may be the start of a longer one. */
  search(words: string[]): Passage[] {
    const phrase = ` ${words.join(" ")}`;
    const matches = this.entries.flatMap(({ passage, title, page, text }) => {
      const scores = words.map((word) => weigh(title, word, 10) + weigh(page, word, 2) + weigh(text, word, 1));
      if (scores.includes(0)) return [];
      let score = scores.reduce((sum, each) => sum + each, 0);
      if (title === `${phrase} `) score += 100;
      if (title.includes(phrase)) score += 20;
      if (text.includes(phrase)) score += 5;
      return [{ passage, score }];
    });
    return matches.sort((a, b) => b.score - a.score).map(({ passage }) => passage);
  }
}

/** A whole word counts twice as much as the start of one. */
function weigh(text: string, word: string, weight: number): number {
  if (text.includes(` ${word} `)) return 2 * weight;
  return text.includes(` ${word}`) ? weight : 0;
}
