"""Lists, plurals and sentences."""

import re
from collections.abc import Sequence
from functools import lru_cache

from cardwright.language.wording.marks import CAPITAL

_PLURALS = (
    (r"(?i)(sheep|fish|deer|dead|folk|[^su]s)$", r"\1"),
    (r"(?i)(l|ie|ar)f$", r"\1ves"),
    (r"(?i)(her|potat|ech)o$", r"\1oes"),
    (r"([^aeiou])y$", r"\1ies"),
    (r"(s|x|z|ch|sh)$", r"\1es"),
)


@lru_cache(maxsize=1024)
def plural(noun: str) -> str:
    head, of, rest = noun.partition(" of ")
    for pattern, replacement in _PLURALS:
        changed, found = re.subn(pattern, replacement, head)
        if found:
            return changed + of + rest
    return f"{head}s{of}{rest}"


def listed(items: Sequence[str], word: str = "and") -> str:
    return f"{', '.join(items[:-1])} {word} {items[-1]}" if len(items) > 1 else "".join(items)


def joined(*words: str) -> str:
    return " ".join(filter(None, words))


def sentence(text: str) -> str:
    if not text:
        return ""
    return CAPITAL + text + ("" if text.endswith((".", '."', "!", "?")) else ".")


def paragraph(clauses: Sequence[str]) -> str:
    """A clause that starts with `;` or `,` carries on the sentence before it."""
    text = ""
    for clause in filter(None, clauses):
        if clause[0] in ";," and text:
            text = text.removesuffix(".") + sentence(clause)[1:]
        else:
            text = joined(text, sentence(clause.lstrip(";, ")))
    return text


def introduced(opening: str, clause: str) -> str:
    """An opening that ends in a colon is a label."""
    if not opening or not clause:
        return clause
    return f"{opening} {CAPITAL}{clause}" if opening[-1] == ":" else f"{opening}, {clause}"
