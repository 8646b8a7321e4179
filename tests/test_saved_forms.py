"""Rules and plays mean the same however an editor saved them."""

import re

import pytest
from support import write

from cardwright import InputError, load
from cardwright.scenarios.plays import read_play_file
from cardwright.scenarios.runner import run_play
from cardwright.scenarios.workshop import Workshops

RULES = """\
use "piles.ledger"
counter Gold
archetype Purse
  name "Miser's Purse"
verb earn (amount: number)
  if amount > 0 and
      amount < 9
    repeat amount
      gain Gold 1
    gain Gold 10
  gain Gold -100
"""
PLAYS = """\
catalog "game.ledger"
play "earning"
  make purse "miser's purse" in Bag
  repeat 2
    earn 3
    expect purse in Bag
  expect self.Gold = -174
"""


def odd_lines_in_tabs(text):
    lines = text.split("\n")
    return "\n".join(it.replace("  ", "\t") if n % 2 else it for n, it in enumerate(lines))


FORMS = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "BOM inside": lambda text: ("# joined\n\ufeff" + text).encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "tabs": lambda text: text.replace("  ", "\t").encode(),
    "tabs on some lines": lambda text: odd_lines_in_tabs(text).encode(),
    "tabs for each four spaces": lambda text: text.replace("    ", "\t").encode(),
    "no-break spaces": lambda text: text.replace("  ", "\u00a0 ").encode(),
    "trailing spaces": lambda text: text.replace("\n", " \t\n").encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "curly quotes": lambda text: re.sub('"(.*?)"', "\u201c\\1\u201d", text).encode(),
    "Windows-1252": lambda text: re.sub('"(.*?)"', "\u201c\\1\u201d", text).encode("cp1252"),
    "dashes": lambda text: text.replace("-", "\u2013").encode(),
}


def saved(folder, form):
    folder.mkdir()
    for name, text in (("piles.ledger", "pile Bag\n"), ("game.ledger", RULES), ("a.play", PLAYS)):
        (folder / name).write_bytes(form(text))
    file = read_play_file(folder / "a.play", Workshops())
    outcomes = [(it.name, it.step_count, run_play(file.workshop, it).failure) for it in file.plays]
    return file.workshop.program.manifest.fingerprint, outcomes


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    fingerprint, outcomes = saved(tmp_path_factory.mktemp("forms") / "clean", str.encode)
    assert outcomes == [("earning", 3, None)]
    return fingerprint, outcomes


@pytest.mark.parametrize("form", FORMS)
def test_a_saved_form_reads_as_the_clean_one(form, clean, tmp_path):
    assert saved(tmp_path / "saved", FORMS[form]) == clean


def test_a_pack_takes_any_letter_case_of_the_suffix_and_no_hidden_copies(tmp_path):
    write(tmp_path, "pack.ledger", "archetype Wolf")
    write(tmp_path, "MORE.LEDGER", "archetype Bear")
    (tmp_path / "._pack.ledger").write_bytes(b"\0\5\x16\7")
    assert set(load(tmp_path, executor="python").cards) == {"Wolf", "Bear"}


def test_a_word_processor_file_is_refused(tmp_path):
    (tmp_path / "game.ledger").write_bytes(b"PK\3\4\0\0")
    with pytest.raises(InputError, match="not a text file"):
        load(tmp_path / "game.ledger")
