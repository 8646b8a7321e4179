// What the screens outside a game have in common.

import { drawBack, drawCard } from "../cards/draw.js";
import { diceFor } from "../cards/emblem.js";
import { faceOf, listedCards } from "../cards/face.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @import { Catalogue } from "../link/protocol.js" */
/** @import { Child } from "../ui/dom.js" */

const FANNED = 5;

/** Gives the page the game's title and colour. @param {Catalogue} catalogue */
export function dress({ layout }) {
  document.title = `${layout.title} · Cardwright`;
  document.documentElement.style.setProperty("--felt", layout.colour);
}

/**
 * The game's title, over a few of its cards.
 * @param {Catalogue} catalogue
 * @param {Child} [extra]
 */
export function masthead(catalogue, extra) {
  const faces = listedCards(catalogue).map((key) => faceOf(catalogue, key));
  /** @type {(face: typeof faces[0]) => number} */
  const appeal = (face) =>
    (face.art ? 4 : 0) +
    (face.badges.length > 0 ? 1 : 0) +
    (face.text ? 1 : 0) +
    diceFor(face.name)();
  const best = faces.sort((a, b) => appeal(b) - appeal(a)).slice(0, FANNED);
  const { title, about } = catalogue.layout;
  const words = h(
    "div",
    "masthead-words",
    h("p", "label", "Cardwright"),
    h("h1", {}, title),
    about && h("p", "about", about),
    extra,
  );
  return h("header", "masthead", fan(best.map((face) => drawCard(face, "card"))), words);
}

/** @param {HTMLElement[]} cards */
export function fan(cards) {
  const leaves = cards.map((card, place) => {
    const turn = place - (cards.length - 1) / 2;
    return h("span", { "--turn": turn, "--far": Math.ceil(Math.abs(turn)) }, card);
  });
  return h("div", { class: "fanned", "aria-hidden": "true" }, leaves);
}

/**
 * @param {string} title
 * @param {Child[]} tools
 */
export function pageHeader(title, ...tools) {
  const back = h(
    "a",
    { class: "icon-button", href: "#", "aria-label": "Back to the lobby" },
    icon("back"),
  );
  return h("header", "page-header", back, h("h1", {}, title), ...tools);
}

/**
 * @param {string} title
 * @param {string} detail
 * @param {boolean} [hasLobby]
 */
export function messagePage(title, detail, hasLobby = false) {
  const back = hasLobby && h("a", { class: "button primary", href: "#" }, "Back to the lobby");
  return h(
    "main",
    "message-page",
    fan([drawBack(), drawBack(), drawBack()]),
    h("h1", {}, title),
    h("p", "quiet", detail),
    back,
  );
}
