// Matches the cards that left piles with those that entered them.

import { at } from "../js/machine.js";
import { entityOf } from "../js/reading.js";
import { matches } from "./matching.js";

/** @import { Rows } from "../js/reading.js" */
/** @import { Pile, Step } from "./differences.js" */
/**
 * A pile that changes: its cards as they stand after the steps so far, and as they end.
 * @typedef {{ pile: Pile, now: Card[], final: Card[] }} Changing
 * A card's pile and handle, before and after. The handle is 0 while it is unseen.
 * @typedef {{ origin?: Changing, old: number, goal?: Changing, new: number, stays?: boolean }} Card
 */

/** @type {(rows: Rows, handle: number) => import("../js/reading.js").Row} */
export function rowOf(rows, handle) {
  const row = rows.get(handle);
  if (!row) throw new RangeError(`there is no entity ${handle}`);
  return row;
}

/** @type {(rows: Rows, handle: number) => import("../js/reading.js").Ref} */
export const refIn = (rows, handle) => ({
  card: handle ? rowOf(rows, handle).card : null,
  handle: handle || null,
});

/** For each card, what it lies in. @param {Rows} rows */
export function containers(rows) {
  /** @type {Map<number, number>} */
  const inside = new Map();
  for (const [owner, { piles }] of rows)
    for (const cards of piles.values()) for (const it of cards) if (it) inside.set(it, owner);
  return inside;
}

/**
 * These, and then all that their piles hold.
 * @param {Rows} rows
 * @param {number[]} handles
 * @param {(pile: string) => boolean} [isOpen]
 * @returns {Rows}
 */
export function withContents(rows, handles, isOpen = () => true) {
  const found = new Map(handles.map((it) => [it, rowOf(rows, it)]));
  for (const { piles } of found.values())
    for (const [name, cards] of piles)
      for (const it of isOpen(name) ? cards : []) if (it) found.set(it, rowOf(rows, it));
  return found;
}

/** @type {(card: Card, within: Changing) => import("../static/link/protocol.js").Place} */
const placeOf = (card, { pile: [owner, pile], now }) => ({
  owner,
  pile,
  position: now.indexOf(card),
});

/** @param {Card} card */
function lift(card) {
  if (!card.origin) return null;
  const place = placeOf(card, card.origin);
  card.origin.now.splice(place.position, 1);
  return place;
}

export class Moves {
  /** @type {Changing[]} */
  #piles = [];

  /**
   * @param {Rows} before
   * @param {Rows} after
   * @param {Set<number>} lasting
   */
  constructor(before, after, lasting) {
    this.before = before;
    this.after = after;
    this.lasting = lasting;
  }

  /**
   * @param {Pile} pile
   * @param {number[]} were
   * @param {number[]} are
   */
  align(pile, were, are) {
    /** @type {Changing} */
    const changing = { pile, now: [], final: [] };
    changing.now = were.map((old) => ({ origin: changing, old, new: 0 }));
    changing.final = are.map((it) => ({ old: 0, goal: changing, new: it }));
    for (const [was, is] of this.#keptPositions(were, are)) {
      const kept = { goal: changing, new: at(are, is), stays: true };
      changing.final[is] = Object.assign(at(changing.now, was), kept);
    }
    this.#piles.push(changing);
  }

  /** @returns {Generator<Step>} */
  *steps() {
    this.#pairUp();
    yield* this.#departures();
    yield* this.#arrivals();
  }

  /**
   * Where a view cannot tell, unseen cards leave from the top and enter at the bottom.
   * @param {number[]} were
   * @param {number[]} are
   * @returns {Generator<[number, number]>}
   */
  *#keptPositions(were, are) {
    const shorter = Math.min(were.length, are.length);
    let [head, tail] = [0, 0];
    while (head < shorter && were[head] === are[head]) head++;
    while (tail < shorter && were.at(~tail) === are.at(~tail)) tail++;
    if (are.length < were.length) head = Math.min(head, shorter - tail);
    tail = Math.min(tail, shorter - head);
    for (let it = 0; it < head; it++) yield [it, it];
    for (let it = 0; it < tail; it++) yield [were.length + ~it, are.length + ~it];
    // A card that is revealed or forgotten where it lies matches an unseen one.
    const middle = (/** @type {number[]} */ cards) =>
      cards.slice(head, cards.length - tail).map((it) => (this.lasting.has(it) ? it : 0));
    for (const [was, is] of matches(middle(were), middle(are))) yield [head + was, head + is];
  }

  #pairUp() {
    const left = this.#piles.flatMap((it) => it.now).filter((it) => !it.stays);
    const known = new Map(left.map((it) => [it.old, it]));
    const unseen = left.filter((it) => !it.old);
    for (const { final } of this.#piles) {
      for (const [position, card] of final.entries()) {
        if (card.stays) continue;
        const isKnown = this.lasting.has(card.new);
        const mover = isKnown ? (known.get(card.new) ?? { old: card.new }) : unseen.shift();
        if (mover) final[position] = Object.assign(mover, { goal: card.goal, new: card.new });
      }
    }
  }

  /** @param {Rows} rows */
  #looseOnlyIn(rows) {
    const handles = [...rows.keys()].filter((it) => !this.lasting.has(it));
    const inside = containers(handles.length > 0 ? rows : new Map());
    return handles.filter((it) => !inside.has(it));
  }

  /** @param {number} handle */
  #entities(handle) {
    return [...withContents(this.after, handle ? [handle] : [])].map((it) => entityOf(...it));
  }

  *#departures() {
    for (const handle of this.#looseOnlyIn(this.before))
      yield { kind: "removed", subject: refIn(this.before, handle), origin: null, place: null };
    for (const pile of this.#piles) {
      for (const card of [...pile.now]) {
        const [lasts, subject] = [this.lasting.has(card.old), refIn(this.before, card.old)];
        if (!card.goal)
          yield { kind: lasts ? "moved" : "removed", subject, origin: lift(card), place: null };
        else if (card.old && !lasts)
          yield { kind: "forgotten", subject, origin: null, place: placeOf(card, pile) };
      }
    }
  }

  *#arrivals() {
    for (const handle of this.#looseOnlyIn(this.after)) {
      const subject = refIn(this.after, handle);
      yield { kind: "made", subject, place: null, entities: this.#entities(handle) };
    }
    for (const pile of this.#piles) {
      for (const [position, card] of pile.final.entries()) {
        const isNew = card.new !== 0 && !this.lasting.has(card.new);
        const subject = refIn(isNew ? this.after : this.before, card.new);
        const entities = this.#entities(isNew ? card.new : 0);
        if (isNew && card.origin)
          yield { kind: "revealed", subject, place: placeOf(card, card.origin), entities };
        if (card.stays) continue;
        const origin = lift(card);
        pile.now.splice(position ? pile.now.indexOf(at(pile.final, position - 1)) + 1 : 0, 0, card);
        const place = placeOf(card, pile);
        if (card.origin || card.old) yield { kind: "moved", subject, origin, place };
        else yield { kind: "made", subject, place, entities };
      }
    }
  }
}
