"""`.play` files: a catalogue, steps that every play begins with, and the plays."""

from pathlib import Path

from cardwright.engine.settings import changed_setting
from cardwright.language.cursor import Cursor, children_of, refuse_children
from cardwright.language.diagnostics import InputError, Report, Span, problem, suggestion
from cardwright.language.lexer import Line
from cardwright.language.sources import Source, read_source
from cardwright.scenarios.play_files import HEADINGS, PlayFile, catalogue_of, lines_of
from cardwright.scenarios.step_reader import play_scope, read_steps
from cardwright.scenarios.steps import Again, Play, Step, Tune
from cardwright.scenarios.workshop import Workshop, Workshops


def read_play_file(path: Path, workshops: Workshops, default_game: str | None = None) -> PlayFile:
    """Raises an `InputError` with every error in the file and in its rules."""
    report = Report()
    with report:
        return read_plays(read_source(path), path, workshops, default_game, report)
    raise report.error()


def read_plays(
    source: Source, path: Path, workshops: Workshops, game: str | None, report: Report
) -> PlayFile:
    lines = lines_of(source, report)
    return plays_in(source, lines, workshops.at(catalogue_of(lines, path, game)), report)


def plays_in(source: Source, lines: list[Line], workshop: Workshop, report: Report) -> PlayFile:
    try:
        vocabulary = workshop.vocabulary
    except InputError as error:
        raise InputError([*error.diagnostics, *report.diagnostics]) from None
    vocabulary.report = report
    setup: list[Line] = []
    plays: list[Play] = []
    for line in sorted(lines, key=lambda it: it.first != "setup"):
        with report:
            cursor = Cursor(line, 1)
            if line.first == "setup":
                cursor.finish()
                setup += children_of(line)
            elif line.first == "play":
                name = cursor.string("the play's name")
                cursor.finish()
                plays.append(_play(workshop, name, line, [*setup, *children_of(line)]))
            elif line.first != "catalog":
                otherwise = 'write `play "..."`' if line.children else "indent it under a `play`"
                hint = suggestion(line.first, HEADINGS, otherwise)
                message = f"`{line.first}` does not start a play"
                raise problem("syntax", message, line.tokens[0].span, hint)
    report.raise_if_any()
    if not plays:
        hint = 'start one with `play "what it shows"`'
        raise problem("empty", "this file has no plays", Span(source.name), hint)
    return PlayFile(source.name, workshop, plays)


def _play(workshop: Workshop, name: str, heading: Line, lines: list[Line]) -> Play:
    catalogue, report = workshop.vocabulary.catalogue, workshop.vocabulary.report
    players = catalogue.fewest_players
    for line in lines:
        if line.first == "players":
            with report:
                refuse_children(line)
                cursor = Cursor(line, 1)
                players = checked_players(workshop, cursor.whole_number(), line.span)
                cursor.finish()
    scope = play_scope(players)
    steps = read_steps(workshop.vocabulary, [it for it in lines if it.first != "players"], scope)
    check_tunings(workshop, steps)
    return Play(name, heading.span, players, steps, scope.pins or [])


def checked_players(workshop: Workshop, players: int, span: Span) -> int:
    catalogue = workshop.vocabulary.catalogue
    if not catalogue.fewest_players <= players <= catalogue.most_players:
        fewest, most = catalogue.fewest_players, catalogue.most_players
        hint = f"it is for {most}" if fewest == most else f"it is for {fewest} to {most}"
        hint = hint if most else "give its rules a `game` block, with a `players` line"
        raise problem("limit", f"`{catalogue.name}` is not for {players} players", span, hint)
    return players


def check_tunings(workshop: Workshop, steps: list[Step]) -> None:
    for step in steps:
        if isinstance(step, Again):
            check_tunings(workshop, step.steps)
        elif isinstance(step, Tune):
            with workshop.vocabulary.report:
                settings = workshop.vocabulary.catalogue.settings
                changed_setting(settings, step.name, step.value, step.line.tokens[1].span)
