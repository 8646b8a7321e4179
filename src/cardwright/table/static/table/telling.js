// Puts events and options into words.

import { capitalised } from "../ui/words.js";

/** @import { GameEvent, Option, Ref } from "../link/protocol.js" */
/** @import { Scene } from "./scene.js" */

/**
 * Empty for an event that the layout does not tell.
 * @param {Scene} scene
 * @param {GameEvent} event
 */
export function tellEvent(scene, event) {
  const { name, subject, source, values } = event;
  const hint = scene.layout.events.find((it) => it.name === name);
  if (name === "Acted" && !hint && subject) {
    const target = typeof values["target"] === "object" ? values["target"] : null;
    const action = tellAction(scene, String(values["ability"]), source, target ?? null);
    return `${scene.nameOf(subject)}: ${action}`;
  }
  if (!hint?.text || event.cancelled) return "";
  const named = new Map(Object.entries({ ...values, subject, source }));
  const text = hint.text.replace(/\{(\w+)\}/g, (_, key) => {
    const value = named.get(key) ?? "something";
    return typeof value === "object" ? scene.nameOf(value) : String(value);
  });
  return capitalised(text);
}

/**
 * @param {Scene} scene
 * @param {Option} option
 */
export function tellOption(scene, { ability, card, target, value }) {
  if (ability) return tellAction(scene, ability, card, target);
  if (card) return `Choose ${scene.nameOf(card)}`;
  return value === null ? "Done" : String(value);
}

/**
 * @param {Scene} scene
 * @param {string} ability
 * @param {Ref | null} card
 * @param {Ref | null} target
 */
function tellAction(scene, ability, card, target) {
  const object = card && !scene.isHolder(card.handle) && scene.nameOf(card);
  return [scene.ability(ability).label, object, target && `→ ${scene.nameOf(target)}`]
    .filter(Boolean)
    .join(" ");
}
