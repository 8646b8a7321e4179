// All that the worker holds: today's rules, their tuning, and the games that are in use.

import { at, randomSeed } from "../js/machine.js";
import { anyOf } from "./clocks.js";
import { Edition } from "./edition.js";
import { gameKey, Match, movesKey } from "./match.js";
import { firstPosition, planned, reaching } from "./plan.js";
import { Refusal } from "./refusal.js";
import { Tuner } from "./tuning.js";

/** @import { Plan } from "./plan.js" */

const GAMES = "game/";
const RETRY_MILLISECONDS = 2000;
/** A longer timer would go off at once. */
const LONGEST_WAIT = 2 ** 31 - 1;

const editionKey = (/** @type {string} */ key) => `edition/${key}`;
/** @type {(milliseconds: number) => Promise<void>} */
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export class Hub {
  /** Those that someone sits at. The others' bots and clocks wait. @type {Map<string, Match>} */
  #matches = new Map();
  /** The change of each at which its bot or clock was last set going. */
  #driven = /** @type {WeakMap<Match, number>} */ (new WeakMap());
  /** @type {Map<Match, number>} */
  #timers = new Map();
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /**
   * @param {Edition} edition
   * @param {import("./store.js").Store} store
   * @param {import("./thinking.js").Think} think
   */
  constructor(edition, store, think, newSeed = randomSeed) {
    this.edition = edition;
    this.store = store;
    this.think = think;
    this.newSeed = newSeed;
    this.tuner = new Tuner(store, edition.manifest);
  }

  /**
   * Does one thing at a time, and then sets going whatever no person has to do.
   * @template Result
   * @param {() => Result | Promise<Result>} work
   */
  inTurn(work) {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {}).then(() => this.#tend());
    return done;
  }

  /** @param {Parameters<typeof planned>[2]} request */
  async create(request) {
    const { edition } = this;
    const wanted = planned(edition, await this.tuner.settings(), request, this.newSeed());
    const plan = reaching(wanted, firstPosition(edition, wanted));
    await this.store.commit([], () => [
      [editionKey(plan.edition), edition.stored],
      [gameKey(plan.id), plan],
    ]);
    return plan;
  }

  /** Newest first. @returns {Promise<Plan[]>} */
  async games() {
    return (await this.store.read(GAMES)).map((it) => it[1]).sort((a, b) => b.created - a.created);
  }

  /** Its rules go too, if no other game has them. @param {string} id */
  async delete(id) {
    await this.store.commit([GAMES, movesKey(id)], (found) => {
      const own = found.filter(([key]) => key === gameKey(id) || !key.startsWith(GAMES));
      const edition = own[0]?.[1].edition;
      const keys = own.map(([key]) => key);
      if (edition && found.filter(([, it]) => it.edition === edition).length === 1)
        keys.push(editionKey(edition));
      return keys.map((key) => [key, undefined]);
    });
    this.#matches.get(id)?.close();
  }

  /** Under the very module that it began with, whatever has been exported since. @param {string} id */
  async match(id) {
    const known = this.#matches.get(id);
    if (known) return known;
    const [plan, ...moves] = (await this.store.read(gameKey(id), movesKey(id))).map((it) => it[1]);
    if (!plan)
      throw new Refusal("forbidden", "This link is not known here. Its game may be deleted.");
    let { edition } = this;
    if (plan.edition !== edition.description.key)
      edition = await Edition.load(
        at(await this.store.read(editionKey(plan.edition)), 0)[1],
        edition.art,
      );
    const match = new Match(this.store, edition, plan, moves);
    this.#matches.set(id, match);
    return match;
  }

  #tend() {
    for (const [id, match] of this.#matches) {
      const isLeft = match.viewers.size === 0;
      if (!isLeft && this.#driven.get(match) === match.plan.at) continue;
      clearTimeout(this.#timers.get(match));
      this.#timers.delete(match);
      this.#driven.set(match, match.plan.at);
      if (isLeft) this.#matches.delete(id);
      else this.#drive(match, match.plan.at);
    }
  }

  /**
   * Makes the decision at that change, if no person does.
   * @param {Match} match
   * @param {number} change
   */
  async #drive(match, change) {
    const [{ edition, plan, secondsLeft }, { game }] = [match, match.course];
    const seat = plan.seats[match.decider ?? -1];
    /** @param {() => Promise<unknown>} action */
    const act = async (action) => {
      while (match.viewers.size > 0 && match.plan.at === change) {
        try {
          await this.inTurn(() => match.viewers.size > 0 && match.pending(change) && action());
        } catch (error) {
          if (error instanceof Refusal) return;
          console.warn("The game cannot go on for now.", error);
          await pause(RETRY_MILLISECONDS);
        }
      }
    };
    if (!seat) return;
    const options = game.options();
    if (seat.bot || seat.conceded) {
      const mind = edition.bots.get(seat.bot ?? edition.description.stand_in);
      const thought = mind && options.length > 1 && this.think(edition.stored.module, game, mind);
      // A bot that fails, as by imagining only games that run away, takes any option.
      const advised = Promise.resolve(thought).catch((error) => console.warn(error));
      const [advice] = await Promise.all([advised, pause(plan.pace)]);
      const { text } = advice ? at(advice, 0).option : anyOf(options);
      return act(() => match.decideFor("decision", text));
    }
    const [only] = options.length === 1 ? options : [];
    if (
      only &&
      edition.layout.abilities.some((it) => it.name === only.ability && it.style === "automatic")
    )
      return act(() => match.decideFor("automatic", only.text));
    if (secondsLeft !== null) {
      const wait = Math.min(1000 * secondsLeft, LONGEST_WAIT);
      this.#timers.set(
        match,
        setTimeout(() => act(() => match.timeOut()), wait),
      );
    }
  }
}
