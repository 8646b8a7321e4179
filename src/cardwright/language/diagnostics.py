"""Diagnostics: plain data about what is wrong with an input, and where."""

import difflib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from cardwright.language import limits
from cardwright.language.cells import Cell

_SHOWN_WIDTH = 120


@dataclass(frozen=True, slots=True)
class Span:
    """A stretch of one line. Lines and columns count from 1."""

    file: str
    line: int = 1
    column: int = 1
    length: int = 1
    #: The whole line, so that a diagnostic can be shown without the file.
    text: str = ""

    def __str__(self) -> str:
        if Cell.at(self.file):
            return self.file if self.line == 1 else f"{self.file}, line {self.line}"
        return f"{self.file}:{self.line}:{self.column}"

    @property
    def _order(self) -> tuple[Cell, int, int]:
        """For sorting: by file, and then as it is read."""
        return Cell.at(self.file) or Cell(self.file, "", 0, 0), self.line, self.column


@dataclass(frozen=True, slots=True)
class Diagnostic:
    code: str
    message: str
    span: Span
    hint: str = ""

    def __str__(self) -> str:
        span = self.span
        lines = [f"{span}: error: {self.message} [{self.code}]"]
        if span.text.strip():
            start = max(0, span.column - _SHOWN_WIDTH + 20)
            shown = span.text[start : start + _SHOWN_WIDTH]
            shown = "".join(mark if mark.isprintable() else " " for mark in shown)
            width = max(1, min(span.length, len(shown) - (span.column - 1 - start)))
            gutter = " " * len(str(span.line))
            lines.append(f"  {span.line} | {shown.rstrip()}")
            lines.append(f"  {gutter} | {' ' * (span.column - 1 - start)}{'^' * width}")
        if self.hint:
            lines.append(f"  hint: {self.hint}")
        return "\n".join(lines)


class CardwrightError(Exception):
    """The base of every error that Cardwright raises for a user's mistake."""


class InputError(CardwrightError):
    """Rules, a play, a deck list or a setting is at fault. It carries every error found."""

    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        super().__init__(tuple(diagnostics))
        self.diagnostics = tuple(diagnostics)

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))


class Problem(Exception):
    """Abandons one line. With no diagnostic, it follows from an error reported already."""

    def __init__(self, diagnostic: Diagnostic | Callable[[], Diagnostic] | None = None) -> None:
        self._diagnostic = diagnostic

    @property
    def diagnostic(self) -> Diagnostic | None:
        """Most problems only rule out one reading of a line, so a costly hint is left till now."""
        if callable(self._diagnostic):
            self._diagnostic = self._diagnostic()
        return self._diagnostic

    @property
    def rules_out_other_readings(self) -> bool:
        found = self._diagnostic
        return not callable(found) and (not found or found.code in ("limit", "misplaced"))


def problem(code: str, message: str, span: Span, hint: str = "") -> Problem:
    return Problem(Diagnostic(code, message, span, hint))


class Report:
    """Collects diagnostics. `with report:` notes a problem and carries on after the block."""

    def __init__(self) -> None:
        # A template's line is read once for each card, but its fault is one fault.
        self._found: dict[Diagnostic, None] = {}

    def add(self, diagnostic: Diagnostic) -> None:
        self._found[diagnostic] = None
        if len(self._found) == limits.ERRORS:
            message = f"stopped after {limits.ERRORS} errors"
            last = Diagnostic("limit", message, diagnostic.span, "mend these, and check again")
            raise InputError([*self._found, last])

    def __enter__(self) -> None:
        pass

    def __exit__(self, _type: object, error: BaseException | None, _traceback: object) -> bool:
        if isinstance(error, Problem) and error.diagnostic:
            self.add(error.diagnostic)
        return isinstance(error, Problem)

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        return tuple(sorted(self._found, key=lambda it: it.span._order))

    def error(self) -> InputError:
        return InputError(self.diagnostics)

    def raise_if_any(self) -> None:
        if self._found:
            raise self.error()


def nearest(word: str, candidates: Iterable[str], cutoff: float = 0.6) -> str | None:
    by_folded = {candidate.casefold(): candidate for candidate in candidates}
    close = difflib.get_close_matches(word.casefold()[:100], by_folded, n=1, cutoff=cutoff)
    return by_folded[close[0]] if close else None


def suggestion(word: str, candidates: Iterable[str], otherwise: str = "") -> str:
    """A hint for an unknown word: the nearest known one, or else what there is to choose from."""
    known = list(candidates)
    if close := nearest(word, known):
        return f"did you mean `{close}`?"
    if otherwise or not known:
        return otherwise
    more = ", ..." if len(known) > 12 else ""
    return f"choose from: {', '.join(known[:12])}{more}"
