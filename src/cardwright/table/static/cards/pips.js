// The middle of a traditional playing card.

import { svg } from "../ui/dom.js";
import { shapeOf } from "../ui/icons.js";

/** For each count, the heights of the pips in the two outer columns, and in the middle one. */
const PATTERNS = [
  [[], [-1, 1]],
  [[], [-1, 0, 1]],
  [[-1, 1], []],
  [[-1, 1], [0]],
  [[-1, 0, 1], []],
  [[-1, 0, 1], [-0.5]],
  [
    [-1, 0, 1],
    [-0.5, 0.5],
  ],
  [[-1, -0.34, 0.34, 1], [0]],
  [
    [-1, -0.34, 0.34, 1],
    [-0.67, 0.67],
  ],
];

/**
 * A rank from 2 to 10 has that many pips, an ace one large pip, and any other a framed letter.
 * @param {string} rank
 * @param {string} suit
 */
export function pips(rank, suit) {
  /** @type {(x: number, y: number, size: number, shape?: string) => SVGElement} */
  const pip = (x, y, size, shape = suit) => {
    const transform = `translate(${x} ${y}) scale(${size} ${y > 0 ? -size : size}) translate(-12 -12)`;
    return svg("g", { transform }, shapeOf(shape));
  };
  const frame = { class: "card-pips", viewBox: "-50 -70 100 140", "aria-hidden": "true" };
  const [outer, middle] = PATTERNS[Number(rank) - 2] ?? [];
  if (outer && middle) {
    const sides = outer.flatMap((y) => [pip(-12.5, y * 38, 0.82), pip(12.5, y * 38, 0.82)]);
    return svg(
      "svg",
      frame,
      sides,
      middle.map((y) => pip(0, y * 38, 0.82)),
    );
  }
  if (rank === "A" || rank === "1") return svg("svg", frame, pip(0, 0, 2));
  return svg(
    "svg",
    frame,
    svg("rect", { class: "court", x: -22, y: -48, width: 44, height: 96, rx: 5 }),
    svg("g", "gilt", pip(0, -29, 0.95, "crown")),
    svg("text", { y: 12, "font-size": 34, "text-anchor": "middle" }, rank),
    svg("g", { transform: "translate(0 32)" }, pip(0, 0, 0.8)),
  );
}
