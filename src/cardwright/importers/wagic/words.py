"""Splits a script line into words. A word keeps whatever it brackets: `moveto(myhand)`."""

import re
from dataclasses import dataclass

from cardwright.importers.outcome import Untranslatable

BROKEN = "a broken script"
COST = "{cost}:"


@dataclass(frozen=True, slots=True)
class Word:
    #: With its opening mark, if it has one: `untap`, `damage:`, `token(`, `upcost[`.
    name: str
    inner: str = ""
    #: What is joined to its closing mark, such as a token's `*2`.
    tail: str = ""
    #: As it was written.
    text: str = ""


#: Each pattern's groups are a name, then what it encloses and its tail, if it has them.
_FORMS = [
    re.compile(pattern)
    for pattern in (
        r"(&&)",
        r"(@)((?:restriction\{[^{}]*\}|[^:])*):",
        r"()(\{.*?\}) ?:",
        r"(ability\$!)(.*?)(?:!\$|$)",
        r"(and!\()(.*?)\)!",
        r"(dynamicability<!)(.*?)!>",
        r"(flipacoin) (.*?) flipend",
        r"(?:activate)?(chooseacolor|chooseatype) (.*?) (?:activate)?chooseend",
        r"(limit\^)(.*)\^(\d+)",
        r"(restriction\{)\{(.*?)\}\}(?!\S*[)\]])",
        r"(restriction\{)((?:[^{}]|\{[^{}]*\})*)(?:\}+|$)",
        r"(pay)(?:\((\{.*?\})\)|\[\[(.*?)\]\])(.*)",
        r"(add) ?((?:\{[^{}]*\})+)",
        r"((?:hand)?\(blink\))(ueot|forsrc)?",
        r"(this\()(cantargetcard\([^)]*\))\)?",
        r"(name\()([^)]*)\)",
        r"((?:protection from|[a-z]+) ?\()([^)]*)\)(?:((?:[+\-\d]| ?\*)[^\s&]*(?:&[^\s&]+)*)|:)?",
        r"([a-z]+\[)([^\]]*)\]",
        r"(-?(?:(?:first|double) strike|split second|protection from [a-z]+))(?![^\s&])",
        r"((?![a-z]*(?:type|power|toughness|cost):\S*/)[a-z]+:)((?:[^\s&]|&(?!&))*?)[)]*(?=\s|&&|$)",
        r"(-?[a-z]+)[)\]]+(?=\s|$)",
        r"((?:[^\s&]|&(?!&))+)",
    )
]
_TRANSFORMS = "transforms(("
_SPACE = re.compile(r"\s*")


def words_of(line: str) -> list[Word]:
    words: list[Word] = []
    position = 0
    while (position := _skip_space(line, position)) < len(line):
        if line.startswith(_TRANSFORMS, position):
            end = _end_of_transforms(line, position)
            inner = line[position + len(_TRANSFORMS) : end - 2]
            words.append(Word("transforms(", inner, "", line[position:end]))
        else:
            found = next(it for form in _FORMS if (it := form.match(line, position)))
            name, *rest = (group for group in found.groups() if group is not None)
            inner, tail = (*rest, "", "")[:2]
            words.append(Word(name.replace(" (", "(") or COST, inner, tail.strip(), found[0]))
            end = found.end()
        position = end
    # Wagic's own files have many a spare bracket, which means nothing.
    return [word for word in words if word.text.strip(")]")]


def _skip_space(line: str, position: int) -> int:
    found = _SPACE.match(line, position)
    return found.end() if found else position


def _end_of_transforms(line: str, start: int) -> int:
    depth = 0
    for position in range(start, len(line)):
        depth += {"[": 1, "]": -1}.get(line[position], 0)
        if depth <= 0 and line.startswith("))", position):
            return position + 2
    raise Untranslatable(BROKEN, "`transforms((` is never closed")


def split_outside_brackets(text: str, marks: str = ",") -> list[str]:
    parts = [""]
    depth = 0
    for mark in text:
        depth += (mark in "([{") - (mark in ")]}")
        if mark in marks and depth <= 0:
            parts.append("")
        else:
            parts[-1] += mark
    return [part.strip() for part in parts]
