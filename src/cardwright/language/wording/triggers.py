"""Words triggers: when they run, and what they then do."""

from __future__ import annotations

import re
from dataclasses import replace

from cardwright.language import expression_nodes as nodes
from cardwright.language import statement_nodes as statements
from cardwright.language.expression_nodes import Expression, Variable
from cardwright.language.model import Trigger
from cardwright.language.titles import spaced
from cardwright.language.wording import announced, bodies, conditions, groups, steps, values
from cardwright.language.wording.english import introduced, joined, listed
from cardwright.language.wording.nouns import Noun, Speaker
from cardwright.language.wording.templates import pattern_of

_CONJUNCTION = re.compile(r"^(whenever|when|after|before|as soon as|at) ")


def whereabouts(speaker: Speaker, zones: frozenset[int]) -> str:
    """Where a rule's card must lie, unless that is just where rules are usually in force."""
    catalogue = speaker.lexicon.catalogue
    if zones >= set(catalogue.active_zones()):
        return ""
    piles = [pile for pile in catalogue.piles.values() if pile.zone in zones]
    if any(speaker.lexicon.is_silent("pile", pile.name) for pile in piles):
        return ""
    names = [speaker.lexicon.name("pile", pile.name) for pile in piles]
    return f"while this is in your {listed(names, 'or')}"


def occasion(speaker: Speaker, trigger: Trigger) -> str:
    """When a trigger runs, as in `whenever you draw a card`."""
    assert trigger.event
    name, phase = trigger.event.name, "before" if trigger.before else "after"
    speaker.event, speaker.payload = name, trigger.payload
    tests = _conjuncts(trigger.condition)
    named: list[Variable] = []
    for variable in trigger.payload:
        if variable.type.is_reference:
            before = len(tests)
            tests = _describe(speaker, variable, tests)
            named += [variable] if len(tests) < before else []
    fillers = steps.event_fillers(speaker, [*trigger.payload])
    subject = fillers["it"]
    if wording := speaker.lexicon.get(phase, name):
        case = wording.case_for(fillers)
        text = wording.fill(fillers)
        if not text:
            return ""
        # What the pack's words leave out of the trigger must still be said.
        hidden = [it for it in named if not case.covers(_placeholder(it))]
    else:
        hidden = [it for it in named if it.slot]
        if trigger.event is speaker.lexicon.catalogue.turn_event:
            turn = subject.say("possessive") if trigger.payload[0] in named else "each"
            text = f"{'before' if trigger.before else 'at'} the start of {turn} turn"
        elif name == "Damaged":
            takes = "would take" if trigger.before else subject.say("takes|take")
            text = f"whenever {subject.say('subject')} {takes} damage"
        else:
            about = f"for {subject.say()}" if trigger.payload[0] in named else ""
            text = joined(phase, spaced(name), about)
    last = speaker.last
    for variable in hidden:
        agent = "by" if re.search(r"\b(is|are) \w+ed$", text) else "from"
        word = {0: "for", 1: agent}.get(variable.slot or 0, f"with the {variable.name} being")
        text += f" {word} {groups.noun(speaker, variable).say()}"
    speaker.last = last or speaker.last
    rest = listed(list(filter(None, (conditions.operand(speaker, it) for it in tests))))
    text = joined(text, whereabouts(speaker, trigger.zones))
    return f"{text}, if {rest}" if rest else text


def bare_occasion(speaker: Speaker, trigger: Trigger) -> str:
    """As in `you draw a card`."""
    return _CONJUNCTION.sub("", occasion(speaker, trigger))


def _placeholder(variable: Variable) -> str:
    return "it" if variable.slot == 0 else variable.name


def _conjuncts(test: Expression | None) -> list[Expression]:
    if isinstance(test, nodes.Connective) and test.operator == "and":
        return [part for operand in test.operands for part in _conjuncts(operand)]
    return [test] if test else []


def _describe(speaker: Speaker, variable: Variable, tests: list[Expression]) -> list[Expression]:
    """Gives one of an event's values a meaning. Returns the tests that this did not use up."""
    for test in tests:
        if isinstance(test, nodes.Operation) and test.operator == "==" and test.left is variable:
            speaker.meanings[variable] = groups.noun(speaker, test.right)
            return [it for it in tests if it is not test]
    noun, untouched = Noun(speaker, quantity="one"), len(tests)
    for test in tests:
        if isinstance(test, nodes.Within) and test.subject is variable:
            noun = groups.one_of(groups.noun(speaker, test.group))
            tests = [it for it in tests if it is not test]
            break
    speaker.meanings[variable] = noun
    rest = [part for test in tests for part in groups.narrow(speaker, noun, variable, test)]
    if len(rest) == untouched:
        noun.extra.add("anything")
    if not noun.tags and not noun.name and variable.slot:
        noun.name = spaced(variable.name)
        noun.quantity = "the" if variable.slot == 1 and "anything" in noun.extra else "one"
    return rest


def trigger_text(speaker: Speaker, trigger: Trigger) -> str:
    outer = speaker.event, speaker.payload
    if tally := _tally(speaker, trigger):
        speaker.event, speaker.payload = outer
        return tally
    when = occasion(speaker, trigger)
    body = trigger.body
    if when and any(isinstance(it, statements.Expire) for it in body):
        once = _CONJUNCTION.sub(lambda it: "at " if it[1] == "at" else "the next time ", when)
        once = re.sub(r"(your|'s) turn", r"\1 next turn", once)
        once = once.replace("at the beginning of each", "at the beginning of the next")
        once = once.replace("at the beginning of your", "at the beginning of your next")
        if once != when or when.startswith("at the end"):
            when, body = once, [it for it in body if not isinstance(it, statements.Expire)]
    if trigger.terms:
        paid = (
            announced.costs_of(speaker, trigger.terms).say("sentences")
            if trigger.terms.costs
            else ""
        )
        clauses = announced.clauses_of(speaker, trigger.terms)
        text = bodies.prose([bodies.Clause(paid), *clauses] if paid else clauses)
    else:
        text = bodies.prose(bodies.block(speaker, body))
    speaker.event, speaker.payload = outer
    return when and introduced(when, text)


def subject_alone(speaker: Speaker, trigger: Trigger) -> Noun | None:
    """The subject of a trigger that asks nothing else of its event."""
    if not trigger.event or trigger.before or whereabouts(speaker, trigger.zones):
        return None
    speaker.event, speaker.payload = trigger.event.name, trigger.payload
    if _describe(speaker, trigger.payload[0], _conjuncts(trigger.condition)):
        return None
    return groups.noun(speaker, trigger.payload[0])


def _tally(speaker: Speaker, trigger: Trigger) -> str:
    """A trigger that only counts its events, worded as the total to reach."""
    step = trigger.body[0] if len(trigger.body) == 1 else None
    if not isinstance(step, statements.Perform) or not speaker.card:
        return ""
    wording = speaker.lexicon.get("tally", pattern_of(step.verb.slots))
    rules = [rule for effect in speaker.card.effects if not effect.innate for rule in effect.rules]
    if not wording or [it for it in rules if isinstance(it, Trigger)] != [trigger]:
        return ""
    if not (subject := subject_alone(speaker, trigger)):
        return ""
    arguments = (values.filler(speaker, it) for it in step.arguments[1:])
    fillers = groups.printed(speaker, speaker.card, wording)
    fillers |= dict(zip(wording.slots, arguments, strict=True))
    subject = replace(subject, extra={*subject.extra, speaker.event})
    text = wording.fill({**fillers, "self": speaker.me, "it": subject})
    speaker.tallied |= bool(text)
    return text


def until(speaker: Speaker, trigger: Trigger) -> str:
    if not trigger.event:
        return "this turn"
    outer = speaker.event, speaker.payload, speaker.last
    text = f"until {bare_occasion(speaker, trigger)}"
    speaker.event, speaker.payload, speaker.last = outer
    return text.replace("the start of your turn", "your next turn")
