"""Puts probes into a checked catalogue, which then compiles like any other.

A probe is a use of one added definition, which gives back its last argument. On CPython that
function can be swapped for one that takes notes, so the compiler knows nothing of coverage.
"""

from collections.abc import Iterable, Iterator

from cardwright.compiler.lowering.secrets import parts_within
from cardwright.language import statement_nodes as nodes
from cardwright.language.coercion import NOBODY
from cardwright.language.diagnostics import Span
from cardwright.language.expression_nodes import (
    Connective,
    Expression,
    Filtered,
    KindValue,
    Literal,
    Node,
    Not,
    Summary,
    Use,
    Variable,
)
from cardwright.language.model import (
    Ability,
    Catalogue,
    Definition,
    Grant,
    Modifier,
    Part,
    Requirement,
    Trigger,
    Type,
)
from cardwright.language.selectors import all_of
from cardwright.language.waiting import nodes_of
from cardwright.scenarios.coverage.chart import Probe

_YES, _NO = Literal(Type.TRUTH, 1), Literal(Type.TRUTH, 0)


class Prober:
    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        self.probes: list[Probe] = []
        #: Those that have no room for a probe. Their own functions are watched instead.
        self.definitions: dict[Definition, int] = {}
        me, number = Variable(Type.ENTITY, "self"), Variable(Type.NUMBER, "number")
        holds = Variable(Type.TRUTH, "holds")
        self.noting = Definition("probe", me, [number, holds], holds, catalogue.game.span)
        self._tested: set[Requirement] = set()

    def probe_everything(self) -> None:
        catalogue = self.catalogue
        for definition in _used_definitions(catalogue):
            number = self._add(definition.span)
            if definition.value.type is Type.TRUTH:
                # This also keeps the compiler from working it out beforehand, from printed tags.
                definition.value = all_of([self._use(number, _YES), definition.value])
            else:
                self.definitions[definition] = number
        catalogue.definitions.append(self.noting)
        for verb in catalogue.verbs:
            verb.body = self._body(verb.body, verb.span)
            if verb.requirement:
                verb.requirement.value = self._test(verb.requirement.value, verb.span)
        for event in catalogue.events.values():
            if event.body:
                event.body = self._body(event.body, event.span)
        for ability in catalogue.abilities.values():
            self._requirements(ability.requirements)
            ability.body = self._body(ability.body, ability.span, ability.me)
        printed = {effect for it in catalogue.archetypes.values() for effect in it.effects}
        for effect in catalogue.effects:
            for rule in effect.rules:
                # A rule with no text is one that the checker made up.
                if not isinstance(rule, Grant) and rule.span.text:
                    self._rule(rule, rule.me if effect in printed else NOBODY)

    def _rule(self, rule: Trigger | Modifier | Part, card: Expression) -> None:
        match rule:
            case Trigger(is_ending=False):
                rule.body = self._body(rule.body, rule.span, card)
                if rule.proviso and rule.condition is rule.proviso:
                    rule.condition = self._test(rule.proviso, rule.span)
                elif rule.proviso and isinstance(rule.condition, Connective):
                    rule.condition.operands[-1] = self._test(rule.proviso, rule.span)
            case Part():
                self._requirements(rule.requirements)
                if rule.aim and not rule.body:
                    # All that it does is to offer targets.
                    offers = self._use(self._add(rule.span), _YES, card)
                    rule.aim = Filtered(Type.GROUP, rule.aim, Variable(Type.ENTITY, "it"), offers)
                rule.body = self._body(rule.body, rule.span, card)
            case Modifier():
                tests = [self._test(rule.condition, rule.span)] if rule.condition else []
                applies = self._use(self._add(rule.span), _YES, card)
                # A live stat's modifier comes to its condition only for a member of its group.
                if not rule.live_stat:
                    idle = Not(Type.TRUTH, Summary(Type.TRUTH, "any", rule.group))
                    applies = Connective(Type.TRUTH, "or", [idle, applies])
                rule.condition = all_of([*tests, applies])

    def _requirements(self, requirements: list[Requirement]) -> None:
        for it in requirements:
            if it.span and it not in self._tested:
                self._tested.add(it)
                asked = self._use(self._add(it.span), _YES)
                it.condition = all_of([asked, self._test(it.condition, it.span)])

    def _body(
        self, body: list[nodes.Statement], heading: Span, card: Expression = NOBODY
    ) -> list[nodes.Statement]:
        """`card` is the entity that counts as reached if this runs."""
        number = self._add(heading)
        return [_statement(heading, self._use(number, _YES, card)), *self._block(body, number)]

    def _block(self, block: list[nodes.Statement], number: int) -> list[nodes.Statement]:
        """One line may have become several statements, which nothing may come between."""
        probed: list[nodes.Statement] = []
        for statement in block:
            span, last = statement.span, self.probes[number].span
            if (span.file, span.line) != (last.file, last.line):
                number = self._add(span)
                probed.append(_statement(span, self._use(number, _YES)))
            self.probes[number].cards.extend(_cards_made_by(statement))
            match statement:
                case nodes.If():
                    self._chain(statement.branches, number)
                case nodes.ChooseBranch():
                    self._choice(statement, number)
                case nodes.Repeat() | nodes.While() | nodes.ForEach() | nodes.Together():
                    statement.body = self._block(statement.body, number)
            probed.append(statement)
        return probed

    def _chain(self, branches: list[nodes.Branch], number: int) -> None:
        for it in branches:
            if it.span and not it.condition:
                it.body = self._body(it.body, it.span)
                continue
            it.body = self._block(it.body, number)
            if it.span and it.condition:
                # If any other never fails, the lines below it are never reached.
                if it is branches[-1]:
                    it.condition = self._test(it.condition, it.span)
                if it is not branches[0]:
                    it.condition = all_of([self._use(self._add(it.span), _YES), it.condition])

    def _choice(self, choice: nodes.ChooseBranch, number: int) -> None:
        for it in choice.branches:
            it.body = self._body(it.body, it.span) if it.span else self._block(it.body, number)
            if it.span and it.condition:
                it.condition = self._test(it.condition, it.span)
        if isinstance(choice, nodes.May) and not choice.branches[1].body:
            choice.branches[1].body = [_statement(choice.span, self._test(_NO, choice.span))]

    def _add(self, span: Span, is_condition: bool = False) -> int:
        self.probes.append(Probe(span, is_condition, []))
        return len(self.probes) - 1

    def _use(self, number: int, holds: Expression, card: Expression = NOBODY) -> Expression:
        return Use(Type.TRUTH, self.noting, [card, Literal(Type.NUMBER, number), holds])

    def _test(self, condition: Expression, span: Span) -> Expression:
        return self._use(self._add(span, is_condition=True), condition)


def _statement(span: Span, probe: Expression) -> nodes.Statement:
    return nodes.Let(span, Variable(Type.TRUTH, "probe"), probe)


def _cards_made_by(statement: nodes.Statement) -> Iterator[str]:
    if isinstance(statement, nodes.Make | nodes.Reset | nodes.Perform):
        yield from (it.archetype.name for it in statement.children() if isinstance(it, KindValue))


def _used_definitions(catalogue: Catalogue) -> list[Definition]:
    """No play can reach one that only bots or deck rules use."""
    roots: list[Node] = [statement for it in catalogue.verbs for statement in it.body]
    roots += (statement for it in catalogue.events.values() for statement in it.body)
    roots += (it.order[1] for it in catalogue.events.values() if it.order)
    roots += (node for it in catalogue.abilities.values() for node in _nodes_of_ability(it))
    roots += (node for it in catalogue.effects for rule in it.rules for node in nodes_of(rule))
    uses = {it.definition: it for root in roots for it in root.descendants() if isinstance(it, Use)}
    used = {
        it.definition for use in uses.values() for it in parts_within(use) if isinstance(it, Use)
    }
    used -= {it.requirement for it in catalogue.verbs if it.requirement}
    return [it for it in catalogue.definitions if it in used]


def _nodes_of_ability(ability: Ability) -> Iterable[Node]:
    aims = [ability.aim] if isinstance(ability.aim, Expression) else []
    needs = (it.condition for it in ability.requirements)
    return [*aims, *(cost for _, cost in ability.costs), *needs, *ability.body]
