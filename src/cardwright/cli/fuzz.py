import time
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cardwright.cli import options
from cardwright.cli.batches import listed_decks, refuse
from cardwright.cli.output import AsJson, diagnostic_data, place_data, print_errors, print_json
from cardwright.engine.phrases import counted, first_few

if TYPE_CHECKING:
    from cardwright.compiler.manifest import Site
    from cardwright.language.diagnostics import Diagnostic
    from cardwright.tools.fuzzing.findings import Example, Finding
    from cardwright.tools.fuzzing.running import Outcome

#: One game in so many is held to the engine's laws, unless `--laws` says otherwise.
_LAW_SHARE = 500
_MOST_NAMED = 12
_INTERRUPTED = 130
#: For each finding, the file of each of its plays, or None if it could not be written.
_Written = list[list[str | None]]


def fuzz(
    game: options.Game,
    games: Annotated[int, typer.Option(min=1, max=10**9, metavar="N")] = 5_000,
    decks: Annotated[
        list[str] | None,
        typer.Option(
            "--deck",
            "--decks",
            metavar="DECK",
            help="A deck list, a code, or a folder of lists, to be seated at random. "
            "[default: the pack's decks, and random legal ones]",
        ),
    ] = None,
    any_deck: options.AnyDeck = False,
    players: Annotated[
        int | None, typer.Option(metavar="N", help="[default: each number that the game is for]")
    ] = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    assignments: options.Assignments = None,
    tuning: options.TuningFile = None,
    laws: Annotated[
        int | None,
        typer.Option(
            min=0,
            metavar="N",
            help=f"Games to hold to the engine's own laws. [default: 1 in {_LAW_SHARE}]",
        ),
    ] = None,
    ignore: Annotated[
        list[str] | None,
        typer.Option(metavar="CARD", help="A card, or a tag, that is not meant to be playable."),
    ] = None,
    out: Annotated[
        str, typer.Option(metavar="DIR", help="Where the plays go. No file is overwritten.")
    ] = "findings",
    as_json: AsJson = False,
) -> None:
    """Hunt for faults in random games, and shrink each to a short play.

    It finds broken invariants, errors, loops, stalls, and cards that can never be played.

    \b
    Example:
      cardwright fuzz hearts --games 1000
      cardwright fuzz classic --deck mage --deck warrior --set Fireball.damage=9 --out found
    """
    from cardwright.bots.chunks import available_cores
    from cardwright.cli.progress import Progress
    from cardwright.engine.errors import LimitError
    from cardwright.engine.rules import load_for
    from cardwright.language.diagnostics import InputError
    from cardwright.language.packs import locate
    from cardwright.language.sources import is_file
    from cardwright.tools.exporting import catalog_line
    from cardwright.tools.fuzzing import running
    from cardwright.tools.fuzzing.tables import Tables

    settings, folder = options.settings_from(assignments, tuning, as_json), Path(out)
    if is_file(folder):
        raise typer.BadParameter(f"`{out}` is a file, and not a folder", param_hint="--out")
    law_games = -(-games // _LAW_SHARE) if laws is None else min(laws, games)
    started = time.perf_counter()
    try:
        lists = listed_decks(decks, None)
        rules = load_for(game, lists, settings)
        tables = Tables(rules, lists, players, settings, any_deck, seed)
        terms = seed, jobs or available_cores(), law_games, running.kinds_named(rules, ignore or [])
        with Progress(games) as progress:
            advance = partial(progress.advance, were_kept=False)
            outcome = running.fuzz(rules, tables, games, *terms, advance)
        catalog = catalog_line(locate(game), folder)
    except (InputError, LimitError) as error:
        refuse(error, as_json)
    except KeyboardInterrupt:
        print_errors(["interrupted"])
        raise typer.Exit(_INTERRUPTED) from None
    written, errors = _write(outcome, folder, catalog)
    if as_json:
        print_json(_data(outcome, written) | {"errors": list(map(diagnostic_data, errors))})
    else:
        _show(outcome, written, rules.name, time.perf_counter() - started)
    print_errors(errors)
    raise typer.Exit(1 if outcome.findings else 0)


def _write(outcome: "Outcome", folder: Path, catalog: str) -> tuple[_Written, list["Diagnostic"]]:
    """A folder that cannot be written to must not cost a long hunt its report."""
    from cardwright.language.diagnostics import InputError
    from cardwright.tools.fuzzing import files

    errors: list[Diagnostic] = []

    def kept(finding: "Finding", example: "Example") -> str | None:
        try:
            path = files.keep(folder, finding, files.play_text(finding, example, catalog))
        except InputError as error:
            errors[:] = error.diagnostics
            return None
        return path.as_posix()

    return [[kept(it, one) for one in it.examples] for it in outcome.findings], errors


def _show(outcome: "Outcome", written: _Written, name: str, seconds: float) -> None:
    for finding, paths in zip(outcome.findings, written, strict=True):
        _show_finding(finding, paths)
    fewest, most = outcome.players[0], outcome.players[-1]
    seated = counted(most, "player") if fewest == most else f"{fewest} to {most} players"
    decisions = counted(outcome.decisions, "decision")
    print(f"{counted(outcome.games, 'game')} of {name} in {seconds:.1f} s: {seated}, {decisions}")
    invariants = counted(outcome.invariants, "invariant")
    print(f"  checked: {invariants} in each game, the engine's laws in {outcome.law_games:,}")
    further = f", after {outcome.further_games:,} more games" if outcome.further_games else ""
    print(f"  playable: {counted(len(outcome.played), 'card')}{further}")
    for label, titles in (
        ("never seen where it could be played", outcome.never_seen),
        ("never legal, but seen too seldom to tell", outcome.seldom_seen),
    ):
        if titles:
            print(f"  {label}: {first_few(titles, _MOST_NAMED)}")
    for note in outcome.notes:
        print(f"  {note}")
    print(counted(len(outcome.findings), "fault") if outcome.findings else "no faults")


def _show_finding(finding: "Finding", paths: list[str | None]) -> None:
    from cardwright.tools.fuzzing.files import quoted

    print(f"{finding.kind}, in {counted(finding.games, 'game')}: {finding.message}")
    for line in finding.lines:
        print(f"  {quoted(line)}")
    for example, path in zip(finding.examples, paths, strict=True):
        share = f", in {counted(example.games, 'game')}" if example.games < finding.games else ""
        if example.culprit:
            print(f"  broken by {quoted(example.culprit)}{share}")
        origin = f", from {counted(example.decisions, 'decision')}" if example.decisions else ""
        if example.answers > example.steps:
            origin = f" that make {example.answers:,} decisions{origin}"
        warning = "" if example.fails else "; it leads to the fault, but does not fail for it"
        if example.fails and example.is_doubtful:
            warning = "; what it arranges may outlast a mend"
        print(f"  {path or 'not written'}: {counted(example.steps, 'step')}{origin}{warning}")
    if finding.kind == "unplayable":
        print(f"  hint: if that is meant, pass `--ignore {finding.name}`")
    print()


def _data(outcome: "Outcome", written: _Written) -> dict[str, Any]:
    faults = [
        {
            "kind": finding.kind,
            "message": finding.message,
            "games": finding.games,
            "lines": [_place(it) for it in finding.lines],
            "plays": [
                {
                    "file": path,
                    "steps": it.steps,
                    "decisions": it.answers,
                    "fails": it.fails,
                    "arranged": it.is_set_up,
                    "games": it.games,
                    "broken_by": _place(it.culprit) if it.culprit else None,
                }
                for it, path in zip(finding.examples, paths, strict=True)
            ],
        }
        for finding, paths in zip(outcome.findings, written, strict=True)
    ]
    figures = ("games", "decisions", "players", "invariants", "law_games", "further_games")
    cards = {"playable": len(outcome.played), "never_seen": outcome.never_seen}
    return {
        **{name: getattr(outcome, name) for name in figures},
        "faults": faults,
        "cards": cards | {"seldom_seen": outcome.seldom_seen},
        "notes": outcome.notes,
    }


def _place(site: "Site") -> dict[str, Any]:
    from cardwright.engine.errors import span_of

    return place_data(span_of(site)) | {"text": site.text.strip()}
