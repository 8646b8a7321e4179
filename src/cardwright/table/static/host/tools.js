// The designer's tools for a sandbox: spawn, set, run, undo, the log by cause, and saving a test.

import { cardOf, listedCards, numberOf } from "../cards/face.js";
import { isRefusal } from "../link/server.js";
import { button, field, segments, select } from "../ui/controls.js";
import { openDialog } from "../ui/dialogs.js";
import { fill, h } from "../ui/dom.js";
import { saveFile } from "../ui/files.js";
import { Refusal, toast } from "../ui/notices.js";
import { matches } from "../ui/words.js";
import { causeTree } from "./causes.js";
import { diagnosticList } from "./problems.js";

/** @import { Sitting } from "../table/sitting.js" */

const SUGGESTIONS = 60;
const LONGEST_RUN = 4000;
let lastTab = "spawn";

/**
 * @param {Sitting} sitting
 * @param {number} [handle] A card to start at, in Set.
 */
export function openTools(sitting, handle) {
  const { server } = sitting;
  const body = h("div", "stacked");
  /** @type {Record<string, () => HTMLElement[] | Promise<HTMLElement[]>>} */
  const tabs = {
    spawn: () => spawnForm(sitting),
    set: () => setForm(sitting, handle),
    run: () => runForm(sitting),
    log: async () => [await causeTree(server)],
  };
  const show = async (/** @type {string} */ tab) => fill(body, await tabs[(lastTab = tab)]?.());
  const undo = async () => {
    await sitting.undo();
    await show(lastTab);
    toast("Undone");
  };
  const saveTest = async () => saveFile(await server.ask("play_file", {}));
  if (handle) lastTab = "set";
  const content = [
    segments(
      "Tool",
      [
        ["spawn", "Spawn"],
        ["set", "Set"],
        ["run", "Run"],
        ["log", "Log"],
      ],
      lastTab,
      show,
    ),
    body,
    h(
      "div",
      "buttons",
      button("Undo", undo, { icon: "undo" }),
      button("Save as a test", saveTest, { icon: "download" }),
    ),
  ];
  openDialog("Designer's tools", content, "drawer");
  return show(lastTab);
}

/** @param {Sitting} sitting */
function sceneOf(sitting) {
  const scene = sitting.present();
  if (!scene) throw new Refusal("The game has not begun.");
  return scene;
}

/** @param {Sitting} sitting */
function spawnForm(sitting) {
  const scene = sceneOf(sitting);
  const { catalogue, view } = scene;
  const cards = select([], "", () => {}, { size: 5, "aria-label": "Matching cards" });
  const oninput = () => {
    const found = listedCards(catalogue).filter((key) =>
      matches(`${key} ${cardOf(catalogue, key).name}`, search.value),
    );
    fill(
      cards,
      found
        .slice(0, SUGGESTIONS)
        .map((key) => h("option", { value: key }, cardOf(catalogue, key).name)),
    );
    cards.selectedIndex = 0;
  };
  const search = h("input", {
    type: "search",
    autocomplete: "off",
    placeholder: "Search",
    oninput,
  });
  oninput();
  const piles = select([], "", () => {});
  const showPiles = () => {
    const own = catalogue.layout.piles.filter(
      (it) => it.shared === (Number(owners.value) === view.game),
    );
    fill(
      piles,
      own.map((it) => h("option", { value: it.name, selected: it.place === "hand" }, it.name)),
    );
  };
  const holders = catalogue.layout.piles.some((it) => it.shared)
    ? [...view.players, view.game]
    : view.players;
  const owners = select(
    holders.map((it) => [String(it), scene.nameOfHandle(it)]),
    String(view.players[scene.home]),
    showPiles,
  );
  showPiles();
  const spawn = async () => {
    if (!cards.value) throw new Refusal("No card matches.");
    await sitting.server.ask("spawn", {
      at: sitting.state.at,
      card: cards.value,
      owner: Number(owners.value),
      pile: piles.value,
    });
    toast(`${cardOf(catalogue, cards.value).name} is in ${piles.value}`);
  };
  return [
    field("Card", search),
    cards,
    h("div", "pair", field("For", owners), field("Pile", piles)),
    button("Spawn card", spawn, { look: "primary" }),
  ];
}

/**
 * @param {Sitting} sitting
 * @param {number} [start]
 */
function setForm(sitting, start) {
  const scene = sceneOf(sitting);
  const { catalogue, view } = scene;
  const value = h("input", { type: "number", step: 1 });
  const entity = () => sceneOf(sitting).view.entities[Number(entities.value)] ?? { fields: {} };
  const showValue = () => (value.value = String(numberOf(entity(), fields.value)));
  const fields = select([], "", showValue);
  const showFields = () => {
    const handle = Number(entities.value);
    const per = handle === view.game ? "game" : view.players.includes(handle) ? "player" : "entity";
    const own = catalogue.fields
      .filter((it) => it.role !== "link" && [per, "entity"].includes(it.per))
      .map((it) => it.name);
    // Those that the table shows for it come first, since a designer most often means one of them.
    const shown =
      per === "player"
        ? scene.meters("player").map((it) => it.name)
        : (scene.face(handle)?.badges.map((it) => it.field) ?? []);
    const names = new Set([...shown.filter((it) => own.includes(it)), ...own]);
    fill(
      fields,
      [...names].map((name) => h("option", { value: name }, name)),
    );
    showValue();
  };
  const handles = Object.keys(view.entities).map(Number);
  const entities = select(
    handles.map((it) => [String(it), scene.whereabouts(it)]),
    String(start ?? view.players[scene.home]),
    showFields,
  );
  showFields();
  const set = async () => {
    if (!Number.isInteger(value.valueAsNumber)) throw new Refusal("A value is a whole number.");
    await sitting.server.ask("set", {
      at: sitting.state.at,
      entity: Number(entities.value),
      field: fields.value,
      value: value.valueAsNumber,
    });
    toast(`${fields.value} is now ${showValue()}`);
  };
  return [
    field("Card or player", entities),
    h("div", "pair", field("Field", fields), field("Value", value)),
    button("Set value", set, { look: "primary" }),
  ];
}

/** @param {Sitting} sitting */
function runForm(sitting) {
  const text = h("textarea", { rows: 5, spellcheck: "false", autocapitalize: "off" });
  const faults = h("div", { role: "alert" });
  const run = async () => {
    fill(faults);
    if (text.value.length > LONGEST_RUN)
      throw new Refusal(`Run at most ${LONGEST_RUN} characters at a time.`);
    try {
      await sitting.server.ask("run", { at: sitting.state.at, text: text.value });
      toast("Done");
    } catch (error) {
      if (!isRefusal(error) || error.diagnostics.length === 0) throw error;
      fill(faults, diagnosticList(error.diagnostics));
    }
  };
  return [
    field("Statements, as in a .play file", text),
    faults,
    button("Run statements", run, { look: "primary" }),
  ];
}
