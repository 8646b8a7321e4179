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
 * @param {(ref: Ref) => string} [nameOf]
 */
export function tellOption(
  scene,
  { ability, card, target, value },
  nameOf = (it) => scene.nameOf(it),
) {
  if (ability) return tellAction(scene, ability, card, target, nameOf);
  if (card) return `Choose ${nameOf(card)}`;
  return value === null ? "Done" : String(value);
}

/**
 * Names the cards of these options, telling namesakes apart by where they lie.
 * @param {Scene} scene
 * @param {Option[]} options
 * @returns {(ref: Ref) => string}
 */
export function distinctNames(scene, options) {
  /** @type {Map<string, Set<number>>} */
  const namesakes = new Map();
  for (const ref of options.flatMap((it) => [it.card, it.target])) {
    if (!ref?.handle) continue;
    const name = scene.nameOf(ref);
    namesakes.set(name, (namesakes.get(name) ?? new Set()).add(ref.handle));
  }
  return (ref) => {
    const [name, handle] = [scene.nameOf(ref), ref.handle ?? 0];
    const isInDoubt = (namesakes.get(name)?.size ?? 0) > 1 && scene.placeOf(handle);
    return isInDoubt ? scene.whereabouts(handle) : name;
  };
}

/**
 * @param {Scene} scene
 * @param {string} ability
 * @param {Ref | null} card
 * @param {Ref | null} target
 * @param {(ref: Ref) => string} [nameOf]
 */
function tellAction(scene, ability, card, target, nameOf = (it) => scene.nameOf(it)) {
  const object = card && !scene.isHolder(card.handle) && nameOf(card);
  return [scene.ability(ability).label, object, target && `→ ${nameOf(target)}`]
    .filter(Boolean)
    .join(" ");
}
