// Short messages: toasts for everyone, and announcements for screen readers.

import { h } from "./dom.js";
import { capitalised } from "./words.js";

const TOAST_MILLISECONDS = 4500;
const ANNOUNCEMENTS_KEPT = 30;

const spoken = h("div", { class: "unseen", role: "log", "aria-live": "polite" });
document.body.append(spoken);

/**
 * @param {string} text
 * @param {"plain" | "fault"} [tone]
 */
export function toast(text, tone = "plain") {
  dismissToast();
  const element = h(
    "div",
    { class: `toast ${tone}`, role: tone === "fault" ? "alert" : "status" },
    text,
  );
  // All that lies outside an open dialog is behind it, and silent.
  ([...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body).append(element);
  setTimeout(() => element.remove(), TOAST_MILLISECONDS + text.length * 30);
}

export function dismissToast() {
  document.querySelector(".toast")?.remove();
}

/** @param {string} text */
export function announce(text) {
  spoken.append(h("p", {}, text));
  if (spoken.childElementCount > ANNOUNCEMENTS_KEPT) spoken.firstElementChild?.remove();
}

export function forgetAnnouncements() {
  spoken.replaceChildren();
}

/** A failure that a person can understand and mend, as against a fault in the page. */
export class Refusal extends Error {}

/** @param {() => unknown} action */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    toast(capitalised(error instanceof Error ? error.message : String(error)), "fault");
    if (!(error instanceof Refusal)) reportError(error);
  }
}
