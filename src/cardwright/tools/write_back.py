"""Writes a tuning into the rules' own text, and into their sheets.

Each number is edited where that is likely to be right. The edited rules are then checked, and kept
only if every name in them has exactly the value that the tuning gave it.
"""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from cardwright.engine.errors import input_error
from cardwright.engine.phrases import first_few
from cardwright.engine.settings import SettingValue, shown, tuning_of
from cardwright.language.cells import Cell
from cardwright.language.checker import check
from cardwright.language.diagnostics import Diagnostic, InputError, Report, Span
from cardwright.language.model import Setting
from cardwright.language.packs import SHIPPED, Bundle, _expand, locate, sheets_named_in
from cardwright.language.scope import RESERVED
from cardwright.language.sources import Source, decode
from cardwright.language.vocabulary import Vocabulary
from cardwright.tools.files import Edit, edited
from cardwright.tools.write_cells import ChangedCell, NumberEdit, changed_sheet

_NUMBER = re.compile(r"(?P<minus>[-\u2212\u2013]\s*)?[0-9]+")
#: What comes before the number in `Attack +1` and `Cost -1`, where the sign is not optional.
_CHANGE = re.compile(r"(?<![.\w])(?P<stat>[^\W\d]\w*)\s*(?P<plus>\+\s*)?$")
_MOST_NAMED = 4
_NOT_AS_IT_IS = "cannot be read and written back as it is"


@dataclass(frozen=True)
class ChangedLine:
    file: str
    line: int
    before: str
    after: str


@dataclass(frozen=True)
class Rewrite:
    lines: list[ChangedLine]
    cells: list[ChangedCell]
    contents: dict[Path, bytes]


def rewrite(
    game: str, bundle: Bundle, vocabulary: Vocabulary, settings: Mapping[str, SettingValue]
) -> Rewrite:
    """What the files would hold. Raises an `InputError` unless all of the tuning fits in them."""
    known = vocabulary.catalogue.settings
    wanted = {known[index]: value for index, value in tuning_of(known, settings)}
    paths = _own_files(game)
    sharers: dict[Span, list[Setting]] = defaultdict(list)
    for setting in known:
        sharers[setting.span].append(setting)
    edits: dict[str, set[Edit]] = defaultdict(set)
    arguments: dict[str, list[str]] = defaultdict(list)
    cell_edits: dict[Cell, list[NumberEdit]] = defaultdict(list)
    for setting, value in wanted.items():
        owner = setting.name.partition(".")[0]
        parameter = _defaulted(vocabulary, owner, setting)
        if parameter and vocabulary.parents[owner].line.span.file in paths:
            arguments[owner].append(f"{parameter} {value}")
        elif _file_of(setting) in paths and all(
            wanted.get(it) == value for it in sharers[setting.span]
        ):
            edit = _in_place(setting, value)
            if cell := Cell.at(setting.span.file):
                cell_edits[cell].append(NumberEdit(setting.span, value, edit))
            else:
                edits[setting.span.file].add(edit)
    for owner, added in arguments.items():
        last = vocabulary.parents[owner].line.tokens[-2]
        end, listed = last.column - 1 + len(last.text), ", ".join(added)
        edits[last.file].add(
            Edit(last.line, end - 1, end, f", {listed})")
            if last.text == ")"
            else Edit(last.line, end, end, f"({listed})")
        )

    contents: dict[Path, bytes] = {}
    sources, lines = [], []
    for source in bundle.sources:
        new = source
        if source.name in edits:
            path = paths[source.name]
            contents[path] = _edited(path, source, sorted(edits[source.name]))
            new = Source(source.name, decode(contents[path]))
            pairs = enumerate(zip(source.lines(), new.lines(), strict=True), 1)
            lines += [ChangedLine(source.name, n, a, b) for n, (a, b) in pairs if a != b]
        sources.append(new)
    sheets, cells = [], []
    for sheet in bundle.sheets:
        changed, changes = changed_sheet(sheet, vocabulary.grids, cell_edits)
        if changes and not sheet.tabs:
            _read_unchanged(paths[sheet.name], sheet.name, sheet.content.__eq__)
            contents[paths[sheet.name]] = changed.content
        sheets.append(changed)
        cells += changes
    rewritten = replace(bundle, sources=tuple(sources), sheets=tuple(sheets))
    now = _values(rewritten) if edits or cells else None
    report = Report()
    for setting in known:
        if (now.get(setting.name) if now else setting.value) != wanted.get(setting, setting.value):
            report.add(_refusal(setting, sharers[setting.span], _file_of(setting) in paths))
    report.raise_if_any()
    return Rewrite(lines, cells, contents)


def _file_of(setting: Setting) -> str:
    cell = Cell.at(setting.span.file)
    return cell.sheet if cell else setting.span.file


def _own_files(game: str) -> dict[str, Path]:
    """By source name. A name alone cannot tell a shipped pack from a copy in this folder."""
    own: dict[str, Path] = {}
    pending, seen = [locate(game)], set()
    while pending:
        path = pending.pop()
        real = Path(os.path.realpath(path))
        if real in seen or real.is_relative_to(SHIPPED):
            continue
        seen.add(real)
        for item in reversed(_expand(path, None, Report())):
            if isinstance(item, Source):
                own[item.name] = path
                own |= {name: it for name, it, _ in sheets_named_in(item, path.parent)}
            else:
                pending.append(item[0])
    return own


def _defaulted(vocabulary: Vocabulary, owner: str, setting: Setting) -> str | None:
    """The parameter, if this number is a default of the template that the card is made from."""
    card = vocabulary.parents.get(owner)
    words = [token.text for token in card.line.tokens[card.position :]] if card else []
    template = vocabulary.templates.get(words[1]) if words[:1] == ["from"] else None
    defaults = template.parameters.items() if template else ()
    return next((key for key, token in defaults if token and token.span == setting.span), None)


def _in_place(setting: Setting, value: int) -> Edit:
    span = setting.span
    start, text = span.column - 1, str(shown(setting, value))
    number = None if setting.choices else _NUMBER.match(span.text, start)
    if not number:
        return Edit(span.line, start, start + span.length, text)
    change = _CHANGE.search(span.text[:start]) if "_bonus" in setting.name else None
    if change and change["stat"] not in RESERVED:
        if change["plus"] and value < 0:
            start = change.start("plus")
        elif not change["plus"] and number["minus"]:
            text = f"{value:+}"
    return Edit(span.line, start, number.end(), text)


def _edited(path: Path, source: Source, edits: list[Edit]) -> bytes:
    content = _read_unchanged(path, source.name, lambda it: decode(it) == source.text)
    try:
        return edited(content, edits)
    except UnicodeError:
        raise _unwritable(source.name, _NOT_AS_IT_IS) from None


def _read_unchanged(path: Path, name: str, is_same: Callable[[bytes], bool]) -> bytes:
    try:
        content = path.read_bytes()
    except OSError:
        raise _unwritable(name, _NOT_AS_IT_IS) from None
    if not is_same(content):
        raise _unwritable(name, "has changed since it was read")
    return content


def _unwritable(name: str, fault: str) -> InputError:
    return input_error("cannot-write", f"`{name}` {fault}", name, "save it as UTF-8, and try again")


def _values(bundle: Bundle) -> dict[str, int]:
    try:
        return {it.name: it.value for it in check(bundle).catalogue.settings}
    except InputError as error:
        prefix = "with the tuning written in, the rules would not check"
        hint = "choose another value, edit the line by hand, or keep the tuning file"
        faults = error.diagnostics
        raise InputError(
            [Diagnostic("cannot-write", f"{prefix}: {it.message}", it.span, hint) for it in faults]
        ) from None


def _refusal(setting: Setting, sharers: list[Setting], is_own: bool) -> Diagnostic:
    others = [f"`{it.name}`" for it in sharers if it is not setting]
    if not is_own:
        message = f"`{setting.name}` is written in a pack that ships with Cardwright"
        folder = SHIPPED / setting.span.file.partition("/")[0]
        hint = f"copy `{folder}` to a folder of your own, or keep the tuning file"
    elif others:
        message = f"`{setting.name}` shares this number with {first_few(others, _MOST_NAMED)}"
        hint = "give them all one value, make it a template's parameter, or keep the tuning file"
    else:
        message = f"`{setting.name}` cannot be written without changing how this line reads"
        hint = "put the number in brackets, or keep the tuning file"
    return Diagnostic("cannot-write", message, setting.span, hint)
