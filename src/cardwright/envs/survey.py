"""How many slots each pile gets, unless the user says: as many as it fills in random games."""

import contextlib
from functools import lru_cache

from cardwright.engine.machine import Trapped
from cardwright.engine.rules import Rules, Table
from cardwright.envs.variant import Variant, variant_of
from cardwright.kernel.codes import LOOSE
from cardwright.language.diagnostics import InputError

SURVEYED_GAMES = 500
#: Past this, a pile's further cards are seldom worth their features.
MOST_SURVEYED = 64
#: For a game that takes decks, but comes with none to try.
UNSURVEYED = 10
#: Rules that fail this often would only take time.
_MOST_FAILURES = 5

STRAYS = "strays"

_Decks = tuple[tuple[tuple[int, int], ...], ...]


def surveyed_slots(rules: Rules, players: int) -> dict[str, int]:
    """It depends on the pack alone, so that all its decks and settings share one encoding."""
    # On CPython the games would take minutes, to the same end.
    variant = variant_of(rules, "wasm")
    decks = _sample_decks(rules)
    zones = variant.anatomy.names["ZONES"]
    if decks or rules._manifest.deck_zone is None:
        peaks = [min(it, MOST_SURVEYED) for it in _peaks(variant, players, decks)]
    else:
        shared = {it.zone for it in variant.anatomy.piles if it.shared} | {LOOSE}
        peaks = [UNSURVEYED * (zone in shared) for zone in range(zones)] + [UNSURVEYED] * zones
    slots = {}
    for pile in variant.anatomy.piles:
        peak = peaks[pile.zone if pile.shared else zones + pile.zone]
        slots[pile.name] = max(peak, int(pile.in_play))
        if not pile.shared and peaks[pile.zone]:
            slots[f"game.{pile.name}"] = peaks[pile.zone]
    return {**slots, STRAYS: peaks[LOOSE]}


def _sample_decks(rules: Rules) -> _Decks:
    folder, decks = rules._bundle.folder, []
    if folder and rules._manifest.deck_zone is not None:
        for path in sorted((folder / "decks").glob("*.txt"), key=lambda it: it.name):
            with contextlib.suppress(InputError):
                decks.append(tuple(rules._card_names.placed(rules.read_deck(path))))
    return tuple(decks)


@lru_cache(maxsize=32)
def _peaks(variant: Variant, players: int, decks: _Decks) -> tuple[int, ...]:
    instance, failures = variant.start(), 0
    for game in range(SURVEYED_GAMES):
        if decks:
            chosen = ((game + seat * (game // len(decks))) % len(decks) for seat in range(players))
            Table(players, [list(decks[it]) for it in chosen], ()).set_on(instance.machine, False)
        try:
            instance.exports["survey_game"](players, game)
        except Trapped:
            failures += 1
            if failures == _MOST_FAILURES:
                break
    return tuple(instance.column("pile_peaks", 2 * instance.names["ZONES"]).tolist())
