// One game at the table. Each change is worked out aside, stored, and only then made and told.

import { LimitError } from "../js/game.js";
import { at } from "../js/machine.js";
import { allowance, onTimeout } from "./clocks.js";
import { Course, moved } from "./course.js";
import { feedFor } from "./feed.js";
import { firstPosition, reaching, tableOf } from "./plan.js";
import { Refusal } from "./refusal.js";

/** @import { Move } from "./course.js" */
/** @import { Feed } from "./feed.js" */
/** @import { Plan } from "./plan.js" */
/** @typedef {{ send(message: object): void }} Viewer */

/** How many options are tried for a bot or a timeout, when the rules run away on each. */
const MOST_TRIES = 50;

export const gameKey = (/** @type {string} */ id) => `game/${id}/`;
export const movesKey = (/** @type {string} */ id) => `moves/${id}/`;

export class Match {
  /** Each with its seat, or null for a watcher. @type {Map<Viewer, number | null>} */
  viewers = new Map();
  /** @type {import("./clocks.js").Allowance | null} */
  allowance = null;
  /** @type {Map<number | null, Feed>} */
  #feeds = new Map();
  #asked = 0;
  #store;

  /**
   * @param {import("./store.js").Store} store
   * @param {import("./edition.js").Edition} edition
   * @param {Plan} plan
   * @param {Move[]} moves
   */
  constructor(store, edition, plan, moves) {
    this.#store = store;
    this.edition = edition;
    this.plan = plan;
    this.course = new Course(firstPosition(edition, plan));
    for (const move of moves) this.course.add(move);
    this.#startClock();
  }

  get secondsLeft() {
    return this.allowance && Math.max(0, this.allowance.left - this.#secondsTaken);
  }

  get #secondsTaken() {
    return Math.round(performance.now() - this.#asked) / 1000;
  }

  /** The seat that has to decide, unless the game is over. */
  get decider() {
    return this.plan.result ? null : this.course.game.status().player;
  }

  /**
   * The game, if it is going on, is still at that change, and waits for that seat.
   * @param {number} [change]
   * @param {number} [seat]
   */
  pending(change = this.plan.at, seat) {
    if (change !== this.plan.at) throw new Refusal("stale", "The game has moved on.");
    if (this.plan.result) throw new Refusal("not-now", "The game is over.");
    if (seat !== undefined && (seat !== this.decider || at(this.plan.seats, seat).conceded))
      throw new Refusal("not-your-turn", "Another player has to decide.");
    return this.course.game;
  }

  /**
   * @param {Viewer} viewer
   * @param {number | null} seat
   */
  seat(viewer, seat) {
    this.viewers.set(viewer, seat);
    this.#noteViewers(viewer);
    return this.#state(seat);
  }

  /** @param {Viewer} viewer */
  unseat(viewer) {
    this.viewers.delete(viewer);
    this.#noteViewers(viewer);
  }

  /**
   * @param {string} why
   * @param {string} text
   */
  async take(why, text) {
    const { game, moves } = this.course;
    if (!game.options().some((it) => it.text === text))
      throw new Refusal("refused", this.edition.reasonText("NotAnOption"), {
        reason: "NotAnOption",
      });
    const move = { why, text, by: this.decider, seconds: this.allowance ? this.#secondsTaken : 0 };
    const after = moved(game, text);
    const key = movesKey(this.plan.id) + String(moves.length).padStart(6, "0");
    await this.#keep(reaching(this.plan, after), [[key, move]]);
    this.course.add(move, after);
    const steps = new Map([...this.#feeds].map(([seat, feed]) => [seat, feed.steps(after)]));
    this.#startClock();
    this.#tell(move.by, why, (seat) => steps.get(seat));
  }

  /**
   * For a seat that cannot be asked to pick again.
   * @param {string} why
   * @param {string} text
   */
  async decideFor(why, text) {
    const texts = new Set([
      text,
      ...this.pending()
        .options()
        .map((it) => it.text),
    ]);
    for (const attempt of [...texts].slice(0, MOST_TRIES)) {
      try {
        return await this.take(why, attempt);
      } catch (error) {
        if (!(error instanceof LimitError)) throw error;
        console.warn(error.message);
      }
    }
    return this.#changePlan({ ...this.plan, result: { winners: [], why: "fault" } }, "fault", null);
  }

  timeOut() {
    const option = this.allowance && onTimeout(this.allowance.hint, this.pending().options());
    return option
      ? this.decideFor("timeout", option.text)
      : this.concede(this.decider ?? 0, "timeout");
  }

  /** @param {number} seat */
  concede(seat, why = "conceded") {
    this.pending();
    if (at(this.plan.seats, seat).conceded)
      throw new Refusal("not-now", "You have conceded already.");
    const seats = this.plan.seats.map((it, place) =>
      place === seat ? { ...it, conceded: true } : it,
    );
    const left = [...seats.keys()].filter((it) => !at(seats, it).conceded);
    const goesOn = left.length > 1 && left.some((it) => !at(seats, it).bot);
    const plan = { ...this.plan, seats, result: goesOn ? null : { winners: left, why } };
    return this.#changePlan(plan, why === "conceded" ? "concede" : why, seat);
  }

  close() {
    for (const viewer of this.viewers.keys()) viewer.send({ push: "closed", game: this.plan.id });
    this.viewers.clear();
  }

  /**
   * @param {Plan} plan
   * @param {string} why
   * @param {number | null} by
   */
  async #changePlan(plan, why, by) {
    await this.#keep(plan, []);
    if (plan.result || this.decider === by) this.#startClock();
    this.#tell(by, why, () => []);
  }

  /**
   * If another tab has played on meanwhile, this one follows it instead.
   * @param {Plan} plan
   * @param {[string, unknown][]} more
   */
  async #keep(plan, more) {
    const [key, next] = [gameKey(plan.id), { ...plan, at: plan.at + 1 }];
    let isLatest = false;
    await this.#store.commit([key], (found) =>
      (isLatest = found[0]?.[1].at === plan.at) ? [[key, next], ...more] : [],
    );
    if (isLatest) return void (this.plan = next);
    const [stored, ...moves] = (await this.#store.read(key, movesKey(plan.id))).map((it) => it[1]);
    if (stored) {
      for (const move of moves.slice(this.course.moves.length)) this.course.add(move);
      this.plan = stored;
      this.#feeds.clear();
      this.#startClock();
      this.#tell(null, "decision", () => null);
    } else {
      this.close();
    }
    throw new Refusal("stale", "The game has moved on.");
  }

  /** @param {Viewer} cause */
  #noteViewers(cause) {
    const seats = [...this.viewers.values()];
    for (const seat of this.#feeds.keys()) if (!seats.includes(seat)) this.#feeds.delete(seat);
    const push = { push: "table", game: this.plan.id, table: tableOf(this.plan, seats) };
    for (const viewer of this.viewers.keys()) if (viewer !== cause) viewer.send(push);
  }

  #startClock() {
    const seat = this.plan.seats[this.decider ?? -1];
    const isTimed = this.plan.clocks && seat && !seat.bot && !seat.conceded;
    this.#asked = performance.now();
    this.allowance = isTimed ? allowance(this.edition, this.course) : null;
  }

  /** @param {number | null} seat */
  #state(seat) {
    const { plan, decider, allowance, secondsLeft } = this;
    const { game } = this.course;
    const feed = this.#feeds.get(seat) ?? feedFor(game, seat);
    this.#feeds.set(seat, feed);
    const decides = seat !== null && seat === decider && !at(plan.seats, seat).conceded;
    return {
      game: plan.id,
      seat,
      at: plan.at,
      table: tableOf(plan, [...this.viewers.values()]),
      view: feed.view(game),
      decision: decides ? { prompt: game.status().prompt, options: game.options() } : null,
      clock: allowance && { seat: decider, left: secondsLeft, limit: allowance.limit },
    };
  }

  /**
   * @param {number | null} by
   * @param {string} why
   * @param {(seat: number | null) => unknown} stepsFor
   */
  #tell(by, why, stepsFor) {
    for (const [viewer, seat] of this.viewers) {
      // That a seat had no other option is its own secret.
      const told = why === "automatic" && seat !== by ? "decision" : why;
      viewer.send({ push: "update", ...this.#state(seat), by, why: told, steps: stepsFor(seat) });
    }
  }
}
