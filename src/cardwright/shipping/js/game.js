// The JavaScript host, version 1, for Node and browsers. docs/shipping.md is its contract.

import { at, crc32, LimitError, Machine, randomSeed, seedWords } from "./machine.js";
import { entitiesOf, entriesIn, readEvent, readOptions, readRows } from "./reading.js";
import { seatOrNull, seatsIn, Words } from "./reading.js";
import { settingsOf, tuningFor } from "./settings.js";

export { LimitError };

/** @import { Tuning } from "./machine.js" */
/** @import { Option } from "./reading.js" */
/** @import { Settings } from "./settings.js" */
/** @typedef {{ cards: string[], headings?: [heading: string, card: string][] }} Deck Top first. */

export const VERSION = 1;
/** The sorts of bot. The manifest's `strategies` come after them. */
export const BOTS = ["", "random", "greedy", "search"];
const SAVE_MARK = 0x31535743;
const BEST_VALUE = 32_768;

export class Rules {
  /** @param {Uint8Array<ArrayBuffer> | ArrayBuffer} content That of `game.wasm`. */
  static async load(content) {
    const { module, instance } = await WebAssembly.instantiate(content);
    return new Rules(new Machine(module, instance), crc32(new Uint8Array(content)));
  }

  /**
   * @param {Machine} machine
   * @param {number} checksum
   */
  constructor(machine, checksum) {
    this.machine = machine;
    this.manifest = machine.manifest;
    this.checksum = checksum;
    // Of two with one name, a deck means the one that the rules declare.
    const cards = [...this.manifest.cards.entries()].filter(([, it]) => it.declared ?? true);
    this.kinds = new Map(cards.map(([kind, it]) => [it.name, kind]));
  }

  /**
   * Every way in which a deck breaks the deck-building rules.
   * @param {Deck} deck
   * @param {Settings} [settings]
   */
  checkDeck(deck, settings = {}) {
    const { machine, manifest } = this;
    machine.resident = null;
    machine.tune(tuningFor(manifest, settings));
    const said = machine.fetch("check_deck", deck.headings?.length ?? 0, this.#write(deck));
    const faults = [];
    for (const words = new Words(said); words.left;) {
      const { rule, message, values } = at(manifest.deck_rules, words.next());
      const card = manifest.cards[words.next()]?.name ?? null;
      const told = values.map((type) => {
        const word = words.next();
        if (type === "number") return String(word);
        return type === "truth" ? (word ? "yes" : "no") : (manifest.cards[word]?.title ?? "none");
      });
      const filled = message.replace(
        /\{\{|\}\}|\{(\d+)\}/g,
        (it, place) => told[place] ?? at(it, 0),
      );
      faults.push({ rule, message: filled, card });
    }
    return faults;
  }

  /**
   * Plays up to the first decision. It does not ask whether the decks are legal.
   * @param {{ seed?: number | bigint, players?: number, decks?: Deck[], settings?: Settings }} setup
   */
  newGame({ seed = randomSeed(), decks = [], players, settings = {} } = {}) {
    const { machine, manifest } = this;
    const [fewest, most] = manifest.players;
    players ??= decks.length || fewest;
    if (!Number.isInteger(players) || players < fewest || players > most)
      throw new RangeError(`this game is not for ${players} players`);
    const needed = manifest.deck_zone === null ? 0 : players;
    if (decks.length !== needed) throw new RangeError(`this game needs ${needed} decks`);
    const tuning = tuningFor(manifest, settings);
    machine.tune(tuning);
    for (let seat = 0; seat < most; seat++)
      machine.call("set_deck", seat, this.#write(decks[seat] ?? { cards: [] }));
    const { state, log } = machine.advance("new_game", players, ...seedWords(seed));
    return new Game(this, tuning, state, log);
  }

  /** @param {Uint8Array} saved From `Game.save`, or the C host's `cw_save`, with this very module. */
  restore(saved) {
    const words = new Int32Array(Uint8Array.from(saved).buffer, 0, saved.length >> 2);
    const [mark, checksum = 0, tuned = 0] = words;
    const isWhole =
      saved.length % 4 === 0 && (words.at(-1) ?? 0) >>> 0 === crc32(words.slice(0, -1));
    if (mark !== SAVE_MARK || !isWhole) throw new RangeError("this is not a whole saved game");
    if (checksum >>> 0 !== this.checksum) throw new RangeError("this save is from other rules");
    const pairs = new Words(words.slice(3));
    /** @type {Tuning} */
    const tuning = Array.from({ length: tuned }, () => [pairs.next(), pairs.next()]);
    return new Game(this, tuning, words.slice(3 + 2 * tuned, -1), new Int32Array());
  }

  /**
   * Puts a deck into the buffer, and gives its size.
   * @param {Deck} deck
   */
  #write({ cards, headings = [] }) {
    /** @type {(card: string, zone: number | null | undefined) => number[]} */
    const placed = (card, zone) => {
      const kind = this.kinds.get(card);
      if (kind === undefined) throw new RangeError(`there is no card \`${card}\``);
      if (typeof zone !== "number") throw new RangeError(`a deck has no place for \`${card}\``);
      return [kind, zone];
    };
    const known = this.manifest.headings;
    this.machine.write([
      ...headings.flatMap(([name, card]) =>
        placed(card, known.find((it) => it.name === name)?.zone),
      ),
      ...cards.flatMap((card) => placed(card, this.manifest.deck_zone)),
    ]);
    return headings.length + cards.length;
  }
}

/** Get one from `Rules`. Any number of games can take turns on one `Rules`. */
export class Game {
  /**
   * @param {Rules} rules
   * @param {Tuning} tuning
   * @param {Int32Array} state It is never changed, so copies share it.
   * @param {Int32Array} log What the last call logged, secrets and all.
   */
  constructor(rules, tuning, state, log) {
    this.rules = rules;
    this.tuning = tuning;
    this.state = state;
    this.lastLog = log;
  }

  /** `player` is the seat that has to decide, and `prompt` is what it is asked. */
  status() {
    const [seat = -1, over, winners = 0, turn = 0, decisions = 0, , players = 0, site = 0] =
      this.state;
    const { manifest } = this.rules;
    const progress = { over: !!over, winners: seatsIn(winners), turn, decisions, players };
    return { player: seatOrNull(seat), prompt: manifest.sites[site]?.[4] ?? "", ...progress };
  }

  /** Those that differ from the rules' own. */
  get settings() {
    return settingsOf(this.rules.manifest, this.tuning);
  }

  options() {
    return readOptions(this.rules.manifest, new Words(this.fetch("list_options")));
  }

  /**
   * Plays on to the next decision. If it throws, the game is as it was.
   * @param {number | string | Option} option Its index, its text, or itself.
   */
  apply(option) {
    const text = typeof option === "object" ? option.text : option;
    const index =
      typeof text === "number" ? text : this.options().findIndex((it) => it.text === text);
    if (!Number.isInteger(index) || index < 0 || index >= at(this.state, 5))
      throw new RangeError(`\`${text}\` is not one of the options`);
    ({ state: this.state, log: this.lastLog } = this.#machine().advance("apply_option", index));
  }

  /**
   * The name of the reason why the deciding seat may not take an action, or null if it may.
   * @param {string} ability
   * @param {number} [card] A handle.
   * @param {number} [target]
   */
  whyNot(ability, card = 0, target = 0) {
    const { abilities, reasons } = this.rules.manifest;
    const number = abilities.findIndex((it) => it.name === ability);
    return reasons[this.#machine().call("explain_refusal", number, card, target) - 1] ?? null;
  }

  /** What a seat may know; with -1, everything. @param {number} seat */
  view(seat) {
    const words = new Words(this.fetch("view_for", seat));
    const [active, rows] = [seatOrNull(words.next()), readRows(this.rules.manifest, words)];
    const { turn, player, over, winners, players: count } = this.status();
    const [game = 0, ...players] = [...rows.keys()].slice(0, 1 + count);
    return { turn, active, player, over, winners, game, players, entities: entitiesOf(rows) };
  }

  /**
   * The last call's events, as a seat may know them. A `cause` is another event's `serial`.
   * @param {number} seat
   */
  log(seat) {
    const { manifest } = this.rules;
    const events = new Map();
    for (const it of entriesIn(manifest, this.fetchLog("read_log", seat)))
      events.set(it.serial, { serial: it.serial, cause: it.cause, ...readEvent(manifest, it) });
    return [...events.values()];
  }

  /**
   * What a bot makes of the options, best first. It sees only what the deciding seat may know.
   * @param {{ bot?: string, budget?: number, seed?: number | bigint }} mind `budget` is a search's
   *   iterations, or the samples that `greedy` looks at.
   */
  advise({ bot = "search", budget = bot === "search" ? 2000 : 4, seed = randomSeed() } = {}) {
    const { machine, manifest } = this.rules;
    const [seat, sort] = [this.status().player, [...BOTS, ...manifest.strategies].indexOf(bot)];
    if (sort <= 0) throw new RangeError(`there is no bot \`${bot}\``);
    if (seat === null) throw new RangeError("the game is over");
    const [rows, known] = [this.fetch("list_options"), this.fetch("known_to", seat)];
    const options = readOptions(manifest, new Words(rows));
    machine.call("set_bot", seat, sort, budget, 1);
    machine.call("seed_bots", ...seedWords(seed));
    machine.load(known, this.tuning).write(rows);
    machine.resident = null;
    let words;
    while (!words) {
      try {
        words = new Words(machine.fetch("advise", options.length));
      } catch (error) {
        // A limit that only one of its imagined games has passed does not stop it.
        if (!(error instanceof LimitError && machine.call("recover_bots"))) throw error;
      }
    }
    const advice = [];
    while (words.left) {
      const [index, value, visits] = [words.next(), words.next() / BEST_VALUE, words.next()];
      advice.push({ index, option: at(options, index), value, visits });
    }
    return advice;
  }

  /** The state and the settings, for `Rules.restore`. It has every secret of the game. */
  save() {
    const head = [SAVE_MARK, this.rules.checksum, this.tuning.length, ...this.tuning.flat()];
    const words = new Int32Array(head.length + this.state.length + 1);
    words.set(head);
    words.set(this.state, head.length);
    words[words.length - 1] = crc32(words.subarray(0, -1));
    return new Uint8Array(words.buffer);
  }

  /** The CRC-32 of the state, which is the same in every host. */
  hash() {
    return crc32(this.state);
  }

  copy() {
    return new Game(this.rules, this.tuning, this.state, this.lastLog);
  }

  /**
   * One of the module's own answers about this game, as words.
   * @internal
   * @param {string} name
   * @param {number[]} values
   */
  fetch(name, ...values) {
    return this.#machine().fetch(name, ...values);
  }

  /**
   * @internal
   * @param {"read_log" | "read_changes"} name
   * @param {number} seat
   */
  fetchLog(name, seat) {
    this.#machine().write(this.lastLog);
    return this.rules.machine.fetch(name, seat, this.lastLog.length);
  }

  #machine() {
    return this.rules.machine.load(this.state, this.tuning);
  }
}
