"""What an ability must pass before its targets are looked at: its requirements, then its costs."""

from collections.abc import Hashable
from dataclasses import dataclass

from cardwright.compiler.lowering.expressions import value
from cardwright.compiler.lowering.searches import shape_of
from cardwright.compiler.lowering.secrets import parts_within
from cardwright.compiler.lowering.writer import Writer
from cardwright.language import expression_nodes as values
from cardwright.language.expression_nodes import Expression, Node, Variable, free_variables
from cardwright.language.model import Ability, Field, Requirement, Type


@dataclass(frozen=True)
class Hurdle:
    ability: Ability
    #: A condition, or the amount that the pool must have.
    asked: Expression
    pool: Field | None = None
    reason: str = "CannotAfford"

    @property
    def shape(self) -> Hashable:
        """Equal for hurdles of different abilities that ask the same."""
        return self.pool, shape_of(self.asked, [self.ability.actor, self.ability.me])

    def passed(self, out: Writer) -> str:
        """The function must have the locals `actor` and `source`."""
        out.names |= {self.ability.actor: ["actor"], self.ability.me: ["source"]}
        asked = value(out, self.asked)
        if not self.pool:
            return asked
        return f"({out.plan.field_word(self.pool, payer_of(self.pool))} >= {asked})"


def payer_of(pool: Field) -> str:
    return {"entity": "actor", "player": "holder[actor]", "game": "GAME"}[pool.per]


def of_targets(ability: Ability) -> list[Requirement]:
    return [it for it in ability.requirements if ability.target in free_variables(it.condition)]


def is_light(asked: Expression) -> bool:
    """Whether it may be asked ahead of what guards it. A walk could pass a limit."""
    return not any(map(_walks, parts_within(asked)))


def _walks(part: Node) -> bool:
    match part:
        case values.Summary():
            return part.group.type is not Type.PILE
        case values.Within():
            uses = (it for it in part.group.descendants() if isinstance(it, values.Use))
            return any(it.type.is_plural for it in uses)
    return isinstance(
        part, values.Aggregate | values.Sorted | values.Taken | values.Targets | values.CanAnnounce
    )


def searches_without(test: Expression, target: Variable) -> list[Expression]:
    """The parts of a test that walk one group, and come out the same for every target."""
    match test:
        case values.Connective():
            return [it for operand in test.operands for it in searches_without(operand, target)]
        case values.Not():
            return searches_without(test.operand, target)
        case values.Summary() if _walks(test) and is_light(test.group):
            return [] if target in free_variables(test) else [test]
    return []


def hurdles_of(ability: Ability) -> list[Hurdle]:
    aimed = of_targets(ability)
    own = (it for it in ability.requirements if it not in aimed)
    return [
        *(Hurdle(ability, it.condition, reason=it.reason) for it in own),
        *(Hurdle(ability, cost, pool) for pool, cost in ability.costs),
    ]
