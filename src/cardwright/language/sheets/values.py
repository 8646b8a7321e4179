"""What cells say, in the many ways that people and spreadsheets write it."""

import re
import unicodedata
from decimal import Decimal

from cardwright.language import limits
from cardwright.language.diagnostics import Problem, Span, problem
from cardwright.language.sheets.markup import NO_RESULT
from cardwright.language.sources import Source

_ALIKE = str.maketrans("\u2018\u2019\u201c\u201d\u201e\u2212\u2013\u2014", '\'\'"""---')
#: A terminal would obey these when it shows a card.
_CONTROLS = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f]")
_EMPTY = ("", "-", "--", "n/a")
_YES = ("yes", "y", "true", "x", "1", "1.0", "1,0", "\u2713", "\u2714", "\u2611", "\u2705")
_NO = (*_EMPTY, "no", "n", "false", "0", "0.0", "0,0", "\u2610")
_ERROR = re.compile(r"#(N/A|NAME\?|[A-Z][A-Z/0_-]+!)|Err:\d+")
#: An apostrophe, or `="..."`, keeps a spreadsheet from changing what was typed.
_GUARDED = re.compile(r"""'(.*)|="(.*)\"""")
_NUMBER = re.compile(
    r"(?P<sign>[-+]?) ?(?=[.,]?\d)"
    r"(?P<whole>\d{1,3}(?P<group>[ ',.])\d{3}(?:(?P=group)\d{3})*(?!\d)|\d*)"
    r"(?:[.,](?P<fraction>\d*))?(?P<power>[eE][-+]?\d{1,2})?"
)
_DATE = re.compile(r"\d+[-/.]\w+[-/.]\d+.*|\d+[-/][^\W\d]{3}|[^\W\d]{3}-\d+|\d+:\d\d.*")


def tidy(text: str) -> str:
    """With plain line ends and nothing invisible, and with no spaces around its lines."""
    if text.isascii() and text.isprintable():
        return text.strip()
    lines = Source("", unicodedata.normalize("NFC", _CONTROLS.sub("", text))).lines()
    return "\n".join(line.replace("\u00a0", " ").strip() for line in lines).strip()


def plain(text: str) -> str:
    """A header or a label without what people type differently: case, spaces and quotes."""
    return re.sub(r"[\s_]", "", unicodedata.normalize("NFKC", tidy(text))).translate(_ALIKE).lower()


def is_empty(text: str) -> bool:
    return len(text) < 6 and plain(text) in _EMPTY


def is_error(text: str) -> bool:
    return bool(_ERROR.fullmatch(text))


def refuse_error(span: Span) -> None:
    if span.text == NO_RESULT:
        hint = "open the workbook in a spreadsheet program, and save it"
        raise problem("sheet", "this cell's formula has no saved result", Span(span.file), hint)
    if is_error(span.text):
        raise problem("sheet", f"this cell shows the error `{span.text}`", span, "mend its formula")


def truth(span: Span) -> bool:
    said = plain(span.text).removesuffix("\ufe0f")
    if said not in (*_YES, *_NO):
        hint = "write `yes`, `x` or `1`; or `no`, `0` or nothing"
        raise problem("sheet", f"`{span.text[:40]}` is neither yes nor no", span, hint)
    return said in _YES


def whole_number(span: Span) -> int:
    text = unicodedata.normalize("NFKC", span.text).translate(_ALIKE)
    if guarded := _GUARDED.fullmatch(text):
        text = guarded[1] or guarded[2] or ""
    written = _NUMBER.fullmatch(text) if len(text) < 40 else None
    if not written:
        raise _no_number(span, text)
    digits = re.sub(r"\D", "", written["whole"])
    if written["group"] in (",", ".") and len(digits) < 7 and written["fraction"] is None:
        message = f"`{span.text}` could be {int(digits)}, or a number with three decimals"
        raise problem("sheet", message, span, "write a whole number, in digits alone")
    value = Decimal(
        f"{written['sign']}0{digits}.{written['fraction'] or 0}{written['power'] or ''}"
    )
    if value != value.to_integral_value():
        hint = "numbers are whole: round it, with ROUND if it is a formula"
        raise problem("sheet", f"`{span.text}` is not a whole number", span, hint)
    if abs(value) > limits.LARGEST_NUMBER:
        hint = f"numbers go up to {limits.LARGEST_NUMBER:,}"
        raise problem("limit", "this number is too large", span, hint)
    return int(value)


def _no_number(span: Span, text: str) -> Problem:
    hint = "write a whole number, in digits alone"
    if text.startswith("="):
        hint = "a CSV file cannot work formulas out: save their values, or name the workbook"
    elif text.endswith("%"):
        hint = "format the column as plain numbers, and write 50 for 50%"
    elif _DATE.fullmatch(text):
        hint = "the spreadsheet may have taken it for a date: format the column as numbers"
    return problem("sheet", f"`{span.text[:40]}` is not a number", span, hint)
