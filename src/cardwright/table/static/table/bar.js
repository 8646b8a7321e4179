// The bar along the bottom: what is being asked or is happening, and the buttons that answer.

import { fill, h } from "../ui/dom.js";

/** @import { Child } from "../ui/dom.js" */

export class Bar {
  #title = h("strong");
  #detail = h("span");
  #words = h("p", { class: "bar-words", role: "status" }, this.#title, " ", this.#detail);
  #buttons = h("div", "bar-buttons");
  #tools = h("div", "bar-tools");
  element = h("div", { class: "bar", role: "group", "aria-label": "Your moves" });

  /**
   * @param {{ title: string, detail?: string, tone?: string, buttons?: Child[], tools?: Child[] }}
   *   content
   */
  show({ title, detail = "", tone = "", buttons = [], tools = [] }) {
    if (this.#title.textContent !== title) fill(this.#title, title);
    if (this.#detail.textContent !== detail) fill(this.#detail, detail);
    this.#words.dataset["tone"] = tone;
    fill(this.#buttons, ...buttons);
    fill(this.#tools, ...tools);
    fill(this.element, this.#tools, this.#words, this.#buttons);
  }

  /** @param {HTMLElement} element */
  lend(element) {
    fill(this.element, element);
  }
}
