// The grammars that colour XML and YAML in the editors.

import { xmlLanguage } from "@codemirror/lang-xml";
import { yamlLanguage } from "@codemirror/lang-yaml";
import { type LRLanguage, ParseContext } from "@codemirror/language";

/** Text that nests thousands deep can exhaust the stack of a grammar's parser. It is then shown without colours. */
function survivingDepth(language: LRLanguage): LRLanguage {
  return language.configure({
    wrap: (parse, input, fragments, ranges) => ({
      get parsedPos() {
        return parse.parsedPos;
      },
      get stoppedAt() {
        return parse.stoppedAt;
      },
      stopAt: (position) => parse.stopAt(position),
      advance() {
        try {
          return parse.advance();
        } catch {
          return ParseContext.getSkippingParser().startParse(input, fragments, ranges).advance();
        }
      },
    }),
  });
}

export const xml = survivingDepth(xmlLanguage);
export const yaml = survivingDepth(yamlLanguage);
