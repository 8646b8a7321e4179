"""Puts a broken invariant into words."""

from collections.abc import Iterable

from cardwright.compiler.manifest import Manifest


def breach_text(manifest: Manifest, number: int, said: Iterable[int]) -> str:
    """`said` is what `first_broken` left in the buffer."""
    entry, words, values = manifest.invariants[number], iter(said), []
    for type in entry.values:
        word = next(words)
        if type in ("number", "truth"):
            values.append(str(word) if type == "number" else "yes" if word else "no")
        else:
            kind = next(words)
            card = manifest.cards[kind].title if kind >= 0 else "none"
            values.append(f"player{word}" if word >= 0 else card)
    message = entry.message.format(*values)
    return f"{entry.name}: {message}" if entry.name else message
