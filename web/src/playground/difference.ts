import type { TextEdit } from "./protocol";

/** The one change that turns a text into another, so that the cursor stays where it is. */
export function difference(old: string, text: string): TextEdit {
  const shorter = Math.min(old.length, text.length);
  let from = 0;
  while (from < shorter && old.charCodeAt(from) === text.charCodeAt(from)) from++;
  let kept = 0;
  while (kept < shorter - from && old.charCodeAt(old.length - kept - 1) === text.charCodeAt(text.length - kept - 1))
    kept++;
  // Neither end may part the halves of a surrogate pair.
  if (/[\ud800-\udbff]/.test(old.charAt(from - 1))) from--;
  if (/[\udc00-\udfff]/.test(old.charAt(old.length - kept))) kept--;
  return { from, to: old.length - kept, insert: text.slice(from, text.length - kept) };
}
