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
_WAYS_TO_CAST = (
    "play",
    "cast",
    "cast otherwise",
    "cast with buyback",
    "flash back",
    "retrace",
    "suspend",
    "cast face down",
)
_SYMBOLS = {
    "white": "{W}",
    "blue": "{U}",
    "black": "{B}",
    "red": "{R}",
    "green": "{G}",
    "colorless": "{1}",
}


def entries_for(flow: Flow, card: int, lines: list[str]) -> list[Entry]:
    """`lines` has a symbol for each of its lines that taps for mana, and a word for the others."""
    bench = flow.bench
    if bench.value(phrases.IS_SURPLUS, card=card):
        return [partial(bench.do, phrases.DISCARD, card=card)]
    actions = [it for it in bench.choices if it.card == card]
    if flow.interrupter:
        actions = _at_instant_speed(bench, actions)
    casts = [it for it in actions if it.option.text.startswith(_WAYS_TO_CAST)]
    casts.sort(key=_place_among_casts)
    return [
        *(partial(Draft, bench, it) for it in casts),
        *_combat_entries(flow, card),
        *(partial(flow.pay_upkeep, it) for it in flow.payable_upkeep(card)),
        *_abilities(bench, card, [it for it in actions if it not in casts], lines),
    ]


def _place_among_casts(action: Choice) -> int:
    fitting = [it for it in _WAYS_TO_CAST if action.option.text.startswith(it)]
    return _WAYS_TO_CAST.index(max(fitting, key=len))


def _abilities(bench: Bench, card: int, actions: list[Choice], lines: list[str]) -> list[Entry]:
    """Its own in the order of their lines, then those of its land types, then those it is given."""
    printed = bench.own_abilities(card)
    mana: dict[str, Entry] = {}
    others: dict[str, Entry] = {}
    for action in actions:
        if action.option.ability == _TAP_FOR_MANA:
            mana = _for_each_color(bench, action)
        else:
            others[action.option.ability or ""] = partial(Draft, bench, action)
    own = [
        mana.pop(line, None) if line in _SYMBOLS.values() else others.pop(printed.pop(0), None)
        for line in lines
        if printed or line in _SYMBOLS.values()
    ]
    if not lines and printed:
        # Where the index says nothing, mana comes first, as it does on most cards.
        return [*mana.values(), *others.values()]
    own += [others.pop(name, None) for name in printed]
    return [*filter(None, own), *mana.values(), *others.values()]


def _at_instant_speed(bench: Bench, actions: list[Choice]) -> list[Choice]:
    with bench.trial():
        bench.do(phrases.LEAVE_MAIN_PHASE)
        left = {(it.option.ability, it.card) for it in bench.choices}
    return [it for it in actions if (it.option.ability, it.card) in left]


def _for_each_color(bench: Bench, action: Choice) -> dict[str, Entry]:
    def begin(color: Choice) -> Draft:
        draft = Draft(bench, action)
        draft.answer(draft.gaps[0], color)
        return draft

    if colors := Draft(bench, action).menu:
        return {_SYMBOLS[str(it.option.value)]: partial(begin, it) for it in colors.choices}
    yields = (it for it, query in phrases.YIELDS.items() if bench.value(query, card=action.card))
    return {next(yields, _SYMBOLS["colorless"]): partial(Draft, bench, action)}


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
