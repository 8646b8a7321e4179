// Arranges the players and piles of a scene, as the layout hints say.

import { drawBack, drawCard } from "../cards/draw.js";
import { spoken } from "../cards/face.js";
import { Boxes } from "../ui/boxes.js";
import { all, fill, h } from "../ui/dom.js";
import { drawPile, drawSlots } from "./piles.js";
import { drawMeters, drawPlate } from "./plate.js";

/** @import { Form } from "../cards/draw.js" */
/** @import { PileHint } from "../link/protocol.js" */
/** @import { Row } from "./piles.js" */
/** @import { Scene } from "./scene.js" */

export class Board {
  element = h("div", "board");
  boxes = new Boxes();
  /** @type {Scene | null} */
  scene = null;
  /** Cards are kept from one scene to the next, so that pictures do not flicker. */
  #cards = /** @type {Map<number, { drawn: string, element: HTMLElement }>} */ (new Map());

  /** @param {Scene} scene */
  show(scene) {
    const focused = this.element.contains(document.activeElement) ? document.activeElement : null;
    this.scene = scene;
    this.boxes.rewind();
    for (const handle of this.#cards.keys())
      if (!scene.view.entities[handle]) this.#cards.delete(handle);
    const rivals = scene.rivals.map((seat) => this.#seat(scene, seat));
    const middle = this.#middle(scene);
    // Seats at the sides leave no width for a row.
    const needsWidth = scene.layout.piles.some(
      (it) => it.place === "front" || (it.place === "middle" && it.style === "row"),
    );
    const isRound = rivals.length === 3 && !needsWidth;
    this.element.classList.toggle("round", isRound);
    this.element.classList.toggle("crowded", rivals.length > 1);
    fill(
      this.element,
      this.boxes.take("rivals", rivals),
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
    this.boxes.clear();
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
    const { boxes } = this;
    const own = scene.layout.piles.filter((it) => !it.shared && it.style !== "slots");
    /** @type {(place: string) => HTMLElement[]} */
    const piles = (place) =>
      own
        .filter((it) => it.place === place)
        .map((it) => drawPile(this, scene, scene.playerAt(seat), it));
    const isHome = seat === scene.home;
    const beside = boxes.take("beside", [piles("back"), piles("stage")]);
    const aside = boxes.take("aside", [!isHome && piles("hand"), piles("side")]);
    const named = { role: "region", "aria-label": scene.seatName(seat) };
    return boxes.take(
      isHome ? "seat home" : "seat rival",
      [drawPlate(scene, seat), beside, aside],
      named,
    );
  }

  /** @param {Scene} scene */
  #hands(scene) {
    const hands = scene.layout.piles.filter((it) => it.place === "hand" && !it.shared);
    const zones = hands.map((it) => this.#zone(scene, scene.playerAt(scene.home), it, false));
    return hands.length > 0 && this.boxes.take("hands", zones);
  }

  /** The players' front piles, and between or beside them what is shared. @param {Scene} scene */
  #middle(scene) {
    const { boxes } = this;
    const placed = scene.layout.piles.filter((it) => it.place !== "nowhere");
    const slotted = placed.filter((it) => it.style === "slots");
    const inLanes = slotted.flatMap((it) => [it.name, it.slots]);
    const loose = placed.filter((it) => !inLanes.includes(it.name));
    const fronts = loose.filter((it) => !it.shared && ["front", "middle"].includes(it.place));
    /** @type {(pile: PileHint) => Row[]} */
    const rowsOf = (pile) =>
      pile.apart ? [false, true].map((isBehind) => ({ ...pile, isBehind })) : [pile];
    const rows = fronts.flatMap(rowsOf);
    /** @type {(seats: number[], pile: Row) => HTMLElement | false} */
    const rank = (seats, pile) => {
      const isLabelled = pile.size === "card" || fronts.length > 1;
      const zones = seats.map((it) => this.#zone(scene, scene.playerAt(it), pile, isLabelled));
      return seats.length > 0 && boxes.take(pile.isBehind ? "rank behind" : "rank", zones);
    };
    const far = rows.toReversed().map((it) => rank(scene.rivals, it));
    const near = rows.map((it) => rank([scene.home], it));
    const shared = loose.filter((it) => it.shared);
    const common = this.#common(scene, shared);
    const lanes = slotted.map((it) => drawSlots(this, scene, it));
    if (lanes.length === 0) return boxes.take("middle", [far, common || (far[0] && h("hr")), near]);
    return boxes.take("middle laned", [boxes.take("field-of-play", [far, lanes, near]), common]);
  }

  /**
   * @param {Scene} scene
   * @param {PileHint[]} piles
   */
  #common(scene, piles) {
    const { game } = scene.view;
    const spread = piles.filter((it) => it.style !== "stack");
    const stacked = piles.filter((it) => it.style === "stack");
    const zones = spread.map((it) => this.#zone(scene, game, it, it.style !== "ring"));
    const stacks = stacked.map((it) => drawPile(this, scene, game, it));
    const meters = drawMeters(scene, game, "table");
    const extras = (stacks.length > 0 || meters) && this.boxes.take("extras", [meters, stacks]);
    return (zones.length > 0 || extras) && this.boxes.take("common", [zones, extras]);
  }

  /**
   * The room that a pile's cards are sized to fit.
   * @param {Scene} scene
   * @param {number} owner
   * @param {PileHint} hint
   * @param {boolean} isLabelled
   */
  #zone(scene, owner, hint, isLabelled) {
    const label = isLabelled && h("span", { class: "label", "aria-hidden": "true" }, hint.label);
    const room = this.boxes.take("room", [drawPile(this, scene, owner, hint)]);
    return this.boxes.take(label ? "zone named" : "zone", [label, room]);
  }
}
