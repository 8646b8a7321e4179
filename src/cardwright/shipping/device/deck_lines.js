// One line of a deck list, as people type it, paste it or save it from a spreadsheet.

import { looksLikeCode } from "./deck_codes.js";
import { nearest } from "./matching.js";

/** @typedef {{ has(name: string): boolean, keys(): Iterable<string> }} Titles Folded. */

export const LONGEST_LINE = 500;
const [GAP, COUNT] = [String.raw`[\s;,|"]`, String.raw`(?<count>-?\d{1,9})(?:\.0+)?`];
const whole = (/** @type {string} */ pattern) => new RegExp(`^${pattern}$`, "iu");
const COUNT_FIRST = whole(
  String.raw`${GAP}*[x×]?${COUNT}(?:\s*[x×*])?${GAP}+(?:\(\d+\)\s*)?(?<name>.+)`,
);
const COUNT_LAST = whole(String.raw`(?<name>.+?)${GAP}+[x×*(]?\s*${COUNT}[x×)]?${GAP}*`);
const HEADING = whole(
  String.raw`[#\s"]*(?<key>[\p{L}_][\p{L}\p{N}_ ]*?)\s*[:=;,\t]${GAP}*(?<value>.*)`,
);
/** A count that no title would end in. */
const TIMES = whole(String.raw`.*${GAP}(?:[x×*]\s*\d+|\d+[x×])${GAP}*`);
const PASTED = /^#\s*(?=\d+\s*[x×]\s*\(\d+\))/i;
const COMMENT = /^(#|\/\/)/;

/** A name without what people type differently. @param {string} title */
export const folded = (title) =>
  title
    .normalize("NFKD")
    .replace(/[^\p{L}\p{N}]/gu, "")
    .toUpperCase()
    .toLowerCase();

/** @param {string} text */
export const unpadded = (text) => text.replace(/^[\s;,|"]+|[\s;,|"]+$/g, "");

/** @param {string} text */
const uncommented = (text) => text.trim().replace(/\s(#|\/\/).*/, "");

/** @param {string} text */
export function headingOn(text) {
  const { key = "", value = "" } = HEADING.exec(uncommented(text))?.groups ?? {};
  return { key: folded(key), value };
}

/**
 * A count and a name, and how they are written; or null for a line that lists no card.
 * @param {string} text
 * @param {Titles} titles
 */
export function entryOn(text, titles) {
  let rest = text.trim().replace(PASTED, "");
  if (COMMENT.test(rest) || !folded(rest)) return null;
  // A card's own name may hold what would otherwise start a comment.
  if (!titles.has(folded(COUNT_FIRST.exec(rest)?.groups?.["name"] ?? rest)))
    rest = uncommented(rest);
  const readings = Object.entries({ first: COUNT_FIRST, last: COUNT_LAST }).flatMap(
    ([form, it]) => {
      const { count, name = "" } = it.exec(rest)?.groups ?? {};
      return folded(name) ? { form, count: Number(count), name } : [];
    },
  );
  const bare = { form: "bare", count: 1, name: rest };
  const known = [...readings, bare].find((it) => titles.has(folded(it.name)));
  return { ...(known ?? readings[0] ?? bare), isKnown: !!known };
}

/**
 * @param {string} text
 * @param {Titles} titles
 */
export function codeOn(text, titles) {
  const code = unpadded(uncommented(text));
  const isCard = () => code.length <= LONGEST_LINE && entryOn(code, titles)?.isKnown;
  return !code.startsWith("//") && looksLikeCode(code) && !isCard() ? code : null;
}

/**
 * Only a line that is written unlike any card of its list, and is near no card's name.
 * @param {string} text
 * @param {{ form: string, name: string }} entry
 * @param {Set<string>} forms
 * @param {Titles} titles
 */
export function isTitle(text, { form, name }, forms, titles) {
  if (form === "first" || TIMES.test(uncommented(text)) || forms.has(form)) return false;
  return !nearest(folded(name), titles.keys(), 0.8);
}
