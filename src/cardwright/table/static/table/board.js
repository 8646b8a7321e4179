// Arranges the players and piles of a scene, as the layout hints say.

import { drawBack, drawCard } from "../cards/draw.js";
import { spoken } from "../cards/face.js";
import { all, fill, h } from "../ui/dom.js";
import { drawPile, drawSlots } from "./piles.js";
import { drawMeters, drawPlate } from "./plate.js";

/** @import { Form } from "../cards/draw.js" */
/** @import { PileHint } from "../link/protocol.js" */
/** @import { Scene } from "./scene.js" */

export class Board {
  element = h("div", "board");
  /** @type {Scene | null} */
  scene = null;
  /** Cards are kept from one scene to the next, so that pictures do not flicker. */
  #cards = /** @type {Map<number, { drawn: string, element: HTMLElement }>} */ (new Map());

  /** @param {Scene} scene */
  show(scene) {
    const focused = this.element.contains(document.activeElement) ? document.activeElement : null;
    this.scene = scene;
    for (const handle of this.#cards.keys())
      if (!scene.view.entities[handle]) this.#cards.delete(handle);
    const rivals = scene.rivals.map((seat) => this.#seat(scene, seat));
    const middle = this.#middle(scene);
    const isRound = rivals.length === 3 && scene.layout.piles.every((it) => it.place !== "front");
    this.element.classList.toggle("round", isRound);
    this.element.classList.toggle("crowded", rivals.length > 1);
    fill(
      this.element,
      h("div", "rivals", rivals),
      middle,
      this.#seat(scene, scene.home),
      this.#hands(scene),
    );
    if (focused instanceof HTMLElement && focused.isConnected)
      focused.focus({ preventScroll: true });
  }

  clear() {
    this.scene = null;
    this.#cards.clear();
    fill(this.element);
  }

  /** @param {number | null | undefined} handle */
  find(handle) {
    return all(this.element, `[data-handle="${Number(handle)}"]`)[0];
  }

  /**
   * @param {number} owner
   * @param {string} pile
   */
  findPile(owner, pile) {
    return all(this.element, "[data-pile]").find((it) => it.dataset["pile"] === `${owner}:${pile}`);
  }

  /**
   * @param {number} handle
   * @param {Form} form
   */
  card(handle, form) {
    const face = this.scene?.face(handle);
    if (!face)
      return h("span", { class: "spot", role: "img", "aria-label": "Face-down card" }, drawBack());
    const drawn = form + JSON.stringify(face);
    const kept = this.#cards.get(handle);
    const element =
      kept?.element ??
      h("button", { type: "button", class: "spot", "data-handle": handle, tabindex: -1 });
    if (kept?.drawn !== drawn) {
      fill(element, drawCard(face, form));
      element.setAttribute("aria-label", spoken(face));
      element.classList.toggle("glowing", face.glowing);
    }
    this.#cards.set(handle, { drawn, element });
    return element;
  }

  /**
   * @param {Scene} scene
   * @param {number} seat
   */
  #seat(scene, seat) {
    const owner = scene.playerAt(seat);
    const own = scene.layout.piles.filter((it) => !it.shared && it.style !== "slots");
    const piles = (/** @type {string} */ place) =>
      own.filter((it) => it.place === place).map((it) => drawPile(this, scene, owner, it));
    const isHome = seat === scene.home;
    const beside = h("div", "beside", piles("back"), piles("stage"));
    const aside = h("div", "aside", !isHome && piles("hand"), piles("side"));
    const attributes = {
      class: `seat ${isHome ? "home" : "rival"}`,
      "aria-label": scene.seatName(seat),
    };
    return h("section", attributes, drawPlate(scene, seat), beside, aside);
  }

  /** @param {Scene} scene */
  #hands(scene) {
    const hands = scene.layout.piles.filter((it) => it.place === "hand" && !it.shared);
    return (
      hands.length > 0 &&
      h(
        "div",
        "hands",
        hands.map((it) => zone(it, drawPile(this, scene, scene.playerAt(scene.home), it))),
      )
    );
  }

  /** The players' front piles, and between or beside them what is shared. @param {Scene} scene */
  #middle(scene) {
    const { layout, view } = scene;
    const slotted = layout.piles.filter((it) => it.style === "slots" && it.place !== "nowhere");
    const loose = layout.piles.filter(
      (it) =>
        it.place !== "nowhere" &&
        !slotted.some((lanes) => [lanes.name, lanes.slots].includes(it.name)),
    );
    const fronts = loose.filter(
      (it) => !it.shared && (it.place === "front" || it.place === "middle"),
    );
    /** @type {(seats: number[], pile: PileHint) => HTMLElement} */
    const rank = (seats, pile) =>
      h(
        "div",
        "rank",
        seats.map((seat) =>
          zone(
            pile,
            drawPile(this, scene, scene.playerAt(seat), pile),
            pile.size === "card" || fronts.length > 1,
          ),
        ),
      );
    const shared = loose.filter((it) => it.shared);
    const spread = shared.filter((it) => it.style !== "stack");
    const stacks = shared
      .filter((it) => it.style === "stack")
      .map((it) => drawPile(this, scene, view.game, it));
    const meters = drawMeters(scene, view.game, "table");
    const extras = (stacks.length > 0 || meters) && h("div", "extras", meters, stacks);
    const common =
      (spread.length > 0 || extras) &&
      h(
        "div",
        "common",
        spread.map((it) => zone(it, drawPile(this, scene, view.game, it), true)),
        extras,
      );
    const lanes = slotted.map((it) => drawSlots(this, scene, it));
    const far =
      scene.rivals.length > 0 ? fronts.toReversed().map((it) => rank(scene.rivals, it)) : [];
    const near = fronts.map((it) => rank([scene.home], it));
    if (lanes.length > 0)
      return h("div", "middle laned", h("div", "field-of-play", far, lanes, near), common);
    return h("div", "middle", far, common || (far.length > 0 && h("hr")), near);
  }
}

/**
 * The room that a pile's cards are sized to fit.
 * @param {PileHint} hint
 * @param {HTMLElement} pile
 */
function zone(hint, pile, isLabelled = false) {
  const label =
    isLabelled &&
    hint.style !== "ring" &&
    h("span", { class: "label", "aria-hidden": "true" }, hint.label);
  return h("div", label ? "zone named" : "zone", label, h("div", "room", pile));
}
