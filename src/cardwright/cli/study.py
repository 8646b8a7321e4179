"""`simulate`, when it is asked for more than who wins."""

import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing, redirect_stdout
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

import typer

from cardwright.cli.batches import (
    blame_limits,
    refuse,
    results_data,
    running,
    save_each,
    save_failures,
    say_skipped,
)
from cardwright.cli.output import print_results

if TYPE_CHECKING:
    from cardwright.engine.rules import DeckLike, Rules
    from cardwright.engine.settings import SettingValue
    from cardwright.lab.jobs import Job
    from cardwright.lab.report.replays import Saved
    from cardwright.lab.studies import Study


@dataclass(frozen=True)
class Wanted:
    games: int
    report: str | None
    rows: str | None
    trials: int | None
    #: The file that the settings came from.
    tuning: str | None

    @property
    def has_cards(self) -> bool:
        return self.report is not None or self.trials is not None


def planned_jobs(
    wanted: Wanted,
    rules: "Rules",
    decks: Sequence["DeckLike"],
    bots: Sequence[str],
    players: int | None,
    seed: int,
    settings: Mapping[str, "SettingValue"],
    any_deck: bool,
    swap_seats: bool | None,
) -> list["Job"]:
    from cardwright.lab.studies import planned_job, player_counts

    counts = player_counts(rules, decks, bots, players)
    terms = (rules, decks, bots, seed, settings, any_deck, swap_seats)
    # What a user's bot prints must not get into the report.
    with redirect_stdout(sys.stderr):
        jobs = [planned_job(it, *terms) for it in (counts if wanted.has_cards else counts[:1])]
    if swap_seats is False and len(jobs[0].seatings) > 1:
        raise typer.BadParameter("give one deck or bot for each seat", param_hint="--fixed-seats")
    say_skipped(jobs[0])
    return jobs


def run_study(
    wanted: Wanted,
    planned: list["Job"],
    jobs: int | None,
    cluster: str | None,
    checkpoint: str | None,
    as_json: bool,
) -> None:
    from cardwright.lab.outputs import check_output
    from cardwright.lab.report.replays import Example
    from cardwright.lab.rows import RowFile
    from cardwright.lab.studies import carry_out, usual_trials
    from cardwright.language.diagnostics import InputError

    trials = wanted.trials
    if wanted.has_cards and trials is None:
        trials = usual_trials(planned[0], wanted.games)
    if (seatings := max(len(it.seatings) for it in planned)) > wanted.games:
        print(f"it takes {seatings:,} games for all to meet in every seat", file=sys.stderr)
    out, started, cpu_started = sys.stdout, time.perf_counter(), time.process_time()
    saved: Saved = {}
    with ExitStack() as stack:
        try:
            if wanted.report is not None:
                check_output(wanted.report, planned[0], filter(None, [wanted.tuning]))
            rows = None
            if wanted.rows is not None:
                rows = stack.enter_context(closing(RowFile(wanted.rows, planned[0])))
        except InputError as error:
            refuse(error, as_json)
        # The files are written within the run, so that its games are kept if that fails.
        runner = stack.enter_context(running(jobs, cluster, checkpoint, as_json))
        study = carry_out(runner, planned, wanted.games, trials, rows.add if rows else None)
        runner.rest()
        if not as_json:
            print(study, file=out, flush=True)
        if rows:
            rows.finish()
        if wanted.report is not None:
            from cardwright.lab.report.page import write_page

            saved = write_page(study, wanted.report)

    job, results = planned[0], study._results[planned[0].players]
    replays = [saved.get(Example(job.players, it.seed % 2**32)) for it in results.failures]
    if wanted.report is None:
        replays = save_failures(job, results.failures)
        others = [(it, one) for it in planned[1:] for one in study._results[it.players].failures]
        save_each(others + [one for it in study._failed_trials.values() for one in it.kept])
    seconds = time.perf_counter() - started
    if as_json:
        bots = [it.bot.text for it in job.entrants] * (len(results.wins) // len(job.entrants))
        data = results_data(results, replays) | {"bots": bots, "seed": job.seed}
        times = {"seconds": seconds, "cpu_seconds": time.process_time() - cpu_started}
        print_results(data | _tables(study, saved) | times)
    elif files := [it for it in (wanted.report, wanted.rows) if it]:
        print(f"wrote {' and '.join(files)} in {seconds:.1f} s")
    failures = [failure for it in study._results.values() for failure in it.failures]
    blame_limits(sum(it.failed for it in study._results.values()), failures)


def _tables(study: "Study", saved: "Saved") -> dict[str, Any]:
    from cardwright.lab.report.replays import examples_of

    names = [it.name for it in fields(study) if it.name != "games" and it.name[0] != "_"]
    tables = {name: getattr(study, name).to_dicts() for name in names}
    for flag in tables["flags"]:
        flag["replays"] = [saved[it] for it in examples_of(flag) if it in saved]
    return tables
