"""Words what is settled before a body runs: its costs, targets and modes."""

from __future__ import annotations

from cardwright.language import limits
from cardwright.language import statement_nodes as statements
from cardwright.language.expression_nodes import Literal, Variable
from cardwright.language.model import Type
from cardwright.language.terms import Aim, Terms
from cardwright.language.wording import bodies, groups, marks, steps, values
from cardwright.language.wording.english import introduced, joined, listed
from cardwright.language.wording.nouns import Noun, Speaker
from cardwright.language.wording.templates import Words


def costs_of(speaker: Speaker, terms: Terms) -> Words:
    """As a list of prices, or in the form `sentences` as things to do."""
    if isinstance(terms.holder, Variable):
        speaker.meanings[terms.holder] = speaker.you
    deeds = listed([it.text for it in bodies.block(speaker, terms.costs)])
    speaker.last, speaker.me.known = None, False
    prices = [
        steps.performed(speaker, it, sort="cost")
        if isinstance(it, statements.Perform)
        else bodies.prose(bodies.block(speaker, [it]))
        for it in terms.costs
    ]
    speaker.last, speaker.me.known = None, False
    for cost in terms.costs:
        if isinstance(cost, statements.Perform) and cost.into:
            speaker.meanings[cost.into] = Noun(speaker, f"the {cost.into.name.replace('_', ' ')}")
    text = f", {marks.CAPITAL}".join(filter(None, prices))
    return Words(text, {"paid"} if text else set(), {"sentences": deeds})


def clauses_of(speaker: Speaker, terms: Terms) -> list[bodies.Clause]:
    if isinstance(terms.holder, Variable):
        speaker.meanings[terms.holder] = speaker.you
    speaker.changing |= bodies.changed_names(terms.body)
    targets = [_target(speaker, aim) for aim in terms.aims]
    for target in targets:
        target.known = False
        speaker.last = None if speaker.last is target else speaker.last
    clauses = []
    if terms.modes:
        modes = "; or ".join(_mode(speaker, it) for it in terms.modes.values())
        clauses.append(bodies.Clause(introduced("choose one:", modes), apart=True))
    clauses += bodies.block(speaker, terms.body)
    unsaid = [it for it in targets if not it.known]
    return [bodies.Clause(f"choose {it.say()}", apart=True) for it in unsaid] + clauses


def _mode(speaker: Speaker, mode: Terms) -> str:
    speaker.last = None
    costs = costs_of(speaker, mode).say("sentences")
    return listed(list(filter(None, [costs, bodies.prose(clauses_of(speaker, mode))])))


def _target(speaker: Speaker, aim: Aim) -> Noun:
    group = groups.one_of(groups.noun(speaker, aim.group))
    word = speaker.lexicon.phrase("target")
    described = group.phrase("bare")
    if aim.variable.type is Type.ENTITY:
        is_other = described.startswith("other ")
        opening = "another" if is_other else "" if word else marks.ARTICLE
        text = joined(opening, word, described.removeprefix("other "))
    elif isinstance(aim.most, Literal) and aim.most.value == limits.LARGEST_NUMBER:
        text = joined("any number of", word, group.phrase("many"))
    else:
        count = values.amount(speaker, aim.most)
        amount = count.say(f"one|{count.say('words')}") if count.reference else count.say()
        noun = count.say(f"{described}|{group.phrase('many')}")
        text = joined("up to" if aim.fewest is not aim.most else "", amount, word, noun)
    target = speaker.meanings[aim.variable] = _Target(speaker, text, tags=group.tags)
    target.plural, target.name = aim.variable.type is not Type.ENTITY, group.name
    target.extra |= {"target", *(["player"] if group.name == "player" else [])}
    target.again = described if isinstance(group, groups.Union) else ""
    # Until all are described, so that a later one which excepts it is `another`.
    target.known = True
    return target


class _Target(Noun):
    """It is called a target only once."""

    #: What follows `that` at a later mention, if its tags do not say.
    again: str

    def said_again(self, form: str) -> str:
        if self.speaker.last is self and not self.again and "player" not in self.extra:
            self.speaker.pronouns += 1
            return ("they" if form == "subject" else "them") if self.plural else "it"
        one, many = self.heads("")
        return f"those {many}" if self.plural else f"that {self.again or one}"


def offered(speaker: Speaker, offer: statements.May) -> bodies.Clause:
    taken, declined = (it.body for it in offer.branches)
    paying, rest = taken[: offer.costs], taken[offer.costs :]
    who = groups.noun(speaker, offer.decider)
    if paying and declined and not rest:
        otherwise = bodies.prose(bodies.block(speaker, declined))
        subject = who.say("subject")
        verb, _, tail = _deeds(speaker, offer, paying).partition(" ")
        return bodies.Clause(joined(otherwise, "unless", subject, who.say(f"{verb}s|{verb}"), tail))
    text = f"{who.say('subject')} may {_deeds(speaker, offer, paying or rest)}"
    they = "you" if who is speaker.you else "they"
    for opening, body in ((f"if {they} do", paying and rest), (f"if {they} don't", declined)):
        if follows := bodies.prose(bodies.block(speaker, body)):
            text += f". {marks.CAPITAL}{introduced(opening, follows)}"
    return bodies.Clause(text, apart=True)


def _deeds(speaker: Speaker, offer: statements.May, body: list[statements.Statement]) -> str:
    """Worded as orders, whoever it is that carries them out."""
    decider = offer.decider
    outer = speaker.meanings.get(decider) if isinstance(decider, Variable) else None
    if isinstance(decider, Variable) and offer.costs:
        speaker.meanings[decider] = speaker.you
    text = bodies.prose(bodies.block(speaker, body)).removeprefix("you ")
    if isinstance(decider, Variable) and outer:
        speaker.meanings[decider] = outer
    return text
