// Lights what can be used, aimed at or picked, and says so to screen readers.

import { all, h, setAttributes } from "../ui/dom.js";

/** @import { Option } from "../link/protocol.js" */
/** @import { Board } from "./board.js" */
/** @import { Choice } from "./choice.js" */

/**
 * @param {HTMLElement} table
 * @param {Choice | null} choice
 * @param {number | null} inspected
 */
export function light(table, choice, inspected) {
  const targets = choice?.targets ?? new Map();
  const advised = choice?.advised;
  const advisedKeys = advised
    ? [choice.keyOf(advised, "card"), choice.keyOf(advised, "target")]
    : [];
  for (const element of all(table, "[data-handle], [data-lane]")) {
    const key = Number(element.dataset["handle"] ?? element.dataset["lane"]);
    const states = {
      target: targets.has(key),
      ready: targets.size === 0 && !!choice?.byCard.has(key),
      held: choice?.held?.key === key,
      marked: !!choice?.marked.has(key),
      advised:
        advisedKeys.includes(key) &&
        !(element.matches(".plate") && advised?.card?.handle === key && !!advised.ability),
      inspected: inspected === key,
    };
    for (const [name, isOn] of Object.entries(states)) element.classList.toggle(name, isOn);
    if (element.dataset["lane"]) continue;
    // Tab visits only what can be picked. The arrow keys reach the rest.
    element.tabIndex = states.target || states.ready || states.held ? 0 : -1;
    const isSwitch = states.held || (states.ready && choice?.isSeveral);
    setAttributes(element, {
      "aria-description": states.target ? "target" : states.ready && "available",
      "aria-pressed": isSwitch && String(states.held || states.marked),
    });
  }
  table.classList.toggle("aiming", targets.size > 0);
  table.classList.toggle("choosing", !!choice && !choice.isAction && choice.byCard.size > 0);
}

/**
 * If the numbers on offer are places in a pile, opens a gap for each. Says whether it did.
 * @param {Board} board
 * @param {Choice} choice
 * @param {(option: Option) => void} pick
 */
export function openGaps(board, choice, pick) {
  const { scene } = board;
  const pile =
    scene &&
    choice.hint?.style === "position" &&
    board.findPile(scene.playerAt(scene.home), choice.hint.pile ?? "");
  if (!pile || !pile.matches(".pile")) return false;
  const cards = all(pile, ".spot");
  if (
    !choice.values.every(
      ({ value }) => typeof value === "number" && value >= 0 && value <= cards.length,
    )
  )
    return false;
  const nameOf = (/** @type {HTMLElement} */ card) =>
    scene.nameOfHandle(Number(card.dataset["handle"]));
  for (const option of choice.values) {
    const next = cards[Number(option.value)];
    const label = next ? `Place it before ${nameOf(next)}` : "Place it last";
    const attributes = {
      type: "button",
      class: "gap",
      "data-value": option.value,
      "aria-label": label,
      onclick: () => pick(option),
    };
    pile.insertBefore(h("button", attributes), next ?? null);
  }
  pile.style.setProperty("--gaps", String(choice.values.length));
  return choice.values.length > 0;
}
