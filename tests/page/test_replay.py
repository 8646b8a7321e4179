"""The opponent's turn is played back, and a lost connection is taken up again."""

import random
import re

import pytest
from browsing import PHONE
from playwright.sync_api import expect
from serving import Server

# Notes each thing that the table comes to show, since a test cannot catch each as it passes.
WATCH = """() => {
  window.seen = [];
  window.travelled = 0;
  const animate = Element.prototype.animate;
  Element.prototype.animate = function (frames, timing) {
    window.travelled += JSON.stringify(frames).includes('translate');
    return animate.call(this, frames, timing);
  };
  const table = document.querySelector('.table');
  new MutationObserver(() => {
    if (!table.matches('.replaying')) return;
    const shown = JSON.stringify({
      snakes: table.querySelectorAll('.lane .spot').length,
      lit: table.querySelectorAll('.ready, .bar .main:enabled').length,
    });
    if (shown !== seen.at(-1)) seen.push(shown);
  }).observe(table, { subtree: true, childList: true, attributes: true });
}"""


def after_a_rival_turn(visitor):
    """The rival, who is played from here, puts down two snakes."""
    listing, mine = visitor.server.table(("here", "invite"), sandbox=True, seed=1)
    joined = mine.ask("join", token=listing["seats"][1]["token"], key="k" * 16)
    rival = visitor.server.sit(joined["token"])
    mine.catch_up(rival)
    for _ in range(2):
        mine.change("spawn", card="RingNeckedSnake", owner=mine.view["players"][1], pile="Hand")
    mine.decide("attack")
    mine.decide("end turn")
    rival.catch_up(mine)
    for place in ("Desert", "River"):
        rival.decide(next(it for it in rival.options if re.match(f"play Ring.* at {place}", it)))
        if "done" in rival.options:
            rival.decide("done")
    rival.decide("attack")
    rival.decide("end turn")
    visitor.open(f"seat={listing['seats'][0]['token']}")


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_the_replay_goes_back_and_plays_each_step_with_input_locked(servers, visit, motion):
    player = visit(servers("snakes"), PHONE, reduced_motion=motion)
    after_a_rival_turn(player)
    player.rest()
    player.page.evaluate(WATCH)
    player.push("Replay the last turn")
    player.page.wait_for_function("() => seen.length > 0")
    player.rest()
    assert player.page.evaluate("seen.map(JSON.parse)") == [
        {"snakes": count, "lit": 0} for count in (0, 1, 2)
    ]
    assert bool(player.page.evaluate("travelled")) == (motion != "reduce")
    expect(player.button("Attack")).to_be_enabled()


def test_a_missed_turn_is_replayed_on_arrival_and_can_be_skipped_and_repeated(servers, visit):
    player = visit(servers("snakes"), pace="normal")
    # With the page's timers stopped, only a skip can end the replay.
    player.page.clock.install(time=0)
    player.page.clock.pause_at(1_000_000)
    after_a_rival_turn(player)
    snakes = player.page.locator(".lane .spot")
    for _ in range(2):
        expect(player.table).to_have_class(re.compile("replaying"))
        expect(snakes).to_have_count(0)
        player.press(player.page.locator(".common .spot").first)
        expect(player.page.locator(".held, .ready")).to_have_count(0)
        player.push("Skip")
        expect(snakes).to_have_count(2)
        expect(player.button("Attack")).to_be_enabled()
        player.push("Replay the last turn")


def test_a_game_goes_on_after_a_reload_and_after_the_server_is_killed(visit, tmp_path):
    with Server("course", tmp_path) as server:
        server.host().ask("tune", set={"rounds": 4})
        player, chance = visit(server, PHONE), random.Random(1)
        player.sandbox()
        player.rest()
        player.rest(player.move(chance))
        board = player.page.locator(".board")
        shown = board.text_content()
        player.page.reload()
        player.rest()
        assert board.text_content() == shown

        server.kill()
        expect(player.page.get_by_text("Reconnecting…")).to_be_visible()
        expect(player.page.locator(".ready")).to_have_count(0)
        server.start(server.port)
        expect(player.page.get_by_text("Reconnecting…")).to_be_hidden()
        player.rest()
        assert board.text_content() == shown
        player.play_out(chance)
        expect(player.page.locator(".result")).to_be_visible()
