// What a card shows, worked out from the catalogue, the layout and the card's present state.

import { titled } from "../ui/words.js";
import { diceFor } from "./emblem.js";

/** @import { Card, Catalogue, Entity, FieldHint, Layout } from "../link/protocol.js" */

/**
 * @typedef {{ field: string, name: string, value: number, shown: string, most: number | null,
 *   corner: string,
 *   tone: string, symbol: string, colour: string | null, printed: boolean, about: string }} Badge
 * @typedef {{ name: string, look: string, colour: string | null, printed: boolean, about: string }}
 *   Mark
 * @typedef {{ name: string, text: string, flavour: string, art: string | null, tint: string,
 *   symbol: string, rank: string, portrait: boolean, types: string[], keywords: string[],
 *   badges: Badge[], marks: Mark[], effects: string[], holds: [pile: string, cards: string][],
 *   glowing: boolean }} Face
 */

/** @type {Record<string, string>} */
const CORNER_COLOURS = {
  "top left": "#2f6fc4",
  "top right": "#a9781c",
  "bottom left": "#b9761a",
  "bottom right": "#b5302a",
};
const TINTS = ["#4f7a52", "#3f6c96", "#94503c", "#76569a", "#8d7434", "#357c7c", "#96486a"];
/** @type {Record<string, string>} */
const ICON_COLOURS = {
  heart: "#cf3a33",
  sword: "#c9811a",
  shield: "#66788a",
  gem: "#3585e0",
  coin: "#c79418",
  food: "#4f9a3c",
  drop: "#8b46c2",
};

/**
 * @param {Catalogue} catalogue
 * @param {string} key
 * @returns {Card}
 */
export function cardOf(catalogue, key) {
  const known = Object.hasOwn(catalogue.cards, key) ? catalogue.cards[key] : undefined;
  return (
    known ?? {
      name: titled(key),
      tags: [],
      fields: {},
      text: "",
      flavour: "",
      art: null,
      listed: false,
    }
  );
}

/** The cards that a player would call cards, by key. @param {Catalogue} catalogue */
export function listedCards(catalogue) {
  return Object.keys(catalogue.cards).filter((key) => cardOf(catalogue, key).listed);
}

/**
 * @param {{ fields: Entity["fields"] }} holder
 * @param {string | null} field
 */
export function numberOf(holder, field) {
  const value = field === null ? 0 : holder.fields[field];
  return typeof value === "number" ? value : 0;
}

/**
 * Without an entity, it is the card as printed, with the numbers of every pile.
 * @param {Catalogue} catalogue
 * @param {string} key
 * @param {Entity} [entity]
 * @param {string} [pile]
 * @returns {Face}
 */
export function faceOf(catalogue, key, entity, pile) {
  const { layout } = catalogue;
  const card = cardOf(catalogue, key);
  const tags = entity?.tags ?? card.tags;
  const fitting = layout.faces.filter((it) => it.name === key || tags.includes(it.name));
  const style = fitting.find((it) => it.style)?.style;
  const shown = layout.tags.filter((it) => tags.includes(it.name));
  const badges = badgesOf(layout, card, entity, pile);
  const keywords = [
    ...layout.tags.filter((it) => it.style !== "type"),
    ...layout.fields.filter((it) => it.place === "badge"),
  ];
  return {
    name: card.name,
    text: style === "pips" ? "" : card.text,
    flavour: card.flavour,
    art: card.art,
    tint: fitting.find((it) => it.colour)?.colour ?? tintFor(card.tags[0] ?? key),
    symbol: fitting.map((it) => it.icon || it.symbol).find(Boolean) ?? "",
    rank: style === "pips" ? (badges[0]?.shown ?? "") : "",
    portrait: style === "portrait",
    types: shown.filter((it) => it.style === "type").map((it) => it.label),
    keywords: keywords.map((it) => it.label).filter((it) => it && card.text.includes(it)),
    badges,
    marks: shown
      .filter((it) => it.style !== "type")
      .map(({ name, label, style, colour, about }) => {
        return {
          name: label,
          look: style === "badge" ? "" : style,
          colour,
          about,
          printed: card.tags.includes(name),
        };
      }),
    effects: (entity?.effects ?? []).map(titled),
    holds: [],
    glowing:
      !!entity &&
      !!layout.glow &&
      (numberOf(entity, layout.glow) > 0 || tags.includes(layout.glow)),
  };
}

/** @param {FieldHint} hint */
export function colourOf(hint) {
  return hint.colour ?? ICON_COLOURS[hint.icon] ?? CORNER_COLOURS[hint.place] ?? null;
}

/** @param {string} text */
function tintFor(text) {
  return TINTS[Math.floor(diceFor(text)() * TINTS.length)] ?? "";
}

/**
 * The fields that show on a card with these tags, in that pile or else in any.
 * @param {Layout} layout
 * @param {string[]} tags
 * @param {string} [pile]
 */
export function hintsFor(layout, tags, pile) {
  return layout.fields.filter(
    (hint) =>
      !["player", "table"].includes(hint.place) &&
      (hint.tags.length === 0 || hint.tags.some((it) => tags.includes(it))) &&
      (pile === undefined || hint.piles.length === 0 || hint.piles.includes(pile)),
  );
}

/**
 * @param {Layout} layout
 * @param {Card} card
 * @param {Entity} [entity]
 * @param {string} [pile]
 */
function badgesOf(layout, card, entity, pile) {
  const tags = entity?.tags ?? card.tags;
  /** @type {Badge[]} */
  const badges = [];
  for (const hint of hintsFor(layout, tags, pile)) {
    const badge = badgeOf(hint, card, entity);
    const taken = badges.some(
      (it) => it.field === badge.field || (it.corner && it.corner === badge.corner),
    );
    // What shows only in some piles means nothing on a card that lies in none.
    const showsZero =
      hint.always && (!!entity || hint.piles.length === 0 || hint.name in card.fields);
    if ((badge.value !== 0 || showsZero) && !taken) badges.push(badge);
  }
  return badges;
}

/**
 * @param {FieldHint} hint
 * @param {Card} card
 * @param {Entity} [entity]
 * @returns {Badge}
 */
function badgeOf(hint, card, entity) {
  const printed = card.fields[hint.name] ?? numberOf(card, hint.out_of);
  const value = entity ? numberOf(entity, hint.name) : printed;
  const most = entity && hint.out_of ? numberOf(entity, hint.out_of) : null;
  // What a card costs stands at its top left, and there less is better.
  const gain = (value - printed) * (hint.place === "top left" ? -1 : 1);
  const hurt = most !== null && value < most;
  const tone = hurt || gain < 0 ? "worse" : gain > 0 ? "better" : "";
  const inCorner = hint.place in CORNER_COLOURS;
  return {
    field: hint.name,
    name: hint.label,
    value,
    shown: hint.names[value] ?? String(value),
    most,
    corner: inCorner ? hint.place.replace(" ", "-") : "",
    tone: printed === 0 && !hint.always ? "" : tone,
    symbol: hint.icon || hint.symbol,
    colour: colourOf(hint),
    printed: value === printed,
    about: hint.about,
  };
}

/** All that a card shows, as a screen reader should say it. @param {Face} face */
export function spoken(face) {
  if (face.rank) return face.name;
  const numbers = face.badges.map(
    (it) => `${it.name} ${it.shown}${it.most && it.most !== it.value ? ` of ${it.most}` : ""}`,
  );
  const gained = face.marks.filter((it) => !it.printed).map((it) => it.name);
  return [
    face.name,
    ...numbers,
    ...gained,
    ...face.holds.map((it) => it.join(": ")),
    face.glowing && "glowing",
    face.text,
  ]
    .filter(Boolean)
    .join(", ");
}

/**
 * Orders cards by the number in their top left corner, and then by name.
 * @param {Catalogue} catalogue
 * @param {string[]} keys
 */
export function inOrder(catalogue, keys) {
  const lead = catalogue.layout.fields.find((it) => it.place === "top left")?.name ?? null;
  const cards = keys.map((key) => ({ key, card: cardOf(catalogue, key) }));
  cards.sort(
    (a, b) =>
      numberOf(a.card, lead) - numberOf(b.card, lead) || a.card.name.localeCompare(b.card.name),
  );
  return cards.map((it) => it.key);
}
