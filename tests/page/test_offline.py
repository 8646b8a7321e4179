"""The web export, in a browser that has lost its server."""

import functools
import http.server
import random
import shutil
import threading

import pytest
from browsing import PHONE
from exporting import VAULT, export
from playwright.sync_api import expect
from serving import replace_in

#: The headless shell installs no apps, and so would find no fault with any.
NEEDS_WHOLE_BROWSER = True
BASE = "games/a b/"
#: Painting is most of the cost.
CHEAP = {"reduced_motion": "reduce", "device_scale_factor": 0.25}
IS_KEPT = "() => navigator.serviceWorker.controller?.state === 'activated'"
CACHES = "async () => (await caches.keys()).length"


class Files(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def end_headers(self):
        # As careless a host as there is.
        self.send_header("Cache-Control", "max-age=31536000")
        super().end_headers()

    def send_head(self):
        # It counts in seconds, and a test exports twice in one.
        del self.headers["If-Modified-Since"]
        return super().send_head()


class Site:
    def __init__(self, root):
        self.folder = root / BASE
        handler = functools.partial(Files, directory=root)
        self._server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler)
        self.address = f"http://127.0.0.1:{self._server.server_port}/{BASE}"
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()

    def publish(self, game):
        assert export(game, "--web", self.folder).exit_code == 0

    def stop(self):
        self._server.shutdown()
        self._server.server_close()


@pytest.fixture
def site(tmp_path):
    yield (started := Site(tmp_path / "www"))
    started.stop()


@pytest.fixture
def rules_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "vault" / "decks").mkdir(parents=True)
    (tmp_path / "vault" / "decks" / "gems.txt").write_text("3 Ruby")
    shutil.copy(VAULT, tmp_path / "vault" / "pack.ledger")
    return tmp_path / "vault" / "pack.ledger"


def arrive(visitor, site):
    visitor.page.goto(site.address)
    expect(visitor.button("Start game")).to_be_visible()
    visitor.page.wait_for_function(IS_KEPT)
    return visitor


def start_game(visitor):
    visitor.page.get_by_label("Strength").select_option("random")
    visitor.push("Start game")


def test_a_phone_finishes_snakes_with_the_server_stopped(site, visit):
    site.publish("snakes")
    visitor = arrive(visit(None, PHONE, **CHEAP), site)
    page, chance = visitor.page, random.Random(1)
    inspector = visitor.context.new_cdp_session(page)
    faults = inspector.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {it["errorId"] for it in faults} <= {"in-incognito"}
    site.stop()
    inspector.send("Network.clearBrowserCache")

    page.goto(f"{site.address}?from=home#tuning")
    page.get_by_role("radio", name="Options").tap()
    page.get_by_role("textbox", name="starting life").fill("2")
    page.keyboard.press("Enter")
    expect(page.get_by_text("was 20")).to_be_visible()
    page.get_by_label("Back to the lobby").tap()
    expect(page.get_by_text("1 changed")).to_be_visible()
    assert page.get_by_text("Sandbox").count() == page.get_by_text("Invite").count() == 0
    start_game(visitor)
    visitor.rest()
    visitor.push("Hint")
    expect(visitor.button("Do it")).to_be_visible()
    at = visitor.at
    visitor.push("Do it")
    visitor.rest(at)
    at = visitor.at
    page.reload()
    assert (visitor.rest(), visitor.at) == ("deciding", at)
    assert visitor.play_out(chance) > 0
    expect(page.locator("dialog.result")).to_be_visible()
    page.get_by_role("link", name="New game").tap()
    expect(page.locator(".game-list .over")).to_have_count(1)
    assert page.evaluate("[...document.images].filter((it) => it.naturalWidth > 0).length") >= 5


def test_a_new_export_takes_over_and_an_older_save_plays_on(site, visit, rules_file):
    site.publish("vault")
    visitor = arrive(visit(None, PHONE, **CHEAP), site)
    page = visitor.page
    start_game(visitor)
    visitor.rest()
    saved = page.url
    replace_in(rules_file, "archetype Ruby from Gem(worth 3)", "archetype Garnet from Gem(worth 9)")
    replace_in(rules_file.parent / "decks" / "gems.txt", "Ruby", "Garnet")
    site.publish("vault")

    # An upload that is half done is not taken.
    (module,) = site.folder.glob("app-*/game.wasm")
    hidden = module.rename(module.with_name("hidden"))
    outcome = """async () => {
      const { installing } = await (await navigator.serviceWorker.ready).update();
      await new Promise((resolve) => (installing.onstatechange = resolve));
      return installing.state;
    }"""
    page.keyboard.press("Shift")
    assert page.evaluate(outcome) == "redundant"
    hidden.rename(module)
    assert page.evaluate(outcome) == "installed"
    with page.expect_event("load"):
        visitor.push("Update")
    site.stop()

    assert visitor.rest() == "deciding" and page.url == saved
    expect(visitor.card("Ruby").first).to_be_visible()
    at = visitor.at
    visitor.push("Pass")
    visitor.rest(at)
    page.get_by_label("Back to the lobby").click()
    start_game(visitor)
    visitor.rest()
    expect(visitor.card("Garnet").first).to_be_visible()
    assert page.evaluate(CACHES) == 1
