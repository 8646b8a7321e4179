// Draws a card from its face. One element serves every size: the styles decide what fits.

import { h } from "../ui/dom.js";
import { isShape, symbol } from "../ui/icons.js";
import { emblem } from "./emblem.js";
import { pips } from "./pips.js";

/** @import { Badge, Face } from "./face.js" */

/**
 * A `token` is a card in play, which gives its room to the picture. A `full` one has its flavour.
 * @typedef {"card" | "token" | "full"} Form
 */

/**
 * @param {Face} face
 * @param {Form} form
 */
export function drawCard(face, form) {
  if (face.rank) return playingCard(face);
  const length = face.text.length + (form === "full" ? face.flavour.length * 0.8 : 0);
  const corners = face.badges.filter((it) => it.corner);
  const classes = [
    "card",
    form,
    ...face.marks.flatMap((it) => (it.look ? [`look-${it.look}`] : [])),
  ];
  if (length === 0) classes.push("wordless");
  if (face.portrait) classes.push("portrait");
  if (corners.some((it) => it.corner.startsWith("bottom"))) classes.push("footed");
  const longestWord = Math.max(...face.name.split(/[ -]/).map((it) => it.length));
  const sizes = {
    "--letters": face.name.length,
    "--word": longestWord,
    "--length": Math.round(length),
  };
  return h(
    "span",
    { class: classes.join(" "), "--tint": face.tint, ...sizes },
    h(
      "span",
      "card-body",
      h("span", "card-art", picture(face), notes(face, form)),
      h("span", "card-name", h("span", {}, face.name)),
      form !== "token" && textBox(face, form),
    ),
    corners.map(badge),
  );
}

/** @param {Face} face */
export function picture(face) {
  return face.art
    ? h("img", { src: face.art, alt: "", draggable: "false" })
    : emblem(face.name, face.symbol);
}

export function drawBack() {
  return h("span", "card back", h("span", "card-body", symbol("spark")));
}

/**
 * @param {Face} face
 * @param {Form} form
 */
function textBox(face, form) {
  return h(
    "span",
    "card-box",
    face.types.length > 0 && h("span", "card-types", face.types.join(" · ")),
    h(
      "span",
      "card-words",
      face.text && h("span", "card-text", emphasised(face.text, face.keywords)),
      form === "full" && face.flavour && h("span", "card-flavour", face.flavour),
    ),
  );
}

/**
 * Keywords are bold, as is a heading such as "Arrival:" at the start of a sentence.
 * @param {string} text
 * @param {string[]} keywords
 */
export function emphasised(text, keywords) {
  const escaped = keywords
    .map((it) => it.replace(/[^\p{L}\d ]/gu, "."))
    .sort((a, b) => b.length - a.length);
  const heading = String.raw`(?<=^|\. )\p{Lu}\p{L}+(?: \p{L}+)?:`;
  const pattern = new RegExp(
    `(${[heading, ...escaped.map((it) => `\\b${it}\\b`)].join("|")})`,
    "u",
  );
  return text.split(pattern).map((part, place) => (place % 2 ? h("b", {}, part) : part));
}

/**
 * What the printed text does not say: on a token, that is every keyword and number.
 * @param {Face} face
 * @param {Form} form
 */
function notes(face, form) {
  const shown = form === "token";
  const numbers = face.badges.filter((it) => !it.corner && (shown || !it.printed));
  const marks = face.marks.filter((it) => (shown ? it.look !== "turned" : !it.printed));
  const held = face.holds.map(([name]) => ({ name, printed: false, colour: null }));
  const labels = [
    ...numbers.map((it) => ({ ...it, name: `${it.name} ${it.shown}` })),
    ...marks,
    ...held,
  ];
  const note = (/** @type {typeof labels[0]} */ it) =>
    h("span", { class: it.printed ? "note" : "note gained", "--colour": it.colour }, it.name);
  return labels.length > 0 && h("span", "card-notes", labels.map(note));
}

/** A single sword is too thin to stand behind a number. @param {Badge} it */
function badge(it) {
  const attributes = {
    class: `badge ${it.corner} ${it.tone}`,
    "--colour": it.colour,
    "data-field": it.field,
  };
  return h(
    "span",
    attributes,
    isShape(it.symbol) && symbol(it.symbol === "sword" ? "blades" : it.symbol),
    h("b", {}, it.shown),
  );
}

/** @param {Face} face */
function playingCard(face) {
  const index = (/** @type {string} */ end) =>
    h("span", `card-index ${end}`, h("b", {}, face.rank), symbol(face.symbol));
  const body = h("span", "card-body", index("head"), pips(face.rank, face.symbol), index("foot"));
  return h("span", { class: "card playing", "--tint": face.tint }, body);
}
