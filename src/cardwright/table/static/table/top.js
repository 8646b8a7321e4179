// The strip along the top: the way out, the turn, the clock and the menu.

import { fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { announce } from "../ui/notices.js";

/** @import { Sitting } from "./sitting.js" */

const URGENT_SECONDS = 15;

export class Top {
  #turn = h("p", "turn");
  #clock = h("p", { class: "clock", role: "timer", hidden: true });
  tools = h("div", "top-tools");
  element;
  #tick = () => {};

  /**
   * @param {Sitting} sitting
   * @param {AbortSignal} signal
   */
  constructor(sitting, signal) {
    const back =
      sitting.server.welcome.host &&
      h("a", { class: "icon-button", href: "#", "aria-label": "Back to the lobby" }, icon("back"));
    const title = h("div", "top-title", h("h1", {}, sitting.catalogue.layout.title), this.#turn);
    this.element = h("header", "top", back, title, this.#clock, this.tools);
    const timer = setInterval(() => this.#tick(), 250);
    signal.addEventListener("abort", () => clearInterval(timer));
  }

  /** @param {Sitting} sitting */
  show({ state: { view, table, clock, seat }, heardAt }) {
    const stage = table.stage === "over" ? "Finished" : view?.turn ? `Turn ${view.turn}` : "";
    fill(
      this.#turn,
      [stage, table.sandbox && "Sandbox", table.watchers > 0 && `${table.watchers} watching`]
        .filter(Boolean)
        .join(" · "),
    );
    this.#clock.hidden = !clock;
    this.#tick = () => {
      if (!clock) return;
      const left = Math.max(0, Math.ceil(clock.left - (performance.now() - heardAt) / 1000));
      const text = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
      const isUrgent = left <= URGENT_SECONDS && clock.seat === seat;
      if (isUrgent && !this.#clock.matches(".urgent")) announce(`${left} seconds left`);
      this.#clock.className = `clock ${clock.seat === seat ? "own" : ""} ${isUrgent ? "urgent" : ""}`;
      this.#clock.ariaLabel = `Time left for ${table.seats[clock.seat]?.name}`;
      if (this.#clock.textContent !== text) fill(this.#clock, icon("clock"), text);
    };
    this.#tick();
  }
}
