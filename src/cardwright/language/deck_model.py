"""What the rules say of decks, after checking."""

from dataclasses import dataclass, field

from cardwright.language.diagnostics import Span
from cardwright.language.expression_nodes import Expression, Variable
from cardwright.language.model import Field, Pile, Tag


@dataclass(eq=False, slots=True)
class Heading:
    """A line of a deck list, such as `Class: Mage`, that picks one card with a tag."""

    name: str
    tag: Tag
    pile: Pile


@dataclass(eq=False, slots=True)
class DeckRequirement:
    condition: Expression
    span: Span
    #: With `{0}`, `{1}` and so on where the values go.
    message: str = ""
    values: list[Expression] = field(default_factory=list)
    #: It makes no deck illegal, and only settles a name that several cards have.
    is_preference: bool = False


@dataclass(eq=False, slots=True)
class DeckRule:
    name: str
    #: The deck's player, who has only the cards that its headings picked.
    me: Variable
    deck: Variable
    #: The card and its number of copies, if the rule is about each different card.
    each: tuple[Variable, Variable] | None = None
    #: Which cards it is about, if not all.
    only: Expression | None = None
    requirements: list[DeckRequirement] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class DeckFormat:
    """What a deck code says of the game that it is for."""

    name: str
    number: int
    #: The stat that a shared list is sorted by, and shows beside each card.
    order: Field | None = None
