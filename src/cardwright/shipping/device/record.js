// A finished game as a record, for `cardwright replay`. docs/replays.md has the format.

import { crc32 } from "../js/machine.js";
import { moved } from "./course.js";
import { Refusal } from "./refusal.js";

const CHUNK_BYTES = 65_536;

/**
 * @param {import("./edition.js").Edition} edition
 * @param {import("./plan.js").Plan} plan
 * @param {import("./course.js").Course} course
 */
export async function recordOf(edition, { id, seats, seed, settings }, course) {
  if (!crypto.subtle) throw new Refusal("not-now", "A record needs the site to be on HTTPS.");
  const decisions = course.moves.map((it) => it.text);
  let game = course.seek(0);
  const sight = () => seats.reduce((crc, _, seat) => crc32(game.fetch("view_for", seat), crc), 0);
  const sights = [sight(), ...decisions.map((text) => ((game = moved(game, text)), sight()))];
  const decks = JSON.stringify(seats.flatMap((it) => it.deck ?? []));
  // No number of JavaScript's can hold a seed.
  const setup = `"setup":{"players":${seats.length},"decks":${decks},"seed":${seed}}`;
  const story = `{${setup},${JSON.stringify({ settings, decisions, sights }).slice(1)}`;
  const [first, second] = [xz(utf8(story)), xz(new Uint8Array(edition.stored.module))];
  const parts = joined(first, second);
  const checksum = new Uint8Array(await crypto.subtle.digest("SHA-256", parts));
  const head = joined(
    utf8("cardwright record 1\n"),
    word(first.length),
    word(second.length),
    checksum,
  );
  const letters = Array.from(joined(head, parts), (it) => String.fromCharCode(it));
  return { name: `${edition.manifest.name}-${id}.cwr`, base64: btoa(letters.join("")) };
}

/** An xz stream that only stores its content, since browsers have no packer. @param {Uint8Array} content */
function xz(content) {
  const flags = [0, 0];
  const header = joined([2, 0, 0x21, 1, 8, 0, 0, 0]);
  /** @type {ArrayLike<number>[]} */
  const chunks = [];
  for (let start = 0; start < content.length; start += CHUNK_BYTES) {
    const chunk = content.subarray(start, start + CHUNK_BYTES);
    chunks.push([start ? 2 : 1, (chunk.length - 1) >> 8, (chunk.length - 1) & 255], chunk);
  }
  const block = joined(checked(header), ...chunks, [0]);
  const index = checked(padded(joined([0, 1], varint(block.length), varint(content.length))));
  const footer = joined(word(index.length / 4 - 1), flags);
  const start = joined([0xfd], utf8("7zXZ\0"), checked(joined(flags)));
  return joined(start, padded(block), index, word(crc32(footer)), footer, utf8("YZ"));
}

/** @param {ArrayLike<number>[]} parts */
function joined(...parts) {
  const whole = new Uint8Array(parts.reduce((size, it) => size + it.length, 0));
  parts.reduce((start, it) => (whole.set(it, start), start + it.length), 0);
  return whole;
}

/** @type {(number: number) => number[]} */
export const varint = (number) =>
  number < 128 ? [number] : [(number % 128) + 128, ...varint(Math.floor(number / 128))];
const utf8 = (/** @type {string} */ text) => new TextEncoder().encode(text);
const word = (/** @type {number} */ number) => new Uint8Array(Uint32Array.of(number).buffer);
const checked = (/** @type {Uint8Array} */ bytes) => joined(bytes, word(crc32(bytes)));
const padded = (/** @type {Uint8Array} */ bytes) =>
  joined(bytes, new Uint8Array(-bytes.length & 3));
