// One client's conversation: the table's protocol, as far as one device needs it.

import { LimitError } from "../js/game.js";
import { deckPool, verdict } from "./decks.js";
import { listingOf } from "./plan.js";
import { recordOf } from "./record.js";
import { Refusal } from "./refusal.js";

/** @import { Requests } from "../static/link/protocol.js" */
/** @import { Match } from "./match.js" */

const VERSION = 1;
const MOST_ADVICE = 5;
const notHere = () => new Refusal("forbidden", "That needs `cardwright serve`.");

export class Session {
  /** Where it sits, and as which seat; null is a watcher. @type {Match | null} */
  match = null;
  /** @type {number | null} */
  seat = null;
  #post;

  /**
   * @param {import("./hub.js").Hub} hub
   * @param {(text: string) => void} post
   */
  constructor(hub, post) {
    this.hub = hub;
    this.#post = post;
  }

  /** @param {object} message */
  send(message) {
    this.#post(JSON.stringify(message));
  }

  /** @param {string} text */
  receive(text) {
    const request = JSON.parse(text);
    const { id: re = null, do: verb } = request;
    /** @type {(session: Session, request: any) => unknown} */
    const answer = Object.hasOwn(ANSWERS, verb) ? Reflect.get(ANSWERS, verb) : unanswered;
    const reply = async () => {
      try {
        this.send({ re, ok: (await answer(this, request)) ?? {} });
      } catch (error) {
        this.send({ re, error: refusalFor(error).data });
      }
    };
    // Later requests do not wait for a hint.
    return this.hub.inTurn(() => (verb === "hint" ? void reply() : reply()));
  }

  get seated() {
    if (!this.match?.viewers.has(this)) throw new Refusal("forbidden", "Sit at a game first.");
    return this.match;
  }

  get ownSeat() {
    if (this.seated && this.seat !== null) return this.seat;
    throw new Refusal("forbidden", "A watcher cannot do that.");
  }

  /** The course of a game that has no secrets left. */
  get laidOpen() {
    if (this.seated.plan.result) return this.seated.course;
    throw new Refusal(
      "not-now",
      "That would show hidden cards, so it waits until the game is over.",
    );
  }

  leave() {
    this.match?.unseat(this);
    this.match = null;
  }
}

function unanswered() {
  throw notHere();
}

/** @param {unknown} error */
function refusalFor(error) {
  if (error instanceof Refusal) return error;
  console.warn(error);
  if (error instanceof LimitError)
    return new Refusal("limit", "The rules ran away: nothing changed.");
  const isStorage = error instanceof DOMException;
  return new Refusal(
    "server",
    isStorage ? "This device could not store that." : "That could not be done.",
  );
}

/**
 * @param {Match} match
 * @param {number} seat
 * @param {number} card
 * @param {number} target
 * @returns {[ability: string | null, reason: string][]}
 */
function reasons({ plan, decider, course: { game }, edition }, seat, card, target) {
  if (plan.result) return [[null, "GameOver"]];
  if (seat !== decider) return [[null, "NotYourDecision"]];
  const options = game.options();
  if (options.some((it) => it.card?.handle === card && (!target || it.target?.handle === target)))
    return [];
  if (!options[0]?.ability) return [[null, "NotAnOption"]];
  /** @type {[string, string][]} */
  const told = [];
  for (const { name } of edition.manifest.abilities) {
    const reason = game.whyNot(name, card, target);
    if (!reason) return [];
    if (reason !== "NotGranted") told.push([name, reason]);
  }
  return told.length > 0 ? told : [[null, "NotGranted"]];
}

/** @type {{ [Verb in keyof Requests]?: (session: Session, request: Requests[Verb][0]) => unknown }} */
const ANSWERS = {
  hello({ hub }, { protocol }) {
    if (protocol !== VERSION)
      throw new Refusal("version", `This server speaks version ${VERSION}.`);
    const { title } = hub.edition.layout;
    return { protocol, title, host: true, address: "", problems: [], local: true };
  },
  async catalogue({ hub, match }, { current }) {
    if (match && !current) return match.edition.catalogue(match.plan.settings);
    return hub.edition.catalogue(await hub.tuner.settings());
  },
  async create({ hub }, request) {
    const isPlain = request.seats.every((it) => it.kind === "here" || it.kind === "bot");
    if (!isPlain || request.sandbox || request.any_deck || "seed" in request) throw notHere();
    return listingOf(await hub.create(request));
  },
  games: async ({ hub }) => ({ games: (await hub.games()).map(listingOf) }),
  delete: ({ hub }, { game }) => hub.delete(game),
  check_deck: async ({ hub }, { deck }) => verdict(hub.edition, await hub.tuner.settings(), deck),
  deck_pool: async ({ hub }, { headings = {} }) =>
    deckPool(hub.edition, await hub.tuner.settings(), headings),

  async sit(session, { token }) {
    const [id = "", place] = token.split("-");
    const [match, seat] = [await session.hub.match(id), place ? Number(place) : null];
    if (seat !== null && match.plan.seats[seat]?.kind !== "here")
      throw new Refusal("forbidden", "This game has no such seat.");
    if (session.match !== match) session.leave();
    Object.assign(session, { match, seat });
    return match.seat(session, seat);
  },
  leave: (session) => session.leave(),
  async decide({ seated, ownSeat }, { at, option }) {
    seated.pending(at, ownSeat);
    await seated.take("decision", option);
    return { at: seated.plan.at };
  },
  concede: ({ seated, ownSeat }) => seated.concede(ownSeat),
  why: ({ seated, ownSeat }, { card, target }) => ({
    reasons: reasons(seated, ownSeat, card, target ?? 0).map(([ability, reason]) => {
      return { ability, reason, message: seated.edition.reasonText(reason) };
    }),
  }),
  async hint({ hub, seated, ownSeat }, { at }) {
    const { stored, description } = seated.edition;
    const found = await hub.think(stored.module, seated.pending(at, ownSeat), description.hint);
    const advice = found.slice(0, MOST_ADVICE).map(({ option, value }) => {
      return { option: option.text, value: Number(value.toFixed(3)) };
    });
    return { at, advice };
  },

  replay: ({ seated, seat }) => seated.course.replay(seat),
  timeline: ({ laidOpen }) => laidOpen.timeline(),
  moment({ laidOpen, seated, seat: own }, { point, seat = own ?? 0 }) {
    if (!laidOpen.points[point] || !seated.plan.seats[seat])
      throw new Refusal("input", "This game has no such point, or no such seat.");
    return laidOpen.moment(point, seat);
  },
  record: ({ laidOpen, seated }) => recordOf(seated.edition, seated.plan, laidOpen),

  tuning: ({ hub }) => hub.tuner.data(),
  async tune(session, { set = {}, reset }) {
    await session.hub.tuner.change(set, reset ?? false);
    session.send({ push: "catalogue" });
    return session.hub.tuner.data();
  },
  tuning_file: ({ hub }) => hub.tuner.file(),
};
