// The tuning panel: every option and every number on a card, changed on the spot.

import { drawCard, picture } from "../cards/draw.js";
import { cardOf, faceOf } from "../cards/face.js";
import { dress, pageHeader } from "../lobby/page.js";
import { button, iconButton, searchBox, segments } from "../ui/controls.js";
import { confirmed, openDialog } from "../ui/dialogs.js";
import { fill, h } from "../ui/dom.js";
import { saveFile } from "../ui/files.js";
import { icon } from "../ui/icons.js";
import { attempt } from "../ui/notices.js";
import { counted, matches, spaced } from "../ui/words.js";
import { settingName, settingRow } from "./setting.js";

/** @import { Catalogue, Setting, Tuning } from "../link/protocol.js" */
/** @import { Server } from "../link/server.js" */

const MOST_SHOWN = 600;

/**
 * @param {Server} server
 * @param {AbortSignal} signal
 */
export async function tuningScreen(server, signal) {
  const panel = await TuningPanel.open(server, signal);
  dress(panel.catalogue);
  return h("main", "page tuning-page", pageHeader("Tuning"), h("div", "page-body", panel.element));
}

/**
 * Opens the panel over a game, at one card if that is given.
 * @param {Server} server
 * @param {string} [card]
 */
export async function tuningDialog(server, card) {
  const open = new AbortController();
  const panel = await TuningPanel.open(server, open.signal);
  const dialog = card ? panel.editCard(card) : openDialog("Tuning", panel.element, "tall");
  dialog.addEventListener("close", () => open.abort());
}

/** @param {Setting} setting */
const isChanged = (setting) => setting.value !== setting.default;

class TuningPanel {
  #tab = "cards";
  #search = "";
  #list = h("div", "tuning-list");
  #summary = h("p", { class: "quiet", role: "status" });
  /** @type {Map<string, { shown: string, element: HTMLElement }>} */
  #tiles = new Map();
  /** @type {Map<string, ReturnType<typeof settingRow>>} */
  #rows = new Map();
  #showCard = () => {};

  /**
   * @param {Server} server
   * @param {AbortSignal} signal
   */
  static async open(server, signal) {
    const fetchBoth = () =>
      Promise.all([server.ask("catalogue", { current: true }), server.ask("tuning", {})]);
    const panel = new TuningPanel(server, ...(await fetchBoth()));
    const refresh = async () => {
      [panel.catalogue, panel.tuning] = await fetchBoth();
      panel.#show();
    };
    server.on("catalogue", () => attempt(refresh), signal);
    server.on("restored", () => attempt(refresh), signal);
    return panel;
  }

  /**
   * @param {Server} server
   * @param {Catalogue} catalogue
   * @param {Tuning} tuning
   */
  constructor(server, catalogue, tuning) {
    this.server = server;
    this.catalogue = catalogue;
    this.tuning = tuning;
    const tabs = segments(
      "Show",
      [
        ["cards", "Cards"],
        ["options", "Options"],
        ["changed", "Changed"],
      ],
      this.#tab,
      (tab) => {
        this.#tab = tab;
        this.#show();
      },
    );
    const search = searchBox("Search", (text) => ((this.#search = text), this.#show()));
    const download = async () => saveFile(await server.ask("tuning_file", {}));
    const reset = async () => {
      if (
        await confirmed(
          "Reset everything?",
          "Every number and option goes back to what the rules say.",
          "Reset",
        )
      )
        await this.#tune({ reset: true });
    };
    const tools = [
      iconButton("download", "Download the tuning file", download),
      button("Reset all", reset, { look: "small" }),
    ];
    this.element = h(
      "div",
      "tuning",
      h("div", "tuning-tools", tabs, search),
      this.#list,
      h("footer", {}, this.#summary, tools),
    );
    this.#show();
  }

  /** @param {string} key */
  editCard(key) {
    const [preview, rows] = [h("div", "tuned-card"), h("div", "settings")];
    const own = new Map(
      this.#settingsOf(key).map((it) => [it.name, settingRow(it, (change) => this.#tune(change))]),
    );
    fill(
      rows,
      own.size > 0
        ? [...own.values()].map((it) => it.element)
        : h("p", "quiet", "This card has no numbers."),
    );
    this.#showCard = () => {
      fill(preview, drawCard(faceOf(this.catalogue, key), "card"));
      for (const setting of this.#settingsOf(key)) own.get(setting.name)?.show(setting);
    };
    this.#showCard();
    const note = h("small", {}, "Changes are saved at once, and hold from the next game on.");
    return openDialog(cardOf(this.catalogue, key).name, [
      h("div", "card-editor", preview, rows),
      note,
    ]);
  }

  /** @param {string} key */
  #settingsOf(key) {
    return this.tuning.settings.filter((it) => it.card === key);
  }

  /** @param {import("../link/protocol.js").Requests["tune"][0]} change */
  async #tune(change) {
    this.tuning = await this.server.ask("tune", change);
    this.#show();
  }

  #show() {
    const { settings, unused } = this.tuning;
    /** @type {Map<string, Setting[]>} */
    const byCard = new Map();
    for (const it of settings)
      if (it.card) byCard.set(it.card, [...(byCard.get(it.card) ?? []), it]);
    /** @type {(tab: string, own: Setting[], words: string) => boolean} */
    const wanted = (tab, own, words) =>
      (this.#tab === "changed" ? own.some(isChanged) : this.#tab === tab || this.#search !== "") &&
      matches(words, this.#search);
    const options = settings.filter(
      (it) => !it.card && wanted("options", [it], `${it.name} ${spaced(it.name)}`),
    );
    const cards = [...byCard]
      .map(([key, own]) => ({ key, own, card: cardOf(this.catalogue, key) }))
      .filter(({ key, own, card }) =>
        wanted("cards", own, [key, card.name, ...card.tags].join(" ")),
      )
      .sort((a, b) => a.card.name.localeCompare(b.card.name));
    const stale = this.#tab === "changed" ? Object.keys(unused) : [];
    fill(
      this.#list,
      options.map((it) => this.#row(it)),
      cards.slice(0, MOST_SHOWN).map(({ key, own }) => this.#tile(key, own)),
      cards.length > MOST_SHOWN &&
        h("p", "quiet", `Search to find the other ${cards.length - MOST_SHOWN}.`),
      stale.length > 0 && h("p", "quiet", `Kept, but not in today's rules: ${stale.join(", ")}.`),
      options.length + cards.length === 0 &&
        h("p", "quiet", this.#search ? "Nothing matches." : "Nothing here."),
    );
    const changes = settings.filter(isChanged).length;
    fill(
      this.#summary,
      changes > 0
        ? `${counted(changes, "change")}, from the next game on`
        : "Changes hold from the next game on",
    );
    this.#showCard();
  }

  /** @param {Setting} setting */
  #row(setting) {
    const row = this.#rows.get(setting.name) ?? settingRow(setting, (change) => this.#tune(change));
    this.#rows.set(setting.name, row);
    row.show(setting);
    return row.element;
  }

  /**
   * @param {string} key
   * @param {Setting[]} own
   */
  #tile(key, own) {
    const shown = JSON.stringify(own);
    const tile = this.#tiles.get(key) ?? {
      shown: "",
      element: h("button", { type: "button", class: "tile", onclick: () => this.editCard(key) }),
    };
    if (tile.shown !== shown) {
      const face = faceOf(this.catalogue, key);
      const numbers = own.map((it) =>
        h("span", isChanged(it) ? "changed" : "", `${settingName(it)} `, h("b", {}, it.value), " "),
      );
      const words = h(
        "span",
        "deck-words",
        h("strong", {}, face.name),
        h("small", "numbers", numbers),
      );
      fill(
        tile.element,
        h("span", { class: "thumb", "--tint": face.tint }, picture(face)),
        words,
        icon("next"),
      );
      this.#tiles.set(key, { ...tile, shown });
    }
    return tile.element;
  }
}
