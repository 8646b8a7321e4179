"""Who sits down with which decks. A table depends on nothing but its number and the seed."""

import random
from collections.abc import Mapping, Sequence
from contextlib import suppress

from cardwright.engine.errors import input_error
from cardwright.engine.rules import DeckLike, Rules, Table
from cardwright.engine.settings import SettingValue, tuning_for
from cardwright.language.diagnostics import InputError
from cardwright.language.packs import in_order
from cardwright.tools.fuzzing.decks import DeckMaker, Placed
from cardwright.tools.fuzzing.variant import Variant

#: One table in so many has the pack's own decks, unchanged.
_PACK_SHARE = 4


class Tables:
    def __init__(
        self,
        rules: Rules,
        decks: Sequence[DeckLike],
        players: int | None,
        settings: Mapping[str, SettingValue],
        any_deck: bool,
        seed: int,
    ) -> None:
        """Raises an `InputError` for what a game would refuse."""
        self._rules, self._settings, self._seed = rules, settings, seed
        takes_decks = rules._manifest.deck_zone is not None
        if decks:
            rules._need_decks()
        rules._seats(takes_decks * (rules.players[0] if players is None else players), players)
        self.counts = list(rules.players) if players is None else [players]
        self.tuning = tuning_for(rules._manifest, settings)
        self._lists = [self._placed(it, any_deck) for it in decks]
        self._needs_maker = takes_decks and not decks
        self._maker: DeckMaker | None = None
        if self._needs_maker and (folder := rules._bundle.folder):
            for path in in_order(folder.glob("decks/*.txt")):
                # One that these settings make illegal is no fault of the rules.
                with suppress(InputError):
                    self._lists.append(self._placed(path, any_deck))

    def _placed(self, deck: DeckLike, any_deck: bool) -> Placed:
        read, count = self._rules.read_deck(deck), self.counts[0]
        return self._rules._table([read] * count, count, self._settings, any_deck).decks[0]

    def prepare(self, variant: Variant) -> None:
        if self._needs_maker:
            self._maker = DeckMaker(variant, self.tuning, self._lists, self._seed)
            if not self._maker.bases:
                message = f"no legal deck of `{self._rules.name}` could be built at random"
                raise input_error("set-up", message, "decks", "give one or more with `--deck`")

    def can_hold(self, kind: int) -> bool:
        """Whether a random deck can be asked to."""
        return self._maker is not None and kind in self._maker.allowed

    def numbered(self, number: int, wanted: Sequence[int] = ()) -> Table:
        """Random decks have some of the `wanted` kinds."""
        generator = random.Random(f"{self._seed} {number}")
        lap, place = divmod(number, len(self.counts))
        players, lists = self.counts[place], self._lists
        if self._maker and (wanted or lap % _PACK_SHARE or not lists):
            decks = [self._maker.varied(generator, wanted) for _ in range(players)]
        elif len(lists) >= players and lap % 8 != 4:
            decks = generator.sample(lists, players)
        else:
            decks = generator.choices(lists, k=players) if lists else []
        return Table(players, decks, self.tuning)
