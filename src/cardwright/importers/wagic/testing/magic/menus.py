"""What a click on a card can do, in the order of Wagic's menu."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise

from cardwright.importers.wagic.testing.bench import Bench, Choice
from cardwright.importers.wagic.testing.magic import phrases
from cardwright.importers.wagic.testing.magic.drafts import Draft
from cardwright.importers.wagic.testing.magic.flow import Flow, Step

#: It does its work at once, or gives the action that it has begun.
Entry = Callable[[], Draft | None]

_TAP_FOR_MANA = "TapForMana"


def entries_for(flow: Flow, card: int) -> list[Entry]:
    bench = flow.bench
    if bench.value(phrases.IS_SURPLUS, card=card):
        return [partial(bench.do, phrases.DISCARD, card=card)]
    actions = [it for it in bench.choices if it.card == card]
    if flow.interrupter:
        actions = _at_instant_speed(bench, actions)
    casts = [it for it in actions if it.option.text.startswith(("cast", "play"))]
    mana = [it for it in actions if it.option.ability == _TAP_FOR_MANA]
    abilities = [it for it in actions if it not in casts and it not in mana]
    return [
        *(partial(Draft, bench, it) for it in casts),
        *_combat_entries(flow, card),
        *(partial(flow.pay_upkeep, it) for it in flow.payable_upkeep(card)),
        *(entry for action in mana for entry in _for_each_color(bench, action)),
        *(partial(Draft, bench, it) for it in abilities),
    ]


def _at_instant_speed(bench: Bench, actions: list[Choice]) -> list[Choice]:
    with bench.trial():
        bench.do(phrases.LEAVE_MAIN_PHASE)
        left = {(it.option.ability, it.card) for it in bench.choices}
    return [it for it in actions if (it.option.ability, it.card) in left]


def _for_each_color(bench: Bench, action: Choice) -> list[Entry]:
    def begin(color: Choice) -> Draft:
        draft = Draft(bench, action)
        draft.answer(draft.gaps[0], color)
        return draft

    colors = Draft(bench, action).menu
    return (
        [partial(begin, it) for it in colors.choices] if colors else [partial(Draft, bench, action)]
    )


def _combat_entries(flow: Flow, card: int) -> Iterator[Entry]:
    bench = flow.bench
    if flow.interrupter:
        return
    if flow.is_declaring(Step.ATTACKERS) and bench.value(phrases.MAY_ATTACK, card=card):
        yield partial(bench.do, phrases.TOGGLE_ATTACKER, card=card)
    if flow.is_declaring(Step.BLOCKERS):
        with bench.trial():
            can_block = bool(_open_blocks(bench, card))
        if can_block:
            yield partial(_block_next, bench, card)


def _open_blocks(bench: Bench, card: int) -> list[Choice]:
    bench.do(phrases.OPEN_BLOCKS, card=card)
    return [it for it in bench.choices if it.card == card and it.option.ability == "Block"]


def _block_next(bench: Bench, card: int) -> None:
    """Each click moves a blocker on to the next attacker, and from the last to none."""
    attacker = bench.value(phrases.BLOCKED_BY_IT, card=card)
    blocks = _open_blocks(bench, card)
    following = {before.target: after for before, after in pairwise(blocks)} | {0: blocks[0]}
    if block := following.get(attacker):
        bench.take(block)
    bench.do(phrases.CLOSE_BLOCKS)


def move_up(bench: Bench, blocker: int) -> bool:
    """Swap a blocker with the one before it, or the first with the second."""
    attacker = bench.value(phrases.BLOCKED_BY_IT, card=blocker)
    line = bench.group(phrases.BLOCKERS, card=attacker) if attacker else []
    if len(line) < 2:
        return False
    place = max(1, line.index(blocker))
    line[place - 1], line[place] = line[place], line[place - 1]
    bench.do(phrases.ORDER_BLOCKERS, card=attacker)
    for entity in line[:-1]:
        bench.take(next(it for it in bench.choices if it.card == entity))
    return True
