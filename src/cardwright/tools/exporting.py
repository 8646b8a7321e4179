"""A moment of a game, written as a play that reaches it."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from cardwright.engine.errors import input_error
from cardwright.engine.game import Game
from cardwright.engine.history import Setup
from cardwright.engine.phrases import counted, unwon
from cardwright.engine.views import Entity, View
from cardwright.engine.writing import write_all
from cardwright.language.diagnostics import Report
from cardwright.language.packs import SHIPPED, locate, shipped_packs
from cardwright.language.sources import is_file
from cardwright.records.saves import started_again

#: The cards of a longer pile are counted, but not described one by one.
_MOST_DESCRIBED = 10
_MOST_LISTED = 16


def export_play(
    game: Game,
    path: str | os.PathLike[str],
    *,
    decision: int | None = None,
    catalog: str | os.PathLike[str] | None = None,
) -> None:
    """Write a `.play` file that reaches this moment, or the one after `decision` decisions.

    `catalog` names the rules for the file to use; by default, the game's own. Raises `InputError`.
    """
    setup, history = game._setup, game.history
    if setup is None:
        hint = "export a game that came from `new_game` or `open_save`"
        raise input_error("set-up", "this game does not know how it was set up", "game", hint)
    if decision is not None and not 0 <= decision <= len(history):
        message, hint = f"there is no decision {decision}", f"give one from 0 to {len(history)}"
        raise input_error("limit", message, "decision", hint)
    again = started_again(game.rules, setup)
    lines = [*set_up_lines(setup), "start", *_decisions(again, history[:decision])]
    lines += position_lines(again)
    made = counted(again.decisions, "decision")
    title = f"{game.rules.name}: turn {again.turn}, after {made}"
    heading = [f"catalog {_catalogue(game, Path(path), catalog)}", "", f"play {quoted(title)}"]
    text = "\n".join([*heading, *(f"  {line}".rstrip() for line in lines)]) + "\n"
    write_all({Path(path): text.encode()})


def _catalogue(game: Game, path: Path, named: str | os.PathLike[str] | None) -> str:
    """A shipped pack's name, or else the way to the rules from the file's folder."""
    report, root = Report(), _own_rules(game)
    with report:
        root = root if named is None and root else locate(os.fspath(named or game.rules.name))
    if report.diagnostics and named is None:
        message = f"the play needs the rules of `{game.rules.name}`, which are not in this folder"
        raise input_error("missing-file", message, str(path), "name them with `--catalog GAME`")
    report.raise_if_any()
    assert root
    return catalog_line(root, path.parent)


def catalog_line(root: Path, folder: Path) -> str:
    """What follows `catalog` in a play in this folder."""
    root, folder = root.resolve(), folder.resolve()
    if root.parent == SHIPPED and root.name in shipped_packs():
        return root.name
    way = os.path.relpath(root, folder) if root.drive == folder.drive else root
    return f'"{Path(way).as_posix()}"'


def _own_rules(game: Game) -> Path | None:
    bundle = game.rules._bundle
    if bundle.folder is None:
        return None
    if is_file(bundle.folder / "pack.ledger"):
        return bundle.folder
    return bundle.folder / Path(bundle.sources[-1].name).name


def quoted(text: str) -> str:
    """A name from a sheet may have quotes in it, which a play's text cannot."""
    return '"' + re.sub('["\u201c\u201d\u201e]', "'", text) + '"'


def set_up_lines(setup: Setup) -> Iterator[str]:
    yield f"players {setup.players}"
    yield f'seed "{setup.seed}"'
    for name, value in setup.settings.items():
        yield f"tune {name} = {value}"
    for seat, deck in enumerate(setup.decks):
        yield f"deck player{seat}"
        yield from (f"  {heading}: {card}" for heading, card in deck.headings)
        yield from (f"  {len(list(run))} {card}" for card, run in groupby(deck.cards))


def _decisions(game: Game, texts: tuple[str, ...]) -> Iterator[str]:
    turn = None
    for text in texts:
        view = game.view(game.player)
        if view.turn != turn:
            turn, whose = view.turn, "" if view.active is None else f": player{view.active}"
            yield from ("", f"# Turn {turn}{whose}" if turn else "# Before the first turn")
        notes = [f"player{view.seat}"] if view.seat != view.active else []
        notes += [view.prompt] if view.prompt else []
        yield f"answer {quoted(text)}" + (f"  # {': '.join(notes)}" if notes else "")
        game.apply(text)


def position_lines(game: Game) -> Iterator[str]:
    yield from ("", "# The position. Add steps of your own below.")
    views = [game.view(seat) for seat in range(game.players)]
    yield f"expect turn = {game.turn}"
    if not game.over:
        yield f"expect decision by player{game.player}"
        yield f"expect {len(game.options())} options"
    elif game.winners:
        yield f"expect game won by {' plus '.join(f'player{seat}' for seat in game.winners)}"
    else:
        yield f"expect game {unwon(game.players)}"
    roles = {field.name: field.role for field in game.rules._manifest.fields}
    yield from _holder("game", views[0].game, views[-1].game, roles)
    for seat, view in enumerate(views):
        yield from _holder(f"player{seat}", view.players[seat], _onlooker(views, seat), roles)


def _onlooker(views: list[View], seat: int) -> Entity:
    return views[seat - 1].players[seat]


def _holder(name: str, own: Entity, public: Entity, roles: dict[str, str]) -> Iterator[str]:
    """Its numbers, its piles, and the pools of the cards that lie open in them."""
    for field, value in own.fields.items():
        if value and isinstance(value, int):
            yield f"expect {name}.{field} = {value}"
    for pile, cards in own.piles.items():
        if cards:
            yield f"expect count of {name}.{pile} = {len(cards)}{_listing(cards)}"
        if len(cards) > _MOST_DESCRIBED or not all(public.piles.get(pile, ())):
            continue
        for place, card in enumerate(cards):
            for field, value in card.fields.items() if card else ():
                if value and roles[field] == "pool":
                    member = f"(first of {name}.{pile} where it.position = {place})"
                    yield f"expect {member}.{field} = {value}  # {card}"


def _listing(cards: tuple[Entity | None, ...]) -> str:
    counts = Counter(card.name for card in cards if card)
    names = [name if count == 1 else f"{count} {name}" for name, count in counts.items()]
    more = ", ..." if len(names) > _MOST_LISTED or None in cards else ""
    return f"  # {', '.join(names[:_MOST_LISTED])}{more}" if names else ""
