"""One whole run: the hunt, a closer look at doubtful cards, the laws, and shrinking."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass

from cardwright.engine.errors import input_error
from cardwright.engine.rules import Rules
from cardwright.language.diagnostics import suggestion
from cardwright.language.titles import folded
from cardwright.tools.fuzzing.findings import Finding, Investigator
from cardwright.tools.fuzzing.hunt import Hunt
from cardwright.tools.fuzzing.laws import Laws
from cardwright.tools.fuzzing.reach import ENOUGH_GAMES, Reach
from cardwright.tools.fuzzing.tables import Tables
from cardwright.tools.fuzzing.variant import Variant

#: The further games that are played, round by round, while some card has never been legal.
_CLOSER_LOOKS = (250, 500, 750, 1_000, 2_500)
#: A card that has been refused in so many games needs no more.
_SETTLED = 1_500


@dataclass
class Outcome:
    games: int
    decisions: int
    players: list[int]
    invariants: int
    law_games: int
    further_games: int
    findings: list[Finding]
    #: Titles of the cards that have an ability.
    played: list[str]
    never_seen: list[str]
    #: Never legal, but in too few games to call that a fault.
    seldom_seen: list[str]
    notes: list[str]


def kinds_named(rules: Rules, names: Collection[str]) -> set[int]:
    """Each name is a card's, or a tag."""
    kinds: set[int] = set()
    cards = rules._manifest.cards
    for name in names:
        fitting = {
            kind
            for kind, card in enumerate(cards)
            if folded(name) in map(folded, (card.name, card.title, *card.tags))
        }
        if not fitting:
            hint = suggestion(name, [*rules.cards, *rules._manifest.tags])
            raise input_error("unknown-name", f"no card or tag is `{name}`", "--ignore", hint)
        kinds |= fitting
    return kinds


def fuzz(
    rules: Rules,
    tables: Tables,
    games: int,
    seed: int,
    jobs: int,
    law_games: int,
    ignored: Collection[int],
    advance: Callable[[int], None],
) -> Outcome:
    variant = Variant(rules)
    tables.prepare(variant)
    hunt, workers = Hunt(variant, tables, seed, games), ThreadPoolExecutor(jobs)
    try:
        played = hunt.run(workers, advance)
        looks = _CLOSER_LOOKS if hunt.haul.decisions else ()
        reach, further = _looked_closer(hunt, workers, ignored, looks)
    finally:
        workers.shutdown(cancel_futures=True)
    investigator, doubtful = Investigator(hunt), reach.never_legal()
    findings = list(investigator.faults())
    findings += (investigator.unplayable(it) for it in doubtful if it.games >= ENOUGH_GAMES)
    if played < games:
        games, law_games = played, 0
        investigator.notes.append("stopped early, since no game came to its first decision")
    if law_games:
        findings += _unlawful(hunt, investigator, range(0, games, games // law_games)[:law_games])
    titles = [card.title for card in variant.manifest.cards]
    return Outcome(
        games,
        hunt.haul.decisions,
        tables.counts,
        len(variant.manifest.invariants),
        law_games,
        further,
        findings,
        [titles[it] for it in reach.played()],
        [titles[it] for it in reach.missed()],
        [titles[it.kind] for it in doubtful if it.games < ENOUGH_GAMES],
        list(dict.fromkeys(investigator.notes)),
    )


def _looked_closer(
    hunt: Hunt, workers: Executor, ignored: Collection[int], looks: Sequence[int]
) -> tuple[Reach, int]:
    reach, further = Reach(hunt.variant, ignored), 0
    for games in looks:
        doubtful = [it.kind for it in reach.never_legal() if it.games < _SETTLED]
        doubtful += filter(hunt.tables.can_hold, reach.never_seen())
        if not doubtful:
            break
        further += hunt.look_for(workers, doubtful, games)
        reach = Reach(hunt.variant, ignored)
    return reach, further


def _unlawful(hunt: Hunt, investigator: Investigator, games: range) -> Iterator[Finding]:
    laws, breaches = Laws(hunt.variant), defaultdict(list)
    for game in games:
        if breach := laws.breach_in(hunt.table_of(game), hunt.seed_of(game)):
            breaches[breach[0]].append((game, breach[1]))
    return (investigator.unlawful(law, met) for law, met in breaches.items())
