"""The constant data that the kernel looks things up in, and the rows of the printed cards."""

import zlib
from collections.abc import Iterable, Mapping

from cardwright.compiler.core.unit import Unit
from cardwright.compiler.lowering.offers import ability_list, granted
from cardwright.compiler.lowering.plan import Plan, zone_mask
from cardwright.compiler.lowering.shortlists import conjuncts
from cardwright.language.expression_nodes import Only, Operation, Variable, Within
from cardwright.language.model import (
    Archetype,
    Effect,
    Field,
    Grant,
    Modifier,
    Part,
    Rule,
    Setting,
    Trigger,
)


def write_tables(
    unit: Unit, plan: Plan, members: Mapping[Rule, int], runners: Mapping[Rule, int]
) -> None:
    tables = _Tables(unit, plan)
    tables.table("rule_runner", [0, *(runners.get(rule, 0) for rule in plan.rules)])
    tables.write(members)


def _references(variables: list[Variable]) -> int:
    return sum(1 << slot for slot, it in enumerate(variables) if it.type.is_reference)


def _moment_mask(plan: Plan, parts: Iterable[Part]) -> int:
    return sum({1 << plan.moments[it.moment] % 32 for it in parts})


def _is_innate(rule: Rule, effect: Effect) -> bool:
    if isinstance(rule, Part) and rule.moment.innate:
        return True
    return effect.innate or (isinstance(rule, Grant) and rule.ability.innate)


def _is_on_itself(modifier: Modifier) -> bool:
    return isinstance(modifier.group, Only) and modifier.group.member is modifier.me


def _minds_own(trigger: Trigger) -> bool:
    match conjuncts(trigger.condition) if trigger.condition else []:
        case [Operation(operator="==") as first, *_]:
            return {first.left, first.right} == {trigger.payload[0], trigger.me}
        case [Within(subject=subject, group=Only(member=member)), *_]:
            return subject is trigger.payload[0] and member is trigger.me
    return False


def _changes_private_stat(modifier: Modifier) -> bool:
    return any(isinstance(it.target, Field) and it.target.private for it in modifier.changes)


class _Tables:
    def __init__(self, unit: Unit, plan: Plan) -> None:
        self.unit, self.plan = unit, plan
        self.patches: list[int] = []

    def table(self, name: str, values: Iterable[int]) -> None:
        self.unit.names[name] = self.unit.memory.table(values)

    def put(self, column: str, index: int, value: int | Setting) -> None:
        address = self.unit.names[column].address + index
        if isinstance(value, Setting):
            self.patches += [self.plan.settings[value], address]
            value = value.value
        self.unit.memory.initial[address] = value

    def write(self, members: Mapping[Rule, int]) -> None:
        plan, catalogue = self.plan, self.plan.catalogue
        self.rules(members)
        effects, abilities, events, fields = plan.effects, plan.abilities, plan.events, plan.fields
        self.table(
            "effect_rules", [plan.list_of(plan.rules[r] for r in it.rules) for it in effects]
        )
        self.table("moment_limit", (it.most for it in plan.moments))
        self.table("effect_entities", (_references(it.captures) for it in effects))
        self.table("effect_is_named", (bool(it.name) for it in effects))
        self.table("ability_zones", (zone_mask(it.zones) for it in abilities))
        self.table("ability_innate", (it.innate for it in abilities))
        self.table("ability_site", (plan.site(it.span) for it in abilities))
        self.table("event_size", (len(it.payload) for it in events))
        self.table("event_entities", (_references(it.payload) for it in events))
        secret_changes = {it.raises for it in fields if it.private}
        self.table("event_is_private", (it.private or it in secret_changes for it in events))
        self.table("field_in_annex", (it in plan.annex_fields for it in fields))
        self.table(
            "field_offset", ((plan.row_fields | plan.annex_fields).get(it, 0) for it in fields)
        )
        self.table("field_is_entity", (it.role == "link" for it in fields))
        self.table("field_is_stored", (not it.live for it in fields))
        self.table("field_is_private", (it.private for it in fields))
        self.table("zone_watch", (plan.reads.bit(zone) for zone in range(32)))
        # By name, so that adding a stream leaves the others' numbers as they were.
        self.table("stream_salt", (zlib.crc32(it.name.encode()) for it in plan.streams))
        self.table("seat_kinds", (plan.kinds[it] for it in (catalogue.game, catalogue.player)))
        for setting, index in plan.settings.items():
            self.put("numbers", index, setting.value)
        for archetype in plan.kinds:
            self.printed_row(archetype)
        self.table("lists", plan.lists)
        self.table("patches", self.patches)
        self.unit.names["PATCHES"] = len(self.patches) // 2

    def rules(self, members: Mapping[Rule, int]) -> None:
        plan = self.plan
        columns: dict[str, list[int]] = {}
        for rule in plan.rules:
            effect = plan.effect_of[rule]
            is_ending = isinstance(rule, Trigger) and rule.is_ending
            is_modifier = isinstance(rule, Modifier)
            layers = plan.catalogue.layers
            facts = {
                "hook": plan.hook_of[rule],
                "rank": layers.index(rule.layer) if isinstance(rule, Modifier) else is_ending,
                "zones": zone_mask(rule.zones),
                "member": members.get(rule, 0),
                "minds_own": -(isinstance(rule, Trigger) and _minds_own(rule)),
                "watch": plan.reads.masks.get(rule, 0) if isinstance(rule, Modifier) else 0,
                "reaches_others": isinstance(rule, Modifier) and not _is_on_itself(rule),
                "is_private": isinstance(rule, Modifier) and _changes_private_stat(rule),
                "innate": _is_innate(rule, effect),
                "effect": plan.effects[effect],
                "site": 0 if is_ending or is_modifier else plan.site(rule.span),
                "aims": isinstance(rule, Part) and rule.aim is not None,
                "requires": isinstance(rule, Part) and bool(rule.requirements),
                "moment": 1 + plan.moments[rule.moment] if isinstance(rule, Part) else 0,
                "ability": 1 + plan.abilities[rule.ability] if isinstance(rule, Grant) else 0,
            }
            for name, fact in facts.items():
                columns.setdefault(name, [0]).append(fact)
        for name, column in columns.items():
            self.table(f"rule_{name}", column)

    def printed_row(self, archetype: Archetype) -> None:
        plan, names = self.plan, self.unit.names
        row = names["FIRST_KIND"] + plan.kinds[archetype] * names["KIND_ROW"]
        rules = [rule for effect in archetype.effects for rule in effect.rules]
        hooked = [rule for rule in rules if plan.hook_of[rule]]
        self.put("kind", row, row)
        self.put("kind_number", row, plan.kinds[archetype])
        self.put("kind_rules", row, plan.list_of(plan.rules[rule] for rule in hooked))
        named = (plan.rules[rule] for rule in rules if plan.effect_of[rule].name)
        givable = (plan.rules[it] for it in rules if not _is_innate(it, plan.effect_of[it]))
        self.put("kind_givable_rules", row, plan.list_of(givable))
        self.put("kind_named_rules", row, plan.list_of(named))
        self.put("kind_zones", row, zone_mask(zone for rule in hooked for zone in rule.zones))
        self.put("kind_abilities", row, ability_list(plan, granted(archetype)))
        for zone, place in plan.granting_zones.items():
            self.put("kind_offers", row + place, ability_list(plan, granted(archetype, zone)))
        parts = [rule for rule in rules if isinstance(rule, Part)]
        self.put("kind_aims", row, _moment_mask(plan, (it for it in parts if it.aim)))
        self.put("kind_requires", row, _moment_mask(plan, (it for it in parts if it.requirements)))
        for moment in dict.fromkeys(part.moment for part in parts):
            numbers = (plan.rules[part] for part in parts if part.moment is moment)
            self.put("kind_parts", row + plan.moments[moment], plan.list_of(numbers))

        tags = sum(1 << tag.index for tag in set(archetype.tags))
        for word in range(plan.tag_words):
            for column in ("tags", "marks"):
                self.put(column, row + word, tags >> 32 * word & 0xFFFFFFFF)
        bases = dict(archetype.bases)
        for pool in archetype.full:
            maximum = pool.maximum
            bases[pool] = bases.get(maximum, 0) if isinstance(maximum, Field) else maximum or 0
        for field, base in bases.items():
            if field.live:
                self.put("live_stats", row + plan.live_stats[field], base)
            else:
                self.put("row_fields", row + plan.row_fields[field], base)
        pools = {*archetype.pools, *bases} & plan.pools.keys()
        self.put("kind_pools", row, sum(1 << plan.pools[pool] for pool in pools))
