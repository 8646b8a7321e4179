"""What the fuzzers aim at. Each target takes text, and raises only if Cardwright is at fault.

`edited` turns any bytes into a few edits of a real file, since random text seldom gets past the
first line of a parser.
"""

import base64
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import wasmtime
from support import PACKS, ROOT

from cardwright import InputError, Rules, load
from cardwright.compiler.build import build_python, build_wasm
from cardwright.language.checker import check
from cardwright.language.diagnostics import Report
from cardwright.language.packs import Bundle, gather
from cardwright.language.sources import Source, decode
from cardwright.language.wording.cards import Printer
from cardwright.language.wording.marks import filled
from cardwright.scenarios.plays import read_plays
from cardwright.scenarios.runner import run_play
from cardwright.scenarios.workshop import Workshops

SKETCHES = ROOT / "examples" / "sketches"
_PIECE = re.compile(r'"[^"\n]*"|\w+|[=!<>]=|\S')
_INNER_PIECE = re.compile(r"\{[^{}]*\}|\w+|[=!<>]=|\S")
_ODD = ("0", "-1", "2147483647", "none", "self", "it", "(", ")", ",", ".", '""', "\t", "\ufeff")
_WORKSHOPS = Workshops()


@dataclass(frozen=True)
class Sample:
    path: Path
    text: str


def _fenced(page: str, language: str) -> Sample:
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    blocks = re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)
    return Sample(ROOT / "docs" / f"page.{language}", "\n".join(blocks))


def _files(pattern: str) -> list[Sample]:
    paths = sorted([*SKETCHES.glob(pattern), *PACKS.rglob(pattern)])
    return [Sample(path, path.read_text(encoding="utf-8")) for path in paths]


def _games() -> list[Sample]:
    """Each game as one text, so that an edit can reach the packs that it uses."""
    roots = [*sorted(SKETCHES.glob("*.ledger")), PACKS / "course", PACKS / "duel"]
    joined = [Sample(it, "\n".join(part.text for part in gather(it).sources)) for it in roots]
    return [_fenced("language.md", "ledger"), _fenced("card-text.md", "ledger"), *joined]


def _scraps() -> list[Sample]:
    path = Path(__file__).with_name("scraps.ledger")
    _, base, *others = path.read_text(encoding="utf-8").split("\n\n")
    return [Sample(path, f"{base}\n{it}") for it in others]


def _well_formed(error: InputError) -> None:
    assert error.diagnostics, "refused without a reason"
    assert all(it.span.line >= 1 and it.span.column >= 1 for it in error.diagnostics), str(error)
    assert "error:" in str(error)


def rules_text(text: str, path: Path = Path("game.ledger")) -> bool:
    """Whatever passes the checker must also build, for both executors."""
    try:
        catalogue = check(Bundle("game", (Source(path.name, text),))).catalogue
    except InputError as error:
        _well_formed(error)
        return False
    build_python(catalogue)
    wasmtime.Module.validate(wasmtime.Engine(), build_wasm(catalogue).module)
    return True


def card_text(text: str, path: Path = Path("game.ledger")) -> bool:
    """Whatever passes the checker must have a text for each card. Nothing is built."""
    try:
        catalogue = check(Bundle("game", (Source(path.name, text),))).catalogue
    except InputError as error:
        _well_formed(error)
        return False
    printer, values = Printer(catalogue), [it.value for it in catalogue.settings]
    for card in catalogue.archetypes.values():
        printed = filled(printer.text(card), values)
        assert not re.search("[\ue000-\ue004]", printed), f"a mark is left in {printed!r}"
    return True


def play_text(text: str, path: Path = SKETCHES / "game.play") -> bool:
    """A play that can be read passes or fails, and does nothing else."""
    report, file = Report(), None
    try:
        with report:
            file = read_plays(Source(path.name, text), path, _WORKSHOPS, None, report)
        if not file:
            raise report.error()
    except InputError as error:
        _well_formed(error)
        return False
    for play in file.plays:
        outcome = run_play(file.workshop, play, traced=True)
        assert not outcome.failure or "failed" in str(outcome.failure)
    return True


@cache
def _classic() -> Rules:
    return load("classic", executor="python")


def deck_text(text: str, _path: Path = Path("deck.txt")) -> bool:
    try:
        deck = _classic().read_deck([text])
    except InputError as error:
        _well_formed(error)
        return False
    assert deck.cards and set(deck.cards) <= set(_classic().cards)
    return True


TARGETS: dict[str, Callable[..., bool]] = {
    "rules": rules_text,
    "text": card_text,
    "play": play_text,
    "deck": deck_text,
    "code": deck_text,
}


@cache
def samples(target: str) -> list[Sample]:
    if target == "rules":
        return [*_games(), *_scraps()]
    if target == "text":
        return _scraps()
    if target == "code":
        forms = ("code", "clipboard")
        return [Sample(Path("deck.txt"), _classic().write_deck("druid", it)) for it in forms]
    return [_fenced("plays.md", "play"), *_files("*.play")] if target == "play" else _files("*.txt")


@cache
def _donors(target: str) -> tuple[list[str], list[str]]:
    lines = [line for it in samples(target) for line in _lines(it.text)]
    words = {word for line in lines for word in _PIECE.findall(line)}
    name = {"play": "plays.md", "text": "card-text.md"}.get(target, "language.md")
    page = (ROOT / "docs" / name).read_text("utf-8")
    words.update(word for code in re.findall(r"`(.+?)`", page) for word in _PIECE.findall(code))
    return lines, [*sorted(words), *_ODD * 8]


def _lines(text: str) -> list[str]:
    comment = re.compile(r"\s*(#|$)")
    return [line for line in text.splitlines() if not comment.match(line)]


def edited(target: str, data: bytes) -> Sample:
    """The first byte picks a sample, or raw text; each further seven make one edit."""
    known = samples(target)
    first = data[0] if data else 0
    sample = known[first % len(known)]
    if first >= 240:
        return Sample(sample.path, decode(data[1:]))
    if target == "code":
        return Sample(sample.path, re.sub(r"AAE\S+", lambda it: _spliced(it[0], data), sample.text))
    lines = _lines(sample.text)
    for start in range(1, min(len(data), 43) - 6, 7):
        _edit(target, lines, data[start : start + 7])
    return Sample(sample.path, _pruned("\n".join(lines), "\n".join(_lines(sample.text))))


def _spliced(code: str, data: bytes) -> str:
    """Each three bytes after the first replace a few of the code's bytes with one or none."""
    content = bytearray(base64.b64decode(code))
    for place, width, byte in zip(data[1::3], data[2::3], data[3::3], strict=False):
        start = place % (len(content) + 1)
        content[start : start + width % 4] = [byte] * (width // 4 % 2)
    return base64.b64encode(content).decode("ascii")


def _pruned(text: str, original: str) -> str:
    """Without the plays and cards that no edit touched and nothing names, which only cost time."""
    blocks, untouched = (re.split(r"\n(?=\S)", it) for it in (text, original))
    mentions = Counter(re.findall(r"\w+", text))

    def is_idle(block: str) -> bool:
        words = block.split()
        return words[0] == "play" or (words[0] == "archetype" and mentions[words[1]] == 1)

    return "\n".join(it for it in blocks if not (it in untouched and is_idle(it)))


def _edit(target: str, lines: list[str], choice: bytes) -> None:
    donors, words = _donors(target)
    row, other = int.from_bytes(choice[1:3]) % len(lines), int.from_bytes(choice[3:5])
    line, donor = lines[row], donors[other % len(donors)]
    indent = line[: len(line) - len(line.lstrip())]
    # Half of the edits reach inside a quoted text.
    pieces = (_PIECE if choice[6] < 128 else _INNER_PIECE).findall(line) or [""]
    column, width = choice[5] % len(pieces), choice[6] % 4
    nearby = _PIECE.findall(" ".join(lines[max(0, row - 8) : row + 8])) or [""]
    match choice[0] % 12:
        case 0:
            lines[row] = ""
        case 1:
            lines.insert(row, indent + donor.strip())
        case 2:
            lines.insert(row, indent + lines[other % len(lines)].strip())
        case 3:
            lines[row] = " " * (other % 9) + line.strip()
        case edit:
            new = {
                4: [],
                5: [words[other % len(words)]],
                6: [nearby[other % len(nearby)]],
                7: _PIECE.findall(donor)[choice[6] // 4 % 6 :],
                8: nearby[other % len(nearby) :][: choice[6] // 4 % 5],
            }.get(edit)
            if new is None:
                new, width = [_ODD[other % 6] if edit == 9 else nearby[other % len(nearby)]], 1
            pieces[column : column + width] = new
            lines[row] = indent + " ".join(pieces)


def fuzz(target: str, data: bytes) -> bool:
    sample = edited(target, data)
    return TARGETS[target](sample.text, sample.path)
