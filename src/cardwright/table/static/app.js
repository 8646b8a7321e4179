// Connects, and shows the screen that the address names.

import { watchProblems } from "./host/problems.js";
import { tuningScreen } from "./host/tuning.js";
import { recall, remember } from "./link/memory.js";
import { isRefusal, Server } from "./link/server.js";
import { galleryScreen } from "./lobby/gallery.js";
import { joinScreen } from "./lobby/join.js";
import { lobbyScreen } from "./lobby/lobby.js";
import { messagePage } from "./lobby/page.js";
import { hostedTable, tableScreen } from "./table/screen.js";
import { closeDialogs } from "./ui/dialogs.js";
import { fill, h } from "./ui/dom.js";
import { dismissToast } from "./ui/notices.js";

const root = h("div", { class: "screen", tabindex: -1 });
const outage = h("p", { class: "outage", role: "status", hidden: true }, "Reconnecting…");
let visit = new AbortController();

/**
 * @param {Server} server
 * @param {URLSearchParams} address
 * @param {AbortSignal} signal Aborted when the person leaves the screen.
 */
async function screenFor(server, address, signal) {
  const invitation = address.get("join");
  const token = address.get("seat") ?? address.get("watch");
  const game = address.get("game");
  if (invitation) return joinScreen(server, invitation);
  if (token) return tableScreen(server, { tokens: [token], listing: null }, signal);
  if (!server.welcome.host) {
    const advice =
      "To play, open an invitation. To host, open the link that “cardwright serve” printed.";
    return messagePage(server.welcome.title, advice);
  }
  if (game) return hostedTable(server, game, signal);
  if (address.has("tuning")) return tuningScreen(server, signal);
  if (address.has("cards")) return galleryScreen(server);
  return lobbyScreen(server, signal);
}

/** The host's token leaves the address, where it could be read over a shoulder or shared. */
function takeHostToken() {
  const address = new URLSearchParams(location.hash.slice(1));
  const token = address.get("host");
  if (!token) return false;
  remember("hostToken", token);
  address.delete("host");
  history.replaceState(null, "", `#${address}`);
  return true;
}

/**
 * @param {Server} server
 * @returns {Promise<void>}
 */
async function route(server) {
  visit.abort();
  const { signal } = (visit = new AbortController());
  closeDialogs();
  dismissToast();
  /** @type {HTMLElement} */
  let screen;
  try {
    if (takeHostToken()) await server.greet();
    screen = await screenFor(server, new URLSearchParams(location.hash.slice(1)), signal);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    if (error.code === "offline") return server.on("restored", () => route(server), signal);
    screen = messagePage("This link does not work", error.message, server.welcome.host);
  }
  if (signal.aborted) return;
  fill(root, screen);
  root.focus({ preventScroll: true });
  scrollTo(0, 0);
}

/** @param {import("./link/socket.js").OpenChannel} openChannel */
export async function start(openChannel) {
  const server = new Server(openChannel, () => recall("hostToken"));
  document.body.dataset["pace"] = recall("pace");
  document.body.prepend(watchProblems(server), root, outage);
  server.on("lost", () => (outage.hidden = false));
  server.on("restored", () => (outage.hidden = true));
  takeHostToken();
  await server.start();
  addEventListener("hashchange", () => route(server));
  await route(server);
}
