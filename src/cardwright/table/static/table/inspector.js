// The close-up of a card: beside a wide table, and over a narrow one, away from the card itself.

import { closeUp } from "../cards/close_up.js";
import { fill, h } from "../ui/dom.js";
import { middleOf } from "./motion.js";

/** @import { Face } from "../cards/face.js" */
/** @import { Child } from "../ui/dom.js" */

export class Inspector {
  element = h("div", "inspector");
  #shown = "";
  /** @type {HTMLElement | null} */
  #pinned = null;

  /** For a card that the pointer or the focus is passing. @param {Face} face */
  preview(face) {
    const shown = JSON.stringify(face);
    if (shown !== this.#shown) fill(this.element, closeUp(face));
    this.#shown = shown;
  }

  /** Goes back to the pinned card, whose buttons the pointer may be heading for. */
  endPreview() {
    if (!this.#pinned || this.#pinned.isConnected) return;
    this.#shown = "";
    fill(this.element, this.#pinned);
  }

  /**
   * @param {Face} face
   * @param {HTMLElement | undefined} card
   * @param {Child[]} tools
   */
  pin(face, card, tools) {
    this.#shown = JSON.stringify(face);
    const content = (this.#pinned = closeUp(face));
    if (tools.length > 0) content.append(h("div", "buttons", ...tools));
    fill(this.element, content);
    const isLow = !card || middleOf(card.getBoundingClientRect()).y > innerHeight / 2;
    this.element.className = face.rank ? "inspector" : `inspector pinned ${isLow ? "high" : "low"}`;
  }

  unpin() {
    this.#pinned?.querySelector(".buttons")?.remove();
    this.#pinned = null;
    this.element.className = "inspector";
  }

  clear() {
    this.unpin();
    this.#shown = "";
    fill(this.element);
  }
}
