// What one viewer is sent of a game, as table/feeds.py has it.

import { at } from "../js/machine.js";
import { CHANGED, entitiesOf, entriesIn, readEvent, readRows } from "../js/reading.js";
import { seatOrNull, seatsIn, UNSEEN, Words } from "../js/reading.js";
import { differences, same } from "./differences.js";
import { containers, refIn, withContents } from "./moves.js";

/** @import { Game } from "../js/game.js" */
/** @import { Entry, Ref, Rows } from "../js/reading.js" */
/** @import { Pile, Step } from "./differences.js" */
/** @typedef {{ turn: number, active: number | null, over: boolean, winners: number[] }} Outline */

/** Past this, a decision's steps would take too long to write out, or to watch. */
const MOST_LOG_WORDS = 100_000;
/** Events are kept only to notice one that comes again unchanged. */
const EVENTS_KEPT = 64;

/** @type {(game: Game, seat: number | null) => Feed} */
export const feedFor = (game, seat) =>
  seat === null ? new WatchersFeed(game) : new Feed(game, seat);

export class Feed {
  /** By serial number. @type {Map<number, number>} */
  #positions = new Map();
  /** By position. @type {Map<number, Step>} */
  #events = new Map();
  #count = 0;
  /** Events up to this serial number began before the feed did. @type {number | null} */
  #missed = null;

  /**
   * @param {Game} game
   * @param {number} seat
   */
  constructor(game, seat) {
    this.seat = seat;
    this.manifest = game.rules.manifest;
    const { rows, outline } = this.#lookAt(game);
    /** The seat's own, and those that the viewer is shown. */
    this.rows = this.shown = rows;
    this.outline = outline;
    /** The game's handle, then the players'. */
    this.handles = [...rows.keys()].slice(0, 1 + game.status().players);
  }

  /** @param {Game} game */
  view(game) {
    const [[own = 0, ...players], { player }] = [this.handles, game.status()];
    return { ...this.outline, player, game: own, players, entities: entitiesOf(this.shown) };
  }

  /** The steps of this game's last decision. @param {Game} game */
  steps(game) {
    if (game.lastLog.length > MOST_LOG_WORDS) return this.#leapTo(game);
    /** @type {Step[]} */
    const steps = [];
    /** Where in `steps` each event that began during this decision is. */
    const begun = new Map();
    for (const entry of this.entries(game)) {
      if (entry.event === CHANGED) {
        for (const step of this.#changes(entry)) steps.push(step);
        continue;
      }
      const { serial } = entry;
      const known = this.#positions.get(serial);
      if (known === undefined && serial <= (this.#missed ?? 0)) continue;
      const [position, cause] = [known ?? this.#count++, this.#positions.get(entry.cause) ?? null];
      const event = { kind: "event", cause, position, ...readEvent(this.manifest, entry) };
      if (known === undefined) begun.set(serial, steps.length);
      if (begun.has(serial)) steps[begun.get(serial)] = event;
      else if (!same(event, this.#events.get(position))) steps.push(event);
      this.#positions.set(serial, position);
      if (begun.has(serial) || this.#events.has(position)) this.#events.set(position, event);
    }
    for (const it of this.#events.keys())
      if (it < this.#count - EVENTS_KEPT) this.#events.delete(it);
    return steps;
  }

  /**
   * @param {Game} game
   * @returns {Iterable<Entry>}
   */
  entries(game) {
    return entriesIn(this.manifest, game.fetchLog("read_changes", this.seat));
  }

  /**
   * What the viewer is shown of these rows, and which of its piles a shuffled one is.
   * @param {Rows} rows
   * @param {Pile | null} shuffled
   */
  show(rows, shuffled) {
    return { shown: rows, shuffled };
  }

  /** @param {Game} game */
  #lookAt(game) {
    const words = new Words(game.fetch("view_for", this.seat));
    const { turn, over, winners } = game.status();
    const outline = { turn, active: seatOrNull(words.next()), over, winners };
    return { outline, rows: readRows(this.manifest, words) };
  }

  /** @param {Game} game */
  #leapTo(game) {
    this.#positions.clear();
    this.#missed = null;
    const { rows, outline } = this.#lookAt(game);
    return this.#changeTo(rows, outline, null, null);
  }

  /** @param {Entry} entry */
  #changes({ serial, cause, mark: isStart, rest }) {
    if (isStart) {
      this.#missed ??= serial;
      return [];
    }
    const words = new Words(rest);
    const [shuffler, pile = 0, turn = 0, active = -1, over, winners = 0] = words.take(6);
    const loose = words.take(words.next());
    const news = readRows(this.manifest, words, this.rows.keys().next().value);
    return this.#changeTo(
      withContents(new Map([...this.rows, ...news]), loose),
      { turn, active: seatOrNull(active), over: !!over, winners: seatsIn(winners) },
      shuffler ? [shuffler, at(this.manifest.piles, pile)] : null,
      this.#positions.get(cause) ?? null,
    );
  }

  /**
   * @param {Rows} rows
   * @param {Outline} outline
   * @param {Pile | null} pile
   * @param {number | null} cause
   * @returns {Step[]}
   */
  #changeTo(rows, outline, pile, cause) {
    const [{ turn, active, over, winners }, old] = [outline, this.outline];
    const { shown, shuffled } = this.show(rows, pile);
    const steps = [...differences(this.manifest, this.shown, shown, shuffled)];
    if (turn !== old.turn || active !== old.active) {
      const subject = active === null ? null : refIn(this.shown, at(this.handles, 1 + active));
      steps.unshift({ kind: "turn", subject, turn, active });
    }
    if (over !== old.over || !same(winners, old.winners))
      steps.push({ kind: "result", subject: null, over, winners });
    Object.assign(this, { rows, shown, outline });
    return steps.map((it) => ({ ...it, cause }));
  }
}

/** The first seat's, cut down to the open piles and to what every seat is told. */
class WatchersFeed extends Feed {
  /** For each of the seat's handles, the watchers': now, and at any time in this decision. */
  #now = /** @type {Map<number, number>} */ (new Map());
  #lately = this.#now;
  #lastHandle = 0;

  /** @param {Game} game */
  constructor(game) {
    super(game, 0);
    this.shown = this.show(this.rows, null).shown;
    this.handles = this.handles.map((it) => this.#now.get(it) ?? 0);
  }

  /** @type {Feed["show"]} */
  show(rows, shuffled) {
    const { piles: names, pile_sights: sights, fields: declared } = this.manifest;
    const inside = containers(rows);
    const loose = [...rows.keys()].filter((it) => !inside.has(it));
    const seen = withContents(rows, loose, (pile) => sights[names.indexOf(pile)] === "public");
    const now = new Map(
      [...seen.keys()].map((it) => [it, this.#now.get(it) ?? ++this.#lastHandle]),
    );
    [this.#now, this.#lately] = [now, new Map([...now, ...this.#lately])];
    /** @type {Rows} */
    const shown = new Map();
    for (const [handle, row] of seen) {
      const fields = new Map(row.fields);
      for (const [name, value] of fields) {
        if (!isRef(value)) continue;
        const own = now.get(value.handle ?? 0) ?? null;
        fields.set(name, { card: own ? value.card : null, handle: own });
      }
      for (const it of declared) if (it.private) fields.delete(it.name);
      const piles = new Map(row.piles);
      for (const [name, cards] of piles)
        piles.set(
          name,
          cards.map((it) => now.get(it) ?? 0),
        );
      shown.set(now.get(handle) ?? 0, { ...row, fields, piles });
    }
    const owner = now.get(shuffled?.[0] ?? 0) ?? 0;
    return { shown, shuffled: shuffled && this.shown.has(owner) ? [owner, shuffled[1]] : null };
  }

  /** Without the events and values that any seat lacks. @param {Game} game */
  entries(game) {
    const others = Array.from({ length: game.status().players - 1 }, (_, it) => {
      const entries = [...entriesIn(this.manifest, game.fetchLog("read_log", 1 + it))];
      return new Map(entries.map((entry) => [entry.serial, entry.rest]));
    });
    return [...super.entries(game)].filter(({ event, serial, rest }) => {
      if (event === CHANGED) return true;
      for (const [index, [, type]] of at(this.manifest.events, event).values.entries()) {
        const unknown = type === "entity" || type === "kind" ? UNSEEN : 0;
        if (others.some((it) => it.get(serial)?.[2 * index] === unknown))
          rest.splice(2 * index, 2, unknown, 0);
      }
      return others.every((it) => it.has(serial));
    });
  }

  /** @param {Game} game */
  steps(game) {
    this.#lately = this.#now;
    /** @type {(value: unknown) => unknown} */
    const renamed = (it) =>
      isRef(it) ? { card: it.card, handle: this.#lately.get(it.handle ?? 0) ?? null } : it;
    return super.steps(game).map((step) => {
      if (step.kind !== "event") return step;
      const values = Object.entries(step["values"]).map(([name, it]) => [name, renamed(it)]);
      const [subject, source] = [renamed(step["subject"]), renamed(step["source"])];
      return { ...step, subject, source, values: Object.fromEntries(values) };
    });
  }
}

/**
 * @param {unknown} value
 * @returns {value is Ref}
 */
const isRef = (value) => typeof value === "object" && value !== null;
