"""Words rules (triggers, modifiers, parts and abilities), printed or given."""

from __future__ import annotations

from dataclasses import replace

from cardwright.language import expression_nodes as nodes
from cardwright.language import statement_nodes as statements
from cardwright.language.expression_nodes import Expression, Variable
from cardwright.language.model import (
    Ability,
    Change,
    Effect,
    Grant,
    Modifier,
    Part,
    Rule,
    Trigger,
    Type,
)
from cardwright.language.titles import spaced
from cardwright.language.wording import (
    announced,
    bodies,
    changes,
    conditions,
    groups,
    marks,
    steps,
    triggers,
    values,
)
from cardwright.language.wording.declarations import numbers_of
from cardwright.language.wording.english import introduced, joined, listed, paragraph
from cardwright.language.wording.nouns import Noun, Speaker
from cardwright.language.wording.templates import Amount, Filler, Words

#: An effect that is given within this many others goes by its name.
_DEEPEST = 2


def named_effect(speaker: Speaker, effect: Effect, host: Noun) -> str | None:
    """The pack's own words for an effect, if it has any."""
    wording = speaker.lexicon.get("effect", effect.name)
    if not wording:
        return "" if effect.innate else None
    fillers: dict[str, Filler] = {"self": speaker.me, "it": host}
    if wording.placeholders - fillers.keys():
        numbers = numbers_of(speaker.lexicon.catalogue, effect.name)
        fillers |= {name: Amount(f"#{index}") for name, index in numbers.items()}
    return wording.fill(fillers)


def as_written(rules: list[Rule]) -> list[Rule]:
    """With a line that became one modifier for each layer made whole again."""
    whole: list[Rule] = []
    for rule in rules:
        above = whole[-1] if whole else None
        if isinstance(rule, Modifier) and isinstance(above, Modifier) and _is_split(above, rule):
            whole[-1] = replace(above, changes=above.changes + rule.changes)
        elif not (isinstance(rule, Part) and rule.moment.name.startswith("announcing ")):
            whole.append(rule)
    return whole


def _is_split(one: Modifier, other: Modifier) -> bool:
    stats = (it.live_stat for it in (one, other))
    return one.group is other.group and all(it.is_relation for it in stats if it)


def rule_text(speaker: Speaker, rule: Rule, host: Noun) -> str:
    if isinstance(rule, Grant):
        text = _ability(speaker, rule.ability, host)
        if rule.ability.templates:
            speaker.lexicon.abilities[rule.ability] = paragraph([text])
        return text
    speaker.meanings[rule.me] = host
    speaker.meanings[rule.giver] = speaker.me
    if isinstance(rule, Modifier):
        return _modifier(speaker, rule, host)
    speaker.changing |= bodies.changed_names(rule.body)
    return (
        triggers.trigger_text(speaker, rule) if isinstance(rule, Trigger) else _part(speaker, rule)
    )


def _modifier(speaker: Speaker, rule: Modifier, host: Noun) -> str:
    group = speaker.meanings[rule.member] = groups.noun(speaker, rule.group)
    if rule.lends:
        text = _lent(speaker, rule.lends, group)
    else:
        text = changes.changed(speaker, "modify", group, rule.changes)
    test = conditions.condition(speaker, rule.condition) if text and rule.condition else ""
    if test.endswith(":"):
        return introduced(test, text.removeprefix("has "))
    own_price = group is host and rule.live_stat
    where = "" if own_price or not text else triggers.whereabouts(speaker, rule.zones)
    return joined(text, test and f"{speaker.lexicon.phrase('while') or 'while'} {test}", where)


def _lent(speaker: Speaker, effect: Effect, group: Noun) -> str:
    if (own := named_effect(speaker, effect, group)) is not None:
        return own
    opening = f"{group.say('subject')} {group.say('has|have')}"
    if effect in speaker.explaining:
        return f"{opening} {spaced(effect.name)}"
    speaker.explaining.add(effect)
    quoted = _quoted(speaker, effect.rules, group)
    speaker.explaining.remove(effect)
    return quoted and f"{opening} {quoted}"


def _quoted(speaker: Speaker, rules: list[Rule], host: Noun) -> str:
    inner = Speaker(speaker.lexicon, host.tags)
    inner.meanings, inner.explaining = dict(speaker.meanings), speaker.explaining
    text = paragraph([rule_text(inner, rule, inner.me) for rule in as_written(rules)])
    return text and f'"{text}"'


def _aimed(speaker: Speaker, rule: Part | Ability) -> list[bodies.Clause]:
    """A body, with its target described where it is first mentioned."""
    target, opening = None, ""
    body = rule.terms.body if rule.terms else rule.body
    silent = speaker.lexicon.is_silent("require", "")
    tests = [it.condition for it in (rule.terms or rule).requirements]
    if isinstance(aim := rule.aim, Expression):
        # `where` with a condition that ignores the member says whether there is a target at all.
        if isinstance(aim, nodes.Filtered) and aim.member not in aim.condition.descendants():
            opening, aim = conditions.condition(speaker, aim.condition), aim.group
        target = speaker.meanings[rule.target] = groups.one_of(groups.noun(speaker, aim))
        tests = [rest for it in tests for rest in groups.narrow(speaker, target, rule.target, it)]
        target.extra.add("target")
        uses = sum(it is rule.target for step in rule.body for it in step.descendants())
        plain = not (target.adjectives or target.qualifiers or target.side or target.place)
        branching = any(isinstance(step, statements.If) for step in rule.body)
        if plain and len(target.tags) == 1 and (uses == 1 or (branching and len(rule.body) == 1)):
            target.extra.add("unrestricted")
    elif rule.aim:
        speaker.meanings[rule.target] = Noun(speaker, "its target")
    clauses = []
    if target and body and _is_tangled(body[0], rule.target):
        clauses.append(bodies.Clause(f"choose {target.say()}", apart=True))
    clauses += (
        announced.clauses_of(speaker, rule.terms) if rule.terms else bodies.block(speaker, body)
    )
    if target and not target.known and "unrestricted" not in target.extra:
        clauses.insert(0, bodies.Clause(f"choose {target.say()}", apart=True))
    if opening and clauses and not bodies.prose(clauses).startswith(opening):
        labelled = opening.endswith(":")
        text = introduced(opening if labelled else f"if {opening}", bodies.prose(clauses))
        clauses = [bodies.Clause(text, apart=True, labelled=labelled)]
    return clauses if silent else clauses + _requirements(speaker, tests)


def _is_tangled(step: statements.Statement, target: Variable) -> bool:
    """Whether a verb takes both the target and something that is described by way of it."""
    if not isinstance(step, statements.Perform) or target not in step.arguments:
        return False
    others = (it for it in step.arguments if it is not target and it.type is not Type.NUMBER)
    return any(target in it.descendants() for it in others)


def _requirements(speaker: Speaker, tests: list[Expression]) -> list[bodies.Clause]:
    said = list(filter(None, (conditions.operand(speaker, test) for test in tests)))
    return [bodies.Clause(f"only if {listed(said)}", apart=True)] if said else []


def _effect_filler(clauses: list[bodies.Clause]) -> Words:
    traits = {"labelled"} if clauses and clauses[0].labelled else set()
    return Words(bodies.prose(clauses), traits, {"sentences": bodies.prose(clauses, separate=True)})


def _part(speaker: Speaker, part: Part) -> str:
    name = part.moment.name
    outer, speaker.moment = speaker.moment, name
    is_silent = speaker.lexicon.is_silent("on", name)
    costs = announced.costs_of(speaker, part.terms) if part.terms else Words("")
    clauses = [] if is_silent else _aimed(speaker, part)
    speaker.moment = outer
    if is_silent or not (clauses or costs.text):
        return ""
    if not part.body and part.aim and not part.terms:
        # It only says what its targets may be.
        clauses = (
            [bodies.Clause(groups.noun(speaker, part.aim).say("bare"))]
            if speaker.lexicon.get("on", name)
            else clauses
        )
    effect = _effect_filler(clauses)
    if wording := speaker.lexicon.get("on", name):
        speaker.last = None
        return wording.fill({"self": speaker.me, "effect": effect, "costs": costs})
    text = paragraph([costs.say("sentences"), effect.say("sentences")])[1:].removesuffix(".")
    return text if name == "play" else introduced(f"{spaced(name)}:", text)


def _ability(speaker: Speaker, ability: Ability, host: Noun) -> str:
    lexicon = speaker.lexicon
    name = next((it for it in ability.templates if lexicon.get("ability", it)), ability.name)
    wording = lexicon.get("ability", name)
    if lexicon.is_silent("ability", name) or (ability.innate and not wording):
        return ""
    if ability in speaker.explaining or len(speaker.explaining) >= _DEEPEST:
        return ability.word
    speaker.explaining.add(ability)
    speaker.meanings |= {ability.me: host, ability.actor: speaker.you}
    speaker.changing |= bodies.changed_names(ability.body)
    costs = [
        f"{steps.said(speaker, amount)} {values.field_name(speaker, pool.name)}"
        for pool, amount in ability.costs
    ]
    deeds = announced.costs_of(speaker, ability.terms) if ability.terms else Words("")
    speaker.last = None
    clauses = _aimed(speaker, ability)
    if ability.templates and ability.zones.isdisjoint(lexicon.catalogue.active_zones()):
        where = triggers.whereabouts(speaker, ability.zones)
        clauses += [bodies.Clause(f"only {where}", apart=True)] if where else []
    speaker.explaining.remove(ability)
    if wording:
        return wording.fill({"self": speaker.me, "effect": _effect_filler(clauses), "costs": deeds})
    price = listed(
        list(filter(None, [(costs and f"pay {listed(costs)}") or "", deeds.say("sentences")]))
    )
    label = joined(marks.plain(ability.word), price and f"({price})")
    return introduced(f"{label}:", bodies.prose(clauses)) or label


def _for_the_next(speaker: Speaker, statement: statements.Give, host: Noun) -> str:
    """A modifier of your cards that ends at an event of one of them is for that one alone."""
    rules, ending = statement.effect.rules, statement.ending
    if host is not speaker.you or len(rules) != 2 or not _only_ends(rules[1]):
        return ""
    modifier, trigger = rules
    if not isinstance(modifier, Modifier) or not isinstance(trigger, Trigger) or modifier.condition:
        return ""
    if not any(isinstance(it, statements.Expire) for it in trigger.body):
        return ""
    if ending and any(getattr(it, "event", None) for it in ending.rules):
        return ""
    trial = Speaker(speaker.lexicon, [])
    trial.meanings = {**speaker.meanings, modifier.me: trial.you, trigger.me: trial.you}
    trial.meanings |= {it: trial.you for it, noun in speaker.meanings.items() if noun is host}
    group, subject = groups.noun(trial, modifier.group), triggers.subject_alone(trial, trigger)
    if not subject or not group.tags or group.tags != subject.tags or group.fixed:
        return ""
    if any(it.side != "friendly" or it.adjectives or it.qualifiers for it in (group, subject)):
        return ""
    name = Noun(trial, tags=group.tags).say("bare")
    when = triggers.bare_occasion(trial, trigger)
    if not when.endswith(suffix := f" {marks.ARTICLE} {name}"):
        return ""
    phrase = joined("the next", name, when.removesuffix(suffix), "this turn" if ending else "")
    only = speaker.meanings[modifier.member] = Noun(speaker, phrase, extra=group.extra)
    speaker.meanings |= {modifier.me: host, modifier.giver: speaker.me}
    return changes.changed(speaker, "modify", only, modifier.changes)


def _only_ends(rule: Rule) -> bool:
    ending = statements.Expire | statements.Refresh
    return isinstance(rule, Trigger) and all(isinstance(it, ending) for it in rule.body)


def given(speaker: Speaker, statement: statements.Give) -> list[bodies.Clause]:
    effect, host = statement.effect, groups.noun(speaker, statement.host)
    # A variable that is captured as itself keeps the meaning that it has outside.
    for capture, value in zip(effect.captures, statement.captured, strict=False):
        if capture is not value:
            speaker.meanings[capture] = value
    endings = [*(statement.ending.rules if statement.ending else ())]
    texts: list[str] = []
    apart = False
    if (own := named_effect(speaker, effect, host)) is not None:
        texts = [own]
    elif text := _for_the_next(speaker, statement, host):
        return [bodies.Clause(text, apart=True)]
    elif made := _plain_changes(effect):
        texts = [changes.changed(speaker, "give", host, made)]
        speaker.stale |= {
            name
            for name, value in speaker.meanings.items()
            if isinstance(value, nodes.FieldValue) and value.field in [it.target for it in made]
        }
    elif effect in speaker.explaining or (effect.name and len(speaker.explaining) >= _DEEPEST):
        texts = [f"give {host.say()} {spaced(effect.name)}"]
    else:
        speaker.explaining.add(effect)
        rules = [it for it in effect.rules if not _only_ends(it)]
        endings += [it for it in effect.rules if _only_ends(it)]
        texts, apart = _given_rules(speaker, rules, host)
        speaker.explaining.remove(effect)
    durations = []
    for rule in endings:
        if isinstance(rule, Trigger):
            speaker.meanings |= {rule.me: host, rule.giver: speaker.me}
            durations.append(triggers.until(speaker, rule))
    texts = list(filter(None, texts))
    lasting = listed(durations, "or").replace("this turn or until", "this turn, until")
    if texts and apart:
        rules_from = texts[0].startswith("choose ")
        texts[rules_from:] = [_lasting(lasting, it) for it in texts[rules_from:]]
    elif texts:
        if lasting == "this turn":
            lasting = speaker.lexicon.phrase("this_turn") or lasting
        texts[-1] = joined(texts[-1], lasting)
    return [bodies.Clause(text, apart) for text in texts]


def _lasting(duration: str, text: str) -> str:
    if duration == "this turn" and text.startswith("at the end of each turn"):
        return text.replace("each", "this", 1)
    return introduced(duration, text)


def _plain_changes(effect: Effect) -> list[Change]:
    made: list[Change] = []
    for rule in effect.rules:
        if not isinstance(rule, Modifier) or rule.condition or effect.name:
            return []
        if not (isinstance(rule.group, nodes.Only) and rule.group.member is rule.me):
            return []
        made += rule.changes
    return made


def _given_rules(speaker: Speaker, rules: list[Rule], host: Noun) -> tuple[list[str], bool]:
    """The texts, and whether they are sentences of their own."""
    if (host.is_plural and host is not speaker.you) or any(
        isinstance(it, Part | Grant) for it in rules
    ):
        if gains := speaker.lexicon.phrase("gaining"):
            opening = f"{host.say('subject')} {host.say(gains)}"
        else:
            opening = "gain" if host is speaker.me else f"give {host.say()}"
        quoted = _quoted(speaker, rules, host)
        return [f"{opening} {quoted}"] if quoted else [], False
    texts = [f"choose {host.say()}"] if "target" in host.extra and not host.known else []
    texts += [rule_text(speaker, rule, host) for rule in as_written(rules)]
    return texts, len(texts) > 1 or any(isinstance(it, Trigger) for it in rules)
