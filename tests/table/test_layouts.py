"""Layout hints, from the rules' text to what a page is given."""

import msgspec
import pytest
from support import write

from cardwright.compiler.build import build_python
from cardwright.language.checker import check
from cardwright.language.layout_hints import Layout
from cardwright.language.packs import bundle_of
from cardwright.table.layouts import layout_data

RULES = """
    option discards = 2
    pile Deck hidden
    pile Hand private grants
    pile Field active
    pile Discard
    pile Lanes shared active
    stat Cost Attack MaxHealth
    pool Health max MaxHealth
    counter Gold per player
    counter Round per game
    link lane
    tags Unit FirstStrike
    event Hit(amount: number)
    ability EndTurn
      require no else TooEarly
    archetype Ogre
      tags Unit FirstStrike
      base Cost 3
      base Attack 2
      base MaxHealth 4
      full Health
    game
      players 2
      on start
        choose (discards) cards from Hand asking "Discard which?"
"""


def manifest_of(path):
    return build_python(check(bundle_of(path)).catalogue).manifest


def shown(layout, sort, *keys):
    return [tuple(it[key] for key in ("name", *keys)) for it in layout[sort]]


def test_a_pack_with_no_hints_gets_a_layout_from_its_declarations(tmp_path):
    layout = layout_data(manifest_of(write(tmp_path, "ogre_wars.ledger", RULES)), {})
    assert layout["title"] == "Ogre wars"
    assert shown(layout, "piles", "place", "style") == [
        ("Deck", "side", "stack"),
        ("Hand", "hand", "fan"),
        ("Field", "front", "row"),
        ("Discard", "side", "stack"),
        ("Lanes", "middle", "row"),
    ]
    assert set(shown(layout, "fields", "place", "out_of")) >= {
        ("Cost", "top left", None),
        ("Attack", "bottom left", None),
        ("Health", "bottom right", "MaxHealth"),
        ("Health", "player", "MaxHealth"),
        ("Gold", "player", None),
        ("Round", "table", None),
    }
    assert ("FirstStrike", "First Strike", "badge") in shown(layout, "tags", "label", "style")
    assert shown(layout, "events", "text") == [("Hit", "Hit: {subject}, amount {amount}")]
    assert shown(layout, "abilities", "label") == [("EndTurn", "End turn")]
    assert layout["reasons"]["TooEarly"] == "Too early."


def test_hints_reach_the_page_and_an_override_replaces_only_its_own_lines(tmp_path):
    plain = manifest_of(write(tmp_path, "base.ledger", RULES))
    hints = """
        use base
        layout
          title "Ogres"
          color "#C33"
          pile Field as slots of Lanes by lane size piece sorted by Cost, Attack
          pile Hand Discard at nowhere
          field Cost for Unit in Hand at top right calling 0 "Free", -1 "X"
          event Hit as harm saying "{it} is hit"
          question "Discard which?" picks discards
          reason TooEarly "Wait."
    """
    write(tmp_path, "hints.ledger", hints)
    overriding = 'use hints\noverride layout\n  pile Hand as row\n  title "More ogres"'
    manifest = manifest_of(write(tmp_path, "more.ledger", overriding))
    layout = layout_data(manifest, {"discards": 5})
    assert (layout["title"], layout["colour"]) == ("More ogres", "#cc3333")
    assert shown(layout, "piles", "place", "style", "slots", "link", "sorted_by")[:3] == [
        ("Field", "front", "slots", "Lanes", "lane", ("Cost", "Attack")),
        ("Hand", "hand", "row", None, None, ()),
        ("Discard", "nowhere", "row", None, None, ()),
    ]
    assert shown(layout, "fields", "place", "tags", "piles", "names") == [
        ("Cost", "top right", ("Unit",), ("Hand",), {0: "Free", -1: "X"})
    ]
    assert shown(layout, "events", "amount", "text") == [("Hit", "amount", "{subject} is hit")]
    assert shown(layout, "questions", "fewest", "most") == [("Discard which?", 5, 5)]
    assert layout["reasons"]["TooEarly"] == "Wait."
    assert manifest.fingerprint == plain.fingerprint
    assert msgspec.json.decode(msgspec.json.encode(manifest.layout), type=Layout) == manifest.layout


def test_a_record_s_manifest_cannot_pass_anything_off_as_a_colour():
    with pytest.raises(msgspec.ValidationError):
        msgspec.json.decode(b'{"colour": "#000000; background: url(x)"}', type=Layout)


def test_a_pack_may_override_what_the_layout_of_one_that_it_uses_speaks_of(tmp_path):
    hints = """
    layout
      question "Discard which?" picks discards
      clock Gold for "Discard which?" then done
      reason TooEarly "Wait."
      event Hit as harm by amount
    """
    write(tmp_path, "base.ledger", RULES + hints)
    overrides = """
        use base
        override ability EndTurn
        override event Hit
        override game
          players 2
    """
    layout = layout_data(manifest_of(write(tmp_path, "more.ledger", overrides)), {})
    assert "TooEarly" not in layout["reasons"] and shown(layout, "events", "amount") == [
        ("Hit", None)
    ]
