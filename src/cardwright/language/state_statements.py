"""Statements that change the state: fields, tags, piles and entities."""

from collections.abc import Callable

from cardwright.language.blocks import for_each_of, form, once, span_of, subjects
from cardwright.language.coercion import as_plural, coerce
from cardwright.language.cursor import refuse_repeat
from cardwright.language.diagnostics import problem
from cardwright.language.expression_nodes import (
    Expression,
    FieldValue,
    Literal,
    Operation,
    PileOf,
    PilesOf,
    Variable,
)
from cardwright.language.lexer import TokenKind
from cardwright.language.model import Field, Type
from cardwright.language.reader import Reader
from cardwright.language.selectors import tag_list
from cardwright.language.statement_nodes import (
    Conceal,
    Draw,
    ForEach,
    Give,
    Let,
    Make,
    Mark,
    Move,
    Refresh,
    Remove,
    Repeat,
    Reset,
    Reveal,
    SetField,
    SetVariable,
    Shuffle,
    Statement,
)

_OPERATORS = {"set": "=", "gain": "+", "lose": "-"}
_RECIPIENT = {"set": "of", "gain": "to", "lose": "from"}


@form("set", "gain", "lose")
def change(reader: Reader) -> list[Statement]:
    cursor, span = reader.cursor, span_of(reader)
    word, start = cursor.line.first, cursor.position
    bare = reader.upcoming() in reader.catalogue.fields and cursor.peek().text != "."
    if bare:
        field = reader.declared(reader.catalogue.fields, "field")
        place: Expression = reader.field_of(field, reader.scope.holder)
    else:
        place = reader.postfix()
    place_span = cursor.span_from(start)
    if not isinstance(place, FieldValue | Variable):
        hint = f"write the pool, counter or link first, as in `{word} NAME 1`"
        raise problem("wrong-type", f"`{word}` cannot change this", place_span, hint)
    if word != "set" and place.type is not Type.NUMBER:
        message = f"`{word}` needs a number, but this is {place.type.value}"
        raise problem("wrong-type", message, place_span, "use `set`")
    if word == "set":
        if cursor.at("="):
            hint = "write `to` in its place"
            raise problem("syntax", "`set` takes no `=`", cursor.token.span, hint)
        cursor.accept("to")
    if isinstance(place, Variable):
        if not place.assignable or place.owner is not reader.scope.body:
            hint = "only a name made in this body, or an event that has yet to happen, can change"
            raise problem("misplaced", f"`{place.name}` cannot be changed here", place_span, hint)
        value = reader.read(place.type, place.name)
        if word != "set":
            value = Operation(Type.NUMBER, _OPERATORS[word], place, value)
        return [SetVariable(span, place, value)]

    field = place.field
    if field.is_relation:
        hint = f"write `give {field.name} from GROUP to ...`"
        raise problem("wrong-type", f"`{field.name}` is a relation", place_span, hint)
    if field.role == "stat" and word != "set":
        hint = f"write `give {field.name} {_OPERATORS[word]}1 to ...`"
        raise problem("wrong-type", f"`{field.name}` is a stat, not a pool", place_span, hint)
    value = reader.read(field.type, field.name)
    recipients = subjects(reader) if bare and cursor.accept(_RECIPIENT[word]) else place.subject
    before: list[Statement] = []
    if recipients.type is not Type.ENTITY:
        value = once(reader, value, before)
    changes = for_each_of(
        reader, recipients, lambda it: _assignment(reader, field, it, _OPERATORS[word], value)
    )
    return before + changes + ([Refresh(span, automatic=True)] if field.role == "stat" else [])


def _assignment(
    reader: Reader, field: Field, subject: Expression, operator: str, value: Expression
) -> Statement:
    """A stat has no stored value of its own to overwrite, so setting one gives an effect."""
    if field.role == "stat":
        return Give(span_of(reader), reader.vocabulary.setters[field], subject, subject, [value])
    return SetField(
        span_of(reader), field, reader.field_of(field, subject).subject, operator, value
    )


@form("mark", "unmark")
def mark(reader: Reader) -> list[Statement]:
    tags = tag_list(reader)
    reader.cursor.expect("on")
    present = reader.cursor.line.first == "mark"
    span = span_of(reader)
    return for_each_of(reader, subjects(reader), lambda it: Mark(span, it, tags, present))


def _destination(reader: Reader) -> tuple[Expression, Expression | None]:
    cursor = reader.cursor
    if cursor.accept("top", "of"):
        return reader.read(Type.PILE), Literal(Type.NUMBER, 0)
    pile = reader.read(Type.PILE)
    return pile, reader.read(Type.NUMBER, "position") if cursor.accept("at") else None


@form("move")
def move(reader: Reader) -> list[Statement]:
    moved = subjects(reader)
    reader.cursor.expect("to")
    pile, position = _destination(reader)
    return for_each_of(reader, moved, lambda it: Move(span_of(reader), it, pile, position))


@form("draw")
def draw(reader: Reader) -> list[Statement]:
    count = reader.read(Type.NUMBER, "cards")
    if reader.cursor.done:
        raise reader.cursor.expected("`from`", "name the piles: `draw N from PILE to PILE`")
    reader.cursor.expect("from")
    origin = reader.read(Type.PILE)
    reader.cursor.expect("to")
    return _for_each_pile(reader, lambda pile: Draw(span_of(reader), count, origin, pile))


@form("shuffle")
def shuffle(reader: Reader) -> list[Statement]:
    return _for_each_pile(reader, lambda pile: Shuffle(span_of(reader), pile, reader.stream()))


def _for_each_pile(reader: Reader, build: Callable[[Expression], Statement]) -> list[Statement]:
    """One pile, or with `GROUP.PILE`, each member's in turn."""
    start = reader.cursor.position
    piles = reader.anything()
    if isinstance(piles, PilesOf):
        return for_each_of(
            reader, piles.owners, lambda it: build(PileOf(Type.PILE, it, piles.pile))
        )
    return [build(coerce(piles, Type.PILE, reader.cursor.span_from(start)))]


@form("make")
def make(reader: Reader) -> list[Statement]:
    """`make [NAME | COUNT | each] (CARD | copy of X) [in PILE] [with FIELD = VALUE, ...]`"""
    cursor, scope, span = reader.cursor, reader.scope, span_of(reader)
    name, count, each = None, None, None
    following = cursor.peek()
    if _is_at_count(reader):
        reader.number_name = "count"
        count = reader.typed(Type.NUMBER, "postfix")
    elif cursor.accept("each", "of"):
        start = cursor.position
        each = as_plural(reader.anything(), cursor.span_from(start))
    elif following.kind in (TokenKind.WORD, TokenKind.STRING) and not (
        following.text in ("in", "with", "of") or cursor.at("random")
    ):
        name = cursor.word("a name")
    member = scope.variable("kind", Type.KIND)
    is_copy = not each and cursor.accept("copy", "of")
    original = member if each else reader.read(Type.ENTITY if is_copy else Type.KIND)
    pile, position = _destination(reader) if cursor.accept("in") else (None, None)
    fields: list[tuple[Field, Expression]] = []
    more = cursor.accept("with")
    while more:
        refuse_repeat(cursor.token, [it.name for it, _ in fields])
        field = reader.declared(reader.catalogue.fields, "field")
        cursor.expect("=")
        fields.append((field, reader.read(field.type, field.name)))
        more = cursor.accept(",")
    made = scope.declare(name, Type.ENTITY) if name else scope.variable("made", Type.ENTITY)
    statements: list[Statement] = [Make(span, original, is_copy, pile, position, made)]
    # Stats go first, since a pool may be capped by one of them.
    for field, value in sorted(fields, key=lambda pair: pair[0].role != "stat"):
        statements.append(_assignment(reader, field, made, "=", value))
        if field.role == "stat":
            statements.append(Refresh(span, automatic=False))
    if each:
        return [ForEach(span, member, each, statements)]
    return [Repeat(span, count, statements)] if count else statements


def _is_at_count(reader: Reader) -> bool:
    """Any other word before the card is a name for what is made."""
    cursor, catalogue = reader.cursor, reader.catalogue
    if cursor.token.kind is TokenKind.NUMBER or cursor.at("("):
        return True
    if cursor.peek().text == ".":
        field = catalogue.fields.get(cursor.peek(2).text)
        return field is not None and field.type is Type.NUMBER
    if isinstance(named := reader.scope.names.get(cursor.token.text), Expression):
        return named.type is Type.NUMBER
    option = reader.vocabulary.options.get(cursor.token.text)
    return option is not None and not option.choices


@form("remove")
def remove(reader: Reader) -> list[Statement]:
    return for_each_of(reader, subjects(reader), lambda it: Remove(span_of(reader), it))


@form("reset")
def reset(reader: Reader) -> list[Statement]:
    entities = subjects(reader)
    is_copy = reader.cursor.accept("as", "copy", "of")
    kind = reader.read(Type.ENTITY) if is_copy else None
    kind = kind or (reader.read(Type.KIND) if reader.cursor.accept("as") else None)
    return for_each_of(reader, entities, lambda it: Reset(span_of(reader), it, kind, is_copy))


@form("recast")
def recast(reader: Reader) -> list[Statement]:
    entities = subjects(reader)
    reader.cursor.expect("as")
    kind, span = reader.read(Type.KIND), span_of(reader)
    return for_each_of(reader, entities, lambda it: Reset(span, it, kind, keeps_state=True))


@form("reveal")
def reveal(reader: Reader) -> list[Statement]:
    shown = subjects(reader)
    if not reader.cursor.accept("to"):
        return for_each_of(reader, shown, lambda it: Reveal(span_of(reader), it, None))
    before: list[Statement] = []
    span, viewers = span_of(reader), subjects(reader)
    if viewers.type is not Type.ENTITY:
        # All are shown the same cards, even if those are picked at random.
        cards = reader.scope.variable("cards", Type.GROUP)
        before, shown = [Let(span, cards, coerce(shown, Type.GROUP, span))], cards

    def show_to(viewer: Expression) -> Statement:
        return for_each_of(reader, shown, lambda it: Reveal(span, it, viewer))[0]

    return before + for_each_of(reader, viewers, show_to)


@form("conceal")
def conceal(reader: Reader) -> list[Statement]:
    return for_each_of(reader, subjects(reader), lambda it: Conceal(span_of(reader), it))
