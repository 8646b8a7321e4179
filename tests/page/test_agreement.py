"""The page's copies of the server's knowledge agree with it."""

import json
import random

import pytest
from serving import play

from cardwright.language.layout_clauses import ICONS

FOLLOW = """async (text) => {
  const { follow } = await import('./static/table/follow.js');
  const [{ view }, ...updates] = JSON.parse(text);
  return JSON.stringify(updates.map(({ steps }) => {
    for (const step of steps) follow(view, step);
    return structuredClone(view);
  }));
}"""


def comparable(view):
    entities = {key: it | {"tags": set(it["tags"])} for key, it in view["entities"].items()}
    return view | {"player": None, "entities": entities}


@pytest.mark.parametrize(("game", "decks"), [("snakes", ()), ("classic", ("priest", "shaman"))])
def test_the_steps_lead_to_each_view(servers, visit, game, decks):
    _, *clients = servers(game).table(decks=decks, sandbox=True, seed=1)
    start = clients[0].state
    play(clients, random.Random(1), decisions=80)
    updates = [it for it in clients[0].pushes if it["push"] == "update"]
    assert len(updates) > 60
    page = visit(servers(game)).open("").page
    followed = json.loads(page.evaluate(FOLLOW, json.dumps([start, *updates])))
    for view, update in zip(followed, updates, strict=True):
        assert comparable(view) == comparable(update["view"])


def test_every_icon_of_the_language_is_drawn(servers, visit):
    page = visit(servers("snakes")).open("").page
    drawn = "async (names) => names.filter((await import('./static/ui/icons.js')).isShape)"
    assert page.evaluate(drawn, [*ICONS, "unknown"]) == list(ICONS)
