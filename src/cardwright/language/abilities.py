"""Abilities: what a player may do on being asked to act."""

from cardwright.language import limits
from cardwright.language.announcements import LISTING, needs_of, read_requirement
from cardwright.language.blocks import FORMS, read_block
from cardwright.language.coercion import NOBODY, coerce
from cardwright.language.costs import read_costs
from cardwright.language.cursor import Cursor, refuse_children
from cardwright.language.diagnostics import Diagnostic, Span, problem
from cardwright.language.expression_nodes import Expression, Only, Variable
from cardwright.language.lexer import Line
from cardwright.language.model import LOOSE_ZONE, Ability, Type
from cardwright.language.modifiers import zones_of
from cardwright.language.reader import Reader
from cardwright.language.scope import Scope
from cardwright.language.selectors import tag_list
from cardwright.language.terms import Terms
from cardwright.language.titles import spaced
from cardwright.language.vocabulary import Vocabulary
from cardwright.language.waiting import read_waiting

_HEADINGS = ("named", "tags", "cost", "target", "require")


def new_ability(name: str, span: Span) -> tuple[Ability, Scope]:
    scope = Scope.fresh(numbers_of=name)
    scope.names["source"] = scope.me
    actor, target = scope.bind("actor", Type.ENTITY), scope.variable("target", Type.ENTITY)
    return Ability(name, span, actor, scope.me, target, spaced(name).lower()), scope


def read_aim(reader: Reader) -> Expression:
    start = reader.cursor.position
    value = reader.inside(reader.scope.without_chance(LISTING)).anything()
    return coerce(value, Type.GROUP, reader.cursor.span_from(start))


def read_zones(reader: Reader, usual: frozenset[int] | None = None) -> frozenset[int]:
    """The end of an ability's first line: where it can be used from."""
    piles = reader.catalogue.piles.values()
    granting = frozenset({LOOSE_ZONE, *(pile.zone for pile in piles if pile.grants)})
    zones = zones_of(reader, usual or granting)
    reader.cursor.finish(["innate", "while"])
    for pile in piles:
        if pile.zone in zones - granting:
            message = f"no ability can be used from `{pile.name}`"
            hint = f"declare it as `pile {pile.name} grants`"
            raise problem("misplaced", message, reader.cursor.line.span, hint)
    return zones


def inline_ability(reader: Reader) -> Ability:
    """`grants TEMPLATE [while in PILE...]`, over lines that follow the template's own."""
    vocabulary, line, outer = reader.vocabulary, reader.cursor.line, reader.scope
    templates: list[str] = []
    zones, lines = inherited(reader, templates)
    stem = name = outer.numbers_of + templates[0]
    count = 1
    while name in reader.catalogue.abilities or name in vocabulary.ability_templates:
        name = f"{stem}{(count := count + 1)}"
    ability, scope = new_ability(name, line.span)
    ability.word, ability.zones, ability.templates = spaced(templates[-1]).lower(), zones, templates
    # An ability has no record to capture values in, so only a card's own numbers are in reach.
    fixed = {key: it for key, it in outer.names.items() if not isinstance(it, Variable)}
    scope.names, scope.numbers_of = fixed | scope.names, outer.numbers_of
    reader.catalogue.abilities[name] = ability
    read_ability(vocabulary, ability, scope, lines)
    # What the template requires goes without saying in the card's text.
    assert ability.terms
    own = sum(it.first == "require" for it in line.children)
    ability.terms.requirements = ability.terms.requirements[-own:] if own else []
    return ability


def inherited(reader: Reader, templates: list[str]) -> tuple[frozenset[int], list[Line]]:
    """From a template's name to the line's end. A `named` or `waits` replaces the one above."""
    vocabulary, own = reader.vocabulary, reader.cursor.line.children
    span, name = reader.cursor.token.span, reader.upcoming()
    template = reader.declared(vocabulary.ability_templates, "ability template")
    if name in templates or len(templates) > limits.CHAIN_DEPTH:
        raise problem("cycle", f"`{name}` is made from itself", span, "take out one of the `from`s")
    templates.append(name)
    above = Reader(vocabulary, Scope.fresh(), Cursor(template.line, template.position))
    if above.cursor.accept("from"):
        zones, lines = inherited(above, templates)
    else:
        zones, lines = read_zones(above), template.line.children
    replaced = {it.first for it in own} & {"named", "waits"}
    return read_zones(reader, zones), [*(it for it in lines if it.first not in replaced), *own]


def read_ability(vocabulary: Vocabulary, ability: Ability, scope: Scope, lines: list[Line]) -> None:
    def is_paid_by_statement(line: Line) -> bool:
        word = line.tokens[1].text
        is_verb = word in vocabulary.verbs or word in FORMS
        return line.first == "cost" and is_verb and word not in vocabulary.catalogue.fields

    waits = [it for it in lines if it.first == "waits"]
    costs = [it for it in lines if is_paid_by_statement(it)]
    later = [it for it in lines if it in costs or (waits and it.first == "target")]
    headings = [it for it in lines if it.first in _HEADINGS and it not in later]
    statements = [it for it in lines if it.first not in (*_HEADINGS, "waits")]
    for word in ("named", "waits"):
        for repeated in [it for it in lines if it.first == word][1:]:
            message = f"there is a `{word}` line above already"
            vocabulary.report.add(
                Diagnostic("duplicate", message, repeated.span, "keep one of them")
            )
    paid = scope.inner()
    # The cost and the targets are known before a target is; requirements may speak of it.
    for heading in sorted(headings, key=lambda it: _HEADINGS.index(it.first)):
        with vocabulary.report:
            refuse_children(heading)
            reader = Reader(vocabulary, scope, Cursor(heading, 1))
            _heading(reader, ability)
            reader.cursor.finish()
        if heading.first == "target":
            scope.names["target"] = ability.target
    if waits:
        how = Reader(vocabulary, scope, Cursor(waits[0], 1))
        ability.body, terms = read_waiting(how, later + statements, ability.actor, ability.span)
    else:
        terms = Terms(ability.actor, costs=read_costs(vocabulary, costs, paid))
        scope.names = paid.names | scope.names
        terms.body = read_block(vocabulary, statements, scope)
        ability.body = terms.costs + terms.body
    if waits or costs or ability.templates:
        ability.terms, written = terms, ability.requirements
        ability.requirements = written + needs_of(terms)
        terms.requirements = written


def _heading(reader: Reader, ability: Ability) -> None:
    cursor = reader.cursor
    match cursor.line.first:
        case "named":
            span = cursor.token.span
            ability.word = " ".join(cursor.string("the word for its options").split())
            if not ability.word:
                raise problem("syntax", "an option needs some text", span, 'write `named "play"`')
        case "tags":
            ability.tags += tag_list(reader)
        case "cost":
            pool = reader.declared(reader.vocabulary.fields_of("pool", "counter"), "pool")
            if any(paid is pool for paid, _ in ability.costs):
                message = f"there is a cost in `{pool.name}` already"
                raise problem("duplicate", message, cursor.line.span, "add the two together")
            ability.costs.append(
                (
                    pool,
                    reader.inside(reader.scope.without_chance(LISTING)).read(
                        Type.NUMBER, pool.name
                    ),
                )
            )
        case "require":
            ability.requirements.append(read_requirement(reader))
        case "target" if ability.aim:
            hint = "ask for further ones with `choose`"
            raise problem("duplicate", "there is a target already", cursor.line.span, hint)
        case "target":
            ability.aim = Only(Type.GROUP, NOBODY)
            if cursor.accept("for"):
                ability.aim = reader.declared(reader.catalogue.moments, "moment")
            else:
                ability.aim = read_aim(reader)
            ability.target_optional = cursor.accept("if", "any")
