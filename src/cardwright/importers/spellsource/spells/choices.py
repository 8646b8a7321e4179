"""Spells that ask their player something."""

from dataclasses import replace

from cardwright.importers.rules_text import Lines, block, quoted
from cardwright.importers.spellsource.casting import SPELLS, at_random, cast, cast_all, each, one_of
from cardwright.importers.spellsource.context import Context, Who
from cardwright.importers.spellsource.expressions import (
    COLLECTION,
    filtered,
    has_pool,
    holds,
    number,
    pool,
    source,
)
from cardwright.importers.spellsource.nodes import Node
from cardwright.importers.spellsource.phrases import all_of, any_of, atom, branch
from cardwright.importers.spellsource.spells.flow import meta

_RECEIVE = {"class": "ReceiveCardSpell"}


def _offered(node: Node, context: Context) -> tuple[str, Who]:
    """The verb that offers a node's cards, and the cards."""
    listed = context.cards(node) if node.has("cards") or not has_pool(node) else []
    if listed and not has_pool(node):
        return "source from {}", one_of(listed, node)
    cards = pool(node, context)
    if listed:
        raise node.refusal("a choice among both listed and filtered cards")
    if not node.has("cardSource"):
        return f"source by {'default' if node.has('cardFilter') else 'class'} from {{}}", cards
    origin = node.child("cardSource")
    if origin.kind == "CatalogueSource":
        player = context.side(origin)
        return "source by class from {}" + ("" if player == "holder" else f" like {player}"), cards
    return "source from {}" if cards.sort == "kind" else "select from {}", cards


def _with_pick(spells: list[Node], node: Node, pick: Who, context: Context) -> Lines:
    if not node.flag("exclusive"):
        return cast_all([it.given(card=pick) for it in spells], context)
    if len(spells) == 1:
        return cast(spells[0].given(target=pick), context)
    return cast_all(spells, context.at(pick))


def _picked(node: Node, pick: Who, context: Context) -> Lines:
    spells = node.children("spell", "spell1")
    if all(it.kind == "NullSpell" for it in spells):
        spells = [replace(node, fields=_RECEIVE, path=node.place("default").path)]
    return _with_pick(spells, node, pick, context)


@SPELLS("DiscoverSpell", "DiscoverCardSpell")
def _discover(node: Node, context: Context) -> Lines:
    verb, cards = _offered(node, context)
    count, name = number(node, "howMany", context, "3"), context.name("pick")
    pick, lines = cards.one(name), []
    rest = [it for it in node.children("spell2") if it.kind != "NullSpell"]
    if rest:
        chosen = [it.kind for it in node.children("spell", "spell1")]
        if " by " in verb or chosen in ([], ["NullSpell"], ["ReceiveCardSpell"]):
            raise node.refusal("an effect on the cards that were not sourced", "spell2")
        offers = context.name("offers")
        lines.append(f"let {offers} = {at_random(cards, count).text}")
        cards = replace(cards, text=f"{cards} where it in {offers}")
    offering = "" if count == "3" else f" offering {atom(count)}"
    lines.append(f"{verb.format(cards)}{offering}{context.for_player} as {name}")
    body = _picked(node, pick, context)
    if rest:
        others = replace(cards, text=f"{offers} except {name}")
        body += each(others, context, lambda it: _with_pick(rest, node, it, context))
    return [*lines, *block(f"if {name}", body, f"finish sourcing {pick.kind}{context.for_player}")]


@SPELLS("DiscoverFilteredCardSpell")
def _one_of_each(node: Node, context: Context) -> Lines:
    cards = source(node, context, COLLECTION)
    offers = [str(at_random(filtered(cards, it, context))) for it in node.children("cardFilters")]
    if len(offers) != node.integer("howMany", 3):
        raise node.refusal("a malformed field", "cardFilters", "expected one for each offer")
    name = context.name("pick")
    verb = "source" if cards.sort == "kind" else "select"
    line = f"{verb} from ({' plus '.join(offers)}) offering {len(offers)}{context.for_player}"
    body = cast(node.child("spell").given(card=cards.one(name)), context)
    return [f"{line} as {name}", *branch(name, body)]


@SPELLS("ChooseOneOptionSpell", "InvokeOptionSpell")
def _option(node: Node, context: Context) -> Lines:
    mana = node.integer("mana", 0)
    if node.kind == "ChooseOneOptionSpell" or mana <= 0:
        return meta(node, context)
    return [
        f"spend {mana} mana{context.for_player}",
        *meta(node, context),
        f"raise Invoked of {context.me} with amount = {mana}",
    ]


@SPELLS("ChooseOneSpell", "InvokeSpell")
def _choose_one(node: Node, context: Context) -> Lines:
    options: Lines = []
    tests = []
    for option in (node.child("spell1"), node.child("spell2")):
        mana = option.integer("mana", 0)
        test = all_of(
            [
                holds(option, "condition", context),
                f"{context.player}.Mana >= {mana}" if mana else "yes",
            ]
        )
        label = ": ".join(filter(None, (option.text("name", ""), option.text("description", ""))))
        head = f"option {quoted(label or 'Option')}{'' if test == 'yes' else f' if {test}'}"
        options += block(head, cast(option, context) or ["do nothing"])
        tests.append(test)
    offered = [holds(node, "condition", context), any_of(tests)]
    if node.kind == "InvokeSpell":
        offered.insert(0, f"{context.player}.Mana >= {context.me}.invoke_price")
    by = "" if context.player == "holder" else f" by {context.player}"
    return branch(
        all_of(offered),
        block(f"choose one{by}", options),
        cast_all(node.children("spell"), context),
    )
