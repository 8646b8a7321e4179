"""Starting, resuming, saving and loading. A saved state holds only the parts that are in use."""

from cardwright.kernel.actions import perform_imposed
from cardwright.kernel.chance import seed_streams
from cardwright.kernel.codes import (
    AT_THE_END,
    DECK_LIMIT,
    GAME_ENTRY,
    LOOSE,
    MODIFIERS_CHANGED,
    NESTING_LIMIT,
    STEP_LIMIT,
    UNANSWERED,
)
from cardwright.kernel.core import Entity, clear_words, copy_words, driver
from cardwright.kernel.decisions import end_game
from cardwright.kernel.entities import make
from cardwright.kernel.frames import keep_number, take_number
from cardwright.kernel.layout import (
    ANNEX,
    FIRST_KIND,
    GAME,
    HEADER_WORDS,
    KIND_ROW,
    RECORD,
    Game,
    Run,
    annex_seat,
    deck_sizes,
    deck_words,
    forced,
    frame_event,
    kept_entities,
    kept_numbers,
    kind,
    listed,
    modified_entities,
    pile_first,
    pins,
    reaction_record,
    record_rule,
    seats,
    secret_is_entity,
    trail,
)
from cardwright.kernel.linked import (
    ENTRIES,
    SEARCHES,
    decks_are_open,
    refresh_if_automatic,
    resolve_start,
    seat_kinds,
)
from cardwright.kernel.piles import annex_of
from cardwright.kernel.sight import count_only_by
from cardwright.kernel.sweep import sweep, sweep_is_due


def begin_call() -> None:
    """Forget whatever an earlier call left behind, even one that was abandoned."""
    Run.in_transit = 0
    Run.steps = STEP_LIMIT
    Run.depth = 0
    Run.answer = UNANSWERED
    Run.autopilot = 0
    Run.picks_to_redo = 0
    Run.imposed = 0
    Run.listed_by_host = 0
    Run.computing_live = 0
    Run.aim_depth = 0
    Run.statement = 0
    Run.failure = 0
    Run.buffer_top = 0
    Run.log_top = 0
    Run.watching = 0
    clear_words(trail.address, NESTING_LIMIT)


def kind_numbered(number: int) -> Entity:
    return Entity(FIRST_KIND + number * KIND_ROW)


def set_the_table(players: int, seed_low: int, seed_high: int) -> None:
    """The game and its players, with their decks, before any rule has run."""
    clear_words(0, HEADER_WORDS)
    Game.deciding_seat = -1
    Game.players = players
    Game.changed = SEARCHES
    Game.watched = MODIFIERS_CHANGED
    Game.entity_top = GAME
    Game.annex_top = ANNEX
    Game.record_top = RECORD
    seed_streams(seed_low, seed_high)
    make(kind_numbered(seat_kinds[0]), GAME, LOOSE, AT_THE_END, 0)
    for seat in range(players):
        seats[seat] = make(kind_numbered(seat_kinds[1]), GAME, LOOSE, AT_THE_END, 0)
        annex_seat[annex_of(seats[seat])] = seat + 1
    for seat in range(players):
        start = seat * DECK_LIMIT * 2
        for card in range(start, start + 2 * deck_sizes[seat], 2):
            printed = kind_numbered(deck_words[card])
            made = make(printed, seats[seat], deck_words[card + 1], AT_THE_END, 0)
            if not decks_are_open():
                count_only_by(made, 1 << seat)


def enter_game() -> None:
    refresh_if_automatic(0)
    resolve_start()
    end_game(0)


def enter_imposed() -> None:
    perform_imposed(0)


@driver
def run(entry: int) -> None:
    """Run an entry point, or rewind into it, until it ends or waits for a decision."""
    ENTRIES[entry]()
    if not Run.in_transit:
        return
    Run.in_transit = 0
    keep_number(entry)
    if Game.over:
        forget_decision()
        Game.cause = 0
        Game.holding = 0
        Game.list_top = 0
        Game.frame_top = 0
        Game.reaction_top = 0
        Game.kept_entity_top = 0
        Game.kept_number_top = 0
        Game.secret_top = 0
    elif sweep_is_due():
        sweep()


def forget_decision() -> None:
    Game.decider = Entity(0)
    Game.deciding_seat = -1
    Game.prompt = 0
    Game.option_count = 0
    Game.choice = 0


def resume() -> None:
    """Wake the newest paused entry. When that ends, the one beneath lists its options again."""
    while Game.kept_number_top:
        forget_decision()
        Run.in_transit = 1
        run(take_number())
        if Game.deciding_seat >= 0:
            return


def start_game() -> None:
    run(GAME_ENTRY)


def transfer(address: int, words: int, copy: int, saving: int) -> int:
    """Returns where the copy goes on."""
    if words and saving == 1:
        copy_words(copy, address, words)
    elif words and not saving:
        copy_words(address, copy, words)
    return copy + words


def transfer_state(start: int, saving: int) -> int:
    """Copy the state to an address or from it. The header goes first: it has the other sizes.

    Returns its size. If `saving` is MEASURING, that is all that it does.
    """
    copy = transfer(0, HEADER_WORDS, start, saving)
    copy = transfer(kind.address + GAME, Game.entity_top - GAME, copy, saving)
    copy = transfer(pile_first.address + ANNEX, Game.annex_top - ANNEX, copy, saving)
    copy = transfer(record_rule.address + RECORD, Game.record_top - RECORD, copy, saving)
    copy = transfer(modified_entities.address, Game.modified_top, copy, saving)
    copy = transfer(listed.address, Game.list_top, copy, saving)
    copy = transfer(frame_event.address, Game.frame_top, copy, saving)
    copy = transfer(reaction_record.address, Game.reaction_top, copy, saving)
    copy = transfer(kept_entities.address, Game.kept_entity_top, copy, saving)
    copy = transfer(kept_numbers.address, Game.kept_number_top, copy, saving)
    copy = transfer(pins.address, Game.pin_top, copy, saving)
    copy = transfer(forced.address, Game.forced_top, copy, saving)
    return transfer(secret_is_entity.address, Game.secret_top, copy, saving) - start
