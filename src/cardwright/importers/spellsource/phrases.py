"""Puts expressions together, with brackets only where they are needed."""

import re
from collections.abc import Iterable

from cardwright.importers.rules_text import Lines, block

_BRACKETED = re.compile(r"\([^()]*\)")
_LOOSE = re.compile(r"\b(?:or|if|where)\b")
_BREAK = re.compile(r" and | or | \(")
_WIDTH = 100
_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


def _outermost(text: str) -> str:
    while "(" in text:
        text, found = _BRACKETED.subn("_", text)
        assert found
    return text


def atom(text: str) -> str:
    return f"({text})" if " " in _outermost(text) else text


def constant(text: str) -> int | None:
    return int(text) if re.fullmatch(r"-?\d+", text) else None


def mentions(text: str, name: str) -> int:
    return len(re.findall(rf"(?<![\w.]){re.escape(name)}\b", text))


def plus(first: str, second: str) -> str:
    left, right = constant(first), constant(second)
    if left is not None and right is not None:
        return str(left + right)
    if left == 0 or right == 0:
        return second if left == 0 else first
    return f"{atom(first)} - {-right}" if right and right < 0 else f"{atom(first)} + {atom(second)}"


def times(first: str, second: str) -> str:
    left, right = constant(first), constant(second)
    if left is not None and right is not None:
        return str(left * right)
    if right in (1, -1):
        return first if right == 1 else f"0 - {atom(first)}"
    return f"{atom(first)} * {atom(second)}"


def signed(amount: str) -> str:
    return amount if (constant(amount) or 0) < 0 else f"+{atom(amount)}"


def all_of(conditions: Iterable[str]) -> str:
    parts = [it for it in dict.fromkeys(conditions) if it != "yes"]
    if "no" in parts or len(parts) < 2:
        return "no" if "no" in parts else parts[0] if parts else "yes"
    return " and ".join(f"({it})" if _LOOSE.search(_outermost(it)) else it for it in parts)


def any_of(conditions: Iterable[str]) -> str:
    parts = [it for it in dict.fromkeys(conditions) if it != "no"]
    if "yes" in parts or len(parts) < 2:
        return "yes" if "yes" in parts else parts[0] if parts else "no"
    return " or ".join(atom(it) if re.search(r"\b(and|if|where)\b", it) else it for it in parts)


def negated(condition: str) -> str:
    if condition in ("yes", "no"):
        return "no" if condition == "yes" else "yes"
    if test := re.fullmatch(r"([\w.]+) is (not )?(\w+)", condition):
        return f"{test[1]} is {'' if test[2] else 'not '}{test[3]}"
    if (test := re.fullmatch(r"([\w.]+) (\S+) (-?[\w.]+)", condition)) and test[2] in _OPPOSITES:
        return f"{test[1]} {_OPPOSITES[test[2]]} {test[3]}"
    return f"not {atom(condition)}"


def where(group: str, condition: str) -> str:
    if condition == "yes":
        return group
    if tag := re.fullmatch(r"it is (not )?([A-Z]\w*)", condition):
        # A card's name would not do here, but those are compared with `==`.
        return f"{atom(group)} {'without' if tag[1] else 'having'} {tag[2]}"
    return f"{atom(group)} where {condition}"


def branch(condition: str, then: Lines, otherwise: Lines | None = None) -> Lines:
    if condition in ("yes", "no"):
        return then if condition == "yes" else otherwise or []
    if not then:
        return block(f"if {negated(condition)}", otherwise) if otherwise else []
    lines = block(f"if {condition}", then)
    if not otherwise:
        return lines
    heads = [it for it in otherwise if not it.startswith(" ")]
    if heads[0].startswith("if ") and all(it.startswith("else") for it in heads[1:]):
        return [*lines, f"else {otherwise[0]}", *otherwise[1:]]
    return [*lines, *block("else", otherwise)]


def repeated(count: str, body: Lines) -> Lines:
    return body if count == "1" or not body else block(f"repeat {count}", body)


def _in_place_of(name: str, group: str, body: Lines) -> Lines | None:
    """A verb takes a group by itself, if nothing else in its line could change meanwhile."""
    line = body[0]
    if (
        len(body) > 1
        or mentions(line, name) != 1
        or re.search(r"[(.]|^(let|set|give death) | as ", line)
    ):
        return None
    return [re.sub(rf"\b{name}\b", lambda _: atom(group), line)]


def for_each(name: str, group: str, body: Lines, kinds: bool = False) -> Lines:
    if not body:
        return []
    if not any(mentions(line, name) for line in body):
        return block(f"repeat count of {atom(group)}", body)
    inline = None if kinds else _in_place_of(name, group, body)
    return inline or block(f"for each {name} in {group}", body)


def for_one(name: str, member: str, body: Lines) -> Lines:
    """The member may be nobody."""
    if not any(mentions(line, name) for line in body):
        return branch(member, body)
    return _in_place_of(name, member, body) or [f"let {name} = {member}", *branch(name, body)]


def wrapped(lines: Lines) -> Lines:
    """Breaks long lines where the language lets one go on: after `and`, `or` or a bracket."""
    result = []
    for whole in lines:
        line, indent = whole, " " * (len(whole) - len(whole.lstrip()) + 4)
        while len(line) > _WIDTH and '"' not in line:
            ends = [it.end() for it in _BREAK.finditer(line, len(indent) + 20, _WIDTH)]
            if not ends:
                break
            result.append(line[: ends[-1]].rstrip())
            line = indent + line[ends[-1] :]
        result.append(line)
    return result
