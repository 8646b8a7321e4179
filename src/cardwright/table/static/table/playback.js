// Plays a decision's steps on the table, in beats that a person can follow.

import { recall } from "../link/memory.js";
import { follow } from "./follow.js";
import { Motion } from "./motion.js";
import { tellEvent } from "./telling.js";

/** @import { Frame, GameEvent, Movement, Step, View } from "../link/protocol.js" */
/** @import { Board } from "./board.js" */
/** @import { Journal } from "./journal.js" */
/** @import { Scene } from "./scene.js" */

/** In milliseconds, at the normal pace. */
const BEATS = {
  move: 340,
  linger: 520,
  strike: 520,
  float: 1000,
  show: 1250,
  banner: 1100,
  breath: 260,
};
const RATES = { normal: 1, fast: 2.2, instant: Infinity };

export class Playback {
  /** Until it is cleared, steps are taken without a pause. */
  skipping = false;
  /** A replay that was asked for is shown, even to one who has turned animations off. */
  insisting = false;
  /** Above 1 when the table has fallen behind the game. */
  haste = 1;
  /** @type {(line: string) => void} */
  onLine = () => {};
  #wake = () => {};
  #board;
  #journal;
  /** @type {Movement[]} */
  #movements = [];
  /** Cards whose latest change has not been seen yet. */
  #touched = new Set();
  /** @type {GameEvent | null} */
  #action = null;
  #isStale = false;
  #linger = 0;
  /** An attacker is on its way back, and cannot be measured until it is there. */
  #isRecoiling = false;

  /**
   * @param {Board} board
   * @param {Journal} journal
   */
  constructor(board, journal) {
    this.#board = board;
    this.#journal = journal;
    this.motion = new Motion(board);
  }

  skip() {
    this.skipping = true;
    this.motion.stop();
    this.#wake();
  }

  get #rate() {
    const rate = RATES[recall("pace")] ?? 1;
    return this.skipping || document.hidden
      ? Infinity
      : (this.insisting ? Math.min(rate, RATES.fast) : rate) * this.haste;
  }

  /** @param {number} milliseconds */
  async pause(milliseconds) {
    if (this.#rate === Infinity || milliseconds === 0) return;
    await new Promise((resolve) => {
      this.#wake = () => resolve(null);
      setTimeout(resolve, milliseconds / this.#rate);
    });
  }

  /**
   * @param {View} before
   * @param {Frame} frame
   * @param {(view: View) => Scene} sceneOf
   * @param {boolean} isNews Whether it goes into the journal.
   */
  async play(before, { by, steps, view: after }, sceneOf, isNews) {
    const view = structuredClone(before);
    const flush = () => this.#flush(() => sceneOf(structuredClone(view)));
    // This one only names things, and so may share the view as it changes.
    const naming = sceneOf(view);
    const isOwn = by !== null && by === naming.seat && !this.insisting;
    for (const step of steps ?? []) {
      if (step.kind === "event") {
        await this.#event(step, naming, flush, isOwn, isNews);
        continue;
      }
      if (this.#hidesSomething(step, naming)) {
        this.#linger = Math.max(this.#linger, isOwn && step.kind !== "moved" ? 0 : BEATS.linger);
        await flush();
      }
      this.#note(step);
      follow(view, step);
      if (step.kind === "turn") this.#turn(naming, isNews);
    }
    this.#isStale = true;
    await this.#flush(() => sceneOf(after));
    if (!isOwn && steps?.length) await this.pause(BEATS.breath);
  }

  /**
   * Whether a step would take away a card that has only just come, or been hurt.
   * @param {Step} step
   * @param {Scene} scene
   */
  #hidesSomething(step, scene) {
    if (step.kind !== "moved" && step.kind !== "removed") return false;
    const { place = "nowhere", style } = scene.pileHint(step.origin?.pile) ?? {};
    if (place === "nowhere" || place === "hand" || style === "stack") return false;
    // A whole trick leaves together, and must be seen whole first.
    const hasJustGrown = this.#movements.some(
      (it) => it.place?.pile === step.origin?.pile && it.place?.owner === step.origin?.owner,
    );
    return hasJustGrown || this.#touched.has(step.subject?.handle);
  }

  /** @param {Step} step */
  #note(step) {
    this.#isStale = true;
    if (step.kind === "moved" || step.kind === "made" || step.kind === "removed")
      this.#movements.push(step);
    else if (step.kind === "field" && this.#linger > 0) this.#touched.add(step.subject.handle);
  }

  /** @param {() => Scene} scene */
  async #flush(scene) {
    if (this.#isRecoiling) await this.pause(BEATS.strike / 2);
    this.#isRecoiling = false;
    const [movements, linger, rate] = [this.#movements, this.#linger, this.#rate];
    this.#movements = [];
    this.#linger = 0;
    this.#touched.clear();
    if (rate === Infinity || !this.#isStale) return;
    this.#isStale = false;
    const changed = this.motion.rearrange(
      () => this.#board.show(scene()),
      movements,
      BEATS.move / rate,
    );
    await this.pause((changed ? BEATS.move : 0) + linger);
  }

  /**
   * @param {Scene} scene
   * @param {boolean} isNews
   */
  #turn(scene, isNews) {
    const { turn, active } = scene.view;
    if (isNews)
      this.#journal.write(
        `Turn ${turn}${active === null ? "" : ` · ${scene.seatName(active)}`}`,
        "turn",
      );
  }

  /**
   * @param {GameEvent} event
   * @param {Scene} scene
   * @param {() => Promise<void>} flush
   * @param {boolean} isOwn
   * @param {boolean} isNews
   */
  async #event(event, scene, flush, isOwn, isNews) {
    const { events } = scene.layout;
    const line = tellEvent(scene, event);
    const isAction = event.name === "Acted";
    const hint = events.find((it) => it.name === event.name);
    // The action's own line has named the card that it plays.
    const { position, source } = this.#action ?? {};
    const isEcho =
      hint?.style === "show" &&
      event.cause === position &&
      (!source?.card || source.handle === event.subject?.handle);
    if (isAction) this.#action = event;
    if (line && isNews && !isEcho)
      this.#journal.write(line, isAction ? "action" : "effect", event.position);
    if (this.#rate === Infinity || event.cancelled) return;
    const showsActions = isAction && !events.some((it) => it.style === "show");
    const style = showsActions ? "show" : hint?.style;
    if (isAction || style === "strike" || style === "show" || style === "banner") await flush();
    if (line) this.onLine(line);
    if (style === "harm" || style === "help") {
      if (!this.#board.find(event.subject?.handle)) await flush();
      const [subject, amount] = [
        this.#board.find(event.subject?.handle),
        event.values[hint?.amount ?? ""],
      ];
      if (!subject || typeof amount !== "number" || amount === 0) return;
      this.motion.float(
        subject,
        `${style === "harm" ? "−" : "+"}${amount}`,
        style,
        BEATS.float / this.#rate,
      );
      this.#linger = BEATS.breath;
    } else if (style === "strike") {
      const [attacker, victim] = [
        this.#board.find(event.source?.handle),
        this.#board.find(event.subject?.handle),
      ];
      if (!attacker || !victim) return;
      this.motion.lunge(attacker, victim, BEATS.strike / this.#rate);
      await this.pause(BEATS.strike / 2);
      this.#isRecoiling = true;
    } else if (style === "show") {
      const face = scene.faceOfRef(showsActions ? event.source : event.subject);
      const holder =
        scene.view.entities[(showsActions ? event.source : event.subject)?.handle ?? 0]?.seat ??
        scene.seat;
      if (!face || face.rank || (isOwn && holder === scene.seat)) return;
      this.motion.holdUp(face, BEATS.show / this.#rate);
      await this.pause(BEATS.show * 0.9);
    } else if (style === "banner" && line) {
      this.motion.banner(line, BEATS.banner / this.#rate);
      await this.pause(BEATS.banner);
    }
  }

  /** @param {string} text */
  herald(text) {
    if (this.#rate !== Infinity) this.motion.banner(text, BEATS.banner / this.#rate);
  }
}
