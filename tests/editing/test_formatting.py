import codecs
import json
import random
import re

import pytest
from support import PACKS, ROOT, command

from cardwright.language.diagnostics import InputError, Report
from cardwright.language.lexer import lex
from cardwright.language.sources import Source, read_source
from cardwright.tools.editing.formatting import formatted, formatted_file

STARTERS = sorted(
    it for it in (PACKS.parent / "starters").rglob("*") if it.suffix in (".ledger", ".play")
)
SAMPLES = [*STARTERS, *sorted((ROOT / "tests" / "dialect").glob("words.*"))]
UNTIDY = "# café\narchetype  A\n\ttags B\n"
TIDY = "# café\narchetype A\n  tags B\n"


def tree(source):
    def shape(lines):
        return [
            ([(t.kind, t.text) for t in it.tokens], it.note, shape(it.children)) for it in lines
        ]

    return shape(lex(source, Report(), "catalog" if source.name.endswith(".play") else ""))


def comments(text):
    return [it.strip() for it in re.findall(r"(?<!\S)#.*", text)]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", ""),
        ("\n\n a\n\n\n\n b  \n\n", "a\n\nb\n"),
        ("a\n     b\n      c\n     d", "a\n  b\n    c\n  d\n"),
        ("a\n\tif b\n\t\tc\n    if d\n\t\te\n", "a\n  if b\n    c\n  if d\n    e\n"),
        ("verb f ( a :number ,b=-1 )", "verb f (a: number, b = -1)\n"),
        ("give A +1 if a.b>=c  -  2", "give A +1 if a.b >= c - 2\n"),
        ('name   "a  ,b # c"# d  ,e', 'name "a  ,b # c"  # d  ,e\n'),
        ("name \u201cA\u201d \u22121\u200b", 'name "A" -1\n'),
        (
            "a\n    b,\n           # why\n           c\n    d",
            "a\n  b,\n         # why\n         c\n  d\n",
        ),
        ("a\n\tb or\n\t\t\tc\n\t\td", "a\n  b or\n      c\n    d\n"),
        ("a\n   # 1\n    b\n    # 2\n# 3\nc\n   # 4", "a\n  # 1\n  b\n  # 2\n# 3\nc\n# 4\n"),
        ("expect  a   from content: b  ,c # d", "expect a from content: b  ,c # d\n"),
        ("a from content : b", "a from content : b\n"),
        ("a {1} {W}{W}", "a {1} {W}{W}\n"),
        ("catalog   ../my  game,2#.ledger # b", "catalog ../my  game,2#.ledger # b\n"),
        ("a\r\n b\nc\r\n", "a\r\n  b\r\nc\r\n"),
    ],
)
def test_layout(before, after):
    assert formatted(Source("a.play", before)) == after
    assert formatted(Source("a.play", after)) == after
    assert tree(Source("a.play", before)) == tree(Source("a.play", after))


def test_tabs_that_could_mean_two_things_are_not_guessed():
    with pytest.raises(InputError, match="tabs and spaces are mixed"):
        formatted(Source("a.ledger", "a\n\tb\n\t\tc\n    d\n"))


def test_starters_are_tidy():
    assert [it for it in STARTERS if formatted_file(it)] == []


@pytest.mark.parametrize("margin", ["\t", " ", "     "])
def test_disturbed_files_keep_their_tree_and_comments(margin):
    chance = random.Random(margin)

    def disturbed(line):
        body = line.lstrip()
        depth = (len(line) - len(body)) // 2
        if not re.search(r'["#]|catalog |content:', body):
            body = re.sub(" ", lambda _: chance.choice([" ", "  ", "\t"]), body)
        return margin * depth + body + chance.choice(["", " ", " # note", "\n\n  # aside"])

    for path in SAMPLES:
        before = Source(path.name, "\n".join(map(disturbed, read_source(path).lines())))
        after = Source(path.name, formatted(before))
        assert after.text != before.text
        assert tree(after) == tree(before), path
        assert comments(after.text) == comments(before.text), path
        assert formatted(after) == after.text, path


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "codec"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (b"", "cp1252"),
    ],
)
def test_a_file_keeps_its_encoding_and_line_endings(tmp_path, mark, codec, ending):
    path = tmp_path / "a.ledger"
    path.write_bytes(mark + UNTIDY.replace("\n", ending).encode(codec))
    assert formatted_file(path) == mark + TIDY.replace("\n", ending).encode(codec)


def test_half_a_character_is_not_written_away(tmp_path):
    path = tmp_path / "a.ledger"
    path.write_bytes("a  b # c".encode("utf-16")[:-1])
    with pytest.raises(InputError, match="not whole text"):
        formatted_file(path)


def test_the_command_checks_writes_and_leaves_broken_files(tmp_path):
    texts = {
        "a.ledger": UNTIDY,
        "b.play": TIDY,
        "c.ledger": 'name   "open',
        "d.ledger": "a\n    b\n  c",
    }
    for name, text in texts.items():
        (tmp_path / name).write_bytes(text.encode())

    def on_disk():
        return {it.name: it.read_bytes().decode() for it in tmp_path.iterdir()}

    done = command("fmt", "a.ledger", "b.play", "--check", "--json", cwd=tmp_path)
    assert done.returncode == 1
    assert json.loads(done.stdout) == {
        "ok": False,
        "changed": ["a.ledger"],
        "unchanged": 1,
        "errors": [],
    }
    assert on_disk() == texts

    done = command("fmt", ".", "e.ledger", cwd=tmp_path)
    assert done.returncode == 1
    for error in (
        "c.ledger:1:8: error: this text never ends",
        "d.ledger:3:3",
        "no file `e.ledger`",
    ):
        assert error in done.stderr
    assert on_disk() == texts | {"a.ledger": TIDY}
    assert command("fmt", "a.ledger", "--check", cwd=tmp_path).returncode == 0
