// A card at full size, with what its keywords and numbers mean.

import { button } from "../ui/controls.js";
import { present } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { drawCard } from "./draw.js";
import { spoken } from "./face.js";

/** @import { Face } from "./face.js" */

const SLACK_PIXELS = 3;

/** @param {Face} face */
export function closeUp(face) {
  /** @type {(term: string, about: string) => HTMLElement} */
  const entry = (term, about) => h("li", {}, h("b", {}, `${term}:`), " ", about);
  const entries = [
    ...face.badges.filter((it) => it.about).map((it) => entry(`${it.name} ${it.shown}`, it.about)),
    // With no icon, a number in a corner does not say what it is.
    ...face.badges
      .filter(
        (it) =>
          it.corner && !it.symbol && !it.about && !face.rank && (it.most ?? it.value) === it.value,
      )
      .map((it) => entry(it.name, it.shown)),
    ...face.marks.filter((it) => it.about).map((it) => entry(it.name, it.about)),
    ...face.badges
      .filter((it) => it.most && it.most !== it.value)
      .map((it) => entry(it.name, `${it.value} of ${it.most}`)),
    ...face.holds.map(([pile, cards]) => entry(pile, cards)),
    ...[...new Set(face.effects)].map((it) => entry("Effect", it)),
  ];
  const [card, glossary] = [drawCard(face, "full"), h("ul", "glossary", entries)];
  const element = h("div", "close-up", card, entries.length > 0 && glossary);
  // Words that the card has no room for go beside it. That is known once it has been laid out.
  requestAnimationFrame(() => {
    const cut = [
      overflows(card, ".card-text") && face.text,
      overflows(card, ".card-words") && face.flavour,
    ].filter(Boolean);
    if (cut.length === 0) return;
    glossary.prepend(...cut.map((it) => h("li", {}, it)));
    card.after(glossary);
  });
  return element;
}

/**
 * @param {HTMLElement} card
 * @param {string} selector
 */
function overflows(card, selector) {
  const part = card.querySelector(selector);
  return !!part && part.scrollHeight > part.clientHeight + SLACK_PIXELS;
}

/** @param {Face} face */
export function showCloseUp(face) {
  const close = h(
    "div",
    "buttons",
    button("Close", () => dialog.close()),
  );
  const dialog = present(
    h("dialog", { class: "lifted", "aria-label": face.name }, closeUp(face), close),
  );
}

/** A card that opens its close-up. @param {Face} face */
export function browsable(face) {
  const attributes = { type: "button", class: "shelved", "aria-label": spoken(face) };
  return h("button", { ...attributes, onclick: () => showCloseUp(face) }, drawCard(face, "card"));
}
