"""Games as Python played them, to check a host against. docs/shipping.md has the format."""

import random
import struct
import zlib
from collections.abc import Iterator, Mapping

from cardwright.bots.built_in import GREEDY_SAMPLES, Mindset, ModuleBot
from cardwright.engine.decks import Deck
from cardwright.engine.errors import LimitError
from cardwright.engine.game import Game
from cardwright.kernel import codes
from cardwright.shipping.contents import Contents
from cardwright.table.courses import logged_by

VERSION = 1
GAMES = 6
MOST_DECISIONS = 600
_MADE_UP_DECK = 30
#: A bot decides, and the game is saved and loaded, once in so many decisions.
_BOT_GAP, _SAVE_GAP = 10, 25
_BOTS = (Mindset(codes.GREEDY_BOT, GREEDY_SAMPLES), Mindset(codes.SEARCH_BOT, 20))
_MOST_TUNED = 8
_SAVE_MARK = int.from_bytes(b"CWS1", "little")


def recorded_games(contents: Contents) -> Iterator[str]:
    """They differ in seats, decks and seeds, and the last is tuned. Equal rules give equal ones."""
    for number in range(GAMES):
        chance = random.Random(number)
        tuning = _some_tuning(contents, chance) if number == GAMES - 1 else {}
        try:
            lines = list(_played(contents, number, tuning, chance))
        except LimitError:
            if not tuning:
                raise
            # No designer chose these numbers, so it is no fault that the set-up cannot take them.
            lines = list(_played(contents, number, {}, chance))
        yield "\n".join([f"cardwright-check {VERSION}", *lines, "end", ""])


def _some_tuning(contents: Contents, chance: random.Random) -> dict[str, int | str]:
    settings = contents.manifest.settings
    tuning: dict[str, int | str] = {}
    for it in chance.sample(settings, min(len(settings), _MOST_TUNED)):
        if it.choices:
            tuning[it.name] = chance.choice(it.choices)
        elif it.value < (2**31 - 1 if it.highest is None else it.highest):
            tuning[it.name] = it.value + 1
    return tuning


def _decks(contents: Contents, chance: random.Random) -> list[Deck]:
    """The pack's own, or else one of any cards: a check needs no legal deck."""
    manifest = contents.manifest
    if contents.decks or manifest.deck_zone is None:
        return list(contents.decks.values())
    picks = ((it, [c.name for c in manifest.cards if it.tag in c.tags]) for it in manifest.headings)
    headings = tuple((it.name, chance.choice(names)) for it, names in picks if names)
    leading = {it.tag for it in manifest.headings}
    pool = [
        it.name for it in manifest.cards if it.declared and it.listed and not leading & {*it.tags}
    ]
    return [Deck("deck", tuple(chance.choices(pool, k=_MADE_UP_DECK if pool else 0)), headings)]


def _played(
    contents: Contents, number: int, tuning: Mapping[str, int | str], chance: random.Random
) -> Iterator[str]:
    rules, known = contents.rules, _decks(contents, chance)
    players, seed = rules.players[~number % len(rules.players)], chance.getrandbits(64)
    decks = [known[(number * players + it) % len(known)] for it in range(players if known else 0)]
    game = rules.new_game(decks, seed=seed, players=players, settings=tuning, any_deck=True)
    yield from (f"number {index} {value}" for index, value in game._tuning)
    for seat, deck in enumerate(decks):
        placed = rules._card_names.placed(deck)
        words = " ".join(str(word) for card in placed for word in card)
        faults = len(rules.check_deck(deck, settings=tuning))
        yield f"deck {seat} {len(deck.headings)} {int(not faults)} {len(placed)} {words}".rstrip()
    yield f"new {players} {seed % 2**32} {seed >> 32} {_hashes(game, game._listed_chunks()[0])}"
    module_crc = zlib.crc32(contents.edition.module)
    for step in range(1, MOST_DECISIONS + 1):
        if not step % _SAVE_GAP or game.over:
            yield f"save {_save_checksum(game, module_crc)}"
        if game.over:
            return
        options = game.options()
        index = chance.randrange(len(options))
        if not step % _BOT_GAP:
            bot = ModuleBot(_BOTS[step // _BOT_GAP % len(_BOTS)], step)
            try:
                index = options.index(bot.choose(game.view(game.player)))
            except LimitError:
                pass
            else:
                yield f"bot {bot.mindset.sort} {bot.mindset.budget} {step} {index}"
        try:
            game, log = logged_by(game, options[index].text)
        except LimitError:
            yield f"limit {index} {zlib.crc32(game._state)}"
            return
        yield f"take {index} {_hashes(game, log)}"


def _hashes(game: Game, log: bytes) -> str:
    """Of the state; and of the options, then each seat's view and log."""
    shown = zlib.crc32(game._fetch("list_options"))
    for seat in range(game.players):
        shown = zlib.crc32(game._fetch("view_for", seat), shown)
        shown = zlib.crc32(game._machine().told("read_changes", seat, log), shown)
    return f"{zlib.crc32(game._state)} {shown}"


def _save_checksum(game: Game, module_crc: int) -> int:
    """The last word of the save that a host makes."""
    numbers = [word for pair in game._tuning for word in pair]
    head = struct.pack(f"<III{len(numbers)}i", _SAVE_MARK, module_crc, len(game._tuning), *numbers)
    return zlib.crc32(head + game._state)
