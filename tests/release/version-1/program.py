"""A program written against the first release. It is run in its own folder, and never edited."""

import pickle
import sys
from pathlib import Path

import cardwright

scratch = Path(sys.argv[1])


class First:
    def choose(self, view):
        return view.options[0]


rules = cardwright.load("forge")
settings = cardwright.read_tuning("tuning.toml")
print(rules.name, list(rules.players), rules.cards["Foreman"].name, rules.settings["rounds"])
print(rules.cards_with({"Rivet.price": 0})["Rivet"].numbers["price"])

deck = rules.read_deck("iron")
print(rules.write_deck(deck, "code"), sorted(rules.read_deck("AAEHAQEFAgQGBwgBCgAA").cards))
print([fault.rule for fault in rules.check_deck(["Crest: Anvil", "3 Hammer"])])

game = rules.new_game(decks=[deck, "brass"], seed=2026, settings=settings)
display = cardwright.Display(game.view(0))
game.listen(0, display.follow)
try:
    game.apply("fly away")
except cardwright.IllegalOption as error:
    print(error.reason)
bot = First()
while not game.over:
    game.apply(bot.choose(game.view(game.player)))
print(game.turn, game.decisions, game.winners, display.winners)
print(*game.history, sep="; ")
print([player["Heat"] for player in game.view(0).players], len(game.log(0)))
print(pickle.loads(pickle.dumps(game)) == game == rules.restore(game.to_bytes()) == game.copy())

game.save(scratch / "game.cwr")
replay = cardwright.Replay(scratch / "game.cwr")
print(replay.verify(rules), replay.seek(turn=2).turn, cardwright.open_save(scratch / "game.cwr").over)

position = cardwright.open_position(rules, "position.play")
view = position.view(position.player)
print(view.prompt, [option.text for option in view.options])
print(view.sample(seed=1).view(view.seat).key == view.key)
print(cardwright.load_bot("search:20", seed=1).choose(view) in view.options)

results = cardwright.simulate(rules, 200, ["iron", "brass"], seed=1, jobs=1)
print(results.games, results.wins, results.draws, results.decisions)

table = cardwright.Sandbox("forge")
table.run("make rivet Rivet in player0.Yard\ndeal 1 to rivet")
print(table.value("rivet.Heat"), [event.name for event in table.log()])

try:
    cardwright.load("nowhere")
except cardwright.InputError as error:
    print([diagnostic.code for diagnostic in error.diagnostics])
