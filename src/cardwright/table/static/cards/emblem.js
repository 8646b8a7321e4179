// A picture for a card that has no art: a landscape and a device, both decided by the card's name.
// Its colours come from the card's tint, in faces.css.

import { svg } from "../ui/dom.js";
import { shapeOf } from "../ui/icons.js";

/** @typedef {() => number} Dice */

/** Numbers from 0 to 1, always the same for one text. @param {string} text @returns {Dice} */
export function diceFor(text) {
  let state = 2166136261;
  for (const letter of text) state = Math.imul(state ^ (letter.codePointAt(0) ?? 0), 16777619);
  return () => {
    state = Math.imul(state ^ (state >>> 15), 2246822519) + 374761393;
    return ((state ^ (state >>> 13)) >>> 0) / 2 ** 32;
  };
}

/**
 * @param {string} name
 * @param {string} [symbol] Stands in the middle, in place of a rosette.
 */
export function emblem(name, symbol) {
  const roll = diceFor(name);
  const frame = {
    class: "emblem",
    viewBox: "-60 -45 120 90",
    preserveAspectRatio: "xMidYMid slice",
  };
  const points = 3 + Math.floor(roll() * 7);
  const sides = symbol ? 12 : points * (points < 5 ? 2 : 1) + (roll() < 0.3 ? 9 : 0);
  const shape = (/** @type {string} */ part, /** @type {string} */ d) =>
    svg("path", { class: part, d });
  const device = symbol
    ? [svg("g", { class: "light", transform: "translate(-18 -18) scale(1.5)" }, shapeOf(symbol))]
    : [
        shape("mid", rosette(roll, points, 25, 0.5)),
        shape("light", rosette(roll, points, 29, 0)),
        shape("dark", rosette(roll, points, 11, 0.5)),
        svg("circle", { class: "light", r: 2.6 }),
      ];
  return svg(
    "svg",
    { ...frame, "aria-hidden": "true", "--shift": Math.round(roll() * 90 - 45) },
    shape("rays", rays(points * (points < 6 ? 4 : 2))),
    svg("circle", { class: "halo", r: 36 }),
    shape("far", ridge(roll, 19)),
    sides > 8
      ? svg("circle", { class: "disc", r: 26 })
      : shape("disc", polygon(sides, 26 / Math.cos(Math.PI / sides) - 1)),
    shape("near", ridge(roll, 35)),
    device,
  );
}

/**
 * @param {number} radius
 * @param {number} turns Clockwise from the top.
 */
function at(radius, turns) {
  const angle = turns * 2 * Math.PI;
  return `${(radius * Math.sin(angle)).toFixed(1)} ${(-radius * Math.cos(angle)).toFixed(1)}`;
}

/**
 * @param {number} sides
 * @param {number} radius
 */
function polygon(sides, radius) {
  return `M${Array.from({ length: sides }, (_, it) => at(radius, it / sides)).join("L")}z`;
}

/** @param {number} count */
function rays(count) {
  const ray = (/** @type {number} */ it) =>
    `M0 0L${at(90, (it - 0.25) / count)}L${at(90, (it + 0.25) / count)}z`;
  return Array.from({ length: count }, (_, it) => ray(it)).join("");
}

/**
 * @param {Dice} roll
 * @param {number} level
 */
function ridge(roll, level) {
  const peaks = 5 + Math.floor(roll() * 5);
  const peak = (/** @type {number} */ it) =>
    `L${(it / peaks) * 120 - 60} ${level + (it % 2 ? -1 : 0.4) * roll() * 13}`;
  return `M-60 45${Array.from({ length: peaks + 1 }, (_, it) => peak(it)).join("")}V45z`;
}

/**
 * Petals or blades around the middle, which may lean to one side.
 * @param {Dice} roll
 * @param {number} count
 * @param {number} reach
 * @param {number} offset In petals.
 */
function rosette(roll, count, reach, offset) {
  const belly = reach * (0.35 + roll() * 0.45);
  const width = (0.3 + roll() * 0.3) / Math.max(count, 4);
  const lean = roll() < 0.3 ? 0.35 / count : 0;
  const line = roll() < 0.55 ? "Q" : "L";
  return Array.from({ length: count }, (_, petal) => {
    const turn = (petal + offset) / count;
    const out = `${line}${at(belly, turn - width)} ${at(reach, turn + lean)}`;
    return `M0 0${out}${line}${at(belly, turn + width)} 0 0z`;
  }).join("");
}
