"""One of Wagic's cards, as an archetype."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace

from cardwright.importers.rules_text import Lines
from cardwright.importers.wagic import casting, permanents, standing
from cardwright.importers.wagic.changes import Alteration, add_flag
from cardwright.importers.wagic.context import Context, Draft, Thing, at, refuse
from cardwright.importers.wagic.hard_coded import written_here
from cardwright.importers.wagic.idioms import FLAG_SCRIPTS, plain_lines
from cardwright.importers.wagic.nature import Script, is_standing
from cardwright.importers.wagic.printing import archetype
from cardwright.importers.wagic.script import parse
from cardwright.importers.wagic.sets import Field
from cardwright.importers.wagic.spells import spell
from cardwright.importers.wagic.standing import Reach
from cardwright.importers.wagic.terms import BASIC_LANDS, FLAG_EFFECTS, FLAGS, SYMBOLS
from cardwright.importers.wagic.triggers import Head

#: For each field of scripts that work off the battlefield, their pile.
_ZONES = {
    "autohand": "Hand",
    "autograveyard": "Graveyard",
    "autoexile": "Exile",
    "autostack": "Stack",
    "anyzone": "",
}
_SCRIPTS = ("auto", "autoskill", "autofacedown", "autofaceup", *_ZONES)
_DESCRIPTIVE = "name text type subtype power toughness mana color abilities target alias".split()
_KNOWN = {*_SCRIPTS, *_DESCRIPTIVE, *casting.FIELDS, "grade", "id", "rarity"}
_KEYWORDS = {*FLAGS, *FLAG_EFFECTS}
_TAPS_FOR = re.compile(r"\{t\} ?: ?add ?\{([wubrg1])\}")
_LOYALTY = re.compile(r"counter\(0/0[,.](\d{1,3})[,.]loyalty\)")


@dataclass(slots=True)
class _Read:
    """A card's fields, sorted into what is printed on it and what is scripted."""

    flags: Alteration = field(default_factory=Alteration)
    scripts: dict[str, list[Script]] = field(default_factory=lambda: defaultdict(list))
    loyalty: int = 0


def translated(draft: Draft) -> Lines:
    draft.card, written = written_here(draft.card)
    read = _Read()
    for line in list(draft.card.fields):
        with at(line):
            _read(line, read, draft)
    if draft.says("any number of cards named"):
        read.flags.changes.append("Unlimited")
    me = Thing("self", pile="Stack" if draft.is_a("instant", "sorcery") else "Battlefield")
    context, scripts = Context(draft, me, me), read.scripts
    if me.pile == "Stack":
        rules = spell(scripts["auto"], context)
        if not (scripts["auto"] and rules) and not written:
            refuse("a spell with no script")
    else:
        rules = permanents.permanent(scripts, context, "on enchant" in written)
    for key, pile in _ZONES.items():
        rules += [line for script in scripts[key] for line in _elsewhere(script, pile, draft)]
    rules += casting.ways(context, scripts["autofacedown"]) + written
    text = re.sub(r"\(.*?\)", "", draft.card.get("text"))
    if "}:" in text and not (rules or draft.menu or draft.is_a(*map(str.lower, BASIC_LANDS))):
        refuse("an ability with no script", text)
    return archetype(context, read.flags, read.loyalty, standing.joined(rules))


def _read(line: Field, read: _Read, draft: Draft) -> None:
    if line.key not in _KNOWN and not line.key.startswith("suspend("):
        refuse(f"field `{line.key[:30]}`", line.value)
    if line.key == "abilities":
        for flag in filter(None, map(str.strip, line.value.lower().split(","))):
            if flag in FLAG_SCRIPTS:
                key, script = FLAG_SCRIPTS[flag]
                read.scripts[key].append((line, parse(script)))
            elif flag not in casting.FLAGS:
                add_flag(read.flags, flag)
    elif line.key in _SCRIPTS:
        for script in filter(None, plain_lines(draft.lexicon.sets.script(line))):
            _read_script(line, script, read, draft)


def _read_script(line: Field, script: str, read: _Read, draft: Draft) -> None:
    is_own = line.key == "auto" and not draft.is_a("aura")
    is_own_flag = is_own and not draft.is_a("equipment", "instant", "sorcery")
    if is_own and (mana := _TAPS_FOR.fullmatch(script)):
        read.flags.changes.append(f"TapsFor{SYMBOLS.get(mana[1], 'Colorless')}")
        draft.menu.append(f"{{{mana[1].upper()}}}")
    elif is_own and draft.is_a("planeswalker") and (loyalty := _LOYALTY.fullmatch(script)):
        read.loyalty += int(loyalty[1])
    elif script.startswith("madness "):
        draft.card.fields.append(replace(line, key="madness", value=script.split()[1]))
    elif script in ("cascade", "rebound") or (is_own_flag and script in _KEYWORDS):
        add_flag(read.flags, script)
    else:
        draft.menu += ["ability"] * (line.key == "auto" and "}:" in script)
        read.scripts["auto" if line.key == "autoskill" else line.key].append((line, parse(script)))


def _elsewhere(script: Script, pile: str, draft: Draft) -> Lines:
    """A line that does not stand happens as the card arrives in that pile."""
    line, node = script
    me = Thing("self", pile=pile)
    context, reach = (
        Context(draft, me, me),
        Reach(where=f" while in {pile}" if pile else " anywhere"),
    )
    with at(line):
        if is_standing(node) or not pile:
            return standing.rules(node, context, reach)
        head = Head("SpellCast" if pile == "Stack" else "Moved", "self")
        return standing.trigger(head, node, context, reach)
