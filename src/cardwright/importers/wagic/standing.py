"""A script line that stands while its card stays: as modifiers, triggers and abilities."""

import re
from dataclasses import dataclass, replace

from cardwright.importers.rules_text import Lines, block
from cardwright.importers.wagic import choices
from cardwright.importers.wagic import statements as flow
from cardwright.importers.wagic.abilities import ability
from cardwright.importers.wagic.amounts import amount, product
from cardwright.importers.wagic.changes import alteration, anywhere, is_alteration, signed
from cardwright.importers.wagic.conditions import condition_of, times_of
from cardwright.importers.wagic.context import THIS_TURN, Context, Thing, atom, refuse, slot
from cardwright.importers.wagic.costs import cost_of
from cardwright.importers.wagic.nature import (
    PREVENTIONS,
    heads,
    is_standing,
    opens_menu,
    source_of,
    unguarded,
)
from cardwright.importers.wagic.phrases import Phrase, shown
from cardwright.importers.wagic.script import (
    Activated,
    Effect,
    Node,
    Prefixed,
    Scoped,
    Sequence,
    Triggered,
)
from cardwright.importers.wagic.selectors import MEMBER, Selector, all_of, select
from cardwright.importers.wagic.terms import PLAYER_FLAGS
from cardwright.importers.wagic.triggers import Head, heads_of, skipped_step, step_event
from cardwright.importers.wagic.words import words_of

_MODIFY = re.compile(r"modify (.*?)((?: of (?:bearer|each|holder)\b.*| if .*| while .*)?)")


@dataclass(frozen=True, slots=True)
class Reach:
    """What the scopes around a line have said."""

    conditions: tuple[str, ...] = ()
    #: The subject has the line's abilities as its own.
    lent: bool = False
    times: str = "1"
    #: Such as ` while in Graveyard`.
    where: str = ""

    def ending(self) -> str:
        return (f" if {all_of(self.conditions)}" if self.conditions else "") + self.where

    def when(self, *conditions: str) -> "Reach":
        return replace(self, conditions=(*self.conditions, *conditions))


def given(node: Node, context: Context) -> Lines:
    return rules(node, context, Reach())


def joined(lines: Lines) -> Lines:
    """Modifiers of the same things under the same conditions go on one line."""
    result: Lines = []
    for line in lines:
        before, now = _MODIFY.fullmatch(result[-1]) if result else None, _MODIFY.fullmatch(line)
        plain = before and now and not re.search(r"\(| from | of ", before[1] + now[1])
        if (
            before
            and now
            and plain
            and before[2] == now[2]
            and not re.search(" anywhere| as ", line + before[0])
        ):
            result[-1] = f"modify {before[1]} and {now[1]}{now[2]}"
        else:
            result.append(line)
    return result


def rules(node: Node, context: Context, reach: Reach) -> Lines:
    match node:
        case Sequence():
            return joined([line for part in node.parts for line in rules(part, context, reach)])
        case Scoped():
            return _scoped(node, context, reach)
        case Effect() if is_standing(node):
            phrase = Phrase(node)
            if is_alteration(phrase):
                lines = _altering(phrase, context, reach)
            elif reach.lent and "(this)" in source_of(node):
                return _lending([node], context, reach)
            elif reach.lent and phrase.head.name in PREVENTIONS and not phrase.has("to(", "from("):
                return _lending([Effect((*node.words, *words_of("to(this)")))], context, reach)
            else:
                lines = lasting(phrase, context, reach)
            phrase.finish()
            return lines
    if not is_standing(node):
        refuse("a one-time effect that is granted", ", ".join(heads(node)))
    if reach.lent:
        return _lending([node], context, reach)
    if isinstance(node, Activated) and reach.times == "1":
        return ability(node, context, reach.conditions, reach.where)
    if isinstance(node, Triggered):
        return _triggered(node, context, reach)
    if isinstance(node, Prefixed) and node.word.name in _PREFIXED:
        return _PREFIXED[node.word.name](node, context, reach)
    return refuse(f"effect {shown(node.word)}" if isinstance(node, Prefixed) else "`foreach`")


def _scoped(node: Scoped, context: Context, reach: Reach) -> Lines:
    if node.kind in ("aslongas", "this"):
        reach = reach.when(condition_of(node, context))
        if node.mode == "while" and not is_standing(node.body):
            return _on_state(node.body, context, reach)
        return rules(node.body, context, reach)
    if node.kind in ("foreach", "thisforeach"):
        times = product(times_of(node, context), reach.times)
        return rules(node.body, context, replace(reach, times=times))
    if node.kind == "teach":
        bearer = context.aim or refuse("`teach` with nothing attached", node.argument)
        selector = _as_printed(select(node.argument, context), node)
        # What it may be attached to goes without saying.
        allowed = context.draft.card.get("target").lower() or "creature"
        if node.argument != allowed.partition("|")[0]:
            reach = reach.when(*selector.conditions(bearer.text))
        return rules(node.body, context.about(bearer), replace(reach, lent=True))
    selector = _as_printed(select(node.argument, context), node)
    if isinstance(node.body, Effect) and heads(node.body)[0] in PLAYER_FLAGS:
        # Such a flag on any card is for the player who has that card.
        players = dict.fromkeys(
            player
            for owner, _ in selector.zones
            for player in ([owner] if owner else [context.you, context.opponent])
        )
        return [
            line for it in players for line in rules(node.body, replace(context, you=it), reach)
        ]
    members = selector.members()
    lent = members.text != context.me.text
    return rules(node.body, context.about(members), replace(reach, lent=lent))


def _as_printed(selector: Selector, node: Scoped) -> Selector:
    """An effect that animates what is no creature must not undo itself."""
    if "Creature" in selector.without and re.search(
        r"(becomes|transforms)\([^,]*creature", source_of(node)
    ):
        selector.without.remove("Creature")
        selector.tests.append(f"{MEMBER}.kind is not Creature")
    return selector


def _of(subject: Thing) -> str:
    return "" if subject.text == "self" else f" of {slot(subject.text)}"


def _altering(phrase: Phrase, context: Context, reach: Reach) -> Lines:
    altered = alteration(phrase, context, reach.times)
    subject = context.subject
    if (
        subject.text == "bearer"
        and context.draft.is_a("aura")
        and altered.effects == ["SpiritLink"]
    ):
        # It is the Aura's controller who gains the life.
        return block(f"after Damaged by bearer{reach.ending()}", "gain event.amount life")
    own = replace(context, me=subject, aim=None)
    rest = []
    for script in altered.scripts:
        inner = Phrase(script) if isinstance(script, Effect) and is_standing(script) else None
        if inner and is_alteration(inner) and not inner.head.inner and not inner.has("nonstatic"):
            more = alteration(inner, own)
            inner.finish()
            altered.changes += more.changes
            altered.effects += more.effects
        else:
            rest.append(script)
    lines = []
    if altered.changes:
        layer = " as Defining" * phrase.has("cdaactive")
        changes = " and ".join(altered.changes)
        lines.append(f"modify {changes}{_of(subject)}{reach.ending()}{layer}")
    lines += [f"lend {it} to {slot(subject.text)}{reach.ending()}" for it in altered.effects]
    if subject.text == "self":
        plain = replace(reach, lent=False)
        return lines + [line for script in rest for line in rules(script, context, plain)]
    return lines + (_lending(rest, context, reach) if rest else [])


def _lend(subject: Thing, reach: Reach, lines: Lines) -> Lines:
    return block(f"lend to {slot(subject.text)}{reach.ending()}", lines)


def _lending(nodes: list[Node], context: Context, reach: Reach) -> Lines:
    own = context.of_own(context.subject, Thing("source"))
    inner = Reach(times=reach.times)
    return _lend(context.subject, reach, joined([it for n in nodes for it in rules(n, own, inner)]))


def lasting(phrase: Phrase, context: Context, reach: Reach | None = None) -> Lines:
    """Prevention, and changes to the rules for a player."""
    reach = reach or Reach()
    head = phrase.head
    if reach.times != "1":
        refuse(f"`foreach` of {shown(head)}", head.text)
    if head.name in PREVENTIONS:
        event = Head("Damaged", conditions=list(filter(None, [PREVENTIONS[head.name]])))
        to, origin = phrase.take("to("), phrase.take("from(")
        if to:
            event.of(select(to.inner, context))
        if origin:
            event.by(select(origin.inner, context))
        return block(event.line("before", reach.conditions, reach.where), "cancel")
    if head.name in PLAYER_FLAGS:
        change = PLAYER_FLAGS[head.name].format(you=context.you, opponent=context.opponent)
        return [f"modify {change}{reach.ending()}"]
    if head.name == "phasealter(":
        return block(skipped_step(head, context).line("before", reach.conditions), "cancel")
    player = phrase.recipient(context, context.subject.player)
    size = amount(head.tail or head.inner, context)
    if head.name == "hmodifer:":
        change = f"HandSize {signed(size)}"
    elif head.name == "reduceto:":
        change = f"LifeFloor = {atom(size)}"
    elif head.name == "maxplay(" and head.inner == "land" and head.tail:
        change = f"LandDrops {signed(size)}" if head.tail[0] in "+-" else f"LandDrops = {size}"
    elif head.name == "maxcast(" and (size == "0" or (head.inner == "*" and head.tail.isdecimal())):
        change = f"Ban from {anywhere(head.inner, context)}"
        reach = reach if size == "0" else reach.when(f"{player}.SpellsCast >= {size}")
    else:
        refuse(f"effect {shown(head)}", head.text)
    return [f"modify {change} of {player}{reach.ending()}"]


def in_trigger(context: Context) -> Context:
    says = context.draft.says
    is_brief = says("until end of turn") or (says("this turn") and not says("as long as"))
    return context.body(THIS_TURN if is_brief else " until Left of self")


def has_only_rules(effect: Effect, context: Context) -> bool:
    phrase = Phrase(effect)
    scripts = alteration(phrase, context).scripts if is_alteration(phrase) else []
    return all(map(is_standing, scripts))


def _body(node: Node, context: Context, times: str, conditions: list[str]) -> Lines:
    inner = in_trigger(context).late() if conditions else in_trigger(context)
    lines = flow.statements(node, inner, times) if times != "1" else choices.together([node], inner)
    lines = block(f"if {all_of(conditions)}", lines) if conditions and lines else lines
    return [*(inner.heading or []), *(lines or [choices.NOTHING])]


def trigger(head: Head, body: Node, context: Context, reach: Reach) -> Lines:
    if me := head.things.get("me"):
        subject = me if context.subject is context.me else context.subject
        context = replace(context, me=me, subject=subject)
    if head.subject == "bearer" and head.event in ("Died", "Left"):
        # By the time that this resolves, nothing bears the card.
        gone = head.things["to"]
        context = replace(
            context, aim=gone, subject=gone if context.subject is context.aim else context.subject
        )
    context = replace(context, event=head.things)
    guards, rest = unguarded(body)
    # A target is only asked for if the condition holds.
    if opens_menu(rest) and guards:
        reach, body = reach.when(*(condition_of(it, context) for it in guards)), rest
    if head.once_a_turn:
        reach = reach.when("self.Uses == 0")
    line = head.line("after", reach.conditions, reach.where)
    makes_mana = head.event in ("TappedForMana", "BecameTapped") and "add" in source_of(body)
    lines = block(line + " at once" * makes_mana, _body(body, context, reach.times, head.later))
    return lines + block(f"{line} at once", "give Uses +1 to self this turn") * head.once_a_turn


def _triggered(node: Triggered, context: Context, reach: Reach) -> Lines:
    found = heads_of(node.event, context)
    context.draft.limited += found[0].once_a_turn
    if context.draft.limited > 1:
        refuse("`limit` on several abilities")
    lines = [line for head in found for line in trigger(head, node.body, context, reach)]
    if found[0].event == "Slain":
        lines.insert(0, f"lend TracksVictims to {found[0].source or 'each Creature'}")
    return lines


def _on_state(body: Node, context: Context, reach: Reach) -> Lines:
    if not set(heads(body)) <= {
        "sacrifice",
        "destroy",
        "moveto(",
        "wingame",
        "flip(",
        "removeallcounters(",
    }:
        # Anything else would happen again at each check.
        refuse("`while` with an effect that leaves it true", ", ".join(heads(body)))
    head = Head("StateChecked").line("after", reach.conditions)
    return block(f"{head}{reach.where} at once", _body(body, context, "1", []))


def _each_step(node: Prefixed, context: Context, reach: Reach) -> Lines:
    return trigger(Head(step_event(node.word.inner, context)), node.body, context, reach)


def _upkeep_cost(node: Prefixed, context: Context, reach: Reach) -> Lines:
    text, _, when = node.word.inner.partition(";")
    head = Head(step_event(f"my {when or 'upkeep'}", context), once="next" in when)
    inner = context.body(THIS_TURN).late()
    cost = cost_of(text, inner)
    lines: Lines = []
    if node.word.name == "cumulativeupcost[":
        age = f"{context.me.text}.{context.lexicon.counter(0, 0, 'age')}"
        lines.append(f"gain {age} 1")
        costs = cost.multiplied(product(age, reach.times))
    else:
        costs = cost.lines() if reach.times == "1" else cost.multiplied(atom(reach.times))
    lines += choices.paying(costs, [], flow.statements(node.body, inner), inner, "Pay its upkeep?")
    return block(head.line("after", reach.conditions, reach.where), lines)


def _paired(node: Prefixed, context: Context, reach: Reach) -> Lines:
    both = Thing("self plus self.Partner", pile="Battlefield", many=True)
    return rules(node.body, context.about(both), replace(reach.when("self is paired"), lent=True))


def _instead_of_drawing(node: Prefixed, context: Context, reach: Reach) -> Lines:
    player = context.you if node.word.name == "replacedraw" else context.opponent
    me = context.me.text
    head = Head("Drawing", player).line("before", (*reach.conditions, f"{me} is not Replacing"))
    lines = flow.statements(node.body, context.late())
    return block(
        head + reach.where, f"mark Replacing on {me}", lines, f"unmark Replacing on {me}", "cancel"
    )


_PREFIXED = {
    "phaseaction[": _each_step,
    "upcost[": _upkeep_cost,
    "cumulativeupcost[": _upkeep_cost,
    "soulbond": _paired,
    "replacedraw": _instead_of_drawing,
    "opponentreplacedraw": _instead_of_drawing,
}
