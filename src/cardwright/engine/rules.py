"""A game's rules, compiled. They never change, and can be shared by threads and pickled."""

import os
import secrets
import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from cardwright.compiler.manifest import Site
from cardwright.engine.card_index import printings_for
from cardwright.engine.card_names import CardNames
from cardwright.engine.cards import Card, printed_cards
from cardwright.engine.deck_faults import DeckFault, faults_in, unmet_preferences, verdict
from cardwright.engine.deck_reader import read_deck
from cardwright.engine.deck_writing import DeckForm, written
from cardwright.engine.decks import Deck, source_of
from cardwright.engine.errors import input_error, limit_error
from cardwright.engine.game import Game, unpack_state
from cardwright.engine.history import Setup
from cardwright.engine.loading import Executor, executable_for
from cardwright.engine.machine import Executable, Machine, Trapped, Tuning, seed_words
from cardwright.engine.options import OptionReader
from cardwright.engine.settings import SettingValue, shown, tuning_for
from cardwright.engine.views import RowReader
from cardwright.language.diagnostics import Diagnostic, InputError, Report, Span
from cardwright.language.packs import Bundle, bundle_of

#: A deck that has been read, the path of a list, its text or its lines, or a deck code.
DeckLike = Deck | str | os.PathLike[str] | Sequence[str]

#: Games are started by the thousand, from a few decks.
_VERDICTS_KEPT = 256
#: With more archetypes than this, compiling them all would keep a command waiting.
LARGE_CATALOGUE = 1000


@dataclass(frozen=True)
class Table:
    """All that is settled before a game starts, apart from its seed."""

    players: int
    decks: list[list[tuple[int, int]]]
    tuning: Tuning
    lists: tuple[Deck, ...] = ()

    def set_on(self, machine: Machine, logging: bool) -> None:
        machine.resident = None
        machine.tune(self.tuning)
        machine.set_decks(self.decks)
        machine.set_logging(logging)


class Rules:
    """Get them from `cardwright.load`."""

    def __init__(
        self, bundle: Bundle, executor: Executor, executable: Executable | None = None
    ) -> None:
        self._bundle = bundle
        self._executor = executor
        self._executable = executable or executable_for(bundle, executor)
        self._manifest = self._executable.manifest
        self._option_reader = OptionReader(self._manifest)
        self._row_reader = RowReader(self._manifest)
        self._local = threading.local()
        self._verdicts: dict[object, tuple[int, ...]] = {}
        self._tables: dict[object, tuple[Table, list[DeckLike]]] = {}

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

    @cached_property
    def cards(self) -> Mapping[str, Card]:
        """Each archetype as it is printed, by its identifier."""
        return self.cards_with({})

    def cards_with(self, settings: Mapping[str, SettingValue]) -> Mapping[str, Card]:
        """The same, with the numbers and text that these settings give them."""
        return printed_cards(self._manifest, settings)

    @property
    def settings(self) -> Mapping[str, int | str]:
        """Every game option and card number, with the value that the rules give it."""
        return {setting.name: shown(setting) for setting in self._manifest.settings}

    def read_deck(self, deck: DeckLike, *, any_deck: bool = False) -> Deck:
        """Read a path, the name of a list in the pack's `decks`, a list's text or lines, or a code.

        It need not be legal. With `any_deck`, games and batches will take it even if it is not.
        """
        self._need_decks()
        if not isinstance(deck, Deck):
            report = Report()
            with report:
                source = source_of(deck, self._bundle.folder)
                deck = read_deck(source, self._card_names, self._unmet_preferences)
            if not isinstance(deck, Deck):
                raise report.error()
        return replace(deck, exempt=True) if any_deck else deck

    def check_deck(
        self, deck: DeckLike, *, settings: Mapping[str, SettingValue] | None = None
    ) -> tuple[DeckFault, ...]:
        """Every way in which a deck breaks the deck-building rules: none, if it is legal."""
        read = self.read_deck(deck)
        tuning = tuning_for(self._manifest, settings or {})
        return self._faults(read, self._card_names.placed(read), tuning)

    def write_deck(self, deck: DeckLike, form: DeckForm = "list") -> str:
        """A deck as a "list", as a "code", or as "clipboard" text, which has both."""
        return written(self._card_names, self.read_deck(deck), form)

    def new_game(
        self,
        decks: Sequence[DeckLike] = (),
        *,
        seed: int | None = None,
        players: int | None = None,
        settings: Mapping[str, SettingValue] | None = None,
        log: bool = True,
        any_deck: bool = False,
    ) -> Game:
        """Start a game, and play it to its first decision.

        `decks` has one for each seat. The low 64 bits of `seed` fix all chance; with none, the
        system picks. `settings` changes game options and card numbers by name. An illegal deck
        is an `InputError`, unless `any_deck` is set.
        """
        table = self._table(decks, players, settings, any_deck)
        return self._start(table, secrets.randbits(64) if seed is None else seed % 2**64, log)

    def _start(self, table: Table, seed: int, log: bool) -> Game:
        machine = self._machine()
        table.set_on(machine, log)
        try:
            machine.exports["new_game"](table.players, *seed_words(seed))
        except Trapped as trap:
            raise limit_error(machine, trap) from None
        chunks = (machine.fetch("take_log"), None) if log else None
        setup = Setup(table.players, table.lists, seed, self._named(table.tuning))
        return Game(self, table.tuning, machine.save(), log, chunks, setup)

    def restore(self, saved: bytes, *, log: bool = True) -> Game:
        """The game that `Game.to_bytes` saved. Its log starts empty."""
        return Game(self, *unpack_state(self.fingerprint, bytes(saved)), log)

    def __reduce__(self) -> tuple[Any, ...]:
        # The text goes along, so that a worker needs no copy of the files.
        return _shared, (self._bundle, self._executor)

    def __repr__(self) -> str:
        return f"<Rules of {self.name}, {len(self.cards)} archetypes, on {self._executor}>"

    @property
    def _has_text(self) -> bool:
        """Those that a save carries have only their module, so nothing more can be compiled."""
        return any(source.text for source in self._bundle.sources)

    @cached_property
    def _public_module(self) -> bytes:
        """For files, which get passed on."""
        from cardwright.engine.publishing import published

        return published(self._executable, self._bundle).portable()

    @cached_property
    def _public_sites(self) -> list[Site]:
        """For the log, which reads the same once the game has been saved."""
        from cardwright.engine.publishing import public_manifest

        return public_manifest(self._manifest, self._bundle).sites

    @cached_property
    def _card_names(self) -> CardNames:
        return CardNames(self._manifest, printings_for(self._bundle))

    def _unmet_preferences(self, picked: int, placed: list[tuple[int, int]]) -> dict[int, set[int]]:
        said = verdict(self._machine(), picked, tuple(placed), tuning_for(self._manifest, {}))
        return unmet_preferences(self._manifest, said)

    def _machine(self) -> Machine:
        """Each thread has its own, so that games run side by side."""
        try:
            machine: Machine = self._local.machine
        except AttributeError:
            machine = self._local.machine = self._executable.start()
        return machine

    def _sample(self, known: bytes, tuning: Tuning, seat: int, seed: int, log: bool) -> Game:
        machine = self._machine()
        machine.load(known, tuning)
        machine.resident = None
        try:
            machine.exports["deal_sample"](seat, *seed_words(seed))
        except Trapped as trap:
            raise limit_error(machine, trap) from None
        return Game(self, tuning, machine.save(), log)

    def _named(self, tuning: Tuning) -> dict[str, int | str]:
        changed = ((self._manifest.settings[index], value) for index, value in tuning)
        return {it.name: shown(it, value) for it, value in changed}

    def _table(
        self,
        decks: Sequence[DeckLike],
        players: int | None,
        settings: Mapping[str, SettingValue] | None,
        any_deck: bool = False,
    ) -> Table:
        if isinstance(decks, str):
            raise TypeError("`decks` is a list, with one deck for each seat")
        # A path is read each time, since its file may have changed.
        if not all(isinstance(deck, Deck) for deck in decks):
            return self._lay_table(decks, players, settings, any_deck)
        named = tuple((name, str(value)) for name, value in (settings or {}).items())
        key = (tuple(map(id, decks)), players, named, any_deck)
        laid = self._tables.get(key)
        if laid is None:
            if len(self._tables) >= _VERDICTS_KEPT:
                self._tables.clear()
            # The decks are kept with it, so that no other can come by their ids.
            laid = self._tables[key] = self._lay_table(decks, players, settings, any_deck), [*decks]
        return laid[0]

    def _lay_table(
        self,
        decks: Sequence[DeckLike],
        players: int | None,
        settings: Mapping[str, SettingValue] | None,
        any_deck: bool,
    ) -> Table:
        count = self._seats(len(decks), players)
        faults: list[Diagnostic] = []
        tuning: Tuning | None = None
        try:
            tuning = tuning_for(self._manifest, settings or {})
        except InputError as error:
            faults += error.diagnostics
        placed: list[list[tuple[int, int]]] = []
        lists: list[Deck] = []
        for deck in decks:
            try:
                read = self.read_deck(deck, any_deck=any_deck)
                placed.append(self._card_names.placed(read))
                lists.append(read)
            except InputError as error:
                faults += error.diagnostics
                continue
            # What is legal may depend on the very setting that is wrong.
            if tuning is not None and not read.exempt:
                faults += (it.diagnostic for it in self._faults(read, placed[-1], tuning))
        if faults or tuning is None:
            raise InputError(list(dict.fromkeys(faults)))
        return Table(count, placed, tuning, tuple(lists))

    def _faults(
        self, deck: Deck, placed: list[tuple[int, int]], tuning: Tuning
    ) -> tuple[DeckFault, ...]:
        question = (len(deck.headings), tuple(placed), tuning)
        said = self._verdicts.get(question)
        if said is None:
            if len(self._verdicts) >= _VERDICTS_KEPT:
                self._verdicts.clear()
            said = self._verdicts[question] = verdict(self._machine(), *question)
        return faults_in(self._manifest, deck, said) if said else ()

    def _need_game(self) -> None:
        if not self._manifest.playable:
            message = f"`{self.name}` does not say how a game goes"
            hint = "add a `game` block, with a `players` line and `on start`; plays need neither"
            raise input_error("no-game", message, self._bundle.sources[-1].name, hint)

    def _need_decks(self) -> None:
        if self._manifest.deck_zone is None:
            hint = "leave the decks out, or add `decks into PILE` under `game`"
            raise input_error("set-up", f"`{self.name}` takes no deck lists", "decks", hint)

    def _seats(self, decks: int, players: int | None) -> int:
        name, (fewest, most) = self.name, self._manifest.players
        self._need_game()
        takes_decks = self._manifest.deck_zone is not None
        if decks:
            self._need_decks()
        count = players if players is not None else decks if decks in self.players else fewest
        if count not in self.players:
            allowed = f"{fewest}" if fewest == most else f"{fewest} to {most}"
            message = f"`{name}` is for {allowed} player{'s' * (most > 1)}, not {count}"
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


def load(
    game: str | os.PathLike[str],
    *,
    executor: Executor = "wasm",
    cards: Iterable[str] | None = None,
    decks: Iterable[DeckLike] | None = None,
) -> Rules:
    """Check and compile a shipped pack, a pack folder or a rules file; or take it from the cache.

    Given `cards` or `decks`, it reads only those cards, and the ones that the rules then mention.
    Raises an `InputError` that lists every error in the rules that it reads.
    """
    bundle = bundle_of(os.fspath(game))
    if cards is None and decks is None:
        return Rules(bundle, executor)
    if isinstance(cards, str) or isinstance(decks, str):
        raise TypeError("`cards` and `decks` are lists")
    return _narrowed(bundle, executor, cards or (), decks or ())


def load_for(
    game: str, decks: Sequence[DeckLike], settings: Iterable[str], executor: Executor = "wasm"
) -> Rules:
    """For a command that knows its decks: a large catalogue is read only as far as they reach."""
    bundle = bundle_of(game)
    size = sum(source.text.count("\narchetype") for source in bundle.sources)
    size += sum(sheet.rough_rows for sheet in bundle.sheets)
    if size <= LARGE_CATALOGUE or not decks:
        return Rules(bundle, executor)
    return _narrowed(bundle, executor, [name.partition(".")[0] for name in settings], decks)


def _narrowed(
    bundle: Bundle, executor: Executor, cards: Iterable[str], decks: Iterable[DeckLike]
) -> Rules:
    from cardwright.engine.wanted_cards import cards_named_in
    from cardwright.language.narrowing import Outline

    outline = Outline(bundle)
    printings = printings_for(bundle)
    named = (cards_named_in(it, outline, bundle.folder, printings) for it in decks)
    wanted = set(cards).union(*named)
    narrowed = outline.narrowed(wanted)
    try:
        return Rules(narrowed, executor)
    except InputError as error:
        # The name may belong to what was left out.
        if narrowed is bundle or not any(
            it.code == "unknown-name" and outline.cards_called(_word_at(it.span))
            for it in error.diagnostics
        ):
            raise
    return Rules(bundle, executor)


def _word_at(span: Span) -> str:
    return span.text[span.column - 1 :][: span.length]
