// One view, with all that is needed to draw it and to speak of it.

import { cardOf, faceOf, hintsFor, numberOf } from "../cards/face.js";

/** @import { Catalogue, Place, Ref, Table, View } from "../link/protocol.js" */

export class Scene {
  /** @type {Map<number, Place>} */
  #places = new Map();

  /**
   * @param {Catalogue} catalogue
   * @param {Table} table
   * @param {View} view
   * @param {number | null} seat Who is looking: nobody, for a watcher.
   */
  constructor(catalogue, table, view, seat) {
    this.catalogue = catalogue;
    this.layout = catalogue.layout;
    this.table = table;
    this.view = view;
    this.seat = seat;
    /** The seat at the near edge of the table. */
    this.home = seat ?? 0;
    for (const { handle: owner, piles } of Object.values(view.entities)) {
      for (const [pile, handles] of Object.entries(piles)) {
        handles.forEach(
          (handle, position) => handle && this.#places.set(handle, { owner, pile, position }),
        );
      }
    }
  }

  /** The other seats, clockwise from the near one. */
  get rivals() {
    const count = this.view.players.length;
    return Array.from({ length: count - 1 }, (_, step) => (this.home + step + 1) % count);
  }

  /** @param {number} handle */
  placeOf(handle) {
    return this.#places.get(handle);
  }

  /** @param {string | null | undefined} name */
  pileHint(name) {
    return this.layout.piles.find((it) => it.name === name);
  }

  /**
   * Handles from the top, with 0 for an unseen card.
   * @param {number} owner
   * @param {string} pile
   */
  cardsIn(owner, pile) {
    return this.view.entities[owner]?.piles[pile] ?? [];
  }

  /** @param {number} seat */
  playerAt(seat) {
    return this.view.players[seat] ?? 0;
  }

  /**
   * Whether it is a player, or the game, and so no card.
   * @param {number | null | undefined} handle
   */
  isHolder(handle) {
    return handle === this.view.game || this.view.players.includes(handle ?? 0);
  }

  /** @param {number} handle */
  face(handle) {
    const entity = this.view.entities[handle];
    if (!entity || this.isHolder(handle)) return null;
    const face = faceOf(this.catalogue, entity.card, entity, this.placeOf(handle)?.pile);
    for (const badge of face.badges)
      if (this.isSecret(handle, badge.field)) Object.assign(badge, { shown: "?", tone: "" });
    for (const hint of hintsFor(this.layout, entity.tags, this.placeOf(handle)?.pile)) {
      const link = entity.fields[hint.name];
      if (typeof link !== "object") continue;
      const { label, colour, about } = hint;
      const name = `${label} ${this.nameOf(link)}`;
      face.marks.push({ name, look: "", colour, about, printed: false });
    }
    for (const [pile, handles] of Object.entries(entity.piles)) {
      face.holds.push([
        this.pileHint(pile)?.label ?? pile,
        handles.map((it) => this.nameOfHandle(it)).join(", "),
      ]);
    }
    return face;
  }

  /** As it is now, if it is in view, and otherwise as printed. @param {Ref | null} ref */
  faceOfRef(ref) {
    if (!ref?.card || this.isHolder(ref.handle)) return null;
    return this.face(ref.handle ?? 0) ?? faceOf(this.catalogue, ref.card);
  }

  /** @param {number | null} seat */
  seatName(seat) {
    return this.table.seats[seat ?? -1]?.name ?? "Nobody";
  }

  /** @param {number} handle */
  nameOfHandle(handle) {
    return this.nameOf({ handle, card: this.view.entities[handle]?.card ?? null });
  }

  /** @param {Ref} ref */
  nameOf({ card, handle }) {
    if (handle === this.view.game) return "The table";
    if (this.isHolder(handle)) return this.seatName(this.view.players.indexOf(handle ?? 0));
    return card ? cardOf(this.catalogue, card).name : "a card";
  }

  /** Its name, with where it lies. @param {number} handle */
  whereabouts(handle) {
    const [name, place] = [this.nameOfHandle(handle), this.placeOf(handle)];
    if (!place) return name;
    return `${name} (${this.nameOfHandle(place.owner)}, ${place.pile} ${place.position + 1})`;
  }

  /** @param {string | null} name */
  ability(name) {
    return (
      this.layout.abilities.find((it) => it.name === name) ?? {
        name: name ?? "",
        label: name ?? "Choose",
        style: "plain",
      }
    );
  }

  /** @param {"player" | "table"} place */
  meters(place) {
    return this.layout.fields.filter((it) => it.place === place);
  }

  /** @param {number} handle */
  tagsOn(handle) {
    return this.layout.tags.filter((it) => this.view.entities[handle]?.tags.includes(it.name));
  }

  /**
   * A view leaves out another's private number, just as it does a 0.
   * @param {number} handle
   * @param {string} field
   */
  isSecret(handle, field) {
    const isOwn = this.seat !== null && this.view.entities[handle]?.seat === this.seat;
    return !isOwn && this.catalogue.fields.some((it) => it.private && it.name === field);
  }

  /**
   * @param {number} handle
   * @param {string | null} field
   */
  number(handle, field) {
    return numberOf(this.view.entities[handle] ?? { fields: {} }, field);
  }
}
