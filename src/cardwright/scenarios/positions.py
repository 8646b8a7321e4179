"""A save or a play, opened as a game to go on with."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from msgspec import structs

from cardwright.compiler.products import Links, Script
from cardwright.engine.errors import IllegalOption, input_error
from cardwright.engine.game import Game
from cardwright.engine.machine import Machine
from cardwright.engine.options import OptionReader
from cardwright.engine.rules import Rules
from cardwright.engine.settings import SettingValue, overlaid, tuning_for
from cardwright.language.diagnostics import Diagnostic, InputError, suggestion
from cardwright.language.packs import Bundle
from cardwright.scenarios import steps
from cardwright.scenarios.director import Director
from cardwright.scenarios.play_files import PlayFile, ready_with
from cardwright.scenarios.runner import StepFailed, run_steps
from cardwright.scenarios.stage import Stage, install
from cardwright.scenarios.workshop import Workshop

#: They describe the position under the play's own tuning.
_DESCRIPTIONS = (
    steps.ExpectTrue,
    steps.ExpectDecision,
    steps.ExpectOptionCount,
    steps.ExpectOption,
    steps.ExpectResult,
    steps.ExpectLog,
    steps.ExpectInvariants,
    steps.ExpectEnding,
    steps.ExpectPlayable,
)


def open_position(
    rules: Rules,
    path: str | os.PathLike[str],
    *,
    settings: Mapping[str, SettingValue] | None = None,
    match: str = "",
) -> Game:
    """The game at the end of a `.play` file or a save, played again under these rules.

    `settings` apply from the game's start, over the file's own. `match` picks one of several plays
    by a part of its name. Raises an `InputError` if the file is at fault, or no longer fits.
    """
    if Path(path).suffix.lower() == ".play":
        file = ready_with(Path(path), Workshop(rules._bundle))
        return _at_the_end(rules, file.workshop, _only_play(file, match), settings or {})
    return _played_again(rules, os.fspath(path), settings or {})


def _played_again(rules: Rules, path: str, settings: Mapping[str, SettingValue]) -> Game:
    from cardwright.records.saves import open_save

    saved = open_save(path)
    setup = saved._setup
    if saved.rules.name != rules.name and saved.rules.fingerprint != rules.fingerprint:
        hint = f"it is a game of `{saved.rules.name}`: name those rules"
    else:
        hint = "the rules or settings differ from its own; export an earlier decision as a play"
    if setup is None:
        message = "this save does not say how its game was set up"
        raise input_error("set-up", message, path, "save a game that came from `new_game`")
    tuning_for(rules._manifest, settings)
    try:
        game = rules.new_game(
            setup.decks,
            seed=setup.seed,
            players=setup.players,
            settings=overlaid(setup.settings, settings),
            any_deck=True,
        )
        for text in saved.history:
            game.apply(text)
    except InputError as error:
        message = f"this save's set-up does not fit `{rules.name}`: {error.diagnostics[0].message}"
        raise input_error("set-up", message, path, hint) from None
    except IllegalOption as refusal:
        message = f"decision {game.decisions + 1} of this save cannot be played again: {refusal}"
        raise input_error("diverged", message, path, hint) from None
    return game


def _only_play(file: PlayFile, match: str) -> steps.Play:
    exact = [play for play in file.plays if play.name == match]
    fitting = exact or [play for play in file.plays if match.casefold() in play.name.casefold()]
    if len(fitting) != 1:
        named = f" with `{match}` in their names" if match else ""
        names = suggestion("", [f'"{play.name}"' for play in fitting or file.plays])
        message = f"a position is one play, but this file has {len(fitting)}{named}"
        raise input_error("set-up", message, file.name, f"with `--match`, {names}")
    return fitting[0]


def _at_the_end(
    rules: Rules, workshop: Workshop, play: steps.Play, settings: Mapping[str, SettingValue]
) -> Game:
    assert play.links
    stage = Stage(workshop, play.links, play.players)
    stage.overrides = _overrides(rules, settings)
    stage.set_the_table()
    try:
        listed = _without_descriptions(play.steps) if settings else play.steps
        run_steps(Director(stage, play.pins), listed, last=True)
    except StepFailed as failed:
        message = f"this step failed: expected {failed.expected}, but {failed.actual}"
        hint = "`cardwright test` shows the events that led to it"
        hint = "the settings have changed how the game went" if settings else hint
        raise InputError([Diagnostic("failed-step", message, failed.span, hint)]) from None
    if not stage.started:
        message = "this play never starts the game, so there is nothing to play on"
        raise InputError([Diagnostic("no-game", message, play.span, "add the step `start`")])
    if stage.paused_steps:
        rules = _RulesWithSteps(rules._bundle, play.links, stage.entries)
    return Game(rules, stage.tuning, stage.machine.save(), logging=True)


def _overrides(rules: Rules, settings: Mapping[str, SettingValue]) -> dict[int, int]:
    """Unlike a tuning, it keeps those that equal the rules' own, which may undo a `tune` step."""
    known, changed = rules._manifest.settings, dict(tuning_for(rules._manifest, settings))
    named = {name.casefold() for name in settings}
    return {
        n: changed.get(n, it.value) for n, it in enumerate(known) if it.name.casefold() in named
    }


def _without_descriptions(listed: list[steps.Step]) -> list[steps.Step]:
    return [
        replace(it, steps=_without_descriptions(it.steps)) if isinstance(it, steps.Again) else it
        for it in listed
        if not isinstance(it, _DESCRIPTIONS)
    ]


class _RulesWithSteps(Rules):
    """For a state in which a play's own step is paused. Only CPython can take that step's code."""

    def __init__(self, bundle: Bundle, links: Links, entries: Sequence[Script]) -> None:
        super().__init__(bundle, "python")
        self._added = links, entries
        manifest = structs.replace(self._manifest, sites=links.sites, labels=links.labels)
        workshop = Workshop(bundle)

        def start() -> Machine:
            machine = workshop.new_machine()
            machine.manifest = manifest
            for script in entries:
                install(machine, script)
            return machine

        self._manifest = manifest
        self._executable = replace(
            self._executable, manifest=manifest, start=start, portable=_no_module
        )
        self._option_reader = OptionReader(manifest)

    def __reduce__(self) -> tuple[Any, ...]:
        return _RulesWithSteps, (self._bundle, *self._added)


def _no_module() -> bytes:
    message = "a save cannot hold a step of a play that waits for a decision"
    raise input_error("bad-state", message, "position", "`answer` it in the play")
