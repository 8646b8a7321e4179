// What the bar says and offers at each stage of a choice.

import { button, iconButton } from "../ui/controls.js";
import { tellOption } from "./telling.js";

/** @import { Choice } from "./choice.js" */
/** @import { Input } from "./input.js" */
/** @import { Scene } from "./scene.js" */

/**
 * @param {Scene} scene
 * @param {Choice} choice
 * @param {Input} input
 */
export function promptFor(scene, choice, input) {
  const { held, advised } = choice;
  if (held) return heldPrompt(scene, choice, input);
  if (advised) {
    const take = choice.isSeveral
      ? openButtons(scene, choice, input)
      : [button("Do it", () => input.commit(advised), { look: "primary" })];
    const dismiss = iconButton("close", "Cancel", () => input.release());
    const isPlace = choice.hint?.style === "position";
    return {
      title: "Hint",
      detail: isPlace ? "The lit gap" : tellOption(scene, advised),
      tone: "advice",
      buttons: [dismiss, ...take],
    };
  }
  const phase = scene.tagsOn(scene.playerAt(scene.home)).find((it) => it.about)?.about;
  const title =
    choice.prompt ||
    (choice.isAction ? "Your turn" : choice.byCard.size > 0 ? "Choose a card" : "Choose");
  const marking = choice.hint?.most
    ? `${choice.marked.size} of ${choice.most} marked`
    : "Mark any, or none.";
  const acting = choice.byCard.size > 0 ? (phase ?? "Choose a lit card.") : "No card can be used.";
  const { asker } = input;
  const asking = asker?.text ? `${asker.name}: ${asker.text}` : "";
  const detail = choice.isSeveral ? marking : choice.isAction ? acting : asking;
  return { title, detail, buttons: openButtons(scene, choice, input) };
}

/**
 * @param {Scene} scene
 * @param {Choice} choice
 * @param {Input} input
 */
function openButtons(scene, choice, input) {
  const { done } = choice;
  if (choice.isSeveral) {
    const { label: some, otherwise } = choice.hint ?? {};
    const label = choice.marked.size === 0 && done ? otherwise || "Keep all" : some || "Confirm";
    return [
      button(label, () => input.commitMarked(), { look: "primary", disabled: !choice.isReady }),
    ];
  }
  const commands = choice.commands.map((options) => {
    const { label, style } = scene.ability(options[0]?.ability ?? null);
    const isMain = style === "main" || choice.commands.length === 1;
    return button(label, () => input.take({ key: null, options }, true), {
      look: isMain ? "primary main" : "",
    });
  });
  const more = input.hasUnseenActions && button("More…", () => input.listMoves());
  return [more, ...commands, done && button("Done", () => input.commit(done), { look: "main" })];
}

/**
 * @param {Scene} scene
 * @param {Choice} choice
 * @param {Input} input
 */
function heldPrompt(scene, choice, input) {
  const { key = null, options = [] } = choice.held ?? {};
  const ref = key === null ? undefined : choice.refs.get(key);
  const labelOf = (/** @type {string | null | undefined} */ ability) =>
    scene.ability(ability ?? null).label;
  const name = ref ? scene.nameOf(ref) : labelOf(options[0]?.ability);
  // A label that is a whole sentence only repeats the card's text, which is shown beside it.
  const briefly = (/** @type {string | null} */ ability) =>
    labelOf(ability).endsWith(".") ? "Use" : labelOf(ability);
  const { plain, abilities } = choice;
  const buttons =
    abilities.length > 1
      ? abilities.map((own) =>
          button(labelOf(own[0]?.ability), () => input.take({ key, options: own }, true), {
            look: "primary",
          }),
        )
      : [plain && button(briefly(plain.ability), () => input.commit(plain), { look: "primary" })];
  const text = (ref && scene.faceOfRef(ref)?.text) ?? "";
  const isAiming = choice.targets.size > 0;
  const detail = isAiming ? [name, text].filter(Boolean).join(": ") : text;
  return {
    title: isAiming ? "Choose a target" : name,
    detail,
    buttons: [iconButton("close", "Cancel", () => input.release()), ...buttons],
  };
}
