// A pack's clocks: how long the deciding seat has, and what a timeout takes.

import { at } from "../js/machine.js";

/** @import { Option } from "../js/reading.js" */
/**
 * @typedef {{ name: string, each?: string, prompts?: string[], then?: string[] }} Hint
 * @typedef {{ hint: Hint, limit: number, left: number }} Allowance In seconds, when it began.
 */

/** @type {(clocks: Hint[], prompt: string) => Hint | undefined} */
const clockFor = (clocks, prompt) =>
  clocks.find((it) => it.prompts?.includes(prompt)) ?? clocks.find((it) => !it.prompts?.length);

/**
 * The limit is read anew at each decision, so rules can change it.
 * @param {import("./edition.js").Edition} edition
 * @param {import("./course.js").Course} course
 * @returns {Allowance | null}
 */
export function allowance(edition, { game, moves, points }) {
  const [clocks, now] = [edition.manifest.layout["clocks"] ?? [], game.status()];
  const hint = clockFor(clocks, now.prompt);
  if (!hint || now.player === null) return null;
  const field = edition.manifest.fields.find((it) => it.name === hint.name);
  const view = game.view(now.player);
  const owner = view.entities[field?.per === "game" ? view.game : at(view.players, now.player)];
  const limit = field
    ? owner?.fields[hint.name]
    : edition.setting(hint.name, edition.values(game.settings));
  if (typeof limit !== "number" || limit <= 0) return null;
  const { each = "decision" } = hint;
  let used = 0;
  for (let number = moves.length - 1; number >= 0 && each !== "decision"; number--) {
    const { turn, player, prompt } = at(points, number);
    if (each === "turn" && turn !== now.turn) break;
    if (player === now.player && clockFor(clocks, prompt) === hint)
      used += at(moves, number).seconds;
  }
  return { hint, limit, left: Math.max(0, limit - used) };
}

/** @type {(options: Option[]) => Option} */
export const anyOf = (options) => at(options, Math.floor(Math.random() * options.length));

/**
 * Null is to concede. If nothing that the pack names is on offer, it is the first option.
 * @param {Hint} hint
 * @param {Option[]} options
 */
export function onTimeout({ then = [] }, options) {
  const picks = new Map(
    Object.entries({ first: options[0], last: options.at(-1), random: anyOf(options) }),
  );
  for (const word of then) {
    if (word === "concede") return null;
    const found = options.find((it) => (it.ability ?? it.text) === word) ?? picks.get(word);
    if (found) return found;
  }
  return at(options, 0);
}
