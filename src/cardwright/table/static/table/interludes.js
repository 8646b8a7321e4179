// What comes before, between and after the turns: gathering, handing over, and the result.

import { drawBack } from "../cards/draw.js";
import { fan } from "../lobby/page.js";
import { button } from "../ui/controls.js";
import { closeDialogs, present } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { saveFile } from "../ui/files.js";
import { icon, symbol } from "../ui/icons.js";
import { listed } from "../ui/words.js";
import { invitations } from "./invitations.js";
import { drawMeters } from "./plate.js";

/** @import { Sitting } from "./sitting.js" */

/** @type {Record<string, string>} */
const ENDINGS = {
  conceded: "By concession",
  timeout: "On time",
  fault: "The rules ran away on every option",
  unfinished: "The record stops here",
};

/** @param {Sitting} sitting */
export function waitingRoom(sitting) {
  const { table } = sitting.state;
  const seats = table.seats.map(({ name, taken }, seat) => {
    const number = h("span", { class: "seat-number", "data-seat": seat }, seat + 1);
    return h("li", {}, number, h("bdi", {}, name), h("small", {}, taken ? "Ready" : "Invited"));
  });
  return h(
    "div",
    "interlude",
    h("h2", {}, "Waiting for players"),
    h("ul", "standings", seats),
    invitations(sitting),
  );
}

/**
 * @param {Sitting} sitting
 * @param {number | null} seat Nobody, while a player elsewhere decides.
 * @param {(seat: number) => void} take
 */
export function handOver(sitting, seat, take) {
  const { table, view } = sitting.state;
  const name = table.seats[seat ?? view?.player ?? 0]?.name ?? "";
  const backs = fan([drawBack(), drawBack(), drawBack()]);
  if (seat === null) return h("div", "interlude", backs, h("h2", {}, `${name} is deciding…`));
  const ready = button(`I am ${name}`, () => take(seat), { look: "primary large" });
  return h(
    "div",
    "interlude",
    backs,
    h("p", "label", "Pass the device to"),
    h("h2", {}, name),
    h("p", "quiet", "The cards stay hidden until then."),
    ready,
  );
}

/** @param {Sitting} sitting */
export async function downloadRecord(sitting) {
  saveFile(await sitting.server.ask("record", {}));
}

/**
 * @param {Sitting} sitting
 * @param {import("./timeline.js").Timeline} timeline
 */
export function showResult(sitting, timeline) {
  const { table, seat } = sitting.state;
  const scene = sitting.present();
  const { winners = [], why = "" } = table.result ?? {};
  const names = listed(winners.map((it) => table.seats[it]?.name ?? ""));
  const isPersonal = seat !== null && !sitting.isShared && winners.length > 0;
  const hasLost = isPersonal && !winners.includes(seat);
  // The bot that stood in for one who conceded may have come first.
  const isForfeit = why === "rules" && winners.length === 0 && !!scene?.view.winners.length;
  const drawn = table.seats.length > 1 ? "Nobody wins" : "Defeat";
  const unwon = why !== "rules" ? "No result" : isForfeit ? "No winner" : drawn;
  const impersonal =
    winners.length === 0 ? unwon : `${names} ${winners.length > 1 ? "win" : "wins"}`;
  const title = isPersonal ? (hasLost ? "Defeat" : "Victory") : impersonal;
  const standings = table.seats.map(({ name }, place) => {
    const meters = scene && drawMeters(scene, scene.playerAt(place), "player");
    const isWinner = winners.includes(place);
    return h(
      "li",
      isWinner ? "winner" : "",
      symbol("crown"),
      h("bdi", {}, name),
      isWinner && h("span", "unseen", "won"),
      meters,
    );
  });
  const buttons = [
    button("Review", () => (dialog.close(), timeline.rewind()), { icon: "replay" }),
    button("Download", () => downloadRecord(sitting), { icon: "download" }),
  ];
  const again =
    sitting.server.welcome.host &&
    h("a", { class: "button primary", href: "#" }, icon("plus"), "New game");
  const reason = isForfeit ? "The best seat had conceded" : (ENDINGS[why] ?? "Game over");
  const content = [
    h("p", "label", reason),
    h("h2", {}, title),
    h("ul", "standings", standings),
    h("div", "pair", buttons),
    again,
  ];
  closeDialogs();
  const panel = h("div", { class: "interlude", tabindex: -1, autofocus: true }, content);
  const dialog = present(
    h("dialog", { class: `result ${hasLost ? "lost" : ""}`, "aria-label": title }, panel),
  );
}
