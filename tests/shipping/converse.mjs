// Sends a web export's worker a script of requests, and prints all that each client is told.

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const app = pathToFileURL(`${process.argv[2]}/`);
const read = (name) => readFileSync(new URL(name, app));
const [{ Edition }, { Hub }, { Session }, { PassingStore }, { advice }] = await Promise.all(
  ["edition", "hub", "session", "store", "thinking"].map((it) => import(`${app}device/${it}.js`)),
);
const { seed, script, stored, hasTabs } = JSON.parse(readFileSync(0, "utf8"));
const module = new Uint8Array(read("game.wasm")).buffer;
const description = JSON.parse(read("game.json"));
const edition = await Edition.load({ module, description }, JSON.parse(read("art.json")));
const think = async (_, game, mind) => advice(game, mind);
const store = new PassingStore();
for (const [key, value] of stored) {
  if (value.module) value.module = new Uint8Array(Buffer.from(value.module, "base64")).buffer;
  store.entries.set(key, value);
}
const newHub = () => new Hub(edition, store, think, () => BigInt(seed));
const [shared, sessions, heard] = [newHub(), {}, {}];
let listing;

for (const [client, request] of script) {
  const hub = hasTabs ? newHub() : shared;
  sessions[client] ??= new Session(hub, (text) => (heard[client] ??= []).push(JSON.parse(text)));
  if (request.do === "sit") request.token = (listing.seats[request.token] ?? listing.watch).token;
  if (request.do === "delete") request.game = listing.table.game;
  if (request.do === "wait") {
    while (!sessions[client].match.plan.result) await new Promise((done) => setTimeout(done, 5));
    continue;
  }
  await sessions[client].receive(JSON.stringify(request));
  // Automatic decisions are made by then.
  await new Promise(setImmediate);
  if (request.do === "create") listing = heard[client].at(-1).ok ?? listing;
  if (request.do === "games") [listing] = heard[client].at(-1).ok.games;
}
process.stdout.write(JSON.stringify(heard), () => process.exit());
