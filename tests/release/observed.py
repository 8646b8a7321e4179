"""The public surface as a run of the frozen game shows it. Each line is one promise."""

import json
from pathlib import Path
from xml.etree import ElementTree

import wasmtime
from serving import Server
from typer.testing import CliRunner

import cardwright
from cardwright.cli import app
from cardwright.envs import Encoding

DECKS = "--deck iron --deck brass --jobs 1"
#: Each is run with `--json`, and is known by what comes before its colon.
RUNS = f"""
new: new made
check: check forge
check, at fault: check nowhere.ledger
fmt: fmt forge --check
test: test forge --junit junit.xml
test --coverage: test forge/whole_game.play --coverage
test, failing: test failing.play --catalog forge
test, of Wagic's: test strike.txt --catalog forge
fuzz: fuzz faulty.ledger --games 3 --laws 0 --jobs 1
simulate: simulate forge {DECKS} --games 4
simulate, misused: simulate forge --games many
simulate --trials: simulate forge {DECKS} --games 30 --trials 30
compare: compare forge {DECKS} --games 20 --set rounds=2
tune: tune forge {DECKS} --games 20 --vary rounds=2..3 --target turns=..5 --out tuned.toml
deck: deck forge iron short.txt
cards: cards forge Foreman
tuning: tuning forge Hammer
tuning --write: tuning made --set starting_hand=2 --write
replay: replay stored/game.cwr
replay --verify: replay stored/game.cwr --verify forge
export --play: export stored/game.cwr --play moment.play
export --module: export forge --module module
export --web: export forge --web site
export --print: export forge --print cards.pdf
import wagic: import wagic sets --out imported
"""
_FAULTY = """\
counter Gold per player
invariant Gold < 1
game
  players 1
  on start
    choose amount from 1 to 2
    gain Gold amount to players
"""
#: The keys of these are a game's own names.
_NAMED = """cards numbers fields settings changes piles entities values headings tags faces events
    abilities questions reasons effects set unused files names""".split()


def _has_names(key, value):
    is_tally = key == "cards" and isinstance(value, dict) and all(map(str.islower, value))
    return key in _NAMED and not is_tally


def keys_in(name, value, is_named=False):
    if isinstance(value, dict):
        for key, inner in value.items():
            place = f"{name}.{'*' if is_named else key}"
            yield place
            yield from keys_in(place, inner, not is_named and _has_names(key, inner))
    elif isinstance(value, list):
        for inner in value:
            yield from keys_in(f"{name}[]", inner)


def reports():
    """The current folder must be a copy of the fixtures."""
    Path("failing.play").write_text('play "fails"\n  deal 1 to player0\n  expect no\n')
    Path("faulty.ledger").write_text(_FAULTY)
    Path("short.txt").write_text("Crest: Anvil\n1 Rivet\n")
    Path("sets/primitives").mkdir(parents=True)
    Path("sets/primitives/mtg.txt").write_text("[card]\nname=Odd\ntype=Instant\nauto=fly\n[/card]")
    for line in RUNS.strip().splitlines():
        name, arguments = line.split(": ")
        done = CliRunner().invoke(app, [*arguments.split(), "--json"], catch_exceptions=False)
        yield f"{name}: exit status {done.exit_code}"
        yield from keys_in(f"{name}: ", json.loads(done.stdout or "{}"))
    for element in ElementTree.parse("junit.xml").iter():
        yield from (f"test --junit: {element.tag} {it}" for it in element.attrib)
    for file in ("catalogue.json", "decks.json"):
        content = json.loads(Path("module", file).read_text("utf-8"))
        yield from keys_in(f"export --module: {file} ", content, file == "decks.json")


def replies():
    with Server("forge", "data") as server:
        yield from keys_in("/protocol ", json.loads(server.get("/protocol")[2]))
        host = server.host()
        yield from keys_in("reply to hello ", host.greeting)
        said = []

        def ask(verb, **values):
            said.append((verb, host.ask(verb, **values)))
            return said[-1][1]

        deck = Path("forge/decks/iron.txt").read_text("utf-8")
        (
            ask("catalogue"),
            ask("check_deck", deck=deck),
            ask("deck_pool", headings={"Crest": "Anvil"}),
            ask("qr", text="a"),
        )
        ask("tune", set={"rounds": 1}), ask("tuning"), ask("tuning_file")
        invited = ask("create", seats=[{"kind": "invite"}] * 2)["seats"][0]["token"]
        ask("invitation", token=invited), ask("join", token=invited, key="k" * 16, deck=deck)
        seats = [{"kind": "here", "deck": deck}] * 2
        listing = ask("create", seats=seats, seed=1, sandbox=True)
        tokens, seat = [it["token"] for it in listing["seats"]], 0
        while not (state := host.sit(tokens[seat]))["view"]["over"]:
            said.append(("sit", state))
            if options := (state["decision"] or {}).get("options"):
                if state["at"] == 2:
                    ask("hint", at=2), ask("why", card=host.pile(seat, "Hand")[0]["handle"])
                ask("decide", at=state["at"], option=options[0]["text"])
            else:
                seat = 1 - seat
        for verb in ("replay", "timeline", "log", "play_file", "record", "games"):
            ask(verb)
        ask("moment", point=1)
        yield from keys_in("refusal ", host.refusal("check_deck", deck="1 Nothing"))
        for verb, answer in said:
            yield from keys_in(f"reply to {verb} ", answer)
        for push in (it for it in host.pushes if it["push"] == "update"):
            yield from keys_in("push update ", push)


def exports():
    rules = cardwright.load("forge")
    engine = wasmtime.Engine()
    for export in wasmtime.Module(engine, rules._executable.portable()).exports:
        count = len(export.type.params) if isinstance(export.type, wasmtime.FuncType) else None
        yield f"export {export.name}" + ("" if count is None else f", of {count} arguments")
    # What each index of an action or a feature means, which a trained policy depends on.
    yield f"encoding of forge {Encoding(rules).id.rpartition('-')[2]}"
