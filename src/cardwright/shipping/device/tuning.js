// The tuning for the next game. What today's rules do not take is kept, in case they take it again.

import { settingsOf, shown, tuningFor } from "../js/settings.js";
import { Refusal } from "./refusal.js";

/** @import { Manifest } from "../js/machine.js" */
/** @import { Settings } from "../js/settings.js" */

const KEY = "tuning";

export class Tuner {
  #store;
  #manifest;

  /**
   * @param {import("./store.js").Store} store
   * @param {Manifest} manifest
   */
  constructor(store, manifest) {
    this.#store = store;
    this.#manifest = manifest;
  }

  async settings() {
    return (await this.#sorted()).settings;
  }

  /**
   * @param {Settings} values
   * @param {string[] | boolean} reset
   */
  async change(values, reset) {
    /** @type {Settings} */
    let changed;
    try {
      changed = this.#differing(values);
    } catch (error) {
      throw error instanceof RangeError ? new Refusal("input", error.message) : error;
    }
    const named = [...Object.keys(values), ...(Array.isArray(reset) ? reset : [])];
    const dropped = new Set(named.map((it) => it.toLowerCase()));
    await this.#store.commit([KEY], (found) => {
      const stored = Object.entries(reset === true ? {} : (found[0]?.[1] ?? {}));
      const kept = stored.filter(([name]) => !dropped.has(name.toLowerCase()));
      return [[KEY, { ...Object.fromEntries(kept), ...changed }]];
    });
  }

  /** @returns {Promise<import("../static/link/protocol.js").Tuning>} */
  async data() {
    const { settings: tuned, unused } = await this.#sorted();
    const cards = new Set(this.#manifest.cards.map((it) => (it.declared ?? true) && it.name));
    const settings = this.#manifest.settings.map((setting) => {
      const { name, lowest = null, highest = null, choices = [] } = setting;
      const owner = ownerAndNumber(name)[0];
      const value = (Object.hasOwn(tuned, name) ? tuned[name] : null) ?? shown(setting);
      const card = cards.has(owner) ? owner : null;
      return { name, card, value, default: shown(setting), lowest, highest, choices };
    });
    return { settings, unused };
  }

  async file() {
    /** @type {(name: string) => string} */
    const key = (name) => (/^[\x00-\x7f]*$/.test(name) ? name : `"${name}"`);
    const tables = new Map([["", ["tuning-format = 1"]]]);
    for (const [name, value] of Object.entries(await this.settings())) {
      const [owner, number] = ownerAndNumber(name);
      const lines = tables.get(owner) ?? [`[${key(owner)}]`];
      tables.set(owner, [...lines, `${key(number)} = ${JSON.stringify(value)}`]);
    }
    const text = `${[...tables.values()].map((it) => it.join("\n")).join("\n\n")}\n`;
    return { name: `${this.#manifest.name}-tuning.toml`, text };
  }

  /** @param {Settings} settings */
  #differing(settings) {
    return settingsOf(this.#manifest, tuningFor(this.#manifest, settings));
  }

  async #sorted() {
    /** @type {[Settings, Settings]} */
    const [usable, unused] = [{}, {}];
    for (const [name, value] of Object.entries((await this.#store.read(KEY))[0]?.[1] ?? {})) {
      try {
        Object.assign(usable, this.#differing({ [name]: value }));
      } catch {
        unused[name] = value;
      }
    }
    return { settings: this.#differing(usable), unused };
  }
}

/** @type {(name: string) => [string, string]} */
function ownerAndNumber(name) {
  const dot = name.lastIndexOf(".");
  return [name.slice(0, Math.max(dot, 0)), name.slice(dot + 1)];
}
