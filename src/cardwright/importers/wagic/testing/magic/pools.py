"""Mana pools, as tests write them: `{2}{G}` is two colorless mana and one green."""

import re
from collections import Counter

from cardwright.importers.wagic.testing.bench import Bench
from cardwright.importers.wagic.testing.cases import Words
from cardwright.importers.wagic.testing.magic import phrases
from cardwright.language.diagnostics import Diagnostic, problem

_SYMBOL = re.compile(r"\{\s*(\d{1,6}|[wubrgc])\s*\}")


def read(words: Words | None, warnings: list[Diagnostic] | None = None) -> Counter[str]:
    """What is no mana is skipped with a warning, or with nowhere to put one is a `Problem`."""
    pool: Counter[str] = Counter()
    if not words:
        return pool
    for symbol in _SYMBOL.findall(words.text):
        pool.update({"C": int(symbol)} if symbol.isdecimal() else {symbol.upper(): 1})
    if re.search(r"[^\W0]", _SYMBOL.sub("", words.text)):
        hint = "write mana as in `{2}{G}`"
        if warnings is None:
            raise problem("wrong-type", f"`{words.as_written}` is not mana", words.span, hint)
        message = f"`{words.as_written}` is read as {written(pool)}"
        warnings.append(Diagnostic("wrong-type", message, words.span, hint))
    return pool


def written(pool: Counter[str]) -> str:
    colored = "".join(f"{{{symbol}}}" * pool[symbol] for symbol in "WUBRG")
    return (f"{{{pool['C']}}}" if pool["C"] or not colored else "") + colored


def held(bench: Bench, seat: int) -> Counter[str]:
    player = bench.player(seat)
    return Counter({it: bench.value(query, player=player) for it, query in phrases.MANA.items()})


def fill(bench: Bench, seat: int, pool: Counter[str]) -> None:
    for symbol, order in phrases.SET_MANA.items():
        bench.do(order, player=bench.player(seat), number_given=pool[symbol])
