// Turns the module's words into plain objects, in the shapes of the table's protocol.

import { at } from "./machine.js";

/** @import { Manifest } from "./machine.js" */
/**
 * @typedef {{ card: string | null, handle: number | null }} Ref
 * @typedef {{ text: string, ability: string | null, value: number | string | null,
 *   card: Ref | null, target: Ref | null }} Option
 * @typedef {{ card: string, seat: number | null, tags: string[], effects: string[],
 *   fields: Map<string, number | Ref | null>, piles: Map<string, number[]> }} Row
 * @typedef {Map<number, Row>} Rows By handle, starting with the game and the players.
 * @typedef {{ name: string, subject: Ref | null, source: Ref | null, cancelled: boolean,
 *   values: Record<string, number | string | boolean | Ref | null> }} Happening
 */

export const UNSEEN = -2;
export const CHANGED = -1;
const NOBODY = -1;
const PICK = { number: -4, label: -5, nothing: -6 };
const [TRIGGERED, RESOLVED] = [0, 1];

export class Words {
  #place = 0;
  #words;

  /** @param {ArrayLike<number>} words */
  constructor(words) {
    this.#words = words;
  }

  get left() {
    return this.#words.length - this.#place;
  }

  next() {
    return at(this.#words, this.#place++);
  }

  /** @param {number} count */
  take(count) {
    const taken = [];
    while (count-- > 0) taken.push(this.next());
    return taken;
  }
}

/**
 * @param {Manifest} manifest
 * @param {number} kind
 * @param {number} handle
 * @returns {Ref | null}
 */
function reference(manifest, kind, handle) {
  if (kind === NOBODY) return null;
  return { card: kind === UNSEEN ? null : at(manifest.cards, kind).name, handle: handle || null };
}

/** @param {number} seat */
export const seatOrNull = (seat) => (seat < 0 ? null : seat);

/** @param {number} mask */
export const seatsIn = (mask) => [0, 1, 2, 3, 4, 5, 6, 7].filter((seat) => (mask >> seat) & 1);

/**
 * @param {Manifest} manifest
 * @param {Words} words
 * @returns {Option[]}
 */
export function readOptions(manifest, words) {
  const named = () => {
    const [kind, handle] = [words.next(), words.next()];
    const title = manifest.cards[kind]?.title || "unseen card";
    return { ref: reference(manifest, kind, handle), text: title + (handle ? `#${handle}` : "") };
  };
  const options = [];
  /** @type {Map<string, number>} */
  const seen = new Map();
  while (words.left) {
    const [what, number, card, target] = [words.next(), words.next(), named(), named()];
    /** @type {Option} */
    const option = { text: "done", ability: null, value: null, card: null, target: null };
    if (what >= 0) {
      const { name, word } = at(manifest.abilities, what);
      option.text =
        word + (card.ref ? ` ${card.text}` : "") + (target.ref ? ` at ${target.text}` : "");
      Object.assign(option, { ability: name, card: card.ref, target: target.ref });
    } else if (what === PICK.number || what === PICK.label) {
      option.value = what === PICK.label ? at(manifest.labels, number) : number;
      option.text = `choose ${option.value}`;
    } else if (what !== PICK.nothing) {
      Object.assign(option, { text: `choose ${card.text}`, card: card.ref });
    }
    const count = (seen.get(option.text) ?? 0) + 1;
    seen.set(option.text, count);
    if (count > 1) option.text += ` (${count})`;
    options.push(option);
  }
  return options;
}

/**
 * @param {Manifest} manifest
 * @param {Words} words
 * @param {number} [game] Its handle, unless it comes first.
 */
export function readRows(manifest, words, game) {
  /** @type {Rows} */
  const rows = new Map();
  while (words.left) {
    const [kind, handle, seat, holder] = [words.next(), words.next(), words.next(), words.next()];
    game ??= handle;
    const per = handle === game ? "game" : holder === handle ? "player" : "entity";
    const bits = words.take(Math.ceil(manifest.tags.length / 32));
    /** @type {Row} */
    const row = {
      card: at(manifest.cards, kind).name,
      seat: seatOrNull(seat),
      tags: manifest.tags.filter((_, tag) => (at(bits, tag >> 5) >>> (tag & 31)) & 1).sort(),
      effects: [],
      fields: new Map(),
      piles: new Map(),
    };
    for (const field of manifest.fields) {
      const [known, value] = [words.next(), words.next()];
      const isPrivate = known === UNSEEN && value === -1;
      if (isPrivate || (field.per !== "entity" && field.per !== per)) continue;
      row.fields.set(field.name, field.role === "link" ? reference(manifest, known, value) : value);
    }
    for (let effect; (effect = words.next()) !== NOBODY;)
      row.effects.push(at(manifest.effects, effect));
    for (const name of manifest.piles) {
      const size = words.next();
      if (size) row.piles.set(name, words.take(size));
    }
    rows.set(handle, row);
  }
  return rows;
}

/**
 * @param {number} handle
 * @param {Row} row
 */
export function entityOf(handle, { card, seat, tags, fields, effects, piles }) {
  const shown = /** @type {[string, number | Ref][]} */ ([...fields].filter(([, it]) => it));
  const held = Object.fromEntries(piles);
  return { handle, card, seat, tags, fields: Object.fromEntries(shown), effects, piles: held };
}

/** @param {Rows} rows */
export function entitiesOf(rows) {
  return Object.fromEntries([...rows].map(([handle, row]) => [handle, entityOf(handle, row)]));
}

/**
 * A log's entries, each as its five leading words and the rest.
 * @param {Manifest} manifest
 * @param {ArrayLike<number>} log
 */
export function* entriesIn(manifest, log) {
  for (const words = new Words(log); words.left;) {
    const [event, serial, cause, mark, last] = /** @type {const} */ ([
      words.next(),
      words.next(),
      words.next(),
      words.next(),
      words.next(),
    ]);
    const rest = words.take(
      event === CHANGED ? last : 2 * at(manifest.events, event).values.length,
    );
    yield { event, serial, cause, mark, last, rest };
  }
}

/** @typedef {ReturnType<typeof entriesIn> extends Generator<infer It> ? It : never} Entry */

/**
 * @param {Manifest} manifest
 * @param {Entry} entry
 * @returns {Happening}
 */
export function readEvent(manifest, { event, last, rest }) {
  const { name, values: declared } = at(manifest.events, event);
  const words = new Words(rest);
  /** @param {string} type */
  const valueOf = (type) => {
    const [known, value] = [words.next(), words.next()];
    if (type === "entity" || type === "kind") return reference(manifest, known, value);
    if (!known) return null;
    if (type === "ability") return at(manifest.abilities, value).name;
    if (event === TRIGGERED) return at(manifest.events, value).name;
    if (event === RESOLVED) return at(manifest.moments, value);
    return type === "truth" ? value !== 0 : value;
  };
  /** @type {Record<string, any>} */
  const { subject, source, ...values } = Object.fromEntries(
    declared.map(([key, type]) => [key, valueOf(type)]),
  );
  return { name, subject, source, values, cancelled: last !== 0 };
}
