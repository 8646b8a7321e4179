// Keeps the table in step with the game: plays each update in turn, then shows what is to be done.

import { openTools } from "../host/tools.js";
import { tuningDialog } from "../host/tuning.js";
import { recall, rememberEntry } from "../link/memory.js";
import { isRefusal } from "../link/server.js";
import { button } from "../ui/controls.js";
import { closeDialogs } from "../ui/dialogs.js";
import { fill } from "../ui/dom.js";
import { attempt, toast } from "../ui/notices.js";
import { Input } from "./input.js";
import { handOver, showResult, waitingRoom } from "./interludes.js";
import { Playback } from "./playback.js";
import { Timeline } from "./timeline.js";

/** @import { Update, View } from "../link/protocol.js" */
/** @import { Parts } from "./screen.js" */
/** @import { Sitting } from "./sitting.js" */

/** A watcher's table hurries when it is this many decisions behind. */
const BACKLOG = 3;

export class Director {
  isPlaying = false;
  /** @type {(() => Promise<void>)[]} */
  #jobs = [];
  #isActing = false;
  /** The view that the next update's steps start from. @type {View | null} */
  #reached;
  /** On a shared device: nobody has taken it up yet, so it shows nothing. */
  #isCovered;
  /** @type {Timeline | null} */
  #timeline = null;
  #heraldedTurn = -1;
  #skipButton = button("Skip", () => this.playback.skip(), { icon: "skip", look: "skipper" });
  #signal;

  /**
   * @param {Sitting} sitting
   * @param {Parts} parts
   * @param {AbortSignal} signal
   */
  constructor(sitting, parts, signal) {
    this.sitting = sitting;
    this.parts = parts;
    this.#signal = signal;
    this.playback = new Playback(parts.board, parts.journal);
    this.input = new Input(this);
    this.#reached = sitting.state.view;
    this.#isCovered = sitting.isShared && sitting.state.table.stage !== "over";
  }

  start() {
    const { sitting } = this;
    const { server } = sitting;
    const signal = this.#signal;
    const isOurs = (/** @type {{ game: string }} */ push) => push.game === sitting.state.game;
    server.on("update", (update) => isOurs(update) && this.#hear(update), signal);
    server.on("table", (push) => isOurs(push) && this.#seatsChanged(push.table), signal);
    server.on("lost", () => this.#rest(), signal);
    server.on("restored", () => this.#enqueue(() => this.#return()), signal);
    signal.addEventListener("abort", () => this.playback.skip());
    // What happened while the page was out of sight was not shown.
    document.addEventListener(
      "visibilitychange",
      () => !document.hidden && this.#hasMissed && this.#enqueue(() => this.#catchUp(false)),
      { signal },
    );
    this.parts.top.show(sitting);
    this.#enqueue(() => this.#catchUp());
  }

  /** Locks the input while decisions are on their way. @param {() => Promise<void>} send */
  async act(send) {
    if (this.#isActing || this.isPlaying) return;
    this.#isActing = true;
    this.#lock();
    await attempt(send);
    this.#isActing = false;
    this.#rest();
  }

  /** Goes back to before the others' last turn, and plays it. */
  replay() {
    if (this.isPlaying || this.#isCovered || this.sitting.state.table.stage !== "playing") return;
    this.#enqueue(async () => {
      this.playback.insisting = true;
      if (!(await this.#playLastTurn(false))) toast("There is no turn to replay yet.");
    });
  }

  /** What a host can do to a card from its close-up. @param {number} handle */
  cardTools(handle) {
    const { sitting } = this;
    const card = this.parts.board.scene?.view.entities[handle]?.card;
    if (!sitting.server.welcome.host || !card) return [];
    const tune = button("Tune", () => tuningDialog(sitting.server, card), {
      icon: "sliders",
      look: "small",
    });
    return [
      tune,
      sitting.hasTools &&
        button("Set", () => openTools(sitting, handle), { icon: "tools", look: "small" }),
    ];
  }

  get #seenKey() {
    return `${this.sitting.state.game}:${this.sitting.state.seat}`;
  }

  get #hasMissed() {
    const { at, decision } = this.sitting.state;
    return !!decision && !this.#isCovered && (recall("lastSeen")[this.#seenKey] ?? -1) < at;
  }

  /** @param {Update["table"]} table */
  #seatsChanged(table) {
    this.sitting.state.table = table;
    // Someone's coming or going must not make a player drop the card in their hand.
    if (!this.input.choice?.held && !this.input.choice?.marked.size) this.#rest();
  }

  /** @param {Update} update */
  #hear(update) {
    const { sitting, playback } = this;
    const isUndisturbed = this.#isStillAsked(update);
    sitting.hear(update);
    this.parts.top.show(sitting);
    if (isUndisturbed) return this.#showQuietly();
    this.#enqueue(async () => {
      const [before, { view, by, why, steps }] = [this.#reached, update];
      this.#reached = view;
      if (why === "reload")
        await sitting.refreshCatalogue().then(() => toast("The rules were reloaded."));
      if (!view || this.#isCovered) return;
      const name = sitting.sceneOf(view).seatName(by);
      if (why === "timeout" || why === "concede")
        this.parts.journal.write(
          why === "timeout" ? `${name} ran out of time` : `${name} conceded`,
          "action",
        );
      if (!steps) this.parts.journal.renumber();
      if (by !== update.seat) this.#narrate(by === null ? "" : name);
      else playback.onLine = () => {};
      playback.haste = update.seat === null ? 1 + Math.floor(this.#jobs.length / BACKLOG) : 1;
      await playback.play(before ?? view, { by, steps, view }, (it) => sitting.sceneOf(it), true);
    });
  }

  /** Whether it is only another's answer to a simultaneous question. @param {Update} update */
  #isStillAsked({ by, seat, why, decision }) {
    const { choice } = this.input;
    return (
      !!choice?.hint?.simultaneous &&
      by !== seat &&
      (why === "decision" || why === "early") &&
      JSON.stringify(decision) === JSON.stringify(this.sitting.state.decision)
    );
  }

  /** Keeps what the player has picked up or marked. */
  #showQuietly() {
    const { sitting, parts } = this;
    const scene = sitting.present();
    this.#reached = sitting.state.view;
    parts.table.dataset["at"] = String(sitting.state.at);
    rememberEntry("lastSeen", this.#seenKey, sitting.state.at);
    if (scene) parts.board.show(scene);
    this.input.showAgain();
  }

  /** @param {string} title */
  #narrate(title) {
    if (!title) return;
    this.playback.onLine = (detail) =>
      this.parts.bar.show({ title, detail, buttons: [this.#skipButton] });
    this.playback.onLine("");
  }

  /** @param {() => Promise<void>} job */
  async #enqueue(job) {
    this.#jobs.push(job);
    if (this.isPlaying) return;
    this.isPlaying = true;
    this.#lock();
    for (let next; !this.#signal.aborted && (next = this.#jobs.shift());) {
      await attempt(() =>
        next().catch((error) => isRefusal(error, "offline") || Promise.reject(error)),
      );
      this.playback.insisting = false;
      this.parts.table.classList.remove("replaying");
    }
    this.isPlaying = false;
    this.#rest();
  }

  #lock() {
    this.parts.table.dataset["state"] = "busy";
    this.input.offer(null);
    for (const it of this.parts.bar.element.querySelectorAll(".bar-buttons button:not(.skipper)"))
      it.setAttribute("disabled", "");
  }

  async #return() {
    try {
      await this.sitting.sitAgain();
    } catch (error) {
      if (!isRefusal(error, "forbidden")) throw error;
      // The game has gone meanwhile. Opening its address again says so.
      dispatchEvent(new Event("hashchange"));
      return;
    }
    this.#leap();
    await this.sitting.refreshCatalogue();
    await this.#catchUp();
  }

  /** After sitting down again, what was waiting to be shown belongs to the past. */
  #leap() {
    this.#jobs = [];
    this.#reached = this.sitting.state.view;
    this.parts.journal.renumber();
  }

  async #catchUp(isNews = true) {
    if (this.#hasMissed) await this.#playLastTurn(isNews);
  }

  /** @param {boolean} isNews */
  async #playLastTurn(isNews) {
    const { sitting, playback, parts } = this;
    const { before, frames } = await sitting.server.ask("replay", {});
    if (frames.length === 0) return false;
    playback.skipping = false;
    parts.table.classList.add("replaying");
    parts.board.show(sitting.sceneOf(before));
    parts.journal.renumber();
    this.#narrate("Replay");
    await playback.pause(500);
    let view = before;
    for (const frame of frames) {
      await playback.play(view, frame, (it) => sitting.sceneOf(it), isNews);
      view = frame.view;
    }
    parts.journal.renumber();
    return true;
  }

  /** @param {number} seat */
  #takeDevice(seat) {
    this.#enqueue(async () => {
      await this.sitting.sitAgain(seat);
      this.#leap();
      this.#isCovered = false;
      this.parts.cover.replaceChildren();
      await this.#catchUp();
    });
  }

  #rest() {
    if (this.isPlaying || this.#isActing || this.#signal.aborted) return;
    const { sitting, parts } = this;
    const { at, table, seat, decision } = sitting.state;
    const [scene, wanted] = [sitting.present(), sitting.wantedHere];
    // A skip lasts until the others have finished, however their decisions are spaced.
    if (decision || seat === null || table.stage !== "playing" || wanted !== null)
      this.playback.skipping = false;
    this.#isCovered =
      table.stage !== "over" && (this.#isCovered || (wanted !== null && wanted !== seat));
    parts.top.show(sitting);
    parts.table.dataset["at"] = String(at);
    if (!scene || this.#isCovered) return this.#cover(wanted);
    fill(parts.cover);
    if (table.stage === "over") return this.#finish();
    this.#timeline = null;
    parts.board.show(scene);
    const isDeciding = !!decision && sitting.server.online && !table.seats[seat ?? -1]?.conceded;
    parts.table.dataset["state"] = isDeciding ? "deciding" : "waiting";
    this.input.offer(isDeciding ? decision : null);
    if (!document.hidden) rememberEntry("lastSeen", this.#seenKey, at);
    if (!isDeciding) {
      const title = sitting.server.online
        ? `${scene.seatName(scene.view.player)} is deciding…`
        : "Not connected";
      return parts.bar.show({
        title,
        detail: seat === null ? "You are watching." : "",
        tone: "waiting",
      });
    }
    const { turn, active } = scene.view;
    if (
      this.input.choice?.isAction &&
      active === seat &&
      turn !== this.#heraldedTurn &&
      scene.rivals.length === 1
    ) {
      this.playback.herald("Your turn");
      this.#heraldedTurn = turn;
    }
  }

  /** @param {number | null} wanted */
  #cover(wanted) {
    const { sitting, parts } = this;
    const isWaiting = !sitting.state.view;
    if (!isWaiting && parts.board.scene) closeDialogs();
    for (const part of [parts.board, parts.journal, parts.inspector]) part.clear();
    this.input.offer(null);
    parts.bar.show({ title: "" });
    parts.table.dataset["state"] = isWaiting ? "gathering" : "covered";
    const shown = JSON.stringify([
      wanted,
      sitting.state.view?.player,
      sitting.state.table.seats.map((it) => it.taken),
    ]);
    if (parts.cover.hasChildNodes() && parts.cover.dataset["shown"] === shown) return;
    parts.cover.dataset["shown"] = shown;
    fill(
      parts.cover,
      isWaiting
        ? waitingRoom(sitting)
        : handOver(sitting, wanted, (seat) => this.#takeDevice(seat)),
    );
    parts.cover.querySelector("button")?.focus();
  }

  #finish() {
    const { sitting, parts } = this;
    parts.table.dataset["state"] = "over";
    if (this.#timeline) return this.#timeline.show();
    const scene = sitting.present();
    if (scene) parts.board.show(scene);
    this.input.offer(null);
    const timeline = (this.#timeline = new Timeline(sitting, parts, this.playback, this.#signal));
    showResult(sitting, timeline);
    attempt(() => timeline.load());
  }
}
