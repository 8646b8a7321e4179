"""Mana pools, as tests write them: `{2}{G}` is two colorless mana and one green."""

import re
from collections import Counter

from cardwright.importers.wagic.testing.bench import Bench
from cardwright.importers.wagic.testing.cases import Words
from cardwright.importers.wagic.testing.magic import phrases
from cardwright.language.diagnostics import Diagnostic

_SYMBOL = re.compile(r"\{\s*(\d{1,6}|[wubrgc])\s*\}")


def read(words: Words | None, warnings: list[Diagnostic]) -> Counter[str]:
    pool: Counter[str] = Counter()
    if not words:
        return pool
    for symbol in _SYMBOL.findall(words.text):
        pool.update({"C": int(symbol)} if symbol.isdigit() else {symbol.upper(): 1})
    if re.search(r"[^\W0]", _SYMBOL.sub("", words.text)):
        message = f"`{words.as_written}` is read as {written(pool)}"
        warnings.append(Diagnostic("wrong-type", message, words.span, "write mana as in `{2}{G}`"))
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
