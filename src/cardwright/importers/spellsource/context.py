"""What the words of an effect refer to, at the place where it is translated."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Generic, Literal, TypeVar

from cardwright.importers.rules_text import Lines, Names
from cardwright.importers.spellsource.nodes import Node
from cardwright.importers.spellsource.phrases import atom, mentions

#: A kind is a printed card. An actor is a minion, weapon or hero that has come into play.
Sort = Literal["actor", "card", "player", "kind", "any"]
#: Stands for a name that an inner `where` hides. A card whose rules would need it is refused.
#: No text of a card's keeps a control character, so none can be taken for it.
HIDDEN = "\0"
#: Some parts of a card are written out more than once, so nesting them multiplies.
_MOST_PARTS = 2000
_LONGEST_EXPRESSION = 20_000


@dataclass(frozen=True)
class Who:
    """An expression for an entity or a group, and what is known of it before the game."""

    text: str
    sort: Sort = "any"
    plural: bool = False
    #: It may be nobody, or somebody else a moment later.
    unsure: bool = False
    #: The player whose it is sure to be.
    side: str = ""
    #: It may have died and been buried by the time that it is read.
    may_be_buried: bool = False
    #: The ids of the cards that it is one of, where a list gives them.
    among: tuple[str, ...] = ()

    def __str__(self) -> str:
        return atom(self.text)

    @property
    def kind(self) -> str:
        return str(self) if self.sort == "kind" else f"{self}.kind"

    def one(self, name: str) -> "Who":
        return replace(self, text=name, plural=False, unsure=False)


NOBODY = Who("none", unsure=True)


@dataclass(frozen=True)
class Heard:
    """The event that a trigger answers."""

    source: Who = NOBODY
    target: Who = NOBODY
    amount: str = ""
    name: str = ""


@dataclass
class Library:
    """All the cards of an import, and the names that they have in the rules."""

    names: Names
    cards: dict[str, Node] = field(default_factory=dict)
    identifiers: dict[str, str] = field(default_factory=dict)
    #: Tags by the source's word for them. Those that the pack has are there from the start.
    races: dict[str, str] = field(default_factory=lambda: {"MECH": "Mech", "MURLOC": "Murloc"})
    classes: dict[str, str] = field(default_factory=lambda: {"ANY": "Neutral"})
    #: The id of the card that each archetype belongs to.
    ids: dict[str, str] = field(default_factory=dict)
    #: The classes that the cards use. A few auras change how every card is written.
    classes_used: set[str] = field(default_factory=set)
    _companions: dict[tuple[str, str], str] = field(default_factory=dict)

    def type_of(self, id: str) -> object:
        """None for a card whose file could not be read."""
        return self.cards[id].fields.get("type") if id in self.cards else None

    def companion(self, id: str, noun: str) -> str:
        """The name of something that a card declares for itself."""
        if (id, noun) not in self._companions:
            self._companions[id, noun] = self.names.new(f"{self.identifiers[id]} {noun}")
            self.ids[self._companions[id, noun]] = id
        return self._companions[id, noun]

    def tag(self, family: dict[str, str], word: str) -> str:
        if word not in family:
            family[word] = self.names.new(word.lower())
        return family[word]


@dataclass
class Work:
    """What one card's translation gathers besides its rules."""

    library: Library
    id: str
    needs: set[str] = field(default_factory=set)
    #: Declarations of its own, such as a token that has no file.
    extras: Lines = field(default_factory=list)
    locals: Counter[str] = field(default_factory=Counter)
    #: The cards whose effects are being written out inside this one's.
    borrowing: list[str] = field(default_factory=list)
    #: How many spells, values, conditions and so on have been written out.
    parts: int = 0
    #: Whether the card takes back the rules that it gives.
    revokes: bool = False


@dataclass(frozen=True)
class Context:
    work: Work
    #: The effect's source, which is its host but for a few effects and conditions.
    me: Who
    host: Who
    player: str = "holder"
    target: Who | None = None
    #: The target of the innermost spell, which a filter's subject does not take the place of.
    cast_on: Who | None = None
    #: What the card was aimed at, and what an enclosing effect has just made.
    aimed: Who | None = None
    output: Who | None = None
    heard: Heard | None = None
    spell_value: str = "0"

    @property
    def opponent(self) -> str:
        return {"holder": "opponent", "opponent": "holder"}.get(self.player, f"{self.player}.next")

    @property
    def for_player(self) -> str:
        return "" if self.player == "holder" else f" for {self.player}"

    def at(self, target: Who | None) -> "Context":
        return replace(self, target=target)

    def by(self, player: str) -> "Context":
        return replace(self, player=player)

    def inside(self) -> "Context":
        """For the words of a `where`, in which `it` has a new meaning."""

        def hidden(who: Who) -> Who:
            return replace(who, text=HIDDEN) if mentions(who.text, "it") else who

        player = HIDDEN if mentions(self.player, "it") else self.player
        target = self.target and hidden(self.target)
        return replace(self, me=hidden(self.me), target=target, player=player)

    def name(self, word: str) -> str:
        """A name that no other in this rule has."""
        self.work.locals[word] += 1
        return f"{word}{self.work.locals[word]}" if self.work.locals[word] > 1 else word

    def card(self, node: Node, key: str, id: str) -> Who:
        if id not in self.work.library.identifiers:
            raise node.refusal("a dangling card id", key, id)
        self.work.needs.add(id)
        return Who(self.work.library.identifiers[id], "kind", among=(id,))

    def cards(self, node: Node) -> list[Who]:
        """Those that a node lists, or that an enclosing effect has passed down to it."""
        if node.has("cards"):
            node.ignore("card")
            return [self.card(node, "cards", it) for it in node.texts("cards")]
        if isinstance(passed := node.raw("card"), Who):
            return [replace(passed, text=passed.kind, sort="kind")]
        return [self.card(node, "card", node.text("card"))] if node.has("card") else []

    def subject(self, node: Node) -> Who:
        if not self.target:
            raise node.refusal("an effect with no target", detail=node.kind)
        return self.target

    def side(self, node: Node, key: str = "targetPlayer", owner: Who | None = None) -> str:
        """The one player that a field names."""
        whose = owner or self.target
        players = {"SELF": self.player, "OPPONENT": self.opponent}
        players |= {"ACTIVE": "active", "INACTIVE": "active.next"}
        return node.choice(key, players | ({"OWNER": f"{whose}.holder"} if whose else {}), "SELF")


R = TypeVar("R")
Handler = Callable[[Node, Context], R]


class Table(Generic[R]):
    """The classes of one kind: spells, filters and so on."""

    def __init__(self, noun: str) -> None:
        self.noun = noun
        self.rows: dict[str, Handler[R]] = {}

    def __call__(self, *names: str) -> Callable[[Handler[R]], Handler[R]]:
        def enter(handler: Handler[R]) -> Handler[R]:
            self.rows |= dict.fromkeys(names, handler)
            return handler

        return enter

    def add(self, rows: Mapping[str, str], fill: Callable[[str, Node, Context], R]) -> None:
        for name, template in rows.items():
            self.rows[name] = lambda node, context, text=template: fill(text, node, context)  # type: ignore[misc]

    def translate(self, node: Node, context: Context) -> R:
        if node.kind not in self.rows:
            raise node.refusal(f"{self.noun} {node.kind}", "class")
        node.skip("name", "description")
        context.work.parts += 1
        if context.work.parts > _MOST_PARTS:
            raise node.refusal("too many effects")
        result = self.rows[node.kind](node, context)
        if isinstance(result, str) and len(result) > _LONGEST_EXPRESSION:
            raise node.refusal("too many effects")
        return result
