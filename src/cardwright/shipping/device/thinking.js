// What bots and hints make of a decision, and the way to the worker that works it out.

import { randomSeed } from "../js/machine.js";

/** @import { Game } from "../js/game.js" */
/**
 * @typedef {{ bot: string, budget: number, seconds: number | null }} Mind
 * @typedef {ReturnType<Game["advise"]>} Advice
 * @typedef {(module: ArrayBuffer, game: Game, mind: Mind) => Promise<Advice>} Think
 */

/** A timed search starts with this many iterations, to learn how long they take. */
const FIRST_ITERATIONS = 48;
/** The share of the time left that it plans to use, since iterations vary. */
const CAUTION = 0.8;

/**
 * @param {Game} game
 * @param {Mind} mind
 */
export function advice(game, { bot, budget: most, seconds }) {
  const seed = randomSeed();
  if (seconds === null) return game.advise({ bot, budget: most, seed });
  const deadline = performance.now() + 1000 * seconds;
  for (let budget = Math.min(FIRST_ITERATIONS, most); ;) {
    const started = performance.now();
    const found = game.advise({ bot, budget, seed });
    const now = performance.now();
    const done = Math.max(
      budget,
      found.reduce((sum, it) => sum + it.visits, 0),
    );
    // The module has no clock, so a longer search takes the place of a shorter one.
    const inTime = (CAUTION * (deadline - now) * done) / Math.max(now - started, 1);
    budget = Math.floor(Math.min(inTime, most));
    if (found.length === 1 || budget <= done) return found;
  }
}

/**
 * @param {MessagePort} port
 * @returns {Think}
 */
export function thinkerAt(port) {
  /** @type {Map<number, { resolve(advice: Advice): void, reject(error: Error): void }>} */
  const waiting = new Map();
  let lastId = 0;
  /** @type {ArrayBuffer | null} */
  let held = null;
  port.onmessage = ({ data: { id, advice, failure } }) => {
    if (advice) waiting.get(id)?.resolve(advice);
    else waiting.get(id)?.reject(new Error(failure));
    waiting.delete(id);
  };
  return (module, game, mind) =>
    new Promise((resolve, reject) => {
      waiting.set(++lastId, { resolve, reject });
      port.postMessage({ id: lastId, module: module !== held && module, saved: game.save(), mind });
      held = module;
    });
}
