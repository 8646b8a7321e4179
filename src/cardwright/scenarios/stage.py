"""A game that can be reached into: any statement run on it, any expression read from it.

It is the one place outside the compiler that knows the kernel's names, and it runs on CPython,
where code can be added to a game that is under way.
"""

import marshal
from collections.abc import Callable

from cardwright.compiler.products import Links, Script
from cardwright.engine.errors import limit_error
from cardwright.engine.game import pack_state, unpack_state
from cardwright.engine.log import LogReader
from cardwright.engine.machine import Status, Trapped, Tuning, seed_words
from cardwright.engine.options import Option, OptionReader, Ref
from cardwright.engine.python_executor import PythonMachine
from cardwright.kernel import codes
from cardwright.scenarios.steps import Code
from cardwright.scenarios.workshop import Workshop


def install(machine: PythonMachine, script: Script) -> int:
    """Add a step's code to a machine. Returns its number as an entry point."""
    namespace = machine.namespace
    exec(marshal.loads(script.code), namespace)
    namespace["ENTRIES"].append(namespace[script.name])
    return len(namespace["ENTRIES"]) - 1


class Stage:
    def __init__(self, workshop: Workshop, links: Links, players: int, seed: int = 0) -> None:
        self.workshop = workshop
        self.links = links
        self.manifest = workshop.program.manifest
        self.log = LogReader(None, self.links.sites)
        self.tuning: Tuning = ()
        self._names = links.names
        self._abilities = {it.name: number for number, it in enumerate(self.manifest.abilities)}
        self.entries: list[Script] = []
        #: The entry points of the steps that wait for a decision.
        self.paused_steps: set[int] = set()
        #: Settings that win over the play's own, by index.
        self.overrides: dict[int, int] = {}
        #: Until something happens, a seed, deck or setting is part of the set-up.
        self.untouched = True
        self.started = False
        self._seed = seed
        self._decks: list[list[tuple[int, int]]] = [[] for _ in range(players)]
        self._set_up(workshop.spare_machines.pop() if workshop.spare_machines else None)
        self.set_the_table()

    def set_the_table(self) -> None:
        """Exactly as a new game does, up to where its rules begin."""
        players = len(self._decks)
        self._retune({})
        self.machine.set_decks(self._decks)
        self.call("begin_call")
        self.call("set_the_table", players, *seed_words(self._seed))
        self.pin_players()

    def pin_players(self) -> None:
        """Give steps the names `self`, `player0` and so on."""
        seats = [self.word("seats", seat) for seat in range(len(self._decks))]
        for index, entity in enumerate([seats[0] if seats else self._names["GAME"], *seats]):
            self.call("pin", index, True, entity)

    def strike(self) -> None:
        """Hand the machine on to the next play, which is quicker than making one."""
        del self.machine.namespace["ENTRIES"][codes.TUNED_ENTRY + 1 :]
        self.workshop.spare_machines.append(self.machine)

    def _set_up(self, spare: PythonMachine | None = None) -> None:
        self.machine = spare or self.workshop.new_machine()
        self.machine.resident = None
        self.machine.set_logging(True)
        self.machine.tune(self.tuning)
        for script in self.entries:
            self._install(script)

    def _install(self, script: Script) -> int:
        entry, entries = install(self.machine, script), self.machine.namespace["ENTRIES"]
        step: Callable[[], object] = entries[entry]

        def watched() -> None:
            step()
            if self.status.deciding_seat >= 0:
                self.paused_steps.add(entry)
            else:
                self.paused_steps.discard(entry)

        entries[entry] = watched
        return entry

    def call(self, function: str, *arguments: int) -> int:
        try:
            result: int = self.machine.namespace[function](*arguments)
        except Trapped as trap:
            raise limit_error(self.machine, trap, self.links.sites) from None
        return result

    def advance(self, function: str, *arguments: int) -> None:
        """Run the game on, and log it. Past a limit the game is put back, but the log is kept."""
        self.untouched = False
        before = self.machine.save()
        self.machine.resident = None
        finished = False
        try:
            self.call(function, *arguments)
            finished = True
        finally:
            self.log.add(self.machine, self.machine.fetch("take_log"))
            if not finished:
                self.machine.load(before, self.tuning)

    def word(self, column: str, index: int) -> int:
        return self.machine.words[self._names[column] + index]

    def cell(self, name: str) -> int:
        return self.machine.words[self._names[f"Game.{name}"]]

    @property
    def status(self) -> Status:
        return Status._make(self.machine.words[: len(Status._fields)])

    def run(self, script: Script) -> None:
        self.entries.append(script)
        self.advance("interject", self._install(script))

    def evaluate(self, script: Code) -> int:
        assert isinstance(script, Script)
        exec(marshal.loads(script.code), self.machine.namespace)
        self.call("begin_call")
        return int(self.call(script.name))

    def members(self, group: Code) -> list[int]:
        start = self.cell("list_top")
        self.evaluate(group)
        members = [self.word("listed", it) for it in range(start, self.cell("list_top"))]
        self.call("keep_first", start, 0)
        return members

    def seed_with(self, seed: int) -> None:
        self._seed = seed
        self.call("seed_streams", *seed_words(seed))

    def deal(self, seat: int, cards: list[tuple[str, int]]) -> None:
        kinds = {card.name: kind for kind, card in enumerate(self.manifest.cards) if card.declared}
        self._decks[seat] = [(kinds[name], zone) for name, zone in cards]
        self.set_the_table()

    def tune(self, index: int, value: int) -> None:
        self._retune({index: value})
        if self.untouched:
            self.set_the_table()
        else:
            self.advance("interject", codes.TUNED_ENTRY)

    def set_turn(self, turn: int, active: int) -> None:
        self.call("impose_turn", turn, active)
        self.advance("interject", codes.TUNED_ENTRY)

    def _retune(self, changes: dict[int, int]) -> None:
        values, known = dict(self.tuning) | changes | self.overrides, self.manifest.settings
        self.tuning = tuple(sorted(it for it in values.items() if it[1] != known[it[0]].value))
        self.machine.tune(self.tuning)

    def round_trip(self) -> None:
        """Carry on in another machine, which gets nothing but the bytes."""
        fingerprint = self.manifest.fingerprint
        saved = pack_state(fingerprint, self.tuning, self.machine.save())
        self.tuning, state = unpack_state(fingerprint, saved)
        self._set_up()
        self.machine.load(state, self.tuning)

    def reference(self, entity: int) -> Ref | None:
        """As the log names it."""
        if not entity:
            return None
        card = self.manifest.cards[self.word("kind_number", self.word("kind", entity))]
        return Ref(card.title, self.word("born", entity) or None)

    def place_of(self, entity: int) -> tuple[int, str]:
        """The entity whose pile it is in and that pile's name, or 0 and where it is instead."""
        zone = self.word("zone", entity)
        if zone <= codes.LOOSE:
            return 0, "no pile" if zone else "out of the game"
        return self.call("container_of", entity), self.manifest.piles[zone - codes.LOOSE - 1]

    def tags_of(self, entity: int) -> list[str]:
        tags = enumerate(self.manifest.tags)
        return [tag for n, tag in tags if self.word("tags", entity + n // 32) >> n % 32 & 1]

    def options(self) -> list[tuple[Option, int]]:
        """Each option of the pending decision, with the entity that it chooses or uses."""
        content = self.machine.read(self.call("list_options"))
        options = OptionReader(self.manifest, self.links.labels).read(content)
        width = self._names["OPTION"]
        return [(it, self.word("option_source", n * width)) for n, it in enumerate(options)]

    def cards_on_offer(self) -> list[int]:
        """Those with an action among the options that were listed last."""
        width = self._names["OPTION"]
        rows = range(0, self.status.option_count * width, width)
        return [self.word("option_source", it) for it in rows if self.word("option_what", it) >= 0]

    def entities(self) -> range:
        return range(self._names["GAME"], self.cell("entity_top"), self._names["ROW"])

    def is_granted(self, ability: str, actor: int, source: int) -> bool:
        return bool(self.call("is_granted", self._abilities[ability], actor, source))

    def is_printed_on(self, ability: str, source: int) -> bool:
        return bool(self.call("is_printed_on", self._abilities[ability], source))

    def why_not(self, ability: str, actor: int, source: int, target: int) -> str | None:
        self.call("begin_call")
        reason = self.call("why_not", self._abilities[ability], actor, source, target)
        return self.manifest.reasons[reason - 1] if reason else None

    def perform(self, ability: str, actor: int, source: int, target: int) -> None:
        """As the answer to the pending decision, if that is this actor's; or else on top of it."""
        self.call("impose", self._abilities[ability], actor, source, target)
        if self.status.option_count and self.cell("decider") == actor:
            self.advance("answer_with_imposed")
        else:
            self.advance("interject", codes.IMPOSED_ENTRY)
