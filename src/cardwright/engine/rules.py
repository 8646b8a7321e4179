"""A game's rules, compiled. They never change, and can be shared by threads and pickled."""

import os
import secrets
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from cardwright.engine.decks import Deck, DeckReader
from cardwright.engine.errors import input_error, limit_error
from cardwright.engine.game import Game, unpack_state
from cardwright.engine.loading import Executor, executable_for
from cardwright.engine.machine import Machine, Trapped, Tuning, seed_words
from cardwright.engine.options import OptionReader
from cardwright.engine.settings import SettingValue, shown, tuning_for
from cardwright.language.diagnostics import Diagnostic, InputError, Report
from cardwright.language.packs import Bundle, bundle_of
from cardwright.language.sources import Source, is_file, read_source

#: A deck that has been read, the path of a list, or the lines of one.
DeckLike = Deck | str | os.PathLike[str] | Sequence[str]


@dataclass(frozen=True)
class Table:
    """All that is settled before a game starts, apart from its seed."""

    players: int
    decks: list[list[tuple[int, int]]]
    tuning: Tuning

    def set_on(self, machine: Machine, logging: bool) -> None:
        machine.resident = None
        machine.tune(self.tuning)
        machine.set_decks(self.decks)
        machine.set_logging(logging)


class Rules:
    """Get them from `cardwright.load`."""

    def __init__(self, bundle: Bundle, executor: Executor) -> None:
        self._bundle = bundle
        self._executor = executor
        self._executable = executable_for(bundle, executor)
        self._manifest = self._executable.manifest
        self._option_reader = OptionReader(self._manifest)
        self._local = threading.local()

    @property
    def name(self) -> str:
        return self._manifest.name

    @property
    def fingerprint(self) -> str:
        """The same for rules that compile to the same game, on either executor."""
        return self._manifest.fingerprint

    @property
    def players(self) -> range:
        """The numbers of players that the game is for."""
        return range(self._manifest.players[0], self._manifest.players[1] + 1)

    @property
    def cards(self) -> Mapping[str, str]:
        """Each archetype's identifier, with its printed name."""
        return {card.name: card.title for card in self._manifest.cards if card.declared}

    @property
    def settings(self) -> Mapping[str, int | str]:
        """Every game option and card number, with the value that the rules give it."""
        return {setting.name: shown(setting) for setting in self._manifest.settings}

    def read_deck(self, deck: DeckLike) -> Deck:
        """Read a list from a path, from its lines, or by the name of one in the pack's `decks`."""
        if isinstance(deck, Deck):
            return deck
        if not isinstance(deck, str | os.PathLike):
            return self._deck_reader.read(Source("deck", "\n".join(deck)))
        path, report = Path(deck), Report()
        if self._bundle.folder and not is_file(path) and path.name == os.fspath(deck):
            samples = {it.name: it for it in (self._bundle.folder / "decks").glob("*.txt")}
            path = samples.get(path.name) or samples.get(f"{path.name}.txt") or path
        with report:
            return self._deck_reader.read(read_source(path))
        raise report.error()

    def new_game(
        self,
        decks: Sequence[DeckLike] = (),
        *,
        seed: int | None = None,
        players: int | None = None,
        settings: Mapping[str, SettingValue] | None = None,
        log: bool = True,
    ) -> Game:
        """Start a game, and play it to its first decision.

        `decks` has one for each seat. The low 64 bits of `seed` fix all chance; with none, the
        system picks. `settings` changes game options and card numbers by name.
        """
        table = self._table(decks, players, settings)
        machine = self._machine()
        table.set_on(machine, log)
        words = seed_words(secrets.randbits(64) if seed is None else seed)
        try:
            machine.exports["new_game"](table.players, *words)
        except Trapped as trap:
            raise limit_error(machine, trap) from None
        chunks = (machine.fetch("take_log"), None) if log else None
        return Game(self, table.tuning, machine.save(), log, chunks)

    def restore(self, saved: bytes, *, log: bool = True) -> Game:
        """The game that `Game.to_bytes` saved. Its log starts empty."""
        return Game(self, *unpack_state(self.fingerprint, bytes(saved)), log)

    def __reduce__(self) -> tuple[Any, ...]:
        # The text goes along, so that a worker needs no copy of the files.
        return _shared, (self._bundle, self._executor)

    def __repr__(self) -> str:
        return f"<Rules of {self.name}, {len(self.cards)} archetypes, on {self._executor}>"

    @cached_property
    def _deck_reader(self) -> DeckReader:
        return DeckReader(self._manifest)

    def _machine(self) -> Machine:
        """Each thread has its own, so that games run side by side."""
        try:
            machine: Machine = self._local.machine
        except AttributeError:
            machine = self._local.machine = self._executable.start()
        return machine

    def _table(
        self,
        decks: Sequence[DeckLike],
        players: int | None,
        settings: Mapping[str, SettingValue] | None,
    ) -> Table:
        if isinstance(decks, str):
            raise TypeError("`decks` is a list, with one deck for each seat")
        count = self._seats(len(decks), players)
        faults: list[Diagnostic] = []
        placed: list[list[tuple[int, int]]] = []
        for deck in decks:
            try:
                placed.append(self._deck_reader.placed(self.read_deck(deck)))
            except InputError as error:
                faults += error.diagnostics
        try:
            tuning = tuning_for(self._manifest, settings or {})
        except InputError as error:
            raise InputError([*faults, *error.diagnostics]) from None
        if faults:
            raise InputError(list(dict.fromkeys(faults)))
        return Table(count, placed, tuning)

    def _seats(self, decks: int, players: int | None) -> int:
        name, (fewest, most) = self.name, self._manifest.players
        where = self._bundle.sources[-1].name
        if not self._manifest.playable:
            hint = "add a `game` block, with a `players` line and `on start`; plays need neither"
            raise input_error("no-game", f"`{name}` does not say how a game goes", where, hint)
        takes_decks = self._manifest.deck_zone is not None
        if decks and not takes_decks:
            hint = "leave the decks out, or add `decks into PILE` under `game`"
            raise input_error("set-up", f"`{name}` takes no deck lists", "decks", hint)
        count = players if players is not None else decks if decks in self.players else fewest
        if count not in self.players:
            allowed = f"{fewest}" if fewest == most else f"{fewest} to {most}"
            message = f"`{name}` is for {allowed} players, not {count}"
            raise input_error("set-up", message, "players", f"ask for {allowed}")
        if takes_decks and decks != count:
            folder = (self._bundle.folder or Path()) / "decks"
            samples = ", ".join(sorted(path.stem for path in folder.glob("*.txt")))
            hint = "give a deck list for each seat" + (
                f"; the pack has: {samples}" if samples else ""
            )
            message = f"`{name}` needs {count} decks, but got {decks}"
            raise input_error("set-up", message, "decks", hint)
        return count


@lru_cache(maxsize=8)
def _shared(bundle: Bundle, executor: Executor) -> Rules:
    return Rules(bundle, executor)


def load(game: str | os.PathLike[str], *, executor: Executor = "wasm") -> Rules:
    """Check and compile a shipped pack, a pack folder or a rules file; or take it from the cache.

    Raises an `InputError` that lists every error in the rules.
    """
    return Rules(bundle_of(os.fspath(game)), executor)
