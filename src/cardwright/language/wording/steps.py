"""Words the statements that do one thing."""

from __future__ import annotations

from cardwright.language import limits
from cardwright.language import statement_nodes as steps
from cardwright.language.expression_nodes import (
    Expression,
    FieldValue,
    KindValue,
    Literal,
    Only,
    Operation,
    PileOf,
    Variable,
)
from cardwright.language.model import Change
from cardwright.language.titles import spaced
from cardwright.language.wording import changes, groups, marks, values
from cardwright.language.wording.english import joined
from cardwright.language.wording.nouns import Noun, Speaker
from cardwright.language.wording.templates import Amount, Filler, Wording, Words, pattern_of

_CHANGES = {"+": "gain", "-": "lose", "=": "set"}


def step(speaker: Speaker, statement: steps.Statement) -> str:
    def say(value: Expression, form: str = "") -> str:
        return groups.noun(speaker, value).say(form)

    lexicon = speaker.lexicon
    match statement:
        case steps.Perform():
            return performed(speaker, statement)
        case steps.Raise():
            return _raised(speaker, statement)
        case steps.Mark():
            made = [Change(tag, "gain" if statement.present else "lose") for tag in statement.tags]
            return changes.changed(speaker, "give", groups.noun(speaker, statement.entity), made)
        case steps.SetField():
            return _set_field(speaker, statement)
        case steps.SetVariable():
            return _set_variable(speaker, statement)
        case steps.Make():
            return made_in(speaker, statement)
        case steps.Move(pile=PileOf(pile=pile)) if lexicon.is_silent("pile", pile.name):
            return ""
        case steps.Move():
            what = say(statement.entity)
            return f"put {what} {_destination(speaker, statement.pile, statement.position)}"
        case steps.Draw():
            count = values.amount(speaker, statement.count)
            piles = (
                groups.pile_name(speaker, it) for it in (statement.origin, statement.destination)
            )
            cards = f"{count.say('count')} {count.say('card|cards')}"
            return joined("draw", cards, "from {} to {}".format(*piles), count.tail)
        case steps.Shuffle():
            return f"shuffle {groups.pile_name(speaker, statement.pile)}"
        case steps.Remove():
            return f"remove {say(statement.entity)} from the game"
        case steps.Reset(kind=Expression() as kind):
            copy = "a copy of " if statement.is_copy else ""
            return f"turn {say(statement.entity)} into {copy}{say(kind)}"
        case steps.Reset():
            return f"reset {say(statement.entity)}"
        case steps.Reveal():
            shown = say(statement.entity)
            return f"reveal {shown}" + (f" to {say(statement.viewer)}" if statement.viewer else "")
        case steps.Conceal():
            return f"conceal {say(statement.entity)}"
        case steps.Resolve():
            part = "" if statement.moment.name == "play" else spaced(statement.moment.name)
            aimed = not values.is_zero(statement.target)
            card = say(statement.card, "possessive" if part else "")
            return joined("resolve", card, part, f"at {say(statement.target)}" if aimed else "")
        case steps.Strip():
            what = spaced(statement.effect.name) if statement.effect else "all given effects"
            return f"remove {what} from {say(statement.host)}"
        case steps.GiveCopies(moment=moment) if moment:
            whose = say(values.without_kind(statement.original))
            return f"give {say(statement.host)} the {moment.name} effects of {whose}"
        case steps.GiveCopies():
            what = "printed rules" if statement.printed else "given effects"
            original = values.without_kind(statement.original)
            if wording := lexicon.get("copy", "rules" if statement.printed else "effects"):
                host, source = (groups.noun(speaker, it) for it in (statement.host, original))
                return wording.fill({"it": host, "original": source})
            return f"give {say(statement.host)} the {what} of {say(original)}"
        case steps.Cancel():
            wording = lexicon.get("cancel", speaker.event)
            return (
                wording.fill(event_fillers(speaker, [*speaker.payload]))
                if wording
                else "prevent it"
            )
        case steps.Stop():
            wording = lexicon.get("stop", "")
            if wording and (wording.text or not speaker.says_stop):
                return wording.text
            return "stop"
        case steps.StopRepeating():
            return "stop repeating"
        case steps.Expire():
            return "end this effect"
        case steps.ExpireThisTurn():
            return "end all effects that last this turn"
        case steps.EndGame():
            winners = groups.noun(speaker, statement.winners)
            if winners.fixed == "nobody":
                return "the game is a draw"
            return f"{winners.say('subject')} {winners.say('wins|win')} the game"
        case steps.Act():
            return _decided(speaker, statement, "take", Words("an action"))
        case steps.ChooseNumber():
            ends = (
                values.amount(speaker, it).whole() for it in (statement.lowest, statement.highest)
            )
            number = Words("a number from {} to {}".format(*ends))
            return _decided(speaker, statement, "choose", number)
        case steps.ChooseMembers():
            return _chosen(speaker, statement)
        case steps.Refresh():
            return ""
    return marks.plain(statement.span.text.strip())


def _filled(wording: Wording, fillers: dict[str, Filler]) -> str:
    text = wording.fill(fillers)
    amounts = [it for name, it in fillers.items() if name in wording.placeholders]
    return text and joined(text, *(it.tail for it in amounts if isinstance(it, Amount)))


def performed(
    speaker: Speaker, statement: steps.Perform, times: Amount | None = None, sort: str = "verb"
) -> str:
    """`times` counts the card that it names; see `can_count`."""
    pattern = pattern_of(statement.verb.slots)
    me, *arguments = (values.filler(speaker, it) for it in statement.arguments)
    for value, filler in zip(statement.arguments[1:], arguments, strict=True):
        if isinstance(filler, Amount) and _is_full(speaker, value, statement.arguments[1:]):
            filler.traits.add("full")
    wording = speaker.lexicon.get(sort, pattern) or speaker.lexicon.get("verb", pattern)
    if wording:
        fillers = {"self": me, **dict(zip(wording.slots, arguments, strict=True))}
        for name, filler in fillers.items():
            if times and isinstance(filler, Noun) and f"{{{name}:counted}}" in wording.text:
                filler.count = times
        text = _filled(wording, fillers)
    else:
        text = _unworded(speaker, statement, arguments)
    if statement.into and statement.into.type.is_reference:
        result = speaker.meanings[statement.into] = Noun(speaker, quantity="one", known=True)
        speaker.last = result
        named = [it.archetype for it in statement.arguments if isinstance(it, KindValue)]
        result.name = marks.plain(named[0].title) if len(named) == 1 else ""
    elif statement.into and (called := speaker.lexicon.get("result", pattern)) and called.text:
        speaker.results[statement.into] = called.text
    return text


def _is_full(speaker: Speaker, amount: Expression, arguments: list[Expression]) -> bool:
    """Whether it is the most that a pool of another of the arguments holds."""
    return (
        isinstance(amount, FieldValue)
        and any(it.maximum is amount.field for it in speaker.lexicon.catalogue.fields.values())
        and any(amount.subject is (it.member if isinstance(it, Only) else it) for it in arguments)
    )


def _unworded(speaker: Speaker, statement: steps.Perform, arguments: list[Filler]) -> str:
    words: list[str] = []
    remaining = iter(arguments)
    for slot in statement.verb.slots:
        filler = next(remaining) if slot.variable else None
        if not (slot.optional and filler is speaker.you):
            words += [word.replace("_", " ") for word in slot.words]
            if filler:
                words.append(filler.whole() if isinstance(filler, Amount) else filler.say())
    return joined(*words)


def can_count(speaker: Speaker, statement: steps.Statement) -> bool:
    """Whether doing it several times can be worded as doing it to several cards."""
    if not isinstance(statement, steps.Perform):
        return isinstance(statement, steps.Make) and not statement.is_copy
    wording = speaker.lexicon.get("verb", pattern_of(statement.verb.slots))
    named = any(isinstance(it, Variable) for it in statement.arguments[1:])
    return wording is not None and ":counted}" in wording.text and not named


def made_in(speaker: Speaker, statement: steps.Make, times: Amount | None = None) -> str:
    original = groups.noun(speaker, statement.original)
    original.count = times or original.count
    what = joined("a copy of" if statement.is_copy else "", original.say())
    where = _destination(speaker, statement.pile, statement.position) if statement.pile else ""
    if statement.into:
        made = Noun(speaker, quantity="all" if times else "one", known=True)
        speaker.meanings[statement.into] = speaker.last = made
    return joined("create", what, where.replace("into ", "in ", 1))


def _destination(speaker: Speaker, pile: Expression, position: Expression | None) -> str:
    name = groups.pile_name(speaker, pile)
    if position is None:
        return f"into {name}"
    if isinstance(position, Literal) and position.value == 0:
        return f"on top of {name}"
    return f"into {name} at position {values.amount(speaker, position).whole()}"


def event_fillers(
    speaker: Speaker, payload: list[Expression], event: str = ""
) -> dict[str, Filler]:
    fields = speaker.lexicon.catalogue.events[event or speaker.event].payload[2:]
    names = ["it", "source", *(it.name for it in fields)]
    pairs = zip(names, payload, strict=True)
    return {"self": speaker.me, **{name: values.filler(speaker, it) for name, it in pairs}}


def _raised(speaker: Speaker, statement: steps.Raise) -> str:
    lexicon, name = speaker.lexicon, statement.event.name
    fillers = event_fillers(speaker, statement.payload, name)
    if wording := lexicon.get("raise", name):
        return _filled(wording, fillers)
    amount = fillers.get("amount")
    if name == "Damaged" and isinstance(amount, Amount):
        if "computed" in amount.traits:
            return f"deal damage equal to {amount.say()} to {fillers['it'].say()}"
        return joined(f"deal {amount.say()} damage to {fillers['it'].say()}", amount.tail)
    subject = f"for {fillers['it'].say()}" if statement.needs_subject else ""
    details = [
        f"{spaced(key)} {it.whole() if isinstance(it, Amount) else it.say()}"
        for key, it in [*fillers.items()][3:]
    ]
    return joined("trigger", spaced(name), subject, f"({', '.join(details)})" if details else "")


def _set_field(speaker: Speaker, statement: steps.SetField) -> str:
    word, owner = _CHANGES[statement.operator], groups.noun(speaker, statement.subject)
    value = values.filler(speaker, statement.value)
    if wording := speaker.lexicon.get(word, statement.field.name):
        return _filled(wording, {"self": speaker.me, "it": owner, "amount": value})
    name = values.field_name(speaker, statement.field.name, owner)
    if word == "set" or not isinstance(value, Amount):
        whose = owner.say("possessive")
        return (
            f"set {whose} {name} to {value.whole() if isinstance(value, Amount) else value.say()}"
        )
    if owner is not speaker.you:
        word = f"{owner.say('subject')} {owner.say(f'{word}s|{word}')}"
    if "computed" in value.traits and "reported" not in value.traits:
        return f"{word} {name} equal to {value.say()}"
    return joined(word, value.say(), name, value.tail)


def _set_variable(speaker: Speaker, statement: steps.SetVariable) -> str:
    variable, value = statement.variable, statement.value
    if variable in speaker.payload and (
        wording := speaker.lexicon.get("set", f"{speaker.event}.{variable.name}")
    ):
        filler = values.filler(speaker, value)
        fillers = event_fillers(speaker, [*speaker.payload])
        return _filled(wording, {**fillers, "value": filler, "amount": filler})
    name = "target" if variable.slot == 0 else spaced(variable.name)
    if (
        isinstance(value, Operation)
        and value.left is variable
        and value.operator in ("+", "-", "*")
    ):
        word = {"+": "increase", "-": "reduce", "*": "multiply"}[value.operator]
        return f"{word} the {name} by {values.amount(speaker, value.right).whole()}"
    return f"change the {name} to {said(speaker, value)}"


def said(speaker: Speaker, value: Expression) -> str:
    filler = values.filler(speaker, value)
    return filler.whole() if isinstance(filler, Amount) else filler.say()


def _decided(speaker: Speaker, statement: steps.Decision, verb: str, answer: Filler) -> str:
    decider = groups.noun(speaker, statement.decider)
    if wording := speaker.lexicon.get("question", statement.prompt):
        return wording.fill({"self": speaker.me, "it": answer, "player": decider})
    what = answer.say()
    if decider is speaker.you:
        return f"{verb} {what}"
    last = speaker.last
    text = f"{decider.say('subject')} {decider.say(f'{verb}s|{verb}')} {what}"
    speaker.last = last
    return text


def _chosen(speaker: Speaker, statement: steps.ChooseMembers) -> str:
    chosen = groups.one_of(groups.noun(speaker, statement.group))
    most, fewest = statement.most, statement.fewest
    optional = values.is_zero(fewest)
    is_one = isinstance(most, Literal) and most.value == 1
    if is_one and speaker.lexicon.get("question", statement.prompt):
        # It is described where it is first mentioned, which a silent question leaves to its use.
        speaker.meanings[statement.into] = chosen
        return _decided(speaker, statement, "choose", chosen)
    if is_one:
        what = joined(chosen.say(), "(or none)" if optional else "")
    elif isinstance(most, Literal) and most.value == limits.LARGEST_NUMBER:
        chosen.quantity = "all"
        what = f"any number of {chosen.say().removeprefix('all ')}"
    else:
        chosen.count = values.amount(speaker, most)
        what = joined("up to" if optional else "", chosen.say())
    speaker.meanings[statement.into] = chosen
    what = joined(what, "unseen" if statement.blindly else "")
    return _decided(speaker, statement, "choose", Words(what))
