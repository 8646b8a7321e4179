"""Imports a whole `sets` folder."""

import re
from pathlib import Path

from cardwright.engine.card_index import INDEX_FILE, Entry, index_text
from cardwright.importers.checking import declared_names, drop_refused, vocabulary_of
from cardwright.importers.outcome import Outcome, Translated, Untranslatable
from cardwright.importers.rules_text import Names, file_name
from cardwright.importers.wagic.cards import translated
from cardwright.importers.wagic.context import Draft
from cardwright.importers.wagic.lexicon import Lexicon
from cardwright.importers.wagic.sets import Card, Sets, read_sets
from cardwright.language.titles import folded

PACK = "magic"


def import_wagic(folder: Path) -> Outcome:
    sets = read_sets(folder)
    lexicon = lexicon_of(sets)
    outcome, drafts = translate(sets, lexicon)
    drop_refused(outcome)
    _drop_spare_tokens(outcome)
    outcome.extras[INDEX_FILE] = index_text(_entries(outcome, lexicon, drafts))
    return outcome


def lexicon_of(sets: Sets) -> Lexicon:
    vocabulary = vocabulary_of(PACK)
    catalogue = vocabulary.catalogue
    cards = {
        folded(archetype.title): name
        for name, archetype in catalogue.archetypes.items()
        if "PermanentSpell" in archetype.templates
        or not {"Land", "Instant", "Sorcery"}.isdisjoint(archetype.templates)
    }
    families = (catalogue.families[it] for it in ("CreatureType", "LandType"))
    return Lexicon(
        sets,
        pack_tags=set(catalogue.tags),
        pack_subtypes={"Aura", "Equipment", *(tag.name for it in families for tag in it.tags)},
        pack_counters=set(vocabulary.fields_of("counter")),
        pack_effects=set(vocabulary.effects),
        pack_cards=cards,
        names=Names(declared_names(vocabulary)),
    )


def translate(sets: Sets, lexicon: Lexicon) -> tuple[Outcome, dict[str, Draft]]:
    outcome = Outcome("wagic", PACK, warnings=sets.warnings)
    drafts = {name: Draft(card, lexicon) for name, card in sets.cards.items()}
    for name, card in sets.cards.items():
        draft = drafts[name]
        try:
            if card.fault:
                raise card.fault
            if lexicon.is_provided(name):
                outcome.provided.append(name)
                _note_what_it_makes(draft)
                continue
            lines = translated(draft)
        except Untranslatable as error:
            outcome.fail(name, name, card.place, error)
        else:
            needs = draft.needs - {name}
            outcome.cards.append(Translated(name, name, card.place, _file(card), lines, needs))
    for card in sets.nameless:
        fault = card.fault or Untranslatable("a broken card")
        outcome.fail(str(card.place), "a card with no name", card.place, fault)
    outcome.cards.sort(key=lambda it: folded(it.name))
    outcome.cards += sorted(lexicon.tokens.values(), key=lambda it: it.key)
    text = "\n".join(line for card in outcome.cards for line in card.lines)
    outcome.preamble = lexicon.declarations(set(re.findall(r"\w+", text)))
    return outcome, drafts


def _note_what_it_makes(draft: Draft) -> None:
    """The pack's own card stands, but the index still needs the order of Wagic's menu."""
    try:
        translated(draft)
    except Untranslatable:
        draft.menu.clear()
    draft.tokens.clear()


def _file(card: Card) -> str:
    return f"cards/{file_name(card.name)[0]}"


def _drop_spare_tokens(outcome: Outcome) -> None:
    needed = {key for card in outcome.cards for key in card.needs}
    outcome.cards = [card for card in outcome.cards if card.is_card or card.key in needed]


def _entries(outcome: Outcome, lexicon: Lexicon, drafts: dict[str, Draft]) -> list[Entry]:
    stopped = {failure.key: failure.construct for failure in outcome.failures}
    return [
        Entry(
            name,
            None if name in stopped else lexicon.archetypes[name],
            card.printings,
            stopped.get(name, ""),
            [] if name in stopped else drafts[name].tokens,
            card.is_token,
            [] if len(drafts[name].menu) < 2 else drafts[name].menu,
        )
        for name, card in lexicon.sets.cards.items()
    ]
