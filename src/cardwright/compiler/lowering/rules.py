"""Lowers each rule, ability, verb and definition to the functions that the kernel calls."""

from collections import defaultdict
from itertools import groupby

from cardwright.compiler.lowering import expressions, groups
from cardwright.compiler.lowering.expressions import value
from cardwright.compiler.lowering.hurdles import hurdles_of, of_targets, payer_of, searches_without
from cardwright.compiler.lowering.moments import part_table
from cardwright.compiler.lowering.plan import tag_masks
from cardwright.compiler.lowering.statements import Body, verb_name
from cardwright.compiler.lowering.writer import Output, Writer, slug
from cardwright.language.expression_nodes import Expression, Node, Use
from cardwright.language.model import (
    Ability,
    Change,
    Definition,
    Effect,
    Field,
    Grant,
    Modifier,
    Moment,
    Part,
    Requirement,
    Rule,
    Tag,
    Trigger,
    Type,
    Verb,
)
from cardwright.language.statement_nodes import Expire
from cardwright.language.waiting import nodes_of


class RuleLowering:
    def __init__(self, output: Output) -> None:
        self.output = output
        self.plan = output.plan
        #: The members of each dispatch table, and each rule's place in its tables.
        self.tables: dict[str, list[str]] = defaultdict(list)
        self.members: dict[Rule, int] = {}
        self.runners: dict[Rule, int] = {}
        self.unfinished: list[tuple[str, Writer]] = []

    def member(self, table: str, *parameters: str) -> Writer:
        function = self.output.function(
            f"{table.lower()}_{len(self.output.functions)}", *parameters
        )
        self.tables[table].append(function.name)
        self.unfinished.append((table, function))
        return function

    def rule(self, rule: Rule) -> None:
        """One that is out of reach is written too, so that sites and labels keep their numbers."""
        sizes = {table: len(members) for table, members in self.tables.items()}
        match rule:
            case Trigger():
                self.members[rule] = len(self.tables["REACT"])
                self.trigger(rule)
            case Modifier():
                self.members[rule] = len(self.tables["MODIFY_LIVE" if rule.live_stat else "MODIFY"])
                (self.live_modifier if rule.live_stat else self.modifier)(rule)
            case Part():
                self.members[rule] = len(self.tables["PART_AIM"])
                self.runners[rule] = len(self.tables[part_table(self.plan, rule.moment)])
                self.part(rule)
        for table, function in self.unfinished:
            self.tables[table][-1] = self.output.shared(function)
        self.unfinished.clear()
        if not self.plan.reaches(rule):
            for table, members in self.tables.items():
                del members[sizes.get(table, 0) :]

    def load(self, out: Writer, rule: Rule, used: list[Node], host: str, record: str) -> None:
        """Copy what the code will use out of the record, which may not outlast the code."""
        assert not isinstance(rule, Grant)
        below = {part for node in used for part in node.descendants()}
        origins = {
            rule.me: host,
            rule.giver: f"record_giver[{record}] if record_giver[{record}] else {host}",
        }
        for slot, variable in enumerate(self.plan.effect_of[rule].captures):
            origins[variable] = f"captured[{record} + {slot}]"
        if isinstance(rule, Trigger):
            origins |= {it: f"frame_value[frame + {it.slot}]" for it in rule.payload}
        for variable, origin in origins.items():
            if variable in below:
                out.define(variable, origin)
        if any(isinstance(part, Expire) for part in below):
            out.line(f"own_host: Entity = {host}", f"own_stamp: Stamp = record_stamp[{record}]")

    def trigger(self, rule: Trigger) -> None:
        hears = self.member("HEARS", "record", "frame")
        if rule.condition:
            self.load(hears, rule, [rule.condition], "record_host[record]", "record")
        hears.line(f"return {value(hears, rule.condition) if rule.condition else 1}")

        out = self.member("REACT", "record", "frame", "depth")
        self.load(out, rule, [*rule.body], "record_host[record]", "record")
        body = Body(out, has_frame=True)
        body.cancel = lambda: out.line("frame_cancelled[frame] = 1", "return")
        body.block(rule.body)

    def modifier(self, rule: Modifier) -> None:
        out = self.member("MODIFY", "record")
        self.load(out, rule, nodes_of(rule), "record_host[record]", "record")

        def modify(member: str) -> None:
            out.names[rule.member] = [member]
            if rule.lends:
                self.lend(out, rule.lends, member)
                return
            out.line(f"touch({member})")
            for operator, run in groupby(rule.changes, key=lambda it: it.operator):
                changes = list(run)
                tags = (it.target for it in changes if isinstance(it.target, Tag))
                how = "|= " if operator == "gain" else "&= ~"
                for word, bits in tag_masks(tags).items():
                    out.line(f"tags[{member} + {word}] {how}{bits}")
                for change in changes:
                    if isinstance(stat := change.target, Field):
                        out.line(_changed(out, self.plan.modified_word(stat, member), change))

        with out.block(f"if {value(out, rule.condition) if rule.condition else True}"):
            groups.each(out, rule.group, modify)

    def lend(self, out: Writer, effect: Effect, member: str) -> None:
        plan = self.plan
        assert plan.catalogue.loan
        terms = f"{plan.effects[effect]}, {member}, record_host[record]"
        with out.block(f"if not renew_loan({terms})"):
            first = out.local("first", f"give({terms})")
            for slot, variable in enumerate(effect.captures):
                out.line(f"capture({first}, {slot}, {value(out, variable)})")
            ending = plan.rules[plan.catalogue.loan.rules[0]]
            out.line(f"open_loan(add_ending({ending}, {first}), {plan.effects[effect]})")

    def live_modifier(self, rule: Modifier) -> None:
        out = self.member("MODIFY_LIVE", "record", "subject: Entity", "amount")
        self.load(out, rule, nodes_of(rule), "record_host[record]", "record")
        condition = f" and {value(out, rule.condition)}" if rule.condition else ""
        with out.block(f"if {groups.contains(out, rule.group, 'subject', False)}{condition}"):
            out.names[rule.member] = ["subject"]
            out.line(*(_changed(out, "amount", change) for change in rule.changes))
        out.line("return amount")

    def part(self, rule: Part) -> None:
        out = self.member(
            part_table(self.plan, rule.moment), "host: Entity", "record", "aimed: Entity", "depth"
        )
        self.load(out, rule, [*rule.body], "host", "record")
        out.names[rule.target] = ["aimed"]
        with out.block(f"if {'aimed' if rule.aim else True}"):
            Body(out).block(rule.body)

        # Only printed parts are asked for their targets, so there is no record.
        if rule.aim:
            out = self.member("PART_AIM", "host: Entity")
            self.load(out, rule, [rule.aim], "host", "0")
            groups.push(out, rule.aim)
            out.line("return 1")
        else:
            self.tables["PART_AIM"].append("nothing_for")
        if rule.requirements:
            out = self.member("PART_REFUSAL", "host: Entity", "record")
            self.load(out, rule, [it.condition for it in rule.requirements], "host", "record")
            self.require(out, rule.requirements)
        else:
            self.tables["PART_REFUSAL"].append("no_refusal")

    def require(self, out: Writer, requirements: list[Requirement]) -> None:
        for requirement in requirements:
            with out.block(f"if not {value(out, requirement.condition)}"):
                out.line(f"return {1 + self.plan.catalogue.reasons.index(requirement.reason)}")

    def ability_function(self, table: str, ability: Ability, *more: str) -> Writer:
        name = f"{table.lower()}{self.plan.abilities[ability]}_{slug(ability.name)}"
        self.tables[table].append(name if self.plan.reaches(ability) else "")
        out = self.output.function(name, "actor: Entity", "source: Entity", *more)
        out.names |= {ability.actor: ["actor"], ability.me: ["source"], ability.target: ["aimed"]}
        return out

    def ability(self, ability: Ability) -> None:
        plan = self.plan
        aimed = of_targets(ability)
        refusal = self.ability_function("REFUSAL", ability)
        for hurdle in hurdles_of(ability):
            with refusal.block(f"if not {hurdle.passed(refusal)}"):
                refusal.line(f"return {1 + plan.catalogue.reasons.index(hurdle.reason)}")
        pay = self.ability_function("PAY", ability)
        payments: list[str] = []
        for pool, cost in ability.costs:
            amount = pay.local("cost", f"larger(0, {value(pay, cost)})")
            payments.append(f"add_{plan.fields[pool]}({payer_of(pool)}, -{amount})")
        pay.line(*payments)
        if isinstance(ability.aim, Moment):
            refusal.line(f"return part_refusal(source, {plan.moments[ability.aim]})")

        target_refusal = self.ability_function("TARGET_REFUSAL", ability, "aimed: Entity")
        self.require(target_refusal, aimed)
        self.offer(ability, [it.condition for it in aimed])
        Body(self.ability_function("PERFORM", ability, "aimed: Entity", "depth")).block(
            ability.body
        )

    def offer(self, ability: Ability, conditions: list[Expression]) -> None:
        """Lists the options of an ability that is not refused outright."""
        out = self.ability_function("OFFER", ability)
        number = self.plan.abilities[ability]
        untargeted = f"add_option({number}, source, 0, 0)"

        def offer_target(target: str) -> None:
            out.names[ability.target] = [target]
            with out.block(f"if {' and '.join(value(out, it) for it in conditions) or True}"):
                out.line(f"add_option({number}, source, {target}, 0)")

        if not ability.aim:
            out.line(untargeted)
            return
        out.line("offered = Run.option_top")
        for search in (it for test in conditions for it in searches_without(test, ability.target)):
            out.worked_out[search] = out.local("found", value(out, search))
        if isinstance(ability.aim, Expression):
            groups.each(out, ability.aim, offer_target)
        else:
            out.line("start = Game.list_top")
            with out.block(f"if not push_part_targets(source, {self.plan.moments[ability.aim]})"):
                out.line(untargeted, "return")
            groups.each_listed(out, "start", out.local("end", "Game.list_top"), offer_target)
            out.line("Game.list_top = start")
        if ability.target_optional:
            with out.block("if Run.option_top == offered"):
                out.line(untargeted)

    def verb(self, verb: Verb) -> None:
        parameters = [slot.variable for slot in verb.slots if slot.variable]
        out = self.output.function(
            verb_name(self.plan, verb), verb.me, *parameters, "site", "depth"
        )
        out.line("enter(1, site, depth)", "depth += 1")
        Body(out).block(verb.body)

    def definition(self, definition: Definition) -> None:
        name = expressions.definition_name(self.plan, definition)
        out = self.output.function(name, definition.me, *definition.parameters)
        # Definitions that each use several others could otherwise take for ever without a loop.
        if sum(isinstance(part, Use) for part in definition.value.descendants()) > 1:
            out.line(f"spend(1, {self.plan.site(definition.span)})")
        if definition.value.type.is_plural:
            groups.push(out, definition.value)
        else:
            out.line(f"return {value(out, definition.value)}")


def _changed(out: Writer, word: str, change: Change) -> str:
    assert change.amount and change.amount.type is Type.NUMBER
    operator = "=" if change.operator == "=" else f"{change.operator}="
    return f"{word} {operator} {value(out, change.amount)}"
