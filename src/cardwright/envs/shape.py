"""Numbers and names every slot, action and feature, and tells the kernel where they are."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from math import prod

from cardwright.compiler.anatomy import Anatomy, PileFacts
from cardwright.compiler.manifest import Manifest
from cardwright.envs.survey import STRAYS
from cardwright.envs.variant import Instance
from cardwright.kernel.environments import codes

_MOST_CARDS = 2**15 - codes.FIRST_CARD
#: In the order of the kernel's SEEN_ codes.
_GENERAL = ["seat", "turn", "active", "over"]
_DECISION = (
    "seat prompt sort options lowest highest steps last_step verb card slot minus digits".split()
)
_RECENT = "subject subject.slot source source.slot target target.slot amount cancelled".split()


@dataclass(frozen=True)
class Shelf:
    """The slots of one pile of one owner, who is counted from the observer; the game is -1."""

    name: str
    owner: int
    pile: PileFacts
    slots: int
    detailed: bool

    @property
    def rank(self) -> int:
        """Slots with details come first, and last those that no action picks."""
        return 0 if self.detailed else 2 if self.pile.visibility == "hidden" else 1


@dataclass(frozen=True)
class Block:
    start: int
    shape: tuple[int, ...]

    @property
    def end(self) -> int:
        return self.start + prod(self.shape)


class Shape:
    def __init__(
        self,
        manifest: Manifest,
        anatomy: Anatomy,
        players: int,
        slots: Mapping[str, int],
        detailed: Collection[str],
        history: int,
    ) -> None:
        if len(manifest.cards) > _MOST_CARDS:
            raise ValueError(f"an observation can tell {_MOST_CARDS:,} archetypes apart at most")
        self.manifest, self.anatomy = manifest, anatomy
        self.players, self.history, self.strays = players, history, slots[STRAYS]
        self.owners = ["me", *(f"other{later}" for later in range(1, players))]
        self.shelves = sorted(self._shelves(slots, detailed), key=lambda it: it.rank)
        self.slots = ["game", *self.owners, *(f"{STRAYS}[{n}]" for n in range(self.strays))]
        unshelved = len(self.slots)
        #: The first slot of each shelf. Slots count from 1.
        self.starts = []
        for shelf in self.shelves:
            self.starts.append(len(self.slots) + 1)
            self.slots += (f"{shelf.name}[{n}]" for n in range(shelf.slots))
        if len(self.slots) >= codes.SLOT_LIMIT:
            most = codes.SLOT_LIMIT - 1
            raise ValueError(f"that makes {len(self.slots):,} slots, but {most:,} is the most")
        self.detailed = unshelved + sum(it.slots for it in self.shelves if it.rank == 0)
        self.pickable = unshelved + sum(it.slots for it in self.shelves if it.rank < 2)
        self.features: list[str] = []
        self.blocks: dict[str, Block] = {}
        self._name_features()
        self.actions: list[str] = []
        self._name_actions()

    def _shelves(self, slots: Mapping[str, int], detailed: Collection[str]) -> list[Shelf]:
        shelves = []
        for owner, name in [*enumerate(self.owners), (-1, "game")]:
            for pile in self.anatomy.piles:
                key = f"game.{pile.name}" if owner < 0 and not pile.shared else pile.name
                if key in slots and (owner < 0 or not pile.shared):
                    # A card that is out of sight is known only as printed, so its name says all.
                    in_sight = pile.visibility == "public" or (
                        pile.visibility == "private" and (owner == 0 or pile.shared)
                    )
                    details = in_sight and pile.name in detailed
                    shelves.append(Shelf(f"{name}.{pile.name}", owner, pile, slots[key], details))
        return shelves

    def _align(self) -> None:
        """The kernel clears and copies some blocks two features at a time."""
        if len(self.features) % 2:
            self.features.append(f"unused[{len(self.features)}]")

    def _add(self, block: str, names: Sequence[str]) -> None:
        self.blocks[block] = Block(len(self.features), (len(names),))
        self.features += names
        self._align()

    def _add_rows(self, block: str, rows: Sequence[str], columns: Sequence[str]) -> None:
        self.blocks[block] = Block(len(self.features), (len(rows), len(columns)))
        self.features += (f"{row}.{column}" for row in rows for column in columns)
        self._align()

    def _name_features(self) -> None:
        anatomy = self.anatomy
        effects = [f"effects[{n}]" for n in range(anatomy.names["EFFECTS_SHOWN"])]
        strays = self.slots[1 + self.players :][: self.strays]
        self._add("general", _GENERAL)
        self._add("decision", [f"decision.{it}" for it in _DECISION])
        self._add_rows("players", self.owners, ["has won", *anatomy.player_fields])
        self._add("game", [f"game.{it}" for it in anatomy.game_fields])
        self._add("cards", self.slots)
        self._add("sizes", [f"{it.name}.size" for it in self.shelves])
        columns = [*self.manifest.tags, "held by", *anatomy.card_fields, *effects]
        self._add_rows("details", self.slots[: self.detailed], columns)
        self._add_rows(STRAYS, strays, ["lies in", "in pile", *anatomy.player_fields])
        for block, first in (("actions", "verb"), ("events", "event")):
            rows = [f"{block}[{n}]" for n in range(self.history)]
            self._add_rows(block, rows, [first, *_RECENT])

    def _name_actions(self) -> None:
        actions = self.actions
        actions += ["done", "no target", "unseen card", "minus"]
        actions += (f"digit {n}" for n in range(10))
        actions += (f"number {n}" for n in range(codes.SMALL_NUMBERS))
        actions += (f'option "{it}"' for it in self.anatomy.labels)
        actions += (f"card {it.name}" for it in self.manifest.cards)
        self.first_pick = len(actions)
        actions += (f"pick {it}" for it in self.slots[: self.pickable])
        #: Each verb's action with no card; the next is for a card that a further step names.
        self.verb_starts = []
        #: A slot, a verb, and their action.
        self.slot_actions = []
        for number, verb in enumerate(self.anatomy.verbs):
            self.verb_starts.append(len(actions))
            actions += [f"{verb.word} (no card)", f"{verb.word} (another card)"]
            for shelf, start in zip(self.shelves, self.starts, strict=True):
                usable = shelf.owner == 0 or shelf.pile.shared
                if usable and shelf.pile.zone in verb.zones:
                    for slot in range(start, start + shelf.slots):
                        self.slot_actions.append((slot, number, len(actions)))
                        actions.append(f"{verb.word} {self.slots[slot - 1]}")

    def install(self, instance: Instance) -> None:
        starts = {f"{name}_at": it.start for name, it in list(self.blocks.items())[2:]}
        instance.set(
            "Shape",
            players=self.players,
            features=len(self.features),
            action_count=len(self.actions),
            first_pick=self.first_pick,
            slots=len(self.slots),
            detailed_slots=self.detailed,
            pickable_slots=self.pickable,
            strays=self.strays,
            shelves=len(self.shelves),
            history=self.history,
            **starts,
        )
        for name, values in {
            "shelf_owner": [it.owner for it in self.shelves],
            "shelf_zone": [it.pile.zone for it in self.shelves],
            "shelf_start": self.starts,
            "shelf_slots": [it.slots for it in self.shelves],
            "verb_alone": self.verb_starts,
            "verb_elsewhere": [it + 1 for it in self.verb_starts],
        }.items():
            instance.column(name, len(values))[:] = values
        verbs = len(self.anatomy.verbs)
        table = instance.column("verb_in_slot", codes.SLOT_LIMIT * verbs)
        for slot, verb, action in self.slot_actions:
            table[slot * verbs + verb] = action
