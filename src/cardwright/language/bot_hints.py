"""What the rules tell bots: `score`, `guess` and `strategy`."""

from functools import partial

from cardwright.language import selectors
from cardwright.language.bot_model import Guess, Preference, Score, Strategy
from cardwright.language.coercion import coerce
from cardwright.language.cursor import Cursor, children_of, refuse_children
from cardwright.language.declarations import Declarer
from cardwright.language.diagnostics import Span, problem, suggestion
from cardwright.language.expression_nodes import Expression, KindValue, Literal, Operation, Variable
from cardwright.language.lexer import Line, Token, TokenKind, lex
from cardwright.language.model import Ability, Catalogue, Type
from cardwright.language.reader import Reader
from cardwright.language.scope import Scope
from cardwright.language.sources import Source
from cardwright.language.titles import folded

#: `--bot` means something else by these.
BUILT_IN_BOTS = ("random", "greedy", "search")
_PURE = "a bot asks it again and again"
_CLAUSES = ("at", "if", "with")


def score(declarer: Declarer, cursor: Cursor) -> None:
    """`score NUMBER [after N turns]`"""
    refuse_children(cursor.line)
    key = declarer.claim("score", cursor.tokens[cursor.position - 1])

    def read() -> None:
        scope = Scope.fresh().without_chance(_PURE)
        value, turns = declarer.reader(cursor, scope).read(Type.NUMBER), 0
        if cursor.accept("after"):
            span, turns = cursor.token.span, cursor.whole_number()
            cursor.expect("turn" if cursor.at("turn") else "turns")
            if not 1 <= turns <= 1000:
                raise problem("limit", "a search looks 1 to 1,000 turns ahead", span, "try 2")
        cursor.finish(["after"])
        declarer.catalogue.score = Score(scope.me, value, turns)

    declarer.last[key] = read


def guess(declarer: Declarer, cursor: Cursor) -> None:
    """`guess cards from KINDS`, `guess PILE where CONDITION` or `guess FIELD = VALUE`"""
    refuse_children(cursor.line)
    name = cursor.word("`cards`, a pile or a field")
    key = declarer.claim("guess", name, f"guess {name.text}")
    declarer.last[key] = partial(_read_guess, declarer, name, cursor)


def _read_guess(declarer: Declarer, name: Token, cursor: Cursor) -> None:
    catalogue, scope = declarer.catalogue, Scope.fresh()
    if name.text == "cards" and cursor.accept("from"):
        kinds = declarer.reader(cursor, scope.without_chance(_PURE)).read(Type.KINDS)
        catalogue.guessed_cards = Guess(scope.me, kinds)
    elif pile := catalogue.piles.get(name.text):
        if pile.visibility == "public":
            message = f"everyone sees the cards in `{pile.name}`, so none is guessed at"
            raise problem("no-effect", message, name.span, "name a `hidden` or `private` pile")
        cursor.expect("where")
        card = scope.variable("it", Type.KIND)
        condition = declarer.reader(cursor, scope.about(card, _PURE)).read(Type.TRUTH)
        catalogue.guessed_piles[pile] = Guess(scope.me, condition, card)
    elif field := catalogue.fields.get(name.text):
        if not field.private or field.role == "stat":
            message = f"`{field.name}` is not a private pool, counter or link"
            raise problem("no-effect", message, name.span, "only those are guessed at")
        cursor.expect("=")
        value = declarer.reader(cursor, scope).read(field.type)
        catalogue.guessed_fields[field] = Guess(scope.me, value)
    elif name.text == "cards":
        raise cursor.expected("`from`", "write `guess cards from each TAG in catalogue`")
    else:
        known = ["cards", *catalogue.piles, *catalogue.fields]
        raise declarer.vocabulary.unknown(name, "pile or field", known)
    cursor.finish()


def strategy(declarer: Declarer, cursor: Cursor) -> None:
    name = cursor.word("the strategy's name")
    cursor.finish()
    if name.text.casefold() in BUILT_IN_BOTS:
        message = f"there is a bot called `{name.text}` already"
        raise problem("reserved-word", message, name.span, "pick another name")
    key = declarer.claim("strategy", name, name.text.casefold())
    lines = children_of(cursor.line)
    declarer.last[key] = partial(read_strategy, declarer, name.text, lines)


def read_strategy_file(declarer: Declarer, source: Source) -> None:
    """Its lines are a strategy's, with or without the heading."""
    lines = lex(source, declarer.vocabulary.report)
    if len(lines) == 1 and lines[0].first == "strategy":
        lines = lines[0].children
    if not lines:
        hint = "write one option on each line, the most wanted first"
        raise problem("empty", "this strategy has no lines", Span(source.name), hint)
    read_strategy(declarer, source.name, lines)


def read_strategy(declarer: Declarer, name: str, lines: list[Line]) -> None:
    scope = Scope.fresh()
    scope.ranks_options = True
    card, target = scope.variable("it", Type.ENTITY), scope.bind("target", Type.ENTITY)
    read = Strategy(name, scope.me, card, target, scope.bind("number", Type.NUMBER))
    for line in lines:
        with declarer.vocabulary.report:
            refuse_children(line)
            reader = declarer.reader(Cursor(line), scope.about(card, _PURE))
            read.preferences.append(_preference(reader, read))
    declarer.catalogue.strategies.append(read)


def add_default_strategy(catalogue: Catalogue) -> None:
    """With no hint from the pack, `simple` takes the first action that it can."""
    if all(it.name.casefold() != "simple" for it in catalogue.strategies):
        scope = Scope.fresh()
        card, target, number = (
            scope.variable("it", it) for it in (Type.ENTITY, Type.ENTITY, Type.NUMBER)
        )
        abilities = list(catalogue.abilities.values())
        first = [Preference(catalogue.game.span, abilities)] if abilities else []
        catalogue.strategies.append(Strategy("simple", scope.me, card, target, number, first))


def _preference(reader: Reader, strategy: Strategy) -> Preference:
    """`[else] WORDS [CARDS] [at CARDS] [if CONDITION] [at random | with highest NUMBER]`"""
    cursor = reader.cursor
    cursor.accept("else")
    preference = Preference(cursor.line.span, _options_named(reader))
    tests: list[Expression] = []
    if preference.among == "choose" and cursor.token.kind is TokenKind.STRING:
        labels, text = reader.vocabulary.labels, cursor.token.unquoted
        if text.casefold() in map(str.casefold, labels):
            preference.label = cursor.take().unquoted
        elif not reader.vocabulary.card(cursor.token):
            known = [*sorted(labels), *(it.title for it in reader.catalogue.archetypes.values())]
            raise reader.vocabulary.unknown(cursor.token, "option or card", known)
    elif preference.among == "choose" and cursor.token.kind is TokenKind.NUMBER:
        preference.among = "number"
        wanted = Literal(Type.NUMBER, cursor.whole_number())
        tests.append(Operation(Type.TRUTH, "==", strategy.number, wanted))
    elif preference.among == "choose" and cursor.accept("a", "number"):
        preference.among = "number"
    if not cursor.done and cursor.token.text not in _CLAUSES:
        tests += _cards(reader, strategy.card)
    if not cursor.at("at", "random") and cursor.accept("at"):
        tests += _cards(reader, strategy.target)
    if cursor.accept("if"):
        tests.append(reader.read(Type.TRUTH))
    if cursor.accept("at", "random"):
        preference.rank = Literal(Type.NUMBER, 0)
    elif cursor.accept("with"):
        if not (word := cursor.accept_one_of(("highest", "lowest"))):
            hint = suggestion(cursor.token.text, ("highest", "lowest"))
            raise cursor.expected("`highest` or `lowest`", hint)
        preference.rank = reader.read(Type.NUMBER)
        if word == "lowest":
            preference.rank = selectors.highest_first(preference.rank)
        if cursor.accept("if"):
            tests.append(reader.read(Type.TRUTH))
    cursor.finish(_CLAUSES)
    preference.condition = selectors.all_of(tests) if tests else None
    return preference


def _options_named(reader: Reader) -> list[Ability] | str:
    """The abilities whose options start with the line's first words; the longest wins."""
    cursor, abilities = reader.cursor, reader.catalogue.abilities.values()
    upcoming = [token.text.casefold() for token in cursor.tokens[cursor.position :]]
    # A template's word is known even if no card that was loaded uses the template.
    lines = (it.line.children for it in reader.vocabulary.ability_templates.values())
    named = (line.tokens[1].unquoted for block in lines for line in block if line.first == "named")
    spellings = {"choose", "done", *map(str.casefold, [*named, *(it.word for it in abilities)])}
    fitting = [it for it in spellings if upcoming[: len(it.split())] == it.split()]
    if not fitting:
        token = cursor.token
        hint = suggestion(token.text, sorted(spellings))
        raise problem("unknown-name", f"no option starts with `{token.text}`", token.span, hint)
    words = max(fitting, key=len)
    cursor.position += len(words.split())
    meant = [it for it in abilities if it.word.casefold() == words]
    return meant if meant or words not in ("choose", "done") else words


def _cards(reader: Reader, subject: Variable) -> list[Expression]:
    cursor = reader.cursor
    if cursor.accept("anything"):
        return []
    span = cursor.token.span
    test = _spelt_card(reader, subject) or selectors.predicate(reader, subject, span)
    return [coerce(test, Type.TRUTH, span)]


def _spelt_card(reader: Reader, subject: Variable) -> Expression | None:
    """A card's printed name needs no quotes here, since a list is mostly names."""
    cursor = reader.cursor
    for end in reversed(range(cursor.position + 1, len(cursor.tokens))):
        if end < len(cursor.tokens) - 1 and cursor.tokens[end].text not in _CLAUSES:
            continue
        text = " ".join(token.unquoted for token in cursor.tokens[cursor.position : end])
        card = reader.vocabulary.titles.get(folded(text))
        if card and text not in reader.catalogue.tags:
            span, cursor.position = cursor.token.span, end
            return selectors.matches(subject, KindValue(Type.KIND, card), span, False)
    return None
