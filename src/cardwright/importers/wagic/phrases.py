"""An effect's words, handed out one by one, so that none can go unnoticed."""

import re

from cardwright.importers.wagic.context import THIS_TURN, Context, refuse
from cardwright.importers.wagic.script import Effect
from cardwright.importers.wagic.selectors import player_named
from cardwright.importers.wagic.words import Word

DURATIONS = {"ueot": THIS_TURN, "uynt": " until UntapStep of {you}", "forever": ""}
_RECIPIENTS = ("controller", "opponent", "owner", "targetcontroller", "targetedplayer")
#: These steer how long Wagic keeps its own objects. Rules need no such help.
_BOOKKEEPING = ("oneshot", "forcedalive", "dontremove", "once", "noreplace")
_QUALIFIERS = (*DURATIONS, *_RECIPIENTS, *_BOOKKEEPING, "and!(", "cdaactive", "nonstatic")


class Phrase:
    def __init__(self, effect: Effect) -> None:
        words = effect.words
        self.head = next((word for word in words if word.name not in _QUALIFIERS), words[0])
        self._all = {word.name for word in words}
        self._rest = [word for word in words if word is not self.head]
        if self.head.tail and self.head.name not in ("token(", "livingweapontoken(", *_COUNTED):
            self._rest.append(Word(self.head.tail, text=self.head.tail))

    def has(self, *names: str) -> bool:
        return not self._all.isdisjoint(names)

    def take(self, *names: str) -> Word | None:
        word = next((word for word in self._rest if word.name in names), None)
        if word:
            self._rest.remove(word)
        return word

    def rest(self) -> list[Word]:
        rest, self._rest = self._rest, []
        return rest

    def recipient(self, context: Context, otherwise: str = "") -> str:
        word = self.take(*_RECIPIENTS)
        if word and word.name == "targetcontroller":
            return context.subject.player
        return player_named(word.name, context) if word else otherwise

    def lasting(self, context: Context) -> str:
        stated = next((DURATIONS[word] for word in DURATIONS if self.has(word)), None)
        if stated is not None:
            return stated.format(you=context.you)
        if self.has("oneshot"):
            return THIS_TURN
        text = context.draft.card.get("text").lower()
        if self.head.name in ("transforms(", "becomes(") and text and "turn" not in text:
            return "" if context.lasting == THIS_TURN else context.lasting_for(context.subject)
        return context.lasting_for(context.subject)

    def finish(self) -> None:
        for word in self._rest:
            if word.name not in (*DURATIONS, *_BOOKKEEPING):
                refuse(f"{shown(word)} with {shown(self.head)}", word.text)


_COUNTED = ("maxplay(", "maxcast(")


def shown(word: Word) -> str:
    """A word as the report names it, without the particulars of one card."""
    name = re.sub(r"[(\[{:<].*", "", word.name) or word.name
    return "`P/T`" if "/" in word.name else f"`{name[:30]}`"
