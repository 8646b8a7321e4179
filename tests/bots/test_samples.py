"""A sample keeps what its seat knows, and makes up the rest."""

import random
from collections import Counter
from functools import cache
from pathlib import Path

import pytest
from every_game import rules_of

import cardwright

SECRETS = (
    "chosen rolled derived peeked voted drawn written removed minted branched returned assigned "
    "summed raised counted sought placed triggered stopped modified"
).split()
OPENING = {"first": 0, "shuffling": False, "mulligan": False}


@cache
def secrets():
    return cardwright.load(Path(__file__).with_name("secrets.ledger"))


def seeker_wins(secret):
    bots, settings = ["random", "search:40"], {"secret": secret}
    results = cardwright.simulate(secrets(), 400, bots=bots, swap_seats=False, settings=settings)
    return results.wins[1] / results.games


@pytest.mark.parametrize("secret", SECRETS)
def test_a_search_guesses_a_secret_no_better_than_chance(secret):
    assert 0.17 < seeker_wins(secret) < 0.33


@pytest.mark.parametrize("secret", ["shown", "told", "remembered", "written_down"])
def test_a_search_uses_what_it_was_shown(secret):
    assert seeker_wins(secret) == 1


@pytest.mark.parametrize("secret", SECRETS)
def test_a_seekers_knowledge_is_the_same_whatever_the_secret(secret):
    keys, answers = set(), set()
    for seed in range(40):
        game = secrets().new_game(seed=seed, settings={"secret": secret})
        if game.player == 0:
            game.apply(game.options()[seed % 4])
        keys.add(game.view(1).key)
        sample = game.view(1).sample(seed)
        for option in sample.options():
            ending = sample.copy()
            ending.apply(option)
            answers |= {option.value} if ending.winners == (1,) else set()
    assert len(keys) == 1
    # Nothing says what a private stat might be, and a sum is worked out again as a whole.
    assert answers == {1, 2, 3, 4} or secret in ("modified", "summed")


def test_what_another_seat_is_choosing_among_is_no_part_of_a_view():
    games = [secrets().new_game(seed=seed, settings={"secret": "sifted"}) for seed in range(30)]
    asked = [game for game in games if not game.over]
    assert {len(game.options()) for game in asked} == {2, 3}
    assert len({game.view(1).key for game in asked}) == 1
    offered = {it.card.name for n in range(30) for it in asked[0].view(1).sample(n).options()[:-1]}
    assert offered == {"One", "Three"}


def test_the_key_tells_apart_what_the_seat_can():
    games = [secrets().new_game(seed=seed, settings={"secret": "shown"}) for seed in range(30)]
    assert len({game.view(1).key for game in games}) == 4


def duel(mine, theirs, **settings):
    decks = [["Class: Mage", *mine], ["Class: Rogue", *theirs]]
    settings = OPENING | settings
    return rules_of("classic").new_game(decks, seed=1, settings=settings, any_deck=True)


def play(game, *starts):
    for start in starts:
        game.apply(next(it for it in game.options() if it.text.startswith(start)))


def hands_in_samples(game, seat, of, pile="Hand"):
    view = game.view(seat)
    return [[it.name for it in view.sample(n).view(of).players[of].piles[pile]] for n in range(40)]


def test_a_bounced_card_and_a_revealed_one_stay_in_the_hand():
    game = duel(["20 Wisp"], ["1 Stonetusk Boar", "1 Shadowstep", "18 Sap"])
    play(game, "end turn", "play Stonetusk Boar", "play Shadowstep", "end turn")
    hands = hands_in_samples(game, 0, of=1)
    assert all(hand[-1] == "Stonetusk Boar" and "The Coin" in hand for hand in hands)
    assert len({hand[0] for hand in hands}) > 20


def test_a_closed_deck_is_guessed_from_its_class_and_an_open_one_is_dealt():
    cards = rules_of("classic").cards.values()
    theirs = ["4 Wisp", "16 Sap"]
    guessed = {it for hand in hands_in_samples(duel(["20 Wisp"], theirs), 0, of=1) for it in hand}
    tags = {tag for card in cards if card.name in guessed - {"The Coin"} for tag in card.tags}
    assert "Rogue" in tags
    assert not tags & {"Mage", "Warrior", "Token", "Hero"}
    hands = hands_in_samples(duel(["20 Wisp"], theirs, open_decks=True), 0, of=1)
    dealt = Counter(it for hand in hands for it in hand)
    assert dealt.keys() == {"Wisp", "Sap", "The Coin"}
    assert dealt["Sap"] > 2 * dealt["Wisp"]


def test_a_seat_draws_its_own_deck_in_any_order():
    game = duel(["4 Wisp", "1 Fireball", "1 Frostbolt", "1 Polymorph"], ["20 Sap"])
    drawn = set()
    for seed in range(30):
        sample = game.view(0).sample(seed)
        play(sample, "end turn", "end turn")
        drawn.add(sample.view(0).players[0].piles["Hand"][-1].name)
    assert drawn == {"Fireball", "Frostbolt", "Polymorph"}


def test_a_secret_in_play_is_some_secret_and_it_works():
    game = duel(["1 Counterspell", "1 Mirror Entity", "18 Wisp"], ["20 Wisp"], open_decks=True)
    play(game, *["end turn"] * 4, "play Counterspell", "end turn")
    outcomes = set()
    for seed in range(30):
        sample = game.view(1).sample(seed)
        (secret,) = sample.view(0).players[0].piles["Secrets"]
        play(sample, "play Wisp")
        outcomes.add((secret.name, len(sample.view(1).players[0].piles["Board"])))
    assert outcomes == {("Counterspell", 0), ("Mirror Entity", 1)}


def test_a_known_top_card_stays_on_top_and_bought_cards_stay_with_their_buyer():
    tops = 0
    for seed in range(60):
        game, bot = rules_of("snakes").new_game(seed=seed), cardwright.RandomBot(seed)
        while (
            not game.over and not (deck := game.view(0).players[1].piles["Deck"][:1] or [None])[0]
        ):
            game.apply(bot.choose(game.view(game.player)))
        if not game.over:
            tops += 1
            assert game.view(0).sample(seed).view(0).players[1].piles["Deck"][0] == deck[0]
    assert tops


def test_samples_of_hearts_honour_voids_and_passed_cards_and_are_even():
    game, generator = rules_of("hearts").new_game(seed=3), random.Random(3)
    while game.turn < 9:
        game.apply(generator.choice(game.options()))
    view = game.view(0)
    lacks = [{token["Suit"] for token in it.piles["Lacks"]} for it in view.players]
    assert sum(map(len, lacks[1:])) >= 2

    def hands(of):
        return [of.view(seat).players[seat].piles["Hand"] for seat in range(4)]

    everywhere = Counter()
    for seed in range(300):
        dealt = hands(view.sample(seed))
        assert sorted(it.name for hand in dealt for it in hand) == sorted(
            it.name for hand in hands(game) for it in hand
        )
        for seat, hand in enumerate(dealt):
            assert not lacks[seat] & {it["Suit"] for it in hand}
            assert {it.name for it in view.players[seat].piles["Hand"] if it} <= {
                it.name for it in hand
            }
            everywhere.update((seat, it.name) for it in hand)
    # Unseen cards of one suit are alike, so each lies with a seat as often as the others do.
    known = {it.name for player in view.players for it in player.piles["Hand"] if it}
    unseen = [it for hand in hands(game) for it in hand if it.name not in known]
    for suit in {it["Suit"] for it in unseen}:
        counts = [everywhere[1, it.name] for it in unseen if it["Suit"] == suit]
        assert max(counts) - min(counts) < 50
