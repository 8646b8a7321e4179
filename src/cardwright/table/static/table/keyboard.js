// Keys: arrows among the cards, and a letter for each common command.

import { all, nearest } from "../ui/dom.js";
import { attempt } from "../ui/notices.js";
import { middleOf } from "./motion.js";

/** @import { Director } from "./director.js" */

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** Where the focus goes when a choice comes, best first. */
const PICKABLE = [
  ".tray [data-handle]",
  ".tray-values > *",
  ".gap",
  "button.target",
  ".hands .ready",
  "button.ready",
  ".bar .primary:enabled",
  ".bar .main",
];

export const KEYS = [
  ["Tab", "the next card or button that can be used"],
  ["Arrows", "the nearest card that way"],
  ["Enter", "use, aim at or mark"],
  ["Esc", "put the card down, or skip a replay"],
  ["E", "the main button"],
  ["H", "a hint"],
  ["M", "all moves, as a list"],
  ["R", "replay the last turn"],
];

/**
 * @param {Director} director
 * @param {AbortSignal} signal
 */
export function followKeys(director, signal) {
  const { input, parts } = director;
  const { table } = parts;
  let isByKeys = false;
  /** @type {HTMLElement | undefined} */
  let held;
  /** @type {Record<string, () => unknown>} */
  const commands = {
    escape: () => (director.isPlaying ? director.playback.skip() : input.release()),
    e: () => all(table, ".bar .main, .bar .primary").at(-1)?.click(),
    h: () => input.hint(),
    m: () => input.listMoves(),
    r: () => director.replay(),
  };

  /** @param {KeyboardEvent} event */
  function pressed(event) {
    isByKeys = true;
    const isElsewhere =
      document.querySelector("dialog[open]") ||
      nearest(event.target, "input, select, textarea, .journal");
    if (isElsewhere || event.ctrlKey || event.metaKey || event.altKey) return;
    const [arrow, command] = [ARROWS[event.key], commands[event.key.toLowerCase()]];
    if (arrow) step(table, arrow);
    else if (command && !event.repeat) attempt(command);
    else return;
    event.preventDefault();
  }

  /** The focus follows the choice: to the targets, and back to the cards when its own has gone. */
  function refocus() {
    const putDown = held;
    held = all(table, ".held")[0];
    if (!isByKeys || !input.choice || document.querySelector("dialog[open]")) return;
    const focused = nearest(document.activeElement, "button, a, select, .journal");
    const isAiming = table.matches(".aiming");
    if (
      focused &&
      (!focused.matches("[data-handle]") ||
        focused.matches(isAiming ? ".target" : ".ready, .inspected"))
    )
      return;
    const candidates = [
      putDown?.matches(".ready") ? putDown : undefined,
      ...PICKABLE.map((it) => all(table, it)[0]),
    ];
    candidates.find(Boolean)?.focus();
  }

  addEventListener("keydown", pressed, { signal });
  addEventListener("pointerdown", () => (isByKeys = false), { signal });
  table.addEventListener("prompted", refocus);
}

/**
 * @param {HTMLElement} table
 * @param {[number, number]} direction
 */
function step(table, [right, down]) {
  const within = table.matches(".aiming")
    ? "button.target"
    : all(table, ".tray:not([hidden], .folded)")[0]
      ? ".tray button"
      : ".board button";
  const cards = all(table, within);
  const from = cards.find((it) => it === document.activeElement);
  if (!from)
    return (
      cards.find((it) => it.tabIndex === 0 && it.matches(".spot, .gap")) ?? cards.at(-1)
    )?.focus();
  const start = middleOf(from.getBoundingClientRect());
  const ahead = cards.flatMap((card) => {
    const { x, y } = middleOf(card.getBoundingClientRect());
    const [along, across] = [
      (x - start.x) * right + (y - start.y) * down,
      Math.abs((x - start.x) * down + (y - start.y) * right),
    ];
    const isLevel = across < from.offsetHeight / 2;
    return along > (down ? from.offsetHeight / 3 : 4) && (down || isLevel)
      ? [{ card, distance: along + across * 0.4 }]
      : [];
  });
  return ahead.sort((a, b) => a.distance - b.distance)[0]?.card.focus();
}
