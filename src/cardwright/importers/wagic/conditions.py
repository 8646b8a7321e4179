"""Wagic's conditions: those of `if` and `restriction`, of `this(...)`, and of `aslongas`."""

import re
from dataclasses import replace

from cardwright.importers.wagic.amounts import amount, counter, size_slot
from cardwright.importers.wagic.context import Context, atom, refuse
from cardwright.importers.wagic.script import Conditional, Scoped
from cardwright.importers.wagic.selectors import all_of, select
from cardwright.importers.wagic.terms import STEPS
from cardwright.importers.wagic.words import split_outside_brackets

_OPERATORS = {"morethan": ">", "lessthan": "<", "equalto": "=="}
_SIDE = re.compile(r"(type|compare|lastturn|thisturn) ?\((.*)\) ?([-+]\d+)?")
_TIMING = re.compile(f"(my|opponent|)({'|'.join(STEPS)}|turn)only")
_THIS = re.compile(r"(.*?) *(?:(>=|<=|!=|=>|[<>=]) *(-?\d+)?)? *")

_NAMED = {
    "assorcery": "sorcery_timing",
    "during my turn": "active == {you}",
    "during opponent turn": "active != {you}",
    "during battle": "Step >= combat_begins and Step <= combat_ends",
    "before battle damage": "Step < damage_step",
    "after battle": "Step >= blockers_step",
    "paid(kicker)": "{me} is Kicked",
    "paid(alternative)": "{me} is PaidAlternative",
    "paid(buyback)": "{me} is BoughtBack",
    "paid(flashback)": "{me} is FlashedBack",
    "casted(this)": "{me}.Origin == stack",
    "morbid": "morbid",
    "raid": "{you} is raiding",
    "casted a spell": "{you}.SpellsCast > 0",
    "ownerscontrol": "{me}.owner == {you}",
    "opponentscontrol": "{me}.owner != {you}",
    "one of a kind": "count of ({you}.Battlefield where it.kind == {me}.kind) == 0",
}
_REWORDED = {
    "control snow land": "type(land[snow]|mybattlefield)~morethan~0",
    "control two or more vampires": "type(vampire|mybattlefield)~morethan~1",
    "control less creatures": (
        "type(creature|mybattlefield)~lessthan~type(creature|opponentbattlefield)"
    ),
}
_STATES = {
    "tapped": "{} is Tapped",
    "untapped": "{} is not Tapped",
    "attacking": "{} is Attacking",
    "blocking": "{} is Blocking",
    "damaged": "{} is hurt",
}
_MEASURES = {"controllerlife": "lifetotal", "opponentlife": "opponentlifetotal"}


def restriction(text: str, context: Context) -> list[str]:
    """All of these must hold."""
    return [_one(part, context) for part in split_outside_brackets(text)]


def _one(text: str, context: Context) -> str:
    text = _REWORDED.get(text, text)
    if text in _NAMED:
        return _NAMED[text].format(you=context.you, me=context.me.text)
    if timing := _TIMING.fullmatch(text):
        whose = {"my": [f"active == {context.you}"], "opponent": [f"active != {context.you}"]}
        step = [] if timing[2] == "turn" else [f"Step == {STEPS[timing[2]][1]}"]
        return all_of(whose.get(timing[1], []) + step) or "yes"
    if spent := re.fullmatch(r"spent\((\{[wubrg]\})\)", text):
        return f"spending of {spent[1].upper()} on {context.me.text}"
    if late := re.fullmatch(r"turn:(\d{1,3})", text):
        return f"turn >= {late[1]}"
    if inner := re.fullmatch(r"compare\(restriction\{(.*)\}\)? ?~morethan~0\)?", text):
        return all_of(restriction(inner[1], context))
    match [part.strip() for part in text.split("~")]:
        case [left, word, right] if word in _OPERATORS:
            return compared(_side(left, context), _OPERATORS[word], _side(right, context))
    return refuse(f"condition `{re.sub(r'[(~].*', '', text)[:30]}`", text)


def _side(text: str, context: Context) -> str:
    side = _SIDE.fullmatch(text)
    if not side:
        return amount(text, context)
    if side[1] == "type":
        value = f"count of {size_slot(select(side[2], context).group())}"
    elif side[1] == "compare":
        value = amount(side[2], context)
    else:
        value = _spells_cast(side[2], side[1], context)
    return f"{atom(value)} {side[3][0]} {side[3][1:]}" if side[3] else value


def _spells_cast(selector: str, when: str, context: Context) -> str:
    field = "SpellsCastLastTurn" if when == "lastturn" else "SpellsCast"
    casters = {"*|mystack": context.you, "*|opponentstack": context.opponent}
    if selector == "*|stack":
        return f"total it.{field} of players"
    if selector not in casters:
        refuse(f"condition `{when}`", selector)
    return f"{casters[selector]}.{field}"


def compared(left: str, operator: str, right: str) -> str:
    """A count of none or some reads better as the group."""
    group = re.fullmatch(r"count of (\(.*\)|[\w. ]+)", left)
    if group and atom(group[1]) in (group[1], f"({group[1]})") and " + " not in left:
        if (operator, right) in (("<", "1"), ("==", "0")):
            return f"{left} == 0" if group[1][0] == "(" else f"no {group[1]}"
        if (operator, right) == (">", "0") and group[1][0] != "(" and " " in group[1]:
            return f"any {group[1]}"
    return f"{atom(left) if left.startswith('if ') else left} {operator} {right}"


def condition_of(node: Conditional | Scoped, context: Context) -> str:
    if isinstance(node, Conditional):
        if node.condition.startswith("cantargetcard("):
            test = _matches(node.condition, context.subject.text, context)
        else:
            test = all_of(restriction(node.condition, context))
        return test if node.holds else f"not ({test})"
    if node.kind == "aslongas":
        bound = node.bound or ">0"
        group = size_slot(select(node.argument, context).group())
        return compared(f"count of {group}", bound[0], bound[1:])
    if node.argument.startswith("cantargetcard("):
        return _matches(node.argument, context.me.text, context)
    if node.argument.strip() in _STATES:
        return _STATES[node.argument.strip()].format(context.me.text)
    return compared(*_measured(node.argument, context))


def times_of(node: Scoped, context: Context) -> str:
    """How often a `foreach` or a `thisforeach` does its body."""
    if node.bound:
        refuse("`foreach` with a bound", node.bound)
    if node.kind == "foreach":
        return f"count of {size_slot(select(node.argument, context).group())}"
    value, operator, limit = _measured(node.argument, context)
    if operator not in (">", ">="):
        refuse("`thisforeach` with a bound", node.argument)
    spare = int(limit) - (operator == ">=")
    return f"larger of 0 and ({atom(value)} - {spare})" if spare else value


def _matches(text: str, entity: str, context: Context) -> str:
    selector = select(text.removeprefix("cantargetcard(").rstrip(")"), context)
    return all_of(selector.conditions(entity)) or "yes"


def _measured(text: str, context: Context) -> tuple[str, str, str]:
    found = _THIS.fullmatch(text.strip()) or refuse("a broken script", text)
    operator = {None: ">=", "=>": ">=", "=": "=="}.get(found[2], found[2])
    own = replace(context, aim=None)
    if counted := re.fullmatch(r"counter\{(.*)\}", found[1]):
        kind = counter(counted[1], own)
        if not (found[3] or kind.number).lstrip("-").isdecimal():
            refuse("a broken script", text)
        return f"{context.me.text}.{kind.field}", operator, found[3] or kind.number
    if variable := re.fullmatch(r"variable\{(.*)\}", found[1]):
        return amount(variable[1], context), operator, found[3] or "1"
    return amount(_MEASURES.get(found[1], found[1]), own), operator, found[3] or "1"
