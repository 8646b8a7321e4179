"""The ways to cast a card: additional costs, kicker, flashback and the like."""

import re
from collections import Counter
from dataclasses import replace

from cardwright.importers.rules_text import Lines, block
from cardwright.importers.wagic.conditions import restriction
from cardwright.importers.wagic.context import Context, at, refuse
from cardwright.importers.wagic.costs import cost_of, groups_of, symbol
from cardwright.importers.wagic.nature import Script, heads
from cardwright.importers.wagic.script import Activated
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
    with at(card.line("mana")):
        cost = cost_of(card.get("mana").lower(), context, keeps_card=stores)
    lines = [f"cost {statement}" for statement in cost.others]
    return lines + _needs("restriction", context), replace(context, stored=cost.paid_with)


def _needs(key: str, context: Context) -> Lines:
    line = context.draft.card.line(key)
    with at(line):
        conditions = restriction(line.value.lower(), context) if line.value else []
    return [f"require {condition}" for condition in conditions]


def ways(context: Context, face_down: list[Script]) -> Lines:
    card = context.draft.card
    if card.get("otherrestriction") and not card.get("other"):
        refuse("`otherrestriction` with no `other`")
    if face_down and not card.get("facedown"):
        refuse("`autofacedown` with no `facedown`")
    lines: Lines = []
    for line in {it.key: it for it in card.fields if it.value}.values():
        with at(line):
            if line.key in _WAYS:
                lines += _way(line, context)
            elif line.key == "facedown":
                lines += _morph(line.value, face_down, context)
            elif line.key == "dredge":
                lines += _dredge(line.value)
            elif line.key.startswith("suspend("):
                lines += _suspend(line, context)
    return lines


def _way(line: Field, context: Context) -> Lines:
    ability, moment = _WAYS[line.key]
    text = _LABEL.sub("", line.value.lower()).strip()
    costs = _own_costs(line.key, text, context) or ["cost pay {0}"]
    return [
        *([f"grants {ability}"] if ability else []),
        *["tags Multikicker"] * text.startswith("multi"),
        *block(f"on {moment}", costs, _needs(f"{line.key}restriction", context)),
    ]


def _dredge(text: str) -> Lines:
    found = re.fullmatch(r"dredge\((\d{1,2})\)", text.lower()) or refuse("a broken card", text)
    instead = (f"mill {found[1]} cards", "return self to hand", "cancel")
    head = f"before Drawing of holder if holder.Library >= {found[1]} while in Graveyard"
    return block(head, block('may asking "Dredge it?"', instead))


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


def _morph(cost: str, scripts: list[Script], context: Context) -> Lines:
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
