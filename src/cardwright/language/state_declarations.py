"""One-line declarations of what a state is made of: piles, tags, fields, streams and options."""

from collections.abc import Callable, Collection
from functools import partial

from cardwright.language import limits, symbols
from cardwright.language.cursor import Cursor, refuse_repeat
from cardwright.language.declarations import Declarer, new_event
from cardwright.language.diagnostics import Problem, Span, nearest, problem, suggestion
from cardwright.language.expression_nodes import Expression, Literal, Operation
from cardwright.language.lexer import Token, TokenKind
from cardwright.language.model import (
    FIRST_PILE_ZONE,
    Family,
    Field,
    Pile,
    Setting,
    Stream,
    Tag,
    Type,
)
from cardwright.language.selectors import tag_list
from cardwright.language.statement_nodes import Branch, Cancel, If, SetField

_PILE_FLAGS = ("hidden", "private", "active", "grants", "shared")
_FIELD_FLAGS = {
    "stat": ("min", "live", "raises", "private"),
    "pool": ("max", "whole", "follows", "per", "private"),
    "counter": ("per", "private"),
    "link": ("per", "private"),
}


def _names(cursor: Cursor, flags: Collection[str] = ()) -> list[Token]:
    names = [cursor.word("a name")]
    while not cursor.done and cursor.token.text not in flags:
        cursor.accept(",")
        name = cursor.word("a name")
        # A misspelt flag would otherwise declare one more thing, and silently do nothing.
        is_lower = name.text[0].islower()
        if flags and (
            (is_lower and (names[0].text[0].isupper() or nearest(name.text, flags, cutoff=0.8)))
            or name.text.lower() in flags
        ):
            message = f"`{name.text}` is not a word that can follow `{cursor.line.first} NAME`"
            hint = f"{suggestion(name.text, flags)} (if it is a name, declare it on its own line)"
            raise problem("syntax", message, name.span, hint)
        refuse_repeat(name, [it.text for it in names])
        names.append(name)
    return names


def pile(declarer: Declarer, cursor: Cursor) -> None:
    piles = declarer.catalogue.piles
    names = _names(cursor, _PILE_FLAGS)
    flags = []
    while flag := cursor.accept_one_of(_PILE_FLAGS):
        flags.append(flag)
    visibility = next((flag for flag in flags if flag in ("hidden", "private")), "public")
    for name in names:
        declarer.claim("name", name)
        if len(piles) == limits.PILES:
            message = f"a game has {limits.PILES} sorts of pile at most"
            raise problem("limit", message, name.span, "let several entities have the same pile")
        traits = (flag in flags for flag in ("active", "grants", "shared"))
        piles[name.text] = Pile(name.text, FIRST_PILE_ZONE + len(piles), visibility, *traits)
    cursor.finish(_PILE_FLAGS)
    if "hidden" in flags and "private" in flags:
        hint = "nobody sees into a `hidden` pile, and only its holder into a `private` one"
        raise problem(
            "duplicate", "a pile is `hidden` or `private`, not both", cursor.line.span, hint
        )


def tags(declarer: Declarer, cursor: Cursor) -> None:
    catalogue = declarer.catalogue
    declared = []
    for name in _names(cursor, ("in", "are")):
        declarer.claim("name", name)
        declared.append(Tag(name.text, len(catalogue.tags)))
        catalogue.tags[name.text] = declared[-1]
    if cursor.accept("are"):
        name = cursor.word("the family's name")
        if name.text not in catalogue.families:
            declarer.claim("name", name)
        catalogue.families.setdefault(name.text, Family(name.text)).tags += declared

    def link() -> None:
        piles = [declarer.vocabulary.find(catalogue.piles, it, "pile") for it in _names(cursor)]
        for tag in declared:
            tag.home = tuple(sorted({pile.zone for pile in piles}))

    if cursor.accept("in"):
        declarer.links.append(link)
    else:
        cursor.finish(["in"])


def relation(declarer: Declarer, cursor: Cursor) -> None:
    for name in _names(cursor):
        declarer.claim("name", name)
        declarer.catalogue.fields[name.text] = Field(name.text, "stat", live=True, is_relation=True)


def stream(declarer: Declarer, cursor: Cursor) -> None:
    for name in _names(cursor):
        declarer.claim("stream", name)
        declarer.catalogue.streams[name.text] = Stream(name.text)


def layers(declarer: Declarer, cursor: Cursor) -> None:
    declarer.claim("layers", cursor.tokens[cursor.position - 1])
    declarer.catalogue.layers = list(dict.fromkeys(name.text for name in _names(cursor)))


def layer(declarer: Declarer, cursor: Cursor) -> None:
    """`layer NAME takes (TAG... | STAT +|=|*), ...`"""
    name = cursor.word("the layer's name")
    cursor.expect("takes")

    def link() -> None:
        reader, vocabulary = declarer.reader(cursor), declarer.vocabulary
        vocabulary.find(dict.fromkeys(declarer.catalogue.layers), name, "layer")
        more = True
        while more:
            if stat := vocabulary.fields_of("stat").get(cursor.token.text):
                cursor.take()
                if not (operator := cursor.accept_one_of(("+", "=", "*"))):
                    raise cursor.expected("`+`, `*` or `=`", f"write it as `{stat.name} +`")
                vocabulary.usual_layers[stat, operator] = name.text
            else:
                vocabulary.usual_layers |= {(tag, ""): name.text for tag in tag_list(reader)}
            more = cursor.accept(",")
        cursor.finish()

    declarer.links.append(link)


def refresh(declarer: Declarer, cursor: Cursor) -> None:
    cursor.expect("manually")
    cursor.finish()
    declarer.catalogue.refresh_manually = True


def field(role: str, declarer: Declarer, cursor: Cursor) -> None:
    fields = []
    for name in _names(cursor, _FIELD_FLAGS[role]):
        declarer.claim("name", name)
        if role == "pool" and len(declarer.vocabulary.fields_of("pool")) == limits.POOLS:
            message = f"a game has {limits.POOLS} pools at most"
            raise problem("limit", message, name.span, "a `counter` needs no pool")
        fields.append(Field(name.text, role))
        declarer.catalogue.fields[name.text] = fields[-1]
    for declared in fields:
        flags = Cursor(cursor.line, cursor.position)
        declarer.links.append(partial(_flags, declarer, declared, flags))


def _flags(declarer: Declarer, field: Field, cursor: Cursor) -> None:
    seen: list[str] = []
    while flag := cursor.accept_one_of(_FIELD_FLAGS[field.role]):
        refuse_repeat(cursor.tokens[cursor.position - 1], seen)
        seen.append(flag)
        if flag == "min":
            field.minimum = cursor.whole_number()
        elif flag == "max":
            field.maximum = _maximum(declarer, cursor)
        elif flag == "per":
            if cursor.token.text not in ("player", "game"):
                hint = suggestion(cursor.token.text, ("player", "game"))
                raise cursor.expected("`player` or `game`", hint)
            field.per = cursor.take().text
        elif flag == "raises":
            _change_event(declarer, field, cursor.word("a name for the event"))
        else:
            setattr(field, flag, True)
    cursor.finish(_FIELD_FLAGS[field.role])
    declarer.last["field", field.name] = partial(_check_flags, field, cursor.line.span)


def _check_flags(field: Field, span: Span) -> None:
    stat = field.maximum
    if isinstance(stat, Field) and stat.live:
        hint = f"leave `live` off `{stat.name}`"
        raise problem("wrong-type", "a pool's maximum cannot be a live stat", span, hint)
    if field.live and field.raises:
        hint = "leave out `live` or `raises`"
        raise problem("misplaced", "a live stat is never stored, so raises nothing", span, hint)
    if field.follows and not isinstance(stat, Field):
        hint = "write `max STAT follows`"
        raise problem("misplaced", "there is no stat for this pool to follow", span, hint)


def _maximum(declarer: Declarer, cursor: Cursor) -> int | Setting | Field:
    vocabulary = declarer.vocabulary
    if cursor.token.kind is not TokenKind.WORD:
        return cursor.whole_number()
    known: dict[str, Setting | Field] = {**vocabulary.options, **vocabulary.fields_of("stat")}
    return vocabulary.find(known, cursor.take(), "stat")


def _change_event(declarer: Declarer, stat: Field, name: Token) -> None:
    events = declarer.catalogue.events
    if name.text not in events:
        events[name.text] = new_event(name, ("was", Type.NUMBER), ("now", Type.NUMBER))
        events[name.text].reports_change = True
    if not events[name.text].reports_change:
        hint = "`raises` declares its event itself; take out the other declaration"
        raise problem("duplicate", f"`{name.text}` is already an event", name.span, hint)
    stat.raises = events[name.text]


def allegiance(declarer: Declarer, cursor: Cursor) -> None:
    declarer.claim("allegiance", cursor.tokens[cursor.position - 1])

    def link() -> None:
        links = declarer.vocabulary.fields_of("link")
        declarer.catalogue.allegiance = declarer.reader(cursor).declared(links, "link")
        cursor.finish()

    declarer.links.append(link)


def damage(declarer: Declarer, cursor: Cursor) -> None:
    """Names the pool that `deal` lowers, and declares `Damaged` unless the rules do."""
    word = cursor.tokens[cursor.position - 1]
    key = declarer.claim("damage", word)
    catalogue = declarer.catalogue

    def link() -> None:
        name = Token(TokenKind.WORD, "Damaged", word.file, word.line, word.column, word.line_text)
        event = catalogue.events.setdefault("Damaged", new_event(name, ("amount", Type.NUMBER)))
        declarer.vocabulary.broken.add("deal")
        pools = declarer.vocabulary.fields_of("pool")
        pool = declarer.reader(cursor).declared(pools, "pool")
        cursor.finish()
        if [it.type for it in event.payload[2:]] != [Type.NUMBER]:
            hint = "declare it as `event Damaged(amount: number)`"
            raise problem("wrong-type", "`deal` cannot raise this event", event.span, hint)
        catalogue.damage_pool = pool

    def default_body() -> None:
        event = catalogue.events["Damaged"]
        if not catalogue.damage_pool:
            raise Problem
        if not event.body:
            subject, _, amount = event.payload
            place = declarer.reader(cursor).field_of(catalogue.damage_pool, subject)
            nothing: Expression = Operation(Type.TRUTH, "<=", amount, Literal(Type.NUMBER, 0))
            event.body = [
                If(word.span, [Branch(nothing, [Cancel(word.span)])]),
                SetField(word.span, place.field, place.subject, "-", amount),
            ]

    declarer.links.append(link)
    declarer.last[key] = default_body


def option(declarer: Declarer, cursor: Cursor) -> None:
    """`option NAME = on | off | NUMBER [from N to N] | WORD of WORD, WORD...`"""
    name = cursor.word("the option's name")
    declarer.claim("name", name)
    cursor.expect("=")
    default = cursor.token
    setting = Setting(name.text, 0, default.span, is_option=True)
    if default.kind is TokenKind.WORD or cursor.peek().text == "of":
        cursor.take()
        setting.choices = ("off", "on")
        if default.text not in setting.choices or not cursor.done:
            cursor.expect("of")
            setting.choices = (_choice(cursor),)
            while cursor.accept(","):
                refuse_repeat(cursor.token, setting.choices)
                setting.choices += (_choice(cursor),)
        if default.text not in setting.choices:
            hint = suggestion(default.text, setting.choices)
            raise problem("unknown-name", "the default is not among the values", default.span, hint)
        setting.value = setting.choices.index(default.text)
    else:
        setting.value = cursor.whole_number()
        if cursor.accept("from"):
            setting.lowest = cursor.whole_number()
            cursor.expect("to")
            setting.highest = cursor.whole_number()
            if not setting.lowest <= setting.value <= setting.highest:
                hint = "widen the range, or change the default"
                raise problem("limit", "the default is outside the range", default.span, hint)
    declarer.vocabulary.options[name.text] = setting
    cursor.finish(["from"])


def _choice(cursor: Cursor) -> str:
    return (cursor.take() if cursor.token.kind is TokenKind.NUMBER else cursor.word("a value")).text


ONE_LINERS: dict[str, Callable[[Declarer, Cursor], None]] = {
    "pile": pile,
    "tags": tags,
    "stream": stream,
    "layers": layers,
    "layer": layer,
    "relation": relation,
    "symbol": symbols.declare,
    "refresh": refresh,
    "allegiance": allegiance,
    "damage": damage,
    "option": option,
    **{role: partial(field, role) for role in _FIELD_FLAGS},
}
