"""The words that editors colour and offer are those that the language reads."""

import ast
import json
import re

from support import PACKS, ROOT

from cardwright.language import checker, scope
from cardwright.scenarios.play_files import HEADINGS
from cardwright.tools.editing import words

GRAMMAR = json.loads((ROOT / "editors/vscode/cardwright.tmLanguage.json").read_text("utf-8"))
RULES = {it["name"].removesuffix(".cardwright"): it["match"] for it in GRAMMAR["patterns"]}
LISTS = {
    "storage.type": {*words.DECLARATIONS, *words.PLAY_HEADINGS},
    "keyword.control": {*words.STATEMENTS, *words.MEMBERS, *words.STEPS},
    "variable.language": set(words.VALUES),
    "keyword.other": set(words.CONNECTIVES),
}


def test_the_grammar_has_the_listed_words():
    for name, listed in LISTS.items():
        assert set(re.search(r"\((.*)\)", RULES[name])[1].split("|")) == listed


def test_every_word_that_the_reader_asks_for_is_listed():
    asked = {*scope.RESERVED, *checker.RULE_WORDS, *checker.FORMS, *checker.ONE_LINERS}
    asked |= {*checker._OVERRIDABLE, *checker._INNER, *HEADINGS}
    for package in ("language", "scenarios"):
        for path in (PACKS.parent / package).rglob("*.py"):
            for call in re.findall(
                r'\.(?:accept|at|expect)(\("[\w", ]+"\))', path.read_text("utf-8")
            ):
                found = ast.literal_eval(call)
                asked |= {found} if isinstance(found, str) else set(found)
    assert "sourceless" in asked
    missing = {it for it in asked if it.isalpha()} - set().union(*LISTS.values())
    assert not missing, "add them to tools/editing/words.py, and to the grammar"


def test_a_line_is_coloured():
    rules = re.compile("|".join(f"(?P<g{n}>{it})" for n, it in enumerate(RULES.values())))
    found = rules.finditer('  deal 2 to Imp "a # b" # if')
    assert [list(RULES)[int(it.lastgroup[1:])] for it in found] == [
        *("keyword.control", "constant.numeric", "keyword.other", "entity.name.type"),
        *("string.quoted.double", "comment.line.number-sign"),
    ]
