"""A sandbox's edits. Each is a statement, as in a play, so it can be made again and exported."""

from collections.abc import Iterable
from textwrap import dedent

from cardwright.engine.game import Game
from cardwright.engine.views import Row
from cardwright.language.diagnostics import Report, problem, suggestion
from cardwright.language.lexer import lex
from cardwright.language.sources import Source
from cardwright.scenarios import steps
from cardwright.scenarios.stage import Stage
from cardwright.scenarios.step_reader import play_scope, read_steps
from cardwright.table.editions import Edition
from cardwright.table.feeds import Feed
from cardwright.table.messages import Refusal
from cardwright.table.plans import Move


def spawning(edition: Edition, feed: Feed, card: str, owner: int, pile: str) -> str:
    manifest = edition.manifest
    _check_known(card, (it.name for it in manifest.cards if it.declared), "card")
    _check_known(pile, manifest.piles, "pile")
    return (
        f"make {card} in {'game' if pile in manifest.shared_piles else _path(feed, owner)}.{pile}"
    )


def setting(edition: Edition, feed: Feed, entity: int, field: str, value: int) -> str:
    _check_known(field, (it.name for it in edition.manifest.fields if it.role != "link"), "number")
    return f"set {_path(feed, entity)}.{field} to {value}"


def _check_known(name: str, known: Iterable[str], what: str) -> None:
    if name not in (names := list(known)):
        raise Refusal("input", f"There is no {what} `{name}`: {suggestion(name, names)}")


def _path(feed: Feed, handle: int) -> str:
    """An expression for an entity. Unlike a handle, it means the same in a play."""
    rows: dict[int, Row] = feed.shown
    roots = {next(iter(rows)): "game"} | {it: f"player{n}" for n, it in enumerate(feed.players)}
    if handle in roots:
        return roots[handle]
    for owner, row in rows.items():
        for pile, cards in row.piles.items():
            if handle and handle in cards:
                where = f"{_path(feed, owner)}.{pile}"
                return f"(first of {where} where it.position = {cards.index(handle)})"
    raise Refusal("input", "That is not a player, or a card in a pile that you can see.")


def edit(edition: Edition, game: Game, text: str) -> Move:
    """Runs on CPython, which alone can take new code. Raises `InputError` and `LimitError`."""
    if not edition.has_text:
        raise Refusal("not-now", "The text of this game's rules is gone: take the new rules first.")
    text = dedent("\n".join(Source("step", text).lines())).strip("\n")
    with edition.workshop_lock:
        workshop = edition.workshop
        report = workshop.vocabulary.report = Report()
        lines = lex(Source("step", text), report)
        read = read_steps(workshop.vocabulary, lines, play_scope(game.players))
        scripts = []
        for step in read:
            with report:
                if not isinstance(step, steps.Do):
                    hint = "use a statement of the rules, such as `make`, `set` or `move`"
                    raise problem(
                        "misplaced", "only a play can have this step", step.line.span, hint
                    )
                assert isinstance(step.statements, list)
                if not report.diagnostics:
                    scripts.append(workshop.compiler.statements(step.statements))
        report.raise_if_any()
        if not scripts:
            raise Refusal("input", "There is nothing to run.")
        stage = Stage(workshop, workshop.compiler.links, game.players)
        try:
            stage.tuning, log = game._tuning, b""
            stage.machine.load(game._state, game._tuning)
            stage.pin_players()
            for script in scripts:
                stage.run(script)
                log += stage.machine.fetch("take_log")
                if stage.paused_steps:
                    raise Refusal("input", "That would ask for a decision, which an edit cannot.")
            return Move("edit", text, state=stage.machine.save(), log=log)
        finally:
            stage.strike()
