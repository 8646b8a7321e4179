"""Many games between bots, on all cores. The result is the same for any number of them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import closing

from cardwright.bots.chunks import Crew, Request, check_range
from cardwright.bots.matches import Match
from cardwright.bots.protocol import Bot, BotError
from cardwright.bots.results import Results, no_games
from cardwright.bots.specs import Spec, read_spec
from cardwright.engine.errors import input_error
from cardwright.engine.game import Game
from cardwright.engine.rules import DeckLike, Rules
from cardwright.engine.settings import SettingValue

MOST_GAMES = 2**31 - 1
MOST_SEED = 2**32 - 1
#: If this many games fail from the start, the rules are broken and the rest would only take time.
_TRIAL_GAMES = 5


def simulate(
    rules: Rules,
    games: int,
    decks: Sequence[DeckLike] = (),
    *,
    bots: Sequence[str | Bot] = ("random",),
    swap_seats: bool | None = None,
    seed: int = 0,
    players: int | None = None,
    settings: Mapping[str, SettingValue] | None = None,
    any_deck: bool = False,
    start: Game | None = None,
    jobs: int | None = None,
    on_progress: Callable[[int], object] | None = None,
) -> Results:
    """Play games between bots. Game number n has the seed `seed * 2**32 + n`.

    `bots` has one for all seats, or one for each deck or seat: a bot, or what `load_bot` takes.
    Different bots move one seat on after each game, with their decks. `swap_seats=False` keeps them
    in their seats, and `True` moves even equal ones.
    Bots written in Python play on one core, and a fault of theirs is a `BotError`.

    `jobs` defaults to all cores. `on_progress` is told how many games are done. A game that passes
    a limit is counted as failed; only if the first few all do is the `LimitError` raised.

    With `start`, each goes on from that game, which brings its own decks, seats and settings.
    Chance to come is seeded anew for each; cards that are shuffled already keep their order.
    """
    match = arrange(rules, decks, bots, swap_seats, seed, players, settings, any_deck, start)
    return run(match, games, jobs, on_progress)


def arrange(
    rules: Rules,
    decks: Sequence[DeckLike],
    bots: Sequence[str | Bot],
    swap_seats: bool | None,
    seed: int,
    players: int | None,
    settings: Mapping[str, SettingValue] | None,
    any_deck: bool,
    start: Game | None,
) -> Match:
    check_range("seed", seed, 0, MOST_SEED)
    if isinstance(bots, str):
        raise TypeError("`bots` is a list, with one bot for all seats or one for each")
    if start is not None:
        _check_start(rules, start, bool(decks or players or settings))
        rules = start.rules
    elif players is None and not decks and len(bots) > 1:
        players = len(bots)
    table = start or rules._table(decks, players, settings, any_deck)
    if len(bots) not in (1, table.players):
        raise ValueError(f"give one bot, or one for each of {table.players} seats")
    seated = tuple(read_spec(it) if isinstance(it, str) else it for it in bots)
    swapping = start is None and (are_different(seated) if swap_seats is None else swap_seats)
    match = Match(rules, table, seated * (table.players // len(bots)), seed, swapping)
    match.check()
    return match


def are_different(bots: Sequence[Spec | Bot]) -> bool:
    minds = {(it.mindset or it.text, it.seconds) if isinstance(it, Spec) else id(it) for it in bots}
    return len(minds) > 1


def run(
    match: Match,
    games: int,
    jobs: int | None,
    on_progress: Callable[[int], object] | None,
    may_spawn: bool = False,
) -> Results:
    check_range("games", games, 1, MOST_GAMES)
    match.expect(games)
    # A user's bot may hold threads or a GPU, which do not survive a fork.
    crew = Crew(jobs, may_spawn, may_fork=not match.has_own_bots)
    with closing(crew), closing(crew.play([Request(match, range(games))])) as chunks:
        return summed(match, (it.result for it in chunks), on_progress)


def summed(
    match: Match, runs: Iterable[Results], on_progress: Callable[[int], object] | None = None
) -> Results:
    """Add up runs that go on from game 0."""
    total = no_games(len(match.players))
    last_trial = (match.seed << 32) + _TRIAL_GAMES - 1
    try:
        for result in runs:
            total += result
            if total.failed >= _TRIAL_GAMES and total.failures[_TRIAL_GAMES - 1].seed == last_trial:
                raise total.failures[0].error
            if on_progress:
                on_progress(total.games)
    except BotError as error:
        error.results = total + error.results if error.results else total
        raise
    except BrokenExecutor as error:
        if not match.has_own_bots:
            raise
        raise match.lost_process(total.games, total) from error
    return total


def _check_start(rules: Rules, start: Game, has_set_up: bool) -> None:
    if has_set_up:
        raise ValueError("`start` brings its own decks, players and settings: give no others")
    if start.rules.fingerprint != rules.fingerprint:
        raise ValueError("`start` is a game of other rules: pass `start.rules`")
    if start.over:
        hint = "start from an earlier decision"
        raise input_error("set-up", "this game is over, so cannot be played on", "position", hint)
