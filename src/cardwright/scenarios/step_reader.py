"""Reads the steps of a play. A line that is no word of plays is a statement of the rules."""

import re

from cardwright.engine.options import normalised
from cardwright.kernel.codes import DECK_LIMIT
from cardwright.language.blocks import read_block
from cardwright.language.coercion import as_reference
from cardwright.language.cursor import Cursor, children_of, refuse_children, refuse_repeat
from cardwright.language.diagnostics import Span, problem, suggestion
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


def read_expression(
    vocabulary: Vocabulary, scope: Scope, lines: list[Line], origin: str
) -> Expression:
    if len(lines) != 1 or lines[0].children:
        raise problem("syntax", "expected one expression", Span(origin), "write one line")
    reader = Reader(vocabulary, scope.without_chance("it is only read"), Cursor(lines[0]))
    expression = reader.anything(whole_condition=True)
    reader.cursor.finish()
    return expression


def _is_own(vocabulary: Vocabulary, line: Line) -> bool:
    words = [token.text for token in line.tokens[:-1]]
    if line.first == "repeat":
        return any(_is_own(vocabulary, child) for child in line.children)
    if line.first == "turn":
        is_numbered = len(words) > 1 and line.tokens[1].kind is TokenKind.NUMBER
        return is_numbered and ("turn" not in vocabulary.verbs or words[2:3] == ["of"])
    if line.first in ("answer", "try", "force", "tune", "seed", "deck"):
        # A pack's verb wins, except over the forms that exported plays use.
        is_quoted = len(words) == 2 and line.tokens[1].kind is TokenKind.STRING
        exported = {"answer": is_quoted, "seed": is_quoted, "tune": "=" in words[2:5]}
        exported["try"] = is_quoted or words[-2:] in (["first", "option"], ["last", "option"])
        exported["deck"] = bool(line.children)
        return line.first not in vocabulary.verbs or exported.get(line.first, False)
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
    if line.first == "deck":
        return _deck(reader)
    refuse_children(line)
    step = _one_line(reader)
    cursor.finish(["at", "using", "unchecked"] if line.first == "act" else ())
    return step


def _one_line(reader: Reader) -> steps.Step:
    cursor, line = reader.cursor, reader.cursor.line
    match line.first:
        case "act":
            return _act(reader)
        case "answer" | "try":
            picks = [read_pick(reader)]
            while cursor.accept("or"):
                picks.append(read_pick(reader))
            return steps.Answer(line, picks, if_offered=line.first == "try")
        case "turn":
            turn = cursor.whole_number()
            active = reader.read(Type.ENTITY) if cursor.accept("of") else None
            return steps.SetTurn(line, turn, active)
        case "seed":
            return steps.Seed(line, _seed(cursor))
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


def _seed(cursor: Cursor) -> int:
    """A seed has 64 bits and a number only 32, so it may be written in quotes."""
    if cursor.token.kind is not TokenKind.STRING:
        return cursor.whole_number()
    token = cursor.take()
    if not re.fullmatch(r"[0-9]{1,20}", token.unquoted) or int(token.unquoted) >= 2**64:
        hint = f"give a whole number from 0 to {2**64 - 1}"
        raise problem("wrong-type", f"{token.text[:40]} is not a seed", token.span, hint)
    return int(token.unquoted)


def _deck(reader: Reader) -> steps.Deck:
    """`deck PLAYER`, over lines `HEADING: CARD` and `[N] CARD`"""
    cursor, catalogue, vocabulary = reader.cursor, reader.catalogue, reader.vocabulary
    line = cursor.line
    if not catalogue.deck_pile:
        hint = "`make` the cards instead, or add `decks into PILE` under `game`"
        raise problem("set-up", f"`{catalogue.name}` takes no deck lists", line.span, hint)
    seats = [name for name in reader.scope.names if re.fullmatch(r"player\d", name)]
    seat = int(reader.declared({it: it for it in seats}, "player")[-1])
    cursor.finish()
    zones = {heading.name: heading.pile.zone for heading in catalogue.headings}
    picked: list[tuple[str, int]] = []
    cards: list[tuple[str, int]] = []
    for child in (it for it in children_of(line) if not it.broken):
        with vocabulary.report:
            refuse_children(child)
            cursor = Cursor(child)
            if cursor.peek().text == ":":
                heading = cursor.take()
                cursor.take()
                if heading.text not in zones:
                    hint = suggestion(heading.text, zones) or "these decks have only cards"
                    message = f"there is no heading `{heading.text}`"
                    raise problem("unknown-name", message, heading.span, hint)
                picked.append((_card(vocabulary, cursor), zones[heading.text]))
                continue
            count = cursor.whole_number() if cursor.token.kind is TokenKind.NUMBER else 1
            if len(picked) + len(cards) + count > DECK_LIMIT:
                message = f"a deck has {DECK_LIMIT:,} cards at most"
                raise problem("limit", message, child.span, "check the count")
            cards += [(_card(vocabulary, cursor), catalogue.deck_pile.zone)] * count
    if len(picked) + len(cards) > DECK_LIMIT:
        raise problem(
            "limit", f"a deck has {DECK_LIMIT:,} cards at most", line.span, "take some out"
        )
    return steps.Deck(line, seat, picked + cards)


def _card(vocabulary: Vocabulary, cursor: Cursor) -> str:
    name = cursor.take() if cursor.token.kind is TokenKind.STRING else cursor.word("a card")
    card = vocabulary.card(name)
    if not card:
        raise vocabulary.unknown(name, "card", vocabulary.catalogue.archetypes)
    cursor.finish()
    return card.name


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
