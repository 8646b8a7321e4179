// The whole log, with each event inside its cause, and the line of the rules that raised it.

import { button } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";

/** @import { LogEntry } from "../link/protocol.js" */

const PAGE = 2000;

/** @param {import("../link/server.js").Server} server */
export async function causeTree(server) {
  const element = h("div", {
    class: "causes",
    tabindex: 0,
    role: "region",
    "aria-label": "Events by cause",
  });
  let { events } = await server.ask("log", {});
  const first = () => events[0]?.position ?? 0;
  const earlier = async () => {
    const page = await server.ask("log", { start: Math.max(first() - PAGE, 0) });
    events = [...page.events.filter((it) => it.position < first()), ...events];
    show();
  };
  const show = () =>
    fill(
      element,
      first() > 0 && button("Show earlier events", earlier, { look: "small" }),
      nested(events),
    );
  show();
  requestAnimationFrame(() => (element.scrollTop = element.scrollHeight));
  return element;
}

/** @param {LogEntry[]} events */
function nested(events) {
  const top = h("ul");
  /** @type {Map<number | null, HTMLElement>} */
  const lists = new Map();
  for (const { position, cause, text, cancelled, file, line, rule } of events) {
    const effects = h("ul");
    const place =
      file &&
      h(
        "small",
        { title: file },
        `${file.split(/[\\/]/).at(-1)}:${line} `,
        h("code", {}, rule?.trim()),
      );
    (lists.get(cause) ?? top).append(
      h("li", {}, h(cancelled ? "s" : "span", {}, text), place, effects),
    );
    lists.set(position, effects);
  }
  return top;
}
