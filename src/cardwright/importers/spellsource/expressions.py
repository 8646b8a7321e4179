"""What all values, conditions, filters and card sources share. Their classes are in the tables."""

import re
from dataclasses import replace

from cardwright.importers.spellsource import phrases
from cardwright.importers.spellsource.context import Context, Table, Who
from cardwright.importers.spellsource.nodes import Node
from cardwright.importers.spellsource.phrases import all_of, any_of, atom, negated, where
from cardwright.importers.spellsource.references import reference, single

VALUES = Table[str]("the value")
CONDITIONS = Table[str]("the condition")
#: A filter's subject is its context's target.
FILTERS = Table[str]("the filter")
SOURCES = Table[Who]("the card source")

#: Conditions that need only one of their targets to pass, that need one at all, that pay no heed
#: to `target` and `filter`, and that make their own sense of `targetPlayer`.
ANY_TARGET = {"AnyMatchFilterCondition", "OrCondition", "HasAttackedCondition"}
SOME_TARGET = {"AllMatchFilterCondition"}
NO_TARGET: set[str] = set()
OWN_PLAYER = {"OwnedByPlayerCondition", "MinionCountCondition", "CardCountCondition"}

COLLECTION = Who("each legal in catalogue", "kind", plural=True)
_COMPARISONS = {
    "EQUAL": "==",
    "GREATER": ">",
    "GREATER_OR_EQUAL": ">=",
    "LESS": "<",
    "LESS_OR_EQUAL": "<=",
    "HAS": "",
}


def fill(template: str, node: Node, context: Context) -> str:
    """`{value=1}` is a number field with its default. The other placeholders are listed here."""

    def filled(gap: re.Match[str]) -> str:
        key, _, default = gap[1].partition("=")
        match key:
            case _ if default:
                return atom(number(node, key, context, default))
            case "target":
                return str(context.subject(node))
            case "target.kind":
                return context.subject(node).kind
            case "secondary":
                return str(single(node, "secondaryTarget", context))
            case "secondaries":
                return str(reference(node, "secondaryTarget", context))
            case "card":
                if not (cards := context.cards(node)):
                    raise node.refusal("a missing field", "card")
                return str(cards[0])
        words = {"me": context.me, "host": context.host, "for": context.for_player}
        return str((words | {"us": context.player, "them": context.opponent})[key])

    return re.sub(r"\{([^}]*)\}", filled, template)


def number(node: Node, key: str, context: Context, default: str = "0") -> str:
    value = node.raw(key)
    if value is None:
        return default
    if isinstance(value, Who):
        return value.text
    if not isinstance(value, dict):
        return str(node.integer(key))
    provider = node.child(key)
    if provider.text("targetPlayer", "") == "BOTH":
        sides = [context, context.by(context.opponent)]
    else:
        sides = [context.by(context.side(provider, owner=context.me))]
    total = "0"
    for side in sides:
        total = phrases.plus(total, VALUES.translate(provider, side))
    scaled = phrases.times(total, number(provider, "multiplier", context, "1"))
    return phrases.plus(scaled, number(provider, "offset", context))


def compared(node: Node, actual: str, wanted: str, default: str | None = None) -> str:
    sign = node.choice("operation", _COMPARISONS, default)
    return f"{atom(actual)} {sign} {atom(wanted)}" if sign else f"{atom(actual)} > 0"


def _for_players(table: Table[str], node: Node, context: Context, invert: bool = False) -> str:
    def test(player: str) -> str:
        passes = table.translate(node, context.by(player))
        return negated(passes) if invert else passes

    if join := {"BOTH": all_of, "EITHER": any_of}.get(node.text("targetPlayer", "")):
        return join(map(test, (context.player, context.opponent)))
    return test(context.side(node))


def matches(node: Node, who: Who, context: Context) -> str:
    """Whether a filter lets an entity through."""
    context = context.at(who)
    passes = _for_players(FILTERS, node, context, node.flag("invert"))
    return all_of([*(condition(it, context) for it in node.children("andCondition")), passes])


def passes(node: Node, key: str, who: Who, context: Context) -> str:
    """The same for the filter in a field, if there is one."""
    return all_of(matches(it, who, context) for it in node.children(key))


def filtered(group: Who, filter: Node, context: Context) -> Who:
    test = matches(filter, group.one("it"), context.inside())
    return replace(group, text=where(group.text, test), plural=True)


def narrowed(group: Who, node: Node, key: str, context: Context) -> Who:
    return filtered(group, node.child(key), context) if node.has(key) else group


def condition(node: Node, context: Context) -> str:
    def test(inner: Context) -> str:
        if node.kind in OWN_PLAYER:
            return CONDITIONS.translate(node, inner)
        return _for_players(CONDITIONS, node, inner)

    aimed = node.has("target") and node.kind not in NO_TARGET
    who = reference(node, "target", context) if aimed else context.target
    if not who or node.kind in NO_TARGET:
        node.ignore(*([] if who and node.kind in NO_TARGET else ["filter"]))
        result = test(context)
    elif who.plural:
        inner, member = context.inside(), who.one("it")
        kept, holds = passes(node, "filter", member, inner), test(inner.at(member))
        if node.kind in ANY_TARGET:
            result = f"count of {atom(where(who.text, all_of([kept, holds])))} > 0"
        else:
            failing = all_of([kept, negated(holds)])
            some = f"count of {atom(where(who.text, kept))} > 0"
            none_fail = (
                "yes" if failing == "no" else f"count of {atom(where(who.text, failing))} == 0"
            )
            result = all_of([some if node.kind in SOME_TARGET else "yes", none_fail])
    else:
        there = f"{who} != none" if who.unsure and aimed else "yes"
        kept = all_of([there, passes(node, "filter", who, context)])
        holds = test(context.at(who))
        needed = node.kind in ANY_TARGET | SOME_TARGET
        result = all_of([kept, holds]) if needed else any_of([negated(kept), holds])
    return negated(result) if node.flag("invert") else result


def holds(node: Node, key: str, context: Context) -> str:
    """Whether the condition in a field holds, if there is one."""
    return all_of(condition(it, context) for it in node.children(key))


def source(node: Node, context: Context, default: Who = COLLECTION) -> Who:
    """The cards of a node's `cardSource`."""
    if not node.has("cardSource"):
        return default
    origin = node.child("cardSource")
    if origin.text("targetPlayer", "") == "BOTH":
        cards, more = (
            SOURCES.translate(origin, context.by(it)) for it in (context.player, context.opponent)
        )
        if more.text != cards.text:
            cards = replace(cards, text=f"{cards} plus {more}", side="")
    else:
        cards = SOURCES.translate(
            origin, context.by(context.side(origin, owner=Who(context.player)))
        )
    if origin.flag("distinct") and cards.sort != "kind":
        return replace(cards, text=f"distinct {cards}")
    return cards


def pool(node: Node, context: Context, default: Who = COLLECTION) -> Who:
    """Those of them that pass its `cardFilter`."""
    return narrowed(source(node, context, default), node, "cardFilter", context)


def has_pool(node: Node) -> bool:
    return node.has("cardSource") or node.has("cardFilter")


def pile(name: str, context: Context) -> Who:
    return Who(f"{context.player}.{name}", "card", plural=True, side=context.player)
