"""The clauses that may follow a name in a `layout` block, in any order."""

import re
from collections.abc import Callable, Iterable, Mapping
from itertools import pairwise
from typing import Any

from cardwright.language.cursor import Cursor, refuse_repeat
from cardwright.language.diagnostics import problem, suggestion
from cardwright.language.layout_hints import TIMEOUT_WORDS
from cardwright.language.lexer import Line, TokenKind
from cardwright.language.vocabulary import Vocabulary

PILE_PLACES = ("front", "back", "hand", "side", "middle", "stage", "nowhere")
PILE_STYLES = ("row", "fan", "stack", "ring", "slots")
PILE_SIZES = ("card", "piece", "icon")
FIELD_PLACES = ("top left", "top right", "bottom left", "bottom right", "badge", "player", "table")
FIELD_STYLES = ("number", "pips")
TAG_STYLES = ("badge", "type", "frame", "veil", "shield", "wall", "ice", "mist", "sleep", "turned")
FACE_STYLES = ("plain", "pips", "portrait")
EVENT_STYLES = ("line", "harm", "help", "strike", "show", "banner")
ABILITY_STYLES = ("plain", "main", "automatic")
ICONS = (
    *"heart sword shield gem coin food star drop bolt skull lock spade diamond club crown".split(),
    *"spark sun moon leaf grass wave flame eye paw fang cross arrow cycle note".split(),
)
_LONGEST_SYMBOL = 12


class ClauseReader:
    """Reads the values of one line's clauses."""

    def __init__(
        self, vocabulary: Vocabulary, cursor: Cursor, openers: Iterable[str], rules: list[Line]
    ) -> None:
        self.vocabulary, self.catalogue, self.cursor = vocabulary, vocabulary.catalogue, cursor
        self.openers = {opener.split()[0] for opener in openers}
        self.rules = rules

    def written_after(self, word: str) -> list[str]:
        """Even in a body that is overridden: the pack that overrides it cannot edit this layout."""
        lines = list(self.rules)
        for line in lines:
            lines += line.children
        pairs = (pair for line in lines for pair in pairwise(line.tokens))
        return [token.unquoted for before, token in pairs if before.text == word]

    def one_of(self, choices: Iterable[str]) -> str:
        for choice in choices:
            if self.cursor.accept(*choice.split()):
                return choice
        hint = f"choose from: {', '.join(choices)}"
        raise self.cursor.expected("a word of the layout", hint)

    def name(self, table: Mapping[str, object], what: str) -> str:
        token = self.cursor.word(f"the {what}'s name")
        self.vocabulary.find(table, token, what)
        return token.text

    def names(self, table: Mapping[str, object], what: str) -> tuple[str, ...]:
        """One or more, up to the next clause."""
        found = [self.name(table, what)]
        while self.cursor.accept(",") or (
            self.cursor.token.kind is TokenKind.WORD and self.cursor.token.text not in self.openers
        ):
            refuse_repeat(self.cursor.token, found)
            found.append(self.name(table, what))
        return tuple(found)

    def numbers(self) -> Mapping[str, object]:
        return self.vocabulary.fields_of("stat", "pool", "counter")

    def text(self) -> str:
        return self.cursor.string("a text")

    def symbol(self) -> str:
        token, text = self.cursor.token, self.cursor.string("a symbol")
        if not 0 < len(text) <= _LONGEST_SYMBOL:
            message = f"a symbol has from 1 to {_LONGEST_SYMBOL} characters"
            raise problem("limit", message, token.span, "put longer text after `named`")
        return text

    def colour(self) -> str:
        token, text = self.cursor.token, self.cursor.string("a colour").strip().lower()
        if not re.fullmatch(r"#([0-9a-f]{3}){1,2}", text):
            hint = 'write it as `"#c0392b"` or `"#c33"`'
            raise problem("wrong-type", f"`{token.unquoted}` is not a colour", token.span, hint)
        return text if len(text) == 7 else "#" + "".join(digit * 2 for digit in text[1:])

    def value_names(self) -> dict[int, str]:
        names = {self.cursor.whole_number(): self.text()}
        while self.cursor.accept(","):
            span, value = self.cursor.token.span, self.cursor.whole_number()
            if value in names:
                raise problem("duplicate", f"{value} is listed twice", span, "keep one of them")
            names[value] = self.text()
        return names

    def prompt(self) -> str:
        token, text = self.cursor.token, self.cursor.string("a question")
        if text not in self.vocabulary.prompts and text not in self.written_after("asking"):
            hint = suggestion(text, self.vocabulary.prompts, "use the text after an `asking`")
            raise problem("unknown-name", f"no decision asks `{text}`", token.span, hint)
        return text

    def prompts(self) -> tuple[str, ...]:
        found = [self.prompt()]
        while self.cursor.accept(",") or self.cursor.token.kind is TokenKind.STRING:
            found.append(self.prompt())
        return tuple(found)

    def reasons(self) -> tuple[str, ...]:
        known = self.catalogue.reasons
        if any(it.kind is TokenKind.WORD and it.text not in known for it in self.cursor.tokens[1:]):
            known = [*known, *self.written_after("else")]
        return self.names(dict.fromkeys(known), "reason")

    def number_options(self) -> Mapping[str, object]:
        return {name: it for name, it in self.vocabulary.options.items() if not it.choices}

    def count(self) -> int | str:
        if self.cursor.token.kind is TokenKind.NUMBER:
            return int(self.cursor.take().text)
        return self.name(self.number_options(), "option")

    def picks(self) -> dict[str, Any]:
        if self.cursor.accept("any"):
            return {"style": "several"}
        if self.cursor.accept("up", "to"):
            return {"style": "several", "most": self.count()}
        count = self.count()
        return {"style": "several", "fewest": count, "most": count}

    def pile_style(self) -> dict[str, Any]:
        style = self.one_of(PILE_STYLES)
        if style != "slots":
            return {"style": style}
        self.cursor.expect("of")
        slots = self.name(self.catalogue.piles, "pile")
        self.cursor.expect("by")
        link = self.name(self.vocabulary.fields_of("link"), "link")
        return {"style": style, "slots": slots, "link": link}

    def timeout(self) -> tuple[str, ...]:
        known = {**self.catalogue.abilities, **dict.fromkeys(TIMEOUT_WORDS)}
        found = [self.name(known, "ability")]
        while self.cursor.accept("or"):
            refuse_repeat(self.cursor.token, found)
            found.append(self.name(known, "ability"))
        return tuple(found)


#: Reads what follows a clause's opening words, and gives the hint's attributes that it sets.
Clause = Callable[[ClauseReader], dict[str, Any]]


def _word(attribute: str, choices: tuple[str, ...]) -> Clause:
    return lambda it: {attribute: it.one_of(choices)}


_NAMED: dict[str, Clause] = {"named": lambda it: {"label": it.text()}}
_LOOK: dict[str, Clause] = {
    "icon": _word("icon", ICONS),
    "symbol": lambda it: {"symbol": it.symbol()},
    "colour": lambda it: {"colour": it.colour()},
    "color": lambda it: {"colour": it.colour()},
}

CLAUSES: dict[str, dict[str, Clause]] = {
    "pile": {
        "at": _word("place", PILE_PLACES),
        "as": ClauseReader.pile_style,
        "size": _word("size", PILE_SIZES),
        "counting": lambda it: {"counting": it.name(it.numbers(), "field")},
        "apart": lambda it: {"apart": it.name(it.catalogue.tags, "tag")},
        "sorted by": lambda it: {"sorted_by": it.names(it.numbers(), "field")},
        **_NAMED,
    },
    "field": {
        "at": _word("place", FIELD_PLACES),
        "as": _word("style", FIELD_STYLES),
        "out of": lambda it: {"out_of": it.name(it.numbers(), "field")},
        "for": lambda it: {"tags": it.names(it.catalogue.tags, "tag")},
        "in": lambda it: {"piles": it.names(it.catalogue.piles, "pile")},
        "always": lambda _: {"always": True},
        "calling": lambda it: {"names": it.value_names()},
        "about": lambda it: {"about": it.text()},
        **_NAMED,
        **_LOOK,
    },
    "tag": {
        "as": _word("style", TAG_STYLES),
        "about": lambda it: {"about": it.text()},
        **_NAMED,
        **_LOOK,
    },
    "face": {"as": _word("style", FACE_STYLES), **_LOOK},
    "event": {
        "as": _word("style", EVENT_STYLES),
        "by": lambda it: {"amount": it.cursor.word("one of the event's numbers").text},
        "saying": lambda it: {"text": it.text()},
    },
    "ability": {"as": _word("style", ABILITY_STYLES), **_NAMED},
    "question": {
        "places in": lambda it: {"style": "position", "pile": it.name(it.catalogue.piles, "pile")},
        "picks": ClauseReader.picks,
        "simultaneous": lambda _: {"simultaneous": True},
        "otherwise": lambda it: {"otherwise": it.text()},
        **_NAMED,
    },
    "clock": {
        "each": _word("each", ("decision", "turn", "game")),
        "for": lambda it: {"prompts": it.prompts()},
        "then": lambda it: {"then": it.timeout()},
    },
}
