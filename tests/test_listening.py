"""Listeners: a display that follows a seat's stream is that seat's view, and knows no more."""

import pickle
import random

import pytest
from every_game import decisions, every_game, seeds, start
from hypothesis import given, settings
from hypothesis import strategies as st
from support import write

import cardwright
from cardwright import Change, Display, Event

TABLE = """
    pile Deck hidden
    pile Hand private
    pile Field active
    pile Under
    stat Power
    stat Cost live
    counter Hits
    counter Bid private
    link Friend
    tags Piece in Field
    tags Tapped
    option secret = 1 from 0 to 9
    option rounds = 1 from 1 to 200000

    event TurnStarted
    turn TurnStarted
    event Struck(amount: number)
      gain it.Hits event.amount
    event Asked(answer: number)
      choose number from 1 to 2 by first of players
      set event.answer to number
    event Whispered private

    effect Blessed
      modify Power +2

    archetype Seat
    archetype Pawn
      tags Piece
      base Power 1
      base Cost 5
      modify Cost -1 if self.Hits > 0
      before Struck of self
        gain event.amount 1
      after Struck of self
        mark Tapped on self
    archetype Rook
      tags Piece
    archetype Spy
      after Struck while in Hand
        gain self.Hits 1
        raise Whispered of holder

    game
      players 2 from Seat
      on start
        let me = first of players
        let you = last of players
        make pawn Pawn in me.Field
        make 3 Rook in me.Deck
        for each player in players
          if secret > 4 and player == you
            make Spy in player.Hand
          else
            make Rook in player.Hand
        choose one by me
          option "strike"
            set you.Bid to secret
            raise TurnStarted of you
            raise Struck of pawn with amount = 2
          option "glimpse"
            reveal first of me.Deck to me
            shuffle me.Deck
          option "handle"
            draw 2 from me.Deck to me.Hand
            move last of me.Hand to pawn.Under
            make extra Rook in top of me.Field
            set extra.Friend to pawn
            move extra to you.Field
            reset extra as Spy
            remove pawn
          option "bless"
            give Blessed to pawn
            strip pawn
          option "ask"
            raise Asked of me with answer = 0
          option "churn"
            repeat rounds
              gain pawn.Hits 1
        choose last_word from 1 to 2 by me
        end game won by me
"""


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    return cardwright.load(write(tmp_path_factory.mktemp("rules"), "table.ledger", TABLE))


def heard(game, seat, *names):
    steps = []
    game.listen(seat, steps.append, *names)
    return steps


def displayed(game, seat):
    display = Display(game.view(seat))
    game.listen(seat, display.follow)
    return display


def outline(steps):
    """Each step, indented under its cause."""
    depths, lines = {None: 0}, []
    for step in steps:
        if isinstance(step, Event):
            depths[step.position] = depths[step.cause] + 1
        lines.append("  " * depths[step.cause] + str(step))
    return lines


def story(table, option, seat=0, **settings):
    game = table.new_game(seed=1, settings=settings)
    steps, display = heard(game, seat), displayed(game, seat)
    game.apply(f"choose {option}")
    assert display == game.view(seat)
    return steps


@every_game
@settings(max_examples=3)
@given(seed=seeds)
def test_a_display_that_follows_the_stream_is_the_view(name, seed):
    game, unheard = start(name, seed), start(name, seed)
    displays = [displayed(game, seat) for seat in range(game.players)]
    latecomer = None
    for option in decisions(game, seed, most=100):
        assert displays == [game.view(it.seat) for it in displays]
        assert game == unheard
        unheard.apply(option)
        if game.decisions == seed % 7 and not latecomer:
            displays.append(latecomer := displayed(game, 0))
    assert displays == [game.view(it.seat) for it in displays]
    assert game == unheard
    assert [game.log(), game.log(0)] == [unheard.log(), unheard.log(0)]


@every_game
@pytest.mark.parametrize("seed", [1, 2])
def test_both_executors_give_one_stream(name, seed):
    fast, reference = start(name, seed), start(name, seed, "python", log=False)
    seat = seed % fast.players
    expected, steps, display = heard(fast, seat), heard(reference, seat), displayed(reference, seat)
    for option in decisions(fast, seed, most=15):
        reference.apply(option)
        assert display == reference.view(seat)
    assert steps == expected


@every_game
@settings(max_examples=3)
@given(seed=seeds)
def test_a_display_follows_play_out_and_undo(name, seed):
    game, generator = start(name, seed), random.Random(seed)
    displays = [displayed(game, seat) for seat in range(game.players)]
    for _ in range(30):
        if game.decisions and (game.over or generator.random() < 0.25):
            game.undo()
        elif generator.random() < 0.1:
            game.play_out(generator.randrange(1000))
        elif not game.over:
            game.apply(generator.choice(game.options()))
        assert displays == [game.view(it.seat) for it in displays]


@every_game
@settings(max_examples=2)
@given(seed=seeds)
def test_the_streams_events_are_the_logs(name, seed):
    game = start(name, seed)
    earlier, steps = len(game.log(0)), heard(game, 0)
    for _ in decisions(game, seed, most=60):
        pass
    events = {step.position: step for step in steps if isinstance(step, Event)}
    logged = game.log(0)[earlier:]
    assert [str(it) for it in events.values()] == [str(it) for it in logged]
    assert [it.cause for it in events.values()] == [
        it.cause - earlier if it.cause is not None and it.cause >= earlier else None
        for it in logged
    ]


def test_changes_come_in_order_under_their_causes(table):
    assert outline(story(table, "strike")) == [
        "TurnStarted of Seat#3",
        "  turn 1 of Seat#3",
        "Struck of Pawn#4 with amount = 3",
        "  Triggered by Pawn#4 with trigger = Struck",
        "  Cost of Pawn#4: 5 -> 4",
        "  Hits of Pawn#4: 0 -> 3",
        "  Triggered by Pawn#4 with trigger = Struck",
        "    Pawn#4 gained Tapped",
        "seat 0 decides",
    ]


def test_cards_are_made_moved_and_removed(table):
    assert outline(story(table, "handle")) == [
        "revealed Rook#6 at Deck[0] of Seat#2",
        "moved Rook#6 from Deck[0] of Seat#2 to Hand[1] of Seat#2",
        "revealed Rook#7 at Deck[0] of Seat#2",
        "moved Rook#7 from Deck[0] of Seat#2 to Hand[2] of Seat#2",
        "moved Rook#7 from Hand[2] of Seat#2 to Under[0] of Pawn#4",
        "made Rook#8 at Field[0] of Seat#2",
        "Friend of Rook#8: None -> Pawn#4",
        "moved Rook#8 from Field[0] of Seat#2 to Field[0] of Seat#3",
        "seat of Rook#8: 0 -> 1",
        "Bid of Rook#8 is hidden",
        "Rook#8 became Spy",
        "Spy#8 lost Piece",
        "Friend of Spy#8: Pawn#4 -> None",
        "removed Pawn#4 from Field[0] of Seat#2",
        "seat 0 decides",
    ]


def test_another_seat_hears_of_unseen_cards(table):
    assert outline(story(table, "handle", seat=1))[:4] == [
        "moved unseen card from Deck[0] of Seat#2 to Hand[1] of Seat#2",
        "moved unseen card from Deck[0] of Seat#2 to Hand[2] of Seat#2",
        "revealed Rook#6 at Hand[0] of Seat#2",
        "moved Rook#6 from Hand[0] of Seat#2 to Under[0] of Pawn#4",
    ]


def test_what_is_undone_before_any_event_is_still_told(table):
    assert outline(story(table, "glimpse")) == [
        "revealed Rook#6 at Deck[0] of Seat#2",
        "forgotten Rook#6 at Deck[0] of Seat#2",
        "shuffled Deck of Seat#2",
        "seat 0 decides",
    ]
    assert outline(story(table, "glimpse", seat=1)) == [
        "shuffled Deck of Seat#2",
        "seat 0 decides",
    ]
    assert outline(story(table, "bless")) == [
        "effects of Pawn#4: () -> ('Blessed',)",
        "Power of Pawn#4: 1 -> 3",
        "effects of Pawn#4: ('Blessed',) -> ()",
        "Power of Pawn#4: 3 -> 1",
        "seat 0 decides",
    ]


def test_an_event_that_waits_for_a_decision_comes_again_with_its_final_values(table):
    game = table.new_game(seed=1)
    steps = heard(game, 0, "Asked")
    game.apply("choose ask")
    latecomer = heard(game, 0, "Asked")
    game.apply("choose 2")
    assert [(it.position, it["answer"]) for it in steps] == [(0, 0), (0, 2)]
    assert latecomer == []


def test_secrets_do_not_change_a_stream(table):
    mine, yours = ([story(table, "strike", seat, secret=it) for it in (1, 9)] for seat in (0, 1))
    assert mine[0] == mine[1]
    assert outline(mine[0]) == outline(mine[1])
    assert yours[0] != yours[1]


@settings(max_examples=5)
@given(seed=st.integers(0, 2**32))
def test_an_opponents_unplayed_cards_do_not_change_a_stream(seed):
    rules, streams = cardwright.load("classic"), []
    mine = ["Class: Mage", "10 Chillwind Yeti", "10 Arcane Intellect", "10 Novice Engineer"]
    for theirs in (["30 Molten Giant"], ["15 Fireball", "15 Wisp"]):
        decks, choices = [mine, ["Class: Mage", *theirs]], random.Random(seed)
        game = rules.new_game(decks, seed=seed, any_deck=True, settings={"mulligan": False})
        streams.append(heard(game, 0))
        # Any longer, and their hand would overflow in plain sight.
        while game.turn < 10:
            game.apply("end turn" if game.player else choices.choice(game.options()))
    assert len(streams[0]) > 30
    assert streams[0] == streams[1]


def test_a_decision_with_too_many_changes_tells_the_rest_at_once(table):
    steps = story(table, "churn", rounds=200_000)
    hits = [step.new for step in steps if step.name == "Hits"]
    assert 1000 < len(hits) < 20_000
    assert hits == [*range(1, len(hits)), 200_000]


def test_names_pick_events_and_kinds_of_change(table):
    game = table.new_game(seed=1)
    steps = heard(game, 1, "Struck", "tag", "result")
    game.apply("choose strike")
    game.apply("choose 1")
    assert [type(it) for it in steps] == [Event, Change, Change]
    assert [steps[0].name, steps[1].name, steps[2].new] == ["Struck", "Tapped", (True, (0,))]


def test_bad_subscriptions_are_refused(table):
    game = table.new_game(seed=1)
    with pytest.raises(ValueError, match=r"called 'Struk'.*Struck"):
        game.listen(0, print, "Struk")
    with pytest.raises(ValueError, match="no seat 2"):
        game.listen(2, print)
    with pytest.raises(TypeError, match="a listener is a function"):
        game.listen(0, "Struck")


def test_a_listener_can_stop_and_copies_have_none(table):
    game, steps = table.new_game(seed=1), []
    stop = game.listen(0, lambda step: (steps.append(step), stop()))
    game.copy().apply("choose strike")
    pickle.loads(pickle.dumps(game)).apply("choose strike")
    assert steps == []
    game.apply("choose strike")
    stop()
    game.apply("choose 1")
    assert [step.name for step in steps] == ["TurnStarted"]


def test_a_listener_may_decide(table):
    game = table.new_game(seed=1)
    game.listen(0, lambda step: step.new[1] and game.apply(step.new[1][0]), "decision")
    display = displayed(game, 1)
    game.apply("choose ask")
    assert game.over
    assert display == game.view(1)


def test_a_listener_that_raises_only_delays_the_others(table):
    game = table.new_game(seed=1)
    game.listen(0, lambda step: 1 / 0, "Struck")
    display = displayed(game, 0)
    with pytest.raises(ZeroDivisionError):
        game.apply("choose strike")
    assert display != game.view(0)
    game.apply("choose 1")
    assert display == game.view(0)


def test_a_display_refuses_a_change_that_does_not_fit(table):
    display = Display(table.new_game(seed=1).view(0))
    with pytest.raises(ValueError, match="does not fit this display"):
        display.follow(story(table, "handle")[1])
