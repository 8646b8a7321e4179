"""A script line that is carried out, as the statements of a body."""

import re
from collections.abc import Callable
from dataclasses import replace

from cardwright.importers.rules_text import Lines, block
from cardwright.importers.wagic import choices, standing
from cardwright.importers.wagic.actions import SCALABLE, action, destination, moved
from cardwright.importers.wagic.amounts import product
from cardwright.importers.wagic.changes import alteration, is_alteration, is_boost
from cardwright.importers.wagic.conditions import condition_of, times_of
from cardwright.importers.wagic.context import THIS_TURN, Context, Thing, refuse
from cardwright.importers.wagic.nature import is_lasting, is_standing
from cardwright.importers.wagic.phrases import Phrase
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
    parse,
    parse_words,
)
from cardwright.importers.wagic.selectors import all_of, select
from cardwright.importers.wagic.terms import COLORS, SYMBOLS
from cardwright.importers.wagic.triggers import step_event

_LEAVES = re.compile(r"^ *(?:destroy|bury|sacrifice|exile|return|put|counter) ([\w.]+)")
_GIVE = re.compile(r"give (?!to )(.*) to (\w+(?: this turn)?)")


def each(nodes: list[Node] | tuple[Node, ...], context: Context) -> Lines:
    return joined([line for node in nodes for line in statements(node, context)], context)


def joined(lines: Lines, context: Context) -> Lines:
    """Changes that are given to the same thing, one after another, go on one line. A card
    that has been sent away is spoken of as it was."""
    result: Lines = []
    gone: set[str] = set()
    for line in lines:
        for name in gone:
            line = re.sub(rf"(?<![\w.]){re.escape(name)}\.holder\b", f"{name}.last_holder", line)
        gone.update(_LEAVES.findall(line))
        before, now = _GIVE.fullmatch(result[-1]) if result else None, _GIVE.fullmatch(line)
        if (
            before
            and now
            and before[2] == now[2]
            and context.lexicon.pack_effects.isdisjoint((before[1], now[1]))
        ):
            result[-1] = f"give {before[1]} and {now[1]} to {now[2]}"
        else:
            result.append(line)
    return result


def statements(node: Node, context: Context, times: str = "1") -> Lines:
    if times != "1" and not _scales(node):
        return _under(f"repeat {times}", statements(node, context.late()))
    match node:
        case Effect():
            return _effect(Phrase(node), context, times)
        case Sequence():
            return each(node.parts, context)
        case Aimed():
            return choices.aimed(node, context, times)
        case Offered():
            return choices.offered(node, context)
        case Payment():
            return choices.payment(node, context)
        case Conditional():
            return _conditional(node, context)
        case Scoped():
            return _scoped(node, context, times)
        case Prefixed(word=word) if word.name == "ueot":
            return statements(node.body, replace(context, lasting=THIS_TURN))
        case Prefixed(word=word) if word.name == "emblem":
            you = Thing(context.you, "player")
            return statements(node.body, replace(context, subject=you, aim=None, lasting=""))
        case Prefixed(word=word) if word.name == "phaseaction[":
            return _delayed(word.inner, node.body, context)
        case Triggered(event=(first, *rest)) if first.name == "next":
            return _delayed(" ".join(word.text for word in rest), node.body, context)
    return _giving(node, context)


def _giving(node: Node, context: Context) -> Lines:
    """A trigger or an ability that a body starts."""
    subject, me = context.subject, context.me
    if (
        isinstance(node, Activated)
        and subject.sort == "card"
        and subject.text not in ("bearer", me.text)
    ):
        rules = standing.given(node, context.of_own(subject))
        return block(f"give to {subject.text}{context.lasting}", rules)
    if me.pile == "Stack" and isinstance(node, Triggered) and context.draft.says("this turn"):
        you = Thing("holder", "player")
        return handed_over(you, THIS_TURN, context, lambda it: standing.given(node, it))
    if me.text != "self" or (me.pile == "Stack" and not isinstance(node, Triggered)):
        refuse("an ability of a spell that has resolved")
    # A spell's own trigger hears only what the rest of the spell does.
    reach = standing.Reach(where=" while in Stack" * (me.pile == "Stack"))
    rules = standing.rules(node, replace(context, event={}, heading=None), reach)
    return block(f"give to self{context.lasting_for(me)}", rules)


def _under(head: str, lines: Lines) -> Lines:
    return block(head, lines) if lines else []


def _scales(node: Node) -> bool:
    if isinstance(node, Effect):
        return Phrase(node).head.name in SCALABLE or is_boost(Phrase(node))
    return isinstance(node, Aimed | Scoped) and _scales(node.body)


def _conditional(node: Conditional, context: Context) -> Lines:
    condition = condition_of(node, context)
    lines = statements(node.body, context.late())
    otherwise = statements(node.otherwise, context.late()) if node.otherwise else []
    if not lines:
        return _under(f"if not ({condition})", otherwise)
    return block(f"if {condition}", lines) + _under("else", otherwise)


def _scoped(node: Scoped, context: Context, times: str) -> Lines:
    if node.kind in ("aslongas", "this"):
        lines = statements(node.body, context.late(), times)
        return _under(f"if {condition_of(node, context)}", lines)
    if node.kind in ("foreach", "thisforeach"):
        return statements(node.body, context, product(times_of(node, context), times))
    selector = select(node.argument, context)
    if node.kind == "teach":
        bearer = context.aim or context.subject
        lines = statements(node.body, context.late().about(bearer), times)
        return _under(f"if {all_of(selector.conditions(bearer.text)) or 'yes'}", lines)
    members = selector.members()
    if members is context.aim:
        # The Aura's bearer is meant, even by `moveto`.
        members = replace(members)
    if members.text != context.me.text:
        context = replace(context, lasting=THIS_TURN)
    return choices.for_each(members, context, lambda inner: statements(node.body, inner, times))


def _effect(phrase: Phrase, context: Context, times: str) -> Lines:
    name = phrase.head.name
    if is_alteration(phrase):
        lines = _altering(phrase, context, times)
    elif is_lasting(phrase):
        lasting = THIS_TURN if name == "fog" else phrase.lasting(context.about(Thing("")))
        lines = handed_over(
            Thing("holder", "player"), lasting, context, lambda it: standing.lasting(phrase, it)
        )
    elif name in _COMPOUND:
        lines = _COMPOUND[name](phrase, context)
    else:
        lines = action(phrase, context, times) + _afterwards(phrase, context)
    phrase.finish()
    return lines


def _afterwards(phrase: Phrase, context: Context) -> Lines:
    if phrase.head.name == "dynamicability<!":
        rest = phrase.rest()
        return statements(parse_words(rest), context) if rest else []
    follow_up = phrase.take("and!(")
    if not follow_up:
        return []
    if phrase.head.name == "moveto(":
        subject = replace(moved(context), pile=destination(phrase, context)[1])
        if follow_up.inner.strip() == "tap" and subject.pile == "Battlefield":
            return [f"mark Tapped on {subject.text}"]
    else:
        subject = replace(context.subject, pile="")
    return statements(parse(follow_up.inner), context.late().about(subject))


def _altering(phrase: Phrase, context: Context, times: str) -> Lines:
    subject = context.subject
    lasting = phrase.lasting(context)
    if phrase.has("nonstatic", "cdaactive") and subject.text == context.me.text == "self":
        changes = " and ".join(alteration(phrase, context, times).changes)
        return block(f"give to self{lasting}", f"modify {changes}")
    altered = alteration(phrase, context, times)
    if subject.sort == "player" and (altered.changes or altered.effects):
        refuse("a change to a player", phrase.head.text)
    gifts = [*filter(None, [" and ".join(altered.changes)]), *altered.effects]
    lines = [f"give {gift} to {subject.text}{lasting}" for gift in gifts]
    # The subject's new lines are its own: `this` is the subject, and `my` its controller's.
    same = subject.text == context.me.text
    own = replace(
        context,
        me=subject,
        you=subject.player,
        aim=context.aim if same else None,
        stored=context.stored if same else context.me,
        lasting=lasting,
    )
    rules, deeds = [], []
    for script in altered.scripts:
        if isinstance(script, Effect) and is_alteration(Phrase(script)):
            lines += statements(script, own)
        elif is_standing(script) and not _is_delay(script):
            rules.append(script)
        else:
            deeds.append(script)
    if rules:
        inner = context.of_own(subject, Thing("source"))
        inner = replace(inner, aim=context.aim if same and context.draft.is_a("aura") else None)
        given = [line for script in rules for line in standing.given(script, inner)]
        lines += block(f"give to {subject.text}{lasting}", given)
    return joined(lines + choices.together(deeds, own), context)


def _is_delay(node: Node) -> bool:
    return isinstance(node, Prefixed) and node.word.name == "phaseaction["


def handed_over(
    host: Thing, lasting: str, context: Context, rules: Callable[[Context], Lines]
) -> Lines:
    """Gives rules that still speak of this body's things, under names that outlast it."""
    kept: dict[str, str] = {}

    def keep(text: str) -> str:
        if text == host.text:
            return "holder" if host.sort == "player" else "self"
        if text in ("self", "holder"):
            return {"self": "source", "holder": "source.holder"}[text]
        if not text or (text in context.names and text.isidentifier()):
            return text
        return kept.setdefault(text, kept.get(text) or context.name("kept"))

    def kept_thing(thing: Thing) -> Thing:
        return replace(thing, text=keep(thing.text), pile="")

    is_own = host.text == context.me.text == "self"
    inner = replace(
        context,
        me=kept_thing(context.me),
        subject=kept_thing(context.subject),
        aim=context.aim and kept_thing(context.aim),
        stored=context.stored and kept_thing(context.stored),
        you="holder" if is_own else keep(context.you),
        targeted_player=keep(context.targeted_player),
        x=keep(context.x),
        event={},
        heading=None,
    )
    lines = rules(inner)
    words = set(re.findall(r"\w+", " ".join(lines)))
    naming = [f"let {name} = {text}" for text, name in kept.items() if name in words]
    return naming + block(f"give to {host.text}{lasting}", lines)


def _delayed(when: str, body: Node, context: Context) -> Lines:
    """It ends with the card that it is about. One that is about no card is the player's."""

    is_elsewhere = "checkex" in when or (
        context.subject.pile != "Battlefield" and "sourceinplay" not in when
    )

    def rules(inner: Context) -> Lines:
        inner = inner.body(THIS_TURN)
        lines = statements(body, inner) or [choices.NOTHING]
        where = " anywhere" if is_elsewhere else ""
        return block(f"after {step_event(when, inner)}{where} once", inner.heading or [], lines)

    probe = replace(
        context, subject=replace(context.subject, text="subject"), names={*context.names}
    )
    is_about_card = re.search(r"\bsubject\b(?!\.holder)", " ".join(statements(body, probe.late())))
    if (is_about_card or "sourceinplay" in when) and context.subject.sort == "card":
        return handed_over(context.subject, "", context, rules)
    return handed_over(Thing("holder", "player"), "", context, rules)


def _by_player(phrase: Phrase, context: Context) -> Lines:
    """`ability$!...!$` has a player carry out lines, as if they were on a card of theirs."""
    player = phrase.recipient(context, context.subject.player)
    nodes = [parse(line) for line in re.split(r"\s_\s", phrase.head.inner)]
    you = Thing(player, "player")
    inner = replace(context.late(), you=player, subject=you, aim=None, stored=context.me)
    return choices.together(nodes, inner)


def _coin(phrase: Phrase, context: Context) -> Lines:
    sides = re.fullmatch(
        r"(?:winability (.*) winabilityend)? *(?:loseability (.*) loseabilityend)?",
        phrase.head.inner.strip(),
    )
    if not sides:
        refuse("a broken script", phrase.head.text)
    won, lost = (statements(parse(it), context) if it else [] for it in sides.groups())
    name = context.name("won")
    outcome = (
        block(f"if {name}", won) + _under("else", lost) if won else _under(f"if not {name}", lost)
    )
    return [f"flip a coin as {name}", *outcome]


def _color(phrase: Phrase, context: Context) -> Lines:
    whole = parse(phrase.head.inner)
    if isinstance(whole, Aimed) and "chosencolor" not in whole.selector:
        # The target comes before the colour.
        rest = re.sub(rf"(nota)?target\({re.escape(whole.selector)}\)", "", phrase.head.inner)
        body = Effect((replace(phrase.head, inner=rest),))
        return statements(replace(whole, body=body), context)
    options: Lines = []
    for (word, tag), letter in zip(COLORS.items(), SYMBOLS, strict=True):
        script = phrase.head.inner.replace("{chosencolor}", f"{{{letter}}}")
        node = parse(script.replace("chosencolor", word))
        if is_standing(node) and not context.lasting.startswith(" this"):
            own = replace(context, event={}, heading=None, x="")
            lines = block(f"give to {context.me.text}", standing.given(node, own))
        else:
            lines = statements(node, context.late())
        options += block(f'option "{tag}"', lines or choices.NOTHING)
    return block(f'choose one{choices.by(context)} asking "Which color?"', options)


_COMPOUND = {"ability$!": _by_player, "flipacoin": _coin, "chooseacolor": _color}
