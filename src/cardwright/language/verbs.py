"""The bodies of verbs, and what they require."""

from cardwright.language.blocks import read_block
from cardwright.language.cursor import Cursor, children_of, refuse_children
from cardwright.language.expression_nodes import Expression, Literal, Not, Use
from cardwright.language.lexer import Line
from cardwright.language.model import Definition, Type, Verb
from cardwright.language.reader import Reader
from cardwright.language.scope import Scope
from cardwright.language.selectors import all_of
from cardwright.language.statement_nodes import Branch, If, Stop
from cardwright.language.vocabulary import Vocabulary


def requirement_of(verb: Verb, line: Line) -> Definition | None:
    """Its value is read later, with the body. A use of the verb as a cost may come first."""
    if not any(child.first == "require" for child in line.children):
        return None
    parameters = [slot.variable for slot in verb.slots if slot.variable]
    return Definition("can", verb.me, parameters, Literal(Type.TRUTH, 1), verb.span)


def read_verb(vocabulary: Vocabulary, verb: Verb, line: Line, scope: Scope) -> None:
    vocabulary.catalogue.verbs.append(verb)
    lines = children_of(line)
    if needed := verb.requirement:
        tests: list[Expression] = []
        pure = scope.without_chance("a requirement is asked before the verb is used")
        for heading in (it for it in lines if it.first == "require"):
            with vocabulary.report:
                refuse_children(heading)
                reader = Reader(vocabulary, pure, Cursor(heading, 1))
                tests.append(reader.read(Type.TRUTH))
                reader.cursor.finish()
        needed.value = all_of(tests)
        vocabulary.catalogue.definitions.append(needed)
        unmet = Not(Type.TRUTH, Use(Type.TRUTH, needed, [verb.me, *needed.parameters]))
        verb.body = [If(verb.span, [Branch(unmet, [Stop(verb.span)])])]
    verb.body += read_block(vocabulary, [it for it in lines if it.first != "require"], scope)
