// Small pieces of English.

/**
 * "CannotAfford" and "starting_life" as "Cannot afford" and "Starting life".
 * @param {string} name
 */
export function spaced(name) {
  return capitalised(
    name
      .replace(/([a-z\d])([A-Z])/g, "$1 $2")
      .replaceAll("_", " ")
      .toLowerCase(),
  );
}

/** "DivineShield" as "Divine Shield". @param {string} name */
export function titled(name) {
  return spaced(name).split(" ").map(capitalised).join(" ");
}

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string[]} items */
export function listed(items) {
  return new Intl.ListFormat("en-GB").format(items);
}

/**
 * Whether a text has every word of a search, whatever the case.
 * @param {string} text
 * @param {string} search
 */
export function matches(text, search) {
  const plain = (/** @type {string} */ it) => it.toLowerCase().replaceAll("\u2019", "'");
  return plain(search)
    .split(/\s+/)
    .every((word) => plain(text).includes(word));
}
