"""What environments need to know of a game, and of the variant of its module that they run."""

from msgspec import Struct


class PileFacts(Struct, frozen=True):
    name: str
    zone: int
    visibility: str
    shared: bool
    #: Its cards' rules are in force, or its cards can be used.
    in_play: bool


class VerbFacts(Struct, frozen=True):
    word: str
    #: The piles in which cards may grant it.
    zones: list[int]


class Anatomy(Struct, frozen=True):
    piles: list[PileFacts]
    verbs: list[VerbFacts]
    labels: list[str]
    prompts: list[str]
    # The features that fields become: one for a number, and two for a link.
    card_fields: list[str]
    player_fields: list[str]
    game_fields: list[str]
    #: The kernel's constants, and the addresses of its columns and cells.
    names: dict[str, int]
