"""A format's version is read before the rest, which a later version may lay out otherwise."""

import msgspec


class _Versioned(msgspec.Struct):
    version: int


def version_in(json: str) -> int:
    """0 if it has none."""
    try:
        return msgspec.json.decode(json, type=_Versioned).version
    except (msgspec.DecodeError, RecursionError):
        return 0
