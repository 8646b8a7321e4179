"""What is printed on a card: its name, types, cost, colours and numbers."""

import re

from cardwright.importers.rules_text import Lines, block, printed_text, quoted
from cardwright.importers.wagic.changes import Alteration, type_tags
from cardwright.importers.wagic.context import Context, at, refuse
from cardwright.importers.wagic.costs import Cost, cost_of
from cardwright.importers.wagic.sets import Field
from cardwright.importers.wagic.terms import COLORS, SYMBOLS
from cardwright.importers.wagic.tokens import printed
from cardwright.language.titles import titled

#: A card of several types is made from the first. Each has the numbers that it takes.
_TEMPLATES: dict[str, tuple[str, ...]] = {
    "Land": (),
    "Creature": ("power", "toughness"),
    "Planeswalker": ("loyalty",),
    **dict.fromkeys(("Aura", "Equipment", "Artifact", "Enchantment", "Instant", "Sorcery"), ()),
}
_IMPLIED = {"Aura": "Enchantment", "Equipment": "Artifact"}


def archetype(context: Context, flags: Alteration, loyalty: int, rules: Lines) -> Lines:
    card = context.draft.card
    with at(card.line("type")):
        tags = type_tags(f"{card.get('type')} {card.get('subtype')}".lower(), context)
        sort = next((it for it in _TEMPLATES if it in tags), None)
        sort = sort or refuse("a broken card", "its `type=` line names no type")
    numbers = {"loyalty": loyalty} if "Planeswalker" in tags else {}
    if "Creature" in tags:
        numbers |= {key: _number(card.line(key)) for key in _TEMPLATES["Creature"]}
    with at(card.line("mana")):
        cost = cost_of(card.get("mana").lower(), context)
        template = _template(sort, cost, numbers)
    if template != "Permanent":
        tags = [tag for tag in tags if tag not in (sort, _IMPLIED.get(sort))]
        numbers = {key: it for key, it in numbers.items() if key not in _TEMPLATES[sort]}
    tags = [*_colors(card.line("color"), cost, flags), *tags]
    name = context.lexicon.archetypes[card.name]
    text = re.sub(r"([.)]?) -- ", lambda found: f"{found[1] or '.'} ", card.get("text"))
    return block(
        f"archetype {name} from {template}",
        [] if titled(name) == card.name else [f"name {quoted(card.name)}"],
        [f"text {printed_text(text)}"] if rules and text else [],
        printed(flags, tags + ["Watchful"] * context.draft.is_watchful),
        (f"base {key.title()} {number}" for key, number in numbers.items()),
        [f"modify Cost +{len(cost.phyrexian)} anywhere"] if cost.phyrexian else [],
        rules,
    )


def _template(sort: str, cost: Cost, numbers: dict[str, int]) -> str:
    symbols = cost.symbols or ("{0}" if cost.others else "")
    if re.search("[TQ]", symbols):
        refuse("a broken card", "a spell cannot be tapped to pay for itself")
    if sort == "Land":
        return sort
    if symbols:
        arguments = [f"cost {symbols}", *(f"{key} {numbers[key]}" for key in _TEMPLATES[sort])]
        return f"{sort}({', '.join(arguments)})"
    # With no mana cost, it cannot be cast.
    return (
        refuse("a spell with no mana cost")
        if sort in ("Aura", "Instant", "Sorcery")
        else "Permanent"
    )


def _colors(line: Field, cost: Cost, flags: Alteration) -> list[str]:
    """Those that its mana symbols do not give. It loses any that a `color=` line leaves out."""
    words = re.findall("[a-z]+", line.value.lower())
    if unknown := [it for it in words if it not in (*COLORS, "artifact", "colorless")]:
        with at(line):
            refuse("a broken card", f"`{unknown[0][:30]}` is no colour")
    colors = [COLORS[it] for it in words if it in COLORS] + [SYMBOLS[it] for it in cost.phyrexian]
    paid_in = [color for letter, color in SYMBOLS.items() if letter.upper() in cost.symbols]
    flags.changes += [f"no {color}" for color in paid_in if words and color not in colors]
    return colors


def _number(line: Field) -> int:
    """As Wagic reads it: `*` is 0, and `1+*` is 1."""
    if not re.fullmatch(r"[-+*\d{}^ xX]{0,8}", line.value):
        with at(line):
            refuse("a broken card", f"`{line.value[:30]}` is no number")
    found = re.match(r"[-+]?\d{1,6}", line.value)
    return int(found[0]) if found else 0
