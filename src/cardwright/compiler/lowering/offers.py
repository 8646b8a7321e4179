"""Lowers the listing of a player's actions, which is where random play spends most of its time."""

from collections import Counter
from collections.abc import Hashable

from cardwright.compiler.lowering.hurdles import Hurdle, hurdles_of, is_light
from cardwright.compiler.lowering.plan import Plan
from cardwright.compiler.lowering.writer import Output, Writer
from cardwright.language.model import LOOSE_ZONE, Ability, Archetype, Grant, Moment

#: The commonest lists of abilities in a pile are written out, so that their code can be inlined.
_LISTS_WRITTEN_OUT = 4


def granted(card: Archetype, zone: int | None = None) -> tuple[Ability, ...]:
    """Its printed abilities, or those of them that work in a zone."""
    rules = (rule for effect in card.effects for rule in effect.rules)
    abilities = dict.fromkeys(it.ability for it in rules if isinstance(it, Grant))
    return tuple(it for it in abilities if zone is None or zone in it.zones)


def ability_list(plan: Plan, abilities: tuple[Ability, ...]) -> int:
    return plan.list_of(1 + plan.abilities[it] for it in abilities)


def write_offers(output: Output, offers: list[str]) -> None:
    """The list names each ability's function."""
    out = output.function("offer_actions", "actor: Entity")
    for pile in output.plan.catalogue.piles.values():
        if pile.grants:
            block = "GAME_ANNEX" if pile.shared else "annex[actor]"
            out.line(f"source = pile_first[{block} + {pile.zone} * PILE]")
            with out.block("while source"):
                _offer_source(out, pile.zone, offers)
                out.line("source = next_in_pile[source]")
    with out.block("if zone[actor] == LOOSE"):
        out.line("source = actor")
        _offer_source(out, LOOSE_ZONE, offers)


def _offer_source(out: Writer, zone: int, offers: list[str]) -> None:
    """What all the abilities here ask is asked first, since most cards fail it."""
    plan, player = out.plan, out.plan.catalogue.player
    cards = [player] if zone == LOOSE_ZONE else [it for it in plan.kinds if it is not player]
    lists = {card: abilities for card in cards if (abilities := granted(card, zone))}
    common = _common_hurdles([*dict.fromkeys(it for listed in lists.values() for it in listed)])
    commonest = Counter(abilities for card, abilities in lists.items() if plan.reaches(card))
    is_expected = f"kind[source] {'==' if zone == LOOSE_ZONE else '!='} {plan.kind_address(player)}"
    asked = {it.shape for it in common}

    out.line(f"entry = kind_offers[kind[source] + {plan.granting_zones[zone]}]")
    # The common hurdles are those of the expected kinds only.
    with out.block(f"if not {is_expected}" if common else "if False"):
        out.line("offer_printed(entry, actor, source)")
    with out.block(f"elif {' and '.join(['entry', *(it.passed(out) for it in common)])}"):
        out.line("if False: pass")
        for abilities, _ in commonest.most_common(_LISTS_WRITTEN_OUT):
            with out.block(f"elif entry == {ability_list(plan, abilities)}"):
                for ability in abilities:
                    with out.block(f"if {_is_allowed(out, ability, asked)}"):
                        out.line(f"{offers[plan.abilities[ability]]}(actor, source)")
        with out.block("else"):
            out.line("offer_printed(entry, actor, source)")
    with out.block("if HAS_GIVEN_ABILITIES"):
        out.line("offer_given(actor, source)")


def _common_hurdles(abilities: list[Ability]) -> list[Hurdle]:
    if len(abilities) < 2:
        return []
    common = [it for it in hurdles_of(abilities[0]) if is_light(it.asked)]
    for ability in abilities[1:]:
        if common:
            shapes = {it.shape for it in hurdles_of(ability)}
            common = [it for it in common if it.shape in shapes]
    return common


def _is_allowed(out: Writer, ability: Ability, asked: set[Hashable]) -> str:
    tests = [] if ability.innate else ["not tags[source] & MUTED"]
    tests += (it.passed(out) for it in hurdles_of(ability) if it.shape not in asked)
    if isinstance(ability.aim, Moment):
        tests.append(f"not part_refusal(source, {out.plan.moments[ability.aim]})")
    return " and ".join(tests) or "True"
