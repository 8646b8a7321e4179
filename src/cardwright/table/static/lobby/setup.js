// The form for a new game: who sits where, with which deck.

import { recall, remember, rememberEntry } from "../link/memory.js";
import { button, field, iconButton, segments, select, toggle } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { Refusal } from "../ui/notices.js";
import { deckButton, Decks } from "./decks.js";

/** @import { Catalogue, SeatRequest } from "../link/protocol.js" */
/** @import { SeatChoice } from "../link/memory.js" */

/** @type {[string, string][]} */
const KINDS = [
  ["here", "This device"],
  ["bot", "Bot"],
  ["invite", "Invite"],
];

/**
 * @param {import("../link/server.js").Server} server
 * @param {Catalogue} catalogue
 */
export function setupForm(server, catalogue) {
  const [fewest, most] = catalogue.players;
  const decks = new Decks(server, catalogue);
  /** @type {(place: number) => SeatChoice} */
  const newSeat = (place) => ({
    kind: place === 0 ? "here" : "bot",
    name: place === 0 ? recall("name") : "",
    bot: catalogue.default_bot,
    deck: decks.shipped[place % decks.shipped.length]?.id ?? "",
  });
  const { local } = server.welcome;
  const offered = KINDS.filter(([kind]) => !local || kind !== "invite");
  const last = recall("setups")[catalogue.name];
  const seats = (last?.seats ?? []).slice(0, most);
  while (seats.length < fewest) seats.push(newSeat(seats.length));
  const setup = { seats, clocks: last?.clocks ?? false, sandbox: !local && !!last?.sandbox };
  const keep = () => rememberEntry("setups", catalogue.name, setup);

  const list = h("ol", "seat-list");
  const add = button("Add a player", () => changeSeats(() => seats.push(newSeat(seats.length))), {
    icon: "plus",
    look: "small",
  });
  const seed = h("input", {
    type: "text",
    inputmode: "numeric",
    placeholder: "Any",
    autocomplete: "off",
  });
  const seedField = field("Seed", seed);

  /** @param {() => unknown} edit */
  function change(edit) {
    edit();
    keep();
    add.hidden = seats.length >= most;
    seedField.hidden = !setup.sandbox;
  }

  /** @param {() => unknown} edit */
  function changeSeats(edit) {
    change(edit);
    fill(list, seats.map(seatRow));
  }

  /**
   * @param {SeatChoice} seat
   * @param {number} place
   */
  function seatRow(seat, place) {
    const title = `Player ${place + 1}`;
    const details = h("div", "seat-details");
    if (!catalogue.bots.some((it) => it.id === seat.bot)) seat.bot = catalogue.default_bot;
    if (!offered.some(([kind]) => kind === seat.kind)) seat.kind = "here";
    const showDetails = () => {
      const name = h("input", {
        type: "text",
        maxlength: 40,
        value: seat.name,
        placeholder: title,
      });
      name.oninput = () => change(() => (seat.name = name.value));
      const strengths = catalogue.bots.map(
        (it) => /** @type {[string, string]} */ ([it.id, it.label]),
      );
      fill(
        details,
        seat.kind === "here" && field("Name", name),
        seat.kind === "bot" &&
          field(
            "Strength",
            select(strengths, seat.bot, (bot) => change(() => (seat.bot = bot))),
          ),
        seat.kind === "invite" && h("p", "quiet", "You get a link and a QR code to share."),
        catalogue.takes_decks &&
          deckButton(decks, seat.deck, seat.kind === "invite", (deck) =>
            change(() => (seat.deck = deck)),
          ),
      );
    };
    const kinds = segments(`${title} is`, offered, seat.kind, (kind) => {
      change(() => Object.assign(seat, { kind }, kind === "invite" ? { deck: "" } : {}));
      showDetails();
    });
    const remove =
      seats.length > fewest &&
      iconButton("close", `Remove ${title}`, () => changeSeats(() => seats.splice(place, 1)));
    showDetails();
    const number = h("span", { class: "seat-number", "data-seat": place }, place + 1);
    return h(
      "li",
      {},
      h(
        "div",
        { role: "group", "aria-label": title },
        h("div", "seat-head", number, kinds, remove),
        details,
      ),
    );
  }

  /** @type {(seat: SeatChoice, place: number) => SeatRequest} */
  function requestFor({ kind, name, bot, deck }, place) {
    const list = decks.find(deck)?.list;
    if (catalogue.takes_decks && !list && kind !== "invite")
      throw new Refusal(`Choose a deck for player ${place + 1}.`);
    const isOneOfMany = seats.filter((it) => it.kind === "bot").length > 1;
    const called =
      kind === "here" ? name.trim() : kind === "bot" && isOneOfMany ? `Bot ${place + 1}` : "";
    return {
      kind,
      ...(kind === "bot" && { bot }),
      ...(called && { name: called }),
      ...(list && { deck: list }),
    };
  }

  async function start() {
    const { sandbox } = setup;
    const seedText = sandbox ? seed.value.trim() : "";
    if (!/^\d{0,15}$/.test(seedText))
      throw new Refusal("A seed is a whole number of up to 15 digits.");
    const listing = await server.ask("create", {
      seats: seats.map(requestFor),
      clocks: setup.clocks && catalogue.has_clocks,
      sandbox,
      ...(sandbox && { any_deck: true }),
      ...(seedText && { seed: Number(seedText) }),
    });
    if (seats[0]?.kind === "here") remember("name", seats[0].name);
    location.hash = `game=${listing.table.game}`;
  }

  changeSeats(() => {});
  return h(
    "section",
    { class: "panel stacked", "aria-label": "New game" },
    h("h2", {}, "New game"),
    list,
    add,
    catalogue.has_clocks &&
      toggle("Clocks", "A turn ends when its time runs out.", setup.clocks, (on) =>
        change(() => (setup.clocks = on)),
      ),
    !local &&
      toggle(
        "Sandbox",
        "Spawn cards, set values, undo, and reload the rules as you edit.",
        setup.sandbox,
        (on) => change(() => (setup.sandbox = on)),
      ),
    seedField,
    button("Start game", start, { look: "primary large" }),
  );
}
