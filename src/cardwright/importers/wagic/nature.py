"""What sort of thing a script line is. On a permanent, some stand while it stays, and the others
happen once, as it enters."""

from collections.abc import Iterator

from cardwright.importers.wagic.changes import is_alteration, is_fixed_boost
from cardwright.importers.wagic.phrases import DURATIONS, Phrase
from cardwright.importers.wagic.script import (
    Activated,
    Aimed,
    Conditional,
    Effect,
    Node,
    Offered,
    Payment,
    Prefixed,
    Scoped,
    Sequence,
    Triggered,
)
from cardwright.importers.wagic.sets import Field
from cardwright.importers.wagic.terms import PLAYER_FLAGS

#: A parsed line, with the field that it came from.
Script = tuple[Field, Node]

PREVENTIONS = {
    "preventalldamage": "",
    "preventallcombatdamage": "combat_damage",
    "preventallnoncombatdamage": "not combat_damage",
    "fog": "combat_damage",
}
#: Effects that change the rules for a player.
ON_PLAYERS = ("maxplay(", "maxcast(", "hmodifer:", "reduceto:", "phasealter(", *PLAYER_FLAGS)


def is_lasting(phrase: Phrase) -> bool:
    return is_alteration(phrase) or phrase.head.name in (*PREVENTIONS, *ON_PLAYERS)


def is_standing(node: Node) -> bool:
    match node:
        case Triggered() | Activated():
            return True
        case Effect():
            phrase = Phrase(node)
            timed = phrase.has(*DURATIONS, "oneshot", "fog") or is_fixed_boost(phrase)
            return is_lasting(phrase) and not timed
        case Scoped(kind="all"):
            return node.argument == "this" and is_standing(node.body)
        case Scoped():
            return node.mode == "while" or (not node.mode and is_standing(node.body))
        case Prefixed(word=word):
            return word.name not in ("ueot", "emblem") and "once" not in word.inner
        case Sequence():
            return all(map(is_standing, node.parts))
    return False


def below(node: Node) -> Iterator[Node]:
    """The node and all under it, apart from scripts inside an effect's words."""
    yield node
    if isinstance(node, Sequence):
        children: tuple[Node | None, ...] = node.parts
    elif isinstance(node, Conditional | Payment):
        children = (node.body, node.otherwise)
    else:
        children = () if isinstance(node, Effect) else (node.body,)
    for child in filter(None, children):
        yield from below(child)


def heads(node: Node) -> list[str]:
    return [Phrase(it).head.name for it in below(node) if isinstance(it, Effect)]


def source_of(node: Node) -> str:
    """The text of its effects and selectors, to look for a word at any depth."""
    texts: list[str] = []
    for part in below(node):
        if isinstance(part, Effect):
            texts += (word.text for word in part.words)
        elif isinstance(part, Aimed):
            texts.append(f"{'' if part.is_target else 'nota'}target({part.selector})")
        elif isinstance(part, Scoped):
            texts.append(f"{part.kind}({part.argument})")
        elif isinstance(part, Conditional):
            texts.append(part.condition)
    return " ".join(texts)


def is_guard(node: Node) -> bool:
    if isinstance(node, Conditional):
        return node.otherwise is None
    return isinstance(node, Scoped) and node.kind in ("aslongas", "this")


def unguarded(node: Node) -> tuple[list[Conditional | Scoped], Node]:
    """The conditions that a line starts with, and the rest of it."""
    guards: list[Conditional | Scoped] = []
    while isinstance(node, Conditional | Scoped) and is_guard(node):
        guards.append(node)
        node = node.body
    return guards, node


def opens_menu(node: Node) -> bool:
    """Wagic makes one menu of all such lines that come up together."""
    if isinstance(node, Sequence):
        return opens_menu(node.parts[0])
    return isinstance(unguarded(node)[1], Offered | Aimed)
