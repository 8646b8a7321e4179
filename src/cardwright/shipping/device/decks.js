// What the table says of decks.

import { encode } from "./deck_codes.js";
import { DeckReader } from "./deck_reader.js";
import { Refusal } from "./refusal.js";

/** @import { Edition, ReadDeck } from "./edition.js" */
/** @import { Settings } from "../js/settings.js" */

const POOL_BATCH = 200;
/** @type {WeakMap<Edition, DeckReader>} */
const readers = new WeakMap();

/** @param {Edition} edition */
function readerFor(edition) {
  if (edition.manifest.deck_zone === null)
    throw new Refusal("input", `\`${edition.manifest.name}\` takes no deck lists`);
  const reader = readers.get(edition) ?? new DeckReader(edition.manifest);
  readers.set(edition, reader);
  return reader;
}

/**
 * The pack's own were read by the export, so they may be in any form.
 * @param {Edition} edition
 * @param {string} text
 */
function read(edition, text) {
  const { catalogue, decks } = edition.description;
  const own = catalogue.decks.find((it) => it.name === text.trim() || it.list === text);
  const deck = (own && decks[own.name]) ?? readerFor(edition).read(text);
  return { ...deck, label: own?.name ?? (deck.title || "deck") };
}

/**
 * Those of the whole deck come first, and then the cards' in the order of the list.
 * @param {Edition} edition
 * @param {Settings} settings
 * @param {ReadDeck} deck
 */
function faultsIn(edition, settings, deck) {
  const place = (/** @type {string | null} */ card) => (card ? deck.cards.indexOf(card) : -2);
  const faults = edition.rules
    .checkDeck(deck, settings)
    .map(({ message, card }) => ({ message, card }));
  return faults.sort((a, b) => place(a.card) - place(b.card));
}

/** @type {<Item>(items: Item[]) => Map<Item, number>} */
const counted = (items) =>
  items.reduce((all, it) => all.set(it, (all.get(it) ?? 0) + 1), new Map());

/**
 * @param {Edition} edition
 * @param {Settings} settings
 * @param {string} text
 */
export function accepted(edition, settings, text) {
  const deck = read(edition, text);
  const [fault] = faultsIn(edition, settings, deck);
  if (fault) throw new Refusal("input", fault.message);
  return { label: deck.label, cards: deck.cards, headings: deck.headings };
}

/**
 * @param {Edition} edition
 * @param {Settings} settings
 * @param {string} text
 * @returns {import("../static/link/protocol.js").DeckReport}
 */
export function verdict(edition, settings, text) {
  const [deck, reader] = [read(edition, text), readerFor(edition)];
  const faults = faultsIn(edition, settings, deck);
  return {
    legal: faults.length === 0,
    faults,
    headings: Object.fromEntries(deck.headings),
    cards: [...counted(deck.cards)],
    list: listOf(reader, deck),
    code: codeOf(reader, deck),
  };
}

/**
 * Only neighbours are counted together, since the order may matter.
 * @param {DeckReader} reader
 * @param {ReadDeck} deck
 */
function listOf(reader, { title, headings, cards }) {
  const lines = title ? [`### ${title}`] : [];
  for (const [key, card] of headings) {
    const heading = reader.manifest.headings.find((it) => it.name === key);
    const words = heading ? [...reader.candidates(heading)] : [];
    lines.push(`${key}: ${words.find(([, it]) => it.name === card)?.[0] ?? card}`);
  }
  let run = 0;
  for (const [place, card] of cards.entries()) {
    run++;
    if (card === cards[place + 1]) continue;
    // The printed name, unless a list would take that for another card's.
    const printed = reader.named.get(card)?.title ?? card;
    lines.push(`${run} ${reader.find(printed)?.name === card ? printed : card}`);
    run = 0;
  }
  return lines.join("\n");
}

/**
 * @param {DeckReader} reader
 * @param {ReadDeck} deck
 */
function codeOf({ manifest, named }, deck) {
  const numberOf = (/** @type {string} */ card) => named.get(card)?.codes?.[0] ?? NaN;
  const [picked, cards] = [deck.headings.map((it) => numberOf(it[1])), deck.cards.map(numberOf)];
  if (!manifest.deck_format || [...picked, ...cards].includes(NaN)) return null;
  return encode({ format: manifest.deck_format.number, picked, cards: counted(cards) });
}

/**
 * Those that no deck rule objects to, in a list with one of each.
 * @param {Edition} edition
 * @param {Settings} settings
 * @param {Record<string, string>} chosen
 */
export function deckPool(edition, settings, chosen) {
  const reader = readerFor(edition);
  const headings = edition.manifest.headings.map(({ name, tag }) => {
    const card = reader.named.get(chosen[name] ?? "");
    if (!card?.tags.includes(tag)) throw new Refusal("input", `Pick a card for \`${name}\` first.`);
    return /** @type {[string, string]} */ ([name, card.name]);
  });
  const cards = reader.cards.filter((it) => it.listed ?? true).map((it) => it.name);
  const barred = new Set();
  for (let start = 0; start < cards.length; start += POOL_BATCH) {
    const batch = { cards: cards.slice(start, start + POOL_BATCH), headings };
    for (const { card } of edition.rules.checkDeck(batch, settings)) barred.add(card);
  }
  return { cards: cards.filter((it) => !barred.has(it)) };
}
