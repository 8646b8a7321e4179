"""What a word at a cursor means, and what might be typed there."""

import re
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from cardwright.language.bare_names import ATTRIBUTES
from cardwright.language.cells import Cell
from cardwright.language.diagnostics import Report, Span
from cardwright.language.lexer import Line, TokenKind
from cardwright.language.model import Archetype, Catalogue
from cardwright.language.packs import PACK_FILE, locate, shipped_packs
from cardwright.language.sources import is_folder
from cardwright.language.titles import folded
from cardwright.language.wording import marks
from cardwright.language.wording.cards import Printer
from cardwright.tools.editing import words
from cardwright.tools.editing.formatting import is_play
from cardwright.tools.editing.names import Name, Outline
from cardwright.tools.editing.project import CheckedGame
from cardwright.tools.files import raw_lines

_FIELDS = ("stat", "pool", "counter", "link")
#: What must follow a line's first word.
_FOLLOWS = {
    **dict.fromkeys(("after", "before", "raise", "turn"), ("event",)),
    "on": ("moment",),
    "has": ("effect",),
    "grants": ("ability",),
    "tags": ("tag",),
    "mark": ("tag", "family"),
    "unmark": ("tag", "family"),
    "base": (*_FIELDS, "local"),
    "full": ("pool",),
    "pools": ("pool",),
}
_LISTS = ("has", "grants", "tags", "full", "pools")
#: Text that ends neither inside quotes nor in a comment.
_CODE = re.compile(r'(?:[^"\u201c\u201e#]|["\u201c\u201e][^"\u201c\u201d]*["\u201c\u201d])*')


@dataclass(frozen=True, slots=True)
class Place:
    """A cursor. Its line and column count as a span's do."""

    outline: Outline
    game: CheckedGame | None
    line: int
    column: int

    @property
    def declared(self) -> list[Name]:
        return self.game.names(self.outline) if self.game else self.outline.names


def definitions(place: Place) -> list[Span]:
    found = place.outline.token_at(place.line, place.column)
    if not found:
        return []
    line, index = found
    if index == 1 and line.first in ("use", "catalog", "sheet"):
        written = line.tokens[1].unquoted.replace("\\", "/")
        folder = Path(place.outline.source.name).parent
        with Report():
            path = folder / written if line.first == "sheet" else locate(written, folder)
            return [Span(str(path / PACK_FILE if is_folder(path) else path), length=0)]
        return []
    return [_in_a_file(name.span, place.game) for name in _meanings(place, line, index)]


def hover(place: Place) -> tuple[Span, str] | None:
    """The word, and Markdown about it."""
    found = place.outline.token_at(place.line, place.column)
    if not found:
        return None
    is_stale = bool(place.game and place.game.errors)
    catalogue = place.game.sound.catalogue if place.game and place.game.sound else None
    parts = []
    for name in _meanings(place, *found):
        card = catalogue.archetypes.get(name.text) if catalogue and name.sort == "card" else None
        if catalogue and card:
            parts += _card(catalogue, card)
            parts += ["*As it was before the rules had errors.*"] if is_stale else []
        elif not Cell.at(name.span.file):
            parts.append(f"```cardwright\n{name.span.text.strip()}\n```")
        parts.append(_escaped(name.about))
    line, index = found
    return (line.tokens[index].span, "\n\n".join(filter(None, parts))) if parts else None


def completions(place: Place) -> dict[str, str]:
    """Each word with its sort. The editor narrows them down by what has been typed of one."""
    before = place.outline.texts[place.line - 1][: place.column - 1]
    if not _CODE.fullmatch(before) or "from content:" in before:
        return {}
    before = re.sub(r"\w+$", "", before[-1000:])
    typed = before.split()
    in_play = is_play(place.outline.source.name)
    if not before:
        return dict.fromkeys(words.PLAY_HEADINGS if in_play else words.DECLARATIONS, "keyword")
    if typed in (["use"], ["catalog"]):
        return dict.fromkeys(shipped_packs(), "pack")
    names = [*place.outline.locals_at(place.line, len(before) + 1), *place.declared]
    catalogue = place.game.sound.catalogue if place.game and place.game.sound else None
    # The engine declares some of these itself.
    built_in = {
        **dict.fromkeys(catalogue.events if catalogue else (), "event"),
        "start": "moment",
        "Muted": "tag",
    }

    def of(*sorts: str) -> dict[str, str]:
        known = [*((it.text, it.sort) for it in names), *built_in.items()]
        return {text: sort for text, sort in reversed(known) if not sorts or sort in sorts}

    if not typed:
        starters = [*words.STATEMENTS, *(words.STEPS if in_play else words.MEMBERS)]
        return dict.fromkeys(starters, "keyword") | of("verb")
    if re.search(r"\bevent\.$", before):
        events = catalogue.events.values() if catalogue else ()
        return {it.name: "attribute" for event in events for it in event.payload}
    if before.endswith("."):
        return dict.fromkeys(ATTRIBUTES, "attribute") | of(*_FIELDS, "pile", "definition")
    if before[0].isspace() and typed[0] in _FOLLOWS and (len(typed) == 1 or typed[0] in _LISTS):
        return of(*_FOLLOWS[typed[0]])
    if typed[-1] == "from" and "archetype" in typed[:3]:
        return of("template", "card")
    seats = range(catalogue.most_players if catalogue and in_play else 0)
    players = {f"player{seat}": "local" for seat in seats}
    return dict.fromkeys([*words.CONNECTIVES, *words.VALUES], "keyword") | players | of()


def _meanings(place: Place, line: Line, index: int) -> list[Name]:
    token = line.tokens[index]
    previous = line.tokens[index - 1].text if index else ""
    declared = place.declared
    if here := [it for it in declared if it.span.text == token.line_text and _same(it, token.span)]:
        return here[:1]
    if previous != "." and index:
        for name in place.outline.locals_at(place.line, place.column):
            if name.text == token.text:
                return [name]
    named = [it for it in declared if it.text == token.text]
    if not index:
        return [it for it in named if it.sort == "verb"]
    wanted = _FOLLOWS.get(line.first, ()) if index == 1 or line.first in _LISTS else ()
    if previous == "from" and line.first in ("archetype", "template", "override", "sheet"):
        wanted = ("template", "card")
    named = [it for it in named if it.sort in wanted] or named
    if not named and (token.kind is TokenKind.STRING or token.text[0].isupper()):
        printed = folded(token.unquoted)
        named = [it for it in declared if it.title and folded(it.title) == printed]
    # Only verbs and definitions share a first word; of the others, an override hides the rest.
    shown = {
        (it.sort, it.span if it.sort in ("verb", "definition") else None): it for it in named[::-1]
    }
    return list(shown.values())[::-1]


def _same(name: Name, span: Span) -> bool:
    return (name.span.line, name.span.column) == (span.line, span.column)


def _in_a_file(span: Span, game: CheckedGame | None) -> Span:
    cell = Cell.at(span.file)
    if not cell:
        return span
    for grid in game.sound.grids if game and game.sound else ():
        if grid.sheet == cell.sheet and grid.file:
            # A row takes as many lines as its cells do.
            record = next(islice(grid.file.records(grid.separator), cell.row - 1, None))
            return Span(cell.sheet, len(raw_lines(grid.file.text[: record[0].start])), length=0)
    return Span(cell.sheet, length=0)


def _card(catalogue: Catalogue, card: Archetype) -> list[str]:
    printer, values = Printer(catalogue), [it.value for it in catalogue.settings]
    fields = printer.fields(card).items()
    numbers = ", ".join(f"{name} {marks.value_of(value, values)}" for name, value in fields)
    tags = " ".join(tag.name for tag in dict.fromkeys(card.tags))
    return [
        f"**{_escaped(card.title)}**",
        _escaped(" \u00b7 ".join(filter(None, (tags, numbers)))),
        _escaped(marks.filled(printer.text(card), values)),
        f"*{_escaped(card.flavour.strip())}*" if card.flavour.strip() else "",
    ]


def _escaped(text: str) -> str:
    """Users' text stays text in Markdown."""
    return re.sub(r"[\\`*_\[\]<>#|~&]", r"\\\g<0>", text)
