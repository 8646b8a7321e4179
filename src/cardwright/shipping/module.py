"""`export --module`: the module, what a host needs beside it, and two hosts."""

import textwrap
import zlib

import msgspec

from cardwright.shipping.checks import recorded_games
from cardwright.shipping.contents import HERE, Contents, Files, copied

#: Of the folder's files, and of the hosts' calls.
VERSION = 1


def module_files(contents: Contents) -> Files:
    decks = {
        name: {
            "headings": deck.headings,
            "cards": deck.cards,
            "words": [word for card in contents.rules._card_names.placed(deck) for word in card],
        }
        for name, deck in contents.decks.items()
    }
    checks = enumerate(recorded_games(contents), 1)
    return {
        "README.md": (HERE / "module_readme.md").read_bytes(),
        "game.wasm": contents.edition.module,
        "manifest.json": _json({"export": VERSION} | msgspec.to_builtins(contents.manifest)),
        "catalogue.json": _json(contents.catalogue),
        "decks.json": _json(decks),
        **contents.pictures,
        **{f"checks/{number}.txt": text.encode() for number, text in checks},
        **copied(HERE / "js", "js"),
        **copied(HERE / "c", "c"),
        "c/facts.h": _facts(contents).encode(),
    }


def _json(data: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(data), indent=1) + b"\n"


def _facts(contents: Contents) -> str:
    """Only numbers, so that nothing a user wrote becomes C."""
    manifest = contents.manifest
    # C has no empty lists.
    values = textwrap.fill(", ".join(map(str, [*(it.value for it in manifest.settings), 0])), 96)
    return (
        "/* What cardwright.c has to know of this game.wasm. */\n"
        f"#define MODULE_CRC {zlib.crc32(contents.edition.module):#010x}u\n"
        f"#define FEWEST_PLAYERS {manifest.players[0]}\n"
        f"#define SETTINGS {len(manifest.settings)}\n"
        "static const int32_t DEFAULTS[SETTINGS + 1] = {\n"
        f"{textwrap.indent(values, '  ')}\n"
        "};\n"
    )
