// The decks on offer, the pack's and this browser's own, and the dialog that picks one.

import { picture } from "../cards/draw.js";
import { faceOf } from "../cards/face.js";
import { recall, rememberEntry } from "../link/memory.js";
import { isRefusal } from "../link/server.js";
import { button, iconButton } from "../ui/controls.js";
import { confirmed, openDialog } from "../ui/dialogs.js";
import { fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { attempt } from "../ui/notices.js";
import { counted, titled } from "../ui/words.js";
import { buildDeck } from "./deck_builder.js";

/** @import { Catalogue } from "../link/protocol.js" */
/** @typedef {{ id: string, name: string, list: string, own: boolean }} Deck */

const BRINGS_OWN = "Brings their own";

export class Decks {
  /**
   * @param {import("../link/server.js").Server} server
   * @param {Catalogue} catalogue
   */
  constructor(server, catalogue) {
    this.server = server;
    this.catalogue = catalogue;
    /** @type {Deck[]} */
    this.shipped = catalogue.decks.map(({ name, list }) => ({
      id: `pack:${name}`,
      name: titled(name),
      list,
      own: false,
    }));
  }

  /** @returns {Deck[]} */
  get own() {
    return (recall("decks")[this.catalogue.name] ?? []).map((it) => ({
      ...it,
      id: `own:${it.name}`,
      own: true,
    }));
  }

  /** @param {string} id */
  find(id) {
    return [...this.own, ...this.shipped].find((it) => it.id === id);
  }

  /**
   * Keeps a deck under a name that no other has, and gives its id.
   * @param {{ name: string, list: string }} deck
   * @param {Deck} [replaced]
   */
  keep({ name: wanted, list }, replaced) {
    const others = this.own.filter((it) => it.id !== replaced?.id);
    let name = wanted;
    for (let copy = 2; others.some((it) => it.name === name); copy++) name = `${wanted} ${copy}`;
    this.#store([{ name, list }, ...others]);
    return `own:${name}`;
  }

  /** @param {Deck} deck */
  discard(deck) {
    this.#store(this.own.filter((it) => it.id !== deck.id));
  }

  /** @param {{ name: string, list: string }[]} decks */
  #store(decks) {
    rememberEntry(
      "decks",
      this.catalogue.name,
      decks.map(({ name, list }) => ({ name, list })),
    );
  }

  /** Its name, and once the server has said, its leader and its verdict. @param {Deck} deck */
  label(deck) {
    const [art, detail] = [h("span", "thumb"), h("small", {}, "…")];
    this.server.ask("check_deck", { deck: deck.list }).then(
      (report) => {
        const lead = Object.values(report.headings)[0] ?? report.cards[0]?.[0];
        const face = lead ? faceOf(this.catalogue, lead) : null;
        art.style.setProperty("--tint", face?.tint ?? null);
        fill(art, face && picture(face));
        const size = counted(
          report.cards.reduce((sum, [, copies]) => sum + copies, 0),
          "card",
        );
        const leader = Object.keys(report.headings).length > 0 && face?.name;
        const fault = h("span", "fault-text", `Not legal · ${size}`);
        fill(detail, report.legal ? leader || size : fault);
      },
      (error) =>
        fill(
          detail,
          isRefusal(error, "input") &&
            h("span", "fault-text", "It names cards that the game lacks"),
        ),
    );
    return [art, h("span", "deck-words", h("strong", {}, deck.name), detail)];
  }
}

/**
 * @param {Decks} decks
 * @param {string} chosen A deck's id.
 * @param {boolean} optional Whether the player may bring one instead.
 * @param {(id: string) => void} changed
 */
export function deckButton(decks, chosen, optional, changed) {
  const element = h("button", {
    type: "button",
    class: "deck",
    onclick: () => pickDeck(decks, optional, choose),
  });
  /** @param {string} id */
  function choose(id) {
    const deck = decks.find(id);
    const none = h("span", "deck-words", optional ? BRINGS_OWN : "Choose a deck");
    fill(element, h("span", "unseen", "Deck: "), deck ? decks.label(deck) : none, icon("next"));
    changed(deck?.id ?? "");
  }
  choose(decks.find(chosen) || optional ? chosen : (decks.shipped[0]?.id ?? ""));
  return h("div", "field", h("span", { class: "label", "aria-hidden": "true" }, "Deck"), element);
}

/**
 * @param {Decks} decks
 * @param {boolean} optional
 * @param {(id: string) => void} picked
 */
function pickDeck(decks, optional, picked) {
  const pick = (/** @type {string} */ id) => (picked(id), dialog.close());
  /** @param {Deck} [deck] */
  const edit = async (deck) => {
    const built = await buildDeck(decks.server, decks.catalogue, deck);
    if (built) pick(decks.keep(built, deck));
  };
  /** @param {Deck} deck */
  const row = (deck) => {
    const discard = async () => {
      if (!(await confirmed("Delete this deck?", `${deck.name} cannot be brought back.`, "Delete")))
        return;
      decks.discard(deck);
      item.remove();
    };
    const item = h(
      "li",
      {},
      h(
        "button",
        { type: "button", class: "deck", onclick: () => attempt(() => pick(deck.id)) },
        decks.label(deck),
      ),
      iconButton("edit", `Edit ${deck.own ? "" : "a copy of "}${deck.name}`, () => edit(deck)),
      deck.own && iconButton("bin", `Delete ${deck.name}`, discard),
    );
    return item;
  };
  const tools = [
    button("Build or paste a deck", () => edit(), { icon: "plus", look: "primary" }),
    optional && button(BRINGS_OWN, () => pick("")),
  ];
  const dialog = openDialog("Choose a deck", [
    h("div", "buttons", tools),
    h("ul", "deck-list", [...decks.own, ...decks.shipped].map(row)),
  ]);
}
