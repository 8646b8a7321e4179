"""One compiled version of a game's rules, with all that the table works out from it."""

import hashlib
import threading
import zlib
from collections.abc import Mapping
from functools import cached_property

import msgspec
from msgspec import Raw, structs

from cardwright.engine.game import Game
from cardwright.engine.options import OptionReader
from cardwright.engine.rules import Rules
from cardwright.engine.settings import values_under
from cardwright.language.wording.marks import filled, value_of
from cardwright.scenarios.workshop import Workshop
from cardwright.table import opponents
from cardwright.table.layouts import layout_data
from cardwright.table.messages import Json
from cardwright.table.pack_files import PackFiles
from cardwright.table.wire import value_data

Settings = Mapping[str, int | str]


class Edition:
    """`files` are today's, so a game under older rules still gets its pictures."""

    def __init__(self, rules: Rules, files: PackFiles, has_text: bool) -> None:
        self.rules, self.files, self.has_text = rules, files, has_text
        self.manifest = manifest = rules._manifest
        self.module = rules._public_module
        self.key = hashlib.sha256(self.module).hexdigest()
        #: Two cards may have one title, so what is read through this names them by identifier.
        self.by_identifier = structs.replace(
            manifest, cards=[structs.replace(it, title=it.name) for it in manifest.cards]
        )
        self._option_reader = OptionReader(self.by_identifier)
        self.automatic = {it.name for it in manifest.layout.abilities if it.style == "automatic"}
        self.simultaneous = {it.name for it in manifest.layout.questions if it.simultaneous}
        self.takes_decks = manifest.deck_zone is not None
        self.bots = opponents.offered(rules)
        #: A workshop serves one thread at a time.
        self.workshop_lock = threading.Lock()
        self._catalogues: dict[object, Raw] = {}

    @cached_property
    def workshop(self) -> Workshop:
        return Workshop(self.rules._bundle)

    @cached_property
    def zipped_module(self) -> bytes:
        return zlib.compress(self.module)

    def prompt(self, game: Game) -> str:
        return self.manifest.sites[game._status.prompt].prompt

    def decision_data(self, game: Game) -> Json:
        named = self._option_reader.read(game._fetch("list_options"))
        options = [
            {
                "text": option.text,
                "ability": it.ability,
                "value": it.value,
                "card": value_data(it.card),
                "target": value_data(it.target),
            }
            for option, it in zip(game.options(), named, strict=True)
        ]
        return {"prompt": self.prompt(game), "options": options}

    def catalogue(self, settings: Settings) -> Raw:
        key = (tuple(settings.items()), self.files.stamp)
        if (known := self._catalogues.get(key)) is None:
            known = Raw(
                msgspec.json.encode(self._catalogue(values_under(self.manifest.settings, settings)))
            )
            self._catalogues = {key: known}
        return known

    def _catalogue(self, values: list[int]) -> Json:
        manifest, files = self.manifest, self.files
        named = {it.name: value for it, value in zip(manifest.settings, values, strict=True)}
        cards = {
            it.name: {
                "name": it.title,
                "tags": list(dict.fromkeys(it.tags)),
                "fields": {name: value_of(mark, values) for name, mark in it.fields.items()},
                "text": filled(it.text, values),
                "flavour": it.flavour,
                "art": files.art_address(it.art),
                "listed": it.listed and it.declared,
            }
            for it in sorted(manifest.cards, key=lambda it: it.declared)
        }
        return {
            "name": manifest.name,
            "players": manifest.players,
            "layout": layout_data(manifest, named),
            "cards": cards,
            "takes_decks": self.takes_decks,
            "headings": [
                {"name": it.name, "cards": [c.name for c in manifest.cards if it.tag in c.tags]}
                for it in manifest.headings
            ],
            "decks": [{"name": name, "list": text} for name, text in files.decks.items()],
            "bots": [{"id": name, "label": it.label} for name, it in self.bots.items()],
            "default_bot": opponents.DEFAULT,
            "has_clocks": bool(manifest.layout.clocks),
            "piles": manifest.piles,
            "fields": [
                {"name": it.name, "role": it.role, "per": it.per, "private": it.private}
                for it in manifest.fields
            ],
        }
