// Turns taps, drops and keys into decisions.

import { isRefusal } from "../link/server.js";
import { button, iconButton } from "../ui/controls.js";
import { openDialog } from "../ui/dialogs.js";
import { all, h } from "../ui/dom.js";
import { attempt } from "../ui/notices.js";
import { Choice } from "./choice.js";
import { light, openGaps } from "./lights.js";
import { promptFor } from "./prompts.js";
import { distinctNames, tellOption } from "./telling.js";

/** @import { Decision, Option } from "../link/protocol.js" */
/** @import { Held } from "./choice.js" */
/** @import { Director } from "./director.js" */

/** Up to this many cards to mark are shown large, in the tray, even if they are on the table. */
const MARKED_IN_TRAY = 5;

export class Input {
  /** @type {Choice | null} */
  choice = null;
  /** @type {number | null} */
  #inspected = null;
  /**
   * Why the last card that was tried cannot be used.
   * @type {{ title: string, detail: string } | null}
   */
  #refusal = null;
  /**
   * Where the held card was dropped, in case the rules ask for its position.
   * @type {Map<string, number>}
   */
  #droppedAt = new Map();
  #hasGaps = false;
  #director;
  #parts;

  /** @param {Director} director */
  constructor(director) {
    this.#director = director;
    this.#parts = director.parts;
  }

  /** @param {Decision | null} decision Nothing locks the input. */
  offer(decision) {
    const { board } = this.#parts;
    this.choice = decision && board.scene && new Choice(decision, board.scene);
    this.#parts.tray.hide();
    this.#hasGaps = !!this.choice && openGaps(board, this.choice, (option) => this.commit(option));
    this.release();
  }

  /** After the board has been drawn anew. */
  showAgain() {
    this.#show();
  }

  get asker() {
    return this.#parts.board.scene?.faceOfRef(this.#director.sitting.asker);
  }

  get hasUnseenActions() {
    return (
      !!this.choice?.isAction &&
      [...this.choice.byCard.keys()].some((key) => !this.#parts.board.find(key))
    );
  }

  release() {
    if (this.choice) this.choice.held = this.choice.advised = null;
    this.#inspected = this.#refusal = null;
    this.#droppedAt.clear();
    this.#show();
  }

  /**
   * @param {number[]} keys The card, and then what it lies in.
   * @param {boolean} isPrecise A mouse or a key has shown the card already, so one press is enough.
   */
  tap(keys, isPrecise) {
    const { choice } = this;
    const [innermost] = keys;
    if (innermost === undefined) return this.release();
    const aimed = keys.map((it) => choice?.targets.get(it)).find(Boolean);
    if (aimed) return this.commit(aimed);
    const key = keys.find((it) => choice?.byCard.has(it));
    if (!choice || key === undefined) return this.#tapUnlit(innermost);
    if (choice.isSeveral) {
      choice.toggle(key);
      return this.release();
    }
    if (choice.held?.key === key) return choice.plain ? this.commit(choice.plain) : this.release();
    const isInPlay =
      !choice.isAction &&
      !all(this.#parts.table, `:is(.hands, .tray, .common) [data-handle="${key}"]`)[0];
    return this.take({ key, options: choice.byCard.get(key) ?? [] }, isPrecise || isInPlay);
  }

  /**
   * Picks up a card or a command.
   * @param {Held} held
   * @param {boolean} atOnce Whether to go ahead if nothing is left to choose.
   */
  take(held, atOnce) {
    const [only, ...others] = held.options;
    if (!this.choice || !only) return;
    if (atOnce && others.length === 0 && !only.target) return this.commit(only);
    Object.assign(this.choice, { held, advised: null });
    this.#inspected = this.#refusal = null;
    this.#show();
    return undefined;
  }

  /**
   * @param {number[]} keys What lies under the dragged card.
   * @param {boolean} hasLeft Whether it has been taken well away from where it lay.
   * @param {Map<string, number>} positions By pile, its place among the player's cards there.
   */
  drop(keys, hasLeft, positions) {
    const { choice } = this;
    const aimed = keys.map((it) => choice?.targets.get(it)).find(Boolean);
    if (!choice?.held || !(aimed || hasLeft)) return this.release();
    const option = aimed ?? choice.plain;
    if (!aimed) this.#droppedAt = positions;
    if (option) return this.commit(option);
    return keys[0] === undefined || choice.targets.size === 0
      ? this.#show()
      : this.#explain(choice.held.key, keys[0]);
  }

  /** Shows a card's close-up, and does nothing else. @param {number} key */
  inspect(key) {
    this.#inspected = key;
    this.#show();
  }

  /** @param {number} key */
  preview(key) {
    const face = this.#faceOf(key);
    if (face) this.#parts.inspector.preview(face);
  }

  /** @param {Option} option */
  commit(option) {
    const { sitting } = this.#director;
    const droppedAt = new Map(this.#droppedAt);
    return this.#director.act(async () => {
      await sitting.decide(option);
      const next = sitting.state.decision;
      const hint = sitting.catalogue.layout.questions.find(
        (it) => it.name === next?.prompt && it.style === "position",
      );
      const place = hint && next?.options.find((it) => it.value === droppedAt.get(hint.pile ?? ""));
      if (place) await sitting.decide(place);
    });
  }

  /** The rules take the marked cards one at a time, for as long as they ask the same question. */
  commitMarked() {
    const { sitting } = this.#director;
    const { choice } = this;
    if (!choice) return undefined;
    const refs = [...choice.marked].map((key) => choice.refs.get(key));
    return this.#director.act(async () => {
      let left = choice.options.filter((it) => it.card).length;
      for (const ref of [...refs, null]) {
        const { prompt, options = [] } = sitting.state.decision ?? {};
        const isSameQuestion =
          prompt === choice.prompt && options.filter((it) => it.card).length === left--;
        const option = options.find((it) =>
          ref ? it.card?.handle === ref.handle && it.card.card === ref.card : !it.card,
        );
        if (!isSameQuestion || !option) return;
        await sitting.decide(option);
      }
    });
  }

  async hint() {
    const { choice } = this;
    const { server, state } = this.#director.sitting;
    if (!choice) return;
    this.#hintButton.disabled = true;
    try {
      const { advice } = await server.ask("hint", { at: state.at });
      if (choice !== this.choice) return;
      this.release();
      choice.advised = choice.options.find((it) => it.text === advice[0]?.option) ?? null;
      this.#show();
    } catch (error) {
      if (!isRefusal(error, "stale")) throw error;
    } finally {
      this.#hintButton.disabled = false;
    }
  }

  /** Every option as a line of text, which some people, and some screen readers, like better. */
  listMoves() {
    const { choice } = this;
    const { scene } = this.#parts.board;
    if (!choice || !scene) return;
    const pick = (/** @type {Option} */ option) => (
      dialog.close(),
      choice === this.choice && this.commit(option)
    );
    const nameOf = distinctNames(scene, choice.options);
    const dialog = openDialog(
      choice.prompt || "All moves",
      h(
        "div",
        "menu",
        choice.options.map((it) => button(tellOption(scene, it, nameOf), () => pick(it))),
      ),
    );
  }

  #hintButton = iconButton("hint", "Hint", () => this.hint(), { "aria-keyshortcuts": "H" });

  /** @param {number} key */
  #faceOf(key) {
    const { scene } = this.#parts.board;
    return scene?.face(key) ?? scene?.faceOfRef(this.choice?.refs.get(key) ?? null);
  }

  /** @param {number} key */
  #tapUnlit(key) {
    const { choice } = this;
    if (choice?.held?.key && choice.targets.size > 0 && choice.held.key !== key)
      return this.#explain(choice.held.key, key);
    const wasInspected = this.#inspected === key;
    this.release();
    if (wasInspected || !this.#faceOf(key)) return undefined;
    this.inspect(key);
    return choice ? this.#explain(key) : undefined;
  }

  /**
   * @param {number | null} card
   * @param {number} [target]
   */
  #explain(card, target) {
    const { choice } = this;
    const { scene } = this.#parts.board;
    if (!choice || !scene || card === null || card < 0) return undefined;
    const [held, inspected] = [choice.held, this.#inspected];
    return attempt(async () => {
      const { reasons } = choice.isAction
        ? await this.#director.sitting.server.ask("why", { card, ...(target && { target }) })
        : { reasons: [] };
      if (choice !== this.choice || held !== choice.held || inspected !== this.#inspected) return;
      const seat = scene.view.entities[card]?.seat ?? null;
      const isOwn = seat === null || seat === scene.seat;
      const fallback = target
        ? "It is no target for that."
        : choice.isAction
          ? ""
          : "It cannot be chosen now.";
      const detail = (isOwn && reasons[0]?.message) || fallback;
      this.#refusal = detail ? { title: scene.nameOfHandle(target ?? card), detail } : null;
      this.#show();
    });
  }

  #show() {
    const { table, board, tray, bar, inspector } = this.#parts;
    const { choice } = this;
    const { scene } = board;
    if (choice && scene) {
      const picked = choice.isAction ? [...choice.targets.keys()] : [...choice.byCard.keys()];
      const inTray =
        picked.some((key) => !board.find(key)) ||
        (choice.isSeveral && picked.length <= MARKED_IN_TRAY);
      tray.show(scene, choice, inTray ? picked : [], this.#hasGaps ? [] : choice.values, (option) =>
        this.commit(option),
      );
      const refusal = this.#refusal && { ...this.#refusal, tone: "refusal" };
      bar.show({
        ...promptFor(scene, choice, this),
        ...refusal,
        tools: [!choice.held && this.#hintButton],
      });
      for (const gap of all(board.element, ".gap"))
        gap.classList.toggle("advised", gap.dataset["value"] === String(choice.advised?.value));
    }
    light(table, choice, this.#inspected);
    table.dispatchEvent(new Event("prompted"));
    const key = this.#inspected ?? (choice?.targets.size ? null : (choice?.held?.key ?? null));
    const face = key === null ? null : this.#faceOf(key);
    if (key === null || !face) return inspector.unpin();
    inspector.pin(face, all(table, `[data-handle="${key}"]`).at(-1), this.#director.cardTools(key));
  }
}
