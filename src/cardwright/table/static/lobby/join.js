// Where an invitation leads: a name, a deck if one is wanted, and a seat.

import { recall, remember, rememberEntry } from "../link/memory.js";
import { field } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { attempt, Refusal } from "../ui/notices.js";
import { listed } from "../ui/words.js";
import { deckButton, Decks } from "./decks.js";
import { dress, masthead, messagePage } from "./page.js";

/**
 * @param {import("../link/server.js").Server} server
 * @param {string} token
 */
export async function joinScreen(server, token) {
  const known = recall("joinKeys")[token];
  const key =
    known ??
    Array.from(crypto.getRandomValues(new Uint32Array(4)), (it) =>
      it.toString(16).padStart(8, "0"),
    ).join("");
  /** @param {{ name?: string, deck?: string }} details */
  const join = async (details) => {
    rememberEntry("joinKeys", token, key);
    const seat = await server.ask("join", { token, key, ...details });
    location.replace(`#seat=${seat.token}`);
  };
  const invitation = await server.ask("invitation", { token });
  if (invitation.table.seats[invitation.seat]?.taken) {
    if (!known)
      return messagePage("This seat is taken", "The invitation was used in another browser.");
    // The key that used the invitation gets the same seat back.
    await join({});
    return h("main");
  }
  const catalogue = await server.ask("catalogue", {});
  dress(catalogue);
  const decks = new Decks(server, catalogue);
  let deck = "";
  const name = h("input", {
    type: "text",
    maxlength: 40,
    value: recall("name"),
    placeholder: `Player ${invitation.seat + 1}`,
  });
  const submit = () => {
    const list = decks.find(deck)?.list;
    if (invitation.needs_deck && !list) throw new Refusal("Choose a deck.");
    remember("name", name.value);
    return join({ ...(name.value.trim() && { name: name.value }), ...(list && { deck: list }) });
  };
  const others = invitation.table.seats.filter((it) => it.taken).map((it) => it.name);
  const form = h(
    "form",
    { class: "panel stacked", onsubmit: (event) => (event.preventDefault(), attempt(submit)) },
    h("h2", {}, "You are invited"),
    others.length > 0 && h("p", "quiet", `At the table: ${listed(others)}.`),
    invitation.table.sandbox &&
      h("p", "quiet", "This is a sandbox: the host can see and change everything."),
    field("Your name", name),
    invitation.needs_deck && deckButton(decks, deck, false, (id) => (deck = id)),
    h("button", "button primary large", "Take your seat"),
  );
  return h("main", "lobby joining", masthead(catalogue), form);
}
