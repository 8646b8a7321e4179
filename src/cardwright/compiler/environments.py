"""The variant of a game's module that environments run: the same game, with more kernel."""

from collections.abc import Iterable

from cardwright.compiler.anatomy import Anatomy, PileFacts, VerbFacts
from cardwright.compiler.core.unit import Unit
from cardwright.compiler.lowering.game import add_kernel_part, lower
from cardwright.compiler.lowering.plan import Plan, numbered
from cardwright.compiler.lowering.writer import Output
from cardwright.kernel.core import Cell, Column, Dispatch
from cardwright.kernel.environments.codes import FIRST_LABEL
from cardwright.language.model import Catalogue, Event, Grant, Type

_HOLDERS = ("entity", "player", "game")


def lower_for_environments(catalogue: Catalogue) -> tuple[Unit, Anatomy]:
    plan = Plan(catalogue)
    unit, _ = lower(plan)
    words = numbered(it.word for it in plan.abilities)
    labels = numbered(plan.labels)
    prompts = numbered(it.prompt for it in plan.sites)
    output = Output(plan)
    _write_tags(output)
    for per in _HOLDERS:
        _write_fields(output, per)
    card, player, game = (_features(plan, per) for per in _HOLDERS)
    live = [it for it in plan.live_stats if not it.private]
    unit.names.update(
        TAGS=len(catalogue.tags),
        VERBS=len(words),
        CARD_FIELDS=len(card),
        PLAYER_FIELDS=len(player),
        GAME_FIELDS=len(game),
        OPEN_STATS=len(live),
        READ_OPEN_STAT=Dispatch([f"live_{plan.fields[it]}" for it in live]),
        FIRST_NAMED_CARD=FIRST_LABEL + len(labels),
    )
    entries = [_log_entry(event, unit) for event in plan.events]
    tables: dict[str, Iterable[int]] = {
        "ability_verb": (words[it.word] for it in plan.abilities),
        "label_action": (FIRST_LABEL + labels[it] for it in plan.labels),
        "site_prompt": (prompts[it.prompt] for it in plan.sites),
        "open_stat_hook": (plan.hooks.get(it, 0) for it in live),
        "open_stat_is_raised": (it.minimum is not None and it.minimum > 0 for it in live),
        "open_stat_feature": (card.index(it.name) for it in live),
        "event_words": (it[0] for it in entries),
        "event_target_at": (it[1] for it in entries),
        "event_amount_at": (it[2] for it in entries),
    }
    unit.names.update({name: unit.memory.table(values) for name, values in tables.items()})
    add_kernel_part(unit, "environments")
    unit.add(output.text(), "observed fields")
    # The desks come last, since the host decides how many there are.
    unit.memory.place(unit.names["desk_row"], 0)
    verbs = [VerbFacts(word, _granting_zones(plan, word)) for word in words]
    facts = (_piles(catalogue), verbs, list(labels), list(prompts), card, player, game)
    return unit, Anatomy(*facts, _addresses(unit))


def _write_tags(output: Output) -> None:
    """Eight at a time, from a table. An odd last one brings a zero for the feature after it."""
    out, tags = (
        output.function("put_tags", "out", "entity: Entity"),
        len(output.plan.catalogue.tags),
    )
    out.line("first = out >> 1")
    for tag in range(0, tags, 8):
        byte = f"tags[entity + {tag // 32}] >> {tag % 32} & 255"
        origin, words = f"halves_of_byte.address + (({byte}) << 2)", min(4, (tags - tag + 1) // 2)
        out.line(f"copy_words(first + {tag // 2}, {origin}, {words})")


def _features(plan: Plan, per: str) -> list[str]:
    """A number is one feature, and a link two: a card and its slot."""
    return [
        name
        for it in plan.fields
        if it.per == per
        for name in ([it.name, f"{it.name}.slot"] if it.role == "link" else [it.name])
    ]


def _write_fields(output: Output, per: str) -> None:
    """Write the function that observes the fields kept per entity, player or game.

    It runs for each card at each step, so it asks only once whether any number was too wide, and
    takes live stats as printed. The kernel then puts right those that a modifier may change.
    """
    plan, name = output.plan, f"put_{'card' if per == 'entity' else per}_fields"
    out = output.function(name, "out", "entity: Entity", "seat")
    careful = output.function(f"{name}_with_care", "out", "entity: Entity", "seat")
    features, links = _features(plan, per), []
    out.line("width = 0")
    for field in (it for it in plan.fields if it.per == per):
        at, value = f"out + {features.index(field.name)}", plan.field_word(field, "entity")
        if field.live and field.private:
            value = f"live_{plan.fields[field]}(entity)"
        if field.private:
            value = f"{value} if seat_of(entity) == seat else 0"
        if field.role == "link":
            links.append(f"put_link({at}, {value}, seat)")
        else:
            out.line(f"value = {value}", f"store_half({at}, value)", "width |= value + 0x8000")
            careful.line(f"put_number({at}, {value})")
    careful.line("return 0")
    careful.lines.insert(0, "@cold")
    with out.block("if width >> 16"):
        out.line(f"{careful.name}(out, entity, seat)")
    out.line(*links)


def _log_entry(event: Event, unit: Unit) -> tuple[int, int, int]:
    """Its size, and where it has its third entity and its first number."""
    size, entities, numbers = unit.names["LOG_HEAD"], [], []
    for value in event.payload:
        if value.type.is_reference:
            entities.append(size)
            size += 2 + unit.names["SEATS"]
        else:
            # Of an event's numbers, an amount says more than a yes or no.
            numbers.append((value.type is Type.TRUTH, size))
            size += 1
    return size, [*entities, 0][2], min(numbers, default=(False, 0))[1]


def _piles(catalogue: Catalogue) -> list[PileFacts]:
    active = catalogue.active_zones()
    return [
        PileFacts(it.name, it.zone, it.visibility, it.shared, it.grants or it.zone in active)
        for it in catalogue.piles.values()
    ]


def _granting_zones(plan: Plan, word: str) -> list[int]:
    """What only players grant needs no action for each slot."""
    of_players = set(plan.catalogue.player.effects)
    of_cards = {
        it for kind in plan.kinds if kind is not plan.catalogue.player for it in kind.effects
    }
    zones = {
        zone
        for rule, effect in plan.effect_of.items()
        if isinstance(rule, Grant) and rule.ability.word == word
        if effect in of_cards or effect not in of_players
        for zone in rule.ability.zones
    }
    return sorted(zones & {it.zone for it in plan.catalogue.piles.values() if it.grants})


def _addresses(unit: Unit) -> dict[str, int]:
    names = {"MEMORY_WORDS": unit.memory.top}
    for name, value in unit.names.items():
        if isinstance(value, int):
            names[name] = int(value)
        elif isinstance(value, Column):
            names[name] = value.address
        elif isinstance(value, type):
            cells = vars(value).items()
            names.update({f"{name}.{at}": it.address for at, it in cells if isinstance(it, Cell)})
    return names
