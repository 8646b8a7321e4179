// Deck lists and codes, as engine/deck_reader.py reads them, but for Wagic's own forms.

import { at } from "../js/machine.js";
import { decode, DECK_LIMIT } from "./deck_codes.js";
import {
  codeOn,
  entryOn,
  folded,
  headingOn,
  isTitle,
  LONGEST_LINE,
  unpadded,
} from "./deck_lines.js";
import { nearest } from "./matching.js";
import { problem, Refusal } from "./refusal.js";

/** @import { CardEntry, Heading, Manifest } from "../js/machine.js" */
/** @import { Span } from "./refusal.js" */
/** @typedef {Map<string, CardEntry | undefined>} Picked By heading. */

/** @type {(word: string, known: Iterable<string>, otherwise: string) => string} */
function suggestion(word, known, otherwise) {
  const close = nearest(word, known);
  return close ? `did you mean \`${close}\`?` : otherwise;
}

/** @type {(span: Span, part: string) => Span} */
const within = (span, part) => ({
  ...span,
  column: (span.text ?? "").indexOf(part) + 1,
  length: part.length,
});

export class DeckReader {
  /** @param {Manifest} manifest */
  constructor(manifest) {
    this.manifest = manifest;
    this.cards = manifest.cards.filter((it) => it.declared ?? true);
    this.named = new Map(this.cards.map((it) => [it.name, it]));
    this.coded = new Map(this.cards.flatMap((it) => (it.codes ?? []).map((code) => [code, it])));
    /** @type {Map<string, CardEntry>} */
    this.titles = new Map();
    /** @type {(name: string, card: CardEntry) => unknown} */
    const offer = (name, card) =>
      this.titles.has(folded(name)) || this.titles.set(folded(name), card);
    // Of two cards with one name, a list means the one that codes can hold.
    for (const card of [...this.coded.values(), ...this.cards]) offer(card.title, card);
    for (const card of this.cards) offer(card.name, card);
  }

  /** @param {string} name */
  find(name) {
    return this.named.get(name) ?? this.titles.get(folded(name));
  }

  /**
   * @param {string} text
   * @returns {import("./edition.js").ReadDeck}
   */
  read(text) {
    /** @type {Picked} */
    const picked = new Map();
    const lines = text.replace(/\x1b\[[0-9;]*m|\p{Cf}/gu, "").split(/\r\n|\r|\n/);
    let { cards, codes, title } = this.#listed(lines, picked);
    const [code, another] = codes;
    // A game with no codes of its own can still read the lines that come with one.
    if (code && (this.manifest.deck_format || cards.length === 0)) {
      if (another)
        throw problem(
          "duplicate",
          "this deck has another code above",
          another.span,
          "keep one deck in each file",
        );
      const coded = this.#decoded(code.code, code.span, picked);
      const names = (/** @type {CardEntry[]} */ all) =>
        all
          .map((it) => it.name)
          .sort()
          .join();
      if (cards.length > 0 && names(cards) !== names(coded)) throw disagreement(code.span);
      if (cards.length === 0) cards = coded;
    }
    if (cards.length === 0)
      throw problem(
        "empty",
        "this deck has no cards",
        {},
        "write a card on each line, as in `2 Name`",
      );
    for (const it of this.manifest.headings)
      if (!picked.has(it.name)) picked.set(it.name, this.#implied(it, cards));
    const headings = [...picked].map(
      ([key, it]) => /** @type {[string, string]} */ ([key, it?.name]),
    );
    return { cards: cards.map((it) => it.name), headings, title };
  }

  /** Each card with the heading's tag, by its name and by any tag that it alone has. @param {Heading} heading */
  candidates({ tag }) {
    const cards = this.manifest.cards.filter((it) => it.tags.includes(tag));
    const isRare = (/** @type {string} */ it) =>
      it !== tag && cards.filter((card) => card.tags.includes(it)).length === 1;
    /** @type {Map<string, CardEntry>} */
    const found = new Map();
    for (const card of cards) for (const it of card.tags.filter(isRare)) found.set(it, card);
    for (const card of cards) found.set(card.title, card);
    return found;
  }

  /**
   * Tells of every bad line at once.
   * @param {string[]} lines
   * @param {Picked} picked
   */
  #listed(lines, picked) {
    const { titles } = this;
    const short = lines.map((it) => (it.length > LONGEST_LINE ? "" : it));
    const entries = short.map((it) => entryOn(it, titles));
    const forms = new Set(entries.flatMap((it) => (it?.isKnown ? it.form : [])));
    const hasCode = lines.some((it) => codeOn(it, titles));
    const headings = short.map((text) => {
      const { key, value } = headingOn(text);
      return { value, heading: this.manifest.headings.find((it) => folded(it.name) === key) };
    });
    // No card is expected above a heading that comes before them all.
    const first = headings.findIndex((it, place) => it.heading || entries[place]?.isKnown);
    const top = headings[first]?.heading ? first : -1;
    /** @type {{ cards: CardEntry[], codes: { code: string, span: Span }[], title: string }} */
    const found = { cards: [], codes: [], title: "" };
    let hasStarted = false;
    /** @type {(text: string, place: number, span: Span) => unknown} */
    const readLine = (text, place, span) => {
      const [code, entry, { heading, value }] = [
        codeOn(text, titles),
        entries[place],
        at(headings, place),
      ];
      if (code) return found.codes.push({ code, span: within(span, code) });
      if (text.length > LONGEST_LINE) {
        const message = `this line is longer than ${LONGEST_LINE} characters`;
        throw problem("limit", message, span, "put each card on a line of its own");
      }
      if (heading) return this.#pick(heading, value, within(span, value), picked);
      if (!hasStarted) found.title ||= /^\s*###+\s*([^#\s].*)/.exec(text)?.[1]?.trim() ?? "";
      if (!entry) return undefined;
      const mayBeTitle = (forms.size > 0 || hasCode) && !hasStarted && (top < 0 || place < top);
      if (mayBeTitle && !entry.isKnown && isTitle(text, entry, top < 0 ? forms : new Set(), titles))
        return undefined;
      hasStarted = true;
      if (entry.count < 0)
        throw problem("wrong-type", "a count cannot be negative", span, "check the count");
      if (found.cards.length + entry.count > DECK_LIMIT)
        throw problem("limit", "a deck has 2,000 cards at most", span, "check the count");
      return found.cards.push(...Array(entry.count).fill(this.#card(entry.name, span)));
    };
    const diagnostics = lines.flatMap((text, place) => {
      try {
        readLine(text, place, { line: place + 1, column: 1, length: text.length, text });
        return [];
      } catch (error) {
        if (error instanceof Refusal) return error.data.diagnostics;
        throw error;
      }
    });
    if (diagnostics[0]) throw new Refusal("input", diagnostics[0].message, { diagnostics });
    return found;
  }

  /**
   * @param {string} written
   * @param {Span} span
   */
  #card(written, span) {
    const name = unpadded(written);
    const card = this.find(name);
    if (card) return card;
    const otherwise = `\`${this.manifest.name}\` has none like it; a title or note starts with \`#\``;
    const hint = suggestion(
      name,
      this.cards.map((it) => it.title),
      otherwise,
    );
    throw problem("unknown-name", `unknown card \`${name}\``, within(span, written), hint);
  }

  /**
   * @param {Heading} heading
   * @param {string} value
   * @param {Span} span
   * @param {Picked} picked
   */
  #pick(heading, value, span, picked) {
    const candidates = this.candidates(heading);
    const card = [...candidates].findLast(([it]) => folded(it) === folded(value))?.[1];
    if (!picked.has(heading.name)) picked.set(heading.name, card);
    if (!card) {
      const hint = suggestion(
        value,
        candidates.keys(),
        `choose from: ${[...candidates.keys()].slice(0, 12).join(", ")}`,
      );
      throw problem(
        "unknown-name",
        `unknown ${heading.name.toLowerCase()} \`${value}\``,
        span,
        hint,
      );
    }
    if (picked.get(heading.name) !== card)
      throw problem(
        "duplicate",
        `this deck has another \`${heading.name}\` above`,
        span,
        "keep one deck in each file",
      );
  }

  /**
   * A missing heading is no fault if the cards' tags leave only one choice.
   * @param {Heading} heading
   * @param {CardEntry[]} cards
   */
  #implied(heading, cards) {
    const candidates = this.candidates(heading);
    const tagged = cards.flatMap((card) => card.tags.flatMap((it) => candidates.get(it) ?? []));
    const [only, ...others] = new Set(tagged.length > 0 ? tagged : candidates.values());
    if (only && others.length === 0) return only;
    const hint = `add a line such as \`${heading.name}: ${[...candidates.keys()][0] ?? "..."}\``;
    throw problem("missing-heading", `this deck has no \`${heading.name}\``, {}, hint);
  }

  /**
   * A code keeps no order, so its cards get that of the clipboard's lines.
   * @param {string} code
   * @param {Span} span
   * @param {Picked} picked
   */
  #decoded(code, span, picked) {
    const { name, deck_format, headings, cards: all } = this.manifest;
    if (!deck_format)
      throw problem("deck-code", `\`${name}\` has no deck codes`, span, "give the list of cards");
    const contents = decode(code, span);
    /** @param {number} number */
    const cardOf = (number) => {
      const card = this.coded.get(number);
      if (card) return card;
      const hint = "the code is damaged, or has cards that this game lacks";
      throw problem("unknown-name", `\`${name}\` has no card numbered ${number}`, span, hint);
    };
    const open = new Set(headings);
    for (const card of contents.picked.map(cardOf)) {
      const heading = [...open].find((it) => card.tags.includes(it.tag));
      const message = `this code leads with \`${card.title}\`, which no heading can pick`;
      if (!heading) throw problem("deck-code", message, span, "copy the whole code again");
      if ((picked.get(heading.name) ?? card) !== card) throw disagreement(span);
      open.delete(heading);
      picked.set(heading.name, card);
    }
    /** @type {CardEntry[]} */
    const cards = [...contents.cards].flatMap(([it, copies]) => Array(copies).fill(cardOf(it)));
    return cards.sort((a, b) => {
      const [one, other] = [a.title.toLowerCase(), b.title.toLowerCase()];
      const byTitle = Number(one > other) - Number(one < other);
      return (a.rank ?? 0) - (b.rank ?? 0) || byTitle || all.indexOf(a) - all.indexOf(b);
    });
  }
}

/** @param {Span} span */
function disagreement(span) {
  const hint = "delete the code to use the list, or the list to use the code";
  return problem("deck-code", "this list and its code disagree", span, hint);
}
