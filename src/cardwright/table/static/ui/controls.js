// The controls that every screen shares.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { attempt } from "./notices.js";

/** @import { Attributes, Child } from "./dom.js" */
/** @import { IconName } from "./icons.js" */

/**
 * If the action fails, the person is told why.
 * @param {string} label
 * @param {() => unknown} action
 * @param {{ icon?: IconName, look?: string, disabled?: boolean }} [style]
 */
export function button(label, action, { icon: name, look = "", disabled = false } = {}) {
  const attributes = {
    type: "button",
    class: `button ${look}`,
    disabled,
    onclick: () => attempt(action),
  };
  return h("button", attributes, name && icon(name), h("span", {}, label));
}

/**
 * @param {IconName} name
 * @param {string} label
 * @param {() => unknown} action
 * @param {Attributes} [attributes]
 */
export function iconButton(name, label, action, attributes = {}) {
  const named = { type: "button", class: "icon-button", "aria-label": label, title: label };
  return h("button", { ...named, onclick: () => attempt(action), ...attributes }, icon(name));
}

/**
 * @param {string} label
 * @param {Child} control
 */
export function field(label, control) {
  return h("label", "field", h("span", "label", label), control);
}

/**
 * @param {[value: string, label: string][]} choices
 * @param {string} chosen
 * @param {(value: string) => unknown} changed
 * @param {Attributes} [attributes]
 */
export function select(choices, chosen, changed, attributes = {}) {
  const options = choices.map(([value, label]) =>
    h("option", { value, selected: value === chosen }, label),
  );
  return h(
    "select",
    { ...attributes, onchange: (event) => attempt(() => changed(event.target.value)) },
    options,
  );
}

let groups = 0;

/**
 * A row of radio buttons.
 * @template {string} Value
 * @param {string} label
 * @param {[value: Value, label: string][]} choices
 * @param {Value} chosen
 * @param {(value: Value) => unknown} changed
 */
export function segments(label, choices, chosen, changed) {
  const name = `segments-${groups++}`;
  const radios = choices.map(([value, text]) => {
    const onchange = () => attempt(() => changed(value));
    return h(
      "label",
      {},
      h("input", { type: "radio", name, checked: value === chosen, onchange }),
      h("span", {}, text),
    );
  });
  return h("div", { class: "segments", role: "radiogroup", "aria-label": label }, radios);
}

/**
 * @param {string} label
 * @param {string} detail
 * @param {boolean} checked
 * @param {(checked: boolean) => unknown} changed
 */
export function toggle(label, detail, checked, changed) {
  const input = h("input", { type: "checkbox", role: "switch", checked });
  input.onchange = () => attempt(() => changed(input.checked));
  return h(
    "label",
    "toggle",
    h("span", {}, h("strong", {}, label), detail && h("small", {}, detail)),
    input,
  );
}

/**
 * @param {string} label
 * @param {(search: string) => void} changed
 */
export function searchBox(label, changed) {
  const named = { type: "search", placeholder: label, "aria-label": label, autocomplete: "off" };
  const input = h("input", { ...named, oninput: (event) => changed(event.target.value) });
  return h("div", "search", icon("search"), input);
}
