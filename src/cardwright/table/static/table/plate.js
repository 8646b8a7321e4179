// A player's plate: their name, their numbers, and whether they are there.

import { colourOf } from "../cards/face.js";
import { h } from "../ui/dom.js";
import { icon, symbol } from "../ui/icons.js";

/** @import { FieldHint } from "../link/protocol.js" */
/** @import { Scene } from "./scene.js" */

const MOST_PIPS = 12;

/**
 * @param {Scene} scene
 * @param {number} seat
 */
export function drawPlate(scene, seat) {
  const { view, table } = scene;
  const handle = scene.playerAt(seat);
  const { name = "", kind, online, conceded } = table.seats[seat] ?? {};
  const sharesDevice = kind === "here" && table.seats[scene.seat ?? -1]?.kind === "here";
  const isAway = kind !== "bot" && !online && !sharesDevice && table.stage === "playing";
  const state = conceded ? "conceded" : isAway && "away";
  const isActing = table.stage === "playing" && view.player === seat;
  const avatar = h(
    "span",
    { class: "seat-number", "data-seat": seat, "aria-hidden": "true" },
    kind === "bot" ? icon("bot") : [...name][0],
  );
  const heading = h("span", "plate-name", h("bdi", {}, name), state && h("small", {}, ` ${state}`));
  const attributes = {
    type: "button",
    class: `plate ${isActing ? "acting" : ""}`,
    "data-handle": handle,
    tabindex: -1,
  };
  return h(
    "button",
    attributes,
    avatar,
    h("span", "plate-words", heading, drawMeters(scene, handle, "player")),
  );
}

/**
 * @param {Scene} scene
 * @param {number} handle
 * @param {"player" | "table"} place
 */
export function drawMeters(scene, handle, place) {
  const shown = scene
    .meters(place)
    .filter((it) => it.always || scene.number(handle, it.name) !== 0);
  const tags = scene.tagsOn(handle).filter((it) => it.style !== "type");
  if (shown.length + tags.length === 0) return null;
  return h(
    "span",
    "meters",
    shown.map((it) => meter(scene, handle, it)),
    tags.map((it) => h("span", "note", it.label)),
  );
}

/**
 * @param {Scene} scene
 * @param {number} handle
 * @param {FieldHint} hint
 */
function meter(scene, handle, hint) {
  const value = scene.number(handle, hint.name);
  const most = hint.out_of ? scene.number(handle, hint.out_of) : null;
  const isSecret = scene.isSecret(handle, hint.name);
  const shown = isSecret ? "?" : (hint.names[value] ?? value);
  const sign = hint.icon || hint.symbol;
  const pipCount = hint.style === "pips" && !isSecret ? Math.max(value, most ?? 0) : 0;
  const pips = Array.from({ length: pipCount <= MOST_PIPS ? pipCount : 0 }, (_, it) =>
    h("i", it < value ? "full" : ""),
  );
  const label = `${hint.label} ${isSecret ? "hidden" : shown}${most === null ? "" : ` of ${most}`}`;
  return h(
    "span",
    {
      class: "meter",
      role: "img",
      "aria-label": label,
      title: label,
      "--colour": colourOf(hint),
      "data-field": hint.name,
    },
    sign ? symbol(sign) : h("small", {}, hint.label),
    h("b", {}, shown, hint.style === "pips" && most !== null && h("small", {}, `/${most}`)),
    pips.length > 0 ? h("span", "pips", pips) : sign && h("small", "meter-name", hint.label),
  );
}
