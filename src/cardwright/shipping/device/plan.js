// A game as it is stored. Older saves lack a key that is added here, so it needs a default.

import { accepted } from "./decks.js";
import { Refusal } from "./refusal.js";

/** @import { Edition } from "./edition.js" */
/** @import { Settings } from "../js/settings.js" */
/** @import { Listing, SeatRequest, Table } from "../static/link/protocol.js" */
/**
 * @typedef {{ label: string, cards: string[], headings: [string, string][] }} StoredDeck
 * @typedef {{ kind: string, name: string, bot: string | null, deck: StoredDeck | null,
 *   conceded: boolean }} Seat
 * @typedef {{ id: string, created: number, edition: string, seats: Seat[], seed: string,
 *   settings: Settings, clocks: boolean, pace: number, result: Table["result"], at: number,
 *   turn: number }} Plan
 */

const PACE_FOR_WATCHING = 700;

/** Control characters could rearrange the text around a name. */
function plainName(name = "") {
  return name
    .replace(/\s+/g, " ")
    .replace(/(?!\u200d)[\p{Cc}\p{Cf}]/gu, "")
    .trim();
}

/**
 * @param {Edition} edition
 * @param {Settings} settings
 * @param {{ seats: SeatRequest[], clocks?: boolean, pace?: number }} request
 * @param {bigint} seed
 * @returns {Plan}
 */
export function planned(edition, settings, request, seed) {
  const {
    players: [fewest, most],
    bots,
    default_bot,
    takes_decks,
  } = edition.description.catalogue;
  if (request.seats.length < fewest || request.seats.length > most)
    throw new Refusal(
      "input",
      `This game is for ${fewest}${most > fewest ? ` to ${most}` : ""} players.`,
    );
  const seats = request.seats.map(({ kind, name, bot: wanted, deck }, place) => {
    if (takes_decks && !deck) throw new Refusal("input", `Seat ${place + 1} needs a deck.`);
    const bot = kind === "bot" ? bots.find((it) => it.id === (wanted ?? default_bot)) : null;
    if (bot === undefined) {
      const known = bots.map((it) => it.id).join(", ");
      throw new Refusal("input", `There is no such bot. There are: ${known}.`);
    }
    return {
      kind,
      name: plainName(name ?? "") || (bot ? `${bot.label} bot` : `Player ${place + 1}`),
      bot: bot?.id ?? null,
      deck: deck ? accepted(edition, settings, deck) : null,
      conceded: false,
    };
  });
  const id = Array.from(crypto.getRandomValues(new Uint8Array(10)), (it) => (it & 15).toString(16));
  return {
    id: id.join(""),
    created: Date.now() / 1000,
    edition: edition.description.key,
    seats,
    seed: String(seed),
    settings,
    clocks: request.clocks ?? false,
    pace: request.pace ?? (seats.every((it) => it.bot) ? PACE_FOR_WATCHING : 0),
    result: null,
    at: 0,
    turn: 0,
  };
}

/**
 * @param {Edition} edition
 * @param {Plan} plan
 */
export function firstPosition(edition, { seats, seed, settings }) {
  const decks = seats.flatMap((it) => it.deck ?? []);
  return edition.rules.newGame({ players: seats.length, seed: BigInt(seed), decks, settings });
}

/**
 * @param {Plan} plan
 * @param {import("../js/game.js").Game} game Where it now stands.
 * @returns {Plan}
 */
export function reaching(plan, game) {
  const { turn, over, winners: best } = game.status();
  const winners = best.filter((it) => !plan.seats[it]?.conceded);
  return { ...plan, turn, result: over ? { winners, why: "rules" } : plan.result };
}

/**
 * @param {Plan} plan
 * @param {(number | null)[]} [present] The seat of each viewer.
 * @returns {Table}
 */
export function tableOf({ id, clocks, result, seats }, present = []) {
  return {
    game: id,
    stage: result ? "over" : "playing",
    sandbox: false,
    clocks,
    watchers: present.filter((it) => it === null).length,
    result,
    seats: seats.map(({ name, kind, bot, conceded }, place) => {
      return { name, kind, bot, taken: true, online: !!bot || present.includes(place), conceded };
    }),
  };
}

/**
 * The device is all its owner's, so a token only has to say which game and seat it is for.
 * @param {Plan} plan
 * @returns {Listing}
 */
export function listingOf(plan) {
  /** @type {(word: string, token: string) => { token: string, link: string }} */
  const way = (word, token) => ({ token, link: `#${word}=${token}` });
  return {
    table: tableOf(plan),
    created: Math.floor(plan.created),
    turn: plan.turn,
    seats: plan.seats.map((it, place) => (it.bot ? {} : way("seat", `${plan.id}-${place}`))),
    watch: way("watch", plan.id),
  };
}
