// A place at one game: its latest state, and the requests that depend on that.

import { Scene } from "./scene.js";

/** @import { Catalogue, Listing, Option, State, Update, View } from "../link/protocol.js" */
/** @import { Server } from "../link/server.js" */

/**
 * The tokens that this device holds, by seat if there are several. Only a host has the listing.
 * @typedef {{ tokens: (string | undefined)[], listing: Listing | null }} Access
 */

const RULE_EVENTS = ["Acted", "Resolved", "Triggered"];

export class Sitting {
  /** When the state came, by `performance.now`, which is what its clock counts from. */
  heardAt = performance.now();
  #token;

  /**
   * @param {Server} server
   * @param {Access} access
   */
  static async open(server, access) {
    const token = access.tokens.find(Boolean) ?? "";
    let state = await server.ask("sit", { token });
    // The game does not wait while its catalogue is fetched.
    const fetching = new AbortController();
    server.on("update", (update) => (state = update), fetching.signal);
    server.on("table", ({ table }) => (state = { ...state, table }), fetching.signal);
    const catalogue = await server.ask("catalogue", {}).finally(() => fetching.abort());
    return new Sitting(server, access, token, state, catalogue);
  }

  /**
   * @param {Server} server
   * @param {Access} access
   * @param {string} token
   * @param {State} state
   * @param {Catalogue} catalogue
   */
  constructor(server, access, token, state, catalogue) {
    this.server = server;
    this.access = access;
    this.#token = token;
    this.state = state;
    this.catalogue = catalogue;
  }

  /** Whether several people pass this device around. */
  get isShared() {
    return this.access.tokens.filter(Boolean).length > 1;
  }

  get hasTools() {
    return this.server.welcome.host && this.state.table.sandbox;
  }

  /** The seat that has to decide, if it is one of those that share this device. */
  get wantedHere() {
    const seat = this.state.view?.player ?? -1;
    const playing = this.state.table.stage === "playing" && !this.state.table.seats[seat]?.conceded;
    return this.isShared && playing && this.access.tokens[seat] ? seat : null;
  }

  /** The card whose rule was running when this seat's own move led to a question. */
  get asker() {
    const { by, steps, seat } = /** @type {Partial<Update>} */ (this.state);
    const running = steps?.findLast(
      (it) => it.kind === "turn" || (it.kind === "event" && RULE_EVENTS.includes(it.name)),
    );
    return by === seat && running?.kind === "event" ? running.source : null;
  }

  /** @param {State} state */
  hear(state) {
    this.state = state;
    this.heardAt = performance.now();
  }

  /** @param {number} [seat] Another of this device's seats. */
  async sitAgain(seat) {
    const token = this.access.tokens[seat ?? -1] ?? this.#token;
    this.hear(await this.server.ask("sit", { token }));
    this.#token = token;
  }

  async refreshCatalogue() {
    this.catalogue = await this.server.ask("catalogue", {});
  }

  /**
   * @param {View} view
   * @param {number | null} [seat]
   */
  sceneOf(view, seat = this.state.seat) {
    return new Scene(this.catalogue, this.state.table, view, seat);
  }

  present() {
    return this.state.view && this.sceneOf(this.state.view);
  }

  /** @param {Option} option */
  decide(option) {
    return this.server.ask("decide", { at: this.state.at, option: option.text });
  }

  undo() {
    return this.server.ask("undo", { at: this.state.at });
  }
}
