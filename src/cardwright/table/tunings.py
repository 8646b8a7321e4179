"""The host's tuning. What today's rules do not take is kept, in case they take it again."""

import threading
from collections.abc import Mapping

from cardwright.engine.settings import SettingValue, shown, tuning_for
from cardwright.language.diagnostics import InputError
from cardwright.table.editions import Edition
from cardwright.table.messages import Json
from cardwright.table.store import Store


class Tuner:
    def __init__(self, store: Store) -> None:
        self._store, self._stored = store, store.tuning()
        self._lock = threading.Lock()
        self._last: tuple[Edition, object, dict[str, int | str]] | None = None

    def settings(self, edition: Edition) -> dict[str, int | str]:
        """Those that the next game gets."""
        stored, last = self._stored, self._last
        if not last or last[0] is not edition or last[1] is not stored:
            self._last = last = edition, stored, fitting(edition, stored)
        return last[2]

    def change(
        self, edition: Edition, values: Mapping[str, SettingValue], reset: list[str] | bool
    ) -> None:
        """Raises an `InputError`, with nothing changed, if any name or value is wrong."""
        changed = edition.rules._named(tuning_for(edition.manifest, values))
        with self._lock:
            names = [
                *values,
                *(reset if isinstance(reset, list) else self._stored if reset else ()),
            ]
            dropped = {name.casefold() for name in names}
            kept = {name: it for name, it in self._stored.items() if name.casefold() not in dropped}
            self._store.keep_tuning(kept | changed)
            self._stored = kept | changed

    def data(self, edition: Edition) -> Json:
        tuned, manifest = self.settings(edition), edition.manifest
        cards = {it.name for it in manifest.cards if it.declared}
        settings = [
            {
                "name": it.name,
                "card": owner if (owner := it.name.rpartition(".")[0]) in cards else None,
                "value": tuned.get(it.name, shown(it)),
                "default": shown(it),
                "lowest": it.lowest,
                "highest": it.highest,
                "choices": it.choices,
            }
            for it in manifest.settings
        ]
        unused = {name: it for name, it in self._stored.items() if not _fits(edition, name, it)}
        return {"settings": settings, "unused": unused}


def fitting(edition: Edition, settings: Mapping[str, int | str]) -> dict[str, int | str]:
    usable = {name: it for name, it in settings.items() if _fits(edition, name, it)}
    return edition.rules._named(tuning_for(edition.manifest, usable))


def _fits(edition: Edition, name: str, value: int | str) -> bool:
    try:
        tuning_for(edition.manifest, {name: value})
    except InputError:
        return False
    return True
