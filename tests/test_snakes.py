"""Snakes' cards are complete, each thing that they do is held by a play, and its games are fair."""

import random
import re
from itertools import accumulate

import pytest
from omissions import Without
from support import PACKS

import cardwright
from cardwright.compiler.lowering.game import lower
from cardwright.compiler.lowering.plan import Plan
from cardwright.language.model import Grant
from cardwright.scenarios.plays import read_play_file
from cardwright.scenarios.runner import run_play
from cardwright.scenarios.workshop import Workshops

PACK = PACKS / "snakes"
KEYWORDS = {"Ambush", "Camouflage", "Gliding", "Swift", "VenomProof", "Warning"}

every_file = pytest.mark.parametrize("file", sorted(it.stem for it in PACK.glob("cards/*.ledger")))


@pytest.fixture(scope="module")
def rules():
    return cardwright.load("snakes")


@pytest.fixture(scope="module")
def workshops():
    return Workshops()


@pytest.fixture(scope="module")
def tables(workshops):
    return lower(Plan(workshops.at(PACK).vocabulary.catalogue))[0].names


def tagged(rules, tag):
    return {name: card for name, card in rules.cards.items() if tag in card.tags}


def cards_in(file, workshops):
    archetypes = workshops.at(PACK).vocabulary.catalogue.archetypes.values()
    cards = [card for card in archetypes if card.span.file.endswith(f"{file}.ledger")]
    assert cards
    return cards


def test_every_card_is_of_one_sort_and_has_text(rules):
    sorts = [tagged(rules, tag) for tag in ("Snake", "Action", "Condition")]
    assert [len(sort) for sort in sorts] == [32, 18, 7]
    listed = [name for name, card in rules.cards.items() if card.listed]
    assert sorted(listed) == sorted(name for sort in sorts for name in sort)
    assert [name for name in listed if not rules.cards[name].text] == []


def test_every_species_has_its_own_scientific_name_fact_and_picture(rules):
    snakes = tagged(rules, "Snake")
    assert len({card.flavour.split(".")[0] for card in snakes.values()}) == len(snakes)
    for name, card in snakes.items():
        assert re.fullmatch(r"[A-Z][a-z]+ [a-z]+\. [A-Z][^.]+\.", card.flavour)
        assert card.art == f"art/{re.sub(r'(?<!^)(?=[A-Z])', '_', name).lower()}.svg"
        assert (PACK / card.art).is_file()


def test_text_follows_tuning(rules):
    cards = rules.cards_with({"DejaVu.times": 3, "BlackMamba.venom": 4, "TongueFlick.cards": 1})
    assert cards["DejaVu"].text == "Choose an action in your hand and play it for free 3 times."
    assert cards["BlackMamba"].text == "Swift. Venom 4."
    assert cards["TongueFlick"].text == "Draw a card."


@every_file
def test_each_rule_and_keyword_has_a_play_that_fails_without_it(file, workshops, tables):
    """A card's plays are those in the file of the same name whose names start with its own."""
    plays = read_play_file(PACK / "plays" / f"{file}.play", workshops).plays
    unguarded = []
    for card in cards_in(file, workshops):
        own = [play for play in plays if play.name.startswith(card.title)]
        assert own, card.name
        printed = [it for effect in card.effects for it in effect.rules]
        for behaviour in (
            *(rule for rule in printed if not isinstance(rule, Grant)),
            *(tag for tag in card.tags if tag.name in KEYWORDS),
        ):
            lacking = Without(workshops.at(PACK), tables, card, behaviour)
            if not any(run_play(lacking, play).failure for play in own):
                unguarded.append((card.name, getattr(behaviour, "name", None) or behaviour.span))
    assert unguarded == []


@every_file
def test_each_venom_and_constrict_has_a_play_that_fails_without_it(file, workshops, tmp_path):
    text = (PACK / "plays" / f"{file}.play").read_text(encoding="utf-8")
    numbers = {
        card.title: f"{card.name}.{stat.name.lower()}"
        for card in cards_in(file, workshops)
        for stat in card.bases
        if stat.name in ("Venom", "Constrict")
    }
    for title, number in numbers.items():
        text = re.sub(rf'(play "{title}.*\n)', rf"\1  tune {number} = 0\n", text)
    path = tmp_path / "tuned.play"
    path.write_text(f"catalog snakes\n\n{text}", encoding="utf-8")
    plays = read_play_file(path, workshops).plays
    failed = [play.name for play in plays if run_play(workshops.at(PACK), play).failure]
    assert [title for title in numbers if not any(it.startswith(title) for it in failed)] == []


def test_neither_seat_runs_away_with_random_games(rules):
    results = cardwright.simulate(rules, 4000, seed=1)
    assert sum(results.wins) + results.draws == 4000
    assert min(results.wins) > 0.44 * 4000


def test_random_games_are_of_a_good_length(rules):
    games = [rules.new_game(seed=seed, log=False) for seed in range(200)]
    for seed, game in enumerate(games):
        game.play_out(seed)
    assert 15 <= sum(game.turn for game in games) / len(games) <= 25


def test_the_largest_set_up_fits_the_state(rules):
    settings = {name: 10 for name in rules.settings if name.startswith("starting_")}
    settings |= {"starting_life": 100, "winter_round": 100, "common_copies": 10, "hand_size": 10}
    results = cardwright.simulate(rules, 200, seed=1, settings=settings)
    assert sum(results.wins) + results.draws == 200


@pytest.mark.parametrize("seed", range(12))
def test_the_table_is_in_order_at_every_decision(rules, seed):
    game, generator = rules.new_game(seed=seed), random.Random(seed)
    while not game.over:
        view = game.view(game.player)
        assert len(view.game.piles["Market"]) == 5
        for player in view.players:
            snakes = player.piles["Field"]
            assert len({snake["habitat"].name for snake in snakes}) == len(snakes)
            assert all(snake["Health"] > 0 for snake in snakes)
        game.apply(generator.choice(view.options))


@pytest.mark.parametrize("seed", range(12))
def test_actions_nest_and_each_chain_ends_once(rules, seed):
    game = rules.new_game(seed=seed, settings={"common_copies": 10, "DejaVu.price": 0})
    generator = random.Random(seed)
    while not game.over:
        game.apply(generator.choice(game.options()))
    marks = {"ActionStarted": "(", "ActionEnded": ")", "ChainEnded": "."}
    chains = "".join(marks.get(event.name, "") for event in game.log()).split(".")
    assert len(chains) > 1
    # The game may end inside the last chain.
    for chain in chains[:-1]:
        depths = list(accumulate(1 if mark == "(" else -1 for mark in chain))
        assert depths.index(0) == len(depths) - 1


def test_a_rating_stands_among_the_keywords(rules):
    assert rules.cards["EasternGreenMamba"].text.startswith("Camouflage. Venom 1. Has ")


@pytest.mark.parametrize("name", ["BlackMamba.venom", "BlackMamba.health"])
def test_a_number_cannot_be_tuned_below_its_minimum(rules, name):
    rules.cards_with({name: 0})
    with pytest.raises(cardwright.InputError, match="from 0 to"):
        rules.cards_with({name: -1})


def test_every_choice_within_an_action_says_what_it_is_for(rules):
    prompts = set()
    for seed in range(20):
        game, bot = rules.new_game(seed=seed, log=False), cardwright.RandomBot(seed=seed)
        while not game.over:
            view = game.view(game.player)
            if not any(option.ability for option in view.options):
                prompts.add(view.prompt)
            game.apply(bot.choose(view))
    assert "Strike which snake?" in prompts
    assert "" not in prompts


def test_the_opponents_log_names_a_card_that_was_played(rules):
    game = rules.new_game(seed=1)
    option = next(it for it in game.options() if it.ability == "PlaySnake")
    game.apply(option)
    acted = next(event for event in game.log(1) if event.name == "Acted")
    assert acted.source.name == option.card.name
