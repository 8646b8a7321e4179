// Builds a deck card by card, or from a pasted list or code. The server judges it after each change.

import { showCloseUp } from "../cards/close_up.js";
import { drawCard } from "../cards/draw.js";
import { cardOf, faceOf, inOrder, spoken } from "../cards/face.js";
import { diagnosticList } from "../host/problems.js";
import { isRefusal } from "../link/server.js";
import { button, field, iconButton, searchBox, segments, select } from "../ui/controls.js";
import { confirmed, openDialog } from "../ui/dialogs.js";
import { fill, h } from "../ui/dom.js";
import { copyText } from "../ui/files.js";
import { attempt, Refusal } from "../ui/notices.js";
import { capitalised, counted } from "../ui/words.js";
import { cardMatches } from "./gallery.js";

/** @import { Catalogue, DeckReport } from "../link/protocol.js" */
/** @import { Server } from "../link/server.js" */

const CURVE_BARS = 8;
const LONGEST_LIST = 16_000;

/**
 * @param {Server} server
 * @param {Catalogue} catalogue
 * @param {{ name: string, list: string }} [start]
 * @returns {Promise<{ name: string, list: string } | null>}
 */
export async function buildDeck(server, catalogue, start) {
  const builder = new DeckBuilder(server, catalogue);
  builder.name.value = start?.name ?? "My deck";
  await builder.showPool();
  let saved = false;
  const save = () => {
    if (builder.copies.size === 0) throw new Refusal("Add some cards first.");
    saved = true;
    dialog.close();
  };
  const dialog = openDialog("Deck builder", builder.draw(save), "whole");
  if (start) await builder.load(start.list).catch(() => builder.paste(start.list));
  const original = builder.list;
  await new Promise((resolve) => dialog.addEventListener("close", resolve));
  const changed = builder.copies.size > 0 && builder.list !== original;
  if (!saved && changed)
    saved = await confirmed(
      "Keep this deck?",
      "It has changes that are not saved.",
      "Save deck",
      "Discard",
    );
  return saved ? { name: builder.name.value.trim() || "My deck", list: builder.list } : null;
}

class DeckBuilder {
  /** @type {Map<string, number>} */
  copies = new Map();
  /** @type {DeckReport | null} */
  report = null;
  name = h("input", { type: "text", maxlength: 40 });
  #search = "";
  /** @type {Map<string, HTMLElement>} */
  #offers = new Map();
  #headingFields = h("div", "headings");
  #pool = h("div", "card-grid");
  #rows = h("ul", "deck-rows");
  #curve = h("div", { class: "curve", "aria-hidden": "true" });
  #faults = h("ul", "faults");
  #verdict = h("p", { class: "verdict", role: "status" });

  /**
   * @param {Server} server
   * @param {Catalogue} catalogue
   */
  constructor(server, catalogue) {
    this.server = server;
    this.catalogue = catalogue;
    /** @type {Record<string, string>} */
    this.headings = Object.fromEntries(
      catalogue.headings.map((it) => [it.name, it.cards[0] ?? ""]),
    );
  }

  get #headingLines() {
    return Object.entries(this.headings).map(([name, key]) => `${name}: ${key}`);
  }

  get list() {
    const cards = [...this.copies].map(([key, copies]) => `${copies} ${key}`);
    return [...this.#headingLines, ...cards].join("\n");
  }

  /** @param {() => void} save */
  draw(save) {
    const search = searchBox("Search cards", (text) => ((this.#search = text), this.#filter()));
    const copy = (/** @type {"list" | "code"} */ form) => () => {
      const text = this.report?.[form];
      if (!text) throw new Refusal(`This deck has no ${form}.`);
      return copyText(text);
    };
    const tools = [
      button("Copy list", copy("list"), { icon: "copy", look: "small" }),
      button("Copy code", copy("code"), { icon: "copy", look: "small" }),
    ];
    const tabs = segments(
      "Show",
      [
        ["pool", "Cards"],
        ["deck", "Deck"],
      ],
      "pool",
      (tab) => (element.dataset["tab"] = tab),
    );
    const paste = button("Paste", () => this.paste(), { icon: "open" });
    /** @type {HTMLElement} */
    const element = h(
      "div",
      { class: "builder", "data-tab": "pool" },
      h("div", "builder-tools", this.#headingFields, search),
      h("section", { class: "builder-pool", "aria-label": "Cards" }, this.#pool),
      h(
        "section",
        { class: "builder-deck stacked", "aria-label": "Deck" },
        field("Deck name", this.name),
        this.#curve,
        this.#faults,
        this.#rows,
        h("div", "buttons", tools),
      ),
      h("footer", {}, this.#verdict, tabs, paste, button("Save deck", save, { look: "primary" })),
    );
    return element;
  }

  /** @param {string} text A list or a code. */
  async load(text) {
    if (text.length > LONGEST_LIST) throw new Refusal("That is too long to be a deck.");
    const check = (/** @type {string} */ deck) => this.server.ask("check_deck", { deck });
    const report = await check(text).catch((error) => {
      const lacksHeading =
        isRefusal(error, "input") && error.diagnostics.some((it) => it.code === "missing-heading");
      if (!lacksHeading) throw error;
      // The cards do not settle it, so it stays as it is chosen here.
      return check([text, ...this.#headingLines].join("\n")).catch(() => Promise.reject(error));
    });
    Object.assign(this.headings, report.headings);
    this.copies = new Map(report.cards);
    await this.showPool();
  }

  paste(text = "") {
    const box = h(
      "textarea",
      { rows: 9, spellcheck: "false", autofocus: true, "aria-label": "A deck list or code" },
      text,
    );
    const faults = h("div", { role: "alert" });
    const read = async () => {
      try {
        await this.load(box.value);
        dialog.close();
      } catch (error) {
        if (!isRefusal(error, "input") || error.diagnostics.length === 0) throw error;
        fill(faults, diagnosticList(error.diagnostics));
      }
    };
    const advice = h(
      "p",
      "quiet",
      "A deck code, or one card on each line with its count before it.",
    );
    const dialog = openDialog("Paste a deck", [
      advice,
      box,
      faults,
      button("Read deck", read, { look: "primary" }),
    ]);
  }

  async showPool() {
    const { catalogue, headings } = this;
    const { cards } = await this.server.ask("deck_pool", { headings });
    this.#offers = new Map(
      inOrder(catalogue, cards).map((key) => [key, this.#offers.get(key) ?? this.#offer(key)]),
    );
    const fields = catalogue.headings.map(({ name, cards }) => {
      const choices = cards.map(
        (key) => /** @type {[string, string]} */ ([key, this.#headingLabel(key)]),
      );
      const changed = (/** @type {string} */ key) => ((headings[name] = key), this.showPool());
      return select(choices, headings[name] ?? "", changed, { "aria-label": name });
    });
    if (!this.#headingFields.contains(document.activeElement)) fill(this.#headingFields, fields);
    this.#filter();
    await this.#showDeck();
  }

  /** Its name, after any tag that gives it its colour, such as a class. @param {string} key */
  #headingLabel(key) {
    const { name, tags } = cardOf(this.catalogue, key);
    const group = this.catalogue.layout.faces.find((it) => it.colour && tags.includes(it.name));
    return group ? `${group.name}: ${name}` : name;
  }

  #filter() {
    const found = [...this.#offers].filter(([key]) =>
      cardMatches(this.catalogue, key, this.#search),
    );
    fill(
      this.#pool,
      found.length > 0 ? found.map(([, offer]) => offer) : h("p", "quiet", "No card matches."),
    );
  }

  /** @param {string} key */
  #offer(key) {
    const face = faceOf(this.catalogue, key);
    const oncontextmenu = (/** @type {Event} */ event) => (
      event.preventDefault(),
      showCloseUp(face)
    );
    const onclick = () => attempt(() => this.#add(key, 1));
    return h(
      "button",
      {
        type: "button",
        class: "shelved",
        "aria-label": `Add ${spoken(face)}`,
        onclick,
        oncontextmenu,
      },
      drawCard(face, "card"),
    );
  }

  /**
   * @param {string} key
   * @param {number} more
   */
  #add(key, more) {
    const copies = (this.copies.get(key) ?? 0) + more;
    if (copies > 0) this.copies.set(key, copies);
    else this.copies.delete(key);
    return this.#showDeck();
  }

  async #showDeck() {
    const list = this.list;
    for (const [key, offer] of this.#offers)
      offer.dataset["copies"] = String(this.copies.get(key) ?? "");
    this.#showRows();
    const report =
      this.copies.size > 0 ? await this.server.ask("check_deck", { deck: list }) : null;
    if (list !== this.list) return;
    this.report = report;
    const size = counted(
      [...this.copies.values()].reduce((sum, it) => sum + it, 0),
      "card",
    );
    const faults = report?.faults.map((it) => capitalised(it.message)) ?? [];
    // A fault in one card is news; that the deck is still short is not.
    const gravest = report?.faults.findIndex((it) => it.card) ?? -1;
    this.#verdict.classList.toggle("legal", !!report?.legal);
    fill(
      this.#verdict,
      h("strong", {}, size),
      " ",
      report?.legal ? "Legal" : (faults[Math.max(gravest, 0)] ?? "Choose cards to add them."),
    );
    fill(
      this.#faults,
      faults.map((it) => h("li", "fault-text", it)),
    );
  }

  #showRows() {
    const focused =
      this.#rows.contains(document.activeElement) &&
      document.activeElement?.getAttribute("aria-label");
    const curve = Array.from({ length: CURVE_BARS }, () => 0);
    const rows = inOrder(this.catalogue, [...this.copies.keys()]).map((key) => {
      const face = faceOf(this.catalogue, key);
      const copies = this.copies.get(key) ?? 0;
      const lead = face.badges.find((it) => it.corner === "top-left");
      const bar = Math.max(0, Math.min(lead?.value ?? 0, CURVE_BARS - 1));
      if (lead) curve[bar] = (curve[bar] ?? 0) + copies;
      return h(
        "li",
        { "--tint": face.tint },
        lead && h("b", { class: "lead", "--colour": lead.colour }, lead.value),
        h(
          "button",
          { type: "button", class: "row-name", onclick: () => showCloseUp(face) },
          face.name,
        ),
        iconButton("minus", `One less ${face.name}`, () => this.#add(key, -1)),
        h("b", {}, copies),
        iconButton("plus", `One more ${face.name}`, () => this.#add(key, 1)),
      );
    });
    fill(this.#rows, rows);
    const tallest = Math.max(...curve);
    this.#curve.hidden = tallest === 0;
    fill(
      this.#curve,
      curve.map((it, place) =>
        h("span", { "--share": it / tallest }, place === CURVE_BARS - 1 ? `${place}+` : place),
      ),
    );
    [...this.#rows.querySelectorAll("button")]
      .find((it) => it.getAttribute("aria-label") === focused)
      ?.focus();
  }
}
