"""The lab's part of the module's interface: a series of games, each with its own seating."""

from cardwright.kernel.bots import play_bots, seed_bots, set_bot
from cardwright.kernel.codes import DECK_LIMIT, GONE, RANDOM_BOT
from cardwright.kernel.core import Entity, clear_words, copy_words, export
from cardwright.kernel.interface import new_game, play_out
from cardwright.kernel.lab.codes import (
    DECISIONS_AT,
    ENDED_BY_ITSELF,
    ENDED_BY_LIMIT,
    ENDING_AT,
    FIRST_SEAT_AT,
    LAST_MOVE_AT,
    NO_MOVE,
    SITTER_SEATS,
    STANDINGS_AT,
    TALLY_WORDS,
    TURNS_AT,
    WINNERS_AT,
)
from cardwright.kernel.lab.layout import (
    ENTRANT,
    TALLY,
    TOUCH_LIMIT,
    Series,
    Watch,
    entrant_budget,
    entrant_cards,
    entrant_deck,
    entrant_hints,
    entrant_sort,
    fixtures,
    is_spared,
    outcome_words,
    sitters,
    tally_words,
)
from cardwright.kernel.lab.linked import FINAL_FIELDS, put_final_fields
from cardwright.kernel.lab.tallies import forget_tallies, settle_tallies
from cardwright.kernel.layout import (
    GAME,
    ROW,
    Game,
    Run,
    buffer,
    deck_sizes,
    deck_words,
    kind,
    kind_number,
    seats,
    word,
    zone,
)
from cardwright.kernel.linked import KINDS, score_of
from cardwright.kernel.log import write
from cardwright.kernel.sight import seat_of
from cardwright.kernel.states import begin_call


@export
def set_entrant(entrant: int, cards: int, sort: int, budget: int, hints: int) -> int:
    """Its deck is in the buffer."""
    entry = entrant * ENTRANT
    entrant_sort[entry] = sort
    entrant_budget[entry] = budget
    entrant_hints[entry] = hints
    entrant_cards[entry] = cards
    copy_words(entrant_deck.address + entry, buffer.address, 2 * cards)
    return 0


@export
def begin_series(first: int, seed_high: int, players: int, games: int, gathering: int) -> int:
    """The fixtures are in the buffer."""
    copy_words(fixtures.address, buffer.address, games * (2 + players))
    Series.first = first
    Series.seed_high = seed_high
    Series.players = players
    Series.games = games
    Series.gathering = gathering
    Series.done = 0
    Watch.is_underway = 0
    forget_tallies()
    clear_words(is_spared.address, KINDS)
    return 0


@export
def spare_kind(printed: int) -> int:
    is_spared[printed] = 1
    return 0


@export
def has_game_to_play() -> int:
    """A series stops early if another game might not find room for its tallies."""
    return Series.done < Series.games and Series.tally_top <= TOUCH_LIMIT * TALLY


@export
def play_series() -> int:
    """After a trap, call it again: once `recover_bots` agrees, or after `close_game`."""
    while Watch.is_underway or has_game_to_play():
        if not Watch.is_underway and start_fixture():
            play_out(Series.first + Series.done, Series.seed_high)
        else:
            play_bots()
        close_game(False)
    return 0


def start_fixture() -> bool:
    """Whether all of its seats play at random."""
    open_game()
    fixture = Series.done * (2 + Series.players)
    all_random = True
    for seat in range(Series.players):
        entry = fixtures[fixture + 2 + seat] * ENTRANT
        deck_sizes[seat] = entrant_cards[entry]
        deck = deck_words.address + seat * DECK_LIMIT * 2
        copy_words(deck, entrant_deck.address + entry, 2 * entrant_cards[entry])
        set_bot(seat, entrant_sort[entry], entrant_budget[entry], entrant_hints[entry])
        all_random = all_random and entrant_sort[entry] == RANDOM_BOT
    seed_bots(fixtures[fixture], fixtures[fixture + 1])
    new_game(Series.players, Series.first + Series.done, Series.seed_high)
    return all_random


@export
def open_game() -> int:
    Watch.is_underway = 1
    Watch.is_on = 1
    Watch.turn = 0
    Watch.decisions = 0
    Watch.ending = ENDED_BY_ITSELF
    Watch.last_move = NO_MOVE
    Watch.first_seat = -1
    Watch.touched = 0
    Watch.bars = 0
    Watch.heeding = 0
    Watch.leads_at = 0
    Watch.spell_time = 0
    for seat in range(Series.players):
        entrant = fixtures[Series.done * (2 + Series.players) + 2 + seat]
        sitters[seat] = entrant * SITTER_SEATS + seat
        Watch.heeding |= (entrant_sort[entrant * ENTRANT] != RANDOM_BOT) << seat
    return 0


@export
def set_watching(is_on: int) -> int:
    Watch.is_on = is_on
    return 0


def outcome_size() -> int:
    return STANDINGS_AT + Series.players * (1 + FINAL_FIELDS)


@export
def close_game(has_failed: int) -> int:
    """A game that failed has no state left to read, and was won by nobody."""
    outcome = outcome_words.address + Series.done * outcome_size()
    clear_words(outcome, outcome_size())
    if not has_failed:
        begin_call()
        for seat in range(Series.players):
            standings = outcome + STANDINGS_AT + seat * (1 + FINAL_FIELDS)
            word[standings] = score_of(seats[seat])
            put_final_fields(standings + 1, seats[seat])
        word[outcome + WINNERS_AT] = Game.winners
    word[outcome + TURNS_AT] = Watch.turn if has_failed else Game.turn
    word[outcome + DECISIONS_AT] = Watch.decisions
    word[outcome + ENDING_AT] = ENDED_BY_LIMIT if has_failed else Watch.ending
    word[outcome + LAST_MOVE_AT] = Watch.last_move
    word[outcome + FIRST_SEAT_AT] = Watch.first_seat
    settle_tallies(word[outcome + WINNERS_AT])
    Watch.is_underway = 0
    Watch.is_on = 0
    Watch.bars = 0
    Series.done += 1
    return Series.done


@export
def kinds_held(seat: int) -> int:
    """The kind of each card that a seat has, in any pile."""
    begin_call()
    for offset in range(GAME, Game.entity_top, ROW):
        if zone[offset] != GONE and seat_of(Entity(offset)) == seat:
            write(kind_number[kind[offset]])
    return Run.buffer_top


@export
def take_outcomes() -> int:
    copy_words(buffer.address, outcome_words.address, Series.done * outcome_size())
    return Series.done * outcome_size()


@export
def take_tallies(skipped: int) -> int:
    """As many as are sure to fit the buffer, after those that were taken already."""
    words = 0
    tally = (skipped + 1) * TALLY
    while tally <= Series.tally_top and words < 4_096 * TALLY_WORDS:
        copy_words(buffer.address + words, tally_words.address + tally, TALLY_WORDS)
        words += TALLY_WORDS
        tally += TALLY
    return words
