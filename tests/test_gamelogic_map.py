"""docs/gamelogic.md has all of Spellsource's GameLogic, and names only words that exist."""

import re

from support import PACKS, ROOT

DOCS = ROOT / "docs"
SLOT = re.compile(r"\(\w+: [^)]*\)")
OPTIONAL_SLOT = re.compile(r" \w+ \(\w+: \w+ = [^)]*\)")
NAMING = "option|pile|tags|stat|pool|counter|link|moment|event|effect|ability|archetype"


def column(number):
    """What is in backticks in that column of the page's tables."""
    lines = (DOCS / "gamelogic.md").read_text(encoding="utf-8").splitlines()
    cells = [line.split("|")[number] for line in lines if line.startswith("|")]
    return {word for cell in cells for word in re.findall(r"`([^`]+)`", cell)}


def words_of_duel():
    """Its declared names, and its patterns, with and without their optional slots."""
    text = "\n".join(it.read_text(encoding="utf-8") for it in (PACKS / "duel").glob("*.ledger"))
    words = set()
    for names in re.findall(rf"^(?:template )?(?:{NAMING}) ([\w ]+)", text, re.MULTILINE):
        first, *others = names.split()
        words |= {first, *(it for it in others if it[0].isupper() or "_" in it)}
    patterns = re.findall(r"^verb (.*?)(?: gives \w+)?$", text, re.MULTILINE)
    patterns += re.findall(r"^define (?:it is |it\.)?(.*?) =", text, re.MULTILINE)
    for pattern in patterns:
        words |= {SLOT.sub("…", pattern), SLOT.sub("…", OPTIONAL_SLOT.sub("", pattern))}
    return words


def test_the_page_has_every_member_of_the_class_and_no_other(shared):
    source = (shared / "sources" / "spellsource-gamelogic.txt").read_text(encoding="utf-8")
    members = set(re.findall(r"^    • (\w+)$", source, re.MULTILINE))
    assert len(members) > 150
    assert column(1) == members


def test_every_word_given_as_duels_is_declared_there():
    assert column(2) - words_of_duel() == set()


def test_every_word_in_the_notes_is_duels_or_is_documented():
    manuals = "".join(
        (DOCS / it).read_text(encoding="utf-8") for it in ("language.md", "python.md")
    )
    unknown = column(3) - words_of_duel()
    assert {it for it in unknown if not re.search(rf"\b{re.escape(it)}(?!\w)", manuals)} == set()
