// Draws one pile, in the style that the layout gives it.

import { browsable } from "../cards/close_up.js";
import { drawBack, picture } from "../cards/draw.js";
import { openDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { symbol } from "../ui/icons.js";
import { counted } from "../ui/words.js";

/** @import { PileHint } from "../link/protocol.js" */
/** @import { Board } from "./board.js" */
/** @import { Scene } from "./scene.js" */

/**
 * A pile, or one of the two rows of a pile that keeps some cards apart.
 * @typedef {PileHint & { isBehind?: boolean }} Row
 */

/** A longer row would be slivers, so it is drawn as a stack. */
const LONGEST_ROW = 30;

/**
 * @param {Board} board
 * @param {Scene} scene
 * @param {number} owner
 * @param {Row} hint
 */
export function drawPile(board, scene, owner, hint) {
  const isApart = (/** @type {number} */ handle) =>
    !!scene.view.entities[handle]?.tags.includes(hint.apart ?? "");
  const own = scene
    .cardsIn(owner, hint.name)
    .filter((it) => hint.isBehind === undefined || hint.isBehind === isApart(it));
  const handles = sorted(scene, own, hint.sorted_by);
  const title =
    owner === scene.view.game ? hint.label : `${scene.nameOfHandle(owner)}: ${hint.label}`;
  const named = {
    "data-pile": `${owner}:${hint.name}`,
    "aria-label": `${title}, ${counted(handles.length, "card")}`,
  };
  if (hint.style === "stack" || handles.length > LONGEST_ROW)
    return stack(scene, handles, hint, title, named);
  const isFarHand = hint.place === "hand" && owner !== scene.playerAt(scene.home) && !hint.shared;
  if (isFarHand) return farHand(scene, handles, hint, title, named);
  const cards = handles.map((handle, place) => {
    const card = board.card(handle, formOf(hint));
    card.style.setProperty("--place", String(place));
    if (hint.style === "ring")
      card.style.setProperty("--turns", String(turnsTo(scene, handle, place)));
    return card;
  });
  const group = { ...named, role: "group", "--count": handles.length, "--gaps": null };
  return board.boxes.take(`pile ${hint.style} size-${sizeOf(hint)}`, cards, group);
}

/** Beside a player there is no room for a whole card. @param {PileHint} hint */
function sizeOf({ place, size, shared }) {
  if (shared || size !== "card" || !["stage", "back", "side"].includes(place)) return size;
  return place === "back" ? "piece" : "icon";
}

/** @param {PileHint} hint */
function formOf(hint) {
  return sizeOf(hint) === "card" ? "card" : "token";
}

/**
 * @param {Scene} scene
 * @param {number[]} handles
 * @param {string[]} fields
 */
function sorted(scene, handles, fields) {
  /** @type {(a: number, b: number) => number} */
  const compare = (a, b) =>
    fields.map((it) => scene.number(a, it) - scene.number(b, it)).find(Boolean) ?? 0;
  return handles.toSorted(compare);
}

/**
 * How far round the table a card's seat is, clockwise from the near edge.
 * @param {Scene} scene
 * @param {number} handle
 * @param {number} place
 */
function turnsTo(scene, handle, place) {
  return ((scene.view.entities[handle]?.seat ?? place) - scene.home) / scene.view.players.length;
}

/**
 * @typedef {(scene: Scene, handles: number[], hint: PileHint, title: string, named: Record<string,
 *   string>) => HTMLElement} DrawClosed
 */

/** @type {DrawClosed} */
function stack(scene, handles, hint, title, named) {
  // Cards are added at the bottom, and a player expects to see the latest.
  const face = hint.sight === "hidden" ? null : scene.face(handles.at(-1) ?? 0);
  const front =
    face &&
    h(
      "span",
      { class: "stack-face", "--tint": face.tint },
      face.rank ? symbol(face.symbol) : picture(face),
    );
  const count = hint.counting
    ? handles.reduce((sum, it) => sum + scene.number(it, hint.counting), 0)
    : handles.length;
  const total = hint.counting ? { "aria-label": `${title}, ${count}` } : {};
  const top = h(
    "span",
    "stack-top",
    handles.length > 0 && (front || drawBack()),
    h("b", {}, count),
  );
  const attributes = {
    ...named,
    ...total,
    type: "button",
    class: "stack",
    onclick: () => browse(scene, handles, title),
  };
  return h("button", attributes, top, h("span", "stack-label", hint.label));
}

/** @type {DrawClosed} */
function farHand(scene, handles, hint, title, named) {
  const backs = handles.slice(0, 7).map((_, place) => h("span", { "--place": place }, drawBack()));
  const top = h(
    "span",
    { class: "stack-top", "--count": backs.length },
    backs,
    h("b", {}, handles.length),
  );
  const attributes = {
    ...named,
    type: "button",
    class: "stack far-hand",
    onclick: () => browse(scene, handles, title),
  };
  return h("button", attributes, top, h("span", "stack-label", hint.label));
}

/**
 * @param {Scene} scene
 * @param {number[]} handles
 * @param {string} title
 */
function browse(scene, handles, title) {
  const faces = handles.flatMap((it) => scene.face(it) ?? []).reverse();
  const unseen = handles.length - faces.length;
  const note =
    handles.length === 0 ? "It is empty." : unseen > 0 && `${counted(unseen, "card")}, face down.`;
  openDialog(
    title,
    [
      note && h("p", "quiet", note),
      faces.length > 0 && h("div", "card-grid", faces.map(browsable)),
    ],
    faces.length > 3 ? "wide" : "",
  );
}

/**
 * A lane for each card of another pile, with each player's cards that are linked to it.
 * @param {Board} board
 * @param {Scene} scene
 * @param {PileHint} hint
 */
export function drawSlots(board, scene, hint) {
  const [{ view }, { boxes }] = [scene, board];
  const heads = scene.cardsIn(
    scene.pileHint(hint.slots)?.shared ? view.game : scene.playerAt(scene.home),
    hint.slots ?? "",
  );
  const laneOf = (/** @type {number} */ handle) => {
    const link = view.entities[handle]?.fields[hint.link ?? ""];
    return typeof link === "object" && heads.includes(link.handle ?? -1) ? link.handle : null;
  };
  const owners = hint.shared
    ? [view.game]
    : [...scene.rivals, scene.home].map((seat) => scene.playerAt(seat));
  const hasStrays = owners.some((owner) =>
    scene.cardsIn(owner, hint.name).some((it) => laneOf(it) === null),
  );
  const lanes = [...heads, ...(hasStrays ? [null] : [])].map((head) => {
    const face = scene.face(head ?? 0);
    const cells = owners.map((owner) => {
      const cards = scene.cardsIn(owner, hint.name).filter((it) => laneOf(it) === head);
      const label = `${scene.nameOfHandle(owner)}: ${face?.name ?? hint.label}`;
      const group = { role: "group", "aria-label": label, "--count": cards.length };
      const drawn = cards.map((it) => board.card(it, formOf(hint)));
      return boxes.take("room", [boxes.take(`pile size-${sizeOf(hint)}`, drawn, group)]);
    });
    const named = { type: "button", class: "lane-name", "data-handle": head, tabindex: -1 };
    const name = face
      ? h("button", named, face.symbol && symbol(face.symbol), h("span", {}, face.name))
      : h("span", "lane-name");
    const lane = { "data-lane": head, "--tint": face?.tint };
    return boxes.take("lane", [cells.slice(0, -1), name, cells.slice(-1)], lane);
  });
  return boxes.take("lanes", lanes, { role: "group", "aria-label": hint.label });
}
