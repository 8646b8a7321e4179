"""The variant of a game's module that `fuzz` runs: the same game, watched and open to edits."""

from cardwright.compiler.core.unit import Unit
from cardwright.compiler.lowering.game import add_kernel_part, lower
from cardwright.compiler.lowering.plan import Plan, zone_mask
from cardwright.compiler.lowering.secrets import statements_in
from cardwright.compiler.lowering.statements import Body
from cardwright.compiler.lowering.writer import Output
from cardwright.compiler.manifest import Site
from cardwright.compiler.products import Chart
from cardwright.kernel.core import Dispatch
from cardwright.language import statement_nodes as nodes
from cardwright.language.expression_nodes import KindValue, Variable
from cardwright.language.model import Archetype, Grant, Part, Trigger, Type
from cardwright.language.vocabulary import Vocabulary


def lower_for_fuzzing(vocabulary: Vocabulary) -> tuple[Unit, Chart]:
    catalogue = vocabulary.catalogue
    plan = Plan(catalogue)
    traced = plan.traced = {}
    unit, _ = lower(plan)
    plan.traced = None
    output = Output(plan, "fuzzing_")
    entries = unit.names["ENTRIES"].members
    granting = [it for it in catalogue.piles.values() if it.grants]
    unit.names.update(
        INVARIANTS=len(catalogue.invariants),
        TRACED_LINES=len(traced),
        REASON_WORDS=len(catalogue.reasons) // 32 + 1,
        REACH_ZONES=zone_mask(it.zone for it in granting),
        EDIT_ENTRY=len(entries),
        ENTRIES=Dispatch([*entries, "enter_edit"]),
        PERFORM=Dispatch([_noting(output, it) for it in unit.names["PERFORM"].members]),
    )
    add_kernel_part(unit, "fuzzing")
    _write_edits(output, vocabulary)
    unit.add(output.text(), "edits")
    return unit, Chart(
        lines=[Site(it.file, it.line, it.column, it.text) for it in traced],
        cards=[Site(it.span.file, it.span.line, 1, it.span.text) for it in plan.kinds],
        usable=[
            number
            for number, card in enumerate(catalogue.archetypes.values())
            if card is not catalogue.player
            if any(isinstance(rule, Grant) for effect in card.effects for rule in effect.rules)
        ],
        made=sorted(_made_by_name(plan)),
        parts={
            number: lines
            for card, number in plan.kinds.items()
            if (lines := [traced[it.body[0].span] for it in _parts_of(card) if it.body])
        },
        hands=[it.zone for it in granting if not it.active or it.visibility != "public"],
        relations=[number for it, number in plan.fields.items() if it.is_relation],
    )


def _parts_of(card: Archetype) -> list[Part]:
    return [rule for effect in card.effects for rule in effect.rules if isinstance(rule, Part)]


def _noting(output: Output, perform: str) -> str:
    """A sole action may be taken without a decision, and has been legal all the same."""
    out = output.helper("noting", "actor: Entity", "source: Entity", "aimed: Entity", "depth")
    out.line("note_legal(source)", f"{perform}(actor, source, aimed, depth)")
    return out.name


def _write_edits(output: Output, vocabulary: Vocabulary) -> None:
    plan = output.plan
    entity, amount = Variable(Type.ENTITY, "entity"), Variable(Type.NUMBER, "amount")
    span = plan.catalogue.game.span
    out = output.function("edit_field", entity, "field", amount, "depth")
    for field, number in plan.fields.items():
        if not field.is_relation:
            with out.block(f"if field == {number}"):
                if field.role == "stat":
                    setter = vocabulary.setters[field]
                    Body(out).block([nodes.Give(span, setter, entity, entity, [amount])])
                else:
                    Body(out).block([nodes.SetField(span, field, entity, "=", amount)])
    out = output.function("edit_tag", entity, "tag", "present")
    for tag in plan.catalogue.tags.values():
        for present in (True, False):
            with out.block(f"if tag == {tag.index} and present == {int(present)}"):
                Body(out).block([nodes.Mark(span, entity, [tag], present)])


def _made_by_name(plan: Plan) -> set[int]:
    """The cards that a statement names: a game with no rule against it may not list them."""
    catalogue = plan.catalogue
    bodies = [it.body for it in catalogue.verbs]
    bodies += [it.body for it in catalogue.events.values()]
    bodies += [it.body for it in catalogue.abilities.values()]
    bodies += [it.body for it in plan.rules if isinstance(it, Trigger | Part)]
    named: set[int] = set()
    for statement in (inner for body in bodies for it in body for inner in statements_in(it)):
        if isinstance(statement, nodes.Make | nodes.Reset | nodes.Perform):
            parts = statement.descendants()
            named |= {plan.kinds[it.archetype] for it in parts if isinstance(it, KindValue)}
    return named
