// The worker that takes the server's place. It is sent a port to the thinker, and then requests.

import { Edition } from "./edition.js";
import { Hub } from "./hub.js";
import { Session } from "./session.js";
import { DeviceStore, PassingStore } from "./store.js";
import { thinkerAt } from "./thinking.js";

/** @param {string} name */
async function download(name) {
  const response = await fetch(new URL(`../${name}`, import.meta.url));
  if (!response.ok) throw new Error(`${name} could not be loaded.`);
  return response;
}

/** @param {MessagePort} thinker */
async function open(thinker) {
  const [module, description, art] = await Promise.all([
    download("game.wasm").then((it) => it.arrayBuffer()),
    download("game.json").then((it) => it.json()),
    download("art.json").then((it) => it.json()),
  ]);
  const edition = await Edition.load({ module, description }, art);
  const kept = await DeviceStore.open(edition.manifest.name).catch((error) => console.warn(error));
  const hub = new Hub(edition, kept ?? new PassingStore(), thinkerAt(thinker));
  const session = new Session(hub, (text) => postMessage(text));
  onmessage = ({ data }) => session.receive(data);
  return { isKept: !!kept };
}

onmessage = ({ data }) =>
  open(data).then(
    (it) => postMessage(it),
    (error) => postMessage({ failure: String(error?.message) }),
  );
