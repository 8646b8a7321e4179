"""Abilities: what a player may do on being asked to act."""

from cardwright.language.blocks import read_block
from cardwright.language.coercion import NOBODY
from cardwright.language.cursor import Cursor, refuse_children
from cardwright.language.diagnostics import Span, problem
from cardwright.language.expression_nodes import Only
from cardwright.language.lexer import Line
from cardwright.language.model import Ability, Type, spaced
from cardwright.language.reader import Reader
from cardwright.language.rules import read_aim, read_cost, read_requirement
from cardwright.language.scope import Scope
from cardwright.language.selectors import tag_list
from cardwright.language.vocabulary import Vocabulary

_HEADINGS = ("named", "tags", "cost", "target", "require")


def new_ability(name: str, span: Span) -> tuple[Ability, Scope]:
    scope = Scope.fresh(numbers_of=name)
    scope.names["source"] = scope.me
    actor, target = scope.bind("actor", Type.ENTITY), scope.variable("target", Type.ENTITY)
    return Ability(name, span, actor, scope.me, target, spaced(name).lower()), scope


def read_ability(vocabulary: Vocabulary, ability: Ability, scope: Scope, line: Line) -> None:
    headings = [child for child in line.children if child.first in _HEADINGS]
    named = [heading for heading in headings if heading.first == "named"]
    # The cost and the targets are known before a target is; requirements may speak of it.
    for heading in sorted(headings, key=lambda it: _HEADINGS.index(it.first)):
        with vocabulary.report:
            refuse_children(heading)
            if heading.first == "named" and heading is not named[0]:
                message = "there is a `named` line above already"
                raise problem("duplicate", message, heading.span, "keep one of them")
            reader = Reader(vocabulary, scope, Cursor(heading, 1))
            _heading(reader, ability)
            reader.cursor.finish()
        if heading.first == "target":
            scope.names["target"] = ability.target
    statements = [child for child in line.children if child.first not in _HEADINGS]
    ability.body = read_block(vocabulary, statements, scope)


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
            ability.costs.append((pool, read_cost(reader, pool)))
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
