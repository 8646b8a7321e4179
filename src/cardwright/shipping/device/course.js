// The course of a game: its moves, and a way back to any point of it.

import { at } from "../js/machine.js";
import { seatOrNull } from "../js/reading.js";
import { feedFor } from "./feed.js";

/** @import { Game } from "../js/game.js" */
/** @import { Feed } from "./feed.js" */
/** @typedef {{ why: string, text: string, by: number | null, seconds: number }} Move */

const CHECKPOINT_GAP = 32;
const MOST_FRAMES = 200;

/** A copy, after a decision. @type {(game: Game, text: string) => Game} */
export function moved(game, text) {
  const after = game.copy();
  after.apply(text);
  return after;
}

/** @param {Game} game */
function pointOf(game) {
  const { turn, player, prompt } = game.status();
  return { turn, player, prompt, active: seatOrNull(at(game.fetch("view_for", 0), 0)) };
}

export class Course {
  /** @type {Move[]} */
  moves = [];
  #checkpoints;

  /** @param {Game} start */
  constructor(start) {
    this.game = start;
    this.points = [pointOf(start)];
    this.#checkpoints = [start];
  }

  /**
   * @param {Move} move
   * @param {Game} [after]
   */
  add(move, after = moved(this.game, move.text)) {
    this.points.push(pointOf((this.game = after)));
    if (this.moves.push(move) % CHECKPOINT_GAP === 0) this.#checkpoints.push(after);
  }

  /** @param {number} point */
  seek(point) {
    const since = this.moves.slice(point - (point % CHECKPOINT_GAP), point);
    const checkpoint = at(this.#checkpoints, Math.floor(point / CHECKPOINT_GAP));
    return since.reduce((game, it) => moved(game, it.text), checkpoint);
  }

  /** @param {number | null} seat */
  replay(seat) {
    const [first, end] = this.#latestByOthers(seat ?? this.game.status().player);
    const start = Math.max(first, end - MOST_FRAMES);
    const game = this.seek(start);
    const feed = feedFor(game, seat);
    return { before: feed.view(game), frames: this.#frames(feed, game, start, end) };
  }

  /**
   * @param {number} point
   * @param {number} seat
   */
  moment(point, seat) {
    const game = this.seek(Math.max(0, point - 1));
    const feed = feedFor(game, seat);
    if (point === 0) return { by: null, steps: [], view: feed.view(game) };
    return at(this.#frames(feed, game, point - 1, point), 0);
  }

  timeline() {
    const points = this.points.map(({ turn, active }, place) => {
      const { by = null, text = "" } = this.moves[place - 1] ?? {};
      return { turn, active, by, text };
    });
    return { points };
  }

  /**
   * @param {Feed} feed
   * @param {Game} game
   * @param {number} start
   * @param {number} end
   */
  #frames(feed, game, start, end) {
    return this.moves.slice(start, end).map(({ by, text }) => {
      game = moved(game, text);
      return { by, steps: feed.steps(game), view: feed.view(game) };
    });
  }

  /**
   * The points that it runs between. A turn begins during the last move before it.
   * @param {number | null} seat
   * @returns {[number, number]}
   */
  #latestByOthers(seat) {
    const point = (/** @type {number} */ place) => at(this.points, Math.max(place, 0));
    const hasOthers = this.game.status().players > 1;
    const isOthers = (/** @type {number} */ move) =>
      point(move).player !== seat || (hasOthers && point(move + 1).turn > point(move).turn + 1);
    let end = this.moves.length;
    while (end && !isOthers(end - 1)) end--;
    let start = end;
    const { active, turn } = point(end - 1);
    while (start && point(start - 1).player !== seat) start--;
    while (start && active !== seat && active !== null && point(start - 1).turn === turn) start--;
    return [Math.max(0, start - 1), end];
  }
}
