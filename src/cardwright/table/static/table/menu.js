// The table's menu.

import { openTools } from "../host/tools.js";
import { tuningDialog } from "../host/tuning.js";
import { recall, remember } from "../link/memory.js";
import { button, segments } from "../ui/controls.js";
import { confirmed, openDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { downloadRecord } from "./interludes.js";
import { invitations } from "./invitations.js";
import { KEYS } from "./keyboard.js";

/** @import { IconName } from "../ui/icons.js" */
/** @import { Director } from "./director.js" */

/** @param {Director} director */
export function openMenu(director) {
  const { sitting, input, parts } = director;
  const { server, state, access } = sitting;
  const { stage, seats } = state.table;
  /** @type {(label: string, icon: IconName, action: () => unknown) => HTMLElement} */
  const item = (label, icon, action) => button(label, () => (dialog.close(), action()), { icon });
  const concede = async () => {
    if (await confirmed("Concede the game?", "You cannot take it back.", "Concede"))
      await server.ask("concede", {});
  };
  const showLog = () => {
    const copy = /** @type {HTMLElement} */ (parts.journal.element.cloneNode(true));
    openDialog(
      "Log",
      copy.textContent ? copy : h("p", "quiet", "Nothing has happened since you sat down."),
    );
  };
  const isSeated =
    stage === "playing" &&
    state.seat !== null &&
    !seats[state.seat]?.conceded &&
    !!parts.board.scene;
  const items = [
    item("Log", "log", showLog),
    !!input.choice && item("All moves", "cards", () => input.listMoves()),
    !!access.listing &&
      !server.welcome.local &&
      item("Invite", "invite", () => openDialog("Invite", invitations(sitting), "narrow")),
    server.welcome.host && item("Tuning", "sliders", () => tuningDialog(server)),
    sitting.hasTools && item("Designer's tools", "tools", () => openTools(sitting)),
    stage === "over" && item("Download the record", "download", () => downloadRecord(sitting)),
    isSeated && item("Concede", "flag", concede),
  ];
  const pace = segments(
    "Animations",
    [
      ["normal", "Normal"],
      ["fast", "Fast"],
      ["instant", "Off"],
    ],
    recall("pace"),
    (it) => {
      remember("pace", it);
      document.body.dataset["pace"] = it;
    },
  );
  const keys = h(
    "dl",
    "keys",
    KEYS.flatMap(([key, use]) => [h("dt", {}, h("kbd", {}, key)), h("dd", {}, use)]),
  );
  const dialog = openDialog(
    "Menu",
    [h("div", "menu", items), h("div", "field", h("span", "label", "Animations"), pace), keys],
    "narrow",
  );
}
