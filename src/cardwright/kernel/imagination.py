"""Plays one sample forward for a bot, down the tree and on, and says how well each seat did."""

from cardwright.kernel.arithmetic import divide
from cardwright.kernel.codes import UNANSWERED, WIN
from cardwright.kernel.core import quotient
from cardwright.kernel.decisions import random_option
from cardwright.kernel.layout import OPTION, Game, Run, memory, seats
from cardwright.kernel.linked import HAS_TURNS, SEATS, STRATEGIES, score_of, side_of
from cardwright.kernel.tree import Tree, descend, key_of_option, node_key

#: A playout is judged as it stands after this many decisions, so that one always ends.
PLAYOUT_LIMIT = 1_000
#: Larger scores count as this, which keeps sums of them within a word.
SCORE_LIMIT = 500_000
#: A finished game is worth this much at most if lost, and a win at least this much below WIN.
MARGIN = WIN >> 3
DELAY_LIMIT = WIN >> 6


@memory.cells
class Playout:
    #: The strategy that it follows, or -1 for none.
    strategy: int
    #: The turn at which it is scored; with no turns, the decision. 0 plays it to the end.
    horizon: int
    #: It is scored as each turn before that begins too, which is less a matter of luck.
    last_scored: int
    early_scorings: int
    last_decision: int
    #: Before the first decision: 1 to take the option of `Tree.node`, -1 only to ask the strategy.
    at_root: int
    has_stopped: int
    uses_score: int
    #: What a lead is usually off its centre by.
    spread: int
    #: The key of the option that the strategy would take at the root.
    preferred_key: int


scores = memory.numbers(SEATS)
leads = memory.numbers(SEATS)
early_leads = memory.numbers(SEATS)
usual_lead = memory.numbers(SEATS)
#: From 0 to WIN.
standing = memory.numbers(SEATS)


def imagine_answer(seat: int) -> int:
    """An option's number, or UNANSWERED once the playout has gone far enough."""
    if Playout.at_root:
        return answer_at_root(seat)
    now = Game.turn if HAS_TURNS else Game.decisions
    if (Playout.horizon and now >= Playout.horizon) or Game.decisions >= Playout.last_decision:
        Playout.has_stopped = 1
        return UNANSWERED
    if Playout.horizon and now > Playout.last_scored:
        note_early_leads(now)
    if Run.option_top == OPTION:
        return 0
    option = preferred_option(seat)
    if not Tree.has_left:
        option = descend(seat, option)
    return quotient(option, OPTION) if option >= 0 else random_option()


def preferred_option(seat: int) -> int:
    if Playout.strategy < 0:
        return -1
    return STRATEGIES[Playout.strategy](seats[seat])


def answer_at_root(seat: int) -> int:
    if Playout.at_root < 0:
        option = preferred_option(seat)
        Playout.preferred_key = key_of_option(option, 0) if option >= 0 else 0
        Playout.has_stopped = 1
        return UNANSWERED
    Playout.at_root = 0
    for option in range(0, Run.option_top, OPTION):
        if key_of_option(option, 0) == node_key[Tree.node]:
            return quotient(option, OPTION)
    # Hidden rules can make a sample's options differ from the real ones.
    Tree.has_left = 1
    return random_option()


def bounded(value: int, limit: int) -> int:
    return limit if value > limit else -limit if value < -limit else value


def measure_leads() -> None:
    """Each seat's score, less the best of its rivals'."""
    for seat in range(Game.players):
        scores[seat] = bounded(score_of(seats[seat]), SCORE_LIMIT)
    for seat in range(Game.players):
        best = 0
        has_rival = False
        for rival in range(Game.players):
            is_rival = side_of(seats[rival]) != side_of(seats[seat])
            if is_rival and (not has_rival or scores[rival] > best):
                best = scores[rival]
                has_rival = True
        leads[seat] = scores[seat] - best


def note_early_leads(now: int) -> None:
    measure_leads()
    for seat in range(Game.players):
        early_leads[seat] = leads[seat] + (early_leads[seat] if Playout.early_scorings else 0)
    Playout.early_scorings += 1
    Playout.last_scored = now


def average_leads() -> None:
    measure_leads()
    if Playout.early_scorings and not Game.over:
        for seat in range(Game.players):
            leads[seat] = divide(leads[seat] + early_leads[seat], Playout.early_scorings + 1)


def delay() -> int:
    """Of two wins the sooner is a little better, or a bot that cannot lose might never finish."""
    decisions = Game.decisions + PLAYOUT_LIMIT - Playout.last_decision
    return decisions if decisions < DELAY_LIMIT else DELAY_LIMIT


def judge() -> None:
    """A score has no scale of its own, so a lead is measured against those usual from here."""
    if Playout.uses_score:
        average_leads()
    for seat in range(Game.players):
        share = WIN >> 1
        if Playout.uses_score:
            excess = leads[seat] - usual_lead[seat]
            size = excess if excess > 0 else -excess
            share += quotient(excess * (WIN >> 1), size + Playout.spread)
        # Alone, not to win is to lose.
        if not Game.over or (not Game.winners and Game.players > 1):
            standing[seat] = MARGIN + (3 * share >> 2)
        elif Playout.uses_score:
            standing[seat] = (Game.winners >> seat & 1) * (WIN - MARGIN) + (share >> 3)
        else:
            standing[seat] = (Game.winners >> seat & 1) * (WIN - delay())
