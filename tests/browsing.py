"""Drives the page as a person would: by what is lit and what is written on it."""

import os
import shutil

from playwright.sync_api import expect

PATIENCE = 60_000
PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1366, "height": 820}}
_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
_AT_REST = """([after, states]) => {
  const { state, at } = document.querySelector('.table')?.dataset ?? {};
  return states.includes(state) && Number(at) > after && state;
}"""

expect.set_options(timeout=PATIENCE)


def find_chromium():
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


def launch(playwright, whole=False):
    """The headless shell is the same engine without the browser around it, at half the cost."""
    shell = not whole and "CHROMIUM" not in os.environ and shutil.which("chromium-headless-shell")
    return playwright.chromium.launch(executable_path=shell or find_chromium(), args=_FLAGS)


class Visitor:
    """A browser of its own. `faults` has its errors, and anything asked of another host."""

    def __init__(self, browser, server, device=DESKTOP, pace="instant", **options):
        self.server, self.faults = server, []
        self.by_touch = device.get("has_touch", False)
        # With no graphics card, painting is most of the cost, and this quarters it.
        self.context = browser.new_context(**{"device_scale_factor": 0.5} | device | options)
        self.context.set_default_timeout(PATIENCE)
        self.context.add_init_script(f"localStorage.setItem('cardwright-1:pace', '\"{pace}\"')")
        self.page = page = self.context.new_page()
        self.table = page.locator(".table")
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("console", self._heard)
        page.on("request", self._asked)

    def _heard(self, message):
        # The browser itself reports each attempt to reach a server that is down.
        if message.type == "error" and "WebSocket connection" not in message.text:
            self.faults.append(message.text)

    def _asked(self, request):
        if not request.url.removeprefix("blob:").startswith("http://127.0.0.1:"):
            self.faults.append(request.url)

    def open(self, fragment):
        self.page.goto(f"http://127.0.0.1:{self.server.port}/#{fragment}")
        return self

    def host(self, fragment=""):
        return self.open(f"host={self.server.token}&{fragment}")

    def sandbox(self, seats=("here", "bot"), decks=(), seed=1, **options):
        """Sits as the host at a repeatable game, and gives a client that sits there too."""
        seats = [{"kind": it, "bot": "random"} if it == "bot" else it for it in seats]
        listing, client, *_ = self.server.table(seats, decks, sandbox=True, seed=seed, **options)
        self.host(f"game={listing['table']['game']}")
        return client

    def press(self, locator):
        """On its top left, which shows even in a fanned hand."""
        is_fanned = locator.evaluate("it => it.matches('.fan > *')")
        position = {"position": {"x": 14, "y": 30}} if is_fanned else {}
        (locator.tap if self.by_touch else locator.click)(**position)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def push(self, name):
        self.press(self.button(name).last)

    def card(self, name, within=".board"):
        return self.page.locator(f'{within} .spot[aria-label^="{name}"]')

    @property
    def at(self):
        return int(self.table.get_attribute("data-at"))

    @property
    def state(self):
        return self.table.get_attribute("data-state")

    def rest(self, after=-1, or_waiting=False):
        """Waits until the table wants something of this person, and says what."""
        states = ["deciding", "over", "covered", *["waiting"] * or_waiting]
        return self.page.wait_for_function(_AT_REST, arg=[after, states]).json_value()

    def move(self, chance):
        """Makes one decision, with as many presses as it takes, and gives the `at` before it."""
        at = self.at
        for _ in range(40):
            point = self.page.evaluate(_PICK, [at, chance.random(), chance.random()])
            if point is None:
                return at
            (self.page.touchscreen.tap if self.by_touch else self.page.mouse.click)(*point)
        raise AssertionError("forty presses made no decision")

    def play_out(self, chance):
        decisions, at = 0, -1
        while (state := self.rest(at)) != "over":
            if state == "covered":
                self.press(self.page.locator(".cover .primary"))
                expect(self.table).to_have_attribute("data-state", "deciding")
            at = self.move(chance)
            decisions += 1
        return decisions


# A point at which something that the page offers is really on top, or null once it has decided.
_PICK = """([at, roll, eagerness]) => {
  const table = document.querySelector('.table');
  if (table.dataset.state !== 'deciding' || Number(table.dataset.at) !== at) return null;
  for (const it of document.getAnimations()) {
    if (it.effect.getTiming().iterations !== Infinity) it.finish();
  }
  const within = table.querySelector('.tray:not([hidden])') ? '.tray' : '.board';
  const cards = `${within} button.ready:not(.marked)`;
  const confirm = '.bar .primary:enabled:not(.main)';
  const wishes = [`${within} button.target`, '.gap', '.tray-values button', confirm];
  wishes.push(...(eagerness < 0.9 ? [cards, '.bar .main'] : ['.bar .main', cards]));
  if (table.querySelector('[aria-pressed=false]') && eagerness < 0.5) wishes.unshift(cards);
  for (const wish of wishes) {
    const found = [...table.querySelectorAll(wish)];
    const chosen = found[Math.floor(roll * found.length)];
    if (!chosen) continue;
    chosen.scrollIntoView({ block: 'nearest' });
    const box = chosen.getBoundingClientRect();
    for (const share of [0.5, 0.3, 0.2, 0.12, 0.8]) {
      const point = [box.left + box.width * share, box.top + box.height / 2];
      if (chosen.contains(document.elementFromPoint(...point))) return point;
    }
    throw new Error(`covered: ${chosen.ariaLabel ?? chosen.textContent}`);
  }
  throw new Error('the page offers nothing');
}"""
