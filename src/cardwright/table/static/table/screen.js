// The screen of a game: puts its parts together, and takes them apart on leaving.

import { openTools } from "../host/tools.js";
import { ServerRefusal } from "../link/server.js";
import { dress, messagePage } from "../lobby/page.js";
import { button, iconButton } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { Bar } from "./bar.js";
import { Board } from "./board.js";
import { Director } from "./director.js";
import { Inspector } from "./inspector.js";
import { Journal } from "./journal.js";
import { followKeys } from "./keyboard.js";
import { openMenu } from "./menu.js";
import { followPointer } from "./pointer.js";
import { Sitting } from "./sitting.js";
import { Top } from "./top.js";
import { Tray } from "./tray.js";

/** @import { Server } from "../link/server.js" */
/**
 * @typedef {{ table: HTMLElement, cover: HTMLElement, top: Top, board: Board, tray: Tray, bar: Bar,
 *   inspector: Inspector, journal: Journal }} Parts
 */

/**
 * The host sits at the seats that are on this device, or else watches.
 * @param {Server} server
 * @param {string} game
 * @param {AbortSignal} signal
 */
export async function hostedTable(server, game, signal) {
  const { games } = await server.ask("games", {});
  const listing = games.find((it) => it.table.game === game);
  if (!listing)
    throw new ServerRefusal({
      code: "input",
      message: "There is no such game. It may have been deleted.",
    });
  const tokens = listing.seats.map(({ token }, seat) =>
    listing.table.seats[seat]?.kind === "here" ? token : undefined,
  );
  return tableScreen(
    server,
    { tokens: tokens.some(Boolean) ? tokens : [listing.watch.token], listing },
    signal,
  );
}

/**
 * @param {Server} server
 * @param {import("./sitting.js").Access} access
 * @param {AbortSignal} signal
 */
export async function tableScreen(server, access, signal) {
  const notice = reloadNotice(server, () => sitting.state.at, signal);
  const sitting = await Sitting.open(server, access);
  if (signal.aborted) return h("main");
  signal.addEventListener("abort", () => server.ask("leave", {}).catch(() => {}));
  dress(sitting.catalogue);
  const board = new Board();
  /** @type {Parts} */
  const parts = {
    table: h("main", "table"),
    cover: h("div", "cover"),
    top: new Top(sitting, signal),
    board,
    tray: new Tray(board.element),
    bar: new Bar(),
    inspector: new Inspector(),
    journal: new Journal(),
  };
  const director = new Director(sitting, parts, signal);
  const { layer } = director.playback.motion;
  fill(
    parts.top.tools,
    sitting.hasTools && iconButton("tools", "Designer's tools", () => openTools(sitting)),
    iconButton("replay", "Replay the last turn", () => director.replay(), {
      class: "icon-button replayer",
      "aria-keyshortcuts": "R",
    }),
    iconButton("menu", "Menu", () => openMenu(director)),
  );
  const felt = h("div", "felt", notice, parts.board.element, parts.tray.element);
  const side = h(
    "aside",
    { class: "side", "aria-label": "Close-up and log" },
    parts.inspector.element,
    parts.journal.element,
  );
  fill(parts.table, parts.top.element, felt, parts.bar.element, side, parts.cover, layer);
  followPointer(parts, director.input, layer, signal);
  followKeys(director, signal);
  const closed = () =>
    parts.table.replaceWith(
      messagePage("This game was deleted", "The host has removed it.", server.welcome.host),
    );
  server.on("closed", ({ game }) => game === sitting.state.game && closed(), signal);
  director.start();
  return parts.table;
}

/**
 * Says where a sandbox's decisions stopped fitting the newly saved rules.
 * @param {Server} server
 * @param {() => number} at
 * @param {AbortSignal} signal
 */
function reloadNotice(server, at, signal) {
  const notice = h("div", { class: "alarm", role: "alert", hidden: true });
  server.on(
    "reload",
    ({ stopped }) => {
      notice.hidden = !stopped;
      if (!stopped) return;
      const { decision, of, text, message } = stopped;
      const place = decision > 0 ? `decision ${decision} of ${of}, “${text}”` : text;
      const where = `Under the new rules, this game stops at ${place}: ${message}`;
      fill(
        notice,
        icon("warning"),
        h("p", {}, where),
        decision > 0 &&
          button("Go on from there", () => server.ask("reload", { at: at() }), { look: "small" }),
      );
    },
    signal,
  );
  return notice;
}
