"""One bot's thought about one decision, from a redacted state.

The options take turns on the same samples, which cancels most of the luck between them, and a
search drops the worse half after each round (sequential halving). All progress is kept in cells,
so that a thought can go on after a sample has passed a limit.
"""

from cardwright.kernel.chance import GOLDEN_RATIO, random_below, scramble, seed_stream
from cardwright.kernel.codes import (
    FIRST_STRATEGY,
    GREEDY_BOT,
    IN_THOUGHT,
    OPTION_LIMIT,
    OPTION_WORDS,
    SEARCH_BOT,
)
from cardwright.kernel.core import Entity, clear_words, quotient
from cardwright.kernel.imagination import (
    PLAYOUT_LIMIT,
    Playout,
    average_leads,
    judge,
    leads,
    standing,
    usual_lead,
)
from cardwright.kernel.layout import (
    STATE_WORDS,
    Game,
    Run,
    bot_stream,
    last_handle,
    memory,
)
from cardwright.kernel.linked import HAS_SCORE, HAS_TURNS, PLAYOUT_STRATEGY, SCORE_TURNS, SEATS
from cardwright.kernel.sampling import deal_unknown, prepare_to_deal
from cardwright.kernel.states import kind_numbered, resume, transfer_state
from cardwright.kernel.tree import (
    Tree,
    find_node,
    key_of_choice,
    node_key,
    node_offers,
    node_total,
    node_visits,
    path_node,
    path_seat,
    plant_tree,
    step_to,
)
from cardwright.kernel.views import entity_with_handle

THOUGHT_SALT = 0x74686F75
#: The playouts that first find out how large a score's differences are.
MOST_PILOTS = 16
#: A lead this many mean deviations above the usual is worth three quarters of a win.
SPREAD_FACTOR = 3
#: After this many samples have passed a limit, a thought ends with what it has.
FAILURE_LIMIT = 16

# The stages of a thought.
IDLE = 0
ASKING = 1
PILOTING = 2
COMPARING = 3
CONCLUDED = 4


@memory.cells
class Mind:
    stage: int
    seat: int
    sort: int
    #: A search's iterations that are left, or greedy's samples for each option.
    budget: int
    seed_low: int
    seed_high: int
    #: The different options, and how many of them are still in the running.
    candidates: int
    running: int
    #: Whose turn it is among those, and the visits at which this round ends.
    cursor: int
    round_visits: int
    pilots: int
    failures: int
    successes: int


root_state = memory.numbers(STATE_WORDS)
#: The real options, as `list_options` writes them.
root_options = memory.numbers(OPTION_LIMIT * OPTION_WORDS)
#: Best first, once a round has ended: each candidate's node, and its option's number.
candidate_node = memory.numbers(OPTION_LIMIT)
candidate_option = memory.numbers(OPTION_LIMIT)
pilot_leads = memory.numbers(MOST_PILOTS)


def begin_thought(options: int, hints: int) -> None:
    """The state is redacted for the deciding seat. Its sort, budget and seeds are in `Mind`."""
    seat = Game.deciding_seat
    Mind.seat = seat
    Mind.seed_low = scramble(Mind.seed_low + Game.decisions * GOLDEN_RATIO)
    Mind.failures = 0
    Mind.successes = 0
    Mind.pilots = 0
    Tree.seat = seat
    Tree.newest_handle = last_handle[seat]
    plant_tree(4 * options + MOST_PILOTS + (Mind.budget if Mind.sort == SEARCH_BOT else 0))
    list_candidates(options)
    transfer_state(root_state.address, True)
    prepare_to_deal(seat)
    clear_words(usual_lead.address, SEATS)
    Playout.preferred_key = 0
    Playout.strategy = PLAYOUT_STRATEGY if hints else -1
    if Mind.sort >= FIRST_STRATEGY:
        Playout.strategy = Mind.sort - FIRST_STRATEGY
    Playout.uses_score = HAS_SCORE and hints != 0
    Playout.last_decision = Game.decisions + PLAYOUT_LIMIT
    ahead = 1 if Mind.sort == GREEDY_BOT else SCORE_TURNS if SCORE_TURNS else Game.players
    if Mind.sort == SEARCH_BOT and HAS_TURNS and not Game.turn:
        # What is decided in setting up pays off slowly.
        ahead += 2 * Game.players
    Playout.horizon = (Game.turn if HAS_TURNS else Game.decisions) + ahead
    if not Playout.uses_score:
        Playout.horizon = 0
    Mind.stage = ASKING


def card_of_reference(printed: int, name: int) -> Entity:
    if name:
        return entity_with_handle(name, Mind.seat)
    return kind_numbered(printed) if printed >= 0 else Entity(0)


def list_candidates(options: int) -> None:
    Mind.candidates = 0
    for index in range(options):
        words = index * OPTION_WORDS
        what = root_options[words]
        source = card_of_reference(root_options[words + 2], root_options[words + 3])
        target = card_of_reference(root_options[words + 4], root_options[words + 5])
        if what >= 0 and not source:
            source = Game.decider
        key = scramble(key_of_choice(what, root_options[words + 1], source, target)) | 1
        node = find_node(key)
        if not node_key[node]:
            node_key[node] = key
            candidate_node[Mind.candidates] = node
            candidate_option[Mind.candidates] = index
            Mind.candidates += 1
    Mind.running = Mind.candidates


def go_on_thinking() -> None:
    if Mind.stage == ASKING:
        Mind.stage = PILOTING
        if Playout.strategy >= 0 and Mind.candidates > 1:
            imagine(-1, -1)
        put_preferred_first()
    if Mind.sort >= FIRST_STRATEGY:
        Mind.stage = CONCLUDED
    if Mind.stage == PILOTING:
        fly_pilots()
        Mind.stage = COMPARING
        Mind.cursor = 0
        Mind.round_visits = 0
    while Mind.stage == COMPARING and Mind.failures < FAILURE_LIMIT:
        if node_visits[candidate_node[Mind.cursor]] == Mind.round_visits:
            next_round()
            continue
        candidate = Mind.cursor
        Mind.cursor = candidate + 1 if candidate + 1 < Mind.running else 0
        imagine(candidate, node_visits[candidate_node[candidate]])
        judge()
        learn()
        Mind.successes += 1
    if Mind.stage == COMPARING:
        rank_running()
    Mind.stage = IDLE


def imagine(candidate: int, sample: int) -> None:
    """Play one sample on from a candidate; with -1, only ask the strategy."""
    Tree.path_top = 0
    Tree.has_left = Mind.sort != SEARCH_BOT or Mind.stage != COMPARING
    if candidate >= 0:
        step_to(candidate_node[candidate], Mind.seat)
    transfer_state(root_state.address, False)
    seed_low = Mind.seed_low + sample
    seed_stream(bot_stream.address, THOUGHT_SALT, seed_low, Mind.seed_high)
    deal_unknown(seed_low, Mind.seed_high)
    Playout.at_root = 1 if candidate >= 0 else -1
    Playout.has_stopped = 0
    Playout.early_scorings = 0
    Playout.last_scored = Game.turn if HAS_TURNS else Game.decisions
    Run.autopilot = IN_THOUGHT
    while Game.option_count and not Playout.has_stopped:
        resume()
    Run.autopilot = 0


def learn() -> None:
    # A candidate is always on offer, so this word is free to be the weight of its total.
    node_offers[path_node[0]] += 1
    for step in range(Tree.path_top):
        node_visits[path_node[step]] += 1
        node_total[path_node[step]] += standing[path_seat[step]]


def learn_from_failure() -> None:
    """A game that passes a limit is worth no more than a loss, to anyone."""
    Mind.failures += 1
    if Mind.stage == COMPARING:
        clear_words(standing.address, SEATS)
        learn()


def put_preferred_first() -> None:
    """Ties go to it. With none, any option is as likely to come first."""
    seed_stream(bot_stream.address, THOUGHT_SALT, Mind.seed_low, Mind.seed_high)
    preferred = random_below(bot_stream.address, Mind.candidates)
    for candidate in range(Mind.candidates):
        if node_key[candidate_node[candidate]] == Playout.preferred_key:
            preferred = candidate
    while preferred:
        swap_with_earlier(preferred)
        preferred -= 1


def swap_with_earlier(candidate: int) -> None:
    node = candidate_node[candidate]
    option = candidate_option[candidate]
    candidate_node[candidate] = candidate_node[candidate - 1]
    candidate_option[candidate] = candidate_option[candidate - 1]
    candidate_node[candidate - 1] = node
    candidate_option[candidate - 1] = option


def fly_pilots() -> None:
    Playout.spread = 1
    if not Playout.uses_score or Mind.candidates == 1:
        return
    wanted = MOST_PILOTS if Mind.sort == SEARCH_BOT and Mind.budget >= 8 * MOST_PILOTS else 6
    while Mind.pilots < wanted and Mind.failures < FAILURE_LIMIT:
        candidate = quotient(Mind.pilots * Mind.candidates, wanted)
        imagine(candidate, -2 - Mind.pilots - MOST_PILOTS * Mind.failures)
        average_leads()
        for seat in range(Game.players):
            usual_lead[seat] += leads[seat]
        pilot_leads[Mind.pilots] = leads[Mind.seat]
        Mind.pilots += 1
    if Mind.sort == SEARCH_BOT:
        Mind.budget -= Mind.pilots
    for seat in range(Game.players):
        usual_lead[seat] = quotient(usual_lead[seat], wanted)
    deviation = 0
    for pilot in range(Mind.pilots):
        excess = pilot_leads[pilot] - usual_lead[Mind.seat]
        deviation += excess if excess > 0 else -excess
    Playout.spread = 4 + quotient(SPREAD_FACTOR * deviation, wanted)


def next_round() -> None:
    if Mind.round_visits:
        rank_running()
        Mind.running = 1 if Mind.sort == GREEDY_BOT else Mind.running + 1 >> 1
    if Mind.running == 1:
        Mind.stage = CONCLUDED
        return
    for candidate in range(Mind.running):
        discount(candidate)
    rounds = 1
    while 1 << rounds < Mind.running:
        rounds += 1
    each = Mind.budget if Mind.sort == GREEDY_BOT else quotient(Mind.budget, rounds * Mind.running)
    each = each if each > 1 else 1
    Mind.round_visits += each
    Mind.budget -= each * Mind.running


def discount(candidate: int) -> None:
    """Earlier rounds count for less, since the tree below has learnt better lines since."""
    node = candidate_node[candidate]
    node_total[node] = (mean_of(candidate) >> 4) * (node_offers[node] + 1 >> 1)
    node_offers[node] = node_offers[node] + 1 >> 1


def mean_of(candidate: int) -> int:
    """In sixteenths."""
    node = candidate_node[candidate]
    visits = node_offers[node]
    if not visits:
        return 0
    whole = quotient(node_total[node], visits)
    return 16 * whole + quotient(16 * (node_total[node] - whole * visits), visits)


def rank_running() -> None:
    for unranked in range(1, Mind.running):
        candidate = unranked
        while candidate and mean_of(candidate) > mean_of(candidate - 1):
            swap_with_earlier(candidate)
            candidate -= 1
