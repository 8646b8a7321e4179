// What this browser remembers. Where storage is barred or full, it lasts until the page closes.

/**
 * @typedef {{ kind: string, name: string, bot: string, deck: string }} SeatChoice
 * @typedef {{
 *   hostToken: string,
 *   name: string,
 *   pace: "normal" | "fast" | "instant",
 *   joinKeys: Record<string, string>,
 *   lastSeen: Record<string, number>,
 *   decks: Record<string, { name: string, list: string }[]>,
 *   setups: Record<string, { seats: SeatChoice[], clocks: boolean, sandbox: boolean }>,
 * }} Memory
 */

const PREFIX = "cardwright-1:";
const ENTRIES_KEPT = 200;

/** @type {Memory} */
const fallback = {
  hostToken: "",
  name: "",
  pace: "normal",
  joinKeys: {},
  lastSeen: {},
  decks: {},
  setups: {},
};
/** @type {Set<string>} */
const unsaved = new Set();

/**
 * @template {keyof Memory} Key
 * @param {Key} key
 * @returns {Memory[Key]}
 */
export function recall(key) {
  try {
    const stored = unsaved.has(key)
      ? null
      : JSON.parse(localStorage.getItem(PREFIX + key) ?? "null");
    return stored !== null && typeof stored === typeof fallback[key] ? stored : fallback[key];
  } catch {
    return fallback[key];
  }
}

/**
 * @template {keyof Memory} Key
 * @param {Key} key
 * @param {Memory[Key]} value
 */
export function remember(key, value) {
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    fallback[key] = value;
    unsaved.add(key);
  }
}

/**
 * Sets one entry of a table, and drops the oldest of too many.
 * @template {"joinKeys" | "lastSeen" | "decks" | "setups"} Key
 * @param {Key} key
 * @param {string} entry
 * @param {Memory[Key][string]} value
 */
export function rememberEntry(key, entry, value) {
  const others = Object.entries(recall(key)).filter(([name]) => name !== entry);
  remember(key, Object.fromEntries([...others.slice(-ENTRIES_KEPT), [entry, value]]));
}
