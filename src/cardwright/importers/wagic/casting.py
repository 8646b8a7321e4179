"""The ways to cast a card: additional costs, kicker, flashback and the like."""

import re
from collections import Counter
from dataclasses import replace

from cardwright.importers.rules_text import Lines, block
from cardwright.importers.wagic.conditions import restriction
from cardwright.importers.wagic.context import Context, refuse
from cardwright.importers.wagic.costs import cost_of, groups_of, symbol
from cardwright.importers.wagic.nature import below, heads
from cardwright.importers.wagic.script import Activated, Effect, Node, Scoped
from cardwright.importers.wagic.sets import Field

#: Each cost's ability, if it needs one, and its moment.
_WAYS = {
    "kicker": ("", "kicker"),
    "other": ("CastAlternatively", "alternative"),
    "buyback": ("CastWithBuyback", "buyback"),
    "flashback": ("CastWithFlashback", "flashback"),
    "retrace": ("CastWithRetrace", "retrace"),
    "madness": ("", "madness"),
}
FIELDS = (*_WAYS, "restriction", "otherrestriction", "facedown", "dredge")
#: Flags that say no more than the card's other lines do.
FLAGS = ("retrace", "sunburst", "spellmastery")
_LABEL = re.compile(r"name\([^)]*\)")


def terms(context: Context) -> tuple[Lines, Context]:
    """The `cost` and `require` lines of the card's `on effect`."""
    card = context.draft.card
    stores = any("stored" in it.value.lower() for it in card.fields if it.key == "auto")
    cost = cost_of(card.get("mana").lower(), context, keeps_card=stores)
    lines = [f"cost {statement}" for statement in cost.others]
    if text := card.get("restriction").lower():
        lines += [f"require {condition}" for condition in restriction(text, context)]
    return lines, replace(context, stored=cost.paid_with)


def is_aimless(script: tuple[Field, Node]) -> bool:
    """A line of a spell with several targets that is about none of them is done only once."""
    node = script[1]
    if isinstance(node, Scoped):
        return node.kind in ("all", "lord")
    return all(
        any(word.name in ("controller", "opponent") for word in it.words)
        for it in below(node)
        if isinstance(it, Effect)
    )


def ways(context: Context, scripts: dict[str, list[tuple[Field, Node]]]) -> Lines:
    card = context.draft.card
    lines: Lines = []
    for key, (ability, moment) in _WAYS.items():
        if text := _LABEL.sub("", card.get(key).lower()).strip():
            needs = card.get("otherrestriction").lower() if key == "other" else ""
            conditions = restriction(needs, context) if needs else []
            lines += [f"grants {ability}"] if ability else []
            lines += ["tags Multikicker"] * text.startswith("multi")
            costs = _own_costs(key, text, context) or ["cost pay {0}"]
            lines += block(f"on {moment}", costs, (f"require {it}" for it in conditions))
    if card.get("otherrestriction") and not card.get("other"):
        refuse("`otherrestriction` with no `other`")
    if card.get("facedown") or scripts["autofacedown"]:
        lines += _morph(card.get("facedown"), scripts["autofacedown"], context)
    if text := card.get("dredge"):
        found = re.fullmatch(r"dredge\((\d{1,2})\)", text.lower()) or refuse("a broken card", text)
        lines += block(
            f"before Drawing of holder if holder.Library >= {found[1]} while in Graveyard",
            block(
                'may asking "Dredge it?"', f"mill {found[1]} cards", "return self to hand", "cancel"
            ),
        )
    for field in card.fields:
        if field.key.startswith("suspend("):
            lines += _suspend(field, context)
    return lines


def _own_costs(key: str, text: str, context: Context) -> Lines:
    """Wagic repeats the card's additional costs in each way to cast it."""
    text = text.removeprefix("multi") if key == "kicker" else text
    always = Counter(groups_of(context.draft.card.get("mana").lower()))
    groups = []
    for group in groups_of(text):
        if key != "kicker" and always[group] and not symbol(group):
            always[group] -= 1
        else:
            groups.append(f"{{{group}}}")
    return cost_of("".join(groups), context).lines()


def _morph(cost: str, scripts: list[tuple[Field, Node]], context: Context) -> Lines:
    match [node for _, node in scripts]:
        case [Activated(limits=()) as node] if cost == "{3}" and heads(node) == ["morph"]:
            unmorph = block("grants Unmorph", cost_of(node.cost, context).lines() or "cost pay {0}")
            return ["grants CastFaceDown", *block("on morphing", block("give to self", unmorph))]
    return refuse("an unusual morph")


def _suspend(field: Field, context: Context) -> Lines:
    found = re.fullmatch(r"suspend\((\d{1,2})\)", field.key) or refuse("a broken card", field.key)
    costs = cost_of(field.value.lower(), context).lines()
    turns = "X" if "{x}" in field.value.lower() else found[1]
    return block("grants Suspend", costs, f"suspend self for {turns} turns")
