"""Lowers invariants. Nothing in a game calls them, so an ordinary module leaves them out."""

from cardwright.compiler.lowering import groups
from cardwright.compiler.lowering.expressions import value
from cardwright.compiler.lowering.plan import Plan
from cardwright.compiler.lowering.writer import Output, Writer
from cardwright.language.expression_nodes import free_variables
from cardwright.language.model import Invariant


def invariants_source(plan: Plan) -> str:
    """`first_broken` gives a number from `start` on, or -1, and buffers its message's values."""
    output = Output(plan, "invariant_")
    out = output.function("first_broken", "start", "acting")
    for number, invariant in enumerate(plan.catalogue.invariants):
        applies = "acting" if invariant.between_actions else "True"
        with out.block(f"if start <= {number} and {applies} and {_breach(output, invariant)}()"):
            out.line(f"return {number}")
    out.line("return -1")
    return output.text()


def _breach(output: Output, invariant: Invariant) -> str:
    test = output.helper("test", invariant.me, invariant.each[0] if invariant.each else "member")
    with test.block(f"if {value(test, invariant.condition)}"):
        test.line("return 0")
    _write_values(test, invariant)
    test.line("return 1")

    out = output.helper("breach")
    out.line("Run.steps = STEP_LIMIT")
    if not invariant.each:
        out.line(f"return {test.name}(GAME, 0)")
        return out.name
    out.line("broken = 0")
    group = invariant.each[1]
    # The checker has seen to it that the group does not depend on `self`.
    out.names |= {it: ["GAME"] for it in free_variables(group)}

    def visit(member: str) -> None:
        with out.block("if not broken"):
            out.line(f"broken = {test.name}({member}, {member})")

    groups.each(out, group, visit)
    out.line("return broken")
    return out.name


def _write_values(out: Writer, invariant: Invariant) -> None:
    """An entity is its seat if it is a player, and then its kind."""
    out.line("Run.buffer_top = 0")
    for shown in invariant.values:
        word = out.local("shown", value(out, shown), shown.type)
        if shown.type.is_reference:
            out.line(f"write(seat_of({word}) if is_player({word}) else -1)")
            word = f"kind_number[kind[{word}]] if {word} else NOBODY"
        out.line(f"write({word})")
