"""The tree of an information-set search: a hash table of the lines of play that it has tried.

A node's key comes from its parent's and from its option as the searcher would know it, so one line
is one node whichever sample it is met in.
"""

from cardwright.kernel.chance import GOLDEN_RATIO, random_below, scramble
from cardwright.kernel.codes import ITERATION_LIMIT, OPTION_LIMIT, PICK_UNSEEN
from cardwright.kernel.core import Entity, Record, clear_words, quotient
from cardwright.kernel.layout import (
    OPTION,
    PRINTED_WORDS,
    Run,
    bot_stream,
    first_record,
    handle,
    holder,
    kind,
    memory,
    next_on_host,
    option_source,
    option_target,
    option_value,
    option_what,
    record_giver,
    record_rule,
    tags,
    zone,
)
from cardwright.kernel.linked import HIDDEN_ZONES, PRIVATE_ZONES
from cardwright.kernel.piles import position_of
from cardwright.kernel.sight import is_real

#: How much an option that has been tried little is favoured, as a share of a win's 2048.
EXPLORATION = 200
#: A node takes on another option when its visits, times this, reach the square of those it has.
WIDENING = 2
#: Deeper decisions are played out, and not learnt from.
PATH_LIMIT = 64

node_row = Record()
node_key = node_row.number()
node_visits = node_row.number()
#: What the seat that chose it has got from it.
node_total = node_row.number()
#: How often it could have been chosen.
node_offers = node_row.number()
NODE = node_row.width
memory.place(node_row, NODE << (ITERATION_LIMIT + 4 * OPTION_LIMIT).bit_length())


@memory.cells
class Tree:
    seat: int
    #: The searcher's handles up to this one mean the same in every sample.
    newest_handle: int
    size_mask: int
    #: Where the descent has got to, and whether it has left the tree.
    node: int
    has_left: int
    path_top: int


path_node = memory.numbers(PATH_LIMIT)
path_seat = memory.numbers(PATH_LIMIT)


def plant_tree(nodes: int) -> None:
    size = 64
    while 3 * size < 4 * nodes:
        size *= 2
    Tree.size_mask = size * NODE - 1
    clear_words(node_key.address, size * NODE)


def find_node(key: int) -> int:
    """The node with this key, or the empty one where it would go."""
    node = (key >> 1) * NODE & Tree.size_mask
    while node_key[node] and node_key[node] != key:
        node = node + NODE & Tree.size_mask
    return node


def mixed(key: int, more: int) -> int:
    return (key ^ key >> 15) * GOLDEN_RATIO + more


def key_of_traits(card: Entity) -> int:
    """Its tags and fields, and the rules that it was given."""
    key = 0
    for offset in range(PRINTED_WORDS):
        key = key * 31 + tags[card + offset]
    record = first_record[card]
    while record:
        if record_giver[record]:
            key = mixed(key, record_rule[record])
        record = next_on_host[record]
    return key


def key_of_card(card: Entity) -> int:
    """Like copies of a card in one hand are one choice. What is new goes by its kind and place."""
    if not is_real(card):
        return card
    key = mixed(kind[card], holder[card] * 32 + zone[card])
    if (HIDDEN_ZONES | PRIVATE_ZONES) >> zone[card] & 1:
        return mixed(key, key_of_traits(card))
    name = handle[card + Tree.seat]
    return -name if name and name <= Tree.newest_handle else mixed(key, position_of(card))


def key_of_choice(what: int, value: int, source: Entity, target: Entity) -> int:
    if what == PICK_UNSEEN:
        return mixed(what, kind[source])
    if what < PICK_UNSEEN:
        return mixed(mixed(what, value), 0)
    return mixed(mixed(mixed(0, what), key_of_card(source)), key_of_card(target))


def key_of_option(option: int, parent_key: int) -> int:
    choice = key_of_choice(
        option_what[option], option_value[option], option_source[option], option_target[option]
    )
    return scramble(parent_key + choice) | 1


def square_root(value: int) -> int:
    root = 1
    while root * root < value:
        root *= 2
    while root * root > value:
        root = root + quotient(value, root) >> 1
    return root


def descend(seat: int, preferred: int) -> int:
    """Pick an option's row: a new one, the preferred first, or else the most promising."""
    parent_key = node_key[Tree.node]
    best = -1
    best_node = 0
    best_promise = -1
    tried = 0
    untried = 0
    fresh = -1
    for option in range(0, Run.option_top, OPTION):
        node = find_node(key_of_option(option, parent_key))
        if node_key[node]:
            tried += 1
            node_offers[node] += 1
            promise = promise_of(node)
            if promise > best_promise:
                best = option
                best_node = node
                best_promise = promise
        elif fresh != preferred or fresh < 0:
            untried += 1
            if option == preferred or not random_below(bot_stream.address, untried):
                fresh = option
    if fresh >= 0 and tried * tried <= WIDENING * node_visits[Tree.node]:
        best = fresh
        key = key_of_option(fresh, parent_key)
        best_node = find_node(key)
        node_key[best_node] = key
        Tree.has_left = 1
    step_to(best_node, seat)
    return best


def promise_of(node: int) -> int:
    visits = node_visits[node] if node_visits[node] else 1
    doubt = EXPLORATION * square_root(node_offers[node] * 16)
    return quotient(node_total[node], visits) + quotient(doubt, 4 * visits + 4)


def step_to(node: int, seat: int) -> None:
    Tree.node = node
    path_node[Tree.path_top] = node
    path_seat[Tree.path_top] = seat
    Tree.path_top += 1
    if Tree.path_top == PATH_LIMIT:
        Tree.has_left = 1
