"""Reads and checks `wording` declarations, and the texts that archetypes carry."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable
from functools import partial
from typing import TYPE_CHECKING

from cardwright.language.cursor import Cursor, refuse_children
from cardwright.language.diagnostics import Span, nearest, problem, suggestion
from cardwright.language.lexer import Token, TokenKind
from cardwright.language.model import Catalogue, Slot
from cardwright.language.titles import spaced
from cardwright.language.vocabulary import Vocabulary
from cardwright.language.wording import marks
from cardwright.language.wording.templates import PLACEHOLDER, Case, Wording, pattern_of

if TYPE_CHECKING:
    from cardwright.language.declarations import Declarer

#: Each sort: what its names must be, and the placeholders that its texts always have.
_SORTS = {
    "verb": ("verb", "self"),
    "cost": ("verb", "self"),
    "phrase": ("phrase", ""),
    "define": ("definition", "self"),
    "result": ("verb", ""),
    "tally": ("verb", "self it"),
    "property": ("property", "self it"),
    "adjective": ("adjective or tag", "self"),
    "is": ("adjective or tag", "self it"),
    "noun": ("tag", ""),
    "keyword": ("tag", ""),
    "tag": ("tag or family", ""),
    "pile": ("pile", ""),
    "option": ("option", ""),
    "field": ("field", "it"),
    "each": ("field", "it"),
    "with": ("field", "amount"),
    "base": ("field", "self amount"),
    "rating": ("field", "self amount"),
    "change": ("field", "it amount"),
    "modify": ("field or tag or family", "self it amount"),
    "give": ("field or tag or family", "self it amount"),
    "gain": ("field", "self it amount"),
    "lose": ("field", "self it amount"),
    "set": ("field", "self it amount"),
    "after": ("event", "self it source"),
    "before": ("event", "self it source"),
    "raise": ("event", "self it source"),
    "cancel": ("event", "self it source"),
    "on": ("moment", "self effect costs"),
    "effect": ("effect", "self it"),
    "ability": ("ability", "self effect costs"),
    "template": ("template", "self text"),
    "mention": ("tag", "name title s adjectives"),
    "archetype": ("card", ""),
    "question": ("question", "self it player"),
    "copy": ("sort of copy", "it original"),
    "stop": ("", ""),
    "require": ("", ""),
}
_PHRASES = (
    "self target friendly enemy holder elsewhere this_turn while bonus gaining having being and"
)
_PATTERNED = ("verb", "cost", "define", "result", "tally")
#: A symbol in a text, as in `{{T}}`.
_ESCAPED = re.compile(r"\{\{([^{}]*)\}\}")
_ONLY_SILENT = ("tag", "archetype", "require")
_FORMS = (
    *marks.NUMBER_FORMS,
    *"possessive subject bare many one all from whole counted numbered original".split(),
)
_TEXT_FORMS = ("sentences", "once")
_TRAITS = (
    *"self holder friendly enemy other target unrestricted plural random".split(),
    *"computed reported labelled player anything made fresh full one tallied paid".split(),
)


def declare(declarer: Declarer, cursor: Cursor) -> None:
    """`wording SORT NAME... ("TEXT" | silent)`, over any lines `when ... ("TEXT" | silent)`."""
    sort = cursor.word("what is worded, such as `verb`")
    if sort.text not in _SORTS:
        hint = suggestion(sort.text, _SORTS)
        raise problem("unknown-name", f"`{sort.text}` cannot be worded", sort.span, hint)
    start = cursor.position
    slots: list[str] = []
    if not _SORTS[sort.text][0]:
        heads = [(sort, "")]
    elif sort.text == "question":
        heads = [(cursor.token, cursor.string("the question"))]
    elif sort.text in _PATTERNED:
        first = cursor.token
        pattern, slots = _pattern(cursor)
        heads = [(first, pattern)]
    else:
        heads = [_head(cursor, sort.text)]
        while not _at_text(cursor):
            heads.append(_head(cursor, sort.text))
    span = cursor.span_from(start)
    for name, head in heads:
        key = declarer.claim("wording", name, f"{sort.text} {head}".strip())
        rest = Cursor(cursor.line, cursor.position)
        place = span if len(heads) == 1 else name.span
        declarer.texts[key] = partial(
            _read, declarer.vocabulary, rest, sort.text, head, slots, place
        )


def _at_text(cursor: Cursor) -> bool:
    return cursor.done or cursor.token.kind is TokenKind.STRING or cursor.at("silent", "")


def _pattern(cursor: Cursor) -> tuple[str, list[str]]:
    words, slots = [cursor.word("the first word of the phrase").text], []
    while not _at_text(cursor):
        if cursor.accept("("):
            slots.append(cursor.word("a name for the slot").text)
            cursor.expect(")")
            words.append("()")
        else:
            words.append(cursor.word("a word, or a text in double quotes").text)
    return " ".join(words), slots


def _head(cursor: Cursor, sort: str) -> tuple[Token, str]:
    """A name, with what may go around it: `enemy A`, `no A`, `A +`, `A and B` or `A.b`."""
    leading = {"noun": ("friendly", "enemy"), "give": ("no",), "modify": ("no",)}.get(sort, ())
    before = cursor.accept_one_of(leading)
    name = cursor.word("a name")
    head = f"{before} {name.text}" if before else name.text
    if sort in ("give", "modify") and (operator := cursor.accept_one_of(("+", "=", "*"))):
        head += f" {operator}"
    elif sort == "change" and cursor.accept("and"):
        head += f" and {cursor.word('a stat').text}"
        head += " =" if cursor.accept("=") else ""
    elif sort == "set" and cursor.accept("."):
        head += "." + cursor.word("one of the event's fields").text
    return name, head


def _read(
    vocabulary: Vocabulary, cursor: Cursor, sort: str, head: str, slots: list[str], span: Span
) -> None:
    slots = [] if sort == "result" else slots
    names = [*_SORTS[sort][1].split(), *slots, *_checked_head(vocabulary, sort, head, span)]
    if cursor.done and sort in ("noun", "keyword"):
        usual = Case(head.split()[-1] if sort == "noun" else spaced(head))
    elif sort in _ONLY_SILENT and not cursor.at("silent"):
        raise cursor.expected("`silent`", "a tag's words go in `wording noun` or `wording keyword`")
    else:
        usual = Case(_text(cursor, names))
    cases = []
    if not names:
        refuse_children(cursor.line)
    for line in cursor.line.children:
        with vocabulary.report:
            refuse_children(line)
            cases.append(_case(vocabulary, Cursor(line), names))
    vocabulary.catalogue.wordings[sort, head] = Wording((*cases, usual), tuple(slots))


def _checked_head(vocabulary: Vocabulary, sort: str, head: str, span: Span) -> list[str]:
    """The placeholders that come from the thing that is worded."""
    catalogue, what = vocabulary.catalogue, _SORTS[sort][0]
    if sort in _PATTERNED:
        _check_pattern(vocabulary, sort, head, span)
    if sort == "question":
        _check_name(vocabulary, head, what, vocabulary.prompts, span)
    if sort in (*_PATTERNED, "question") or not what:
        return list(catalogue.fields) if sort == "tally" else []
    words = re.findall(r"\w+", head)
    # A leading word such as `enemy`, or the `and` of a pair, is not a name.
    names = words if "." in head else words[::2] if sort == "change" else words[-1:]
    if "." in head:
        _check_name(vocabulary, names[0], "event", catalogue.events, span)
        fields = [it.name for it in catalogue.events[names[0]].payload]
        _check_name(vocabulary, names[1], "field of this event", fields, span)
        return ["source", "value", *fields[2:]]
    tables: dict[str, Collection[str]] = {
        "property": vocabulary.properties,
        "adjective": vocabulary.adjectives,
        "tag": catalogue.tags,
        "pile": catalogue.piles,
        "option": vocabulary.options,
        "field": catalogue.fields,
        "event": catalogue.events,
        "moment": catalogue.moments,
        "effect": vocabulary.effects,
        "ability": [*catalogue.abilities, *vocabulary.ability_templates],
        "family": catalogue.families,
        "phrase": _PHRASES.split(),
        "template": vocabulary.templates,
        "card": catalogue.archetypes,
        "sort of copy": ("rules", "effects"),
    }
    for name in names:
        known = [it for table in what.split(" or ") for it in tables[table]]
        _check_name(vocabulary, name, what, known, span)
    is_stat = names[0] in catalogue.fields and not catalogue.fields[names[0]].is_relation
    if sort in ("give", "modify") and is_stat != (head[-1] in "+=*"):
        hint = "a stat is followed by `+`, `=` or `*`, and a tag by nothing"
        raise problem("syntax", f"`{head}` is not a change", span, hint)
    if what == "event":
        return [it.name for it in catalogue.events[head].payload[2:]]
    if sort == "effect":
        return list(numbers_of(catalogue, head))
    if sort in ("template", "mention"):
        return list(catalogue.fields)
    return names if sort == "change" and len(names) > 1 else []


def _check_name(
    vocabulary: Vocabulary, name: str, what: str, known: Collection[str], span: Span
) -> None:
    if name not in known:
        token = Token(TokenKind.WORD, name, span.file, span.line, span.column, span.text)
        raise vocabulary.unknown(token, what, list(known))


def _check_pattern(vocabulary: Vocabulary, sort: str, head: str, span: Span) -> None:
    all_slots: list[list[Slot]] = (
        [verb.slots for verbs in vocabulary.verbs.values() for verb in verbs]
        if sort != "define"
        else [phrase.slots for phrases in vocabulary.phrases.values() for phrase in phrases]
    )
    first = head.split()[0]
    if first in vocabulary.broken or any(
        slots[0].words[0] == first and pattern_of(slots) == head for slots in all_slots
    ):
        return
    known = {pattern_of(slots): slots for slots in all_slots}
    alike = [it for it in known if it.split()[0] == first]
    hint = "write its words, with a name in brackets for each slot"
    if close := nearest(head, alike, cutoff=0) or nearest(head, known):
        for slot in known[close]:
            close = close.replace("()", f"({slot.variable.name})", 1) if slot.variable else close
        hint = f"did you mean `{close}`?"
    raise problem("unknown-name", f"no {_SORTS[sort][0]} is written like this", span, hint)


def _case(vocabulary: Vocabulary, cursor: Cursor, names: list[str]) -> Case:
    """`when NAME is TRAIT... [and NAME is TRAIT...]`, and its text."""
    catalogue = vocabulary.catalogue
    tables = (_TRAITS, catalogue.tags, vocabulary.phrases, catalogue.piles)
    known = [it for table in (*tables, catalogue.events, catalogue.moments) for it in table]
    needs: dict[str, frozenset[str]] = {}
    cursor.expect("when")
    while not needs or cursor.accept("and"):
        name = cursor.word("a placeholder")
        _check_placeholder(name.text, names, name.span)
        cursor.expect("is")
        traits = [cursor.word("a trait")]
        while not (_at_text(cursor) or cursor.at("and")):
            traits.append(cursor.word("a trait"))
        for trait in traits:
            _check_name(vocabulary, trait.text, "trait", known, trait.span)
        needs[name.text] = needs.get(name.text, frozenset()) | {it.text for it in traits}
    return Case(_text(cursor, names), needs)


def _text(cursor: Cursor, names: Collection[str]) -> str:
    token = cursor.token
    if not cursor.accept("silent"):
        cursor.string("`silent`, or a text")
    cursor.finish()
    return checked_text(token, names) if token.kind is TokenKind.STRING else ""


def checked_text(token: Token, names: Collection[str]) -> str:
    text = _ESCAPED.sub(rf"{marks.BRACES[0]}\1{marks.BRACES[1]}", token.unquoted)
    for found in PLACEHOLDER.finditer(text):
        column = token.column + 1 + found.start()
        span = Span(token.file, token.line, column, len(found[0]), token.line_text)
        _check_placeholder(found[1], names, span)
        form = found[2]
        if form is not None and form not in (*_FORMS, *_TEXT_FORMS) and not re.search("[|/]", form):
            hint = suggestion(form, (*_FORMS, *_TEXT_FORMS))
            raise problem("unknown-name", f"unknown form `{form}`", span, hint)
    if re.search("[{}]", PLACEHOLDER.sub("", text)):
        hint = "write a placeholder as `{name}` or `{name:form}`"
        raise problem("syntax", "a brace in this text has no partner", token.span, hint)
    return marks.plain(text)


def _check_placeholder(name: str, names: Collection[str], span: Span) -> None:
    if name not in names:
        hint = suggestion(name, names) or "this text has no placeholders"
        raise problem("unknown-name", f"unknown placeholder `{name}`", span, hint)


def numbers_of(catalogue: Catalogue, owner: str) -> dict[str, int]:
    """The index of each of a card's or effect's settings, by its short name."""
    return catalogue.numbers.get(owner, {})


def check_texts(vocabulary: Vocabulary, wordings: Iterable[Callable[[], object]]) -> None:
    catalogue = vocabulary.catalogue
    for read in wordings:
        with vocabulary.report:
            read()
    for card, token in vocabulary.own_texts.items():
        if card.name and token.kind is TokenKind.STRING:
            with vocabulary.report:
                card.text = checked_text(token, numbers_of(catalogue, card.name))
