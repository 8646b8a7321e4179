"""Declarations that start with `deck`: what a deck may hold, and how it is written as a code."""

from functools import partial

from cardwright.language.cursor import Cursor, children_of, refuse_children
from cardwright.language.deck_model import DeckFormat, DeckRequirement, DeckRule
from cardwright.language.declarations import Declarer
from cardwright.language.diagnostics import Problem, Span, problem, suggestion
from cardwright.language.expression_nodes import Expression, Filtered, HasTag, PileOf, Summary
from cardwright.language.lexer import Line
from cardwright.language.messages import as_written, read_message, with_else_lines
from cardwright.language.model import Archetype, Type
from cardwright.language.reader import Reader
from cardwright.language.scope import Scope

_PURE = "a deck is either legal or not"


class DeckDeclarer:
    def __init__(self, declarer: Declarer) -> None:
        self.declarer = declarer
        self.vocabulary = declarer.vocabulary
        self.catalogue = declarer.catalogue
        self.numbered: dict[int, Archetype] = {}

    def declare(self, cursor: Cursor) -> None:
        """All wait until the bodies are read: they need the game's headings."""
        token = cursor.token
        if cursor.accept("rule"):
            name = cursor.word("the rule's name")
            key = self.declarer.claim("deck rule", name)
            self.declarer.last[key] = partial(self.rule, name.text, cursor)
        elif cursor.accept("format"):
            key = self.declarer.claim("deck format", token, "deck format")
            self.declarer.last[key] = partial(self.format, cursor)
        elif cursor.accept("codes"):
            if self.declarer.overriding:
                hint = "leave out `override`: each block adds to the others"
                raise problem("syntax", "`deck codes` cannot be overridden", token.span, hint)
            self.declarer.last["deck codes", str(token.span)] = partial(self.codes, cursor)
        else:
            hint = suggestion(token.text, ("rule", "format", "codes"))
            raise cursor.expected("`rule`, `format` or `codes`", hint)

    def need_decks(self, line: Line) -> None:
        # A `game` block that could not be read may have had the line.
        if not self.catalogue.deck_pile and not self.vocabulary.report.diagnostics:
            hint = "add `decks into PILE` under `game`"
            raise problem("no-effect", "this game takes no deck lists", line.span, hint)

    def rule(self, name: str, cursor: Cursor) -> None:
        self.need_decks(cursor.line)
        scope = Scope.fresh().without_chance(_PURE)
        rule = DeckRule(name, scope.me, scope.bind("deck", Type.KINDS))
        self.name_headings(self.declarer.reader(cursor, scope))
        if cursor.accept("for"):
            cursor.expect("each", "card")
            card = scope.bind("card", Type.KIND)
            rule.each = (card, scope.bind("copies", Type.NUMBER))
            scope = scope.about(card, _PURE)
            if cursor.accept("where"):
                rule.only = self.condition(self.declarer.reader(cursor, scope))
        cursor.finish(["for", "where"])
        for line, rest in with_else_lines(children_of(cursor.line)):
            with self.vocabulary.report:
                read = self.preference if line.first == "prefer" and rule.each else self.requirement
                rule.requirements.append(read(line, rest, scope))
        self.catalogue.deck_rules.append(rule)

    def name_headings(self, reader: Reader) -> None:
        """A heading's word stands for the card that it picked, unless it means something else."""
        scope = reader.scope
        for heading in self.catalogue.headings:
            if not reader.is_known(heading.name):
                member = scope.variable("it", Type.ENTITY)
                pile = PileOf(Type.PILE, scope.holder, heading.pile)
                picked = Filtered(Type.GROUP, pile, member, HasTag(Type.TRUTH, member, heading.tag))
                scope.names[heading.name] = Summary(Type.ENTITY, "first", picked)

    def condition(self, reader: Reader) -> Expression:
        start = reader.cursor.position
        return self.without_the_pile(reader.read(Type.TRUTH), reader.cursor.span_from(start))

    def without_the_pile(self, value: Expression, span: Span) -> Expression:
        pile = self.catalogue.deck_pile
        in_use = any(isinstance(it, PileOf) and it.pile is pile for it in value.descendants())
        if pile and in_use and all(it.pile is not pile for it in self.catalogue.headings):
            message = f"the pile `{pile.name}` is still empty when a deck is checked"
            raise problem("misplaced", message, span, "write `deck` for the cards of the list")
        return value

    def preference(self, line: Line, rest: Line | None, scope: Scope) -> DeckRequirement:
        cursor = Cursor(line)
        cursor.expect("prefer")
        refuse_children(line)
        condition = self.condition(self.declarer.reader(cursor, scope))
        cursor.finish()
        if rest:
            raise Cursor(rest).expected("`require` or `prefer`", "a preference has no message")
        return DeckRequirement(condition, line.span, is_preference=True)

    def requirement(self, line: Line, rest: Line | None, scope: Scope) -> DeckRequirement:
        cursor = Cursor(line)
        if not cursor.accept("require"):
            hint = 'write `require CONDITION`, and then `else "MESSAGE"`'
            raise cursor.expected("`require`", suggestion(line.first, ["require"], hint))
        refuse_children(line)
        requirement = DeckRequirement(
            self.condition(self.declarer.reader(cursor, scope)), line.span
        )
        if cursor.done and not rest:
            whose = "{0}" if scope.implied else "this deck"
            requirement.message = f"{whose} does not meet `{as_written(cursor)}`"
            requirement.values = [scope.implied] if scope.implied else []
        else:
            requirement.message, requirement.values = read_message(
                self.declarer, scope, cursor, rest, self.without_the_pile
            )
        return requirement

    def format(self, cursor: Cursor) -> None:
        self.need_decks(cursor.line)
        name = cursor.string("the format's name")
        cursor.expect("number")
        deck_format = self.catalogue.deck_format = DeckFormat(name, _code_number(cursor))
        if cursor.accept("sorted"):
            cursor.expect("by")
            stats = self.vocabulary.fields_of("stat")
            deck_format.order = self.declarer.reader(cursor).declared(stats, "stat")
        cursor.finish(["sorted"])
        refuse_children(cursor.line)

    def codes(self, cursor: Cursor) -> None:
        cursor.finish()
        if ("deck format", "deck format") not in self.declarer.claimed:
            hint = 'add a line such as `deck format "Standard" number 1`'
            raise problem("no-effect", "codes need a `deck format`", cursor.line.span, hint)
        for line in children_of(cursor.line):
            with self.vocabulary.report:
                entries = Cursor(line)
                self.entry(entries)
                while entries.accept(",") and not entries.done:
                    self.entry(entries)
                entries.finish()
                refuse_children(line)

    def entry(self, cursor: Cursor) -> None:
        """`CARD N [or N]...`"""
        if cursor.done or cursor.token.text[0].isdigit():
            raise cursor.expected("a card", "write the card first, and then its number")
        name = cursor.take()
        card = self.vocabulary.card(name)
        if not card:
            if name.text in self.vocabulary.broken:
                raise Problem
            raise self.vocabulary.unknown(name, "card", self.catalogue.archetypes)
        if card in self.catalogue.card_codes:
            hint = "keep one entry; several numbers are joined by `or`"
            raise problem("duplicate", f"`{card.name}` has a number already", name.span, hint)
        numbers = self.catalogue.card_codes[card] = []
        while not numbers or cursor.accept("or"):
            span, number = cursor.token.span, _code_number(cursor)
            if number in self.numbered:
                message = f"{number} is the number of `{self.numbered[number].name}` already"
                raise problem("duplicate", message, span, "give each card its own")
            self.numbered[number] = card
            numbers.append(number)


def _code_number(cursor: Cursor) -> int:
    span, number = cursor.token.span, cursor.whole_number()
    if number < 0:
        raise problem("limit", "a code holds no negative numbers", span, "leave out the sign")
    return number
