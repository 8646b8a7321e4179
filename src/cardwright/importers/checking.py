"""Checks a translation before it is written, so that one card cannot spoil the whole pack."""

from bisect import bisect_right
from itertools import accumulate

from cardwright.importers.outcome import Failure, Outcome, text_of
from cardwright.language.checker import check
from cardwright.language.diagnostics import InputError
from cardwright.language.packs import PACK_FILE, SHIPPED, Bundle, gather
from cardwright.language.sources import Source
from cardwright.language.vocabulary import Vocabulary

REFUSED = "rules that do not check"


def vocabulary_of(pack: str) -> Vocabulary:
    return check(gather(SHIPPED / pack))


def declared_names(vocabulary: Vocabulary) -> set[str]:
    """All that an imported name must not hide or repeat."""
    catalogue = vocabulary.catalogue
    return {
        *catalogue.fields,
        *catalogue.tags,
        *catalogue.families,
        *catalogue.piles,
        *catalogue.events,
        *catalogue.abilities,
        *catalogue.archetypes,
        *catalogue.streams,
        *catalogue.layers,
        *vocabulary.effects,
        *vocabulary.templates,
        *vocabulary.options,
        *(word for word in vocabulary.phrases if word[0].isupper()),
        "Game",
        "Player",
    }


def drop_refused(outcome: Outcome) -> None:
    """Fail each card whose rules have an error, and those that need it, until the rest check."""
    used = gather(SHIPPED / outcome.uses).sources
    while True:
        outcome.drop_dependents()
        files = outcome.rules_files()
        texts = {PACK_FILE: outcome.pack_text()} | {it: text_of(files[it]) for it in files}
        texts |= {path: text for path, text in outcome.extras.items() if path.endswith(".ledger")}
        try:
            check(Bundle(outcome.source, (*used, *(Source(*it) for it in texts.items()))))
        except InputError as error:
            ends = {it: list(accumulate(len(card.lines) + 1 for card in files[it])) for it in files}
            refused: dict[str, Failure] = {}
            for fault in error.diagnostics:
                if cards := files.get(fault.span.file):
                    card = cards[bisect_right(ends[fault.span.file], fault.span.line - 1)]
                    detail = f"{fault.message}, in: {fault.span.text.strip()}"
                    failure = Failure(card.key, card.name, card.place, REFUSED, detail)
                    refused.setdefault(card.key, failure)
            if not refused:
                raise
            outcome.failures += refused.values()
            outcome.cards = [card for card in outcome.cards if card.key not in refused]
        else:
            return
