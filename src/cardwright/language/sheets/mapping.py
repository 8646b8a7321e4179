"""A `sheet` block: which file, and what each of its columns is."""

from dataclasses import dataclass, field

from cardwright.language.cursor import Cursor, children_of, refuse_children
from cardwright.language.diagnostics import Problem, Report, problem, suggestion
from cardwright.language.lexer import Token
from cardwright.language.sheets.files import sheet_name
from cardwright.language.sheets.values import plain

TEXTS = ("text", "flavour", "art")
#: The column holds the statements under a rule that starts with one of these.
OPENERS = ("on", "after", "before")
_SINGLE = ("name", "id", "template", "quantity", *TEXTS)
_NAMED = ("base", "let", "tag")
ROLES = (*_SINGLE, *_NAMED, *OPENERS, "tags", "rules")
_LINES = ("column", "rows", "encoding")


@dataclass(frozen=True)
class Column:
    header: Token
    #: One of `ROLES`, or "parameter".
    role: str
    #: What follows `is`, with the line's end.
    words: list[Token]


@dataclass(frozen=True)
class Filter:
    header: Token
    values: set[str]
    wanted: bool


@dataclass
class Mapping:
    path: Token
    tabs: list[Token] = field(default_factory=list)
    template: Token | None = None
    columns: list[Column] = field(default_factory=list)
    filters: list[Filter] = field(default_factory=list)
    encoding: str = ""

    @property
    def sheet(self) -> str:
        return sheet_name(self.path.file, self.path.unquoted)

    @property
    def headers(self) -> list[Token]:
        return [*(it.header for it in self.columns), *(it.header for it in self.filters)]

    def column(self, role: str) -> Column | None:
        return next((it for it in self.columns if it.role == role), None)


def read_mapping(cursor: Cursor, report: Report) -> Mapping:
    mapping = Mapping(_text(cursor, "the sheet's path"))
    if cursor.accept_one_of(("tab", "tabs")):
        while not mapping.tabs or cursor.accept(","):
            mapping.tabs.append(_text(cursor, "the tab's name"))
    if cursor.accept("from"):
        mapping.template = cursor.word("a template")
    cursor.finish(["tab", "from"])
    lines, read = children_of(cursor.line), 0
    for line in lines:
        with report:
            _read_line(mapping, Cursor(line))
            refuse_children(line)
            read += 1
    if read < len(lines):
        raise Problem
    if not mapping.column("name"):
        hint = 'add a line such as `column "Card" is name`'
        raise problem("sheet", "no column gives the cards' names", cursor.line.span, hint)
    return mapping


def _text(cursor: Cursor, what: str) -> Token:
    token = cursor.token
    if not cursor.string(what).strip():
        raise problem("syntax", f"{what} is empty", token.span, "fill it in")
    return token


def _read_line(mapping: Mapping, cursor: Cursor) -> None:
    first = cursor.token
    if cursor.accept("column"):
        mapping.columns.append(_column(mapping, cursor))
    elif cursor.accept("rows"):
        cursor.expect("where")
        header = _text(cursor, "the column's header")
        cursor.expect("is")
        wanted, values = not cursor.accept("not"), set[str]()
        while not values or cursor.accept("or"):
            values.add(plain(cursor.string("a value")))
        mapping.filters.append(Filter(header, values, wanted))
    elif cursor.accept("encoding"):
        name = _text(cursor, "the encoding's name")
        try:
            "a".encode(name.unquoted)
        except (LookupError, ValueError):
            message = f"unknown encoding `{name.unquoted}`"
            hint = "examples are `windows-1250`, `windows-1251`, `shift-jis` and `mac-roman`"
            raise problem("unknown-name", message, name.span, hint) from None
        mapping.encoding = name.unquoted
    else:
        hint = suggestion(first.text, _LINES, 'write it as `column "HEADER" is name`')
        raise problem(
            "syntax", f"`{first.text}` does not start a line of a sheet", first.span, hint
        )
    cursor.finish()


def _column(mapping: Mapping, cursor: Cursor) -> Column:
    header = _text(cursor, "the column's header")
    cursor.expect("is")
    words = cursor.tokens[cursor.position :]
    word = cursor.word("what the column holds")
    column = Column(header, word.text if word.text in ROLES else "parameter", words)
    if column.role in (*_NAMED, *OPENERS):
        cursor.word("a name")
    if column.role in OPENERS:
        cursor.position = len(cursor.tokens) - 1
    elif column.role not in ("tags", "rules"):
        said = [it.text for it in words]
        if any([it.text for it in other.words] == said for other in mapping.columns):
            message = f"another column is `{' '.join(said).strip()}` already"
            raise problem("duplicate", message, word.span, "keep one of them")
    return column
