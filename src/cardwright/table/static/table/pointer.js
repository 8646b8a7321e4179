// Mouse and touch: taps, long presses, hovering and dragging.

import { all, h, nearest, svg } from "../ui/dom.js";
import { attempt } from "../ui/notices.js";
import { middleOf } from "./motion.js";

/** @import { Parts } from "./screen.js" */
/** @import { Input } from "./input.js" */

const DRAG_PIXELS = 12;
const LONG_PRESS_MILLISECONDS = 450;

/**
 * The key of the card at an element, and then that of its lane.
 * @param {EventTarget | null} element
 */
function keysAt(element) {
  const keys = [
    nearest(element, "[data-handle]")?.dataset["handle"],
    nearest(element, "[data-lane]")?.dataset["lane"],
  ];
  return keys.filter(Boolean).map(Number);
}

/**
 * @param {Parts} parts
 * @param {Input} input
 * @param {HTMLElement} layer Where a dragged card is drawn.
 * @param {AbortSignal} signal
 */
export function followPointer({ table, board, inspector }, input, layer, signal) {
  /**
   * @type {{ card: HTMLElement, key: number, x: number, y: number, timer: number, drag?: Drag } |
   *   null}
   */
  let press = null;
  let isSpent = false;
  let lastSort = "mouse";

  function end() {
    clearTimeout(press?.timer);
    press?.drag?.end();
    press = null;
  }

  table.addEventListener("pointerdown", (event) => {
    end();
    isSpent = false;
    lastSort = event.pointerType;
    const card = nearest(event.target, ".spot[data-handle]");
    if (!card || event.button !== 0 || !event.isPrimary) return;
    const key = Number(card.dataset["handle"]);
    const hold = () => ((isSpent = true), input.inspect(key));
    const timer = event.pointerType === "mouse" ? 0 : setTimeout(hold, LONG_PRESS_MILLISECONDS);
    press = { card, key, x: event.clientX, y: event.clientY, timer };
  });

  /** @param {PointerEvent} event */
  function moved(event) {
    if (!press || !event.isPrimary) return;
    if (!press.drag && Math.hypot(event.clientX - press.x, event.clientY - press.y) > DRAG_PIXELS) {
      clearTimeout(press.timer);
      const { choice } = input;
      const options = choice?.byCard.get(press.key);
      if (!choice || !options || choice.isSeveral || nearest(press.card, ".tray")) return end();
      if (choice.held?.key !== press.key) input.take({ key: press.key, options }, false);
      const isCarried = choice.targets.size === 0 || !!nearest(press.card, ".hands");
      press.drag = new Drag(table, layer, press.card, isCarried);
    }
    press.drag?.moveTo(event.clientX, event.clientY);
  }

  /** @param {PointerEvent} event */
  function lifted({ clientX: x, clientY: y }) {
    const dragged = press?.drag && press;
    end();
    if (!dragged) return;
    isSpent = true;
    const home = (nearest(dragged.card, ".pile") ?? dragged.card).getBoundingClientRect();
    const hasLeft =
      y < home.top - DRAG_PIXELS ||
      y > home.bottom + DRAG_PIXELS ||
      x < home.left ||
      x > home.right;
    attempt(() =>
      input.drop(keysAt(document.elementFromPoint(x, y)), hasLeft, positionsAt(board, x)),
    );
  }

  addEventListener("pointermove", moved, { signal });
  addEventListener("pointerup", lifted, { signal });
  addEventListener("pointercancel", end, { signal });

  table.addEventListener("click", (event) => {
    const byKey = event.detail === 0;
    if (isSpent && !byKey) return;
    const keys = keysAt(event.target);
    const isControl =
      nearest(event.target, "button, a, select, input, .bar, .top") ||
      !(/** @type {Node} */ (event.target).isConnected);
    if (keys.length > 0 || !isControl)
      attempt(() => input.tap(keys, byKey || lastSort === "mouse"));
  });

  table.addEventListener("contextmenu", (event) => {
    const [key] = keysAt(event.target);
    if (key === undefined) return;
    event.preventDefault();
    if (!press?.drag) input.inspect(key);
  });

  for (const name of ["pointerover", "focusin"]) {
    table.addEventListener(name, (event) => {
      const card = nearest(event.target, ".spot[data-handle]");
      const isTouch =
        event instanceof PointerEvent ? event.pointerType !== "mouse" : lastSort !== "mouse";
      if (isTouch || press?.drag) return;
      if (card) input.preview(Number(card.dataset["handle"]));
      else inspector.endPreview();
    });
  }
}

/**
 * For each of the near player's rows, how many of its cards lie to the left of a point.
 * @param {Parts["board"]} board
 * @param {number} x
 */
function positionsAt(board, x) {
  const { scene } = board;
  if (!scene) return new Map();
  const entries = scene.layout.piles.map(({ name }) => {
    const pile = board.findPile(scene.playerAt(scene.home), name);
    const left = pile
      ? all(pile, ".spot").filter((it) => middleOf(it.getBoundingClientRect()).x < x)
      : [];
    return /** @type {const} */ ([name, left.length]);
  });
  return new Map(entries);
}

/** A card that follows the pointer, or an arrow from one that stays in play. */
class Drag {
  /**
   * @param {HTMLElement} table
   * @param {HTMLElement} layer
   * @param {HTMLElement} card
   * @param {boolean} isCarried
   */
  constructor(table, layer, card, isCarried) {
    this.table = table;
    this.card = card;
    this.start = middleOf(card.getBoundingClientRect());
    this.line = svg("path");
    this.tip = svg("circle", { r: 11 });
    const width = `${Math.min(card.offsetWidth, 120)}px`;
    this.element = isCarried
      ? h(
          "div",
          { class: "ghost carried", "--width": width },
          card.firstElementChild?.cloneNode(true),
        )
      : svg("svg", "arrow", this.line, this.tip);
    layer.append(this.element);
    card.classList.toggle("carried-off", isCarried);
    table.classList.add("dragging");
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  moveTo(x, y) {
    const { start } = this;
    if (this.element instanceof HTMLElement)
      Object.assign(this.element.style, { left: `${x}px`, top: `${y}px` });
    this.line.setAttribute(
      "d",
      `M${start.x} ${start.y}Q${start.x} ${(start.y + y) / 2 - 30} ${x} ${y}`,
    );
    this.tip.setAttribute("transform", `translate(${x} ${y})`);
    const under = nearest(document.elementFromPoint(x, y), ".target:not(.lane-name)");
    for (const it of all(this.table, ".target")) it.classList.toggle("under", it === under);
  }

  end() {
    this.element.remove();
    this.card.classList.remove("carried-off");
    this.table.classList.remove("dragging");
    for (const it of all(this.table, ".under")) it.classList.remove("under");
  }
}
