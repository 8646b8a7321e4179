// Deck codes, as engine/deck_codes.py reads and writes them.

import { varint } from "./record.js";
import { problem } from "./refusal.js";

/** @typedef {{ format: number, picked: number[], cards: Map<number, number> }} Contents */

export const DECK_LIMIT = 2000;
const VERSION = 1;
const NUMBER_BYTES = 5;
const COPY_AGAIN = "copy the whole code again, as one line";

/** @param {string} text */
export function looksLikeCode(text) {
  if (/^AA[E-H]/.test(text)) return !/[\s.]/.test(text.slice(0, 12));
  return /^(?=.*[0-9+/=])(?=.*[A-Z]{2})[A-Za-z0-9+/]{20,}=*$/.test(text);
}

/** @param {Contents} contents */
export function encode({ format, picked, cards }) {
  const numbers = [0, VERSION, format, picked.length, ...picked.toSorted((a, b) => a - b)];
  const entries = [...cards].sort((a, b) => a[0] - b[0]);
  for (const copies of [1, 2, 3]) {
    const these = entries.filter(([, count]) => Math.min(count, 3) === copies);
    numbers.push(these.length, ...these.flatMap((it) => (copies < 3 ? it[0] : it)));
  }
  return btoa(String.fromCharCode(...[...numbers, 0].flatMap(varint)));
}

/**
 * @param {string} code
 * @param {import("./refusal.js").Span} span
 * @returns {Contents}
 */
export function decode(code, span) {
  const refused = (/** @type {string} */ how) =>
    problem("deck-code", `this deck code ${how}`, span, COPY_AGAIN);
  // Chat programs and links drop the padding.
  const digits = code.replace(/=+$/, "");
  const stray = /[^A-Za-z0-9+/]/.exec(digits);
  if (stray) throw refused(`is damaged: character ${stray.index + 1} is '${stray[0]}'`);
  if (digits.length % 4 === 1)
    throw refused("is damaged: a character is missing, or is one too many");
  const bytes = Array.from(atob(digits), (it) => it.charCodeAt(0));
  const next = () => {
    for (let place = 0, number = 0; place < NUMBER_BYTES; place++) {
      const byte = bytes.shift();
      if (byte === undefined) throw refused("is cut short");
      number += (byte % 128) * 128 ** place;
      if (byte < 128) return number;
    }
    throw refused("is damaged: it has a number that is too large");
  };
  if (bytes.shift() !== 0) throw refused("is damaged: it does not start as one does");
  const version = next();
  if (version !== VERSION)
    throw refused(`is of version ${version}, and only ${VERSION} can be read`);
  /** @type {Contents} */
  const contents = { format: next(), picked: [], cards: new Map() };
  for (let left = next(); left > 0; left--) contents.picked.push(next());
  let total = 0;
  for (const copies of [1, 2, 0]) {
    for (let left = next(); left > 0; left--) {
      const [card, count] = [next(), copies || next()];
      if (!count) throw refused("is damaged: it has a card with no copies");
      contents.cards.set(card, (contents.cards.get(card) ?? 0) + count);
      total += count;
    }
  }
  if (bytes[0] === 1 && bytes.slice(1).some(Boolean))
    throw refused("has a side deck, which no game takes");
  if (!["", "0", "1000"].includes(bytes.join("")))
    throw refused("is damaged: it goes on after its last card");
  if (total > DECK_LIMIT) throw refused(`has ${total} cards; a deck has 2,000 at most`);
  return contents;
}
