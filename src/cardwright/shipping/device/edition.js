// One export's rules, with all that the table works out from them.

import { Rules } from "../js/game.js";
import { at } from "../js/machine.js";
import { tuningFor } from "../js/settings.js";
import { filled, valueOf } from "./wording.js";

/** @import { Catalogue } from "../static/link/protocol.js" */
/** @import { Settings } from "../js/settings.js" */
/** @import { Mind } from "./thinking.js" */
/**
 * @typedef {{ cards: string[], headings: [string, string][], title: string }} ReadDeck
 * @typedef {{ key: string, catalogue: Omit<Catalogue, "cards">, decks: Record<string, ReadDeck>,
 *   bots: Record<string, Mind>, stand_in: string, hint: Mind }} Description
 * @typedef {{ module: ArrayBuffer, description: Description }} StoredEdition
 */

export class Edition {
  /**
   * @param {StoredEdition} stored
   * @param {Record<string, string>} art Today's, so that an older game still gets its pictures.
   */
  static async load(stored, art) {
    return new Edition(stored, await Rules.load(stored.module), art);
  }

  /**
   * @param {StoredEdition} stored
   * @param {Rules} rules
   * @param {Record<string, string>} art
   */
  constructor(stored, rules, art) {
    this.stored = stored;
    this.description = stored.description;
    this.rules = rules;
    this.manifest = rules.manifest;
    this.art = art;
    this.layout = this.description.catalogue.layout;
    this.bots = new Map(Object.entries(this.description.bots));
  }

  /** @param {Settings} settings */
  values(settings) {
    const values = this.manifest.settings.map((it) => it.value);
    for (const [index, value] of tuningFor(this.manifest, settings)) values[index] = value;
    return values;
  }

  /**
   * A setting's value, if there is one of that name.
   * @param {unknown} name
   * @param {number[]} values
   */
  setting(name, values) {
    return values[this.manifest.settings.findIndex((it) => it.name === name)];
  }

  /**
   * @param {Settings} settings
   * @returns {Catalogue}
   */
  catalogue(settings) {
    const values = this.values(settings);
    const rank = (/** @type {{ declared?: boolean }} */ it) => Number(it.declared ?? true);
    const cards = this.manifest.cards
      .toSorted((a, b) => rank(a) - rank(b))
      .map(({ name, title, tags, fields = {}, text = "", flavour = "", art = "", ...flags }) => {
        const numbers = Object.entries(fields).map(([key, mark]) => [key, valueOf(mark, values)]);
        const card = {
          name: title,
          tags: [...new Set(tags)],
          fields: Object.fromEntries(numbers),
          text: filled(text, values),
          flavour,
          art: Object.hasOwn(this.art, art) ? this.art[art] : null,
          listed: (flags.listed ?? true) && (flags.declared ?? true),
        };
        return [name, card];
      });
    const questions = this.layout.questions.map((question, place) => {
      /** @type {{ fewest?: unknown, most?: unknown }} */
      const hint = at(this.manifest.layout["questions"], place);
      const [fewest, most] = [hint.fewest, hint.most].map((it) => this.setting(it, values));
      return { ...question, fewest: fewest ?? question.fewest, most: most ?? question.most };
    });
    const layout = { ...this.layout, questions };
    return { ...this.description.catalogue, layout, cards: Object.fromEntries(cards) };
  }

  /** @param {string} reason */
  reasonText(reason) {
    return this.layout.reasons[reason] ?? reason;
  }
}
