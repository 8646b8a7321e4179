from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import write
from typer.testing import CliRunner

from cardwright.cli import app

GAME = (Path(__file__).parent / "game.ledger").as_posix()
ODD = "<a & b> ]]> \x1b \uffff é"


@pytest.fixture(autouse=True)
def plays(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = (
        f'play "{ODD}"\n  expect Score = 1 from content: {ODD}\n' + 'play "b"\n  expect yes\n' * 2
    )
    write(tmp_path, "a&b.play", f"catalog {GAME}\n{text}")
    write(tmp_path, "broken.play", f'catalog {GAME}\nplay "c"\n  expect Scor = 0\n')


def run(*arguments):
    return CliRunner().invoke(app, ["test", *arguments], catch_exceptions=False)


def test_passes_failures_and_files_that_do_not_load():
    Path("case.txt").write_text("[INIT]\n[DO]\n")
    done = run(".", "gone.play", "--junit", "new/results.xml")
    assert (done.exit_code, done.stdout.splitlines()[-1]) == (1, "2 passed, 4 failed")
    root = ElementTree.parse("new/results.xml").getroot()
    assert [root.get(it) for it in ("tests", "failures", "errors")] == ["6", "1", "3"]
    suites = {it.get("name"): it for it in root}
    odd = "<a & b> ]]> \\x1b \\uffff é"
    cases = [(it.get("name"), it.get("line"), len(it)) for it in suites["a&b.play"]]
    assert cases == [(odd, "2", 1), ("b", "4", 0), ("b (2)", "6", 0)]
    failure = root.find(".//failure")
    assert failure.get("message").startswith("a&b.play:3:3: failed: expect Score = 1")
    assert failure.text.endswith(f"from content: {odd}")
    assert "did you mean `Score`?" in suites["broken.play"].find(".//error").text
    assert "there is no file" in suites["gone.play"].find(".//error").text
    assert suites["case.txt"].get("errors") == "1"


def test_only_a_report_is_replaced():
    Path("notes.txt").write_text("mine, about <testsuite>")
    for name in ("broken.play", "notes.txt"):
        before = Path(name).read_bytes()
        done = run("--junit", name, "a&b.play")
        assert (done.exit_code, Path(name).read_bytes()) == (1, before)
        assert "would be lost" in done.stderr
    for match, errors in [("nothing", "1"), ("b", "0")]:
        run("a&b.play", "-k", match, "--junit", "out.xml")
        assert ElementTree.parse("out.xml").getroot().get("errors") == errors
    done = run("a&b.play", "--junit", "notes.txt/out.xml")
    assert "cannot write" in done.stderr
    assert done.stdout.endswith("2 passed, 1 failed\n")
