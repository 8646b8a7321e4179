// A panel over the table for choices that are not on it: unseen cards, words and numbers.

import { drawBack, drawCard } from "../cards/draw.js";
import { spoken } from "../cards/face.js";
import { button, select } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";

/** @import { Option } from "../link/protocol.js" */
/** @import { Choice } from "./choice.js" */
/** @import { Scene } from "./scene.js" */

const MOST_BUTTONS = 16;

export class Tray {
  element = h("section", { class: "tray", hidden: true, "aria-label": "Choices" });
  #shown = "";
  #beneath;

  /** @param {HTMLElement} beneath What it covers, and keeps from the keyboard. */
  constructor(beneath) {
    this.#beneath = beneath;
  }

  /**
   * @param {Scene} scene
   * @param {Choice} choice
   * @param {number[]} keys
   * @param {Option[]} values
   * @param {(option: Option) => void} pick
   */
  show(scene, choice, keys, values, pick) {
    if (keys.length + values.length === 0) return this.hide();
    const shown = JSON.stringify([keys, values]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    const cards = keys.map((key) => {
      const ref = choice.refs.get(key) ?? null;
      const face = scene.faceOfRef(ref);
      const attributes = {
        type: "button",
        class: "spot",
        "data-handle": key,
        "aria-label": face ? spoken(face) : "Face-down card",
      };
      return h("button", attributes, face ? drawCard(face, "card") : drawBack());
    });
    const peek = button(
      "See the table",
      () => {
        const isFolded = this.element.classList.toggle("folded");
        this.#beneath.inert = !isFolded;
        fill(peek, isFolded ? "Back to the choice" : "See the table");
      },
      { look: "small" },
    );
    const content = [
      cards.length > 0 && h("div", { class: "tray-cards", "--count": cards.length }, cards),
      valueButtons(values, choice, pick),
    ];
    fill(this.element, h("h2", {}, choice.prompt || "Choose"), content, peek);
    this.element.className = "tray";
    this.element.hidden = false;
    this.#beneath.inert = true;
  }

  hide() {
    this.#shown = "";
    this.element.hidden = true;
    this.#beneath.inert = false;
    fill(this.element);
  }
}

/**
 * @param {Option[]} values
 * @param {Choice} choice
 * @param {(option: Option) => void} pick
 */
function valueButtons(values, choice, pick) {
  if (values.length === 0) return null;
  if (values.length <= MOST_BUTTONS)
    return h(
      "div",
      "tray-values",
      values.map((it) => button(String(it.value), () => pick(it), { look: "large" })),
    );
  const list = select(
    values.map((it, place) => [String(place), String(it.value)]),
    "0",
    () => {},
    { "aria-label": choice.prompt || "Choose" },
  );
  const choose = () => values.slice(list.selectedIndex, list.selectedIndex + 1).forEach(pick);
  return h("div", "tray-values", list, button("Choose", choose, { look: "primary" }));
}
