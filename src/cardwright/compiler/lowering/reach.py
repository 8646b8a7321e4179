"""What a game can come to from some cards, whatever its chance, decisions and tuning.

It starts from nothing and adds until nothing more follows. Code behind a test for a tag that
nothing can have is left out, and so is all that only such code names.
"""

from collections.abc import Iterable, Iterator, Mapping

from cardwright.compiler.lowering.shortlists import Shortlists, catalogue_tests
from cardwright.language import expression_nodes as values
from cardwright.language import statement_nodes as statements
from cardwright.language.expression_nodes import Expression, Node
from cardwright.language.model import (
    Ability,
    Archetype,
    Catalogue,
    Definition,
    Effect,
    Event,
    Field,
    Grant,
    Modifier,
    Moment,
    Part,
    Rule,
    Setting,
    Tag,
    Trigger,
    Verb,
)
from cardwright.language.waiting import nodes_of

#: A field is here if it can be other than 0, and a moment if some part for it can exist.
Reachable = Archetype | Effect | Rule | Ability | Event | Verb | Definition | Moment | Tag | Field


class Reach:
    def __init__(
        self, catalogue: Catalogue, cards: Iterable[Archetype], switches: Mapping[Setting, int]
    ) -> None:
        #: The options that are taken to have these values. Any other setting may have any.
        self.switches = switches
        self._definitions: dict[Definition, int | None] = {}
        self._cards = list(catalogue.archetypes.values())
        self._shortlists = Shortlists(self._cards)
        self._found: set[Reachable] = set()
        self._code: list[Node] = []
        #: Whether the course of a game can depend on who has seen what.
        self.minds_sight = False
        bounded = (it for it in catalogue.fields.values() if _bounds_move_it(it))
        raised = (it.raises for it in catalogue.fields.values())
        self._add(catalogue.game, catalogue.player, *cards, *bounded, *raised)
        self._add(catalogue.events["Acted"], catalogue.keeping, catalogue.loan)
        if score := catalogue.score:
            self._code.append(score.value)
            # It is lowered after the shortlists are written, so reads every card.
            if any(isinstance(it, values.EveryKind) for it in score.value.descendants()):
                self._add(*self._cards)
        known = 0
        while known < len(self._found):
            known = len(self._found)
            self._definitions.clear()
            # The list grows as it is walked.
            for node in self._code:
                self._visit(node)

    def __contains__(self, thing: Reachable) -> bool:
        return thing in self._found

    def _known(self, value: Expression) -> int | None:
        """What it must come to, with only what has been found so far."""
        match value:
            case values.Literal():
                return value.value
            case values.SettingValue():
                return self.switches.get(value.setting)
            case values.HasTag() if value.tag not in self:
                return 0
            case values.HasRule() if value.rule not in self:
                return 0
            case values.Within(group=values.Filtered() as group):
                return 0 if self._known(group.condition) == 0 else None
            case values.Use():
                if value.definition not in self._definitions:
                    self._definitions[value.definition] = self._known(value.definition.value)
                return self._definitions[value.definition]
            case values.Not() if (operand := self._known(value.operand)) is not None:
                return not operand
            case values.Operation(operator="==" | "!=" as operator):
                left, right = self._known(value.left), self._known(value.right)
                return None if None in (left, right) else (left == right) == (operator == "==")
            case values.Connective():
                deciding = value.operator == "or"
                known = [self._known(it) for it in value.operands]
                if any(it is not None and bool(it) == deciding for it in known):
                    return deciding
                return None if None in known else not deciding
        return None

    def _add(self, *things: Reachable | None) -> None:
        for thing in things:
            if thing and thing not in self._found:
                self._found.add(thing)
                self._code += _code_of(thing)
                self._add(*_brought_by(thing))

    def _visit(self, node: Node) -> None:
        match node:
            case statements.If():
                for branch in node.branches:
                    known = self._known(branch.condition) if branch.condition else 1
                    self._visit(branch.condition if branch.condition and known == 0 else branch)
                    if known:
                        break
            case values.Filtered() | values.EveryKind() if (
                tests := catalogue_tests(node)
            ) is not None:
                self._add(*(self._cards[it] for it in self._shortlists.passing(tests)))
                for test, _ in tests:
                    self._visit(test)
            case _:
                self._add(*_named_by(node))
                self.minds_sight |= isinstance(node, values.Sees | statements.ChooseMembers)
                for child in node.children():
                    self._visit(child)


def _bounds_move_it(field: Field) -> bool:
    return bool(field.minimum) or field.maximum is not None


def _code_of(thing: Reachable) -> list[Node]:
    match thing:
        case Trigger() | Modifier() | Part():
            return nodes_of(thing)
        case Ability():
            aim = [thing.aim] if isinstance(thing.aim, Expression) else []
            conditions = (it.condition for it in thing.requirements)
            return [*aim, *(cost for _, cost in thing.costs), *conditions, *thing.body]
        case Event():
            return [*thing.body, *([thing.order[1]] if thing.order else [])]
        case Verb():
            return [*thing.body]
        case Definition():
            return [thing.value]
    return []


def _brought_by(thing: Reachable) -> Iterator[Reachable | None]:
    match thing:
        case Archetype():
            yield from thing.tags
            yield from (*thing.bases, *thing.full)
            yield from thing.effects
        case Effect():
            yield from thing.rules
        case Grant():
            yield thing.ability
        case Ability():
            yield from (pool for pool, _ in thing.costs)
        case Part():
            yield thing.moment
        case Modifier():
            yield from (thing.lends, *(it.target for it in thing.changes))


def _named_by(node: Node) -> list[Reachable | None]:
    match node:
        case values.KindValue():
            return [node.archetype]
        case values.Use():
            return [node.definition]
        case statements.Perform():
            return [node.verb]
        case statements.Raise():
            return [node.event]
        case statements.Give():
            return [node.effect, node.ending]
        case statements.Mark(present=True):
            return [*node.tags]
        case statements.SetField():
            return [node.field]
    return []
