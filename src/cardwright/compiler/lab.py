"""The variant of a game's module that the lab runs: the same game, with more kernel."""

from cardwright.compiler.core.unit import Unit
from cardwright.compiler.lowering.game import add_kernel_part, lower
from cardwright.compiler.lowering.plan import Plan, numbered
from cardwright.compiler.lowering.writer import Output
from cardwright.compiler.manifest import Site
from cardwright.compiler.products import Legend
from cardwright.language.model import Field, Grant

#: Each costs a word for every seat of every game.
_MOST_FINAL_FIELDS = 12


def lower_for_lab(plan: Plan) -> tuple[Unit, Legend]:
    catalogue = plan.catalogue
    unit, _ = lower(plan)
    words = numbered(it.word for it in plan.abilities)
    prompts = numbered((it.prompt for it in plan.sites), len(words))
    labels = numbered(plan.labels, len(plan.kinds))
    fields = _final_fields(plan)
    unit.names.update(
        GATHERS=True,
        MOVE_VERBS=len(words) + len(prompts),
        FINAL_FIELDS=len(fields),
        verb_of_ability=unit.memory.table(words[it.word] for it in plan.abilities),
        verb_of_prompt=unit.memory.table(prompts[it.prompt] for it in plan.sites),
        subject_of_label=unit.memory.table(labels[it] for it in plan.labels),
    )
    add_kernel_part(unit, "lab")
    output = Output(plan)
    out = output.function("put_final_fields", "out", "entity: Entity")
    for place, field in enumerate(fields):
        out.line(f"word[out + {place}] = {plan.field_word(field, 'entity')}")
    unit.add(output.text(), "final fields")
    usable = [
        number
        for kind, number in plan.kinds.items()
        if any(isinstance(rule, Grant) for effect in kind.effects for rule in effect.rules)
    ]
    return unit, Legend(
        words=list(words),
        prompts=list(prompts),
        labels=list(labels),
        endings=[Site(it.file, it.line, it.column, it.text) for it in plan.endings],
        fields=[it.name for it in fields],
        usable=usable,
        not_cards=[plan.kinds[catalogue.player], plan.kinds[catalogue.game]],
        has_score=catalogue.score is not None,
        has_turns=catalogue.turn_event is not None,
    )


def _final_fields(plan: Plan) -> list[Field]:
    """The numbers that a player has. What is counted comes first, since points are."""
    player = plan.catalogue.player
    printed = {*player.full, *(it for it in player.bases if it.role != "stat")}
    own = [
        it
        for it in plan.fields
        if it.role != "link" and not it.live and (it.per == "player" or it in printed)
    ]
    return sorted(own, key=lambda it: it.role == "stat")[:_MOST_FINAL_FIELDS]
