"""Lowers the listing of a player's actions, which is where random play spends most of its time."""

from collections import Counter

from cardwright.compiler.lowering.writer import Output, Writer
from cardwright.language.model import LOOSE_ZONE, Ability, Grant

#: The commonest abilities of a pile are called directly, so that they can be inlined.
_DIRECT_CALLS = 3


def write_offers(output: Output, refusals: list[str], offers: list[str]) -> None:
    """The two lists name each ability's functions."""
    plan = output.plan
    rules = (rule for kind in plan.kinds for effect in kind.effects for rule in effect.rules)
    commonest = Counter(rule.ability for rule in rules if isinstance(rule, Grant))
    out = output.function("offer_actions", "actor: Entity")

    def offer_source(zone: int) -> None:
        here = [ability for ability, _ in commonest.most_common() if zone in ability.zones]
        out.line(f"entry = kind_offers[kind[source] + {plan.granting_zones[zone]}]")
        with out.block("while lists[entry]"):
            out.line("ability = lists[entry] - 1", "entry += 1")
            for ability in here[:_DIRECT_CALLS]:
                _offer_directly(out, ability, refusals, offers)
            out.line("offer_printed(ability, actor, source)")
        with out.block("if HAS_GIVEN_ABILITIES"):
            out.line("offer_given(actor, source)")

    for pile in plan.catalogue.piles.values():
        if pile.grants:
            block = "GAME_ANNEX" if pile.shared else "annex[actor]"
            out.line(f"source = pile_first[{block} + {pile.zone} * PILE]")
            with out.block("while source"):
                offer_source(pile.zone)
                out.line("source = next_in_pile[source]")
    with out.block("if zone[actor] == LOOSE"):
        out.line("source = actor")
        offer_source(LOOSE_ZONE)


def _offer_directly(out: Writer, ability: Ability, refusals: list[str], offers: list[str]) -> None:
    number = out.plan.abilities[ability]
    works = "True" if ability.innate else "not tags[source] & MUTED"
    with out.block(f"if ability == {number}"):
        with out.block(f"if {works} and not {refusals[number]}(actor, source)"):
            out.line(f"{offers[number]}(actor, source)")
        out.line("continue")
