"""Lowers `resolve`, once for each moment.

One table for all parts would be simpler. But then one card with a choice in it would make every
`resolve` able to pause, and with it every trigger and event: twice the code, and slower.
"""

from cardwright.compiler.lowering.plan import Plan
from cardwright.compiler.lowering.writer import Output, slug
from cardwright.language.model import Moment


def part_table(plan: Plan, moment: Moment) -> str:
    return f"PARTS{plan.moments[moment]}"


def resolver_name(plan: Plan, moment: Moment) -> str:
    return f"resolve{plan.moments[moment]}_{slug(moment.name)}"


def write_resolver(output: Output, moment: Moment) -> None:
    """The printed parts, then those that were given before this call, oldest first."""
    plan = output.plan
    number = plan.moments[moment]
    out = output.function(resolver_name(plan, moment), "entity: Entity", "aimed: Entity", "depth")

    def run(record: str) -> None:
        out.line("outer: Serial = begin_part(rule, entity, depth)")
        out.line(
            f"{part_table(plan, moment)}[rule_runner[rule]](entity, {record}, aimed, depth + 1)"
        )
        out.line("Game.cause = outer")

    out.line("latest: Stamp = Game.clock", f"entry: int = kind_parts[kind[entity] + {number}]")
    with out.block("while lists[entry]"):
        out.line("rule: int = lists[entry]", "entry += 1")
        with out.block("if not is_silenced(entity, rule)"):
            run("0")
    out.line(f"record = given_part_after(entity, {number}, 0, 0)")
    with out.block("while record and record_stamp[record] <= latest"):
        out.line("stamp: Stamp = record_stamp[record]", "rule = record_rule[record]")
        run("record")
        out.line(f"record = given_part_after(entity, {number}, stamp, rule)")
