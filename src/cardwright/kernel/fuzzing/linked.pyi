"""What `compiler/fuzzing.py` supplies, besides all that the rules do."""

from cardwright.kernel.core import Entity

INVARIANTS: int
TRACED_LINES: int
REASON_WORDS: int
REACH_ZONES: int
EDIT_ENTRY: int

def first_broken(start: int, acting: int) -> int: ...
def edit_field(entity: Entity, field: int, amount: int, depth: int) -> None: ...
def edit_tag(entity: Entity, tag: int, present: int) -> None: ...
