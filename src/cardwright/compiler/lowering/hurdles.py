"""What an ability must pass before its targets are looked at: its requirements, then its costs."""

from collections.abc import Hashable
from dataclasses import dataclass

from cardwright.compiler.lowering.expressions import value
from cardwright.compiler.lowering.searches import shape_of
from cardwright.compiler.lowering.writer import Writer
from cardwright.language.expression_nodes import Expression, free_variables
from cardwright.language.model import Ability, Field, Requirement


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


def hurdles_of(ability: Ability) -> list[Hurdle]:
    aimed = of_targets(ability)
    own = (it for it in ability.requirements if it not in aimed)
    return [
        *(Hurdle(ability, it.condition, reason=it.reason) for it in own),
        *(Hurdle(ability, cost, pool) for pool, cost in ability.costs),
    ]
