"""What can go wrong while a game is played."""

from collections import Counter
from collections.abc import Sequence

from cardwright.compiler.manifest import Site
from cardwright.engine.machine import GARBLED, Machine, Trapped, words_of
from cardwright.kernel import codes
from cardwright.language.diagnostics import CardwrightError, Diagnostic, InputError, Span

_MOST_LINES = 12


class IllegalOption(CardwrightError):
    """An option was refused, and nothing changed. `reason` is a name, such as `CannotAfford`."""

    def __init__(self, option: str, reason: str, hint: str = "") -> None:
        super().__init__(option, reason, hint)
        self.option, self.reason, self.hint = option, reason, hint

    def __str__(self) -> str:
        return f"`{self.option}` is refused: {self.reason}" + (
            f" ({self.hint})" if self.hint else ""
        )


class LimitError(CardwrightError):
    """The rules passed one of the engine's limits. `lines` are the rule lines involved."""

    def __init__(self, message: str, hint: str, lines: Sequence[Span]) -> None:
        super().__init__(message, hint, tuple(lines))
        self.message, self.hint, self.lines = message, hint, tuple(lines)

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        """One for each line, like those of an `InputError`."""
        lines = self.lines or [Span("rules")]
        return tuple(Diagnostic("limit", self.message, line, self.hint) for line in lines)

    def __str__(self) -> str:
        where = f"{self.lines[0]}: " if self.lines else ""
        lines = (f"  {line}: {line.text.strip()}" for line in self.lines)
        return "\n".join([f"{where}error: {self.message} [limit]", *lines, f"  hint: {self.hint}"])


def input_error(code: str, message: str, where: str, hint: str = "") -> InputError:
    return InputError([Diagnostic(code, message, Span(where), hint)])


def too_new(name: str, what: str, found: int, known: int, thing: str = "this file") -> InputError:
    message = f"{thing} is from a newer Cardwright: its {what} is version {found}"
    return input_error("newer-version", message, name, f"upgrade: this one reads up to {known}")


def span_of(site: Site) -> Span:
    return Span(site.file, site.line, site.column, len(site.text.strip()), site.text)


def limit_error(machine: Machine, trap: Trapped, sites: Sequence[Site] = ()) -> LimitError:
    """Explain an abandoned call."""
    machine.forget()
    try:
        return _limit_error(machine, trap, sites)
    except GARBLED as error:
        machine.blame(error)


def _limit_error(machine: Machine, trap: Trapped, sites: Sequence[Site]) -> LimitError:
    failure, site, *trail = words_of(machine.fetch("last_failure"))
    if not failure and "stack" in str(trap):
        failure = codes.TOO_DEEP
    if not failure:
        raise RuntimeError(f"a fault in Cardwright's engine; please report it: {trap}")
    counts = Counter(it for it in trail if it)
    in_loop = [it for it, count in counts.items() if count > 1]
    involved = in_loop or [it for it in (site, *reversed(trail)) if it]
    sites = sites or machine.manifest.sites
    lines = [span_of(sites[it]) for it in dict.fromkeys(involved)][:_MOST_LINES]
    return LimitError(*_explanation(failure, machine.manifest.capacities), lines)


def _explanation(failure: int, capacities: dict[str, int]) -> tuple[str, str]:
    break_the_loop = "these lines lead back to themselves; add a condition that ends the loop"

    def capacity(what: str) -> tuple[str, str]:
        hint = f"remove what is finished with, or raise `capacity {what}` under `game`"
        return f"the game needs room for more than {capacities[what]:,} {what}", hint

    return {
        codes.TOO_MANY_STEPS: (
            f"the rules ran for more than {codes.STEP_LIMIT:,} steps without a decision",
            "these lines repeat too often; end the loop, or do less in it",
        ),
        codes.TOO_DEEP: (
            f"verbs, events and rules are nested more than {codes.NESTING_LIMIT} deep",
            break_the_loop,
        ),
        codes.TOO_MANY_DECISIONS: (
            f"the game has gone on for more than {codes.DECISION_LIMIT:,} decisions",
            "give the rules a way to end, such as a draw after some turns",
        ),
        codes.TOO_MANY_OPTIONS: (
            f"a decision has more than {codes.OPTION_LIMIT:,} options",
            "ask it as a series of smaller choices",
        ),
        codes.TOO_MUCH_PENDING: (
            "too many events, reactions or groups are under way at once",
            break_the_loop,
        ),
        codes.TOO_MANY_ENTITIES: capacity("entities"),
        codes.TOO_MANY_EFFECTS: capacity("effects"),
        codes.TOO_MANY_HOLDERS: capacity("holders"),
        codes.INSIDE_ITSELF: (
            "an entity was moved into a pile that is inside that entity",
            "move it out of the other's pile first",
        ),
        codes.FORCED_RESULT_IMPOSSIBLE: (
            "the forced result is not one that this random pick could give",
            "`force` applies to the very next pick of its sort",
        ),
    }[failure]
