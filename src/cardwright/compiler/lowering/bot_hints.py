"""Lowers `score`, `guess` and `strategy`.

They come last and change no table, so a game with one more strategy has the very same states.
"""

from cardwright.compiler.core.unit import Unit
from cardwright.compiler.lowering import groups
from cardwright.compiler.lowering.expressions import value
from cardwright.compiler.lowering.plan import zone_mask
from cardwright.compiler.lowering.writer import Output, Writer
from cardwright.kernel.core import Dispatch
from cardwright.language.bot_model import Preference, Strategy

_ANSWERS = {
    "choose": "what < 0 and what != PICK_NOTHING",
    "number": "what == PICK_NUMBER",
    "done": "what == PICK_NOTHING",
}


def write_bot_hints(output: Output, unit: Unit) -> None:
    plan, catalogue = output.plan, output.plan.catalogue
    out = output.function("score_of", "player: Entity")
    if score := catalogue.score:
        out.names[score.me] = ["player"]
        out.line(f"return {value(out, score.value)}")
    out = output.function("decks_are_open")
    if catalogue.open_decks:
        out.line(f"return numbers[{plan.settings[catalogue.open_decks]}]")
    _write_guesses(output)
    names = [it.name.casefold() for it in catalogue.strategies]
    unit.names |= {
        "STRATEGIES": Dispatch([_strategy(output, it) for it in catalogue.strategies]),
        "STRATEGY_COUNT": len(names),
        "PLAYOUT_STRATEGY": names.index("playout") if "playout" in names else -1,
        "HAS_SCORE": score is not None,
        "SCORE_TURNS": score.turns if score else 0,
        "HAS_TURNS": catalogue.turn_event is not None,
        "GUESSED_ZONES": zone_mask(pile.zone for pile in catalogue.guessed_piles),
        "GUESSES_FIELDS": bool(catalogue.guessed_fields),
    }


def _write_guesses(output: Output) -> None:
    plan, catalogue = output.plan, output.plan.catalogue
    out = output.function("push_guesses", "owner: Entity")
    if guess := catalogue.guessed_cards:
        out.names[guess.me] = ["owner"]
        groups.push(out, guess.value)
    else:
        with (
            out.block(f"for number in range({len(catalogue.archetypes)})"),
            out.block("if number != seat_kinds[1]"),
        ):
            out.line("push(kind_numbered(number))")

    out = output.function("could_lie", "printed: Entity", "owner: Entity", "inside")
    for pile, guess in catalogue.guessed_piles.items():
        assert guess.card
        out.names |= {guess.me: ["owner"], guess.card: ["printed"]}
        with out.block(f"if inside == {pile.zone}"):
            out.line(f"return {value(out, guess.value)}")
    out.line("return 1")

    out = output.function("guess_fields", "entity: Entity")
    for field, guess in catalogue.guessed_fields.items():
        has_it = {"entity": "True", "player": "is_player(entity)", "game": "entity == GAME"}
        out.names[guess.me] = ["entity"]
        with out.block(f"if {has_it[field.per]}"):
            out.line(f"set_{plan.fields[field]}(entity, {value(out, guess.value)})")


def _strategy(output: Output, strategy: Strategy) -> str:
    """A function that gives the row of the option to take, or -1 if no line fits."""
    out = output.helper("strategy", "player: Entity")
    out.names |= {
        strategy.me: ["player"],
        strategy.card: ["option_source[option]"],
        strategy.target: ["option_target[option]"],
        strategy.number: ["option_value[option]"],
    }
    for preference in strategy.preferences:
        out.line("best = -1", "best_rank = 0", "ties = 0")
        with out.block("for option in range(0, Run.option_top, OPTION)"):
            out.line("what = option_what[option]")
            condition = value(out, preference.condition) if preference.condition else True
            with out.block(f"if ({_sort_test(out, preference)}) and {condition}"):
                _weigh(out, preference)
        with out.block("if best >= 0"):
            out.line("return best")
    out.line("return -1")
    return out.name


def _sort_test(out: Writer, preference: Preference) -> str:
    plan = out.plan
    if preference.label is not None:
        wanted = preference.label.casefold()
        labels = [n for n, it in enumerate(plan.labels) if it.casefold() == wanted]
        tests = " or ".join(f"option_value[option] == {n}" for n in labels)
        return f"what == PICK_LABEL and ({tests or False})"
    if isinstance(preference.among, str):
        return _ANSWERS[preference.among]
    return " or ".join(f"what == {plan.abilities[it]}" for it in preference.among) or "False"


def _weigh(out: Writer, preference: Preference) -> None:
    if not preference.rank:
        out.line("return option")
        return
    out.line(f"rank = {value(out, preference.rank)}")
    with out.block("if best < 0 or rank > best_rank"):
        out.line("best = option", "best_rank = rank", "ties = 1")
    with out.block("elif rank == best_rank"):
        out.line("ties += 1")
        with out.block("if not random_below(bot_stream.address, ties)"):
            out.line("best = option")
