"""Reads expressions, resolving names and checking types as it goes.

Each method is named for its rule in the grammar of docs/language.md.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import chain

from cardwright.language import limits, phrases, relations, selectors, symbols
from cardwright.language.bare_names import ATTRIBUTES, CONSTANTS, GAME_VALUES, named
from cardwright.language.coercion import as_plural, as_reference, coerce, common_type
from cardwright.language.cursor import Cursor
from cardwright.language.diagnostics import Problem, Span, problem
from cardwright.language.expression_nodes import (
    Attribute,
    Conditional,
    Connective,
    Expression,
    FieldValue,
    GameValue,
    KindValue,
    Literal,
    Not,
    Operation,
    PileOf,
    PilesOf,
    SettingValue,
    depth_of,
)
from cardwright.language.lexer import Token, TokenKind
from cardwright.language.model import Catalogue, Field, Setting, Stream, Type
from cardwright.language.scope import RESERVED, Scope
from cardwright.language.vocabulary import Declared, Vocabulary

_COMPARISONS = ("==", "=", "!=", "<", "<=", ">", ">=")


@dataclass(eq=False)
class Reader:
    vocabulary: Vocabulary
    scope: Scope
    cursor: Cursor
    #: What a number written here is called, for tuning.
    number_name: str = "number"
    depth: int = 0

    @property
    def catalogue(self) -> Catalogue:
        return self.vocabulary.catalogue

    def inside(self, scope: Scope) -> Reader:
        return replace(self, scope=scope)

    def name(self, what: str) -> Token:
        """The next word, or the name that a template was given in its place."""
        token = self.cursor.word(what)
        bound = self.scope.names.get(token.text, token)
        if bound is None:
            raise Problem
        return bound if isinstance(bound, Token) else token

    def declared(self, table: Mapping[str, Declared], what: str) -> Declared:
        return self.vocabulary.find(table, self.name(f"the name of the {what}"), what)

    def upcoming(self) -> str:
        """The text of the next token, seen through a template's parameter. Locals hide it."""
        text = self.cursor.token.text
        if text not in self.scope.names:
            return text
        bound = self.scope.names[text]
        return bound.text if isinstance(bound, Token) else ""

    def stream(self) -> Stream:
        streams = self.catalogue.streams
        return (
            self.declared(streams, "stream") if self.cursor.accept("using") else streams["Chance"]
        )

    def read(self, wanted: Type, number_name: str = "number") -> Expression:
        start = self.cursor.position
        if wanted is Type.KIND and (card := self.printed_card()):
            return card
        token = self.cursor.token
        if (
            wanted is Type.NUMBER
            and token.kind is TokenKind.STRING
            and not self.vocabulary.card(token)
            and self.cursor.peek().text != "."
        ):
            raise self.cursor.expected("a number", "write it in digits, without quotes")
        value = self.anything(number_name, whole_condition=wanted is Type.TRUTH)
        return coerce(value, wanted, self.cursor.span_from(start))

    def anything(self, number_name: str = "number", whole_condition: bool = False) -> Expression:
        start = self.cursor.position
        reader = replace(self, number_name=number_name.lower())
        value = reader.condition() if whole_condition else reader.value()
        if self.cursor.position - start > 10 and depth_of(value) > limits.EXPRESSION_DEPTH:
            raise _too_deep(self.cursor.span_from(start))
        return value

    def plural(self) -> Expression:
        start = self.cursor.position
        return as_plural(self.anything(), self.cursor.span_from(start))

    def printed_card(self) -> Expression | None:
        """Where only a card will do, its name wins over a tag's, and letter case is forgiven."""
        name, token = self.upcoming(), self.cursor.token
        if self.cursor.peek().text == "." or not name:
            return None
        card = self.catalogue.archetypes.get(name)
        if not card and token.kind is TokenKind.WORD and not self.is_known(name):
            card = self.vocabulary.card(token)
            if not card:
                raise self.vocabulary.unknown(
                    self.name("a card"), "card", self.catalogue.archetypes
                )
        if card:
            self.cursor.take()
        return KindValue(Type.KIND, card) if card else None

    def typed(self, wanted: Type, rule: str) -> Expression:
        start = self.cursor.position
        return coerce(getattr(self, rule)(), wanted, self.cursor.span_from(start))

    def condition(self) -> Expression:
        return self.connective("or", "conjunction")

    def conjunction(self) -> Expression:
        return self.connective("and", "negation")

    def connective(self, word: str, rule: str) -> Expression:
        start = self.cursor.position
        first: Expression = getattr(self, rule)()
        if not self.cursor.at(word):
            return first
        operands = [coerce(first, Type.TRUTH, self.cursor.span_from(start))]
        while self.cursor.accept(word):
            operands.append(self.typed(Type.TRUTH, rule))
        return Connective(Type.TRUTH, word, operands)

    def negation(self) -> Expression:
        cursor = self.cursor
        following = cursor.peek()
        counts_nothing = following.kind is TokenKind.WORD and (
            following.text not in RESERVED or following.text in ("holder", "self", "it", "game")
        )
        if cursor.accept("not") or (counts_nothing and cursor.accept("no")):
            return Not(Type.TRUTH, self.deeper().typed(Type.TRUTH, "negation"))
        return self.comparison()

    def comparison(self) -> Expression:
        cursor = self.cursor
        start = cursor.position
        left = self.value()
        if cursor.token.text not in (*_COMPARISONS, "is", "in", "not", *relations.WORDS):
            return left
        span = cursor.span_from(start)
        if operator := cursor.accept_one_of(_COMPARISONS):
            return self.compared(left, "==" if operator == "=" else operator, span)
        if word := cursor.accept_one_of(relations.WORDS):
            return relations.relating(self, word, left, span)
        is_test = cursor.accept("is")
        negated = cursor.accept("not")
        if is_test and not cursor.at("in"):
            test = selectors.predicate(self, left, span)
        else:
            cursor.expect("in")
            test = selectors.membership(self, as_reference(left, span), span)
        return Not(Type.TRUTH, test) if negated else test

    def compared(self, left: Expression, operator: str, span: Span) -> Expression:
        start = self.cursor.position
        right = self.value()
        shared = common_type(left, right) if operator in ("==", "!=") else Type.NUMBER
        right = coerce(right, shared, self.cursor.span_from(start))
        return Operation(Type.TRUTH, operator, coerce(left, shared, span), right)

    def value(self) -> Expression:
        cursor = self.cursor
        if not cursor.accept("if"):
            return self.arithmetic(("+", "-"), "product")
        reader = self.deeper()
        condition = reader.typed(Type.TRUTH, "condition")
        cursor.expect("then")
        start = cursor.position
        chosen = reader.value()
        shared = Type.NUMBER if chosen.type.is_plural else chosen.type
        chosen = coerce(chosen, shared, cursor.span_from(start))
        cursor.expect("else")
        return Conditional(shared, condition, chosen, reader.typed(shared, "value"))

    def product(self) -> Expression:
        return self.arithmetic(("*", "/", "mod"), "unary")

    def arithmetic(self, operators: tuple[str, ...], rule: str) -> Expression:
        start = self.cursor.position
        left: Expression = getattr(self, rule)()
        while self.cursor.token.text in operators:
            left = coerce(left, Type.NUMBER, self.cursor.span_from(start))
            operator = self.cursor.take().text
            left = Operation(Type.NUMBER, operator, left, self.typed(Type.NUMBER, rule))
        return left

    def unary(self) -> Expression:
        cursor = self.cursor
        if cursor.at("-") and cursor.peek().kind is not TokenKind.NUMBER:
            cursor.take()
            operand = self.deeper().typed(Type.NUMBER, "unary")
            return Operation(Type.NUMBER, "-", Literal(Type.NUMBER, 0), operand)
        return selectors.selection(self.deeper())

    def deeper(self) -> Reader:
        if self.depth >= limits.EXPRESSION_DEPTH:
            raise _too_deep(self.cursor.token.span)
        return Reader(self.vocabulary, self.scope, self.cursor, self.number_name, self.depth + 1)

    def postfix(self) -> Expression:
        start = self.cursor.position
        value = self.primary()
        while self.cursor.at("."):
            span = self.cursor.span_from(start)
            self.cursor.take()
            value = self.member(value, span)
        return value

    def member(self, subject: Expression, span: Span) -> Expression:
        catalogue, properties = self.catalogue, self.vocabulary.properties
        name = self.name("a field or a pile")
        if name.text in catalogue.piles and subject.type in (Type.GROUP, Type.PILE):
            return PilesOf(Type.GROUP, subject, catalogue.piles[name.text])
        subject = as_reference(subject, span)
        if name.text in catalogue.fields:
            return self.field_of(catalogue.fields[name.text], subject)
        if name.text in catalogue.piles:
            return PileOf(Type.PILE, coerce(subject, Type.ENTITY, span), catalogue.piles[name.text])
        if name.text in ATTRIBUTES:
            return Attribute(ATTRIBUTES[name.text], name.text, subject)
        if name.text in properties:
            return phrases.used_on(self, properties[name.text], subject, name.span)
        known = [*catalogue.fields, *catalogue.piles, *ATTRIBUTES, *properties]
        raise self.vocabulary.unknown(name, "field", known)

    def field_of(self, field: Field, subject: Expression) -> FieldValue:
        if field.per == "game":
            subject = GameValue(Type.ENTITY, "game")
        elif field.per == "player" and not (
            isinstance(subject, Attribute) and subject.name == "holder"
        ):
            subject = Attribute(Type.ENTITY, "holder", subject)
        return FieldValue(field.type, field, subject)

    def primary(self) -> Expression:
        cursor = self.cursor
        token = cursor.token
        if token.kind is TokenKind.NUMBER or token.text == "-":
            start = cursor.position
            return self.number(cursor.whole_number(), cursor.span_from(start))
        if cursor.accept("("):
            ranks = self.scope.ranks_options
            inner = self.inside(replace(self.scope, ranks_options=False)) if ranks else self
            value = inner.condition()
            cursor.expect(")")
            return value
        if token.kind is TokenKind.STRING:
            return named(self, cursor.take())
        if token.kind is TokenKind.SYMBOLS:
            return symbols.kind_of(self, cursor.take())
        if token.kind is not TokenKind.WORD:
            raise cursor.expected("a value")
        if isinstance(bound := self.scope.names.get(token.text), Expression):
            cursor.take()
            return bound
        if token.text in self.scope.names:
            return selectors.noun_phrase(self) or named(self, self.name("a value"))
        return (
            phrases.defined(self)
            or selectors.built_in(self)
            or selectors.noun_phrase(self)
            or named(self, self.name("a value"))
        )

    def number(self, value: int, span: Span) -> Expression:
        if not self.scope.numbers_of:
            return Literal(Type.NUMBER, value)
        setting = Setting(f"{self.scope.numbers_of}.{self.number_name}", value, span)
        self.catalogue.settings.append(setting)
        return SettingValue(Type.NUMBER, setting)

    def name_tables(self) -> list[Mapping[str, object]]:
        catalogue, vocabulary = self.catalogue, self.vocabulary
        return [
            catalogue.archetypes,
            catalogue.tags,
            catalogue.families,
            catalogue.piles,
            catalogue.fields,
            vocabulary.options,
            vocabulary.phrases,
            vocabulary.adjectives,
            dict.fromkeys(["holder", "event", *CONSTANTS, *GAME_VALUES, *selectors.WORDS]),
            self.scope.names,
        ]

    def is_known(self, name: str) -> bool:
        return name in RESERVED or any(name in table for table in self.name_tables())

    def known_names(self) -> list[str]:
        return list(chain.from_iterable(self.name_tables()))


def _too_deep(span: Span) -> Problem:
    message = f"this is nested more than {limits.EXPRESSION_DEPTH} deep"
    return problem("limit", message, span, "split it up with `let` or `define`")
