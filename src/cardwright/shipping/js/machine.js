// A running copy of a compiled game, driven through the module's interface.

export const INTERFACE = 1;
export const EVERY_SEAT = -1;
const LOG_CHANGES = 2;
const TOO_DEEP = 2;

/**
 * @typedef {[file: string, line: number, column: number, text: string, prompt?: string]} Site
 * @typedef {{ name: string, title: string, tags: string[], declared?: boolean, listed?: boolean,
 *   codes?: number[], rank?: number, text?: string, flavour?: string, art?: string,
 *   fields?: Record<string, string> }} CardEntry
 * @typedef {{ name: string, value: number, lowest?: number, highest?: number, choices?: string[] }}
 *   SettingEntry
 * @typedef {{ name: string, tag: string, zone: number }} Heading
 * @typedef {{ interface: number, name: string, players: [number, number], cards: CardEntry[],
 *   deck_zone: number | null, headings: Heading[],
 *   deck_rules: { rule: string, site: Site, message: string, values: string[] }[],
 *   deck_format: { name: string, number: number } | null, tags: string[], piles: string[],
 *   fields: { name: string, role: string, per: string, private: boolean }[],
 *   events: { name: string, values: [string, string][] }[], moments: string[], effects: string[],
 *   abilities: { name: string, word: string }[], reasons: string[], labels: string[],
 *   settings: SettingEntry[], sites: Site[], pile_sights: string[], strategies: string[],
 *   layout: Record<string, any> }} Manifest
 * @typedef {[index: number, value: number][]} Tuning Changed settings, in order of index.
 */

/** The rules passed one of the engine's limits. The game is as it was before the call. */
export class LimitError extends Error {
  /**
   * @param {number} code
   * @param {Site[]} lines Where it happened, then what led there. They may name hidden cards.
   */
  constructor(code, lines) {
    super(`the rules passed a limit${lines[0] ? `, at ${lines[0][0]}:${lines[0][1]}` : ""}`);
    this.code = code;
    this.lines = lines;
  }
}

export class Machine {
  /** The state that the module holds, if it is any game's. @type {Int32Array | null} */
  resident = null;
  /** @type {Tuning} */
  #tuning = [];
  #exports;
  #buffer;

  /**
   * @param {WebAssembly.Module} module
   * @param {WebAssembly.Instance} instance
   */
  constructor(module, instance) {
    const [section] = WebAssembly.Module.customSections(module, "cardwright.manifest");
    if (!section) throw new TypeError("this module is not a Cardwright game");
    /** @type {Manifest} */
    this.manifest = JSON.parse(new TextDecoder().decode(section));
    if (this.manifest.interface !== INTERFACE)
      throw new TypeError(`this module has interface ${this.manifest.interface}, not ${INTERFACE}`);
    this.#exports = /** @type {Record<string, any>} */ (instance.exports);
    this.#buffer = new Int32Array(this.#exports["memory"].buffer, this.call("buffer_address"));
    this.call("set_logging", LOG_CHANGES);
  }

  /**
   * @param {string} name
   * @param {number[]} values
   * @returns {number}
   */
  call(name, ...values) {
    let result;
    try {
      result = this.#exports[name](...values);
    } catch (trap) {
      throw this.#explained(trap);
    }
    if (result < 0) throw new RangeError(`${name}(${values.join(", ")}) is out of range`);
    return result;
  }

  /**
   * Calls something that fills the buffer, and gives a copy of what it put there.
   * @param {string} name
   * @param {number[]} values
   */
  fetch(name, ...values) {
    return this.#buffer.slice(0, this.call(name, ...values));
  }

  /** @param {ArrayLike<number>} words */
  write(words) {
    this.#buffer.set(words);
  }

  /** @param {Tuning} tuning */
  tune(tuning) {
    if (tuning === this.#tuning) return;
    for (const [index] of this.#tuning)
      this.call("set_number", index, at(this.manifest.settings, index).value);
    for (const [index, value] of tuning) this.call("set_number", index, value);
    this.#tuning = tuning;
  }

  /**
   * @param {Int32Array} state
   * @param {Tuning} tuning
   */
  load(state, tuning) {
    this.tune(tuning);
    if (state === this.resident) return this;
    this.write(state);
    this.call("load_state");
    this.resident = state;
    return this;
  }

  /**
   * Plays on to a decision, and gives the state there and what was logged on the way.
   * @param {"new_game" | "apply_option"} name
   * @param {number[]} values
   */
  advance(name, ...values) {
    this.resident = null;
    this.call(name, ...values);
    const log = this.fetch("take_log");
    return { log, state: (this.resident = this.fetch("save_state")) };
  }

  /** @param {unknown} trap */
  #explained(trap) {
    this.resident = null;
    this.call("set_logging", LOG_CHANGES);
    const [failure, ...trail] = this.fetch("last_failure");
    // Firefox has an error of its own for a stack that runs out.
    const isOverflow = trap instanceof Error && ["RangeError", "InternalError"].includes(trap.name);
    if (!failure && !isOverflow) return trap;
    const sites = [...new Set(trail)].filter(Boolean).map((it) => at(this.manifest.sites, it));
    return new LimitError(failure || TOO_DEEP, sites);
  }
}

/**
 * An item that has to be there.
 * @template Item
 * @param {ArrayLike<Item>} list
 * @param {number} index
 */
export function at(list, index) {
  const item = list[index];
  if (item === undefined) throw new RangeError(`there is no number ${index} of ${list.length}`);
  return item;
}

/**
 * @param {number | bigint} seed
 * @returns {[low: number, high: number]}
 */
export function seedWords(seed) {
  return [Number(BigInt.asIntN(32, BigInt(seed))), Number(BigInt.asIntN(32, BigInt(seed) >> 32n))];
}

export function randomSeed() {
  return at(crypto.getRandomValues(new BigUint64Array(1)), 0);
}

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  for (let bit = 0; bit < 8; bit++) byte = (byte >>> 1) ^ (byte & 1 ? 0xedb88320 : 0);
  return byte;
});

/**
 * CRC-32, as zlib has it.
 * @param {ArrayBufferView} content
 * @param {number} [earlier] That of all that came before.
 */
export function crc32(content, earlier = 0) {
  let crc = ~earlier;
  for (const byte of new Uint8Array(content.buffer, content.byteOffset, content.byteLength))
    crc = (crc >>> 8) ^ (CRC_TABLE[(crc ^ byte) & 255] ?? 0);
  return ~crc >>> 0;
}
