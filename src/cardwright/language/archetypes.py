"""Archetypes, their templates, and the `game` block, which is the game's own archetype."""

from cardwright.language import limits, symbols
from cardwright.language.cursor import Cursor, refuse_children
from cardwright.language.deck_model import Heading
from cardwright.language.diagnostics import Diagnostic, Problem, problem, suggestion
from cardwright.language.expression_nodes import KindValue, Literal, SettingValue
from cardwright.language.lexer import Line, Token, TokenKind, with_strays_adopted
from cardwright.language.model import (
    Archetype,
    Effect,
    Field,
    Setting,
    Type,
)
from cardwright.language.reader import Reader
from cardwright.language.rules import RULE_WORDS, is_statement, not_a_rule, read_rule
from cardwright.language.scope import Binding, Scope
from cardwright.language.vocabulary import Template, Vocabulary

_TEXTS = ("text", "flavour", "art")
_WORDS = ("name", *_TEXTS, "tags", "base", "full", "pools", "has", "let", *RULE_WORDS)
_GAME_WORDS = ("players", "decks", "heading", "capacity")
#: Lines that would overwrite one another, with how many of their words say what they set.
_ONCE = {"name": 1, "players": 1, "decks": 1, "base": 2, "heading": 2, "capacity": 2}
_ONCE |= dict.fromkeys(_TEXTS, 1)


def read_parameters(cursor: Cursor) -> dict[str, Token | None]:
    parameters: dict[str, Token | None] = {}
    more = cursor.accept("(")
    while more:
        name = cursor.word("a parameter")
        if name.text in parameters:
            raise problem("duplicate", f"`{name.text}` is listed twice", name.span, "rename one")
        parameters[name.text] = _argument(cursor) if cursor.accept("=") else None
        more = cursor.accept(",")
        if not more:
            cursor.expect(")")
    return parameters


def _argument(cursor: Cursor) -> Token:
    """A name, a text, symbols or a number, with its sign."""
    first = cursor.token
    if first.kind in (TokenKind.WORD, TokenKind.STRING, TokenKind.SYMBOLS):
        return cursor.take()
    text = str(cursor.whole_number())
    return Token(TokenKind.NUMBER, text, first.file, first.line, first.column, first.line_text)


class ArchetypeReader:
    def __init__(self, vocabulary: Vocabulary, archetype: Archetype, numbers_of: str) -> None:
        self.vocabulary = vocabulary
        self.catalogue = vocabulary.catalogue
        self.archetype = archetype
        self.numbers_of = numbers_of
        self.ancestors: list[Template] = []

    def read(self, template: Template, arguments: dict[str, Binding]) -> None:
        """Read the lines of the archetype itself or of a template, after those of its parent."""
        template.used = True
        self.ancestors.append(template)
        scope = Scope.fresh(numbers_of=self.numbers_of)
        scope.names.update(arguments)
        with self.vocabulary.report:
            reader = Reader(self.vocabulary, scope, Cursor(template.line, template.position))
            if reader.cursor.accept("from"):
                self.extend(reader)
            elif template.line.first != "game" and reader.cursor.position < 4:
                _refuse_spaced_name(reader.cursor)
            reader.cursor.finish(["from"])
        own = Effect()
        for line in self.lines_of(template):
            with self.vocabulary.report:
                is_card = self.catalogue.archetypes.get(self.archetype.name) is self.archetype
                if is_card and _is_start(line):
                    self.vocabulary.card_starts.append(line)
                if line.first in RULE_WORDS:
                    if not own.rules:
                        self.archetype.effects.append(own)
                    own.rules += read_rule(self.vocabulary, line, scope, given=False)
                else:
                    self.fact(Reader(self.vocabulary, scope, Cursor(line)))
        self.archetype.effects[:] = dict.fromkeys(self.archetype.effects)
        if own.rules:
            self.catalogue.effects.append(own)
        self.ancestors.pop()

    def lines_of(self, template: Template) -> list[Line]:
        """Without those that repeat a line above, or a mistake in the line above."""
        vocabulary = self.vocabulary

        def is_stray(line: Line) -> bool:
            return line.first not in _WORDS and is_statement(vocabulary, line)

        lines = with_strays_adopted(
            template.line.children,
            lambda line: line.first in ("on", "after", "before"),
            lambda line: is_stray(line) or line.first in ("target", "require", "let"),
            vocabulary.report,
        )
        kept: list[Line] = []
        settled: set[str] = set()
        for line in lines:
            what = " ".join(token.text for token in line.tokens[: _ONCE.get(line.first, 0)])
            if what and what in settled:
                message = f"there is a `{what}` line above already"
                vocabulary.report.add(
                    Diagnostic("duplicate", message, line.span, "keep one of them")
                )
            elif not (kept and is_stray(kept[-1]) and is_stray(line)):
                kept.append(line)
            settled.add(what)
        return kept

    def extend(self, reader: Reader) -> None:
        cursor = reader.cursor
        name = cursor.token
        parent = self.vocabulary.templates.get(name.text) or self.vocabulary.parents.get(name.text)
        if not parent:
            raise self.vocabulary.unknown(
                cursor.word("a template"), "template", self.vocabulary.templates
            )
        cursor.take()
        tangled = self.vocabulary.tangled
        known = parent in tangled or not tangled.isdisjoint(self.ancestors)
        if known or parent in self.ancestors or len(self.ancestors) > limits.CHAIN_DEPTH:
            tangled.update([*self.ancestors, parent])
            if known:
                raise Problem
        if parent in self.ancestors:
            hint = "take out one of the `from`s"
            raise problem("cycle", f"`{name.text}` is made from itself", name.span, hint)
        if len(self.ancestors) > limits.CHAIN_DEPTH:
            message = f"templates extend one another more than {limits.CHAIN_DEPTH} deep"
            raise problem("limit", message, name.span, "join some of them")
        self.archetype.templates.append(name.text)
        given = self.arguments(cursor, parent, name)
        self.read(parent, {key: self.bound(reader, key, token) for key, token in given.items()})

    def arguments(self, cursor: Cursor, parent: Template, name: Token) -> dict[str, Token]:
        given: dict[str, Token] = {}
        more = cursor.accept("(")
        while more:
            unfilled = [key for key in parent.parameters if key not in given]
            token = cursor.token
            if token.kind is TokenKind.WORD and cursor.peek().text not in (",", ")", ""):
                key = cursor.take().text
                cursor.accept("=")
            else:
                key = unfilled[0] if unfilled else ""
            if key not in unfilled:
                fault = "twice" if key in given else "but does not take it"
                message = f"`{name.text}` is given `{token.text}` {fault}"
                hint = suggestion(token.text, unfilled) or "leave it out"
                raise problem("unknown-name", message, token.span, hint)
            given[key] = _argument(cursor)
            more = cursor.accept(",")
            if not more:
                cursor.expect(")")
        for key, default in parent.parameters.items():
            if key not in given and not default:
                hint = f"write `{name.text}({', '.join(f'{it} ...' for it in parent.parameters)})`"
                raise problem("syntax", f"`{name.text}` needs `{key}`", name.span, hint)
            if default:
                given.setdefault(key, default)
        return given

    def bound(self, reader: Reader, parameter: str, argument: Token) -> Binding:
        if argument.kind is TokenKind.SYMBOLS:
            return symbols.kind_of(reader, argument)
        if argument.kind is not TokenKind.NUMBER:
            return reader.scope.names.get(argument.text, argument)
        reader.number_name = parameter
        return reader.number(int(argument.text), argument.span)

    def fact(self, reader: Reader) -> None:
        cursor, archetype, catalogue = reader.cursor, self.archetype, self.catalogue
        token = cursor.take()
        words = (*_WORDS, *(_GAME_WORDS if archetype is catalogue.game else ()))
        if token.text not in words:
            raise not_a_rule(self.vocabulary, cursor.line, words, "a line of an archetype")
        if token.text in _GAME_WORDS:
            getattr(self, token.text)(reader)
        elif token.text == "name":
            span = cursor.token.span
            if not cursor.string("the card's name").strip():
                raise problem("syntax", "this name is empty", span, "fill it in, or leave it out")
        elif token.text == "text":
            self.vocabulary.own_texts[archetype] = cursor.token
            cursor.string("the card's text")
        elif token.text == "flavour":
            archetype.flavour = cursor.string("the flavour text")
        elif token.text == "art":
            archetype.art = cursor.string("the picture's path")
        elif token.text == "let":
            name = cursor.word("a name")
            cursor.expect("=")
            reader.scope.names[name.text] = None
            fixed = self.fixed_number(reader, name.text)
            reader.scope.names[name.text] = (
                Literal(Type.NUMBER, fixed)
                if isinstance(fixed, int)
                else SettingValue(Type.NUMBER, fixed)
            )
        elif token.text == "base" and _is_at_symbols(reader):
            self.symbols(reader)
        elif token.text == "base":
            field = self.own_field(reader, "stat", "pool", "counter")
            self.base(field, self.fixed_number(reader, field.name))
        else:
            self.listed(reader, token.text)
            while not cursor.done:
                cursor.accept(",")
                self.listed(reader, token.text)
        cursor.finish()
        refuse_children(cursor.line)

    def base(self, field: Field, value: int | Setting) -> None:
        self.archetype.bases[field] = value
        if isinstance(value, Setting) and not value.is_option and field.minimum is not None:
            value.lowest = min(field.minimum, value.value)

    def symbols(self, reader: Reader) -> None:
        span, written = reader.cursor.token.span, reader.primary()
        assert isinstance(written, KindValue)
        self.archetype.tags += written.archetype.tags
        for field, amount in written.archetype.bases.items():
            assert isinstance(amount, int)
            reader.number_name = field.name.lower()
            number = reader.number(amount, span)
            self.base(field, number.setting if isinstance(number, SettingValue) else amount)

    def listed(self, reader: Reader, word: str) -> None:
        archetype = self.archetype
        if word == "tags":
            archetype.tags.append(reader.declared(self.catalogue.tags, "tag"))
        elif word == "has":
            archetype.effects.append(reader.declared(self.vocabulary.effects, "effect"))
        elif word == "pools":
            archetype.pools.append(self.own_field(reader, "pool"))
        else:
            span = reader.cursor.token.span
            pool = self.own_field(reader, "pool")
            if pool.maximum is None:
                hint = "give it a `max`, or start it with `base`"
                raise problem("wrong-type", f"`{pool.name}` has no maximum to fill to", span, hint)
            archetype.full.append(pool)

    def own_field(self, reader: Reader, *roles: str) -> Field:
        span = reader.cursor.token.span
        field = reader.declared(self.vocabulary.fields_of(*roles), roles[0])
        if field.per != "entity":
            message = f"`{field.name}` is kept per {field.per}, and starts at 0"
            raise problem("wrong-type", message, span, "`set` it when the game starts")
        return field

    def fixed_number(self, reader: Reader, name: str) -> int | Setting:
        start = reader.cursor.position
        value = reader.read(Type.NUMBER, name)
        if isinstance(value, Literal):
            return value.value
        if isinstance(value, SettingValue):
            return value.setting
        hint = "write a number, a parameter or an option; use `modify` for one that is worked out"
        span = reader.cursor.span_from(start)
        raise problem("wrong-type", "this must be a plain number", span, hint)

    def players(self, reader: Reader) -> None:
        cursor, catalogue = reader.cursor, self.catalogue
        start = cursor.position
        fewest = cursor.whole_number()
        most = cursor.whole_number() if cursor.accept("to") else fewest
        if not 1 <= fewest <= most <= limits.SEATS:
            message = f"a game has from 1 to {limits.SEATS} players"
            raise problem("limit", message, cursor.span_from(start), "write `players 2 to 4`")
        catalogue.fewest_players, catalogue.most_players = fewest, most
        if cursor.accept("from"):
            catalogue.player = reader.declared(catalogue.archetypes, "archetype")

    def decks(self, reader: Reader) -> None:
        reader.cursor.expect("into")
        self.catalogue.deck_pile = reader.declared(self.catalogue.piles, "pile")

    def heading(self, reader: Reader) -> None:
        name = reader.cursor.word("the heading")
        reader.cursor.expect("picks")
        tag = reader.declared(self.catalogue.tags, "tag")
        reader.cursor.expect("into")
        pile = reader.declared(self.catalogue.piles, "pile")
        self.catalogue.headings.append(Heading(name.text, tag, pile))

    def capacity(self, reader: Reader) -> None:
        cursor, capacities = reader.cursor, self.catalogue.capacities
        what = cursor.word("`entities`, `effects` or `holders`")
        if what.text not in capacities:
            message = f"there is no capacity for `{what.text}`"
            raise problem("unknown-name", message, what.span, suggestion(what.text, capacities))
        span = cursor.token.span
        capacity = cursor.whole_number()
        if not limits.SEATS < capacity <= limits.CAPACITY:
            message = f"a capacity goes from {limits.SEATS + 1} to {limits.CAPACITY:,}"
            raise problem("limit", message, span, "the default suits most games")
        capacities[what.text] = capacity


def _is_at_symbols(reader: Reader) -> bool:
    token = reader.cursor.token
    bound = reader.scope.names.get(token.text)
    return token.kind is TokenKind.SYMBOLS or isinstance(bound, KindValue)


def _is_start(line: Line) -> bool:
    return [token.text for token in line.tokens] == ["on", "start", ""]


def _refuse_spaced_name(cursor: Cursor) -> None:
    token = cursor.token
    if token.text[:1].isupper() or token.text == "-":
        hint = 'join the words, and put `name "..."` below; a template goes after `from`'
        raise problem("syntax", "an archetype's name is one word", token.span, hint)


def title_of(line: Line) -> Token | None:
    """An archetype's printed name, which is needed before any body is read."""
    for child in line.children:
        if child.first == "name" and not child.broken and child.tokens[1].kind is TokenKind.STRING:
            return child.tokens[1]
    return None


def check_unused(vocabulary: Vocabulary, template: Template) -> None:
    """Read a template that no card uses, so that its faults are found all the same."""
    catalogue = vocabulary.catalogue
    effects, abilities, loan = len(catalogue.effects), dict(catalogue.abilities), catalogue.loan
    stand_in = Archetype("", template.line.span)
    ArchetypeReader(vocabulary, stand_in, "").read(template, dict.fromkeys(template.parameters))
    del catalogue.effects[effects:]
    catalogue.abilities, catalogue.loan = abilities, loan
