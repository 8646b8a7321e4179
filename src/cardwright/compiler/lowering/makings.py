"""Finds the `make` statements whose card every player can tell from the rules, without seeing it.

Players count on those cards when they guess at hidden ones. Where there is any doubt, they do not.
"""

from collections import defaultdict
from collections.abc import Iterable

from cardwright.compiler.lowering.secrets import (
    is_random,
    looks_at_hidden_cards,
    parts_within,
    statements_in,
    steering_of,
)
from cardwright.language import statement_nodes as nodes
from cardwright.language.expression_nodes import (
    Attribute,
    Expression,
    FieldValue,
    PileOf,
    Variable,
    free_variables,
)
from cardwright.language.model import Catalogue, Part, Trigger, Type, Verb

#: The branches that a statement is in: each is a condition, or None for a player's choice.
Guards = tuple[Expression | None, ...]
_WAYS_OUT = (nodes.Stop, nodes.StopRepeating, nodes.Cancel)


class Makings:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        #: What each name may be given; None is a player's choice.
        self._sources: dict[Variable, list[Expression | None]] = defaultdict(list)
        self._contexts: dict[nodes.Make, tuple[Guards, Verb | None]] = {}
        self._calls: dict[Verb, list[tuple[Guards, Verb | None]]] = defaultdict(list)
        self._known: dict[Variable | Verb, bool] = {}
        for verb in catalogue.verbs:
            self._gather(verb.body, (), verb)
        rules = (rule for effect in catalogue.effects for rule in effect.rules)
        for event in catalogue.events.values():
            self._gather(event.body, (None,) * event.private, None)
        for ability in catalogue.abilities.values():
            self._gather(ability.body, (), None)
        hidden = {it.zone for it in catalogue.piles.values() if it.visibility != "public"}
        for rule in rules:
            if isinstance(rule, Part):
                self._gather(rule.body, (), None)
            elif isinstance(rule, Trigger) and not hidden.isdisjoint(rule.zones):
                self._gather(rule.body, (None,), None)
            elif isinstance(rule, Trigger):
                self._gather(rule.body, (rule.condition,) if rule.condition else (), None)

    def is_common_knowledge(self, make: nodes.Make) -> bool:
        # A play's step is in no body of the rules, and hides nothing from the play.
        guards, verb = self._contexts.get(make, ((), None))
        return not make.is_copy and self._is_plain(make.original) and self._is_open(guards, verb)

    def goes_where_all_know(self, make: nodes.Make) -> bool:
        return not isinstance(make.pile, PileOf) or self._is_plain(make.pile.owner)

    def _gather(self, body: Iterable[nodes.Statement], guards: Guards, verb: Verb | None) -> None:
        for statement in body:
            match statement:
                case nodes.Make():
                    self._contexts[statement] = guards, verb
                case nodes.Let() | nodes.SetVariable():
                    self._sources[statement.variable] += [statement.value, *guards]
                case nodes.ChooseMembers() | nodes.ChooseNumber():
                    self._sources[statement.into].append(None)
                case nodes.Perform():
                    self._note_call(statement, guards, verb)
                case nodes.If():
                    conditions = [it.condition for it in statement.branches if it.condition]
                    for branch in statement.branches:
                        self._gather(branch.body, (*guards, *conditions), verb)
                case nodes.ChooseBranch():
                    for branch in statement.branches:
                        self._gather(branch.body, (*guards, None), verb)
                case nodes.ForEach():
                    self._sources[statement.member].append(statement.group)
                    self._gather(statement.body, guards, verb)
                case nodes.Repeat() | nodes.While() | nodes.Together():
                    self._gather(statement.body, (*guards, *steering_of(statement)), verb)
            # What follows an early way out is reached only if that was not taken.
            within = list(statements_in(statement))
            if any(isinstance(it, _WAYS_OUT) for it in within):
                guards += tuple(it for each in within for it in steering_of(each))
                guards += (None,) * any(isinstance(it, nodes.ChooseBranch) for it in within)

    def _note_call(self, call: nodes.Perform, guards: Guards, caller: Verb | None) -> None:
        self._calls[call.verb].append((guards, caller))
        parameters = [call.verb.me, *(slot.variable for slot in call.verb.slots if slot.variable)]
        for parameter, argument in zip(parameters, call.arguments, strict=True):
            self._sources[parameter].append(argument)
        if call.into:
            self._sources[call.into].append(None)

    def _is_open(self, guards: Guards, verb: Verb | None) -> bool:
        """Whether every player can tell that a statement has been reached."""
        if not all(map(self._is_plain, guards)):
            return False
        if verb and verb not in self._known:
            self._known[verb] = False
            self._known[verb] = all(self._is_open(*call) for call in self._calls[verb])
        return not verb or self._known[verb]

    def _is_plain(self, source: Expression | None) -> bool:
        if source is None or looks_at_hidden_cards(source, self._catalogue):
            return False
        for part in parts_within(source):
            if is_random(part) or (isinstance(part, FieldValue) and part.field.private):
                return False
            if (
                isinstance(part, Attribute)
                and part.name == "kind"
                and source.type is not Type.TRUTH
            ):
                return False
        return all(map(self._holds_plain, free_variables(source)))

    def _holds_plain(self, name: Variable) -> bool:
        if name not in self._sources:
            # An event's value or a captured one: a kind there may have come from anywhere.
            return name.type is not Type.KIND
        if name not in self._known:
            # A name that is worked out from itself, such as a count, is as plain as its start.
            self._known[name] = name.type is not Type.KIND
            self._known[name] = all(map(self._is_plain, self._sources[name]))
        return self._known[name]
