// Game options and card numbers, set by name.

import { at } from "./machine.js";

/** @import { Manifest, SettingEntry, Tuning } from "./machine.js" */
/** @typedef {Record<string, number | string>} Settings */

const [SMALLEST, LARGEST] = [-(2 ** 31), 2 ** 31 - 1];
const SWITCH_WORDS = new Map(
  Object.entries({ true: "on", yes: "on", 1: "on", false: "off", no: "off", 0: "off" }),
);

/**
 * Throws a `RangeError` for a name or a value that is wrong.
 * @param {Manifest} manifest
 * @param {Record<string, number | string | boolean>} settings
 * @returns {Tuning}
 */
export function tuningFor({ settings: known }, settings) {
  /** @type {Map<number, number>} */
  const changed = new Map();
  for (const [name, value] of Object.entries(settings)) {
    let index = known.findIndex((it) => it.name === name);
    if (index < 0) index = known.findIndex((it) => it.name.toLowerCase() === name.toLowerCase());
    if (index < 0) throw new RangeError(`there is no option or number \`${name}\``);
    changed.set(index, encoded(at(known, index), String(value).trim()));
  }
  const differing = [...changed].filter(([index, value]) => value !== at(known, index).value);
  return differing.sort((a, b) => a[0] - b[0]);
}

/**
 * @param {SettingEntry} setting
 * @param {string} text
 */
function encoded({ name, choices = [], lowest = SMALLEST, highest = LARGEST }, text) {
  const [words, word] = [choices.map((it) => it.toLowerCase()), text.toLowerCase()];
  const choice = words.indexOf(words.join() === "off,on" ? (SWITCH_WORDS.get(word) ?? word) : word);
  if (choice >= 0) return choice;
  if (choices.length > 0 || !/^[-+]?\d+$/.test(text))
    throw new RangeError(`\`${name}\` cannot be \`${text}\``);
  if (Number(text) < lowest || Number(text) > highest)
    throw new RangeError(`${text} is out of range for \`${name}\``);
  return Number(text);
}

/**
 * @param {SettingEntry} setting
 * @param {number} [value]
 */
export function shown(setting, value = setting.value) {
  return setting.choices?.[value] ?? value;
}

/**
 * @param {Manifest} manifest
 * @param {Tuning} tuning
 * @returns {Settings}
 */
export function settingsOf({ settings }, tuning) {
  return Object.fromEntries(
    tuning.map(([index, value]) => [at(settings, index).name, shown(at(settings, index), value)]),
  );
}
