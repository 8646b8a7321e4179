"""A permanent, some of whose lines stand while the others happen as it enters."""

import re
from dataclasses import replace

from cardwright.importers.rules_text import Lines, block
from cardwright.importers.wagic import casting, choices, standing
from cardwright.importers.wagic.context import Context, Thing, at, refuse
from cardwright.importers.wagic.nature import (
    Script,
    below,
    heads,
    is_lasting,
    is_standing,
    opens_menu,
    source_of,
    unguarded,
)
from cardwright.importers.wagic.phrases import Phrase
from cardwright.importers.wagic.script import Effect, Node, Prefixed, Scoped, Sequence, Triggered
from cardwright.importers.wagic.selectors import select
from cardwright.importers.wagic.standing import Reach
from cardwright.importers.wagic.triggers import Head

#: A permanent has done these by the time it has entered.
_AS_IT_ENTERS = {"tap", "untap", "counter(", "copy", "chooseacolor", "maxlevel:"}


def permanent(scripts: dict[str, list[Script]], context: Context, has_enchant: bool) -> Lines:
    draft = context.draft
    terms, _ = casting.terms(context.body(""))
    lines = block("on effect", terms) if terms else []
    if any("target(opponent)" in it.value.lower() for it in draft.card.fields):
        # There is only one to pick, so later lines need not remember the choice.
        context = replace(context, targeted_player="opponent")
    if draft.is_a("aura") or draft.card.get("target"):
        hosts, bearer = _enchanted(context)
        lines += [] if has_enchant else block("on enchant", f"target one {hosts}")
        context = _borne_by(bearer, context)
    elif draft.is_a("equipment"):
        context = _borne_by(Thing("bearer", pile="Battlefield"), context)
    arriving: list[Script] = []
    # An upkeep cost is stacked first, and so is asked for after the upkeep's other triggers.
    own = sorted(_joined(scripts["auto"]), key=lambda it: not _is_counted_upkeep(it[1]))
    for line, node in own:
        with at(line):
            for part in _parts(_as_standing(node, context), context):
                if is_standing(part):
                    lines += standing.rules(part, context, Reach())
                else:
                    arriving.append((line, part))
    if draft.is_a("equipment"):
        context = context.about(context.me)
    lines += _triggers("TurnedFaceUp", scripts["autofaceup"], context)
    if draft.says("transforms into"):
        lines += _triggers("Transformed", arriving, context)
    return _arrival(arriving, context) + lines


def _joined(scripts: list[Script]) -> list[Script]:
    """Lines for one `turnlimited` event are one trigger, since a card counts only one use."""
    result: list[Script] = []
    for line, node in scripts:
        last = result[-1][1] if result else None
        if (
            isinstance(node, Triggered)
            and isinstance(last, Triggered)
            and node.event == last.event
            and any(word.name == "turnlimited" for word in node.event)
        ):
            result[-1] = (result[-1][0], replace(last, body=Sequence((last.body, node.body))))
        else:
            result.append((line, node))
    return result


def _is_counted_upkeep(node: Node) -> bool:
    body = node.body if isinstance(node, Scoped) and node.kind.endswith("foreach") else None
    return isinstance(body, Prefixed) and body.word.name == "upcost["


def _enchanted(context: Context) -> tuple[str, Thing]:
    aim = context.draft.card.line("target")
    with at(aim):
        if not aim.value:
            refuse("a broken card", "an Aura needs a `target=` line")
        if not context.draft.is_a("aura"):
            refuse("a permanent that targets but is no Aura", aim.value)
        selector = select(aim.value.lower(), context)
        if selector.count or (selector.cards and selector.pile != "Battlefield"):
            refuse("an Aura for a card in another zone", aim.value)
    return selector.group(), selector.thing("bearer")


def _borne_by(bearer: Thing, context: Context) -> Context:
    player = bearer.text if bearer.sort == "player" else context.targeted_player
    return replace(context, subject=bearer, aim=bearer, targeted_player=player)


def _arrival(scripts: list[Script], context: Context) -> Lines:
    early = [it for it in scripts if _happens_as_it_enters(it[1], context)]
    lines = choices.lines_together(early, context.body("").late())
    lines = [re.sub(r"^( *)(un)?tap self$", r"\1\2mark Tapped on self", line) for line in lines]
    later = _triggers("Entered", [it for it in scripts if it not in early], context)
    return block("on entering", lines) + later if lines else later


def _triggers(event: str, scripts: list[Script], context: Context) -> Lines:
    """What asks nothing is stacked last, and so resolves first, as it does in Wagic."""
    asking = [script for script in scripts if opens_menu(script[1])]
    plain = [script for script in scripts if script not in asking]
    menus = [asking] if choices.is_menu([node for _, node in asking]) else [[it] for it in asking]
    head = Head(event, "self")
    lines: Lines = []
    for group in filter(None, [*menus, plain]):
        if len(group) == 1:
            with at(group[0][0]):
                lines += standing.trigger(head, group[0][1], context, Reach())
        else:
            inner = standing.in_trigger(context)
            body = choices.lines_together(group, inner) or [choices.NOTHING]
            lines += block(head.line(), inner.heading or [], body)
    return lines


def _parts(node: Node, context: Context) -> tuple[Node, ...]:
    if not isinstance(node, Sequence):
        return (node,)
    if any(map(is_standing, node.parts)):
        return node.parts
    first, *rest = node.parts
    has_counters = heads(first) == ["counter("] and context.draft.says("battlefield with")
    if rest and has_counters and _happens_as_it_enters(first, context):
        return (first, Sequence(tuple(rest)))
    return (node,)


def _as_standing(node: Node, context: Context) -> Node:
    """What a permanent gives itself for ever as it enters, it simply has."""
    if isinstance(node, Scoped) and (node.kind, node.argument) == ("all", "this"):
        return replace(node, body=_as_standing(node.body, context.about(context.me)))
    if isinstance(node, Effect) and context.subject is context.me:
        return _without(node, ("forever",), context)
    text = context.draft.card.get("text").lower()
    if "whenever" in text and _acts_on_newcomers(node):
        refuse("a one-time effect that is granted", ", ".join(heads(node)))
    if isinstance(node, Scoped) and text and "enter" not in text and not is_standing(node):
        # Nothing happens as it enters, so the line is one that Wagic keeps watching.
        watched = _watched(node, context)
        if is_standing(watched):
            return watched
        if node.kind == "lord":
            refuse("a one-time effect that is granted", ", ".join(heads(node)))
        if node.kind in ("aslongas", "this") and not opens_menu(node):
            return replace(node, mode="while")
    return node


def _acts_on_newcomers(node: Node) -> bool:
    """Wagic does such a line to each card that comes to match, and not only as its own enters."""
    if not isinstance(node, Scoped) or node.kind != "lord" or node.mode:
        return False
    return isinstance(node.body, Effect) and not is_lasting(Phrase(node.body))


def _watched(node: Node, context: Context) -> Node:
    if isinstance(node, Scoped) and node.kind != "all":
        return replace(node, mode="", body=_watched(node.body, context))
    if isinstance(node, Effect):
        return _without(node, ("forever", "ueot", "oneshot"), context)
    return node


def _without(effect: Effect, durations: tuple[str, ...], context: Context) -> Effect:
    rest = Effect(tuple(word for word in effect.words if word.name not in durations))
    stands = bool(rest.words) and is_standing(rest) and standing.has_only_rules(rest, context)
    return rest if stands else effect


def _happens_as_it_enters(node: Node, context: Context) -> bool:
    if heads(node) in (["copy"], ["chooseacolor"]):
        return "target(" not in source_of(node) or heads(node) == ["copy"]
    draft = context.draft
    if draft.is_a("creature") and draft.says(f"as {draft.card.name} enters") and opens_menu(node):
        # It may have no toughness until it has chosen.
        return True
    guards, rest = unguarded(node)
    subject = context.subject
    for part in below(rest):
        if isinstance(part, Scoped) and part.kind in ("all", "lord", "teach"):
            if part.argument != "this":
                return False
            subject = context.me
        elif not isinstance(part, Effect | Scoped | Sequence):
            return False
    gains = bool(guards) and is_standing(rest)
    return subject is context.me and (gains or set(heads(rest)) <= _AS_IT_ENTERS)
