// A web export's start: the table's page, with workers in place of the server.

import { start } from "../static/app.js";
import { messagePage } from "../static/lobby/page.js";
import { h } from "../static/ui/dom.js";
import { keepOffline } from "./offline.js";

const UNKEPT = "This browser does not let the page keep games: they last until it is closed.";
const unkept = h("div", { class: "alarm", role: "alert", hidden: true }, h("p", {}, UNKEPT));
const waiting = document.querySelector(".site-loading");

/** @param {string} detail */
function giveUp(detail) {
  waiting?.remove();
  document.querySelector(".screen")?.replaceChildren(messagePage("The game cannot start", detail));
}

/** @type {import("../static/link/socket.js").OpenChannel} */
function openWorkers(events) {
  const [engine, thinker] = ["worker.js", "thinker.js"].map(
    (name) => new Worker(new URL(name, import.meta.url), { type: "module" }),
  );
  if (!engine || !thinker) throw new TypeError("there are no workers");
  // The page joins them, since not every browser lets one worker start another offline.
  const { port1, port2 } = new MessageChannel();
  engine.postMessage(port1, [port1]);
  thinker.postMessage(port2, [port2]);
  engine.onerror = thinker.onerror = () => giveUp("Part of it did not load. Reload the page.");
  engine.onmessage = ({ data }) => {
    if (typeof data === "string") return events.received(data);
    if (data.failure) return giveUp(data.failure);
    waiting?.remove();
    unkept.hidden = data.isKept;
    events.opened();
  };
  return {
    send: (text) => engine.postMessage(text),
    close() {
      engine.terminate();
      thinker.terminate();
      events.closed();
    },
  };
}

const started = start(openWorkers);
document.body.prepend(keepOffline(), unkept);
await started;
