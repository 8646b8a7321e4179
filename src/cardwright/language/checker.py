"""Checks a game's text, and makes its catalogue."""

import sys
from collections import Counter

# Importing these registers their statements.
import cardwright.language.decision_statements
import cardwright.language.state_statements  # noqa: F401
from cardwright.language import bot_hints, habits, invariants
from cardwright.language.announcements import keeping_effect
from cardwright.language.archetypes import check_unused
from cardwright.language.blocks import FORMS
from cardwright.language.cursor import Cursor, refuse_children
from cardwright.language.deck_building import DeckDeclarer
from cardwright.language.declarations import Declarer, new_event
from cardwright.language.diagnostics import (
    Diagnostic,
    InputError,
    Problem,
    Report,
    Span,
    problem,
    suggestion,
)
from cardwright.language.effect_statements import changing_effect
from cardwright.language.expression_nodes import Literal
from cardwright.language.layout import LayoutDeclarer
from cardwright.language.lexer import Line, Token, TokenKind, lex, with_strays_adopted
from cardwright.language.model import (
    Archetype,
    Catalogue,
    Change,
    Moment,
    Setting,
    Stream,
    Tag,
    Type,
)
from cardwright.language.modifiers import GIVEN_LAYER, STANDING_LAYER, bare_ending
from cardwright.language.packs import Bundle
from cardwright.language.rules import RULE_WORDS
from cardwright.language.sheets.cards import SheetDeclarer
from cardwright.language.state_declarations import ONE_LINERS
from cardwright.language.vocabulary import Vocabulary
from cardwright.language.waste import check_for_waste
from cardwright.language.wording import declarations as wordings

_BLOCKS = ("archetype", "template", "effect", "ability", "event", "verb", "define", "moment")
_SINGLE = ("game", "turn", "reactions")
_HINTS = ("score", "guess", "strategy")
#: These declare no name that an expression could use.
_ASIDES = ("deck", "wording", "layout", "invariant", *_HINTS)
_OVERRIDABLE = (*_BLOCKS, *_SINGLE, *_ASIDES, "option", "layers")
#: Words that start a line inside a block, and never a declaration.
_INNER = "name base full pools has named cost target require players decks if else".split()
#: The limits on nesting keep recursion finite; this leaves room for the deepest that they allow.
_RECURSION = 20_000


def allow_deep_recursion() -> None:
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION))


def check(bundle: Bundle) -> Vocabulary:
    """Raises an `InputError` with every error in the text."""
    allow_deep_recursion()
    report = Report()
    for fault in bundle.faults:
        report.add(fault)
    files = [lex(source, report) for source in bundle.sources]
    if bundle.faults:
        # With a file missing, every name that it declares would be reported as unknown too.
        report.raise_if_any()
    start = Span(bundle.sources[-1].name if bundle.sources else bundle.name)
    if not any(files) and not report.diagnostics:
        hint = "check that it is the right file, and that it was saved"
        raise InputError([Diagnostic("empty", "this file has no rules", start, hint)])
    game, player = Archetype("Game", start, "game"), Archetype("Player", start, "Player")
    vocabulary = Vocabulary(Catalogue(bundle.name, game, player), report)
    declarer = Declarer(vocabulary)
    decks = DeckDeclarer(declarer)
    _declare_built_ins(declarer)

    lines = [line for file in files for line in _top_level(file, report)]
    layout = LayoutDeclarer(declarer, lines)
    sheets = SheetDeclarer(declarer, bundle)
    lacks_file = False
    for line in sorted(lines, key=lambda it: it.first == "override"):
        try:
            if line.first == "sheet":
                sheets.declare(Cursor(line, 1))
            else:
                _declare(declarer, decks, layout, line)
        except Problem as failure:
            if failure.diagnostic:
                report.add(failure.diagnostic)
            vocabulary.broken.update(_would_declare(line))
            lacks_file |= line.first in ("use", "import", "include")
    if lacks_file or sheets.incomplete:
        report.raise_if_any()
    declarer.overriding = False
    with report:
        sheets.declare_quantity()
    for link in declarer.links:
        with report:
            link()
    _complete_declarations(vocabulary, start)
    for read in [*declarer.bodies.values(), *declarer.last.values()]:
        with report:
            read()
    bot_hints.add_default_strategy(vocabulary.catalogue)
    for source in bundle.strategies:
        with report:
            bot_hints.read_strategy_file(declarer, source)
    for template in vocabulary.templates.values():
        if not template.used:
            check_unused(vocabulary, template)
    _name_settings(vocabulary)
    wordings.check_texts(vocabulary, declarer.texts.values())
    if not report.diagnostics:
        # A misspelt or unreadable line might have been the use that these checks miss.
        check_for_waste(vocabulary)
    report.raise_if_any()
    return vocabulary


def _top_level(lines: list[Line], report: Report) -> list[Line]:
    inner = {*_INNER, *RULE_WORDS, *FORMS} - {"refresh"}
    # `tags` may start either, so it goes with the line that follows it.
    strays = {
        id(line)
        for line, below in zip(lines, [*lines[1:], None], strict=False)
        if line.first in inner or (line.first == "tags" and below and below.first in inner)
    }
    opening = {*_BLOCKS, "game", "strategy", "deck", "invariant", "override"} - {"define", "moment"}
    return with_strays_adopted(
        lines, lambda line: line.first in opening, lambda line: id(line) in strays, report
    )


def _declare_built_ins(declarer: Declarer) -> None:
    catalogue = declarer.catalogue

    def name(sort: str, text: str) -> Token:
        token = Token(TokenKind.WORD, text, "", 0, 0, "")
        declarer.claim(sort, token)
        return token

    catalogue.tags[name("name", "Muted").text] = Tag("Muted", 0)
    catalogue.streams[name("stream", "Chance").text] = Stream("Chance")
    catalogue.moments[name("moment", "start").text] = Moment("start")
    for event in (
        new_event(name("event", "Triggered"), ("trigger", Type.OCCASION)),
        new_event(name("event", "Resolved"), ("moment", Type.OCCASION)),
        new_event(name("event", "Acted"), ("target", Type.ENTITY), ("ability", Type.ABILITY)),
    ):
        catalogue.events[event.name] = event


def _declare(declarer: Declarer, decks: DeckDeclarer, layout: LayoutDeclarer, line: Line) -> None:
    cursor = Cursor(line)
    declarer.overriding = cursor.accept("override")
    token = cursor.take()
    word = token.text
    words = (*_BLOCKS, *_SINGLE, *_ASIDES, *ONE_LINERS, "use", "rate")
    known = _OVERRIDABLE if declarer.overriding else words
    if word not in known:
        what = "cannot be overridden" if declarer.overriding else "does not start a declaration"
        hint = "indent it, if it belongs to the line above"
        if declarer.overriding:
            hint = suggestion(word, known)
        elif word not in (*_INNER, *RULE_WORDS, *FORMS):
            hint = habits.for_first_word(word) or suggestion(
                word, (*known, "override", "sheet"), hint
            )
        raise problem("syntax", f"`{word}` {what}", token.span, hint)
    if word in (*_BLOCKS, *_SINGLE):
        getattr(declarer, word)(cursor)
        return
    if word in _HINTS:
        getattr(bot_hints, word)(declarer, cursor)
        return
    if word == "wording":
        wordings.declare(declarer, cursor)
        return
    if word == "invariant":
        invariants.declare(declarer, cursor)
        return
    if word == "deck":
        decks.declare(cursor)
        return
    if word == "layout":
        layout.declare(cursor)
        return
    if word == "use":
        # The files were gathered beforehand.
        if cursor.token.kind not in (TokenKind.WORD, TokenKind.STRING):
            raise cursor.expected("a pack's name, or a path in double quotes")
        cursor.take()
        if not cursor.done:
            hint = 'name one pack on each line, and put a path in quotes: `use "more/cards.ledger"`'
            raise cursor.expected("the end of the line", hint)
    elif word == "rate":
        cursor.whole_number()
        cursor.finish()
    else:
        ONE_LINERS[word](declarer, cursor)
    refuse_children(line)


def _would_declare(line: Line) -> list[str]:
    words = [token.text for token in line.tokens[1:] if token.kind is TokenKind.WORD]
    if (words[0] if line.first == "override" and words else line.first) in _ASIDES:
        return []
    if line.first in ("verb", "define", "archetype", "ability", "effect", "option"):
        return [word for word in words if word not in ("it", "is")][:1]
    return words


def _complete_declarations(vocabulary: Vocabulary, span: Span) -> None:
    catalogue = vocabulary.catalogue
    catalogue.layers += [it for it in (GIVEN_LAYER, STANDING_LAYER) if it not in catalogue.layers]
    vocabulary.this_turn = bare_ending(vocabulary, span)
    if any(it.announcing for it in catalogue.moments.values()):
        catalogue.keeping = keeping_effect(vocabulary, span)
    for stat in vocabulary.fields_of("stat").values():
        if stat.is_relation:
            continue
        change = Change(stat, "=", Literal(Type.NUMBER, 0))
        vocabulary.setters[stat], _ = changing_effect(vocabulary, [change], "", span)


def _name_settings(vocabulary: Vocabulary) -> None:
    """Options go first. A card's second `damage` is its `damage2`."""
    catalogue = vocabulary.catalogue
    if catalogue.deck_pile:
        built_in = Setting(
            "open_decks", 0, catalogue.game.span, choices=("off", "on"), is_option=True
        )
        catalogue.open_decks = vocabulary.options.setdefault("open_decks", built_in)
    catalogue.settings[:0] = vocabulary.options.values()
    taken = {setting.name for setting in catalogue.settings}
    seen: Counter[str] = Counter()
    for index, setting in enumerate(catalogue.settings):
        plain = setting.name
        seen[plain] += 1
        while seen[plain] > 1 and setting.name in taken:
            setting.name = f"{plain}{seen[plain]}"
            seen[plain] += setting.name in taken
        taken.add(setting.name)
        owner, _, short = setting.name.partition(".")
        if short:
            catalogue.numbers.setdefault(owner, {})[short] = index
