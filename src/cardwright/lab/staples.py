"""Cards that a seat relies on, rather than gains an edge from.

Barring a seat from its starting cards or its basic resources would tell nothing, and would make
the trials unlike real games.
"""

from collections import Counter
from contextlib import suppress
from dataclasses import replace

from cardwright.engine.decks import Deck
from cardwright.engine.errors import LimitError
from cardwright.engine.machine import words_of
from cardwright.lab.jobs import Job

#: A card that every seat has in so many openings is taken to be in them all.
_OPENINGS = 12
#: With fewer copies than this, a card is an ordinary one whatever the rules allow.
_MANY_COPIES = 5


def staples_of(job: Job) -> tuple[int, ...]:
    """As numbers of kinds."""
    decks = [it.deck for it in job.entrants if it.deck]
    found = set().union(*(_unlimited(job, it) for it in decks)) if decks else _starters(job)
    return tuple(sorted(found))


def _starters(job: Job) -> set[int]:
    """What the rules give every seat to begin with, in a game where most cards must be come by."""
    held = []
    for number in range(_OPENINGS):
        with suppress(LimitError):
            game = job.match(number, job.variant.rules).opening(number)
            held += [set(words_of(game._fetch("kinds_held", it))) for it in range(job.players)]
    playable = set(job.variant.legend.usable) - set(job.variant.legend.not_cards)
    starters = playable.intersection(*held)
    return starters if 2 * len(starters) < len(playable) else set()


def _unlimited(job: Job, deck: Deck) -> set[int]:
    """What a deck has more copies of than its rules would allow of most of its other cards."""
    rules, copies, found = job.rules, Counter(deck.cards), set()
    settings = rules._named(job.tuning)

    def faults(card: str, substitute: str) -> int:
        cards = tuple(substitute if it == card else it for it in deck.cards)
        return len(rules.check_deck(replace(deck, cards=cards), settings=settings))

    others = [card for card, count in copies.items() if count < _MANY_COPIES]
    for card in copies.keys() - others:
        as_it_is = faults(card, card)
        if 2 * sum(faults(card, it) > as_it_is for it in others) > len(others):
            found.add(rules._card_names.numbers[card])
    return found
