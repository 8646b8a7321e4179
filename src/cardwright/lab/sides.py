"""The two sides of a comparison: the same games before and after a change, and what to call it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from cardwright.engine.decks import Deck
from cardwright.engine.errors import input_error
from cardwright.engine.rules import DeckLike, Rules
from cardwright.engine.settings import SettingValue, tuning_for
from cardwright.lab.jobs import Job, job_for
from cardwright.lab.seating import Seats
from cardwright.language.diagnostics import Report, Span, problem, suggestion

Settings = Mapping[str, SettingValue]
#: A sentence names this many changes at most.
_MOST_NAMED = 3


@dataclass(frozen=True)
class Alteration:
    before: Settings
    after: Settings
    new_rules: Rules | None = None
    #: For the first deck: another list, and then cards to take out and put in, a copy of each.
    new_deck: DeckLike | None = None
    swaps: Sequence[tuple[str, str]] = ()

    @property
    def is_of_a_deck(self) -> bool:
        return self.new_deck is not None or bool(self.swaps)


@dataclass(frozen=True)
class Sides:
    before: Job
    after: Job
    #: The change, as the subject of a sentence.
    label: str
    #: The entrants to report on. The one that the change is most about comes first.
    entrants: tuple[int, ...]


def sides_for(
    rules: Rules,
    decks: Sequence[DeckLike],
    change: Alteration,
    bots: Sequence[str],
    players: int | None,
    seed: int,
    any_deck: bool,
) -> Sides:
    """Checks both sides' decks, bots and settings."""

    def job(rules: Rules, decks: Sequence[DeckLike], settings: Settings) -> Job:
        return job_for(rules, decks, bots, players, seed, settings, any_deck, seats)

    seats: Seats = "all"
    new_rules = change.new_rules or rules
    before = job(rules, decks, change.before)
    lists = [it.deck for it in before.entrants if it.deck]
    labels = [] if new_rules is rules else [_rules_label(rules, new_rules)]
    if change.is_of_a_deck:
        if not lists:
            hint = "give the deck to change first, and then those that it plays against"
            raise input_error("set-up", "there is no deck to change", "decks", hint)
        if len(lists) == 1:
            # Alone, it would only meet its own changed self.
            lists, seats = lists * before.players, "rotate"
            before = job(rules, lists, change.before)
        lists[0], deck_labels = _changed_deck(new_rules, lists[0], change)
        labels += deck_labels
    after = job(new_rules, lists if change.is_of_a_deck else decks, change.after)
    if after.seatings != before.seatings:
        message = f"one side has {before.players} players, and the other {after.players}"
        raise input_error("set-up", message, "players", "ask for a number that suits both")

    tuned = _differences(rules, change.before, new_rules, change.after)
    label = _joined(labels + _setting_labels(new_rules, tuned))
    if change.is_of_a_deck and new_rules is rules and not tuned:
        # No other game can change.
        seatings = tuple(it for it in before.seatings if 0 in it)
        before, after = replace(before, seatings=seatings), replace(after, seatings=seatings)
        return Sides(before, after, label, (0,))
    cards = {name.partition(".")[0] for name in tuned}
    copies = [sum(card in cards for card in deck.cards) for deck in lists]
    order = range(len(before.entrants)) if len(before.entrants) > 1 else range(0)
    if copies and not change.is_of_a_deck:
        return Sides(before, after, label, tuple(sorted(order, key=lambda it: -copies[it])))
    return Sides(before, after, label, tuple(order))


def _rules_label(old: Rules, new: Rules) -> str:
    return "the new version" if old.name == new.name else f"{new.name} in place of {old.name}"


def _changed_deck(rules: Rules, deck: Deck, change: Alteration) -> tuple[Deck, list[str]]:
    """A new card takes the old one's very place, so that both sides' shuffles deal alike."""
    labels, report = [], Report()
    if change.new_deck is not None:
        old, deck = deck, rules.read_deck(change.new_deck)
        labels.append(f"{deck.label} in place of {old.label}")
    cards = list(deck.cards)
    for out, into in change.swaps:
        with report:
            text = f"{out}={into}"
            span, names = Span("swap", length=len(text), text=text), rules._card_names
            gone, come = (rules._manifest.cards[names.card(it, span)] for it in (out, into))
            if gone.name not in cards:
                held = dict.fromkeys(rules.cards[it].name for it in cards if it in rules.cards)
                message = f"`{deck.label}` has no {gone.title} left to take out"
                raise problem("set-up", message, span, suggestion(gone.title, held))
            cards[cards.index(gone.name)] = come.name
            labels.append(f"{come.title} in place of {gone.title}")
    report.raise_if_any()
    places = tuple(it for it in deck._places if it[0] in cards)
    return replace(deck, cards=tuple(cards), _places=places), labels


def _differences(old: Rules, before: Settings, new: Rules, after: Settings) -> dict[str, int | str]:
    """The new values of the settings that either side gives, where the sides differ."""
    was, now = (
        it._named(tuning_for(it._manifest, given)) for it, given in ((old, before), (new, after))
    )
    old_values, new_values = {**old.settings, **was}, {**new.settings, **now}
    return {
        name: new_values[name]
        for name in (*now, *was)
        if name in new_values and new_values[name] != old_values.get(name)
    }


def _setting_labels(rules: Rules, tuned: Mapping[str, int | str]) -> list[str]:
    if len(tuned) > _MOST_NAMED:
        return [f"the tuning of {len(tuned)} numbers"]
    labels = []
    for name, value in tuned.items():
        owner, _, number = name.rpartition(".")
        title = rules.cards[owner].name if owner in rules.cards else owner
        labels.append(f"{title} at {number} {value}" if owner else f"{name} at {value}")
    return labels


def _joined(labels: list[str]) -> str:
    if len(labels) > _MOST_NAMED:
        return "the change"
    first, *others = labels or ["changing nothing"]
    return f"{first}, with {' and '.join(others)}," if others else first
