"""Encodings as their users meet them, and the example that trains a policy."""

import pickle
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from environments.games import AWKWARD
from every_game import decisions, rules_of
from support import ROOT, command

import cardwright
from cardwright.envs import Encoding, IllegalAction


def decision_of(encoding, view, *taken):
    observation, mask = encoding.observe(view, [encoding.actions.index(it) for it in taken])
    named = zip(encoding.features, observation.tolist(), strict=True)
    asked = {name[9:]: value for name, value in named if name.startswith("decision.") and value}
    for name in asked.keys() & encoding.vocabulary.keys():
        asked[name] = encoding.vocabulary[name][asked[name]]
    if "last_step" in asked:
        asked["last_step"] = encoding.actions[asked["last_step"]]
    return asked, [encoding.actions[it] for it in np.flatnonzero(mask)]


def test_a_half_spelt_number_is_in_the_observation():
    encoding, view = Encoding(rules_of(AWKWARD)), rules_of(AWKWARD).new_game(seed=1).view(0)
    question = {"prompt": "Your bid?", "sort": "number", "options": 400}
    question |= {"lowest": -150, "highest": 249}
    assert decision_of(encoding, view)[0] == question
    asked, legal = decision_of(encoding, view, "minus", "digit 1", "digit 4")
    assert asked == {**question, "steps": 3, "last_step": "digit 4", "minus": 1, "digits": 14}
    assert legal == [f"number {it}" for it in range(10)]


def test_a_half_made_action_is_in_the_observation():
    game = rules_of("classic").new_game(["mage", "mage"], seed=1, settings={"mulligan": False})
    for text in ("end turn", "end turn"):
        game.apply(text)
    encoding, view = Encoding(game.rules), game.view(game.player)
    asked, legal = decision_of(encoding, view, "use me.Power[0]")
    half_made = {"steps": 1, "verb": "use", "card": "Fireblast", "slot": "me.Power[0]"}
    assert asked.items() >= half_made.items()
    assert legal == ["pick me.Throne[0]", "pick other1.Throne[0]"]


def test_a_card_beyond_the_slots_is_named_in_a_further_step():
    game = rules_of("hearts").new_game(seed=1, settings={"passing": "nowhere"})
    game.apply(game.options()[0])
    encoding, view = Encoding(game.rules, slots={"Hand": 0}), game.view(game.player)
    asked, legal = decision_of(encoding, view, "play (another card)")
    assert "card" not in asked
    titles = [game.rules.cards[it.removeprefix("card ")].name for it in legal]
    assert sorted(titles) == sorted(it.card.name for it in view.options)


def test_a_policy_is_asked_until_its_actions_spell_an_option():
    encoding, view = Encoding(rules_of(AWKWARD)), rules_of(AWKWARD).new_game(seed=1).view(0)
    script = [encoding.actions.index(it) for it in ("digit 2", "digit 1", "number 7")]
    answers = iter(script)
    assert encoding.choose(view, lambda observation, mask: next(answers)).text == "choose 217"
    with pytest.raises(IllegalAction, match="`done`"):
        encoding.choose(view, lambda observation, mask: 0)
    with pytest.raises(ValueError, match="settle the decision already, as `choose 217`"):
        encoding.observe(view, script)
    with pytest.raises(IllegalAction, match="the mask allows none"):
        encoding.option(view, [*script, script[-1]])


def test_action_slots_agree_with_the_names():
    encoding = Encoding("snakes")
    slots = encoding.vocabulary["slot"]
    for action, slot in zip(encoding.actions, encoding.action_slots, strict=True):
        last = action.split()[-1]
        assert slots[slot] == (last if last in slots else "")


def test_slots_fit_the_game_and_can_be_chosen():
    usual = Encoding("hearts")
    assert (usual.slots["Hand"], usual.slots["Trick"]) == (13, 3)
    chosen = Encoding(usual.rules, slots={"Hand": 20}, detailed=["Taken"], history=2)
    assert "play me.Hand[19]" in chosen.actions
    assert "other3.Taken[0].Rank" in chosen.features
    assert "me.Hand[0].Rank" not in chosen.features
    assert chosen.id != usual.id
    assert pickle.loads(pickle.dumps(chosen)).id == chosen.id


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"slots": {"Hnad": 3}}, "no pile `Hnad`: did you mean `Hand`"),
        ({"slots": {"Hand": -1}}, "goes from 0 to"),
        ({"slots": {"Hand": 3000}}, "slots, but 4,095 is the most"),
        ({"detailed": "Feild"}, "did you mean `Field`"),
        ({"history": 1.5}, "`history` goes from 0 to 256"),
    ],
)
def test_a_bad_shape_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        Encoding(rules_of("snakes"), **arguments)


def test_a_view_of_other_rules_or_a_save_is_refused(tmp_path):
    game = rules_of("hearts").new_game(seed=1)
    with pytest.raises(ValueError, match=r"this view is of hearts .* not of snakes"):
        Encoding("snakes").observe(game.view(0))
    game.save(tmp_path / "game.cwr")
    opened = cardwright.open_save(tmp_path / "game.cwr")
    with pytest.raises(cardwright.InputError, match="which a save does not have"):
        Encoding(opened.rules)
    encoding = Encoding(game.rules)
    assert np.array_equal(encoding.observe(opened.view(0))[0], encoding.observe(game.view(0))[0])


def test_history_follows_undo_copies_pickles_and_threads():
    encoding, game = Encoding("snakes"), rules_of("snakes").new_game(seed=2)
    views = [game.view(0) for _ in decisions(game, 2, most=60)]
    seen = [encoding.observe(it)[0] for it in views]
    with ThreadPoolExecutor(3) as pool:
        again = list(
            pool.map(lambda it: encoding.observe(pickle.loads(pickle.dumps(it)))[0], views)
        )
    assert np.array_equal(seen, again)
    twin = game.copy()
    for expected in seen[:-20:-1]:
        twin.undo()
        assert np.array_equal(encoding.observe(twin.view(0))[0], expected)
    assert not np.array_equal(encoding.observe(game.view(0))[0], seen[-19])


def test_the_example_learns_and_then_plays_as_a_bot(tmp_path):
    script = ROOT / "examples" / "train_policy.py"
    arguments = [sys.executable, script, "--rounds", "12", "--games", "20", "--opponent", "random"]
    printed = subprocess.check_output(arguments, cwd=tmp_path, text=True, timeout=300)
    assert float(re.search(r"against random: won ([\d.]+)%", printed)[1]) >= 70
    assert "against greedy: won" in printed
    bots = ["--bot", f"{script}:Trained", "--bot", "random"]
    assert command("simulate", "snakes", *bots, "--games", 4, cwd=tmp_path).returncode == 0
    done = command("simulate", "course", *bots, "--games", 4, cwd=tmp_path)
    assert "policy.npz was trained for snakes" in done.stderr + done.stdout
