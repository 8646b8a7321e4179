// Every card of the game, to search and read.

import { browsable } from "../cards/close_up.js";
import { cardOf, faceOf, inOrder, listedCards } from "../cards/face.js";
import { searchBox } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { matches } from "../ui/words.js";
import { dress, pageHeader } from "./page.js";

/** Drawing thousands of cards at once would stall a phone. */
const MOST_SHOWN = 600;

/**
 * @param {import("../link/protocol.js").Catalogue} catalogue
 * @param {string} key
 * @param {string} search
 */
export function cardMatches(catalogue, key, search) {
  const { name, text, tags } = cardOf(catalogue, key);
  return matches([name, text, ...tags].join(" "), search);
}

/** @param {import("../link/server.js").Server} server */
export async function galleryScreen(server) {
  const catalogue = await server.ask("catalogue", { current: true });
  dress(catalogue);
  const isPictured = (/** @type {string} */ key) => Number(!!cardOf(catalogue, key).art);
  const keys = inOrder(catalogue, listedCards(catalogue)).sort(
    (a, b) => isPictured(b) - isPictured(a),
  );
  const [grid, note] = [h("div", "card-grid"), h("p", { class: "quiet", role: "status" })];
  /** @type {Map<string, HTMLElement>} */
  const drawn = new Map();
  /** @param {string} search */
  const show = (search) => {
    const found = keys.filter((key) => cardMatches(catalogue, key, search));
    const shown = found.slice(0, MOST_SHOWN);
    for (const key of shown) if (!drawn.has(key)) drawn.set(key, browsable(faceOf(catalogue, key)));
    fill(
      grid,
      shown.map((key) => drawn.get(key)),
    );
    fill(note, `${shown.length} of ${keys.length} cards`);
  };
  show("");
  return h(
    "main",
    "page",
    pageHeader("Cards", searchBox("Search cards", show)),
    h("div", "page-body stacked", note, grid),
  );
}
