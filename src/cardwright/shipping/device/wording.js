// Fills in the marks that stand for live numbers in a card's text, as language/wording/marks.py does.

import { at } from "../js/machine.js";

const INNERMOST = /\ue000([^\ue000\ue002]*)\ue002/g;
const [NEXT, ARTICLE] = ["\ue001", "\ue003"];
const WORDS = "zero one two three four five six seven eight nine ten".split(" ");
const VOWEL_SOUND =
  /^[ '"\ue004]*(?:(?!uni[cfotv]|us[eu]|one\b|eu)[aeiou]|hour|hon[eo]|8|1[18](?!\d))/i;

/**
 * @param {string} reference A number, or `#` and a setting's index; `~` before it negates it.
 * @param {number[]} values
 * @returns {number}
 */
export function valueOf(reference, values) {
  if (reference[0] === "~") return 0 - valueOf(reference.slice(1), values);
  return reference[0] === "#" ? at(values, Number(reference.slice(1))) : Number(reference);
}

/**
 * @param {string} text
 * @param {number[]} values
 */
export function filled(text, values) {
  for (let before; before !== text;)
    text = (before = text).replace(INNERMOST, (_, mark) => spoken(mark, values));
  return text
    .replaceAll("\ue005", "{")
    .replaceAll("\ue006", "}")
    .replace(/\ue003(?=(.{0,8}))/g, (_, following) => (VOWEL_SOUND.test(following) ? "an" : "a"))
    .replace(/\ue004+(.?)/gu, (_, letter) => letter.toUpperCase());
}

/**
 * @param {string} mark
 * @param {number[]} values
 */
function spoken(mark, values) {
  const [reference = "", form = "", first = "", second = ""] = mark.split(NEXT);
  const value = valueOf(reference, values);
  switch (form) {
    case "zero":
    case "one":
    case "two":
      return value === WORDS.indexOf(form) ? first : second;
    case "hundred":
      return value === 100 ? first : second;
    case "sign":
      return value < 0 ? first : second;
    case "times":
      return value === 1 ? "once" : value === 2 ? "twice" : `${value} times`;
    case "signed":
      return value < 0 ? String(value) : `+${value}`;
    case "size":
      return String(Math.abs(value));
    case "count":
    case "words":
      return value === 1 ? ARTICLE : (form === "words" && WORDS[value]) || String(value);
  }
  return String(value);
}
