"""A job is all that a worker needs to play any of its games, given only the game's number."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from cardwright.bots.batches import MOST_SEED
from cardwright.bots.built_in import rules_for
from cardwright.bots.chunks import check_range
from cardwright.bots.matches import Match
from cardwright.bots.specs import Spec, read_spec
from cardwright.engine.decks import Deck
from cardwright.engine.errors import input_error
from cardwright.engine.game import Game
from cardwright.engine.machine import Tuning
from cardwright.engine.rules import DeckLike, Rules, Table
from cardwright.engine.settings import SettingValue, tuning_for
from cardwright.kernel.lab import codes
from cardwright.lab.deck_folders import with_folders_opened
from cardwright.lab.outcomes import Played
from cardwright.lab.seating import Seating, Seats, seatings_of
from cardwright.lab.variant import Variant, variant_of
from cardwright.language.diagnostics import Diagnostic, InputError


@dataclass(frozen=True)
class Entrant:
    """A deck with its bot, or in a game with no decks a bot."""

    name: str
    bot: Spec
    deck: Deck | None = None
    #: The deck as the module takes it: each card's kind and pile.
    placed: tuple[tuple[int, int], ...] = field(default=(), repr=False)


@dataclass(frozen=True)
class Job:
    """Game n has the seating `n % len(seatings)`, and the seed `seed * 2**32 + n`."""

    rules: Rules
    entrants: tuple[Entrant, ...]
    seatings: tuple[Seating, ...]
    seed: int = 0
    tuning: Tuning = ()
    #: What is tallied by card, as `kernel.lab.codes` has it.
    gathering: int = codes.OUTCOMES_ONLY
    #: Tallies are kept apart for each block of so many games.
    block: int = 2**31
    #: The kinds that no seat is barred from in a trial.
    spared: tuple[int, ...] = ()

    @property
    def players(self) -> int:
        return len(self.seatings[0])

    @property
    def variant(self) -> Variant:
        mindsets = [it.bot.mindset for it in self.entrants if it.bot.mindset]
        return variant_of(rules_for(self.rules, mindsets))

    @property
    def is_native(self) -> bool:
        return all(it.bot.mindset for it in self.entrants) and self.rules._executor == "wasm"

    @property
    def pace_key(self) -> Hashable:
        return self.rules.fingerprint, self.players, frozenset(it.bot.text for it in self.entrants)

    def tuned(self, settings: Mapping[str, SettingValue]) -> "Job":
        """The same games under these settings alone. Decks are not checked again."""
        return replace(self, tuning=tuning_for(self.rules._manifest, settings))

    def match(self, number: int, rules: Rules | None = None) -> Match:
        """The match that has this game under the same number."""
        seated = [self.entrants[it] for it in self.seatings[number % len(self.seatings)]]
        decks = tuple(it.deck for it in seated if it.deck)
        table = Table(self.players, [list(it.placed) for it in seated], self.tuning, decks)
        return Match(rules or self.rules, table, tuple(it.bot for it in seated), self.seed, False)

    def game(self, number: int) -> Game:
        """That game again, with its history; up to the limit, if it passed one."""
        if self.gathering == codes.TRIALS:
            from cardwright.lab.playing import replayed_trial

            return replayed_trial(self, number)
        return self.match(number).replayed(number)

    def expect(self, games: int) -> None:
        """Get ready for a run of this length, on this machine."""
        from cardwright.lab.playing import expect

        expect(self, games)

    def play(self, first: int, games: int) -> Played:
        from cardwright.lab.playing import play

        return play(self, first, games)


def job_for(
    rules: Rules,
    decks: Sequence[DeckLike] = (),
    bots: Sequence[str] = ("random",),
    players: int | None = None,
    seed: int = 0,
    settings: Mapping[str, SettingValue] | None = None,
    any_deck: bool = False,
    seats: Seats = "all",
) -> Job:
    """Check everything first. One `InputError` has the faults of all decks and settings."""
    check_range("seed", seed, 0, MOST_SEED)
    if isinstance(bots, str) or isinstance(decks, str):
        raise TypeError("`decks` and `bots` are lists")
    decks, specs = with_folders_opened(decks), [read_spec(it) for it in bots]
    count = max(len(decks), len(specs))
    if len(specs) not in (1, len(decks) or count):
        raise ValueError(f"give one bot, or one for each of {len(decks)} decks")
    if count > codes.ENTRANT_LIMIT:
        message = f"a job has at most {codes.ENTRANT_LIMIT} decks or bots, not {count:,}"
        raise input_error("limit", message, "decks", "split them among several folders")
    if players is None:
        players = count if count in rules.players else rules.players[0]
    rules._seats(players if decks else 0, players)
    if seats != "all" and count not in (1, players):
        raise ValueError(f"give one deck or bot, or one for each of {players} seats")
    tables = _checked(rules, decks, players, settings, any_deck)
    read = [it.lists[0] for it in tables if decks]
    names = _told_apart(_labels(read) or [_short(it.text) for it in specs])
    entrants = tuple(
        Entrant(name, specs[n % len(specs)], read[n], tuple(tables[n].decks[0]))
        if decks
        else Entrant(name, specs[n])
        for n, name in enumerate(names)
    )
    Match(rules, tables[0], tuple(specs), seed, False).check()
    return Job(rules, entrants, seatings_of(count, players, seats), seed, tables[0].tuning)


def _checked(
    rules: Rules,
    decks: Sequence[DeckLike],
    players: int,
    settings: Mapping[str, SettingValue] | None,
    any_deck: bool,
) -> list[Table]:
    """A table for each deck, with that deck in every seat."""
    tables, faults = [], list[Diagnostic]()
    for seated in [[deck] * players for deck in decks] or [[]]:
        try:
            tables.append(rules._table(seated, players, settings, any_deck))
        except InputError as error:
            faults += error.diagnostics
    if faults:
        raise InputError(list(dict.fromkeys(faults)))
    return tables


def _labels(decks: Sequence[Deck]) -> list[str]:
    """Versions of one deck often share their title, and then their files' names tell them apart."""
    files = [replace(it, title="").label for it in decks]
    sharers = Counter(
        label for label, _ in set(zip((it.label for it in decks), files, strict=True))
    )
    return [
        f"{deck.label} ({file})" if deck.title and sharers[deck.label] > 1 else deck.label
        for deck, file in zip(decks, files, strict=True)
    ]


def _short(bot: str) -> str:
    return Path(bot).name or bot


def _told_apart(names: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    unique: list[str] = []
    for name in names:
        seen[name] += 1
        while seen[name] > 1 and f"{name} ({seen[name]})" in names:
            seen[name] += 1
        unique.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return unique
