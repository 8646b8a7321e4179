// Line icons for controls, and solid symbols that a layout may name. All are drawn on 24 by 24.

import { svg } from "./dom.js";

const LINES = {
  back: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  close: "M6 6l12 12M18 6L6 18",
  menu: "M4 7h16M4 12h16M4 17h16",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  play: "M8 5l11 7-11 7z",
  pause: "M8 5v14M16 5v14",
  skip: "M5 6l7 6-7 6zM13 6l7 6-7 6z",
  replay: "M4.5 12a7.5 7.5 0 1 0 2.4-5.5L4 9M4 4v5h5",
  undo: "M9 5L4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
  hint: "M9.5 18h5M10.5 21h3M9 15c0-2-3-3-3-6.3a6 5.7 0 0 1 12 0C18 12 15 13 15 15z",
  log: "M9 6h11M9 12h11M9 18h11M4.5 6h.01M4.5 12h.01M4.5 18h.01",
  flag: "M6 21V4M6 5h12l-3 4 3 4H6",
  invite: "M10 11a3.5 3.5 0 1 0 0-7 3.5 3.5 0 0 0 0 7M3 20c0-4 3-6 7-6s7 2 7 6M19 7v6M16 10h6",
  bot: "M7 8h10a3 3 0 0 1 3 3v5a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3v-5a3 3 0 0 1 3-3M12 8V4M9 13v1M15 13v1",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  open: "M12 16V5M7 9l5-5 5 5M5 20h14",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  search: "M10.5 17a6.5 6.5 0 1 0 0-13 6.5 6.5 0 0 0 0 13M15.5 15.5L20 20",
  sliders: "M4 7h9M17 7h3M4 17h3M11 17h9M15 4.5v5M9 14.5v5",
  tools: "M14 4.5a5 5 0 0 0-4 7L4 17.5 6.5 20l6-6a5 5 0 0 0 7-5l-3 2.5-3.5-3.5L16 4.7z",
  cards: "M9 4h10v14H9zM6 7H5v14h10v-1",
  clock: "M12 20a8 8 0 1 0 0-16 8 8 0 0 0 0 16M12 8v4.5l3 1.5",
  edit: "M4 20l1-4L16 5l3 3L8 19zM14 7l3 3",
  bin: "M5 7h14M10 7V4h4v3M7 7l1 13h8l1-13",
  warning: "M12 4l9 16H3zM12 10v4.5M12 17.3v.01",
  home: "M4 11l8-7 8 7M6 10v10h12V10",
};

/** @type {Record<string, string>} */
const SOLIDS = {
  heart: "M12 21.5C5 16 2 12.5 2 8.5A5.3 5.3 0 0 1 12 6a5.3 5.3 0 0 1 10 2.5c0 4-3 7.5-10 13z",
  spade:
    "M12 1.5c6 5.5 9.5 8 9.5 12a4.5 4.5 0 0 1-8.3 2.4c.2 2.8 1 4.6 2.6 6.1H8.2c1.6-1.5 2.4-3.3 2.6-6.1a4.5 4.5 0 0 1-8.3-2.4c0-4 3.5-6.5 9.5-12z",
  diamond: "M12 1c2.5 4 5.5 7.7 9 11-3.5 3.3-6.5 7-9 11-2.5-4-5.5-7.7-9-11 3.5-3.3 6.5-7 9-11z",
  club: "M12 1.8a4.7 4.7 0 0 1 3.7 7.6 4.7 4.7 0 1 1-2.6 6.5c.2 2.8 1 4.6 2.7 6.1H8.2c1.7-1.5 2.5-3.3 2.7-6.1a4.7 4.7 0 1 1-2.6-6.5A4.7 4.7 0 0 1 12 1.8z",
  gem: "M12 1.5l9 5.2v10.6l-9 5.2-9-5.2V6.7z",
  drop: "M12 1.5c4.5 5.5 7.5 9.3 7.5 13.3a7.5 7.5 0 0 1-15 0c0-4 3-7.8 7.5-13.3z",
  food: "M12 1.5c4.8 0 8.5 7.5 8.5 12.8 0 5-3.8 8.2-8.5 8.2s-8.5-3.2-8.5-8.2C3.5 9 7.2 1.5 12 1.5z",
  blades:
    "M12 .5l3 3.8 5.1-.4-.4 5.1 3.8 3-3.8 3 .4 5.1-5.1-.4-3 3.8-3-3.8-5.1.4.4-5.1L.5 12l3.8-3-.4-5.1 5.1.4z",
  sun: "M12 6.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11zM12 0l2 5h-4zM12 24l2-5h-4zM0 12l5-2v4zM24 12l-5-2v4zM3.5 3.5l5 2.1-2.9 2.9zM20.5 3.5l-5 2.1 2.9 2.9zM3.5 20.5l5-2.1-2.9-2.9zM20.5 20.5l-5-2.1 2.9-2.9z",
  wave: "M1 5c4-4 7 2 11 0s7-3 11 0v3.5c-4-3-7-2-11 0s-7-4-11 0zM1 11.5c4-4 7 2 11 0s7-3 11 0V15c-4-3-7-2-11 0s-7-4-11 0zM1 18c4-4 7 2 11 0s7-3 11 0v3.5c-4-3-7-2-11 0s-7-4-11 0z",
  grass:
    "M5 22C5 16 4 12 1 8c4 2 6 5 7.5 9C8 11 8 7 7 2c3 4 4.5 8 5 13 1-5 2.5-9 6-12-1.5 5-2.5 9-2.5 14 1.5-3 4-6 7.5-7-3 4-4 8-4 12z",
  flame: "M12 1c1 5 8 7.5 8 14a8 8 0 0 1-16 0c0-3 1.5-5 3-6.5.3 2 1 3 2 3.5-.5-4 .5-8 3-11z",
  eye: "M12 4.5C6 4.5 2.5 9 .5 12c2 3 5.5 7.5 11.5 7.5S21.5 15 23.5 12c-2-3-5.5-7.5-11.5-7.5zm0 2c3 3.5 3 7.5 0 11-3-3.5-3-7.5 0-11z",
  paw: "M12 11c3 0 7 5 7 8s-4 2-7 2-7 1-7-2 4-8 7-8zM8.5 2.5a2.4 3.3 0 1 1 0 6.6 2.4 3.3 0 0 1 0-6.6zm7 0a2.4 3.3 0 1 1 0 6.6 2.4 3.3 0 0 1 0-6.6zM3 8a2.2 2.9 0 1 1 0 5.8A2.2 2.9 0 0 1 3 8zm18 0a2.2 2.9 0 1 1 0 5.8A2.2 2.9 0 0 1 21 8z",
  fang: "M1 7c5-5.5 17-5.5 22 0-7-2.5-15-2.5-22 0zM3.5 7.8l5-1.2c-.7 5-.4 10.4 1.5 16.4C5.8 18.5 3.6 13.5 3.5 7.8zM20.5 7.8l-5-1.2c.7 5 .4 10.4-1.5 16.4 4.2-4.5 6.4-9.5 6.5-15.2z",
  cross: "M8.5 2h7v6.5H22v7h-6.5V22h-7v-6.5H2v-7h6.5z",
  arrow: "M12 1l10 11h-6v10H8V12H2z",
  cycle:
    "M3 11a9 9 0 0 1 15-5.7L21 2.5v9h-9l3.3-3.5A5.2 5.2 0 0 0 6.8 11zM21 13.5A9 9 0 0 1 6 18.7L3 21.5v-9h9L8.7 16a5.2 5.2 0 0 0 8.4-2.5z",
  note: "M8 4l13-2.5v15a3.5 3 0 1 1-2.5-2.9V7l-8 1.5V19A3.5 3 0 1 1 8 16.1z",
  coin: "M12 2a10 10 0 1 0 0 20 10 10 0 0 0 0-20zM12 4a8 8 0 1 0 0 16 8 8 0 0 0 0-16zM12 5a7 7 0 1 0 0 14 7 7 0 0 0 0-14z",
  star: "M12 1.5l3.1 6.8 7.4.8-5.5 5 1.5 7.4-6.5-3.8-6.5 3.8L7 14.1l-5.5-5 7.4-.8z",
  shield: "M12 1.5l9 3v7c0 5-3.5 8.8-9 11-5.5-2.2-9-6-9-11v-7z",
  sword: "M22 2l-1 5-9.5 9.5 2 2L12 20l-3-3-4.5 4.5-2-2L7 15l-3-3 1.5-1.5 2 2L17 3z",
  bolt: "M14 1L4 14h6.5L9.5 23 20 10h-6.5z",
  leaf: "M21.5 2.5C22 14 17 20 9 19l6-9-8.5 8L4 22l-1.5-1 2.7-4.5C2 8 10 3 21.5 2.5z",
  moon: "M10 2a10 10 0 1 0 12 12A8.5 8.5 0 0 1 10 2z",
  skull:
    "M12 2a9 9 0 0 0-5 16.5V22h10v-3.5A9 9 0 0 0 12 2zM8.3 9.5a2.3 2.3 0 1 1 0 4.6 2.3 2.3 0 0 1 0-4.6zm7.4 0a2.3 2.3 0 1 1 0 4.6 2.3 2.3 0 0 1 0-4.6z",
  lock: "M12 2a5.5 5.5 0 0 0-5.5 5.5V10H4v12h16V10h-2.5V7.5A5.5 5.5 0 0 0 12 2zm0 2.7a2.8 2.8 0 0 1 2.8 2.8V10H9.2V7.5A2.8 2.8 0 0 1 12 4.7z",
  spark: "M12 1c1 7 4 10 11 11-7 1-10 4-11 11-1-7-4-10-11-11 7-1 10-4 11-11z",
  crown: "M2 6l5.5 5L12 3l4.5 8L22 6l-2 14H4z",
};

const SUITS = new Map([
  ["♥", "heart"],
  ["♠", "spade"],
  ["♦", "diamond"],
  ["♣", "club"],
]);

/** @typedef {keyof typeof LINES} IconName */

/** @param {IconName} name */
export function icon(name) {
  return svg(
    "svg",
    { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: LINES[name] }),
  );
}

/** A layout's symbol is the name of a shape, or else any short text. @param {string} name */
export function symbol(name) {
  return svg(
    "svg",
    { class: "symbol", viewBox: "0 0 24 24", "aria-hidden": "true" },
    shapeOf(name),
  );
}

/** @param {string} name */
export function isShape(name) {
  return Object.hasOwn(SOLIDS, SUITS.get(name) ?? name);
}

/** @param {string} name */
export function shapeOf(name) {
  if (isShape(name)) return svg("path", { d: SOLIDS[SUITS.get(name) ?? name] });
  const size = Math.min(21, 36 / [...name].length);
  return svg(
    "text",
    { x: 12, y: 12, "font-size": size, "text-anchor": "middle", "dominant-baseline": "central" },
    name,
  );
}
