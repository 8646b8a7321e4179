"""Makes an archetype of each row.

Its lines are put together from tokens, and never from text. So whatever a cell holds, it is one
name, one number or one text, or else lines under its own card.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial

from cardwright.language import limits
from cardwright.language.cursor import Cursor
from cardwright.language.declarations import Declarer
from cardwright.language.diagnostics import Problem, Span, problem, suggestion
from cardwright.language.lexer import Line, Token, TokenKind, lex
from cardwright.language.model import QUANTITY
from cardwright.language.packs import Bundle
from cardwright.language.rules import with_bodies
from cardwright.language.sheets import values
from cardwright.language.sheets.mapping import OPENERS, ROLES, TEXTS, Column, Mapping, read_mapping
from cardwright.language.sheets.rows import Row, card_rows, grids_of, identifier_of
from cardwright.language.sources import Source
from cardwright.language.state_declarations import ONE_LINERS
from cardwright.language.tabs import NEEDS_BLOCK
from cardwright.language.titles import folded
from cardwright.language.vocabulary import Template

_SYMBOLS = re.compile(r"(\{[\w/]+\})+")
#: A cell's lines lie under their card, and perhaps under their column's rule.
_CELL_DEPTH = limits.BLOCK_DEPTH - 2


class SheetDeclarer:
    def __init__(self, declarer: Declarer, bundle: Bundle) -> None:
        self.declarer, self.vocabulary = declarer, declarer.vocabulary
        self.catalogue, self.report = declarer.catalogue, declarer.vocabulary.report
        self.sheets = {it.name: it for it in bundle.sheets}
        self.left_out = set(bundle.rows_left_out)
        self.quantity: Token | None = None
        #: Whether some cards are missing, whose names would be reported wherever they are used.
        self.incomplete = False

    def declare(self, cursor: Cursor) -> None:
        was_incomplete, self.incomplete = self.incomplete, True
        mapping = read_mapping(cursor, self.report)
        if mapping.sheet not in self.sheets:
            hint = "put the path on the same line as `sheet`, in a rules file that is saved"
            raise problem("missing-file", "this sheet was not read", mapping.path.span, hint)
        grids = grids_of(mapping, self.sheets[mapping.sheet], self.report)
        self.incomplete = was_incomplete
        self.vocabulary.grids += grids
        if counting := mapping.column("quantity"):
            self.quantity = counting.words[0]
        cards: list[tuple[Row, Line]] = []
        for row in (it for grid in grids for it in card_rows(mapping, grid, self.report)):
            with self.report:
                name, span = identifier_of(mapping, row)
                if name not in self.left_out:
                    cards.append((row, self.declare_card(mapping, row, name, span)))
        # What a cell means depends on templates and tags, which may be declared further on.
        self.declarer.links.append(partial(self.complete, mapping, cards))

    def declare_quantity(self) -> None:
        if self.quantity and QUANTITY not in self.catalogue.fields:
            span = self.quantity.span
            words = ("stat", QUANTITY, "min", _token(TokenKind.NUMBER, "0", span), "live")
            ONE_LINERS["stat"](self.declarer, Cursor(_line(span, *words), 1))

    def declare_card(self, mapping: Mapping, row: Row, name: str, span: Span) -> Line:
        if earlier := self.declarer.claimed.get(("archetype", name)):
            message = f"`{name}` is already declared at {earlier.span}"
            raise problem("duplicate", message, span, "rename one, or give each an `id` column")
        naming = mapping.column("name")
        assert naming
        title = row.cell(naming.header)
        line = _line(span, "archetype", name)
        line.children.append(_line(title, "name", _string(" ".join(title.text.split()), title)))
        self.declarer.archetype(Cursor(line, 1))
        return line

    def complete(self, mapping: Mapping, cards: list[tuple[Row, Line]]) -> None:
        columns = sorted(mapping.columns, key=lambda it: it.role != "let")
        try:
            self.check_names(mapping)
        except Problem:
            for _, line in cards:
                line.broken = True
            raise
        for row, line in cards:
            line.broken = True
            with self.report:
                line.tokens[-1:-1] = self.origin(mapping, row)
                line.broken = False
            for column in columns:
                with self.report:
                    line.children += self.lines_for(column, row)

    def check_names(self, mapping: Mapping) -> None:
        """A fault of the block is reported once, and not for each row."""
        usual = mapping.template and self.template_called(mapping.template)
        templates = [usual] if usual else []
        if mapping.column("template"):
            templates = [*self.vocabulary.templates.values()]
        known = dict.fromkeys(key for it in templates for key in it.parameters)
        given = [it.words[0] for it in mapping.columns if it.role == "parameter"]
        for word in given:
            if word.text not in known:
                hint = suggestion(word.text, [*known, *ROLES])
                if word.text in self.catalogue.fields:
                    hint = f"write `base {word.text}`"
                message = f"`{word.text}` is neither a part of a card nor a template's parameter"
                raise problem("unknown-name", message, word.span, hint)
        if usual and mapping.template and not mapping.column("template"):
            for key, default in usual.parameters.items():
                if not default and key not in [it.text for it in given]:
                    raise _needs_column(mapping.template, key)

    def template_called(self, name: Token) -> Template:
        vocabulary = self.vocabulary
        if found := vocabulary.templates.get(name.text) or vocabulary.parents.get(name.text):
            return found
        raise vocabulary.unknown(name, "template", vocabulary.templates)

    def origin(self, mapping: Mapping, row: Row) -> list[Token]:
        """`from TEMPLATE(...)`"""
        name = mapping.template
        if choosing := mapping.column("template"):
            cell = row.cell(choosing.header)
            if not values.is_empty(cell.text):
                name = _word(self.template_names.get(folded(cell.text), cell.text), cell)
            elif not name:
                hint = "fill it in, or name the usual template in the rules, after `from`"
                raise problem("sheet", "this cell names no template", cell, hint)
        if not name:
            return []
        template = self.template_called(name)
        parameters = {it.words[0].text: it for it in mapping.columns if it.role == "parameter"}
        for key, default in template.parameters.items():
            if not default and key not in parameters:
                raise _needs_column(name, key)
        listed: list[Token] = []
        read = 0
        for key, column in parameters.items():
            with self.report:
                cell = row.cell(column.header)
                if argument := self.argument(name.text, template, key, cell):
                    listed += [_word("," if listed else "(", cell), _word(key, cell), argument]
                read += 1
        if read < len(parameters):
            raise Problem
        closing = [_word(")", name.span)] if listed else []
        return [_word("from", name.span), name, *listed, *closing]

    def argument(self, name: str, template: Template, key: str, cell: Span) -> Token | None:
        empty = values.is_empty(cell.text)
        if key not in template.parameters:
            if empty or re.fullmatch(r"0([.,]0*)?", cell.text):
                return None
            hint = f"empty the cell, or give the template a parameter `{key}`"
            raise problem("sheet", f"`{name}` takes no `{key}`", cell, hint)
        if empty:
            if not (default := template.parameters[key]):
                hint = f"fill it in, or give the template a default, as in `{key} = 0`"
                raise problem(
                    "sheet", f"this cell is empty, but `{name}` needs `{key}`", cell, hint
                )
            # The number is placed in its cell, which is where a tuning of it belongs.
            is_number = default.kind is TokenKind.NUMBER
            return _token(default.kind, default.text, cell) if is_number else None
        if _SYMBOLS.fullmatch(symbols := cell.text.replace(" ", "")):
            return _token(TokenKind.SYMBOLS, symbols, cell)
        is_word = cell.text[0].isalpha()
        if is_word and any(cell.text in it for it in self.name_tables):
            return _word(cell.text, cell)
        if is_word and (known := self.names.get(folded(cell.text))):
            return _word(known, cell)
        default = template.parameters[key]
        if is_word and not (default and default.kind is TokenKind.NUMBER):
            message = f"`{cell.text[:40]}` is neither a number nor a name in the rules"
            hint = suggestion(cell.text, self.names.values(), "write a whole number, or a name")
            raise problem("unknown-name", message, cell, hint)
        return _number(cell)

    def lines_for(self, column: Column, row: Row) -> Iterator[Line]:
        role = column.role
        if role in ("name", "id", "template", "parameter"):
            return
        cell = row.cell(column.header)
        empty = values.is_empty(cell.text)
        if role == "quantity":
            number = _token(TokenKind.NUMBER, "1", cell) if empty else _number(cell)
            if int(number.text) < 0:
                raise problem("sheet", "a quantity cannot be below 0", cell, "write 0 or more")
            yield _line(cell, "base", QUANTITY, number)
        elif empty:
            return
        elif role in TEXTS:
            yield _line(cell, role, _string(cell.text, cell))
        elif role == "tags":
            if tags := list(self.tags_in(cell)):
                yield _line(cell, "tags", *tags)
        elif role == "tag":
            if values.truth(cell):
                yield _line(cell, "tags", column.words[1])
        elif role == "base":
            yield _line(cell, "base", column.words[1], _number(cell))
        elif role == "let":
            yield _line(cell, "let", column.words[1], "=", _number(cell))
        elif lines := self.rules_in(cell, row.as_typed(column.header)):
            if role in OPENERS:
                # The rule starts in the cell, so that logs and coverage tell the cards apart.
                yield Line([_word(role, lines[0].span), *column.words[1:]], lines)
            else:
                yield from with_bodies(lines)

    def tags_in(self, cell: Span) -> Iterator[Token]:
        tags = self.catalogue.tags
        for piece in re.finditer(r"[^\s,;/|&+.][^,;/|&+.\n]*", cell.text):
            whole = piece[0].strip()
            words = [whole]
            if folded(whole) not in self.tag_names:
                apart = [it for it in whole.split() if folded(it)]
                words = apart if all(folded(it) in self.tag_names for it in apart) else words
            for word in words:
                name = word if word in tags else self.tag_names.get(folded(word), word)
                token = _word(name, replace(cell, column=piece.start() + 1))
                yield _word(self.vocabulary.find(tags, token, "tag").name, token.span)

    def rules_in(self, cell: Span, typed: str) -> list[Line]:
        texts = Source("", typed).lines()
        filled = [number for number, text in enumerate(texts) if text.strip()]
        # Nobody sees a space at the start of a cell, so the first line lines up with the rest.
        first = texts[filled[0]]
        margin = min(len(texts[it]) - len(texts[it].lstrip()) for it in filled)
        if NEEDS_BLOCK.match(first.lstrip()) and not texts[filled[:2][-1]][margin].isspace():
            # The rest are its block.
            margin = 0
        texts[filled[0]] = first[:margin] + first.lstrip()
        lines = lex(Source(cell.file, "\n".join(texts)), self.report)
        level = lines
        for _ in range(_CELL_DEPTH):
            level = [child for line in level for child in line.children]
        if level:
            message = f"a cell's blocks are nested more than {_CELL_DEPTH} deep"
            raise problem("limit", message, level[0].span, "move the inner part to a verb")
        return lines

    @cached_property
    def name_tables(self) -> Sequence[Iterable[str]]:
        """What a template may be given, apart from numbers."""
        catalogue, vocabulary = self.catalogue, self.vocabulary
        return (
            *(catalogue.tags, catalogue.archetypes, vocabulary.effects, catalogue.abilities),
            *(catalogue.piles, catalogue.fields, catalogue.events, catalogue.moments),
            *(catalogue.families, vocabulary.options, vocabulary.adjectives, ("yes", "no")),
        )

    @cached_property
    def names(self) -> dict[str, str]:
        titles = {folded(it.title): it.name for it in self.catalogue.archetypes.values()}
        return titles | _by_folded(name for table in self.name_tables for name in table)

    @cached_property
    def tag_names(self) -> dict[str, str]:
        return _by_folded(self.catalogue.tags)

    @cached_property
    def template_names(self) -> dict[str, str]:
        return _by_folded([*self.vocabulary.templates, *self.vocabulary.parents])


def _by_folded(names: Iterable[str]) -> dict[str, str]:
    return {folded(name): name for name in reversed(list(names))}


def _needs_column(template: Token, key: str) -> Problem:
    hint = f'add a line such as `column "{key.capitalize()}" is {key}`'
    message = f"`{template.text}` needs `{key}`, but no column gives it"
    return problem("sheet", message, template.span, hint)


def _token(kind: TokenKind, text: str, span: Span) -> Token:
    return Token(kind, text, span.file, span.line, span.column, span.text)


def _word(text: str, span: Span) -> Token:
    return _token(TokenKind.SYMBOL if text in "(),=" else TokenKind.WORD, text, span)


def _number(cell: Span) -> Token:
    return _token(TokenKind.NUMBER, str(values.whole_number(cell)), cell)


def _string(text: str, cell: Span) -> Token:
    return _token(TokenKind.STRING, f'"{text}"', cell)


def _line(span: Span, *words: str | Token) -> Line:
    tokens = [_word(it, span) if isinstance(it, str) else it for it in words]
    return Line([*tokens, _token(TokenKind.END, "", span)])
