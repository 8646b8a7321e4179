"""One `cardwright lsp` process, spoken to by pygls's client. Each test has a folder of its own."""

import asyncio
import random
import sys
import threading

import pytest
from lsprotocol import types
from pygls.lsp.client import LanguageClient
from support import write

from cardwright.tools.editing import checking

PACK = """
pile Field active
pile Hand private grants
stat Attack MaxHealth min 0
pool Health max MaxHealth
tags Unit Guard
damage Health
moment play
# Raised once a unit is gone.
event Died

template archetype Fighter(attack)
  tags Unit
  base Attack attack

verb sting (victim: entity)
  let harm = 2
  deal harm to victim

game
  players 2
"""
CARDS = """archetype Wasp from Fighter(3)
  name "Paper *Wasp*"
  after Died
    deal 4 to it
"""
PLAY = """setup
  make wasp Wasp in Field

play "It has its attack"
  expect wasp.Attack = 3
  make other "paper wasp"
  sting wasp
"""


class Editor:
    def __init__(self):
        self.loop = asyncio.new_event_loop()
        self.client = LanguageClient("tests", "1")
        self.errors, self.texts, self.versions, self.checked = {}, {}, {}, {}
        self.news, self.wishes = asyncio.Event(), []
        self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda it: self.hear(it))
        self.client.feature(types.CLIENT_REGISTER_CAPABILITY)(lambda it: self.wishes.append(it))
        self.run(self.client.start_io(sys.executable, "-m", "cardwright", "lsp", "--stdio"))
        watching = types.DidChangeWatchedFilesClientCapabilities(dynamic_registration=True)
        able = types.WorkspaceClientCapabilities(did_change_watched_files=watching)
        self.ask("initialize", types.InitializeParams(types.ClientCapabilities(workspace=able)))
        self.tell("initialized", types.InitializedParams())

    def hear(self, params):
        self.errors[params.uri], self.checked[params.uri] = params.diagnostics, params.version
        self.news.set()

    def run(self, work):
        return self.loop.run_until_complete(asyncio.wait_for(work, 120))

    def ask(self, method, params):
        return self.run(getattr(self.client, f"{method}_async")(params))

    def tell(self, method, params):
        async def inside_the_loop():
            getattr(self.client, method)(params)

        self.run(inside_the_loop())

    def uri(self, name):
        return (self.folder / name).as_uri()

    def type(self, name, text=None, wait=True):
        """Opens the file, or changes it. Nothing is saved."""
        uri = self.uri(name)
        text = (self.folder / name).read_text("utf-8") if text is None else text
        version = self.versions[uri] = self.versions.get(uri, 0) + 1
        if name in self.texts:
            change = types.TextDocumentContentChangeWholeDocument(text)
            document = types.VersionedTextDocumentIdentifier(version=version, uri=uri)
            self.tell(
                "text_document_did_change", types.DidChangeTextDocumentParams(document, [change])
            )
        else:
            item = types.TextDocumentItem(uri, "cardwright", version, text)
            self.tell("text_document_did_open", types.DidOpenTextDocumentParams(item))
        self.texts[name] = text
        while wait and self.checked.get(uri) != version:
            self.news.clear()
            self.run(self.news.wait())
        # Its answer comes after the other files' errors.
        self.format(name)

    def close(self, name):
        document = types.TextDocumentIdentifier(self.uri(name))
        self.tell("text_document_did_close", types.DidCloseTextDocumentParams(document))
        del self.texts[name]

    def at(self, method, name, before):
        """Asks about the place just after the first `before`."""
        text = self.texts[name]
        lines = text[: text.index(before) + len(before)].split("\n")
        position = types.Position(len(lines) - 1, len(lines[-1].encode("utf-16-le")) // 2)
        params = getattr(types, f"{method.title()}Params")(
            text_document=types.TextDocumentIdentifier(self.uri(name)), position=position
        )
        return self.ask(f"text_document_{method}", params)

    def format(self, name):
        document = types.TextDocumentIdentifier(self.uri(name))
        params = types.DocumentFormattingParams(document, types.FormattingOptions(8, False))
        return self.ask("text_document_formatting", params)

    def faults(self, name):
        return [(it.code, *extent(it.range)) for it in self.errors.get(self.uri(name), [])]

    def offered(self, name, before):
        return {it.label for it in self.at("completion", name, before)}

    def told(self, name, before):
        return self.at("hover", name, before).contents.value

    def led_to(self, name, before):
        found = self.at("definition", name, before)
        return [(it.uri.rpartition("/")[2], *extent(it.range)) for it in found]


def extent(range):
    return range.start.line, range.start.character, range.end.character


@pytest.fixture(scope="module")
def running():
    editor = Editor()
    yield editor
    editor.ask("shutdown", None)
    editor.tell("exit", None)
    editor.run(editor.client.stop())
    editor.loop.close()


@pytest.fixture
def editor(running, tmp_path):
    running.folder = tmp_path / "my gäme"
    for name, text in {"pack.ledger": PACK, "cards.ledger": CARDS, "a.play": PLAY}.items():
        write(running.folder, name, text)
    yield running
    for name in list(running.texts):
        running.close(name)


def test_an_unsaved_change_is_checked_with_the_whole_pack_and_its_plays(editor):
    editor.type("a.play")
    editor.type("pack.ledger", PACK.replace("event Died", "event Dyed"))
    assert editor.faults("cards.ledger") == [("unknown-name", 2, 8, 12)]
    assert "did you mean `Dyed`?" in editor.errors[editor.uri("cards.ledger")][0].message
    editor.type("pack.ledger", PACK.replace("verb sting", "verb bite"))
    assert editor.faults("cards.ledger") == editor.faults("pack.ledger") == []
    assert [it[1] for it in editor.faults("a.play")] == [6]
    editor.close("pack.ledger")
    editor.type("a.play")
    assert editor.faults("a.play") == []


def test_a_file_that_was_never_saved_is_part_of_its_pack(editor):
    editor.type("new.ledger", "archetype Bee from Fighter(1)\n")
    editor.type("a.play", PLAY.replace("wasp Wasp", "wasp Bee"))
    assert editor.faults("a.play") == editor.faults("new.ledger") == []


def test_a_loose_file_is_checked_with_the_file_that_uses_it(editor):
    (editor.folder / "pack.ledger").unlink()
    write(editor.folder, "main.ledger", f"use cards\n{PACK}")
    editor.type("cards.ledger")
    editor.type("a.play")
    assert editor.faults("cards.ledger") == []
    assert [it[0] for it in editor.faults("a.play")] == ["missing-file"]
    editor.type("a.play", f"catalog main\n{PLAY}")
    assert editor.faults("a.play") == []
    assert editor.led_to("a.play", "catalog ma") == [("main.ledger", 0, 0, 0)]


def test_positions_count_utf16_units_and_invisible_characters(editor):
    editor.type("cards.ledger", '\ufeffarchetype Wasp\r\n  name "\U0001f41d\u200b\u2028" oops\r\n')
    assert editor.faults("cards.ledger") == [("syntax", 1, 14, 18)]
    editor.type("a.play", 'play "p"\n  expect "\U0001f41d\U0001f41d\U0001f41d\u200b" is Unit Guard')
    assert editor.led_to("a.play", "is Unit") == [("pack.ledger", 4, 5, 9)]


def test_hover_shows_a_cards_text_as_it_is_typed(editor):
    editor.type("a.play")
    for before in ("wasp Wa", '"paper'):
        told = editor.told("a.play", before)
        assert told.startswith("**Paper \\*Wasp\\***\n\nUnit \u00b7 Attack 3")
        assert "deal 4 damage" in told
    editor.type("cards.ledger", CARDS.replace("4", "7"))
    assert "deal 7 damage" in editor.told("a.play", "wasp Wa")
    editor.type("cards.ledger", CARDS + "  tags (")
    assert "before the rules had errors" in editor.told("a.play", "wasp Wa")
    assert editor.told("cards.ledger", "Di").endswith(
        "event Died\n```\n\nRaised once a unit is gone."
    )
    assert editor.at("hover", "cards.ledger", "deal 4 t") is None


def test_definitions_are_found_even_in_rules_with_errors(editor):
    editor.type("pack.ledger", PACK.lstrip() + "stat ?")
    editor.type("cards.ledger")
    editor.type("a.play")
    assert editor.led_to("cards.ledger", "Figh") == [("pack.ledger", 10, 19, 26)]
    assert editor.led_to("a.play", "wasp.Att") == [("pack.ledger", 2, 5, 11)]
    assert editor.led_to("a.play", "expect wa") == [("a.play", 1, 7, 11)]
    assert editor.led_to("a.play", "sti") == [("pack.ledger", 14, 5, 10)]
    assert editor.led_to("a.play", '"paper') == [("cards.ledger", 0, 10, 14)]
    assert editor.led_to("pack.ledger", "deal ha") == [("pack.ledger", 15, 6, 10)]
    assert editor.led_to("pack.ledger", "to vic") == [("pack.ledger", 14, 12, 18)]
    assert editor.led_to("pack.ledger", "Attack att") == [("pack.ledger", 10, 27, 33)]
    editor.type("cards.ledger", CARDS + "override event Died\n")
    assert editor.led_to("cards.ledger", "after Di") == [("cards.ledger", 4, 15, 19)]


def test_completion_fits_the_place(editor):
    editor.type("a.play")
    lines = "    let foe = it\n    \n    deal foe.\n    sting f\n  tags Unit G\n  after \narc\n# no"
    editor.type("cards.ledger", CARDS + lines)

    def offered(before):
        return editor.offered("cards.ledger", before)

    assert offered("Unit G") == {"Unit", "Guard", "Muted"}
    assert offered("G\n  after ") == {"Died", "Damaged", "Acted", "Triggered", "Resolved"}
    assert offered("Wasp from ") == {"Fighter", "Wasp"}
    assert {"Attack", "Hand", "holder"} <= offered("foe.") - {"Died"} == offered("foe.")
    assert {"sting", "deal"} <= offered("= it\n    ")
    assert {"foe", "self", "Wasp"} <= offered("sting f")
    assert "foe" not in offered("deal 4 to ")
    assert "archetype" in offered("\narc")
    assert offered("# no") == offered('"Paper') == set()
    assert {"wasp", "player1"} <= editor.offered("a.play", "sting ")


def test_a_sheets_cards_and_errors(editor):
    write(editor.folder, "more.csv", 'Name,Attack\n"Fire\nAnt",1\nBig Bee,2\n')
    rules = 'sheet "more.csv" from Fighter\n  column "Name" is name\n  column "Attack" is attack\n'
    editor.type("cards.ledger", rules + CARDS)
    editor.type("a.play", PLAY + "  make bee BigBee\n")
    assert "Attack 2" in editor.told("a.play", "Big")
    assert editor.led_to("a.play", "Big") == [("more.csv", 3, 0, 0)]
    write(editor.folder, "more.csv", "Name,Attack\nAnt,1.5\n")
    assert "csv" in editor.wishes[0].registrations[0].register_options["watchers"][0]["globPattern"]
    saved = [types.FileEvent(editor.uri("more.csv"), types.FileChangeType.Changed)]
    editor.tell("workspace_did_change_watched_files", types.DidChangeWatchedFilesParams(saved))
    assert "before the rules had errors" in editor.told("a.play", "Big")
    (error,) = editor.errors[editor.uri("cards.ledger")]
    assert extent(error.range) == (0, 6, 16)
    assert error.message.startswith("more.csv, row 2, column B (Attack): ")


def test_a_large_game_answers_while_it_is_checked_and_shows_no_stale_errors(tmp_path, monkeypatch):
    path, published = write(tmp_path, "pack.ledger", PACK).resolve(), asyncio.Queue()
    texts = [PACK + "\n" * 4000 + it for it in ("", "oops", "what", "stat Luck")]
    checker, checked = checking.Checker(published.put_nowait), []
    has_begun, may_end, project = threading.Event(), threading.Event(), checking.Project

    def slow(buffers, earlier):
        checked.append(buffers[path])
        has_begun.set()
        may_end.wait(60)
        return project(buffers, earlier)

    async def type_ahead():
        checker.note({path: texts[0]})
        first = await checker.game_of(path)
        assert (await published.get()).errors == []
        monkeypatch.setattr(checking, "Project", slow)
        checker.note({path: texts[1]})
        await asyncio.to_thread(has_begun.wait, 60)
        assert await checker.game_of(path) is first
        for text in texts[2:]:
            checker.note({path: text})
        may_end.set()
        assert (await published.get()).errors == []
        assert "Luck" in (await checker.game_of(path)).sound.catalogue.fields

    asyncio.run(asyncio.wait_for(type_ahead(), 60))
    assert checked == texts[1::2]


def test_formatting(editor):
    editor.type("cards.ledger", "archetype  A\n\ttags Unit # \U0001f41d", wait=False)
    (edit,) = editor.format("cards.ledger")
    assert edit.new_text == "archetype A\n  tags Unit  # \U0001f41d\n"
    assert edit.range == types.Range(types.Position(0, 0), types.Position(1, 15))
    for text in (CARDS, 'name   "never ends'):
        editor.type("cards.ledger", text, wait=False)
        assert not editor.format("cards.ledger")


def test_broken_text_is_answered(editor):
    chance = random.Random(1)
    for name, whole in (("pack.ledger", PACK), ("a.play", PLAY)):
        texts = ["", "override", "define it", "template", "catalog", "use", "\0", "?\n" * 600]
        for _ in range(10):
            start = chance.randrange(len(whole))
            texts.append(whole[:start] + chance.choice('"(,.\t\n') + whole[start + 9 :])
        for text in texts:
            editor.type(name, text, wait=False)
            for method in ("hover", "definition", "completion"):
                # An exception in the server is raised here.
                editor.at(method, name, text[: chance.randint(0, len(text))])
        editor.type(name, "?\n" * 600)
        assert len(editor.faults(name)) == 501
        editor.type(name, whole)
        assert editor.faults(name) == []
