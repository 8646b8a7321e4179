// The control for one setting: a stepper that suits a thumb, or a list of named values.

import { iconButton, select } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { attempt, Refusal } from "../ui/notices.js";
import { spaced } from "../ui/words.js";

/** @import { Requests, Setting } from "../link/protocol.js" */

/** @param {Setting} setting */
export function settingName({ name, card }) {
  return spaced(card ? name.slice(name.indexOf(".") + 1) : name).replaceAll(".", ": ");
}

/**
 * @param {Setting} first
 * @param {(change: Requests["tune"][0]) => Promise<void>} tune
 */
export function settingRow(first, tune) {
  let setting = first;
  let unanswered = 0;
  const label = settingName(setting);

  /** @param {number | string} value */
  async function set(value) {
    // Quick taps count from what is shown, which is ahead of the server.
    input.value = String(value);
    unanswered++;
    try {
      await tune(
        value === setting.default ? { reset: [setting.name] } : { set: { [setting.name]: value } },
      );
    } finally {
      unanswered--;
      if (unanswered === 0) input.value = String(setting.value);
      show(setting);
    }
  }

  function typed() {
    const text = input.value.trim().replace("\u2212", "-");
    const { value, lowest, highest } = setting;
    const fits = Number(text) >= (lowest ?? -Infinity) && Number(text) <= (highest ?? Infinity);
    if (/^[+-]?\d{1,10}$/.test(text) && fits) return set(Number(text));
    input.value = String(value);
    const from = lowest === null ? "" : ` from ${lowest}`;
    const to = highest === null ? "" : ` up to ${highest}`;
    throw new Refusal(`${label} takes a whole number${from}${to}.`);
  }

  const named = { "aria-label": label };
  /** @type {HTMLInputElement | HTMLSelectElement} */
  const input =
    setting.choices.length > 0
      ? select(
          setting.choices.map((it) => [it, spaced(it)]),
          String(setting.value),
          set,
          named,
        )
      : h("input", {
          ...named,
          type: "text",
          inputmode: "numeric",
          onchange: () => attempt(typed),
        });
  const step = (/** @type {number} */ by) => () => set((Number(input.value) || 0) + by);
  const [less, more] = [
    iconButton("minus", `Lower ${label}`, step(-1)),
    iconButton("plus", `Raise ${label}`, step(1)),
  ];
  const reset = iconButton("undo", `Reset ${label}`, () => set(setting.default));
  const detail = h("small");
  const control = setting.choices.length > 0 ? input : h("span", "stepper", less, input, more);
  const element = h(
    "div",
    "setting",
    h("span", "deck-words", h("strong", {}, label), detail),
    reset,
    control,
  );

  /** @param {Setting} latest */
  function show(latest) {
    const moved = latest.value !== setting.value || input.value === "";
    setting = latest;
    const { value, lowest, highest } = setting;
    const changed = value !== setting.default;
    if (unanswered === 0 && moved) input.value = String(value);
    element.classList.toggle("changed", changed);
    reset.hidden = !changed;
    less.disabled = lowest !== null && Number(input.value) <= lowest;
    more.disabled = highest !== null && Number(input.value) >= highest;
    const ranged = setting.choices.length === 0 && lowest !== null && highest !== null;
    fill(detail, changed ? `was ${setting.default}` : ranged && `${lowest} to ${highest}`);
  }

  show(setting);
  return { element, show };
}
