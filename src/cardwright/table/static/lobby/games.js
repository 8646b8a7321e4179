// The host's games, to go back to, and records to open.

import { button, iconButton } from "../ui/controls.js";
import { confirmed } from "../ui/dialogs.js";
import { fill, h } from "../ui/dom.js";
import { base64Of, pickFile } from "../ui/files.js";
import { attempt, Refusal } from "../ui/notices.js";
import { listed } from "../ui/words.js";

/** @import { Listing } from "../link/protocol.js" */

const SHOWN_AT_FIRST = 8;
/** As Base64, it must fit in one message. */
const LARGEST_FILE = 2_900_000;
const WHEN = new Intl.DateTimeFormat(undefined, {
  day: "numeric",
  month: "short",
  hour: "2-digit",
  minute: "2-digit",
});

/**
 * @param {import("../link/server.js").Server} server
 * @param {AbortSignal} signal
 */
export async function gameList(server, signal) {
  const list = h("ul", "game-list");
  let shown = SHOWN_AT_FIRST;

  async function refresh() {
    const { games } = await server.ask("games", {});
    const more = () => ((shown = games.length), refresh());
    fill(
      list,
      games.slice(0, shown).map(row),
      games.length > shown &&
        h("li", {}, button(`Show all ${games.length}`, more, { look: "small" })),
      games.length === 0 &&
        h(
          "li",
          "quiet",
          "No games yet. Each one that you start is kept here, to resume or to review.",
        ),
    );
  }

  /** @param {Listing} listing */
  function row(listing) {
    const { table } = listing;
    const names = table.seats.map((it) => it.name).join(table.seats.length === 2 ? " v " : ", ");
    const remove = async () => {
      if (!(await confirmed("Delete this game?", `${names}. It cannot be brought back.`, "Delete")))
        return;
      await server.ask("delete", { game: table.game });
      await refresh();
    };
    const details = [
      progress(listing),
      table.sandbox && "Sandbox",
      WHEN.format(listing.created * 1000),
    ];
    const words = [h("strong", {}, names), h("small", {}, details.filter(Boolean).join(" · "))];
    return h(
      "li",
      table.stage,
      h("a", { href: `#game=${table.game}` }, words),
      iconButton("bin", `Delete ${names}`, remove),
    );
  }

  async function openRecord() {
    const file = await pickFile();
    if (!file) return;
    if (file.size > LARGEST_FILE)
      throw new Refusal(`${file.name} is too large to be the record of a game.`);
    const listing = await server.ask("open_record", {
      name: file.name,
      base64: await base64Of(file),
    });
    location.hash = `game=${listing.table.game}`;
  }

  await refresh();
  server.on("restored", () => attempt(refresh), signal);
  const heading = h(
    "div",
    "panel-head",
    h("h2", {}, "Games"),
    !server.welcome.local && button("Open a record", openRecord, { icon: "open", look: "small" }),
  );
  return h("section", { class: "panel stacked", "aria-label": "Games" }, heading, list);
}

/** @param {Listing} listing */
function progress({ table, turn }) {
  if (table.stage === "waiting") return "Waiting for players";
  if (!table.result) return turn > 0 ? `Turn ${turn}` : "Starting";
  const winners = table.result.winners.map((seat) => table.seats[seat]?.name ?? "");
  if (winners.length > 0) return `${listed(winners)} won`;
  if (table.result.why !== "rules") return "Unfinished";
  if (table.seats.length === 1) return "Lost";
  return table.seats.some((it) => it.conceded) ? "No winner" : "Drawn";
}
