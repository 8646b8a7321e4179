"""Rules that are attached to an entity during the game."""

from collections.abc import Callable

from cardwright.importers.rules_text import Lines, block
from cardwright.importers.spellsource.context import Context, Who
from cardwright.importers.spellsource.phrases import mentions


def given_to(
    host: Who,
    context: Context,
    rules: Callable[[Context], Lines],
    this_turn: bool = False,
    owner: str = "caster",
) -> Lines:
    """The rules stay the giver's until their host changes sides. `owner` may say otherwise:
    `always` the giver's, or always the `host`'s."""
    caster = context.name("caster")
    if owner == "host" or (
        host.side == context.player and (owner == "caster" or host.sort == "player")
    ):
        player = "holder"
    else:
        player = caster if owner == "always" or host.sort == "player" else f"{caster}.or_thief"
    me = Who("self", host.sort, side=player if player == "holder" else "")
    lines = rules(Context(context.work, me, me, player))
    if not lines:
        return []
    if context.work.revokes:
        card = context.work.library.identifiers[context.work.id]
        lines += block(f"after Revoked of self if event.card == {card} anywhere", "expire")
    captured = (
        [f"let {caster} = {context.player}"] if any(mentions(it, caster) for it in lines) else []
    )
    return [*captured, *block(f"give to {host}{' this turn' if this_turn else ''}", lines)]


def whereabouts(host: Who) -> str:
    """Where the triggers that a host is given are in force."""
    return " while in Hand Deck" if host.sort == "card" else ""
