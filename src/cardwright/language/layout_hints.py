"""Hints for the table, as a pack gives them. What a pack leaves unsaid is empty or None.

The manifest carries them, so every field needs a default.
"""

from typing import Annotated

from msgspec import Meta, Struct

#: A record's manifest is a stranger's, and a page puts colours into its styles.
Colour = Annotated[str, Meta(pattern=r"\A#[0-9a-f]{6}\Z")] | None


class Hint(Struct, omit_defaults=True):
    name: str = ""


class PileHint(Hint):
    label: str = ""
    place: str = ""
    style: str = ""
    size: str = ""
    slots: str | None = None
    link: str | None = None
    sorted_by: tuple[str, ...] = ()
    #: The field whose total a stack shows, in place of its number of cards.
    counting: str | None = None
    #: The tag of the cards that have a smaller row of their own, behind the rest.
    apart: str | None = None


class FieldHint(Hint):
    label: str = ""
    place: str = ""
    style: str = ""
    icon: str = ""
    symbol: str = ""
    colour: Colour = None
    tags: tuple[str, ...] = ()
    piles: tuple[str, ...] = ()
    out_of: str | None = None
    always: bool = False
    #: What some of its values are called, such as 11 and "J".
    names: dict[int, str] = {}
    about: str = ""


class TagHint(Hint):
    label: str = ""
    style: str = ""
    icon: str = ""
    symbol: str = ""
    colour: Colour = None
    about: str = ""


class FaceHint(Hint):
    style: str = ""
    icon: str = ""
    symbol: str = ""
    colour: Colour = None


class EventHint(Hint):
    style: str = ""
    amount: str | None = None
    text: str = ""


class AbilityHint(Hint):
    label: str = ""
    style: str = ""


class QuestionHint(Hint):
    """Its name is the prompt."""

    style: str = ""
    pile: str | None = None
    label: str = ""
    #: The button's label while no card is marked.
    otherwise: str = ""
    #: Each is a number, or the name of an option.
    fewest: int | str = 0
    most: int | str | None = None
    #: The seats that are asked it in a row need not wait for one another.
    simultaneous: bool = False


class ClockHint(Hint):
    """Its name is the field or the option that gives the seconds."""

    #: "turn", "decision" or "game": when the time is given anew.
    each: str = "decision"
    #: With none, it times every decision that no other clock names.
    prompts: tuple[str, ...] = ()
    #: What a timeout takes: the first of these abilities and `TIMEOUT_WORDS` that is on offer.
    then: tuple[str, ...] = ()


TIMEOUT_WORDS = ("done", "first", "last", "random", "concede")


class Layout(Struct, omit_defaults=True):
    title: str = ""
    about: str = ""
    colour: Colour = None
    glow: str | None = None
    piles: list[PileHint] = []
    fields: list[FieldHint] = []
    tags: list[TagHint] = []
    faces: list[FaceHint] = []
    events: list[EventHint] = []
    abilities: list[AbilityHint] = []
    questions: list[QuestionHint] = []
    clocks: list[ClockHint] = []
    reasons: dict[str, str] = {}
