// Moves text and files between the page and the device.

import { h } from "./dom.js";
import { Refusal, toast } from "./notices.js";

/** @param {import("../link/protocol.js").SentFile} file */
export function saveFile({ name, text, base64 = "" }) {
  const content = text ?? Uint8Array.from(atob(base64), (it) => it.charCodeAt(0));
  const address = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  h("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

/** @returns {Promise<File | undefined>} */
export function pickFile() {
  const input = h("input", { type: "file" });
  return new Promise((resolve) => {
    input.addEventListener("change", () => resolve(input.files?.[0]));
    input.addEventListener("cancel", () => resolve(undefined));
    input.click();
  });
}

/** @param {File} file */
export async function base64Of(file) {
  return btoa(
    Array.from(new Uint8Array(await file.arrayBuffer()), (it) => String.fromCharCode(it)).join(""),
  );
}

/** @param {string} text */
export async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // A page on a home network is no secure context, so it has only the older way.
    const box = h("textarea", { class: "unseen", readonly: true }, text);
    ([...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body).append(box);
    box.select();
    const copied = document.execCommand("copy");
    box.remove();
    if (!copied)
      throw new Refusal("This browser does not let the page copy. Select the text instead.");
  }
  toast("Copied");
}
