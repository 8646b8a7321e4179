"""Parts that are announced first and resolved later: their modes, targets and costs.

Each becomes two parts. One asks the questions, pays, and keeps the answers on its host as small
effects. The other reads them back, drops the targets that are no longer legal, and runs the body.
"""

from dataclasses import dataclass

from cardwright.language import limits, phrases
from cardwright.language.blocks import for_each_of, form, read_block, span_of, subjects
from cardwright.language.coercion import NOBODY, coerce
from cardwright.language.costs import affordable, read_costs
from cardwright.language.cursor import Cursor, children_of, refuse_children
from cardwright.language.diagnostics import Span, problem
from cardwright.language.expression_nodes import (
    Attribute,
    Connective,
    Expression,
    Filtered,
    Kept,
    Literal,
    Not,
    Operation,
    Summary,
    Variable,
    Within,
)
from cardwright.language.lexer import Line, TokenKind
from cardwright.language.model import EVERY_ZONE, Effect, Moment, Part, Requirement, Type
from cardwright.language.reader import Reader
from cardwright.language.scope import Scope
from cardwright.language.selectors import all_of, announced_moment
from cardwright.language.statement_nodes import (
    Branch,
    ChooseBranch,
    ChooseMembers,
    ForEach,
    Give,
    If,
    Let,
    Perform,
    Resolve,
    Statement,
    Stop,
)
from cardwright.language.terms import Aim, Terms
from cardwright.language.vocabulary import Vocabulary

HEADINGS = ("require", "cost", "target", "mode")
LISTING = "this is worked out whenever options are listed"
_TARGET, _MODE = "Which target?", "Which mode?"
_NONE, _ONE = Literal(Type.NUMBER, 0), Literal(Type.NUMBER, 1)


def read_requirement(reader: Reader) -> Requirement:
    """`require CONDITION [else REASON]`"""
    condition = reader.inside(reader.scope.without_chance(LISTING)).read(Type.TRUTH)
    reason = reader.cursor.word("a reason").text if reader.cursor.accept("else") else "NotAllowed"
    reader.cursor.finish(["else"])
    if reason not in reader.catalogue.reasons:
        reader.catalogue.reasons.append(reason)
    return Requirement(condition, reason, span_of(reader))


def read_terms(vocabulary: Vocabulary, lines: list[Line], scope: Scope, moment: Moment) -> Terms:
    """Costs and requirements are known before any target is, so they cannot name one."""
    terms = Terms(scope.holder)
    by_word = {word: [it for it in lines if it.first == word] for word in HEADINGS}
    for line in by_word["require"]:
        with vocabulary.report:
            refuse_children(line)
            terms.requirements.append(read_requirement(Reader(vocabulary, scope, Cursor(line, 1))))
    paid = scope.inner()
    terms.costs = read_costs(vocabulary, by_word["cost"], paid)
    groups: dict[str, Variable] = {}
    for line in by_word["target"]:
        scope.names.setdefault("target", None)
        with vocabulary.report:
            refuse_children(line)
            reader = Reader(vocabulary, scope.without_chance(LISTING), Cursor(line, 1))
            aim = _aim(reader, moment, terms)
            terms.aims.append(aim)
            (groups if aim.variable.type.is_plural else scope.names)[aim.variable.name] = (
                aim.variable
            )
    for line in by_word["mode"]:
        with vocabulary.report:
            cursor = Cursor(line, 1)
            label = cursor.string("the mode's text")
            cursor.finish()
            if label in terms.modes:
                raise problem("duplicate", "two modes have this text", line.span, "reword one")
            vocabulary.labels.add(label)
            vocabulary.prompts.setdefault(_MODE, set()).add("one")
            terms.modes[label] = read_terms(vocabulary, children_of(line), scope.inner(), moment)
    scope.names = {**paid.names, **scope.names, **groups}
    terms.body = read_block(vocabulary, [it for it in lines if it.first not in HEADINGS], scope)
    return terms


def _aim(reader: Reader, moment: Moment, terms: Terms) -> Aim:
    """`target [N | exactly N | up to N | any number of] GROUP [as NAME]`"""
    cursor, scope, span = reader.cursor, reader.scope, span_of(reader)
    fewest: Expression = _ONE
    most: Expression = _ONE
    reader.number_name = "targets"
    if cursor.accept("any", "number", "of"):
        fewest, most = _NONE, Literal(Type.NUMBER, limits.LARGEST_NUMBER)
    elif cursor.accept("up", "to"):
        fewest, most = _NONE, reader.typed(Type.NUMBER, "unary")
    elif cursor.accept("exactly") or cursor.token.kind is TokenKind.NUMBER:
        fewest = most = reader.typed(Type.NUMBER, "unary")
    start = cursor.position
    legal = group = coerce(reader.anything(), Type.GROUP, cursor.span_from(start))
    if adjective := reader.vocabulary.target_filters.get(moment):
        member = scope.variable("it", Type.ENTITY)
        legal = Filtered(
            Type.GROUP, group, member, phrases.used_on(reader, adjective, member, span)
        )
    sort = Type.ENTITY if most is _ONE else Type.GROUP
    variable = scope.variable("target", sort)
    if cursor.accept("as"):
        variable = scope.inner().declare(cursor.word("a name for the target"), sort)
    cursor.finish(["as"])
    if any(it.variable.name == variable.name for it in terms.aims):
        message = f"there is a target called `{variable.name}` already"
        raise problem("duplicate", message, span, "end this line with `as NAME`")
    reader.vocabulary.prompts.setdefault(_TARGET, set()).add("one" if most is _ONE else "group")
    return Aim(variable, group, legal, fewest, most, span)


def needs_of(terms: Terms) -> list[Requirement]:
    """All that must hold for it to be announced."""
    needs = [*terms.requirements]
    needs += [Requirement(test, "CannotAfford") for test in affordable(terms.costs)]
    tests: list[Expression] = []
    if terms.modes:
        tests = [Connective(Type.TRUTH, "or", [*map(_is_possible, terms.modes.values())])]
    for aim in reversed(terms.aims):
        tests, candidates = _split(aim, tests)
        if aim.most is _ONE:
            tests.insert(0, _any(candidates))
        elif aim.fewest is not _NONE:
            count = Summary(Type.NUMBER, "count", candidates)
            tests.insert(0, Operation(Type.TRUTH, ">=", count, aim.fewest))
    return needs + [Requirement(test, "NoTarget") for test in tests]


def _split(aim: Aim, later: list[Expression]) -> tuple[list[Expression], Expression]:
    """A target that a later one is described by must leave that one a candidate."""
    tied = [test for test in later if aim.variable in test.descendants()]
    candidates = Filtered(Type.GROUP, aim.legal, aim.variable, all_of(tied)) if tied else aim.legal
    return [test for test in later if test not in tied], candidates


def _is_possible(terms: Terms) -> Expression:
    return all_of([it.condition for it in needs_of(terms)] or [Literal(Type.TRUTH, 1)])


def _any(group: Expression) -> Expression:
    return Summary(Type.TRUTH, "any", group)


def parts_of(vocabulary: Vocabulary, terms: Terms, part: Part) -> list[Part]:
    """Fills in the part that resolves, and adds the one that announces if there is any need."""
    assert part.moment.announcing
    part.terms, part.requirements = terms, needs_of(terms)
    announcing, part.body = _Halves(vocabulary, part.me, part.span).of(terms)
    first = Part(part.span, EVERY_ZONE, part.me, part.giver, part.moment.announcing, part.target)
    first.body = announcing
    return [first, part] if announcing else [part]


@dataclass
class _Halves:
    vocabulary: Vocabulary
    host: Variable
    span: Span

    def of(self, terms: Terms) -> tuple[list[Statement], list[Statement]]:
        """What announces it, and what resolves it."""
        span, first, second = self.span, list[Statement](), list[Statement]()
        chosen: list[Expression] = []
        for position, aim in enumerate(terms.aims):
            rest = Terms(terms.holder, aims=terms.aims[position + 1 :], modes=terms.modes)
            _, candidates = _split(aim, [it.condition for it in needs_of(rest)])
            slot = self.slot()
            first += self.choosing(aim, candidates, terms.holder, slot)
            second.append(self.still_legal(aim, slot))
            chosen.append(_any(self.kept(slot)))
        if chosen:
            legal = [coerce(it.variable, Type.TRUTH, span) for it in terms.aims]
            some, any_legal = (Connective(Type.TRUTH, "or", it) for it in (chosen, legal))
            second.append(self.stop_if(all_of([some, Not(Type.TRUTH, any_legal)])))
        asking, running = [], []
        for label, mode in terms.modes.items():
            slot, (announcing, resolving) = -self.slot(), self.of(mode)
            asking.append(Branch(_is_possible(mode), [self.keep(slot), *announcing], label))
            running.append(Branch(_any(self.kept(slot)), resolving))
        if asking:
            first.append(ChooseBranch(span, terms.holder, _MODE, asking))
        paying, recalling = self.paying(terms.costs)
        modes = [If(span, running)] if running else []
        return first + paying, [*recalling, *second, *modes, *terms.body]

    def choosing(self, aim: Aim, group: Expression, who: Expression, slot: int) -> list[Statement]:
        span, owner = aim.span, aim.variable.owner
        picks, pick = Variable(Type.GROUP, "picks", owner), Variable(Type.ENTITY, "pick", owner)
        statements: list[Statement] = [
            ChooseMembers(span, who, _TARGET, picks, group, aim.fewest, aim.most, False, False),
            ForEach(span, pick, picks, [self.keep(slot, pick)]),
        ]
        if aim.most is _ONE:
            statements.append(Let(span, aim.variable, Summary(Type.ENTITY, "first", picks)))
        return statements

    def still_legal(self, aim: Aim, slot: int) -> Statement:
        member = Variable(Type.ENTITY, "it", aim.variable.owner)
        unmoved = Kept(Type.GROUP, self.host, slot, unmoved=True)
        left = Filtered(Type.GROUP, unmoved, member, Within(Type.TRUTH, member, aim.legal))
        value = Summary(Type.ENTITY, "first", left) if aim.most is _ONE else left
        return Let(self.span, aim.variable, value)

    def paying(self, costs: list[Statement]) -> tuple[list[Statement], list[Statement]]:
        """One cost may use up what another needs. The part then does nothing."""
        first, second, unpaid = list[Statement](), list[Statement](), -self.slot()
        for position, cost in enumerate(costs):
            for test in affordable([cost]) if position else []:
                first.append(self.stop_if(Not(Type.TRUTH, test), self.keep(unpaid)))
            first.append(cost)
            if isinstance(cost, Perform) and (name := cost.into):
                if name.type is not Type.ENTITY:
                    hint = "keep it in a counter, or give an entity that has it"
                    raise problem("wrong-type", "a cost can only name an entity", cost.span, hint)
                first.append(self.keep(slot := -self.slot(), name))
                second.append(Let(self.span, name, Summary(Type.ENTITY, "first", self.kept(slot))))
        if len(costs) > 1:
            second.insert(0, self.stop_if(_any(self.kept(unpaid))))
        return first, second

    def stop_if(self, test: Expression, *before: Statement) -> Statement:
        return If(self.span, [Branch(test, [*before, Stop(self.span)])])

    def slot(self) -> int:
        """Those of targets are above 0, and the rest below."""
        self.vocabulary.kept_slots += 1
        return self.vocabulary.kept_slots

    def keep(self, slot: int, entity: Expression | None = None) -> Statement:
        entity = entity or self.host
        values = [entity, Literal(Type.NUMBER, slot), Attribute(Type.NUMBER, "age", entity)]
        assert self.vocabulary.catalogue.keeping
        return Give(self.span, self.vocabulary.catalogue.keeping, self.host, self.host, values)

    def kept(self, slot: int) -> Expression:
        return Kept(Type.GROUP, self.host, slot)


def keeping_effect(vocabulary: Vocabulary, span: Span) -> Effect:
    """It remembers an entity, its slot and its age. Its rule is a part that nothing resolves."""
    me, giver, target = (Variable(Type.ENTITY, name) for name in ("self", "source", "target"))
    moment = vocabulary.catalogue.moments["(kept)"] = Moment("(kept)")
    values = [Variable(Type.ENTITY, "kept"), *(Variable(Type.NUMBER, it) for it in ("slot", "age"))]
    effect = Effect(rules=[Part(span, EVERY_ZONE, me, giver, moment, target)], captures=values)
    vocabulary.catalogue.effects.append(effect)
    return effect


@form("announce")
def announce(reader: Reader) -> list[Statement]:
    first = announced_moment(reader).announcing
    reader.cursor.expect("of")
    assert first
    span = span_of(reader)
    return for_each_of(reader, subjects(reader), lambda card: Resolve(span, card, first, NOBODY))
