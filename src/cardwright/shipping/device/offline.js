// Has the site kept on the device, and moves to a new export without cutting into a game.

import { button } from "../static/ui/controls.js";
import { h } from "../static/ui/dom.js";

/** Gives the notice that offers a new version. */
export function keepOffline() {
  const notice = h("div", { class: "alarm news", role: "status", hidden: true });
  // Without a service worker, as over plain HTTP, the site still plays while it is online.
  follow(notice).catch((error) => console.warn("The site is not kept for offline play.", error));
  return notice;
}

/** @param {HTMLElement} notice */
async function follow(notice) {
  const workers = navigator.serviceWorker;
  let [isInUse, wasControlled, hasAsked] = [false, !!workers.controller, false];
  for (const name of ["pointerdown", "keydown"])
    addEventListener(name, () => (isInUse = true), { capture: true, once: true });
  workers.addEventListener("controllerchange", () => {
    if (hasAsked) location.reload();
    // Another tab has moved on.
    else if (wasControlled) notice.hidden = false;
    wasControlled = true;
  });
  const registration = await workers.register("service_worker.js", { updateViaCache: "none" });
  const update = () => {
    hasAsked = true;
    if (registration.waiting) registration.waiting.postMessage("take over");
    else location.reload();
  };
  const offer = () => {
    if (!registration.waiting || !workers.controller) return;
    if (isInUse) notice.hidden = false;
    else update();
  };
  const watch = () => registration.installing?.addEventListener("statechange", offer);
  notice.append(
    h("p", {}, "A new version is ready. Your games are kept."),
    button("Update", update, { look: "small" }),
  );
  registration.addEventListener("updatefound", watch);
  watch();
  offer();
  // An installed app may not be loaded anew for weeks.
  const look = () => document.hidden || registration.update().catch(() => {});
  document.addEventListener("visibilitychange", look);
  addEventListener("online", look);
  look();
  // In a mere tab, some browsers would ask the player.
  if (matchMedia("(display-mode: standalone)").matches) await navigator.storage?.persist?.();
}
