"""Where the hunt keeps what it has seen."""

from cardwright.kernel.codes import DECISION_LIMIT
from cardwright.kernel.core import Entity, Record
from cardwright.kernel.fuzzing.linked import INVARIANTS, REASON_WORDS, TRACED_LINES
from cardwright.kernel.layout import memory
from cardwright.kernel.linked import KINDS, ZONES


@memory.cells
class Hunt:
    is_on: int
    game: int
    leaning: int
    #: The options that this game has taken, and how many it had at the last `act`.
    made: int
    last_act: int
    #: The kind of the card of that action, or NOBODY.
    last_card: int
    breach_top: int
    # Of this call's games.
    decisions: int
    longest: int


@memory.cells
class Trace:
    is_on: int
    #: The invariant that is watched, or -1.
    invariant: int
    was_broken: int
    line: int
    culprit: int


@memory.cells
class Edit:
    sort: int
    entity: Entity
    origin: int
    owner: Entity
    which: int
    amount: int


options_taken = memory.numbers(DECISION_LIMIT + 1)
line_runs = memory.numbers(TRACED_LINES + 1)
line_has_run = memory.numbers(TRACED_LINES + 1)
#: For each invariant, whether this game has broken it.
was_breached = memory.numbers(INVARIANTS + 1)
is_shunned = memory.numbers(KINDS)

breach_row = Record()
breach_invariant = breach_row.number()
breach_since = breach_row.number()
breach_until = breach_row.number()
breach_card = breach_row.number()
BREACH = breach_row.width
memory.place(breach_row, (INVARIANTS + 1) * BREACH)

# One for each kind in each zone. Once it has been legal there, nothing more is noted of it.
reach_row = Record()
reach_was_legal = reach_row.number()
reach_games = reach_row.number()
#: Games are counted from 1 here.
reach_first_game = reach_row.number()
reach_last_game = reach_row.number()
reach_reasons = reach_row.number(REASON_WORDS)
REACH = reach_row.width
memory.place(reach_row, KINDS * ZONES * REACH)
