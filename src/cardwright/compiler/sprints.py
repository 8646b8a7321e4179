"""Compiles a sprint: a module that plays one set-up's random games, and can do nothing else."""

from cardwright.compiler.core.inlining import EAGER
from cardwright.compiler.core.to_wasm import wasm_module
from cardwright.compiler.lab import lower_for_lab
from cardwright.compiler.lowering.game import add_kernel_part, lower
from cardwright.compiler.lowering.plan import Plan
from cardwright.compiler.lowering.reach import Reach
from cardwright.compiler.products import Course
from cardwright.language.model import Catalogue

_SETTING_UP = ["buffer_address", "set_number", "set_deck", "set_logging"]
_BATCHES = ["play_batch", "batch_totals"]
_SERIES = [
    *("set_entrant", "begin_series", "spare_kind", "has_game_to_play", "play_series"),
    *("take_outcomes", "take_tallies"),
]


def build_sprint(catalogue: Catalogue, course: Course) -> bytes:
    kinds = list(catalogue.archetypes.values())
    switches = {it: it.value for it in catalogue.settings if it.choices}
    switches |= {catalogue.settings[index]: value for index, value in course.switches}
    reach = Reach(catalogue, (kinds[it] for it in course.kinds), switches)
    plan = Plan(catalogue, reach)
    unit = lower_for_lab(plan)[0] if course.gathers else lower(plan)[0]
    unit.names.update(PLAYERS=course.players, MINDS_SIGHT=reach.minds_sight)
    add_kernel_part(unit, "sprints", replacing=True)
    exports = [*_SETTING_UP, *(_SERIES if course.gathers else _BATCHES)]
    program = unit.link_one_way(exports, renewers={"begin_call", "decide"})
    return wasm_module(program, exports, unit.memory, policy=EAGER)
