// The worker in which bots think, so that the table answers meanwhile.

import { Rules } from "../js/game.js";
import { advice } from "./thinking.js";

/** @type {Promise<Rules>} */
let rules;

onmessage = (/** @type {MessageEvent<MessagePort>} */ { data: port }) => {
  port.onmessage = async ({ data: { id, module, saved, mind } }) => {
    if (module) rules = Rules.load(module);
    try {
      port.postMessage({ id, advice: advice((await rules).restore(saved), mind) });
    } catch (error) {
      port.postMessage({ id, failure: String(error) });
    }
  };
};
