"""Lowers the declarations of fields: their bounds, and their part in a refresh."""

from cardwright.compiler.lowering.statements import raiser_name
from cardwright.compiler.lowering.writer import Output
from cardwright.language.model import Field, Setting


def write_fields(output: Output) -> None:
    plan = output.plan
    read = output.function("read_row_field", "entity: Entity", "field")
    for field, number in plan.fields.items():
        if field.live:
            _write_live(output, field)
            with read.block(f"if field == {number}"):
                read.line(f"return live_{number}(entity)")
        elif field.role != "stat":
            _write_setters(output, field)
    read.line("return row_fields[entity + field_offset[field]]")
    _write_refresh(output)
    _write_first_bounds(output)

    side = output.function("side_of", "entity: Entity")
    if team := plan.catalogue.allegiance:
        for whose in ("entity", "holder[entity]"):
            with side.block(f"if {plan.field_word(team, whose)}"):
                side.line(f"return {plan.field_word(team, whose)}")
    side.line("return holder[entity]")


def _write_live(output: Output, stat: Field) -> None:
    plan = output.plan
    out = output.function(f"live_{plan.fields[stat]}", "entity: Entity")
    with out.block("if not entity"):
        out.line("return 0")
    out.line(f"amount = {plan.field_word(stat, 'entity')}")
    if hook := plan.used_hook(stat):
        with out.block(f"if first_in_hook[{hook}]"):
            out.line(f"amount = live_value({hook}, entity, amount)")
    out.line("return amount" if stat.minimum is None else f"return larger({stat.minimum}, amount)")
    if stat.is_relation:
        number = plan.fields[stat]
        out = output.function(f"related_{number}", "entity: Entity", "other: Entity")
        out.line("outer = Run.related", "Run.related = other", f"amount = live_{number}(entity)")
        out.line("Run.related = outer", "return amount > 0")


def _write_setters(output: Output, field: Field) -> None:
    plan = output.plan
    number, word = plan.fields[field], plan.field_word(field, "entity")
    add = output.function(f"add_{number}", "entity: Entity", "amount")
    add.line(f"set_{number}(entity, {word} + amount)")

    out = output.function(f"set_{number}", "entity: Entity", "amount")
    has_it = (
        f" and kind_pools[kind[entity]] >> {plan.pools[field]} & 1" if field in plan.pools else ""
    )
    with out.block(f"if is_real(entity){has_it}"):
        match field.maximum:
            case int(highest):
                out.line(f"amount = smaller(amount, {highest})")
            case Setting() as option:
                out.line(f"amount = smaller(amount, numbers[{plan.settings[option]}])")
            case Field() as stat:
                out.line(f"amount = smaller(amount, {plan.field_word(stat, 'entity')})")
        if field.whole:
            out.line("amount = larger(amount, 0)")
        if field.per == "player":
            out.line("annex_of(entity)")
        out.line(f"{word} = amount")
        if bit := plan.reads.bit(field):
            out.line(f"Game.changed |= {bit}")


def _write_first_bounds(output: Output) -> None:
    """Printed numbers can be tuned, so only a fresh entity can be held to its fields' bounds."""
    plan = output.plan
    out = output.function("bound_fields", "entity: Entity")
    for stat in plan.row_fields:
        if stat.minimum is not None:
            word = plan.field_word(stat, "entity")
            out.line(f"{word} = larger({stat.minimum}, {word})")
    for pool in plan.pools:
        if pool.whole or pool.maximum is not None:
            out.line(f"add_{plan.fields[pool]}(entity, 0)")


def _write_refresh(output: Output) -> None:
    plan = output.plan
    clear = output.function("clear_stats", "entity: Entity")
    clear.line(*(f"tags[entity + {n}] = marks[entity + {n}]" for n in range(plan.tag_words)))
    settle = output.function("settle_stats", "entity: Entity")
    announce = output.function("announce_stats", "entity: Entity", "depth")
    for stat, offset in plan.row_fields.items():
        if stat.role != "stat":
            continue
        now, was = plan.field_word(stat, "entity"), f"former[entity + {offset}]"
        capped = [pool for pool in plan.fields if pool.maximum is stat]
        searches = plan.reads.searches.readers.get(stat)
        if capped or stat.raises or searches:
            clear.line(f"{was} = {now}")
        built = plan.modified_word(stat, "entity")
        clear.line(f"{built} = {plan.field_word(stat, 'kind[entity]')}")
        if capped:
            settle.line(f"{now} = {built}")
        if stat.minimum is not None:
            settle.line(f"{now} = larger({stat.minimum}, {now})")
        # Tuning can change a stat that no modifier names, once any modifier reaches the entity.
        if searches:
            with settle.block(f"if {now} != {was}"):
                settle.line(f"Game.changed |= {searches}")
        for pool in capped:
            gained = f"larger(0, {now} - {was})" if pool.follows else "0"
            has_it = {"entity": "True", "player": "annex[entity]", "game": "entity == GAME"}
            with settle.block(f"if {now} != {was} and {has_it[pool.per]}"):
                settle.line(f"add_{plan.fields[pool]}(entity, {gained})")
                settle.line("Game.changed |= POOL_BOUND_CHANGED")
        if stat.raises:
            site = plan.site(stat.raises.span)
            with announce.block(f"if {now} != {was}"):
                announce.line(
                    f"{raiser_name(plan, stat.raises)}(entity, 0, {was}, {now}, {site}, depth)"
                )
