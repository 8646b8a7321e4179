// A decision's options, sorted by how a person picks them, and what has been picked up so far.

/** @import { Decision, Option, Ref } from "../link/protocol.js" */
/** @import { Scene } from "./scene.js" */

/**
 * Cards go by a *key*: their handle, or a negative number if they have none.
 * A button with several options, or with a target, leads on to aiming.
 * @typedef {{ key: number | null, options: Option[] }} Held
 */

export class Choice {
  /** @type {Map<number, Option[]>} */
  byCard = new Map();
  /** Actions that belong to no card, by ability. @type {Option[][]} */
  commands;
  /** @type {Map<number, Ref>} */
  refs = new Map();
  /** @type {Held | null} */
  held = null;
  /** @type {Set<number>} */
  marked = new Set();
  /** @type {Option | null} */
  advised = null;

  /**
   * @param {Decision} decision
   * @param {Scene} scene
   */
  constructor({ prompt, options }, scene) {
    this.prompt = prompt;
    this.options = options;
    this.isAction = options.some((it) => it.ability);
    this.hint = scene.layout.questions.find((it) => it.name === prompt);
    this.values = options.filter((it) => !it.ability && it.value !== null);
    this.done = options.find((it) => !it.ability && !it.card && it.value === null);
    const isCommand = (/** @type {Option} */ it) =>
      !!it.ability && (!it.card || scene.isHolder(it.card.handle));
    this.commands = byAbility(options.filter(isCommand));
    for (const option of options) {
      if (option.target) this.refs.set(this.keyOf(option, "target"), option.target);
      if (!option.card || isCommand(option)) continue;
      const key = this.keyOf(option, "card");
      this.refs.set(key, option.card);
      this.byCard.set(key, [...(this.byCard.get(key) ?? []), option]);
    }
    this.isSeveral = this.hint?.style === "several" && this.byCard.size > 0 && !this.isAction;
  }

  /**
   * @param {Option} option
   * @param {"card" | "target"} role
   */
  keyOf(option, role) {
    return option[role]?.handle ?? -(2 * this.options.indexOf(option) + (role === "card" ? 1 : 2));
  }

  /** The held card's abilities, each with its options. */
  get abilities() {
    return byAbility(this.held?.options ?? []);
  }

  /** What the held card can be aimed at, once it is clear which ability is meant. */
  get targets() {
    const [only = [], ...others] = this.abilities;
    const aimed = others.length > 0 ? [] : only.filter((it) => it.target);
    return new Map(aimed.map((it) => [this.keyOf(it, "target"), it]));
  }

  /** The one way to use the held card that needs nothing more, if there is just one. */
  get plain() {
    return this.abilities.length === 1 ? this.held?.options.find((it) => !it.target) : undefined;
  }

  /** How many cards may be marked. */
  get most() {
    return Math.min(this.hint?.most ?? Infinity, this.byCard.size);
  }

  get isReady() {
    return !!this.done || this.marked.size >= Math.min(this.hint?.fewest || 1, this.most);
  }

  /** Marking one too many unmarks the oldest. @param {number} key */
  toggle(key) {
    if (!this.marked.delete(key)) this.marked.add(key);
    this.marked = new Set([...this.marked].slice(-this.most));
  }
}

/** @param {Option[]} options */
function byAbility(options) {
  const abilities = [...new Set(options.map((it) => it.ability))];
  return abilities.map((ability) => options.filter((it) => it.ability === ability));
}
