// The steps between two views, as engine/differences.py finds them.

import { containers, refIn, rowOf, Moves } from "./moves.js";

/** @import { Manifest } from "../js/machine.js" */
/** @import { Row, Rows } from "../js/reading.js" */
/**
 * @typedef {{ kind: string } & Record<string, any>} Step
 * @typedef {[owner: number, name: string]} Pile
 */

/** @type {(one: unknown, other: unknown) => boolean} */
export const same = (one, other) => one === other || JSON.stringify(one) === JSON.stringify(other);

/**
 * @param {Manifest} manifest
 * @param {Rows} before
 * @param {Rows} after
 * @param {Pile | null} shuffled
 * @returns {Generator<Step>}
 */
export function* differences(manifest, before, after, shuffled) {
  if (shuffled) yield* shuffle((before = new Map(before)), after, shuffled);
  const lasting = inBoth(before, after);
  const altered = [...after].filter(([it, row]) => lasting.has(it) && row !== before.get(it));
  const moves = new Moves(before, after, lasting);
  for (const [owner, { piles }] of altered) {
    const were = rowOf(before, owner).piles;
    for (const name of manifest.piles)
      if (!same(were.get(name), piles.get(name)))
        moves.align([owner, name], were.get(name) ?? [], piles.get(name) ?? []);
  }
  yield* moves.steps();
  for (const [handle, row] of altered) yield* alterations(handle, rowOf(before, handle), row);
}

/**
 * It brings `rows` up to date as it goes.
 * @param {Rows} rows
 * @param {Rows} after
 * @param {Pile} pile
 */
function* shuffle(rows, after, [owner, name]) {
  const [row, order] = [rowOf(rows, owner), rowOf(after, owner).piles.get(name) ?? []];
  for (const [position, handle] of (row.piles.get(name) ?? []).entries()) {
    if (!handle || after.has(handle)) continue;
    const place = { owner, pile: name, position };
    yield { kind: "forgotten", subject: refIn(rows, handle), origin: null, place };
    const dropped = [handle];
    for (const it of dropped) {
      dropped.push(...[...(rows.get(it)?.piles.values() ?? [])].flat());
      rows.delete(it);
    }
  }
  rows.set(owner, { ...row, piles: new Map(row.piles).set(name, order) });
  yield { kind: "shuffled", subject: refIn(rows, owner), name, new: order };
}

/**
 * A card comes and goes with whatever it lies in.
 * @param {Rows} before
 * @param {Rows} after
 */
function inBoth(before, after) {
  const lasting = new Set([...before.keys()].filter((it) => after.has(it)));
  if (lasting.size === Math.max(before.size, after.size)) return lasting;
  const inside = [...containers(before), ...containers(after)];
  for (let size; size !== lasting.size;) {
    size = lasting.size;
    for (const [card, outer] of inside) if (!lasting.has(outer)) lasting.delete(card);
  }
  return lasting;
}

/**
 * @param {number} handle
 * @param {Row} old
 * @param {Row} now
 */
function* alterations(handle, old, now) {
  /** @type {(kind: string, name: string | null, was: unknown, is: unknown) => Step} */
  const step = (kind, name, was, is) => {
    const subject = { card: kind === "became" ? old.card : now.card, handle };
    return { kind, subject, name, old: was ?? null, new: is };
  };
  if (old.card !== now.card) yield step("became", null, old.card, now.card);
  if (old.seat !== now.seat) yield step("seat", null, old.seat, now.seat);
  if (!same(old.effects, now.effects)) yield step("effects", null, old.effects, now.effects);
  for (const tag of [...old.tags, ...now.tags].sort()) {
    const [had, has] = [old.tags.includes(tag), now.tags.includes(tag)];
    if (had !== has) yield step("tag", tag, had, has);
  }
  for (const [name, value] of now.fields)
    if (!same(old.fields.get(name), value)) yield step("field", name, old.fields.get(name), value);
  for (const [name, value] of old.fields)
    if (!now.fields.has(name)) yield step("field_hidden", name, value, null);
}
