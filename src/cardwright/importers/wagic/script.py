"""Parses a script line into a tree.

Wagic finds each part of a line by searching for its word, in a fixed order, so a part binds by
that order and not by where it stands. This parser takes words out in the same order. Unlike Wagic
it ignores none: what is left over stays in an `Effect`, whose translation must account for it.
"""

import re
from dataclasses import dataclass, replace
from itertools import accumulate, groupby

from cardwright.importers.outcome import Untranslatable
from cardwright.importers.wagic.words import BROKEN, COST, Word, words_of

_DEPTH = 12
_PAID = ("kicker", "alternative", "buyback", "flashback", "retrace", "overload", "paidmana")
_SCOPES = ("lord(", "foreach(", "aslongas(", "teach(", "all(")
_TESTS = ("this(", "thisforeach(")
_TARGETS = ("target(", "notatarget(")
_LEADING = ("ueot", "emblem", "soulbond", "replacedraw", "opponentreplacedraw")
_DELAYS = ("upcost[", "cumulativeupcost[", "phaseaction[")
_TIMING = re.compile(r"assorcery|[a-z]+only")
_BOUND = re.compile(r"[<>]\d+")


@dataclass(frozen=True, slots=True)
class Effect:
    """One thing done, with the words that qualify it."""

    words: tuple[Word, ...]


@dataclass(frozen=True, slots=True)
class Triggered:
    event: tuple[Word, ...]
    body: "Node"


@dataclass(frozen=True, slots=True)
class Activated:
    cost: str
    #: `limit:1`, `assorcery`, `restriction{...}` and the like.
    limits: tuple[Word, ...]
    label: str
    body: "Node"


@dataclass(frozen=True, slots=True)
class Aimed:
    selector: str
    #: Otherwise it is only chosen, as the effect resolves.
    is_target: bool
    body: "Node"


@dataclass(frozen=True, slots=True)
class Conditional:
    condition: str
    holds: bool
    body: "Node"
    otherwise: "Node | None" = None


@dataclass(frozen=True, slots=True)
class Offered:
    """An entry of a menu. The menu has one for each such line, and `may` adds one to decline."""

    is_optional: bool
    label: str
    condition: str
    body: "Node"


@dataclass(frozen=True, slots=True)
class Payment:
    cost: str
    body: "Node"
    otherwise: "Node | None"


@dataclass(frozen=True, slots=True)
class Scoped:
    #: `all`, `lord`, `teach`, `foreach`, `aslongas`, `this` or `thisforeach`.
    kind: str
    argument: str
    #: `>2` or `<1`, for `aslongas`.
    bound: str
    #: `oneshot`, `while` or nothing.
    mode: str
    body: "Node"


@dataclass(frozen=True, slots=True)
class Prefixed:
    """A word that governs the rest of its line, such as `ueot`, `emblem` or `upcost[...]`."""

    word: Word
    body: "Node"


@dataclass(frozen=True, slots=True)
class Sequence:
    parts: tuple["Node", ...]


Node = (
    Effect
    | Triggered
    | Activated
    | Aimed
    | Conditional
    | Offered
    | Payment
    | Scoped
    | Prefixed
    | Sequence
)


def parse(line: str, depth: int = 0) -> Node:
    # A script in square brackets is parsed anew, when its effect is translated.
    nesting = accumulate(1 if mark == "[" else -1 for mark in re.findall(r"[\[\]]", line))
    return _parse(words_of(line), _DEPTH + 1 if max(nesting, default=0) > _DEPTH else depth)


def parse_words(words: list[Word]) -> Node:
    return _parse(words, 0)


def _parse(words: list[Word], depth: int) -> Node:
    if depth > _DEPTH:
        raise Untranslatable("a limit", f"a script is nested more than {_DEPTH} deep")
    # A label or a target may stand before the word that decides.
    leading = [word for word in words if word.name not in ("name(", *_TARGETS)]
    if not leading:
        raise Untranslatable(BROKEN, "an effect is missing")
    first = leading[0]
    rest = [word for word in words if word is not first]
    depth += 1
    if first.name == "@":
        return Triggered(tuple(words_of(first.inner)), _parse(rest, depth))
    if first.name == COST:
        limits = [it for it in rest if is_limit(it)]
        rest = [it for it in rest if not is_limit(it)]
        return Activated(first.inner, tuple(limits), _label(rest), _aimed(rest, depth))
    if first.name in _PAID:
        return Conditional(f"paid({first.name})", True, _parse(rest, depth))
    if first.name in ("if", "ifnot"):
        return _conditional(first.name == "if", rest, depth)
    if first.name in ("may", "choice"):
        condition = _take(rest, "restriction{")
        label, body = _label(rest), _aimed(rest, depth)
        return Offered(first.name == "may", label, condition.inner if condition else "", body)
    if first.name == "activate":
        return _parse(rest, depth)
    if first.name in _LEADING and len(leading) > 1:
        return Prefixed(first, _parse(rest, depth))
    if delay := _take(words, *(name.replace("[", "multi[") for name in _DELAYS)):
        return Prefixed(replace(delay, name=delay.name.replace("multi", "")), _parse(words, depth))
    return _parse_scopes(words, first, depth)


def _parse_scopes(words: list[Word], first: Word, depth: int) -> Node:
    names = [word.name for word in words]
    grants = first.name in _SCOPES and COST in names and "&&" not in names[: names.index(COST)]
    # What an upkeep cost averts is all the rest of the line.
    averts = any(name.endswith("upcost[") for name in names[:2])
    if "&&" in names and first.name not in _TESTS and not grants and not averts:
        parts = [
            list(part) for joint, part in groupby(words, lambda it: it.name == "&&") if not joint
        ]
        parts = [part for part in parts if any(it.name != "name(" for it in part)]
        return Sequence(tuple(_parse(part, depth) for part in parts))
    if scope := _take(words, *_SCOPES, *_TESTS):
        counts = scope.name in ("aslongas(", "foreach(")
        bound = _take(words, *filter(_BOUND.fullmatch, names)) if counts else None
        mode = _take(words, "while")
        if not mode and "transforms(" not in names and "becomes(" not in names:
            mode = _take(words, "oneshot")
        other = "other " if _take(words, "other") else ""
        return Scoped(
            scope.name[:-1],
            other + scope.inner + scope.tail,
            bound.name if bound else "",
            mode.name if mode else "",
            _parse(words, depth),
        )
    if any(name in _TARGETS for name in names):
        return _aimed(words, depth)
    if delay := _take(words, *_DELAYS):
        return Prefixed(delay, _parse(words, depth))
    words = [word for word in words if word.name != "name("]
    if words[0].name == "pay":
        paid, _, unpaid = words[0].tail.partition("?")
        return Payment(words[0].inner, parse(paid, depth), parse(unpaid, depth) if unpaid else None)
    return Effect(tuple(words))


def _conditional(holds: bool, words: list[Word], depth: int) -> Node:
    names = [word.name for word in words]
    if "then" not in names:
        raise Untranslatable(BROKEN, "`if` has no `then`")
    start = names.index("then")
    end = names.index("else", start) if "else" in names[start:] else len(words)
    before = [word for word in words[:start] if word.name in ("name(", *_TARGETS)]
    condition = " ".join(word.text for word in words[:start] if word not in before)
    otherwise = _parse(words[end + 1 :], depth) if end < len(words) else None
    return Conditional(condition, holds, _parse(before + words[start + 1 : end], depth), otherwise)


def _aimed(words: list[Word], depth: int) -> Node:
    aim = _take(words, "notatarget(") or _take(words, "target(")
    # Scripts often repeat the target for each part of a sequence.
    body = _parse([word for word in words if word != aim], depth)
    return Aimed(aim.inner + aim.tail, aim.name == "target(", body) if aim else body


def is_limit(word: Word) -> bool:
    return word.name in ("limit:", "limit^", "restriction{") or bool(_TIMING.fullmatch(word.name))


def _label(words: list[Word]) -> str:
    return next((word.inner for word in words if word.name == "name("), "")


def _take(words: list[Word], *names: str) -> Word | None:
    position = next((at for at, word in enumerate(words) if word.name in names), None)
    return None if position is None else words.pop(position)
