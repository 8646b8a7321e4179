// The host's first screen: a new game, and the games so far.

import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { gameList } from "./games.js";
import { dress, masthead } from "./page.js";
import { setupForm } from "./setup.js";

/**
 * @param {import("../link/server.js").Server} server
 * @param {AbortSignal} signal
 */
export async function lobbyScreen(server, signal) {
  const [catalogue, tuning, games] = await Promise.all([
    server.ask("catalogue", { current: true }),
    server.ask("tuning", {}),
    gameList(server, signal),
  ]);
  dress(catalogue);
  server.on(
    "catalogue",
    () => document.querySelector("dialog") ?? dispatchEvent(new Event("hashchange")),
    signal,
  );
  const tuned = tuning.settings.filter((it) => it.value !== it.default).length;
  const links = h(
    "nav",
    "buttons",
    h("a", { class: "button", href: "#cards" }, icon("cards"), "Cards"),
    h(
      "a",
      { class: "button", href: "#tuning" },
      icon("sliders"),
      "Tuning",
      tuned > 0 && h("span", "count", `${tuned} changed`),
    ),
  );
  return h(
    "main",
    "lobby",
    masthead(catalogue, links),
    h("div", "lobby-columns", setupForm(server, catalogue), games),
  );
}
