"""What `compiler/environments.py` supplies, besides all that the rules do."""

from collections.abc import Callable

from cardwright.kernel.core import Column, Dispatch, Entity

TAGS: int
VERBS: int
CARD_FIELDS: int
PLAYER_FIELDS: int
GAME_FIELDS: int
#: The action that names the catalogue's first card.
FIRST_NAMED_CARD: int

#: Abilities with one word are one verb, labels with one text one action, and prompts likewise.
ability_verb: Column[int]
label_action: Column[int]
site_prompt: Column[int]

#: The live stats that are not private. Each has a hook, or 0, and may have a `min` above 0.
OPEN_STATS: int
READ_OPEN_STAT: Dispatch[Callable[[Entity], int]]
open_stat_hook: Column[int]
open_stat_is_raised: Column[int]
open_stat_feature: Column[int]

#: The words of an event's log entry, and where its target and its amount are there, or 0.
event_words: Column[int]
event_target_at: Column[int]
event_amount_at: Column[int]

def put_tags(out: int, entity: Entity) -> None: ...
def put_card_fields(out: int, entity: Entity, seat: int) -> None: ...
def put_player_fields(out: int, entity: Entity, seat: int) -> None: ...
def put_game_fields(out: int, entity: Entity, seat: int) -> None: ...
