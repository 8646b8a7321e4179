"""How wide a tab is. Editors differ, so a file that also indents with spaces has to show it."""

import re

from cardwright.language.diagnostics import Diagnostic, Report, Span

_WIDTHS = (8, 4, 2, 3)
NEEDS_BLOCK = re.compile(r"(if|else|repeat|while|for|together|as|on|after|before)\b")
_MAY_HAVE_BLOCK = re.compile(r"(give\s+to|choose\s+one|option|expect\s+log)\b")
_GOES_ON = re.compile(r"([,(=+*-]|\b(and|or|plus)|\S\s+else)$")


def tab_width(file: str, texts: list[str], report: Report) -> int:
    """The width at which the blocks make most sense. If two readings do, neither is guessed."""
    rows = [(n, text) for n, text in enumerate(texts, 1) if text.strip()[:1] not in ("", "#")]
    margins = {mark for _, text in rows for mark in _margin(text)}
    if "\t" not in margins or len(margins) == 1:
        return _WIDTHS[0]
    readings = {width: _reading([text for _, text in rows], width) for width in _WIDTHS}
    best = min(_WIDTHS, key=lambda width: readings[width][0])
    oddities, depths = readings[best]
    for other_oddities, other_depths in readings.values():
        if other_oddities == oddities and other_depths != depths:
            number, text = next(
                row for row, a, b in zip(rows, depths, other_depths, strict=True) if a != b
            )
            message = "tabs and spaces are mixed, so this line could belong to either of two blocks"
            span = Span(file, number, len(_margin(text)) + 1, len(text.strip()), text)
            report.add(Diagnostic("indentation", message, span, "indent with spaces only"))
            break
    return best


def _margin(text: str) -> str:
    return text[: len(text) - len(text.lstrip())]


def _reading(texts: list[str], width: int) -> tuple[tuple[int, int], list[int]]:
    """How many lines are misplaced, how many sizes of step there are, and each line's depth."""
    misplaced, steps, depths = 0, set(), []
    blocks: list[int] = []
    above, goes_on = "", False
    for text in texts:
        indent = len(_margin(text).expandtabs(width))
        blocks = blocks or [indent]
        deeper = indent > blocks[-1]
        if goes_on or NEEDS_BLOCK.match(above):
            misplaced += not deeper
        elif deeper and len(blocks) > 1:
            misplaced += not _MAY_HAVE_BLOCK.match(above)
        if not (goes_on and deeper):
            if deeper:
                steps.add(indent - blocks[-1])
                blocks.append(indent)
            while len(blocks) > 1 and indent <= blocks[-2]:
                blocks.pop()
            misplaced += indent != blocks[-1]
            above = text.lstrip()
        depths.append(len(blocks))
        goes_on = bool(_GOES_ON.search(text.partition("#")[0].rstrip()[-5:]))
    return (misplaced, len(steps)), depths
