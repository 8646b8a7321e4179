"""Reads the steps of a play. A line that is no word of plays is a statement of the rules."""

from cardwright.engine.options import normalised
from cardwright.language.blocks import read_block
from cardwright.language.coercion import as_reference
from cardwright.language.cursor import Cursor, refuse_children, refuse_repeat
from cardwright.language.diagnostics import problem
from cardwright.language.expression_nodes import Expression, Variable
from cardwright.language.lexer import Line, TokenKind
from cardwright.language.model import Type
from cardwright.language.reader import Reader
from cardwright.language.scope import Scope
from cardwright.language.vocabulary import Vocabulary
from cardwright.scenarios import steps
from cardwright.scenarios.expectations_reader import read_expectation, read_pick

_MOST_REPEATS = 1000
#: Well inside the kernel's room for them.
_MOST_NAMES = 900
_ALONE = {"start": steps.Start, "save": steps.Save}


def play_scope(players: int) -> Scope:
    """`self` is the first player, or the game if there are none. The stage pins these in order."""
    scope = Scope.fresh()
    names = ["self", *(f"player{seat}" for seat in range(players))]
    scope.pins = [Variable(Type.ENTITY, name, scope.body, pin=n) for n, name in enumerate(names)]
    scope.names = {variable.name: variable for variable in scope.pins}
    scope.me, scope.in_play = scope.pins[0], True
    return scope


def read_steps(vocabulary: Vocabulary, lines: list[Line], scope: Scope) -> list[steps.Step]:
    groups: list[list[Line]] = []
    for line in lines:
        if line.first == "else" and groups and groups[-1][0].first == "if":
            groups[-1].append(line)
        else:
            groups.append([line])
    read: list[steps.Step] = []
    for group in groups:
        with vocabulary.report:
            step = None if group[0].broken else _own_step(vocabulary, group[0], scope)
            read.append(step or steps.Do(group[0], read_block(vocabulary, group, scope)))
            if len(scope.pins or ()) > _MOST_NAMES:
                message = f"a play has {_MOST_NAMES} names at most"
                raise problem("limit", message, group[0].span, "leave out those that are not used")
    return read


def _is_own(vocabulary: Vocabulary, line: Line) -> bool:
    words = [token.text for token in line.tokens[:-1]]
    if line.first == "repeat":
        return any(_is_own(vocabulary, child) for child in line.children)
    if line.first in ("answer", "force", "tune", "seed"):
        return line.first not in vocabulary.verbs
    if line.first == "act":
        return words[1:2] not in ([], ["by"], ["asking"], ["as"])
    return line.first == "expect" or words in (["start"], ["save"], ["clear", "log"])


def _own_step(vocabulary: Vocabulary, line: Line, scope: Scope) -> steps.Step | None:
    if not _is_own(vocabulary, line):
        return None
    reader = Reader(vocabulary, scope.without_chance("a play only looks"), Cursor(line, 1))
    cursor = reader.cursor
    if line.first == "expect":
        return read_expectation(reader)
    if line.first == "repeat":
        times = cursor.whole_number()
        cursor.accept("times")
        cursor.finish()
        if times < 1:
            raise problem(
                "no-effect", "these steps never run", line.span, "repeat them 1 or more times"
            )
        if times > _MOST_REPEATS or any(child.first == "repeat" for child in line.children):
            message = f"a play's steps repeat {_MOST_REPEATS} times at most, in one loop"
            raise problem("limit", message, line.span, "write the loop in the rules")
        return steps.Again(line, times, read_steps(vocabulary, line.children, scope))
    refuse_children(line)
    step = _one_line(reader)
    cursor.finish(["at", "using", "unchecked"] if line.first == "act" else ())
    return step


def _one_line(reader: Reader) -> steps.Step:
    cursor, line = reader.cursor, reader.cursor.line
    match line.first:
        case "act":
            return _act(reader)
        case "answer":
            return steps.Answer(line, read_pick(reader))
        case "seed":
            return steps.Seed(line, cursor.whole_number())
        case "force":
            results: list[steps.Code] = [_forced(reader)]
            while cursor.accept(","):
                results.append(_forced(reader))
            return steps.Force(line, results)
        case "tune":
            name = cursor.word("an option or a card's number").text
            name += f".{cursor.word('the number').text}" if cursor.accept(".") else ""
            cursor.expect("=")
            is_word = cursor.token.kind is TokenKind.WORD
            return steps.Tune(
                line, name, cursor.take().text if is_word else str(cursor.whole_number())
            )
        case "clear":
            cursor.expect("log")
            return steps.ClearLog(line)
    return _ALONE[line.first](line)


def _forced(reader: Reader) -> Expression:
    start = reader.cursor.position
    value = reader.anything()
    return (
        value if value.type is Type.NUMBER else as_reference(value, reader.cursor.span_from(start))
    )


def _act(reader: Reader) -> steps.Act:
    """`act ACTOR (ABILITY | WORD) [CARD] [at TARGET] [using CARD] [unchecked]`"""
    cursor, catalogue = reader.cursor, reader.catalogue
    actor = reader.typed(Type.ENTITY, "postfix")
    abilities = []
    for ability in catalogue.abilities.values():
        if cursor.at(ability.name):
            abilities = [ability]
            cursor.take()
            break
    else:
        spoken = {tuple(normalised(it.word).split()) for it in catalogue.abilities.values()}
        words = next(
            (it for it in sorted(spoken, key=len, reverse=True) if cursor.accept(*it)), None
        )
        abilities = [
            it for it in catalogue.abilities.values() if tuple(normalised(it.word).split()) == words
        ]
    if not abilities:
        known = [*catalogue.abilities, *(it.word for it in catalogue.abilities.values())]
        raise reader.vocabulary.unknown(cursor.word("an ability"), "ability", known)
    source = target = None
    if not cursor.done and cursor.token.text not in ("at", "using", "unchecked"):
        source = reader.read(Type.ENTITY)
    given: list[str] = []
    while word := cursor.accept_one_of(("at", "using")):
        refuse_repeat(cursor.tokens[cursor.position - 1], given)
        given.append(word)
        entity = reader.read(Type.ENTITY)
        source, target = (source, entity) if word == "at" else (entity, target)
    names = [ability.name for ability in abilities]
    return steps.Act(cursor.line, actor, names, source, target, not cursor.accept("unchecked"))
