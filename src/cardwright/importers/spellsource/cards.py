"""One card, as an archetype."""

from dataclasses import dataclass, replace

from cardwright.importers.outcome import Untranslatable
from cardwright.importers.rules_text import Lines, block, comment
from cardwright.importers.spellsource import attributes, enchantments, printing
from cardwright.importers.spellsource.auras import aura, cost_modifier
from cardwright.importers.spellsource.conditions import RARITIES
from cardwright.importers.spellsource.context import HIDDEN, Context, Who, Work
from cardwright.importers.spellsource.expressions import number
from cardwright.importers.spellsource.inert import INERT, PRESENTATION
from cardwright.importers.spellsource.nodes import Node
from cardwright.importers.spellsource.phrases import atom, wrapped
from cardwright.importers.spellsource.triggers import is_counted

_TRIGGER_ZONES = {
    "trigger": "",
    "triggers": "",
    "passiveTrigger": " while in Hand Power",
    "passiveTriggers": " while in Hand Power",
    "deckTrigger": " while in Deck",
    "deckTriggers": " while in Deck",
    "gameTriggers": " while in Hand Deck SetAside",
}
#: Printed attributes that reach beyond their card.
_MODIFIERS = {
    "SPELLS_CAST_TWICE": "modify CastsTwice of holder",
    "HEALING_BONUS": "modify HealingBonus +{} of holder",
    "ENEMY_HEALING_BONUS": "modify HealingBonus +{} of opponent",
    "HEAL_AMPLIFY_MULTIPLIER": "modify HealingFactor *{} of holder",
    "SPELL_DAMAGE_AMPLIFY_MULTIPLIER": "modify SpellFactor *{} of holder",
    "HERO_POWER_USAGES": "modify UsesAllowed = {} of holder.Power",
    "ATTACK_BONUS_MULTIPLIER": "modify Attack +(({} - 1) * (self.AttackBonus + self.TurnAttack))",
    "ENRAGABLE": "has AnnouncesEnrage",
}
_BASES = {**attributes.COUNTERS, **attributes.STATS}


@dataclass(frozen=True)
class Format:
    """What the import's format and class cards say of the others."""

    #: None if there is no format, so that every set is in it.
    sets: frozenset[str] | None = None
    #: The heroes that decks are built for.
    starters: frozenset[str] = frozenset()


def _head(card: Node, context: Context, starter: bool) -> str:
    cost = f"cost {card.integer('baseManaCost', 0)}"
    match card.text("type"):
        case "MINION":
            attack, health = card.integer("baseAttack", 0), card.integer("baseHp", 0)
            return f"Minion({cost}, attack {attack}, health {health})"
        case "WEAPON":
            attack, health = card.integer("damage", 0), card.integer("durability", 0)
            return f"Weapon({cost}, attack {attack}, durability {health})"
        case "SPELL" if card.has("quest"):
            return f"Quest({cost}, goal {card.integer('countUntilCast', 1)})"
        case "SPELL":
            return f"{'Secret' if card.has('secret') else 'Spell'}({cost})"
        case "HERO_POWER":
            # What it would be upgraded to, by a spell that has no translation.
            card.skip("heroPower")
            return f"HeroPower({cost})"
        case "ENCHANTMENT":
            return "Enchantment"
        case "HERO":
            printed = card.child("attributes")
            power = f"power {context.card(card, 'heroPower', card.text('heroPower'))}"
            life = f"health {printed.integer('MAX_HP', 30)}"
            if starter:
                return f"Hero({power}, {life})"
            return f"HeroCard({cost}, armor {printed.integer('ARMOR', 0)}, {power}, {life})"
    raise card.refusal(f"type {card.text('type')}", "type")


def _tags(card: Node, context: Context, format: Format) -> list[str]:
    library, is_hero = context.work.library, card.text("type") == "HERO"
    own_class = card.text("heroClass", "ANY")
    classes = card.texts("heroClasses") or [own_class]
    tags = [library.tag(library.classes, it) for it in classes if it != "INHERIT"]
    tags += [card.choice("rarity", RARITIES, "FREE"), *printing.races(card, library)]
    collectible, first_set = card.flag("collectible", True), card.text("set", "CUSTOM")
    first_set = next(iter(card.texts("sets")), first_set)
    facts = {
        "Starter": context.work.id in format.starters,
        "Token": not collectible and card.text("type") != "ENCHANTMENT",
        "OutOfFormat": format.sets is not None and first_set not in format.sets,
        "Classless": is_hero and own_class in ("ANY", "TEST"),
        "InheritsClass": is_hero and own_class == "INHERIT",
        "Aimless": card.text("type") == "HERO_POWER"
        and card.text("targetSelection", "NONE") == "NONE",
        "Opener": card.has("battlecry"),
        "Aftermath": card.has("deathrattle"),
    }
    return [*tags, *(tag for tag, holds in facts.items() if holds)]


def _attributes(card: Node, tags: list[str]) -> Lines:
    """Adds the keywords to `tags`, and gives the lines for the rest."""
    lines: Lines = []
    for printed in card.children("attributes"):
        if card.text("type") == "HERO" and printed.has("HP") and printed.has("MAX_HP"):
            printed.skip(*(["HP"] if printed.integer("HP", 0) == printed.integer("MAX_HP") else []))
            tags.append("ResetsHealth")
        printed.skip(*(it for it in ("QUEST", "SECRET") if card.has(it.lower())))
        for name, value in printed.fields.items():
            if name not in (*_MODIFIERS, *_BASES, *attributes.TAGS):
                continue
            is_truth = isinstance(value, bool) or value in ("true", "false")
            amount = int(printed.flag(name)) if is_truth else printed.integer(name, 0)
            if amount and name in _MODIFIERS:
                lines.append(_MODIFIERS[name].format("unlimited" if amount == -1 else amount))
            elif amount and name in _BASES:
                lines.append(f"base {_BASES[name]} {amount}")
            elif amount:
                tags.append(attributes.TAGS[name])
    return lines


def _rules(card: Node, context: Context) -> Lines:
    def fresh() -> Context:
        context.work.locals.clear()
        return context

    type, lines = card.text("type"), []
    if card.has("manaCostModifier"):
        discount = atom(number(card, "manaCostModifier", context))
        lines.append(f"modify Cost -{discount} while in Hand Deck Power")
    for modifier in card.children("cardCostModifier"):
        lines += cost_modifier(modifier, context)
    for it in card.children("aura", "auras"):
        lines += aura(it, fresh())
    if type in ("SPELL", "HERO_POWER"):
        if card.has("secret") or card.has("quest"):
            card.choice("targetSelection", {"NONE": None}, "NONE")
        if card.has("secret"):
            lines += enchantments.secret(card, fresh())
        elif card.has("quest"):
            lines += enchantments.goal(card, card.child("quest"), fresh())
        elif card.has("spell"):
            lines += enchantments.played(card, fresh())
    else:
        for opener in card.children("battlecry") if type != "ENCHANTMENT" else ():
            lines += enchantments.opener(opener, fresh())
        # An enchantment's is given to its host, and runs as the host's own.
        me = Who("self", "actor", side="holder")
        for spell in card.children("deathrattle"):
            lines += enchantments.aftermath(spell, replace(fresh(), me=me, host=me))
    counting = 0
    for key, zones in _TRIGGER_ZONES.items():
        for trigger in card.children(key):
            counting += is_counted(trigger)
            if counting > 1:
                raise trigger.refusal("two triggers that count their firings")
            # A printed trigger is always its card's owner's.
            trigger.skip("persistentOwner")
            lines += enchantments.trigger(trigger, fresh(), "self", zones)
    return lines


def _leftovers(card: Node) -> Lines:
    """A note of the fields that Spellsource ignores too. Any other unread one stops the card."""
    notes = []
    for node, key in card.unread():
        owner = node.kind if node.has("class") else "" if node.path else card.text("type")
        if key not in INERT.get(owner, ()) and node.place(key) not in card.ignored:
            noun = "the attribute" if node.path == "attributes" else "the field"
            raise node.refusal(f"{noun} {key}{f' of {owner}' if owner else ''}", key)
        notes.append(node.place(key).path)
    return comment(f"Spellsource ignores {', '.join(notes)}.") if notes else []


def archetype(card: Node, work: Work, format: Format) -> Lines:
    if card.integer("fileFormatVersion", 1) > 1:
        raise card.refusal("a later file format", "fileFormatVersion")
    card.skip(*PRESENTATION)
    work.revokes = card.text("type") != "ENCHANTMENT" and any(
        it.get("class") == "RemoveEnchantmentSpell" and it.get("card") == work.id
        for it in card.descendants()
    )
    me = Who(
        "self",
        "actor" if card.text("type") in ("MINION", "WEAPON", "HERO") else "any",
        side="holder",
    )
    if any(card.has(key) for key, zones in _TRIGGER_ZONES.items() if zones):
        me = replace(me, sort="any")
    if card.text("type") == "ENCHANTMENT":
        me = Who("self.Host")
    context = Context(work, me, me)
    head = _head(card, context, work.id in format.starters)
    tags = _tags(card, context, format)
    body = [*_attributes(card, tags), *_rules(card, context)]
    if any(HIDDEN in line for line in (*body, *work.extras)):
        raise Untranslatable("a filter that speaks of the subject of an outer one")
    printed = [*printing.words(card), f"tags {' '.join(dict.fromkeys(tags))}"]
    name = work.library.identifiers[work.id]
    declaration = block(f"archetype {name} from {head}", _leftovers(card), printed, wrapped(body))
    return [*declaration, *work.extras]
