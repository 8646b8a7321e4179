"""A game in progress. Its state is an immutable block of bytes, which copies share."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

import msgspec

from cardwright.engine.errors import IllegalOption, input_error, limit_error, too_new
from cardwright.engine.hearing import Chunks, Heard, catch_up
from cardwright.engine.history import CHECKPOINT_GAP, Move, Past, PlayOutChoices, Setup, moves_in
from cardwright.engine.log import Event, LogReader
from cardwright.engine.machine import GARBLED, Machine, Trapped, Tuning, seed_words, status_of
from cardwright.engine.options import Option, normalised
from cardwright.engine.phrases import unwon
from cardwright.engine.views import Knowledge, View, new_view, seats_in
from cardwright.kernel import codes
from cardwright.language.diagnostics import CardwrightError, suggestion

if TYPE_CHECKING:
    from cardwright.engine.rules import Rules

#: Told of each step, with what `take_log` gave; or with None if the game has leapt.
Listener = Callable[["Game", bytes | None], None]

_MAGIC = b"cardwright state "
_FORMAT = _MAGIC + b"1\n"


class _Snapshot(msgspec.Struct, array_like=True):
    fingerprint: str
    tuning: Tuning
    state: bytes


def pack_state(fingerprint: str, tuning: Tuning, state: bytes) -> bytes:
    content = msgspec.msgpack.encode(_Snapshot(fingerprint, tuning, state))
    return _FORMAT + hashlib.sha256(content).digest()[:16] + content


def unpack_state(fingerprint: str, saved: bytes) -> tuple[Tuning, bytes]:
    checksum, content = saved[len(_FORMAT) :][:16], saved[len(_FORMAT) + 16 :]
    if not saved.startswith(_FORMAT):
        if later := re.match(re.escape(_MAGIC) + rb"([2-9]|[1-9]\d{1,8})\n", saved):
            raise too_new("state", "format", int(later[1]), 1, "this state")
        hint = "use `Game.to_bytes()`"
        raise input_error("bad-state", "these bytes are not a game state", "state", hint)
    if hashlib.sha256(content).digest()[:16] != checksum:
        raise input_error("bad-state", "this state is damaged or cut short", "state")
    snapshot = msgspec.msgpack.decode(content, type=_Snapshot)
    if snapshot.fingerprint != fingerprint:
        message = "this state was made by other rules, or by another version of Cardwright"
        hint = "open it with those, and keep it with `Game.save`, whose files last"
        raise input_error("bad-state", message, "state", hint)
    return snapshot.tuning, snapshot.state


class Game:
    """Get one from `Rules.new_game`. Games are equal when their states are; logs do not count."""

    __slots__ = (
        "_chunks",
        "_hearings",
        "_listeners",
        "_logging",
        "_option_rows",
        "_options",
        "_past",
        "_rules",
        "_setup",
        "_state",
        "_status",
        "_tuning",
    )

    def __init__(
        self,
        rules: Rules,
        tuning: Tuning,
        state: bytes,
        logging: bool,
        chunks: Chunks = None,
        setup: Setup | None = None,
    ) -> None:
        self._setup = setup
        self._past: Past = None
        self._listeners: list[Listener] = []
        self._rules = rules
        self._tuning = tuning
        self._logging = logging
        self._chunks = chunks
        #: By seat: the log when it was last read for that seat, and what the seat had heard.
        self._hearings: dict[int, tuple[Chunks, Heard | None]] = {}
        self._state = state
        self._status = status_of(state)
        self._options: tuple[Option, ...] | None = None
        self._option_rows: bytes | None = None

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def over(self) -> bool:
        return bool(self._status.over)

    @property
    def player(self) -> int:
        """The seat that has to decide, counted from 0. It is -1 once the game is over."""
        return self._status.deciding_seat

    @property
    def players(self) -> int:
        return self._status.players

    @property
    def winners(self) -> tuple[int, ...]:
        """The winning seats. Empty while the game goes on, and if nobody has won."""
        return seats_in(self._status.winners)

    @property
    def turn(self) -> int:
        return self._status.turn

    @property
    def decisions(self) -> int:
        """How many decisions have been made."""
        return self._status.decisions

    @property
    def settings(self) -> Mapping[str, int | str]:
        """The tuning that it is played under: each setting that differs from the rules' own."""
        return self._rules._named(self._tuning)

    @property
    def history(self) -> tuple[str, ...]:
        """The text of each decision, oldest first. After `Rules.restore`, of those made since."""
        texts: list[str] = []
        for _, arguments, text, before in moves_in(self._past):
            texts += self._played_out(before or b"", *arguments) if text is None else [text]
        return tuple(texts)

    def options(self) -> tuple[Option, ...]:
        """What `player` may do now. Their order depends only on what that player can see."""
        if self._options is None:
            try:
                if self._option_rows is None:
                    self._option_rows = self._fetch("list_options")
                self._options = self._rules._option_reader.read(self._option_rows)
            except GARBLED as error:
                self._machine().blame(error)
        return self._options

    def apply(self, option: Option | str) -> None:
        """Take an option, or the one with this text, and play on to the next decision.

        Raises `IllegalOption` or `LimitError`, and either way leaves the game as it was.
        """
        options = self.options()
        try:
            index = options.index(option)
        except ValueError:
            index = self._index_of(str(option))
        self._advance("apply_option", (index,), options[index].text)

    def play_out(self, seed: int) -> None:
        """Finish the game with uniformly random decisions, inside the module. None is logged."""
        if not self.over:
            self._advance("play_out", seed_words(seed), None)

    def undo(self) -> None:
        """Take back the last `apply`, or all of a `play_out`. The log loses it too."""
        if self._past is None:
            raise CardwrightError("there is no decision to undo")
        last, earlier = self._past
        state, again, past = last[3], [], earlier
        while state is None and past:
            move, past = past
            again.append(move)
            state = move[3]
        assert state is not None
        twin = Game(self._rules, self._tuning, state, False)
        for export, arguments, text, _ in reversed(again):
            twin._advance(export, arguments, text)
        self._state, self._status, self._options = twin._state, twin._status, None
        self._option_rows = None
        self._past, self._chunks = earlier, self._chunks[1] if self._chunks else None
        self._notify(None)

    def listen(self, seat: int, callback: Callable[..., object], *names: str) -> Callable[[], None]:
        """Have `callback` told what happens from now on, as one seat may know it.

        `names` picks the events; with none, it hears all. Call the result to stop listening.
        """
        from cardwright.engine import listening

        return listening.subscribe(self, seat, callback, names)

    def view(self, seat: int) -> View:
        """What one seat may know. A bot should be handed this, and never the game."""
        self._check_seat(seat)
        status, manifest = self._status, self._rules._manifest
        deciding = seat == status.deciding_seat
        options = self.options() if deciding else ()
        prompt = manifest.sites[status.prompt].prompt if deciding else ""
        content, machine, knowledge = self._fetch("view_for", seat), self._machine(), None
        if "known_to" in machine.exports:
            rows = (self._option_rows if deciding else None) or b""
            known = self._fetch("known_to", seat)
            knowledge = Knowledge(known, self._tuning, rows, self._heard_by(seat))
        view = new_view(self._rules, seat, status, options, prompt, content, knowledge)
        if not machine.trusted:
            # A view is read on first use, when nothing would know which file to blame.
            try:
                _ = view.game
            except GARBLED as error:
                machine.blame(error)
        return view

    def log(self, seat: int | None = None) -> list[Event]:
        """All that has happened, as one seat may know it; with no seat, secrets and all."""
        if seat is not None:
            self._check_seat(seat)
        return self._read_log(seat)[0]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the game so far, with its compiled rules, for `open_save` and `Replay`."""
        from cardwright.engine.record_file import write_record
        from cardwright.engine.recording import story_of

        write_record(path, story_of(self), self._rules._public_module)

    def copy(self) -> Game:
        twin = Game.__new__(Game)
        twin._rules, twin._tuning, twin._logging = self._rules, self._tuning, self._logging
        twin._chunks, twin._state = self._chunks, self._state
        twin._status, twin._options = self._status, self._options
        twin._option_rows, twin._hearings = self._option_rows, self._hearings
        twin._setup, twin._past, twin._listeners = self._setup, self._past, []
        return twin

    def to_bytes(self) -> bytes:
        """The state, for `Rules.restore`. It opens only with these rules and this Cardwright."""
        return pack_state(self._rules.fingerprint, self._tuning, self._state)

    __copy__ = copy

    def __deepcopy__(self, _memo: object) -> Game:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        story = self._listed_chunks(), self._setup, moves_in(self._past)
        return _unpickled, (self._rules, self.to_bytes(), self._logging, *story)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __repr__(self) -> str:
        stage = f"won by {list(self.winners)}" if self.over else f"seat {self.player} to decide"
        stage = unwon(self.players) if self.over and not self.winners else stage
        return f"<Game of {self._rules.name}, turn {self.turn}, {stage}>"

    def _identity(self) -> tuple[str, Tuning, bytes]:
        return self._rules.fingerprint, self._tuning, self._state

    def _check_seat(self, seat: int) -> None:
        if not 0 <= seat < self.players:
            raise ValueError(f"there is no seat {seat}: they go from 0 to {self.players - 1}")

    def _listed_chunks(self) -> list[bytes]:
        listed, chunks = [], self._chunks
        while chunks:
            listed.append(chunks[0])
            chunks = chunks[1]
        return listed[::-1]

    def _read_log(self, seat: int | None) -> tuple[list[Event], list[int]]:
        """The events, and how many there were after each call."""
        reader, machine = LogReader(seat, self._rules._public_sites), self._rules._machine()
        counts = []
        try:
            for chunk in self._listed_chunks():
                reader.add(machine, chunk)
                counts.append(len(reader.events))
        except GARBLED as error:
            machine.blame(error)
        return reader.events, counts

    def _heard_by(self, seat: int) -> Heard | None:
        read, heard = self._hearings.get(seat, (None, None))
        if read is not self._chunks:
            heard = catch_up(self._rules._machine(), seat, self._chunks, read, heard)
            # Copies share the mapping, so it is replaced and never changed.
            self._hearings = {**self._hearings, seat: (self._chunks, heard)}
        return heard

    def _beginning(self) -> Game:
        """The game before its first move, with no log."""
        moves = moves_in(self._past)
        state = (moves[0][3] if moves else None) or self._state
        return Game(self._rules, self._tuning, state, False, None, self._setup)

    def _newly_kept(self) -> int:
        """How many bytes the last move added to the log and the history."""
        state = self._past[0][3] if self._past else None
        return len(state or b"") + len(self._chunks[0] if self._chunks else b"")

    def _fetch(self, export: str, *arguments: int) -> bytes:
        machine = self._machine()
        try:
            return machine.fetch(export, *arguments)
        except Trapped as trap:
            raise limit_error(machine, trap) from None

    def _machine(self) -> Machine:
        machine = self._rules._machine()
        machine.load(self._state, self._tuning)
        return machine

    def _advance(self, export: str, arguments: tuple[int, ...], text: str | None) -> None:
        machine = self._machine()
        level = codes.LOG_CHANGES if self._listeners else self._logging
        machine.set_logging(level)
        # Until it is saved, what the machine holds is no game's state.
        machine.resident = None
        try:
            state, chunk, self._option_rows = machine.advance(export, arguments)
        except Trapped as trap:
            raise limit_error(machine, trap) from None
        if self._logging:
            self._chunks = (chunk, self._chunks)
        kept = text is None or not self._past or not self._status.decisions % CHECKPOINT_GAP
        self._past = ((export, arguments, text, self._state if kept else None), self._past)
        self._state, self._status, self._options = state, status_of(state), None
        if self._listeners:
            self._notify(None if text is None else chunk)

    def _notify(self, chunk: bytes | None) -> None:
        # A listener may stop listening as it is told.
        for notify in tuple(self._listeners):
            notify(self, chunk)

    def _played_out(self, state: bytes, *seed: int) -> Iterator[str]:
        twin, choices = Game(self._rules, self._tuning, state, False), PlayOutChoices(*seed)
        for _ in range(codes.DECISION_LIMIT):
            if not (options := twin.options()):
                return
            option = options[choices.among(len(options))]
            twin.apply(option)
            yield option.text

    def _index_of(self, text: str) -> int:
        options = self.options()
        for same in (str, normalised):
            for index, option in enumerate(options):
                if same(option.text) == same(text):
                    return index
        reasons = [codes.GAME_OVER] if self.over else []
        if options and options[0].ability:
            machine, meant = self._machine(), self._rules._option_reader.actions_meant_by(text)
            try:
                reasons = [machine.exports["explain_refusal"](*it) for it in meant]
            except Trapped as trap:
                raise limit_error(machine, trap) from None
        # Of several abilities with one word, the one that the card has knows best.
        reason = min(reasons, key=lambda it: it == codes.NOT_GRANTED, default=0)
        try:
            name = self._rules._manifest.reasons[(reason or codes.NOT_AN_OPTION) - 1]
        except IndexError as error:
            self._machine().blame(error)
        hint = "" if reason else suggestion(text, [option.text for option in options])
        raise IllegalOption(text, name, hint)


def _unpickled(
    rules: Rules,
    saved: bytes,
    logging: bool,
    listed: list[bytes],
    setup: Setup | None,
    moves: list[Move],
) -> Game:
    chunks: Chunks = None
    for chunk in listed:
        chunks = (chunk, chunks)
    game = Game(rules, *unpack_state(rules.fingerprint, saved), logging, chunks, setup)
    for move in moves:
        game._past = (move, game._past)
    return game
