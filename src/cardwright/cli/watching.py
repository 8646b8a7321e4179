"""The part of `cardwright test` that runs the tests again whenever one of their files is saved."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from cardwright.cli.paths import test_files
from cardwright.cli.wagic_tests import game_for
from cardwright.language.diagnostics import Diagnostic, InputError, Report
from cardwright.language.packs import PACK_FILE, locate
from cardwright.language.sources import is_folder, read_source
from cardwright.scenarios.game_files import game_files, real
from cardwright.scenarios.play_files import catalogue_of, lines_of

_PAUSE_SECONDS = 0.2
#: Any other file may be where the output goes, so only its coming and going counts.
_ALWAYS_READ = (".play", ".ledger", ".toml")
Stamp = dict[Path, tuple[int, int, int]]


@dataclass
class Watched:
    #: They need not exist yet.
    files: set[Path] = field(default_factory=set)
    #: Packs and folders of tests, with all that is below them.
    folders: set[Path] = field(default_factory=set)

    def look(self) -> Stamp:
        stamp: Stamp = {}
        read = set(self.files)
        for path in (it for folder in self.folders for it in _files_below(folder)):
            suffix = path.suffix.lower()
            if suffix in _ALWAYS_READ or (suffix == ".txt" and path.parent.name == "decks"):
                read.add(path)
            elif suffix == ".txt":
                stamp[path] = (0, 0, 0)
        for path in read:
            with suppress(OSError, ValueError):
                status = path.stat()
                # A folder changes whenever an editor keeps a note in it.
                changes = (status.st_mtime_ns, status.st_size, status.st_ino)
                stamp[path] = (0, 0, 0) if is_folder(path) else changes
        return stamp

    def follow(self, game: Path) -> None:
        bundle, files = game_files(game)
        self.files.update(it.path for it in files.values())
        self.folders.update(it.pack for it in files.values() if it.pack)
        if bundle.folder:
            self.folders.add(real(bundle.folder / "decks"))
        for fault in bundle.faults:
            if user := files.get(fault.span.file):
                self.await_named(fault, user.path.parent)

    def await_named(self, fault: Diagnostic, folder: Path) -> None:
        span = fault.span
        if name := span.text[span.column - 1 :][: span.length].strip('"\u201c\u201d\u201e'):
            self.await_game(folder / name.replace("\\", "/"))

    def await_game(self, path: Path) -> None:
        with suppress(ValueError):
            self.files.update(map(real, (path, Path(f"{path}.ledger"), path / PACK_FILE)))


def _files_below(folder: Path) -> Iterator[Path]:
    """Hidden folders are not even entered, since this is asked several times a second."""
    for parent, folders, names in os.walk(folder):
        folders[:] = (it for it in folders if not it.startswith("."))
        yield from (Path(parent, it) for it in names if not it.startswith("."))


def watched_for(arguments: list[str], catalog: str | None) -> Watched:
    """Whatever is at fault, the run will report it."""
    watched = Watched()
    for argument in arguments:
        watched.await_game(Path(argument))
        with Report():
            path = Path(argument) if is_folder(Path(argument)) else locate(argument)
            watched.folders.update([real(path)] if is_folder(path) else [])
    if catalog:
        watched.await_game(Path(catalog))
    games: set[Path] = set()
    with suppress(InputError):
        tests = test_files(arguments, Report())
        watched.files.update(map(real, [*tests.plays, *tests.cases, *tests.passed_over]))
        for path in tests.cases:
            with Report():
                games.add(game_for(path, catalog))
        for path in tests.plays:
            finding = Report()
            with suppress(InputError), finding:
                games.add(catalogue_of(lines_of(read_source(path), Report()), path, catalog))
            for fault in finding.diagnostics:
                watched.await_named(fault, path.parent)
                watched.await_game(path.parent)
    for game in games:
        with suppress(InputError):
            watched.follow(game)
    return watched


def watch(arguments: list[str], catalog: str | None, run: Callable[[], object]) -> None:
    """Until Ctrl-C."""
    with suppress(KeyboardInterrupt):
        while True:
            watched = watched_for(arguments, catalog)
            # Taken first, so that a save in the middle of the run is not missed.
            before = watched.look()
            run()
            _say("watching for changes; Ctrl-C stops")
            after = _next_stamp(watched, before)
            changed = sorted({it for it, _ in before.items() ^ after.items()})
            more = f" and {len(changed) - 1:,} more" if len(changed) > 1 else ""
            _say(f"\n{time.strftime('%H:%M:%S')} {changed[0].name}{more} changed")


def _next_stamp(watched: Watched, before: Stamp) -> Stamp:
    """The first other one that lasts, since a save may take several steps."""
    last, pause = before, _PAUSE_SECONDS
    while True:
        time.sleep(pause)
        started = time.process_time()
        stamp = watched.look()
        if stamp == last != before:
            return stamp
        # However many files there are, looking takes a twentieth of a core at most.
        last, pause = stamp, max(_PAUSE_SECONDS, 20 * (time.process_time() - started))


def _say(text: str) -> None:
    sys.stdout.flush()
    print(text, file=sys.stderr, flush=True)
