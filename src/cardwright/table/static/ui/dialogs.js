// Dialogs: centred on a wide screen, and a sheet from the bottom on a phone.

import { button, iconButton } from "./controls.js";
import { all, h } from "./dom.js";

/** @import { Child } from "./dom.js" */

/**
 * @param {string} title
 * @param {Child} content
 * @param {string} [look]
 * @returns {HTMLDialogElement}
 */
export function openDialog(title, content, look = "") {
  const header = h(
    "header",
    {},
    h("h2", {}, title),
    iconButton("close", "Close", () => dialog.close()),
  );
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { class: `sheet ${look}`, "aria-label": title },
    header,
    h("div", "sheet-body", content),
  );
  return present(dialog);
}

/** Shows a dialog until Escape, or a tap outside it. @param {HTMLDialogElement} dialog */
export function present(dialog) {
  // The press must begin outside too: a long press that opened it, or a text selection, may end there.
  let pressedOutside = false;
  dialog.addEventListener("pointerdown", (event) => (pressedOutside = event.target === dialog));
  dialog.addEventListener(
    "click",
    (event) => pressedOutside && event.target === dialog && dialog.close(),
  );
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function closeDialogs() {
  for (const dialog of all(document, "dialog")) /** @type {HTMLDialogElement} */ (dialog).close();
}

/**
 * @param {string} title
 * @param {string} detail
 * @param {string} verb
 * @param {string} [otherwise]
 * @returns {Promise<boolean>}
 */
export function confirmed(title, detail, verb, otherwise = "Cancel") {
  const buttons = [
    button(otherwise, () => dialog.close()),
    button(verb, () => dialog.close("yes"), { look: "primary" }),
  ];
  const dialog = openDialog(
    title,
    [h("p", "quiet", detail), h("div", "buttons end", buttons)],
    "narrow",
  );
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes")),
  );
}
