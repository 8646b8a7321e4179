// Movement on the table. With reduced motion, nothing travels: things only appear and fade.

import { drawBack, drawCard } from "../cards/draw.js";
import { all, h, nearest } from "../ui/dom.js";

/** @import { Face } from "../cards/face.js" */
/** @import { Movement } from "../link/protocol.js" */
/** @import { Board } from "./board.js" */

const EASE = "cubic-bezier(0.25, 0.8, 0.3, 1)";
const MOST_IN_FLIGHT = 14;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {DOMRect} box */
export const middleOf = (box) => ({ x: box.left + box.width / 2, y: box.top + box.height / 2 });

/**
 * @param {DOMRect} from
 * @param {DOMRect} to
 */
function offset(from, to, share = 1) {
  const [start, end] = [middleOf(from), middleOf(to)];
  return `${(end.x - start.x) * share}px ${(end.y - start.y) * share}px`;
}

export class Motion {
  layer = h("div", { class: "effects", "aria-hidden": "true" });
  #board;

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
  }

  /**
   * Redraws the table, and moves each card from where it was. Says whether anything changed.
   * @param {() => void} redraw
   * @param {Movement[]} movements
   * @param {number} duration
   */
  rearrange(redraw, movements, duration) {
    const board = this.#board;
    const cards = new Map(
      all(board.element, ".spot[data-handle]").map((it) => [it, it.getBoundingClientRect()]),
    );
    const piles = new Map(
      all(board.element, "[data-pile]").map((it) => [
        it.dataset["pile"],
        it.getBoundingClientRect(),
      ]),
    );
    const numbers = new Map([...this.#numbers()].map(([key, it]) => [key, it.textContent]));
    redraw();
    const bumped = [...this.#numbers()].filter(
      ([key, it]) => numbers.has(key) && numbers.get(key) !== it.textContent,
    );
    if (!reducedMotion.matches) {
      for (const [, it] of bumped)
        it.animate({ scale: [1, 1.45, 1] }, { duration, easing: "ease-out" });
      const journeys = journeysOf(movements);
      /** @type {(place: Movement["place"]) => DOMRect | undefined} */
      const pileBox = (place) => (place ? piles.get(`${place.owner}:${place.pile}`) : undefined);
      for (const card of all(board.element, ".spot[data-handle]")) {
        const journey = journeys.find(
          (it) => it.subject?.handle === Number(card.dataset["handle"]),
        );
        glide(card, cards.get(card) ?? pileBox(journey?.origin), cards.has(card), duration);
      }
      const unshown = journeys
        .filter((it) => !board.find(it.subject?.handle))
        .slice(0, MOST_IN_FLIGHT);
      unshown.forEach(({ subject, origin, place }, order) => {
        const [card, box] =
          [...cards].find(([it]) => Number(it.dataset["handle"]) === subject?.handle) ?? [];
        const to = place && board.findPile(place.owner, place.pile)?.getBoundingClientRect();
        const from = box ?? pileBox(origin);
        if (from && (card || to))
          this.#fly(card?.firstElementChild, from, to ?? null, duration, order * duration * 0.06);
      });
    }
    return bumped.length + movements.length > 0;
  }

  #numbers() {
    const keyOf = (/** @type {HTMLElement} */ it) =>
      `${nearest(it, "[data-handle]")?.dataset["handle"]}:${it.dataset["field"]}`;
    return new Map(all(this.#board.element, "[data-field]").map((it) => [keyOf(it), it]));
  }

  /**
   * A copy of a card that has left the open table flies to its pile, or fades where it was.
   * @param {Element | null | undefined} card
   * @param {DOMRect} from
   * @param {DOMRect | null} to
   * @param {number} duration
   * @param {number} delay
   */
  #fly(card, from, to, duration, delay) {
    const width = card ? from.width : 30;
    const shape = card ? from.width / from.height : null;
    const ghost = this.#place(
      h(
        "div",
        { class: "ghost", "--width": `${width}px`, "--shape": shape },
        card?.cloneNode(true) ?? drawBack(),
      ),
      from,
    );
    const end = to
      ? { translate: offset(from, to), scale: 28 / width, opacity: 0.4 }
      : { scale: 0.8, opacity: 0, filter: "brightness(2.5)" };
    vanishAfter(
      ghost,
      ghost.animate([{}, end], { duration: duration * 1.15, delay, easing: "ease-in-out" }),
    );
  }

  /**
   * @param {HTMLElement} element
   * @param {DOMRect} box
   */
  #place(element, box) {
    const { x, y } = middleOf(box);
    Object.assign(element.style, { left: `${x}px`, top: `${y}px` });
    this.layer.append(element);
    return element;
  }

  /**
   * @param {HTMLElement} over
   * @param {string} text
   * @param {string} tone
   * @param {number} duration
   */
  float(over, text, tone, duration) {
    const element = this.#place(h("div", `float ${tone}`, text), over.getBoundingClientRect());
    const fade = { opacity: [0, 1, 1, 1, 1, 0] };
    const frames = reducedMotion.matches
      ? fade
      : { ...fade, scale: [0.4, 1.2, 1, 1, 1, 1], translate: ["0 0", "0 -18px"] };
    vanishAfter(element, element.animate(frames, duration));
    if (tone === "harm" && !reducedMotion.matches)
      over.animate({ rotate: ["0deg", "-4deg", "3deg", "0deg"] }, duration / 3);
  }

  /**
   * The blow lands halfway through.
   * @param {HTMLElement} attacker
   * @param {HTMLElement} victim
   * @param {number} duration
   */
  lunge(attacker, victim, duration) {
    if (reducedMotion.matches) return;
    const [from, to] = [attacker.getBoundingClientRect(), victim.getBoundingClientRect()];
    raise(attacker, duration);
    const frames = {
      translate: ["0 0", offset(from, to, -0.07), offset(from, to, 0.72), "0 0"],
      offset: [0, 0.28, 0.5, 1],
    };
    attacker.animate(frames, { duration, easing: "ease-in-out" });
  }

  /**
   * @param {Face} face
   * @param {number} duration
   */
  holdUp(face, duration) {
    this.#flash(h("div", "held-up", drawCard(face, "full")), duration);
  }

  /**
   * @param {string} text
   * @param {number} duration
   */
  banner(text, duration) {
    this.#flash(h("div", "banner", text), duration);
  }

  /**
   * @param {HTMLElement} element
   * @param {number} duration
   */
  #flash(element, duration) {
    this.#place(element, this.#board.element.getBoundingClientRect());
    const fade = { opacity: [0, 1, 1, 0], offset: [0, 0.13, 0.87, 1] };
    vanishAfter(
      element,
      element.animate(
        reducedMotion.matches ? fade : { ...fade, scale: [0.8, 1, 1, 0.94] },
        duration,
      ),
    );
  }

  stop() {
    this.layer.replaceChildren();
  }
}

/** Each card's first origin and last place. @param {Movement[]} movements */
function journeysOf(movements) {
  /** @type {Movement[]} */
  const journeys = [];
  for (const movement of movements) {
    const earlier =
      movement.subject?.handle &&
      journeys.find((it) => it.subject?.handle === movement.subject?.handle);
    if (earlier) earlier.place = movement.place ?? null;
    else journeys.push({ ...movement });
  }
  return journeys;
}

/**
 * @param {HTMLElement} card
 * @param {DOMRect | undefined} from
 * @param {boolean} wasShown
 * @param {number} duration
 */
function glide(card, from, wasShown, duration) {
  const to = card.getBoundingClientRect();
  if (!from)
    return void card.animate({ opacity: [0, 1], scale: [0.5, 1] }, { duration, easing: EASE });
  const distance = Math.hypot(from.x - to.x, from.y - to.y);
  if (distance < 1) return;
  if (distance > to.width) raise(card, duration);
  const frames = {
    translate: [offset(to, from), "0 0"],
    scale: [wasShown ? from.width / to.width : 0.35, 1],
  };
  card.animate(frames, { duration, easing: EASE });
}

/**
 * Brings a card above the other piles while it travels.
 * @param {HTMLElement} card
 * @param {number} duration
 */
function raise(card, duration) {
  for (const it of [card, nearest(card, ".room")]) it?.animate({ zIndex: [8, 8] }, duration);
}

/**
 * @param {HTMLElement} element
 * @param {Animation} animation
 */
function vanishAfter(element, animation) {
  animation.onfinish = animation.oncancel = () => element.remove();
}
