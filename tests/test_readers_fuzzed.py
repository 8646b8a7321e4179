"""No input gives a traceback, and none that nests without end is read without end."""

import pytest
from fuzzing.targets import TARGETS, fuzz, rules_text, samples
from hypothesis import given, settings
from hypothesis import strategies as st

from cardwright import InputError, load
from cardwright.language import limits

DEEP = 10_000
edits = st.binary(min_size=8, max_size=22)


@pytest.mark.parametrize("target", TARGETS)
def test_the_samples_are_sound(target):
    """Else their edits would all stop at the same error."""
    first = samples(target)[0]
    assert TARGETS[target](first.text, first.path)


@pytest.mark.parametrize(("target", "examples"), [("rules", 60), ("play", 120), ("deck", 200)])
def test_edited_files_are_read_or_refused(target, examples):
    accepted = set()

    @settings(max_examples=examples)
    @given(edits)
    def attempt(data):
        accepted.add(fuzz(target, data))

    attempt()
    assert accepted == {True, False}


@pytest.mark.parametrize("target", TARGETS)
@given(st.text(min_size=1))
def test_raw_text_is_refused(target, text):
    # By itself, the text might be a card's name.
    assert not TARGETS[target](f"catalog course\n2 @unheard {text}")


def chain(first, link, backwards=False):
    lines = [first, *(link.format(n=n, previous=n - 1) for n in range(1, DEEP))]
    return "\n".join(reversed(lines) if backwards else lines)


NESTED = {
    "parentheses": "define x = " + "(" * DEEP + "1" + ")" * DEEP,
    "parentheses on many lines": "define x = " + "(\n " * DEEP + "1",
    "negations": "define x = " + "not " * 300 + "yes",
    "sums": "define x = " + "1 + " * 190 + "1",
    "blocks": "verb go\n" + "".join(" " * n + "if yes\n" for n in range(1, 2000)),
    "blocks past the file limit": "verb go\n"
    + "".join("\t" * n + "if yes\n" for n in range(1, 3000)),
    "definitions": chain("define d0 = 1", "define d{n} = d{previous}"),
    "definitions backwards": chain("define d0 = 1", "define d{n} = d{previous}", True),
    "templates": chain("template archetype T0", "template archetype T{n} from T{previous}"),
    "archetypes": chain("archetype T0", "archetype T{n} from T{previous}"),
    "archetypes backwards": chain("archetype T0", "archetype T{n} from T{previous}", True),
    "phrases with one first word": "define f (x: number) up = 1\ndefine f (x: number) down = 1\n"
    + "define x = "
    + "f " * 30
    + "1",
}


@pytest.mark.parametrize("name", NESTED)
def test_deep_nesting_is_one_error_that_names_a_line(name, tmp_path):
    (tmp_path / "deep.ledger").write_text(NESTED[name], encoding="utf-8")
    with pytest.raises(InputError) as refusal:
        load(tmp_path / "deep.ledger")
    [fault] = refusal.value.diagnostics
    assert fault.code == "limit" and fault.span.file.endswith("deep.ledger") and fault.hint


def test_a_long_chain_of_files_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILES", 50)
    for number in range(60):
        (tmp_path / f"f{number}.ledger").write_text(f"use f{number + 1}", encoding="utf-8")
    with pytest.raises(InputError, match=r"f49\.ledger:1:5: error: a game may have 50 files"):
        load(tmp_path / "f0.ledger")


def test_defaults_that_multiply_are_refused():
    line = "define f{0} a (x: number = f{1}) b (y: number = f{1}) c (z: number = f{1}) = x\n"
    assert not rules_text("define f0 = 1\n" + "".join(line.format(n + 1, n) for n in range(15)))


def test_a_note_alone_on_a_line_is_refused():
    assert not TARGETS["play"]("catalog course\nfrom content: why")
    assert not rules_text("from content: why")


def test_every_scrap_is_sound():
    assert all(TARGETS["text"](it.text, it.path) for it in samples("text"))


@pytest.mark.parametrize("target", ["text", "code"])
@given(edits)
def test_edited_scraps_and_codes_are_read_or_refused(target, data):
    fuzz(target, data)
