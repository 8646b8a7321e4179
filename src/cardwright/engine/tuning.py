"""Tuning files: settings by name, in TOML."""

import json
import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from cardwright.engine.settings import PlacedSettings, SettingValue
from cardwright.language.diagnostics import Report, Span, problem
from cardwright.language.sources import Source, read_source

FORMAT = 1
#: No option can have this name, since it has a hyphen.
_FORMAT_KEY = "tuning-format"
_DEEPEST = 2
#: What word processors and web pages put in place of TOML's own marks.
_PLAIN = str.maketrans("\u201c\u201d\u201e\u2018\u2019\u2212\u2013\u00a0", '"""\'\'-- ')
#: Rules write `on` and `draft` without quotes, so a tuning may too.
_BARE_WORD = re.compile(r"^([^#=]+=\s*)([^\W\d]\w*)(?=\s*(?:#|$))")
_FAULT = re.compile(r"(?P<what>.*?)(?: \(at (?:line (?P<line>\d+), column (?P<column>\d+)|.*)\))?")
_SHAPE = "write `option = 3` at the top, and a card's numbers as `Card.number = 3`"


def read_tuning(path: str | os.PathLike[str]) -> Mapping[str, SettingValue]:
    """The settings in a TOML file, for any `settings=`. Raises an `InputError`.

    Names and ranges are checked when it is used with a game, and errors then show the file's line.
    """
    report, settings = Report(), PlacedSettings()
    with report:
        source = read_source(Path(path))
        lines = [_BARE_WORD.sub(r'\1"\2"', it.translate(_PLAIN)) for it in source.lines()]
        document, places = _parsed(source, lines), _places(source, lines)
        _check_format(document.pop(_FORMAT_KEY, FORMAT), places.get(_FORMAT_KEY, Span(source.name)))
        seen: set[str] = set()
        for name, value in _leaves(document):
            with report:
                span = places.get(name, Span(source.name))
                if not isinstance(value, int | str):
                    message = f"`{name}` takes a whole number or a word"
                    raise problem("wrong-type", message, span, _SHAPE)
                if name.casefold() in seen:
                    raise problem("duplicate", f"`{name}` is set twice", span, "keep one of them")
                seen.add(name.casefold())
                settings[name], settings.places[name] = value, span
    report.raise_if_any()
    return settings


def tuning_text(settings: Mapping[str, SettingValue]) -> str:
    """A file that `read_tuning` reads back as these settings."""
    tables: dict[str, list[str]] = {"": [f"{_FORMAT_KEY} = {FORMAT}"]}
    for name, value in settings.items():
        owner, _, number = name.rpartition(".")
        lines = tables.setdefault(owner, [f"[{_key(owner)}]"])
        lines.append(f"{_key(number)} = {json.dumps(value, ensure_ascii=False)}")
    return "\n\n".join("\n".join(lines) for lines in tables.values()) + "\n"


def _key(name: str) -> str:
    return name if name.isascii() else f'"{name}"'


def _parsed(source: Source, lines: list[str]) -> dict[str, Any]:
    try:
        return tomllib.loads("\n".join(lines) + "\n")
    except (ValueError, RecursionError) as error:
        fault = _FAULT.fullmatch(str(error).partition("\n")[0])
        assert fault
        number = min(int(fault["line"] or len(lines)), len(lines))
        span = Span(source.name, number, int(fault["column"] or 1), 1, source.lines()[number - 1])
        message = f"this is not TOML: {fault['what'][:1].lower()}{fault['what'][1:]}"
        raise problem("syntax", message, span, _SHAPE) from None


def _check_format(version: object, span: Span) -> None:
    if type(version) is not int or version < 1:
        hint = f"write `{_FORMAT_KEY} = {FORMAT}`, or leave the line out"
        raise problem("wrong-type", f"`{version}` is not a format's version", span, hint)
    if version > FORMAT:
        message = f"this tuning has format {version}, from a newer Cardwright"
        raise problem("newer-version", message, span, "upgrade Cardwright")


def _leaves(table: dict[str, Any], above: tuple[str, ...] = ()) -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict) and len(above) < _DEEPEST:
            yield from _leaves(value, (*above, key))
        else:
            yield ".".join((*above, key)), value


def _places(source: Source, lines: list[str]) -> dict[str, Span]:
    """tomllib keeps no positions, so each line is parsed again, alone under its table's heading."""
    places: dict[str, Span] = {}
    heading = ""
    for number, (line, text) in enumerate(zip(lines, source.lines(), strict=True), 1):
        opens = line.lstrip().startswith("[")
        heading = line if opens else heading
        span = Span(
            source.name, number, len(text) - len(text.lstrip()) + 1, len(text.strip()), text
        )
        with suppress(ValueError):
            for name, _ in _leaves(tomllib.loads(line if opens else f"{heading}\n{line}")):
                places.setdefault(name, span)
    return places
