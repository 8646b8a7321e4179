"""A whole import: the cards, and what their classes and their format say of the game."""

import json
from collections.abc import Sequence
from pathlib import Path

from cardwright.importers.checking import declared_names, drop_refused, vocabulary_of
from cardwright.importers.outcome import Outcome, Place, Translated, Untranslatable
from cardwright.importers.rules_text import (
    Lines,
    Names,
    block,
    comment,
    file_name,
    one_line,
    quoted,
)
from cardwright.importers.spellsource.attributes import names_in_the_pack
from cardwright.importers.spellsource.cards import Format, archetype
from cardwright.importers.spellsource.context import Library, Work
from cardwright.importers.spellsource.inert import PRESENTATION
from cardwright.importers.spellsource.nodes import Node
from cardwright.importers.spellsource.reading import card_files, read_card

PACK = "spellsource"
IDS_FILE = "card-ids.json"
_FORMAT = "Spellsource"
_DEFAULT_SIGNATURE = "token_berry"
_BONUS = "secondPlayerBonusCards"
_PLAYABLE = ("MINION", "SPELL", "WEAPON", "HERO")
_TAGS_A_LINE = 8


def translate(folders: Sequence[str]) -> Outcome:
    outcome = Outcome(PACK, uses=PACK)
    library = Library(Names(declared_names(vocabulary_of(PACK))))
    _read(card_files(folders), library, outcome)
    format, bonus = _format(library, outcome)
    for id, card in library.cards.items():
        try:
            outcome.cards.append(_translated(id, card, library, format))
        except Untranslatable as why:
            outcome.fail(id, _name(card, id), Place(card.file), why)
        except RecursionError:
            outcome.fail(id, _name(card, id), Place(card.file), Untranslatable("too many effects"))
    outcome.extras["classes.ledger"] = "\n".join([*_families(library), ""])
    drop_refused(outcome)
    _finish(outcome, library, bonus)
    return outcome


def _name(card: Node, id: str) -> str:
    name = card.fields.get("name")
    return name if isinstance(name, str) and one_line(name) else one_line(id) or "Unnamed"


def _read(files: list[Path], library: Library, outcome: Outcome) -> None:
    for path in files:
        id = path.stem
        try:
            card = read_card(path)
            if id in library.cards:
                if card.fields != library.cards[id].fields:
                    raise Untranslatable(
                        "an id that two files have", f"see {library.cards[id].file}"
                    )
                continue
            library.cards[id] = card
        except Untranslatable as why:
            outcome.fail(str(path) if id in library.cards else id, id, Place(str(path)), why)
    library.classes_used = {
        str(it.get("class")) for card in library.cards.values() for it in card.descendants()
    }
    # Classes and races get the plainest names, since deck lists and people use them.
    for card in library.cards.values():
        race, own_class = card.fields.get("race"), card.fields.get("heroClass")
        for word in (
            race.split("&") if isinstance(race, str) and race not in ("NONE", "ALL") else ()
        ):
            library.tag(library.races, word)
        if isinstance(own_class, str) and own_class != "INHERIT":
            library.tag(library.classes, own_class)
    for id in sorted({*library.cards, *(it.name for it in outcome.failures)}):
        library.identifiers[id] = library.names.new(id)
        library.ids[library.identifiers[id]] = id


def _of_type(library: Library, type: str) -> list[Node]:
    return [it for it in library.cards.values() if it.fields.get("type") == type]


def _format(library: Library, outcome: Outcome) -> tuple[Format, list[tuple[str, Place]]]:
    """The format, and the second player's bonus cards."""
    heroes = (it.fields.get("hero") for it in _of_type(library, "CLASS"))
    starters = frozenset(it for it in heroes if isinstance(it, str))
    for card in _of_type(library, "FORMAT"):
        if card.fields.get("name") == _FORMAT:
            try:
                sets = frozenset(card.texts("sets"))
                bonus = [(it, card.place(_BONUS)) for it in card.texts(_BONUS)]
                return Format(sets, starters), bonus
            except Untranslatable as why:
                outcome.warnings.append((why.place or Place(card.file), why.detail))
    return Format(None, starters), []


def _translated(id: str, card: Node, library: Library, format: Format) -> Translated:
    work, type = Work(library, id), card.text("type")
    if type == "FORMAT":
        raise card.refusal("a format's deck rules", "condition", "the pack has its own")
    lines = _class(card, work) if type == "CLASS" else archetype(card, work, format)
    file = f"cards/{file_name(card.text('heroClass', 'ANY'))}"
    return Translated(id, _name(card, id), Place(card.file), file, lines, work.needs - {id})


def _class(card: Node, work: Work) -> Lines:
    """A class is a tag, and its hero a Starter. What is left to write is its colour."""
    library, hero = work.library, card.text("hero")
    if hero not in library.identifiers:
        raise card.refusal("a dangling card id", "hero", hero)
    work.needs.add(hero)
    tag = library.tag(library.classes, card.text("heroClass"))
    card.skip(*PRESENTATION, "description", "rarity", "collectible", "set", "sets")
    card.skip("fileFormatVersion", "baseManaCost", "name")
    for node, key in card.unread():
        raise node.refusal(f"the field {key} of CLASS", key)
    about = comment(f"{tag} is the class {card.text('name')}, led by {library.identifiers[hero]}.")
    colour = _colour(card)
    return [*about, *block("layout", f'face {tag} colour "{colour}"')] if colour else about


def _colour(card: Node) -> str:
    art = card.fields.get("art")
    primary = art.get("primary") if isinstance(art, dict) else None
    shares = [primary.get(it, 0) for it in "rgb"] if isinstance(primary, dict) else [None]
    numbers = [it for it in shares if isinstance(it, int | float) and 0 <= it <= 1]
    # Darkened, since a card's name is written on it in white.
    return "#" + "".join(f"{round(it * 170):02x}" for it in numbers) if len(numbers) == 3 else ""


def _chunks(tags: list[str]) -> list[list[str]]:
    return [tags[n : n + _TAGS_A_LINE] for n in range(0, len(tags), _TAGS_A_LINE)]


def _families(library: Library) -> Lines:
    lines = ["# The classes and races that the cards have."]
    for family, tags in (("HeroClass", library.classes), ("Race", library.races)):
        new = [it for it in tags.values() if it not in ("Neutral", "Mech", "Murloc")]
        lines += [f"tags {' '.join(it)} are {family}" for it in _chunks(new)]
    races = list(library.races.values())
    breeding = [f"unmark {' '.join(it)} on subject" for it in _chunks(races)]
    for race in races:
        breeding += block(f"if model is {race}", f"mark {race} on subject")
    return [
        *lines,
        "",
        *block("override verb breed (subject: entity) like (model: kind)", breeding),
    ]


def _finish(outcome: Outcome, library: Library, bonus: list[tuple[str, Place]]) -> None:
    """Adds what depends on which cards were imported."""
    imported = {card.key for card in outcome.cards}
    playable = {id for id in imported if library.type_of(id) in _PLAYABLE}
    outcome.warnings += [
        (place, f"the second player goes without {id}, since no such card was imported")
        for id, place in bonus
        if id not in playable
    ]
    if coins := [library.identifiers[id] for id, _ in bonus if id in playable]:
        adds = [f"make {it} in player.Hand" for it in coins]
        outcome.preamble += [*block("override verb compensate (player: entity)", adds), ""]
    if _DEFAULT_SIGNATURE in playable:
        outcome.preamble.append(
            f"override define default_signature = {library.identifiers[_DEFAULT_SIGNATURE]}"
        )
    ids = {name: id for name, id in library.ids.items() if id in imported}
    names = {"version": 1, "ids": ids, "attributes": names_in_the_pack()}
    outcome.extras[IDS_FILE] = json.dumps(names, indent=0) + "\n"
    stand_ins = [
        "# Cards that were not imported, so that a deck list never takes another for them."
    ]
    for failure in outcome.failures:
        card = library.cards.get(failure.key)
        if card and card.fields.get("type") in _PLAYABLE:
            stand_ins += ["", *_stand_in(failure.key, card, library)]
    if len(stand_ins) > 1:
        outcome.extras["missing.ledger"] = "\n".join([*stand_ins, ""])


def _stand_in(id: str, card: Node, library: Library) -> Lines:
    cost, name = card.fields.get("baseManaCost"), library.identifiers[id]
    cost = cost if isinstance(cost, int) and 0 <= cost < 1000 else 0
    tags = [library.classes.get(str(card.fields.get("heroClass")), "Neutral")]
    tags += ["Token"] if card.fields.get("collectible") is False else []
    lines = [f"name {quoted(_name(card, id))}", f"tags {' '.join(tags)}"]
    return [
        *block(f"archetype {name} from Missing(cost {cost:d})", lines),
        f"wording archetype {name} silent",
    ]
