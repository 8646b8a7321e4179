// A finished game, to scrub and step through, as any seat saw it.

import { iconButton, select } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { attempt } from "../ui/notices.js";
import { capitalised } from "../ui/words.js";

/** @import { Point, View } from "../link/protocol.js" */

export class Timeline {
  /** @type {Point[]} */
  #points = [];
  /** What is on the table. @type {{ point: number, seat: number, view: View } | null} */
  #shown = null;
  #isRunning = false;
  #isMoving = false;
  /** @type {HTMLInputElement} */
  #slider = h("input", {
    type: "range",
    min: 0,
    max: 0,
    "aria-label": "Timeline",
    oninput: () => this.#jump(this.#point),
  });
  #caption = h("p", { class: "caption", role: "status" });
  #run = iconButton("play", "Play", () => this.#setRunning(!this.#isRunning));
  #seats;
  #element;

  /**
   * @param {import("./sitting.js").Sitting} sitting
   * @param {import("./screen.js").Parts} parts
   * @param {import("./playback.js").Playback} playback
   * @param {AbortSignal} signal
   */
  constructor(sitting, parts, playback, signal) {
    this.sitting = sitting;
    this.parts = parts;
    this.playback = playback;
    this.signal = signal;
    const { table, seat } = sitting.state;
    const names = table.seats.map(
      (it, place) => /** @type {[string, string]} */ ([String(place), `As ${it.name}`]),
    );
    this.#seats = select(names, String(seat ?? 0), () => this.#jump(this.#point), {
      "aria-label": "Seen by",
    });
    const back = iconButton("back", "Previous decision", () => this.#jump(this.#point - 1));
    const on = iconButton("next", "Next decision", () => this.#jump(this.#point + 1, true));
    this.#element = h(
      "div",
      "timeline",
      this.#caption,
      this.#seats,
      h("div", "transport", back, this.#run, on, this.#slider),
    );
  }

  get #point() {
    return this.#slider.valueAsNumber;
  }

  async load() {
    this.parts.bar.show({ title: "The game is over" });
    this.#points = (await this.sitting.server.ask("timeline", {})).points;
    this.#slider.value = this.#slider.max = String(this.#points.length - 1);
    this.show();
  }

  show() {
    if (this.#points.length === 0) return;
    this.parts.bar.lend(this.#element);
    attempt(() => this.#catchUp(false));
  }

  rewind() {
    this.#slider.focus();
    return this.#jump(0);
  }

  /**
   * @param {number} point
   * @param {boolean} [isAnimated]
   */
  #jump(point, isAnimated = false) {
    this.#setRunning(false);
    this.playback.skip();
    this.#slider.value = String(point);
    return attempt(() => this.#catchUp(isAnimated));
  }

  /** @param {boolean} isRunning */
  #setRunning(isRunning) {
    this.#isRunning = isRunning;
    fill(this.#run, icon(isRunning ? "pause" : "play"));
    this.#run.title = this.#run.ariaLabel = isRunning ? "Pause" : "Play";
    if (!isRunning) return undefined;
    if (this.#point === this.#points.length - 1) this.#slider.value = "0";
    return this.#catchUp(true);
  }

  /**
   * One request at a time, always for where the slider is now, so that scrubbing builds no queue.
   * @param {boolean} isAnimated
   */
  async #catchUp(isAnimated) {
    if (this.#isMoving) return;
    this.#isMoving = true;
    try {
      while (!this.signal.aborted && this.#element.isConnected) {
        const seat = Number(this.#seats.value);
        if (this.#shown?.point === this.#point && this.#shown?.seat === seat) {
          if (!this.#isRunning || this.#point === this.#points.length - 1) break;
          this.#slider.stepUp();
        }
        await this.#move(this.#point, seat, isAnimated || this.#isRunning);
      }
    } finally {
      this.#isMoving = this.playback.skipping = this.playback.insisting = false;
      this.#setRunning(false);
    }
  }

  /**
   * @param {number} point
   * @param {number} seat
   * @param {boolean} isAnimated
   */
  async #move(point, seat, isAnimated) {
    const { sitting, playback } = this;
    const frame = await sitting.server.ask("moment", { point, seat });
    const sceneOf = (/** @type {View} */ view) => sitting.sceneOf(view, seat);
    const { turn = 0, by = null, text = "" } = this.#points[point] ?? {};
    const what = point === 0 ? "The start" : capitalised(text.replace(/#\d+/g, ""));
    const heading = [`Turn ${turn}`, by !== null && sceneOf(frame.view).seatName(by)]
      .filter(Boolean)
      .join(" · ");
    fill(this.#caption, h("strong", {}, heading), " ", what);
    this.#slider.setAttribute("aria-valuetext", `${heading}: ${what}`);
    if (isAnimated && this.#shown?.point === point - 1 && this.#shown.seat === seat) {
      Object.assign(playback, { skipping: false, insisting: true, onLine: () => {} });
      await playback.play(this.#shown.view, frame, sceneOf, false);
    }
    this.parts.board.show(sceneOf(frame.view));
    this.parts.table.dataset["point"] = String(point);
    this.#shown = { point, seat, view: frame.view };
  }
}
