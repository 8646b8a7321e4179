// The links to a game, for its open seats and for watchers, each with its QR code.

import { button, segments } from "../ui/controls.js";
import { fill, h, svg } from "../ui/dom.js";
import { copyText } from "../ui/files.js";
import { attempt } from "../ui/notices.js";

/** Scanners need this many clear cells around a code. */
const QUIET_ZONE = 4;

/** Only a host has any. @param {import("./sitting.js").Sitting} sitting */
export function invitations({ server, access: { listing }, state }) {
  if (!listing) return null;
  const open = listing.seats.flatMap(({ link }, seat) => {
    const { kind, taken } = state.table.seats[seat] ?? {};
    return link && kind === "invite" && !taken
      ? [/** @type {[string, string]} */ ([link, `Seat ${seat + 1}`])]
      : [];
  });
  /** @type {[link: string, label: string][]} */
  const links = [...open, [listing.watch.link, "Watchers"]];
  const body = h("div", "invitation");
  /** @param {string} link */
  const show = async (link) => {
    const { rows } = await server.ask("qr", { text: link });
    const text = h("input", {
      type: "text",
      readonly: true,
      value: link,
      "aria-label": "Link",
      onfocus: (event) => event.target.select(),
    });
    const isLocal = ["127.0.0.1", "localhost", "[::1]"].includes(new URL(link).hostname);
    fill(
      body,
      qrCode(rows),
      h(
        "p",
        "quiet",
        link === listing.watch.link
          ? "Anyone with this link can watch, but sees no hidden card."
          : "This link seats one player.",
      ),
      h(
        "div",
        "link",
        text,
        button("Copy", () => copyText(link), { icon: "copy" }),
      ),
      isLocal &&
        h(
          "small",
          {},
          "It opens on this computer only. For other devices, serve with ",
          h("kbd", {}, "--lan"),
        ),
    );
  };
  const first = links[0]?.[0] ?? "";
  attempt(() => show(first));
  return h("div", "stacked", links.length > 1 && segments("Link for", links, first, show), body);
}

/** @param {string[]} rows */
function qrCode(rows) {
  const cells = rows.flatMap((row, y) =>
    [...row].map((cell, x) => (cell === "1" ? `M${x} ${y}h1v1h-1z` : "")),
  );
  const size = rows.length + 2 * QUIET_ZONE;
  const frame = {
    class: "qr",
    viewBox: `${-QUIET_ZONE} ${-QUIET_ZONE} ${size} ${size}`,
    role: "img",
    "aria-label": "QR code of the link",
  };
  return svg("svg", frame, svg("path", { d: cells.join("") }));
}
