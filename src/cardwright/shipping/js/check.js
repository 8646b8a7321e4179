// Replays recorded games, and compares every hash: node js/check.js [FILE]...

import { readdirSync, readFileSync } from "node:fs";
import { argv, exit } from "node:process";
import { fileURLToPath } from "node:url";
import { BOTS, LimitError, Rules } from "./game.js";
import { at, crc32 } from "./machine.js";
import { Words } from "./reading.js";
import { settingsOf } from "./settings.js";

/** @import { Deck, Game } from "./game.js" */

class Replay {
  decisions = 0;
  /** @type {import("./machine.js").Tuning} */
  #tuning = [];
  /** @type {Deck[]} */
  #decks = [];
  /** @type {Game | undefined} */
  #game;
  #rules;

  /** @param {Rules} rules */
  constructor(rules) {
    this.#rules = rules;
  }

  get game() {
    if (!this.#game) throw new Error("no game has begun");
    return this.#game;
  }

  /**
   * @param {string | undefined} command
   * @param {Words} words
   */
  follow(command, words) {
    const rules = this.#rules;
    const settings = () => settingsOf(rules.manifest, this.#tuning);
    if (command === "number") {
      this.#tuning.push([words.next(), words.next()]);
    } else if (command === "deck") {
      const [seat, picked, isLegal] = [words.next(), words.next(), words.next()];
      const deck = (this.#decks[seat] = this.#deck(picked, words));
      expect("the deck's legality", Number(!rules.checkDeck(deck, settings()).length), isLegal);
    } else if (command === "new") {
      const [players, seed] = [words.next(), BigInt(words.next()) + (BigInt(words.next()) << 32n)];
      this.#game = rules.newGame({ players, seed, decks: this.#decks, settings: settings() });
      this.#compare(words);
    } else if (command === "take") {
      this.game.apply(words.next());
      this.decisions++;
      this.#compare(words);
    } else if (command === "bot") {
      const mind = { bot: at(BOTS, words.next()), budget: words.next(), seed: words.next() };
      expect("the bot's choice", at(this.game.advise(mind), 0).index, words.next());
    } else if (command === "save") {
      const saved = this.game.save();
      expect("the save's checksum", crc32(saved.subarray(0, -4)), words.next());
      this.#game = rules.restore(saved);
    } else if (command === "limit") {
      try {
        this.game.apply(words.next());
      } catch (error) {
        if (!(error instanceof LimitError)) throw error;
        return expect("the state's hash", this.game.hash(), words.next());
      }
      throw new Error("the rules passed no limit");
    } else {
      throw new Error("this is no line of a recorded game");
    }
  }

  /**
   * @param {number} picked
   * @param {Words} words
   */
  #deck(picked, words) {
    const { cards, headings } = this.#rules.manifest;
    /** @type {Required<Deck>} */
    const deck = { cards: [], headings: [] };
    for (let left = words.next(); left > 0; left--) {
      const [{ name }, zone] = [at(cards, words.next()), words.next()];
      if (deck.headings.length === picked) deck.cards.push(name);
      else deck.headings.push([headings.find((it) => it.zone === zone)?.name ?? "", name]);
    }
    return deck;
  }

  /** @param {Words} words */
  #compare(words) {
    const { game } = this;
    expect("the state's hash", game.hash(), words.next());
    let shown = crc32(game.fetch("list_options"));
    for (let seat = 0; seat < game.status().players; seat++) {
      shown = crc32(game.fetch("view_for", seat), shown);
      shown = crc32(game.fetchLog("read_changes", seat), shown);
    }
    expect("the hash of what is shown", shown, words.next());
  }
}

/** @type {(what: string, found: number, recorded: number) => void} */
function expect(what, found, recorded) {
  if (found !== recorded) throw new Error(`${what} is ${found}, not ${recorded}`);
}

/** @type {(rules: Rules, file: string) => boolean} */
function check(rules, file) {
  const replay = new Replay(rules);
  let number = 0;
  try {
    for (const line of readFileSync(file, "utf8").split("\n")) {
      const [command, ...words] = line.trim().split(/\s+/);
      if (++number === 1) {
        if (command !== "cardwright-check" || words[0] !== "1")
          throw new Error("this is not a recorded game of version 1");
      } else if (command === "end") {
        console.log(`${file}: ${replay.decisions} decisions agree, up to ${replay.game.hash()}`);
        return true;
      } else if (command) {
        replay.follow(command, new Words(words.map(Number)));
      }
    }
    throw new Error("the file is cut short");
  } catch (error) {
    console.error(`${file}:${number}: ${error instanceof Error ? error.message : error}`);
    return false;
  }
}

/** @param {string} name */
const beside = (name) => fileURLToPath(new URL(`../${name}`, import.meta.url));
const rules = await Rules.load(readFileSync(beside("game.wasm")));
const own = () => readdirSync(beside("checks")).filter((it) => it.endsWith(".txt"));
const files = argv.length > 2 ? argv.slice(2) : own().map((it) => beside(`checks/${it}`));
const passed = files.filter((file) => check(rules, file)).length;
exit(passed > 0 && passed === files.length ? 0 : 1);
