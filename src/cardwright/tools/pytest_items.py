"""A `.play` file and its plays, as pytest sees them."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from cardwright.language.diagnostics import InputError
from cardwright.language.packs import shipped_packs
from cardwright.scenarios.play_files import ready_to_run
from cardwright.scenarios.runner import StepFailed, run_play
from cardwright.scenarios.steps import Play
from cardwright.scenarios.workshop import Workshop, Workshops

_WORKSHOPS = pytest.StashKey[Workshops]()


def _catalog(config: pytest.Config) -> str | None:
    """A path in the configuration goes from that file's folder."""
    typed: str | None = config.getoption("cardwright_catalog")
    configured: str = config.getini("cardwright_catalog")
    if typed or not configured:
        return typed
    path = (config.inipath.parent if config.inipath else config.rootpath) / configured
    return configured if configured in shipped_packs() and not path.exists() else str(path)


class PlayCollector(pytest.File):
    def collect(self) -> Iterator["PlayItem"]:
        workshops = self.config.stash.setdefault(_WORKSHOPS, Workshops())
        # Messages then name files as `cardwright test` does.
        near = self.path.is_relative_to(Path.cwd())
        path = self.path.relative_to(Path.cwd()) if near else self.path
        try:
            file = ready_to_run(path, workshops, _catalog(self.config))
        except InputError as error:
            raise self.CollectError(str(error)) from None
        seen: Counter[str] = Counter()
        for play in file.plays:
            # An item's id must be its own, and `::` would split it.
            name = re.sub("::+", ":", play.name) or "(no name)"
            seen[name] += 1
            name += f" (line {play.span.line})" if seen[name] > 1 else ""
            yield PlayItem.from_parent(self, name=name, workshop=file.workshop, play=play)


class PlayItem(pytest.Item):
    def __init__(self, *, workshop: Workshop, play: Play, **node: Any) -> None:
        super().__init__(**node)
        self.workshop, self.play = workshop, play

    def runtest(self) -> None:
        if failure := run_play(self.workshop, self.play).failure:
            raise failure

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, StepFailed):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        # pytest counts lines from 0.
        return self.path, self.play.span.line - 1, self.name
