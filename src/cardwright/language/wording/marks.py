"""Text with live numbers.

A card is worded once, into a string with marks where its numbers go. Filling those in takes only
the values of the settings, so tuned text needs neither the rules nor the generator.
"""

import re
from collections.abc import Sequence

# Private-use characters, which `plain` takes out of what users write.
_OPEN, _NEXT, _CLOSE = "\ue000", "\ue001", "\ue002"
#: Stands for `a` or `an`, whichever suits the word that turns out to follow.
ARTICLE = "\ue003"
#: The next letter is a capital.
CAPITAL = "\ue004"
#: Braces that are to be shown, and so must not be taken for a placeholder's.
BRACES = "\ue005\ue006"

NUMBER_FORMS = ("signed", "size", "count", "words", "times")
_WORDS = "zero one two three four five six seven eight nine ten".split()
_INNERMOST = re.compile(f"{_OPEN}([^{_OPEN}{_CLOSE}]*){_CLOSE}")
_VOWEL_SOUND = re.compile(r"(?!uni[cfotv]|us[eu]|one\b|eu)[aeiou]|hour|hon[eo]|8|1[18](?!\d)", re.I)


def plain(text: str) -> str:
    return re.sub(f"[{_OPEN}-{CAPITAL}]", "", text)


def number(reference: str, form: str = "", *choices: str) -> str:
    """A reference is a whole number, or `#` and a setting's index; `~` before it negates it.

    The forms `zero`, `one`, `two` and `hundred` pick the first choice for that value, and `sign`
    below 0.
    """
    return _OPEN + _NEXT.join((reference, form, *choices)) + _CLOSE


def value_of(reference: str, values: Sequence[int]) -> int:
    if reference[0] == "~":
        return -value_of(reference[1:], values)
    return values[int(reference[1:])] if reference[0] == "#" else int(reference)


def filled(text: str, values: Sequence[int]) -> str:
    found = 1
    while found:
        text, found = _INNERMOST.subn(lambda mark: _spoken(mark[1], values), text)
    text = text.translate(str.maketrans(BRACES, "{}"))
    text = re.sub(f"{ARTICLE}(?=(.{{0,8}}))", _article, text)
    return re.sub(f"{CAPITAL}+(.?)", lambda start: start[1].upper(), text)


def _article(following: re.Match[str]) -> str:
    return "an" if _VOWEL_SOUND.match(following[1].lstrip(f" '\"{CAPITAL}")) else "a"


def _spoken(mark: str, values: Sequence[int]) -> str:
    reference, form, *choices = mark.split(_NEXT)
    value = value_of(reference, values)
    match form:
        case "zero" | "one" | "two":
            return choices[value != _WORDS.index(form)]
        case "hundred":
            return choices[value != 100]
        case "times":
            return {1: "once", 2: "twice"}.get(value, f"{value} times")
        case "sign":
            return choices[value >= 0]
        case "signed":
            return f"{value:+}"
        case "size":
            return str(abs(value))
        case "count" | "words" if value == 1:
            return ARTICLE
        case "words" if 0 <= value < len(_WORDS):
            return _WORDS[value]
    return str(value)
