"""Games that begin from a file: a record, or the end of a play."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from textwrap import dedent, indent

from msgspec import structs

from cardwright.engine.errors import input_error
from cardwright.engine.game import Game
from cardwright.engine.record_file import StoredDeck
from cardwright.language.diagnostics import InputError, Report
from cardwright.language.lexer import Line
from cardwright.language.sources import Source, read_source
from cardwright.records.saves import open_save
from cardwright.scenarios import positions
from cardwright.scenarios.compiling import compile_play
from cardwright.scenarios.play_files import lines_of, ready_with
from cardwright.scenarios.plays import plays_in
from cardwright.table.editions import Edition
from cardwright.table.plans import Move, Plan, Seat, new_plan, new_token


def as_plan(edition: Edition, game: Game, play: str = "") -> tuple[Plan, list[Move]]:
    """With every seat at the host's device."""
    again, setup, moves = game._beginning(), game._setup, []
    state = b"" if setup else again._state
    for text in game.history:
        moves.append(Move("decision", text, again.player))
        again.apply(text)
    decks = [StoredDeck.of(it) for it in setup.decks] if setup else []
    seats = tuple(
        Seat("here", f"Player {n + 1}", deck=decks[n] if decks else None, token=new_token())
        for n in range(game.players)
    )
    seed = setup.seed if setup else 0
    plan = new_plan(edition.key, seats, seed, dict(game.settings))
    return structs.replace(plan, state=state, play=play), moves


def from_file(edition: Edition, path: Path, match: str) -> tuple[Plan, list[Move]]:
    """Played again under these rules. Raises an `InputError`."""
    game = positions.open_position(edition.rules, path, match=match)
    if game.rules is not edition.rules:
        message = "a step of this play still waits for a decision"
        raise input_error("bad-state", message, str(path), "`answer` it in the play")
    if path.suffix.lower() != ".play":
        return as_plan(edition, game)
    with edition.workshop_lock:
        play = positions._only_play(ready_with(path, edition.workshop), match)
    return as_plan(edition, game, _steps_of(read_source(path), play.span.line))


def _steps_of(source: Source, play_line: int) -> str:
    """The file's `setup` and one play, with no indent, and without what they expect to see."""
    blocks, texts = lines_of(source, Report()), [it.expandtabs(4) for it in source.lines()]
    starts = sorted(it.span.line for block in blocks for it in (block, *block.children))
    ends = dict(zip(starts, [*starts[1:], len(texts) + 1], strict=True))

    def text_of(step: Line) -> str:
        lines = texts[step.span.line - 1 : ends[step.span.line] - 1]
        return dedent("\n".join(it for it in lines if it.strip()[:1] not in ("", "#")))

    chosen = [it for it in blocks if it.first == "setup"]
    chosen += [it for it in blocks if it.span.line == play_line]
    return "\n".join(
        text_of(step)
        for block in chosen
        for step in block.children
        if step.first != "expect" or step.tokens[1].text in ("done", "refused")
    )


def end_of_play(edition: Edition, steps: str) -> Game:
    """What the play expects is not checked: it describes the game under other rules."""
    source, report = Source("play", f'play "start"\n{indent(steps, "  ")}'), Report()
    with edition.workshop_lock:
        play = plays_in(source, lines_of(source, report), edition.workshop, report).plays[0]
        compile_play(edition.workshop.compiler, play)
        play.steps = positions._without_descriptions(play.steps)
        game = positions._at_the_end(edition.rules, edition.workshop, play, {})
    if game.rules is not edition.rules:
        raise input_error("bad-state", "a step of the play now waits for a decision", "play")
    return game


@contextmanager
def _scratch_file(name: str) -> Iterator[Path]:
    """Errors call it by the name that the client knows."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "game.cwr"
        try:
            yield path
        except InputError as error:
            named = [replace(it, span=replace(it.span, file=name)) for it in error.diagnostics]
            raise InputError(named) from None


def opened_record(name: str, content: bytes) -> Game:
    with _scratch_file(name) as path:
        path.write_bytes(content)
        return open_save(path)


def record_of(game: Game) -> bytes:
    with _scratch_file("record") as path:
        game.save(path)
        return path.read_bytes()
