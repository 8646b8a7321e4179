"""What `compiler/lab.py` supplies, besides all that the rules do."""

from cardwright.kernel.core import Column, Entity

#: The abilities' different words, and after them the choices' different prompts.
MOVE_VERBS: int
verb_of_ability: Column[int]
verb_of_prompt: Column[int]
subject_of_label: Column[int]

FINAL_FIELDS: int

def put_final_fields(out: int, entity: Entity) -> None: ...
