// What has happened, in words, for the eye and for screen readers.

import { fill, h } from "../ui/dom.js";
import { announce, forgetAnnouncements } from "../ui/notices.js";

const LINES_KEPT = 400;

export class Journal {
  #list = h("ol");
  element = h(
    "div",
    { class: "journal", role: "region", "aria-label": "Log", tabindex: 0 },
    this.#list,
  );
  /** @type {Map<number, HTMLElement>} */
  #lines = new Map();

  /**
   * @param {string} text
   * @param {"turn" | "action" | "effect"} sort
   * @param {number} [position] An event that comes again replaces its line.
   */
  write(text, sort, position = -1) {
    const earlier = this.#lines.get(position);
    if (earlier?.textContent !== text) announce(text);
    if (earlier) return fill(earlier, text);
    const line = h("li", sort, text);
    if (position >= 0) this.#lines.set(position, line);
    this.#list.append(line);
    if (this.#list.childElementCount > LINES_KEPT) this.#list.firstElementChild?.remove();
  }

  /** Events are numbered afresh after each sitting, replay and leap. */
  renumber() {
    this.#lines.clear();
  }

  /** What one seat was told is not for the next to read. */
  clear() {
    this.renumber();
    fill(this.#list);
    forgetAnnouncements();
  }
}
