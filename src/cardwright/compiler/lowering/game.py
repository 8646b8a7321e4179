"""Lowers a whole catalogue, and joins it with the kernel."""

from functools import cache
from pathlib import Path

from cardwright import kernel
from cardwright.compiler.core.unit import Unit
from cardwright.compiler.lowering.bot_hints import write_bot_hints
from cardwright.compiler.lowering.deck_rules import write_deck_rules
from cardwright.compiler.lowering.events import EventLowering, write_order_keys
from cardwright.compiler.lowering.fields import write_fields
from cardwright.compiler.lowering.invariants import invariants_source
from cardwright.compiler.lowering.moments import part_table, resolver_name, write_resolver
from cardwright.compiler.lowering.offers import write_offers
from cardwright.compiler.lowering.plan import Plan
from cardwright.compiler.lowering.rules import RuleLowering
from cardwright.compiler.lowering.shortlists import Shortlists
from cardwright.compiler.lowering.statements import raiser_name
from cardwright.compiler.lowering.tables import write_tables
from cardwright.compiler.lowering.writer import Output
from cardwright.kernel.core import Dispatch

_TABLES = (
    "HEARS REACT MODIFY MODIFY_LIVE PART_AIM PART_REFUSAL OFFER REFUSAL TARGET_REFUSAL PAY PERFORM"
).split()


@cache
def kernel_sources() -> dict[str, str]:
    """The layout needs the codes, and all the rest need the layout."""
    folder = Path(kernel.__file__).parent
    rest = sorted({path.stem for path in folder.glob("*.py")} - {"__init__", "core"})
    names = dict.fromkeys(["codes", "layout", *rest])
    return {name: (folder / f"{name}.py").read_text(encoding="utf-8") for name in names}


def kernel_unit(plan: Plan) -> Unit:
    unit = Unit(plan.sizes())
    for name, source in kernel_sources().items():
        unit.add(source, f"kernel/{name}.py")
    return unit


def add_kernel_part(unit: Unit, part: str, replacing: bool = False) -> None:
    """Link a folder of the kernel that only a variant of the module has."""
    folder = Path(kernel.__file__).parent / part
    names = {path.stem for path in folder.glob("*.py")} - {"__init__"}
    for name in sorted(names, key=lambda it: (it != "codes", it != "layout", it)):
        source = (folder / f"{name}.py").read_text("utf-8")
        unit.add(source, f"kernel/{part}/{name}.py", replacing)


def lower(plan: Plan) -> tuple[Unit, str]:
    """The unit, ready to link, and the core that the rules became."""
    shortlists = Shortlists([*plan.catalogue.archetypes.values()])
    output = Output(plan, shortlists=shortlists)
    rules = RuleLowering(output)
    for definition in plan.definitions:
        rules.definition(definition)
    for verb in plan.verbs:
        rules.verb(verb)
    for event in plan.events:
        EventLowering(output, event).write()
    for ability in plan.abilities:
        rules.ability(ability)
    for rule in plan.rules:
        rules.rule(rule)
    for moment in plan.moments:
        write_resolver(output, moment)
    write_offers(output, rules.tables["OFFER"])
    write_fields(output)
    write_deck_rules(output)
    _write_glue(output)

    unit = kernel_unit(plan)
    tables = [*_TABLES, *(part_table(plan, moment) for moment in plan.moments)]
    unit.names.update({name: Dispatch(rules.tables[name]) for name in tables})
    unit.names["ORDER_KEY"] = Dispatch(write_order_keys(output))
    unit.names["ENTRIES"] = Dispatch(["enter_game", "enter_imposed", "enter_tuned"])
    write_tables(unit, plan, rules.members, rules.runners)
    unit.names["shortlisted"] = unit.memory.table(shortlists.table)
    output.shortlists = None
    write_bot_hints(output, unit)
    unit.names["MOST_LOCALS"] = max(it.count for it in output.functions)
    texts = output.texts()
    unit.add_functions(texts)
    unit.add(invariants_source(plan), "invariants")
    return unit, "".join(texts.values())


def _write_glue(output: Output) -> None:
    plan, catalogue = output.plan, output.plan.catalogue
    output.function("nothing_for", "entity: Entity")
    output.function("no_refusal", "entity: Entity", "record")

    out = output.function("resolve_start")
    out.line(f"{resolver_name(plan, catalogue.moments['start'])}(GAME, 0, 0)")

    out = output.function("refresh_if_automatic", "depth")
    if not catalogue.refresh_manually:
        out.line("refresh(depth)")

    entities = ("actor: Entity", "source: Entity", "aimed: Entity")
    out = output.function("raise_acted", *entities, "ability", "depth")
    acted = raiser_name(plan, catalogue.events["Acted"])
    out.line(f"return {acted}(actor, source, aimed, ability, ability_site[ability], depth)")
