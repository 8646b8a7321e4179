// Containers that last from one drawing to the next. Moving a node makes the browser style, lay out
// and paint all that is in it again, which is slow for a table of illustrated cards.

import { fill, h, setAttributes } from "./dom.js";

/** @import { Attribute, Child } from "./dom.js" */

export class Boxes {
  /** @type {Map<string, HTMLElement[]>} */
  #made = new Map();
  /** @type {Map<string, number>} */
  #used = new Map();

  /** Begins a drawing, in which the boxes of each class are handed out in the same order again. */
  rewind() {
    this.#used.clear();
  }

  clear() {
    this.#made.clear();
    this.rewind();
  }

  /**
   * @param {string} classes
   * @param {Child[]} children
   * @param {Record<string, Attribute>} [attributes]
   */
  take(classes, children, attributes = {}) {
    const [made, order] = [this.#made.get(classes) ?? [], this.#used.get(classes) ?? 0];
    const box = (made[order] ??= h("div", classes));
    this.#made.set(classes, made);
    this.#used.set(classes, order + 1);
    setAttributes(box, attributes);
    fill(box, ...children);
    return box;
  }
}
