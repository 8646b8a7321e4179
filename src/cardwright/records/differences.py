"""Plays one game under two sets of rules, and says where they part.

Views are compared by name, and only in what both sets of rules have: a new card, tag, field or
pile is no difference until it changes the game.
"""

from collections.abc import Callable, Iterator, Sequence

from cardwright.engine.errors import IllegalOption, LimitError
from cardwright.engine.game import Game
from cardwright.engine.phrases import unwon
from cardwright.engine.views import Entity, View

#: What is compared, and its value then and now.
Comparison = tuple[str, object, object]


def first_difference(then: Game, start: Callable[[], Game], history: Sequence[str]) -> str | None:
    place = "at the start"
    try:
        now = start()
        found = _difference(then, now)
        for number, text in enumerate(history, 1):
            if found:
                break
            place = f"after decision {number:,} (turn {then.turn}, seat {then.player}: {text})"
            found = _step(then, now, text)
    except LimitError as error:
        found = f"now {error.message}"
    return found and f"{place}: {found}"


def _step(then: Game, now: Game, text: str) -> str | None:
    then.apply(text)
    try:
        now.apply(text)
    except IllegalOption as error:
        return f"now {error}"
    return _difference(then, now)


def _difference(then: Game, now: Game) -> str | None:
    tags = set(then.rules._manifest.tags) & set(now.rules._manifest.tags)
    views = [(then.view(seat), now.view(seat)) for seat in range(then.players)]
    # What lies on the table comes first, since it is what explains the rest.
    comparisons = [*(_on_the_table(*it, tags) for it in views), *(_in_play(*it) for it in views)]
    for comparison in comparisons:
        for what, old, new in comparison:
            if old != new:
                return f"{what} was {_shown(old)}, and is now {_shown(new)}"
    return None


def _on_the_table(then: View, now: View, tags: set[str]) -> Iterator[Comparison]:
    for handle, old in then.entities.items():
        if not (new := now.entities.get(handle)):
            continue
        whose = f"as seat {then.seat} sees it, {old}"
        # The game's own entity is named after its file, which may be a renamed copy.
        if old is not then.game:
            yield whose, old.name, new.name
        yield f"{whose}'s seat", old.seat, new.seat
        for name in (it for it in old.fields if it in new.fields):
            yield f"{whose}'s {name}", _plain(old[name], then), _plain(new[name], now)
        yield f"{whose}'s tag list", sorted(old.tags & tags), sorted(new.tags & tags)
        yield f"{whose}'s effect list", list(old.effects), list(new.effects)
        for name in (it for it in old.piles if it in new.piles):
            yield f"{whose}'s {name}", _cards(old.piles[name]), _cards(new.piles[name])
    for handle in sorted(then.entities.keys() ^ now.entities.keys()):
        entity = then.entities.get(handle) or now.entities[handle]
        sights = ("in sight" if handle in it.entities else "out of sight" for it in (then, now))
        yield f"for seat {then.seat}, {entity}", next(sights), next(sights)


def _in_play(then: View, now: View) -> Iterator[Comparison]:
    yield "the game", _stage(then), _stage(now)
    yield "the turn", then.turn, now.turn
    yield "the seat whose turn it is", then.active, now.active
    yield "the seat to decide", then.player, now.player
    old, new = ({option.text for option in view.options} for view in (then, now))
    for text in sorted(old ^ new):
        legal = ("an option" if text in it else "no option" for it in (old, new))
        yield f"`{text}`", next(legal), next(legal)


def _plain(value: object, view: View) -> str:
    return "the game" if str(value) == str(view.game) else _shown(value)


def _stage(view: View) -> str:
    if not view.over:
        return "going on"
    winners = list(view.winners)
    return f"won by seat {_shown(winners)}" if winners else unwon(len(view.players))


def _cards(pile: Sequence[Entity | None]) -> list[str]:
    return [str(card or "unseen card") for card in pile]


def _shown(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(str, value)) or "empty"
    return "none" if value is None else str(value)
