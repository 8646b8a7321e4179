"""Spellsource's names for entities and groups."""

from dataclasses import replace

from cardwright.importers.spellsource.context import NOBODY, Context, Sort, Who
from cardwright.importers.spellsource.nodes import Node

# `{us}` is the effect's player, `{them}` the other, and `{me}` its source.
_GROUPS: dict[str, tuple[str, Sort]] = {
    "FRIENDLY_MINIONS": ("{us}.units", "actor"),
    "FRIENDLY_MINIONS_LEFT_TO_RIGHT": ("{us}.units", "actor"),
    "OTHER_FRIENDLY_MINIONS": ("{us}.units except {me}", "actor"),
    "FRIENDLY_CHARACTERS": ("{us}.characters", "actor"),
    "FRIENDLY_HERO_AND_MINIONS": ("{us}.characters", "actor"),
    "OTHER_FRIENDLY_CHARACTERS": ("{us}.characters except {me}", "actor"),
    "ENEMY_MINIONS": ("{them}.units", "actor"),
    "ENEMY_MINIONS_LEFT_TO_RIGHT": ("{them}.units", "actor"),
    "OTHER_ENEMY_MINIONS": ("{them}.units except {me}", "actor"),
    "ENEMY_MIDDLE_MINIONS": ("middle of {them}.Board", "actor"),
    "ENEMY_CHARACTERS": ("{them}.characters", "actor"),
    "ALL_MINIONS": ("{them}.units plus {us}.units", "actor"),
    "ALL_OTHER_MINIONS": ("{them}.units plus {us}.units except {me}", "actor"),
    "ALL_CHARACTERS": ("{them}.characters plus {us}.characters", "actor"),
    "ALL_OTHER_CHARACTERS": ("{them}.characters plus {us}.characters except {me}", "actor"),
    "HEROES": ("{them}.Throne plus {us}.Throne", "actor"),
    "ADJACENT_MINIONS": ("{me}.flanks", "actor"),
    "ADJACENT_TO_TARGET": ("{aimed}.flanks", "actor"),
    "ATTACKER_ADJACENT_MINIONS": ("Attacker.flanks", "actor"),
    "OPPOSITE_MINIONS": ("facing {me}", "actor"),
    "OPPOSITE_CHARACTERS": ("(facing {me}) plus ({them}.Throne where no facing {me})", "actor"),
    "FRIENDLY_HAND": ("{us}.Hand", "card"),
    "ENEMY_HAND": ("{them}.Hand", "card"),
    "BOTH_HANDS": ("{us}.Hand plus {them}.Hand", "card"),
    "FRIENDLY_DECK": ("{us}.Deck", "card"),
    "FRIENDLY_DECK_FROM_TOP": ("{us}.Deck", "card"),
    "ENEMY_DECK": ("{them}.Deck", "card"),
    "BOTH_DECKS": ("{us}.Deck plus {them}.Deck", "card"),
    "FRIENDLY_GRAVEYARD": ("{us}.remains", "any"),
    "ENEMY_GRAVEYARD": ("{them}.remains", "any"),
    "FRIENDLY_SET_ASIDE": ("{us}.SetAside", "card"),
    "FRIENDLY_SECRETS": ("{us}.Secrets", "any"),
    "FRIENDLY_CARDS": ("{us}.belongings", "any"),
    "ENEMY_CARDS": ("{them}.belongings", "any"),
    "ALL_ENTITIES": (
        "{us}.belongings plus {them}.belongings plus {us}.remains plus {them}.remains",
        "any",
    ),
}
_UNSURE: dict[str, tuple[str, Sort]] = {
    "FRIENDLY_WEAPON": ("{us}.weapon", "actor"),
    "ENEMY_WEAPON": ("{them}.weapon", "actor"),
    "LEFTMOST_FRIENDLY_MINION": ("first of {us}.units", "actor"),
    "RIGHTMOST_FRIENDLY_MINION": ("last of {us}.units", "actor"),
    "LEFTMOST_ENEMY_MINION": ("first of {them}.units", "actor"),
    "RIGHTMOST_ENEMY_MINION": ("last of {them}.units", "actor"),
    "LEFT_ADJACENT_MINION": ("first of ({me}.flanks where it == {me}.left)", "actor"),
    "RIGHT_ADJACENT_MINION": ("first of ({me}.flanks where it == {me}.right)", "actor"),
    "LEFTMOST_FRIENDLY_CARD_HAND": ("first of {us}.Hand", "card"),
    "RIGHTMOST_FRIENDLY_CARD_HAND": ("last of {us}.Hand", "card"),
    "LEFTMOST_ENEMY_CARD_HAND": ("first of {them}.Hand", "card"),
    "FRIENDLY_TOP_CARD": ("first of {us}.Deck", "card"),
    "ENEMY_TOP_CARD": ("first of {them}.Deck", "card"),
    "FRIENDLY_LAST_DIED_MINION": ("last of {us}.dead_units", "actor"),
    "FRIENDLY_LAST_MINION_PLAYED": (
        "last of (Minion in {us}.Graveyard where PlayedOnTurn > 0)",
        "card",
    ),
    "FRIENDLY_LAST_CARD_PLAYED": ("{us}.LastCard", "card"),
    "ENEMY_LAST_CARD_PLAYED": ("{them}.LastCard", "card"),
    "FRIENDLY_LAST_CARD_PLAYED_BEFORE_CURRENT_SEQUENCE": ("{us}.EarlierCard", "card"),
    "ENEMY_LAST_CARD_PLAYED_BEFORE_CURRENT_SEQUENCE": ("{them}.EarlierCard", "card"),
    "ATTACKER": ("Attacker", "actor"),
}
_SURE: dict[str, tuple[str, Sort]] = {
    "FRIENDLY_PLAYER": ("{us}", "player"),
    "ENEMY_PLAYER": ("{them}", "player"),
    "FRIENDLY_HERO": ("{us}.hero", "actor"),
    "ENEMY_HERO": ("{them}.hero", "actor"),
    "FRIENDLY_HERO_POWER": ("{us}.power", "card"),
    "ENEMY_HERO_POWER": ("{them}.power", "card"),
    "FRIENDLY_SIGNATURE": ("{us}.signature", "kind"),
}
#: The pack's words for the commonest of them, longest first.
_SHORTHANDS = {
    "opponent.units plus holder.units": "all_units",
    "opponent.characters plus holder.characters": "everyone",
    "holder.units": "allied_units",
    "opponent.units": "enemy_units",
    "holder.characters": "allies",
    "opponent.characters": "enemies",
    "holder.hero": "hero",
    "holder.weapon": "weapon",
}
_SELECTIONS = {"ANY": "ALL_CHARACTERS", "MINIONS": "ALL_MINIONS"}


def named(name: str, context: Context) -> Who | None:
    """None if there is no such reference, or nothing here for it to mean."""
    aimed = context.aimed or Who("ActionTarget", "actor", unsure=True)
    heard = context.heard
    nearby = {
        "SELF": context.me,
        "TRIGGER_HOST": context.host,
        "TARGET": aimed,
        "SPELL_TARGET": context.cast_on or context.aimed,
        "OUTPUT": context.output,
        "EVENT_TARGET": heard.target if heard else None,
        "EVENT_SOURCE": heard.source if heard else None,
    }
    if name in nearby:
        return nearby[name]
    row = _GROUPS.get(name) or _UNSURE.get(name) or _SURE.get(name)
    if not row:
        return None
    text = row[0].format(us=context.player, them=context.opponent, me=context.me, aimed=aimed)
    for long, short in _SHORTHANDS.items():
        if f".{long}" not in text:
            text = text.replace(long, short)
    sides = {(True, False): context.player, (False, True): context.opponent}
    side = sides.get(("{us}" in row[0], "{them}" in row[0]), "")
    return Who(
        text, row[1], name in _GROUPS, name in _UNSURE, side, "DIED" in name or "GRAVEYARD" in name
    )


def reference(node: Node, key: str, context: Context) -> Who:
    if isinstance(passed := node.raw(key), Who):
        return passed
    name = node.text(key)
    if not (who := NOBODY if name == "NONE" else named(name, context)):
        raise node.refusal(f"the reference {name}", key)
    return who


def single(node: Node, key: str, context: Context) -> Who:
    who = reference(node, key, context)
    return replace(who, text=f"first of {who}", plural=False, unsure=True) if who.plural else who


def selection(node: Node, key: str, context: Context) -> Who | None:
    """What a card may be aimed at. None if it takes no target."""
    name = node.text(key, "NONE")
    who = named(_SELECTIONS.get(name, name), context)
    if name != "NONE" and not (who and who.sort == "actor"):
        raise node.refusal(f"{key} {name}", key)
    return who
