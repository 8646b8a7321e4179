"""Coverage-guided fuzzing of the rules, play and deck readers. CI runs `test_readers_fuzzed.py`.

    pip install atheris
    python tests/fuzzing/run_atheris.py FOLDER [--read-only] -max_total_time=600

`--read-only` builds and plays nothing: it checks small games, words their cards and reads decks,
and so tries far more inputs. Give it a folder of its own.

Keep FOLDER outside the repository. The corpus grows in `FOLDER/corpus`, and a later run goes on
from it. A fault does not end the run: the first text to fail at each place is written to
`FOLDER/faults`, with its traceback. Further arguments go to libFuzzer.
"""

import random
import sys
import traceback
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

# Instrumenting the back ends would slow each build, as the lexer would each read, and guide the
# search little. The checker is imported only when it is needed, so the targets are imported here.
_PLAIN = ["compiler", "kernel", "language.lexer", "language.cursor", "language.model"]
with atheris.instrument_imports(["cardwright"], [f"cardwright.{it}" for it in _PLAIN]):
    from fuzzing.targets import TARGETS, edited

_SHARES = ("rules", "rules", "rules", "rules", "play", "play", "play", "deck")
_READ_ONLY_SHARES = (*["text"] * 13, "deck", "code", "code")


def main(folder: Path, flags: list[str]) -> None:
    shares = _READ_ONLY_SHARES if "--read-only" in flags else _SHARES
    flags = [it for it in flags if it != "--read-only"]
    corpus, faults = folder / "corpus", folder / "faults"
    faults.mkdir(parents=True, exist_ok=True)
    if not corpus.exists():
        corpus.mkdir()
        chance = random.Random(0)
        for number in range(300):
            (corpus / f"seed{number}").write_bytes(chance.randbytes(9))

    def one_input(data: bytes) -> None:
        target = shares[data[0] % len(shares) if data else 0]
        sample = edited(target, data[1:])
        try:
            TARGETS[target](sample.text, sample.path)
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            name = f"{target}-{type(error).__name__}-{Path(place.filename).stem}-{place.lineno}"
            if not (faults / f"{name}.txt").exists():
                (faults / f"{name}.txt").write_text(sample.text, encoding="utf-8")
                (faults / f"{name}.log").write_text(traceback.format_exc(), encoding="utf-8")

    defaults = ["-max_len=64", "-timeout=60", "-print_final_stats=1", f"-artifact_prefix={faults}/"]
    atheris.Setup([sys.argv[0], str(corpus), *defaults, *flags], one_input)
    atheris.Fuzz()


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2:])
