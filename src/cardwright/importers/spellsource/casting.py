"""What all spells share: finding their targets and their player. Their classes are in `spells`."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from cardwright.importers.rules_text import Lines, block
from cardwright.importers.spellsource.context import NOBODY, Context, Sort, Table, Who
from cardwright.importers.spellsource.expressions import (
    fill,
    has_pool,
    narrowed,
    number,
    passes,
    pool,
)
from cardwright.importers.spellsource.nodes import Node
from cardwright.importers.spellsource.phrases import (
    atom,
    branch,
    constant,
    for_each,
    for_one,
    mentions,
)
from cardwright.importers.spellsource.references import reference

#: Cast once for each target.
SPELLS = Table[Lines]("the spell")
#: Cast once, with all of their targets as the context's.
GROUP_SPELLS = Table[Lines]("the spell")
SUB_SPELLS = ("spell", "spells", "spell1", "spell2")
_NOUNS = {"actor": "unit", "card": "card", "kind": "card"}


def statements(template: str, node: Node, context: Context) -> Lines:
    return fill(template, node, context).splitlines()


def each(who: Who, context: Context, body: Callable[[Who], Lines]) -> Lines:
    if who is NOBODY:
        body(who)
        return []
    if not (who.plural or who.unsure):
        return body(who)
    name = context.name(_NOUNS.get(who.sort, "subject"))
    lines = body(who.one(name))
    if who.plural:
        return for_each(name, who.text, lines, who.sort == "kind")
    return for_one(name, who.text, lines)


def at_random(who: Who, count: str = "1") -> Who:
    if count == "1":
        return replace(who, text=f"random {who}", plural=False, unsure=True)
    return replace(who, text=f"random {atom(count)} of {who}", plural=True)


def targets(node: Node, context: Context) -> Who | None:
    if not node.has("target"):
        return context.target
    return (
        None
        if node.fields["target"] == "NONE" and node.raw("target")
        else reference(node, "target", context)
    )


def cast(node: Node, context: Context) -> Lines:
    who = targets(node, context)
    if node.kind in GROUP_SPELLS.rows:
        return GROUP_SPELLS.translate(node, context.at(who))
    return cast_on(who, node, context, lambda inner: SPELLS.translate(node, inner))


def cast_on(
    who: Who | None, node: Node, context: Context, body: Callable[[Context], Lines]
) -> Lines:
    def for_players(target: Who | None) -> Lines:
        inner = replace(context, target=target, cast_on=target or context.cast_on)
        if node.text("targetPlayer", "") != "BOTH":
            return body(inner.by(inner.side(node)))
        player = context.name("player")
        lines = body(inner.by(player))
        return (
            block(f"for each {player} in {context.player} plus {context.opponent}", lines)
            if lines
            else []
        )

    if not who:
        node.ignore("filter")
        node.skip("randomTarget")
        return for_players(None)
    if node.flag("randomTarget") and who.plural:
        return each(at_random(narrowed(who, node, "filter", context)), context, for_players)
    if who.plural:
        return each(narrowed(who, node, "filter", context), context, for_players)
    return each(
        who, context, lambda it: branch(passes(node, "filter", it, context), for_players(it))
    )


def cast_all(nodes: Iterable[Node], context: Context) -> Lines:
    return [line for node in nodes for line in cast(node, context)]


def passing_card(node: Node, *keys: str) -> list[Node]:
    """A node's spells, with its `card` handed down to them."""
    card = {"card": node.raw("card")} if node.has("card") else {}
    return [it.given(**card) for it in node.children(*keys)]


def producing(
    line: str, sort: Sort, node: Node, context: Context, *keys: str, side: str | None = None
) -> Lines:
    """A verb that gives an entity, and then the spells that know that as `OUTPUT`."""
    spells = node.children(*(keys or SUB_SPELLS))
    if not spells:
        return [line]
    name = context.name("summoned" if sort == "actor" else "received")
    body = cast_all(
        spells,
        replace(context, output=Who(name, sort, side=context.player if side is None else side)),
    )
    return [f"{line} as {name}", *branch(name, body)] if body else [line]


def kept(value: str, word: str, context: Context, body: Callable[[str], Lines]) -> Lines:
    """Names a number that must be worked out once, before the lines that use it."""
    if constant(value) is not None:
        return body(value)
    name = context.name(word)
    lines = body(name)
    return [f"let {name} = {value}", *lines] if any(mentions(it, name) for it in lines) else lines


def one_of(cards: list[Who], node: Node) -> Who:
    if len({it.text for it in cards}) < len(cards):
        raise node.refusal("a random pick from a list with repeats", "cards")
    among = tuple(id for it in cards for id in it.among)
    return Who(" plus ".join(map(str, cards)), "kind", plural=True, among=among)


def each_card(node: Node, context: Context, body: Callable[[Who], Lines], count: str = "") -> Lines:
    """For the listed cards, or else the pool's, or else the target's: `count` at random."""
    count = count or number(node, "value", context, "1")
    if cards := context.cards(node):
        node.ignore("cardFilter", "cardSource")
        if (constant(count) or 0) >= len(cards):
            return [line for card in cards for line in body(card)]
        return each(at_random(one_of(cards, node), count), context, body)
    if has_pool(node):
        return each(at_random(pool(node, context), count), context, body)
    return body(context.subject(node))
