"""Declaring words: the patterns of verbs and definitions, and the fields of events."""

from cardwright.language import limits
from cardwright.language.cursor import Cursor
from cardwright.language.diagnostics import Problem, Span, problem, suggestion
from cardwright.language.expression_nodes import Use, Variable
from cardwright.language.lexer import TokenKind
from cardwright.language.model import Definition, Slot, Type
from cardwright.language.phrases import default_of
from cardwright.language.reader import Reader
from cardwright.language.scope import Scope, refuse_reserved
from cardwright.language.vocabulary import Vocabulary

SINGLE_TYPES = {
    "number": Type.NUMBER,
    "truth": Type.TRUTH,
    "entity": Type.ENTITY,
    "kind": Type.KIND,
}
_TYPES = {**SINGLE_TYPES, "group": Type.GROUP, "kinds": Type.KINDS, "pile": Type.PILE}


def read_type(cursor: Cursor, types: dict[str, Type]) -> Type:
    name = cursor.word("a type")
    if name.text not in types:
        message = f"`{name.text}` is not a type that can be used here"
        raise problem("unknown-name", message, name.span, suggestion(name.text, types))
    return types[name.text]


def read_parameter(cursor: Cursor, scope: Scope, single: bool = False) -> Variable:
    """`NAME: TYPE`"""
    name = cursor.word("a name")
    refuse_reserved(name)
    if name.text in scope.names:
        raise problem("duplicate", f"`{name.text}` is taken", name.span, "pick another name")
    cursor.expect(":")
    return scope.bind(name.text, read_type(cursor, SINGLE_TYPES if single else _TYPES))


def read_pattern(vocabulary: Vocabulary, cursor: Cursor, scope: Scope) -> list[Slot]:
    """Words and `(NAME: TYPE [= DEFAULT])`. A default makes the word before it optional too."""
    slots: list[Slot] = []
    words = [cursor.word("the first word of the phrase").text]
    while True:
        if cursor.token.kind is TokenKind.WORD and not cursor.at("gives"):
            words.append(cursor.take().text)
            continue
        if not cursor.accept("("):
            return [*slots, Slot(tuple(words), None)] if words else slots
        slot = Slot(tuple(words), read_parameter(cursor, scope))
        if cursor.at("="):
            if len(words) > 1:
                slots.append(Slot(tuple(words[:-1]), None))
                slot.words = slot.words[-1:]
            if not slots or not words:
                hint = "put a word before it, as in `for (player: entity = holder)`"
                message = "a slot with a default needs a word of its own"
                raise problem("syntax", message, cursor.token.span, hint)
            cursor.take()
            slot.optional = True
            vocabulary.defaults[slot] = (cursor.line, cursor.position)
            _skip_to_closing(cursor)
        cursor.expect(")")
        slots.append(slot)
        words = []


def _skip_to_closing(cursor: Cursor) -> None:
    depth = 0
    while not cursor.done and (depth or not cursor.at(")")):
        depth += {"(": 1, ")": -1}.get(cursor.take().text, 0)


def check_defaults(reader: Reader, slots: list[Slot]) -> None:
    for slot in slots:
        if slot.optional:
            default_of(reader, slot)


class Definer:
    """Reads each definition once, when it is first used, and refuses cycles and long chains."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.finished: dict[Reader, Definition | None] = {}
        self.under_way: list[Reader] = []
        self.depths: dict[Definition, int] = {}
        #: Where a chain was cut off. The rest of it is no further error.
        self.cut_off: set[Reader] = set()

    def read(
        self, name: str, reader: Reader, parameters: list[Variable], wanted: Type | None, at: Span
    ) -> Definition:
        if reader in self.under_way:
            hint = "a definition cannot use itself, even through others"
            raise problem("cycle", f"`{name}` is defined in terms of itself", at, hint)
        if reader not in self.finished:
            if len(self.under_way) > limits.CHAIN_DEPTH:
                self.cut_off.add(reader)
                raise Problem if self.under_way[0] in self.cut_off else _too_long(at)
            self.under_way.append(reader)
            self.finished[reader] = None
            with self.vocabulary.report:
                self.finished[reader] = self.definition(name, reader, parameters, wanted)
            self.under_way.pop()
        definition = self.finished[reader]
        if not definition:
            raise Problem
        return definition

    def definition(
        self, name: str, reader: Reader, parameters: list[Variable], wanted: Type | None
    ) -> Definition:
        value = reader.read(wanted) if wanted else reader.anything(whole_condition=True)
        reader.cursor.finish()
        span = reader.cursor.line.span
        definition = Definition(name, reader.scope.me, parameters, value, span)
        used = [part.definition for part in value.descendants() if isinstance(part, Use)]
        self.depths[definition] = 1 + max((self.depths[it] for it in used), default=0)
        if self.depths[definition] > limits.CHAIN_DEPTH:
            raise _too_long(span)
        self.vocabulary.catalogue.definitions.append(definition)
        return definition


def _too_long(span: Span) -> Problem:
    message = f"definitions use one another more than {limits.CHAIN_DEPTH} deep"
    return problem("limit", message, span, "join some of them")
