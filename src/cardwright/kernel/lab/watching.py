"""What `decide` and `end game` tell the lab. Only the real game counts, and no bot's thoughts."""

from cardwright.kernel.chance import GOLDEN_RATIO, scramble
from cardwright.kernel.codes import PICK_CARD, PICK_LABEL, PICK_NOTHING, PICK_UNSEEN, STEP_LIMIT
from cardwright.kernel.core import below, cold, copy_words, quotient, unsigned_remainder
from cardwright.kernel.imagination import leads, measure_leads
from cardwright.kernel.lab.codes import (
    BARRED_ONE_IN,
    NO_MOVE,
    OFFERS,
    TALLY_CHANCES,
    TALLY_TAKES,
    TERM_LEAD,
    TERM_NARROWNESS,
    TERM_ONE,
    TERM_TIME,
    TERM_TREATED,
    TRIALS,
)
from cardwright.kernel.lab.layout import (
    WIDEST,
    Series,
    Watch,
    is_spared,
    narrowness_of,
    new_options,
    noted_kind,
    noted_leads,
    noted_spell,
    noted_what,
    sitters,
    tally_first_at,
    tally_game,
    tally_is_barred,
    tally_offered_at,
    tally_taken_at,
    tally_terms,
    tally_words,
)
from cardwright.kernel.lab.linked import (
    MOVE_VERBS,
    subject_of_label,
    verb_of_ability,
    verb_of_prompt,
)
from cardwright.kernel.lab.tallies import tally_of, touch_tally, touched_tally, treat
from cardwright.kernel.layout import (
    OPTION,
    Game,
    Run,
    kind,
    kind_number,
    option_source,
    option_value,
    option_what,
    zone,
)
from cardwright.kernel.linked import HAS_SCORE, HAS_TURNS, HIDDEN_ZONES, KINDS, PRIVATE_ZONES
from cardwright.kernel.sight import is_real, seat_of
from cardwright.kernel.thoughts import IDLE, Mind

#: Later times count as this, which keeps sums of their squares within a word.
LATEST_TERM = 250


def is_watched() -> bool:
    return Watch.is_on != 0 and Mind.stage == IDLE


def move_of(option: int, prompt: int) -> int:
    """Copies of a card are one move, whatever their targets."""
    what = option_what[option]
    subject = kind_number[kind[option_source[option]]]
    if what >= 0:
        return subject * MOVE_VERBS + verb_of_ability[what]
    if what == PICK_LABEL:
        subject = subject_of_label[option_value[option]]
    elif what != PICK_CARD and what != PICK_UNSEEN:
        return NO_MOVE
    return subject * MOVE_VERBS + verb_of_prompt[prompt]


def note_ending(ending: int) -> None:
    if is_watched():
        Watch.ending = ending


def note_decision(seat: int, prompt: int, taken: int) -> bool:
    """False if the seat is barred from what it went to take, and must decide again."""
    if not is_watched():
        return True
    move = move_of(taken, prompt)
    if Series.gathering == OFFERS:
        note_offers(seat, prompt, move)
    elif Series.gathering == TRIALS and put_on_trial(seat, prompt, taken):
        return False
    if Watch.first_seat < 0 and (Game.turn or not HAS_TURNS):
        Watch.first_seat = seat
    Watch.turn = Game.turn
    Watch.decisions = Game.decisions + 1
    Watch.last_move = move
    return True


def time_now() -> int:
    return 1 + (Game.turn if HAS_TURNS else Game.decisions)


def note_offers(seat: int, prompt: int, move_taken: int) -> None:
    """Tests that are hard to foresee would be most of the cost, so most are done by arithmetic."""
    now = time_now()
    Watch.spell += (Watch.spell_time ^ now) | (Watch.spell_seat ^ seat) != 0
    Watch.spell_time = now
    Watch.spell_seat = seat
    sitter = sitters[seat]
    for place in range(list_new_options(prompt)):
        move = move_of(new_options[place], prompt)
        if move == NO_MOVE:
            continue
        tally = tally_of(move, sitter)
        if tally_game[tally] != Series.done + 1:
            tally = open_tally(tally, move, seat)
        tally_words[tally + TALLY_CHANCES] += tally_offered_at[tally] != now
        tally_offered_at[tally] = now
    tally = tally_of(move_taken, sitter)
    tally_words[tally + TALLY_TAKES] += tally_taken_at[tally] != now
    tally_taken_at[tally] = now
    tally_terms[tally + TERM_TREATED] |= tally_first_at[tally] == now


def list_new_options(prompt: int) -> int:
    """Most are as they were at the spell's last decision. One with no card is always new."""
    spell = Watch.spell
    found = 0
    for option in range(0, Run.option_top, OPTION):
        source = option_source[option]
        # Picks are below 0, and are different moves for different questions.
        what = option_what[option] + (option_what[option] >> 31 & prompt * PICK_NOTHING)
        news = (noted_spell[source] ^ spell) | (noted_what[source] ^ what) | (source == 0)
        new_options[found] = option
        found += news | (noted_kind[source] ^ kind[source]) != 0
        noted_spell[source] = spell
        noted_what[source] = what
        noted_kind[source] = kind[source]
    return found


def open_tally(known: int, move: int, seat: int) -> int:
    """Note how things stand before the seat's first chance, which its answer cannot affect."""
    tally = touch_tally(known, move, sitters[seat])
    now = time_now()
    # A score can cost more than all the rest, and a random bot pays no heed to how it stands.
    heeds = Watch.heeding >> seat & 1
    if HAS_SCORE and heeds and Watch.leads_at != now:
        Watch.leads_at = now
        note_leads()
    tally_first_at[tally] = now
    tally_terms[tally + TERM_ONE] = 1
    tally_terms[tally + TERM_LEAD] = noted_leads[seat] * heeds
    tally_terms[tally + TERM_TIME] = now if now < LATEST_TERM else LATEST_TERM
    tally_terms[tally + TERM_NARROWNESS] = narrowness_of[
        Run.option_top if Run.option_top < WIDEST else WIDEST
    ]
    return tally


@cold
def note_leads() -> None:
    """A score has no scale, so a lead counts by its sign and its number of binary digits."""
    Run.steps = STEP_LIMIT
    measure_leads()
    for seat in range(Game.players):
        size = leads[seat] if leads[seat] > 0 else -leads[seat]
        digits = 0
        while size >> digits:
            digits += 1
        noted_leads[seat] = digits if leads[seat] > 0 else -digits


def put_on_trial(seat: int, prompt: int, taken: int) -> bool:
    """Whether chance bars the seat from a move that it goes to make for the first time.

    Only a seat's first dealing with a card is tried, or one that was allowed in could still be
    barred from use. A choice among a player's hidden cards is tried by itself, and one among their
    open cards, which picks a target, never.
    """
    sitter = sitters[seat]
    move = move_of(taken, prompt)
    subject = quotient(move, MOVE_VERBS)
    if move == NO_MOVE or subject >= KINDS or is_spared[subject]:
        return False
    mark = NO_MOVE - 1 - subject
    chosen = option_source[taken]
    if option_what[taken] < 0 and is_real(chosen) and seat_of(chosen) >= 0:
        if not (HIDDEN_ZONES | PRIVATE_ZONES) >> zone[chosen] & 1:
            return False
        mark = move
    if touched_tally(mark, sitter) or not has_other_move(seat, prompt, move):
        return False
    if mark != move:
        touch_tally(tally_of(mark, sitter), mark, sitter)
    tally = open_tally(tally_of(move, sitter), move, seat)
    lot = scramble(scramble(Series.first + Series.done) + Series.seed_high * GOLDEN_RATIO + seat)
    if not tally or unsigned_remainder(scramble(lot + scramble(move + 1)), BARRED_ONE_IN):
        treat(tally)
        return False
    tally_is_barred[tally] = 1
    Watch.bars |= 1 << seat
    return True


def has_other_move(seat: int, prompt: int, move: int) -> bool:
    """And so whether a bar would change anything."""
    for option in range(0, Run.option_top, OPTION):
        other = move_of(option, prompt)
        if other != move and not is_barred(seat, other):
            return True
    return False


def is_barred(seat: int, move: int) -> bool:
    return tally_is_barred[touched_tally(move, sitters[seat])] != 0


def withhold_barred(seat: int, prompt: int) -> None:
    """In bots' thoughts too, so that they plan without it. A seat with no other option keeps it."""
    if not Watch.bars >> seat & 1:
        return
    top = 0
    for option in range(0, Run.option_top, OPTION):
        if not is_barred(seat, move_of(option, prompt)):
            if below(top, option):
                copy_words(option_what.address + top, option_what.address + option, OPTION)
            top += OPTION
    if top:
        Run.option_top = top
