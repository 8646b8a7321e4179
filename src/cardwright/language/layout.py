"""`layout` blocks: how a table shows the game, and its clocks. They change no rule."""

import re
from collections.abc import Mapping
from functools import partial
from typing import Any

from cardwright.language import layout_hints as hints
from cardwright.language.cursor import Cursor, children_of, refuse_children
from cardwright.language.declarations import Declarer
from cardwright.language.diagnostics import Problem, Span, problem, suggestion
from cardwright.language.layout_clauses import CLAUSES, ClauseReader
from cardwright.language.lexer import Line
from cardwright.language.model import Type

#: For each sort of line that names things, its hint and the layout's list of those.
_SORTS: dict[str, tuple[type[hints.Hint], str]] = {
    "pile": (hints.PileHint, "piles"),
    "field": (hints.FieldHint, "fields"),
    "tag": (hints.TagHint, "tags"),
    "face": (hints.FaceHint, "faces"),
    "event": (hints.EventHint, "events"),
    "ability": (hints.AbilityHint, "abilities"),
    "question": (hints.QuestionHint, "questions"),
    "clock": (hints.ClockHint, "clocks"),
}
_WORDS = (*_SORTS, "title", "about", "colour", "color", "glow", "reason")
_GAP = re.compile(r"\{([^{}]*)\}|[{}]")


class LayoutDeclarer:
    def __init__(self, declarer: Declarer, rules: list[Line]) -> None:
        self.rules = rules
        self.declarer, self.vocabulary = declarer, declarer.vocabulary
        self.catalogue = declarer.catalogue
        self.layout = self.catalogue.layout
        #: Where each thing was last described.
        self.said: dict[tuple[object, ...], Span] = {}
        self.overriding = False

    def declare(self, cursor: Cursor) -> None:
        """It is read last, when every reason and question is known."""
        cursor.finish()
        read = partial(self.block, children_of(cursor.line), self.declarer.overriding)
        self.declarer.texts["layout", str(cursor.line.span)] = read

    def block(self, lines: list[Line], overriding: bool) -> None:
        self.overriding = overriding
        for line in lines:
            with self.vocabulary.report:
                self.line(Cursor(line))
                refuse_children(line)

    def line(self, cursor: Cursor) -> None:
        word, span = cursor.token.text, cursor.line.span
        if word not in _WORDS:
            message = f"`{word}` does not start a line of a layout"
            hint = "write `field`" if word in ("stat", "pool", "counter") else ""
            raise problem("syntax", message, cursor.token.span, hint or suggestion(word, _WORDS))
        cursor.take()
        reader = ClauseReader(self.vocabulary, cursor, CLAUSES.get(word, ()), self.rules)
        if word in _SORTS:
            names = self.subjects(word, reader)
            values = self.clauses(word, reader)
            for name in names:
                self.add(word, _SORTS[word][0](name, **values), span)
        elif word == "reason":
            reasons, text = reader.reasons(), reader.text()
            for reason in reasons:
                self.claim(("reason", reason), span)
                self.layout.reasons[reason] = text
        else:
            word = "colour" if word == "color" else word
            glowing = {**reader.numbers(), **self.catalogue.tags}
            read = reader.colour if word == "colour" else reader.text
            setattr(self.layout, word, reader.name(glowing, "field") if word == "glow" else read())
            self.claim((word,), span)
        cursor.finish()

    def subjects(self, sort: str, reader: ClauseReader) -> tuple[str, ...]:
        catalogue = self.catalogue
        if sort == "question":
            return reader.prompts()
        if sort == "clock":
            return (reader.name({**reader.numbers(), **reader.number_options()}, "field"),)
        tables: dict[str, Mapping[str, object]] = {
            "pile": catalogue.piles,
            "field": catalogue.fields,
            "tag": {**catalogue.tags, **catalogue.families},
            "face": {**catalogue.tags, **catalogue.archetypes},
            "event": catalogue.events,
            "ability": catalogue.abilities,
        }
        names = reader.names(tables[sort], "tag or card" if sort == "face" else sort)
        families = catalogue.families if sort == "tag" else {}
        members = {name: [tag.name for tag in it.tags] for name, it in families.items()}
        return tuple(each for name in names for each in members.get(name, [name]))

    def clauses(self, sort: str, reader: ClauseReader) -> dict[str, Any]:
        cursor, known = reader.cursor, CLAUSES[sort]
        values: dict[str, Any] = {}
        while not cursor.done:
            token = cursor.token
            opener = next((it for it in known if cursor.accept(*it.split())), None)
            if not opener:
                hint = f"a `{sort}` line takes: {', '.join(it for it in known if it != 'color')}"
                raise problem("syntax", f"unexpected `{token.text}`", token.span, hint)
            read = known[opener](reader)
            if read.keys() & values.keys():
                message = f"`{opener}` says again what this line has said"
                raise problem("duplicate", message, token.span, "keep one of the two")
            values |= read
        return values

    def claim(self, key: tuple[object, ...], span: Span) -> None:
        """Of two overrides, the later wins: files come after those that they use."""
        if key in self.said and not self.overriding:
            what = " ".join(it for it in key[:2] if isinstance(it, str))
            message = f"the layout has `{what}` already, at {self.said[key]}"
            hint = "join the two lines, or put this one under `override layout`"
            raise problem("duplicate", message, span, hint)
        self.said[key] = span

    def add(self, sort: str, hint: hints.Hint, span: Span) -> None:
        match hint:
            case hints.EventHint():
                try:
                    self.check_event(hint, span)
                except Problem:
                    if not self.is_overridden_later(hint.name, span):
                        raise
                    return
            case hints.FieldHint():
                self.check_field(hint, span)
            case hints.ClockHint():
                self.check_clock(hint, span)
            case hints.QuestionHint():
                self.check_question(hint, span)
        self.claim((sort, *_identity(hint)), span)
        listed: list[hints.Hint] = getattr(self.layout, _SORTS[sort][1])
        places = [n for n, it in enumerate(listed) if _identity(it) == _identity(hint)]
        place = places[0] if places else len(listed)
        listed[place : place + 1] = [hint]

    def is_overridden_later(self, event: str, span: Span) -> bool:
        """Its hint was written for the values that it had before."""
        files = [it.span.file for it in self.rules]
        return any(
            [it.text for it in line.tokens[:3]] == ["override", "event", event]
            and files.index(line.span.file) > files.index(span.file)
            for line in self.rules
        )

    def check_event(self, hint: hints.EventHint, span: Span) -> None:
        payload = self.catalogue.events[hint.name].payload
        numbers = [it.name for it in payload if it.type is Type.NUMBER]
        if hint.amount is None and hint.style in ("harm", "help") and numbers:
            hint.amount = numbers[0]
        if hint.amount is not None and hint.amount not in numbers:
            message = f"`{hint.name}` has no number `{hint.amount}`"
            advice = suggestion(hint.amount, numbers) or "leave out `by`"
            raise problem("unknown-name", message, span, advice)
        names = [it.name for it in payload]
        hint.text = hint.text.replace("{it}", "{subject}")
        for gap in _GAP.finditer(hint.text):
            if gap[1] not in names:
                message = f"`{gap[0]}` is not a value of `{hint.name}`"
                raise problem("unknown-name", message, span, suggestion(gap[1] or "", names))

    def check_field(self, hint: hints.FieldHint, span: Span) -> None:
        field = self.catalogue.fields[hint.name]
        per = field.per
        if field.role == "link" and (per != "entity" or hint.place not in ("", "badge")):
            message = f"`{hint.name}` is a link, which shows only as a badge on a card"
            raise problem("misplaced", message, span, "write `at badge`, for a link of each card")
        if per != "entity" and hint.place not in ("", "player" if per == "player" else "table"):
            advice = f"write `at {'player' if per == 'player' else 'table'}`"
            message = f"`{hint.name}` is kept per {per}, so it cannot show `at {hint.place}`"
            raise problem("misplaced", message, span, advice)

    def check_clock(self, hint: hints.ClockHint, span: Span) -> None:
        field = self.catalogue.fields.get(hint.name)
        if field and field.private:
            message = f"everyone sees a clock, but `{hint.name}` is private"
            raise problem("misplaced", message, span, "use a field that is not")
        if not hint.then:
            advice = f"add `then`, and an ability or one of: {', '.join(hints.TIMEOUT_WORDS)}"
            raise problem("syntax", "this clock does not say what a timeout does", span, advice)

    def check_question(self, hint: hints.QuestionHint, span: Span) -> None:
        wanted = {"position": "number", "several": "group"}.get(hint.style)
        asked = self.vocabulary.prompts.get(hint.name)
        if wanted and asked and wanted not in asked:
            what = "a number" if wanted == "number" else "several cards"
            message = f"`{hint.name}` does not ask for {what}"
            advice = "`places in` suits `choose N from A to B`, and `picks` a choice of a group"
            raise problem("wrong-type", message, span, advice)


def _identity(hint: hints.Hint) -> tuple[object, ...]:
    """What two lines must share for one to replace the other."""
    if isinstance(hint, hints.FieldHint):
        return hint.name, hint.place == "player", frozenset(hint.tags), frozenset(hint.piles)
    if isinstance(hint, hints.ClockHint):
        return (frozenset(hint.prompts),)
    return (hint.name,)
