"""Triggers: the event that each class listens for, and the counting of its firings."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from cardwright.importers.rules_text import Lines, block
from cardwright.importers.spellsource import attributes
from cardwright.importers.spellsource.conditions import entity_type, of_race, of_type
from cardwright.importers.spellsource.context import NOBODY, Context, Heard, Who
from cardwright.importers.spellsource.expressions import holds
from cardwright.importers.spellsource.nodes import Node
from cardwright.importers.spellsource.phrases import all_of, any_of, branch

Body = Callable[[Context], Lines]


@dataclass(frozen=True)
class Listening:
    """An event of the pack, as Spellsource sees it."""

    event: str
    source: Who = NOBODY
    target: Who = NOBODY
    #: Whose event it is, for `sourcePlayer` and `targetPlayer`. Nobody passes any test of these.
    by: Who = NOBODY
    to: Who = NOBODY
    #: What `cardType`, `race` and `requiredAttribute` ask about.
    about: Who | None = None
    amount: str = ""
    tests: tuple[str, ...] = ()

    def only(self, *tests: str) -> "Listening":
        return replace(self, tests=(*self.tests, *tests))


ACTOR, CARD = Who("event.subject", "actor"), Who("event.subject", "card")
PLAYER = Who("event.subject", "player")
CAUSE, OWNER = Who("event.source"), Who("event.subject.holder", "player")
AMOUNT = "event.amount"


def _of_actor(event: str, source: Who = CAUSE, amount: str = "") -> Listening:
    return Listening(event, source, ACTOR, CAUSE, ACTOR, ACTOR, amount)


def _of_card(event: str, by: Who = NOBODY) -> Listening:
    return Listening(event, OWNER, CARD, by, CARD, CARD)


def _of_arrival(event: str) -> Listening:
    card = Who("event.card", "card")
    return Listening(event, PLAYER, card, NOBODY, PLAYER, card)


def _of_attack(event: str, amount: str) -> Listening:
    defender = Who("event.defender", "actor")
    return Listening(event, ACTOR, defender, ACTOR, defender, defender, amount)


def _of_spell(event: str) -> Listening:
    aim = Who("event.target", "actor", unsure=True)
    return Listening(event, CARD, aim, CARD, aim, CARD)


_DAMAGE = _of_actor("after Damaged", amount=AMOUNT)
_THREAT = _of_actor("before Threatened", amount=AMOUNT).only("event.type != Splash")
_PLAYED = "event.source is BeingPlayed Minion"
_POWER = _of_card("after PowerUsed")
_DEATH = Listening("after Died", ACTOR, ACTOR, ACTOR, ACTOR, ACTOR)
_ATTACK_AIMED = _of_actor("after AttackDeclared", Who("event.source", "actor"))
_AIMED = _of_actor("after Aimed")
TRIGGERS = {
    "TurnStartTrigger": Listening("after TurnStarted", by=PLAYER, to=PLAYER),
    "TurnEndTrigger": Listening("after TurnEnded", PLAYER, PLAYER, PLAYER, PLAYER),
    "GameStartTrigger": Listening("after GameStarted", PLAYER, to=PLAYER),
    "WillEndSequenceTrigger": Listening("after SequenceEnding", by=PLAYER, to=PLAYER),
    "BoardChangedTrigger": Listening("after BoardChanged"),
    "DamageReceivedTrigger": _DAMAGE,
    "DamageCausedTrigger": replace(_DAMAGE, about=CAUSE),
    "NonFatigueDamageCausedTrigger": _DAMAGE.only("event.type != Exhaustion"),
    "NonDrainDamageReceivedTrigger": _DAMAGE.only("event.type != Draining"),
    "PreDamageTrigger": _THREAT,
    "PreDeflectDamageTrigger": _THREAT.only("event.type == Deflected"),
    "FatalDamageTrigger": _THREAT.only(
        "event.amount >= event.subject.Health + event.subject.Armor"
    ),
    "DrainTrigger": _of_actor("after Drained", amount=AMOUNT),
    "HealingTrigger": _of_actor("after Healed", OWNER, AMOUNT),
    "ExcessHealingTrigger": _of_actor("after Overhealed", amount=AMOUNT),
    "MaxHpIncreasedTrigger": replace(
        _of_actor("after Toughened", OWNER, AMOUNT), target=Who("event.subject")
    ),
    "ArmorChangedTrigger": replace(_DEATH, event="after ArmorGained", amount=AMOUNT),
    "FatigueTrigger": Listening(
        "after Fatigued", PLAYER, Who("event.subject.hero", "actor"), to=PLAYER, amount=AMOUNT
    ),
    "PhysicalAttackTrigger": _of_attack("after Attacking", "event.subject.Attack"),
    "AfterPhysicalAttackTrigger": _of_attack("after Attacked", "event.defender.LastHit"),
    "SupremacyTrigger": _of_attack("after Attacked", "event.defender.LastHit").only(
        "event.defender is Minion"
    ),
    "SpellCastedTrigger": _of_spell("before Cast"),
    "AfterSpellCastedTrigger": _of_spell("after Cast"),
    "SecretPlayedTrigger": _of_card("after Cast", CARD).only("event.subject is Secret"),
    "SecretRevealedTrigger": _of_card("after SecretRevealed", CARD),
    "CardPlayedTrigger": _of_card("after Played"),
    "AfterCardPlayedTrigger": Listening("after Finished", CARD, by=CARD, about=CARD),
    "InvokedTrigger": replace(_of_card("after Invoked", CARD), amount=AMOUNT),
    "InspireTrigger": _POWER,
    "HeroPowerUsedTrigger": _POWER,
    "BeforeMinionSummonedTrigger": _of_actor("after Arrived"),
    "MinionSummonedTrigger": _of_actor("after Summoned"),
    "AfterMinionSummonedTrigger": _of_actor("after Landed"),
    "BeforeMinionPlayedTrigger": _of_actor("after Arrived").only(_PLAYED),
    "MinionPlayedTrigger": _of_actor("after Summoned").only(_PLAYED),
    "AfterMinionPlayedTrigger": _of_actor("after Landed").only(_PLAYED),
    "BattlecryResolvedTrigger": _of_actor("after Summoned").only(
        _PLAYED, "event.subject is Opened"
    ),
    "MinionDeathTrigger": _DEATH.only("event.subject is Minion", "event.subject is not Permanent"),
    "WeaponDestroyedTrigger": replace(_DEATH, source=OWNER, by=NOBODY).only(
        "event.subject is Weapon", "event.subject.holder == {host}.holder"
    ),
    "WeaponEquippedTrigger": replace(_of_actor("after Equipped"), by=ACTOR),
    "CardDrawnTrigger": _of_arrival("after Drew"),
    "QuickDrawTrigger": _of_arrival("after Drew").only("event.subject is not StartingTurn"),
    "CardReceivedTrigger": _of_arrival("after Received"),
    "DiscoverTrigger": replace(_of_arrival("after Discovered"), target=Who("event.card", "kind")),
    "RoastTrigger": _of_card("before Burned"),
    "DiscardTrigger": _of_card("before Discarded"),
    "ShuffledTrigger": _of_card("after Shuffled", CAUSE),
    "CardAddedToDeckTrigger": _of_card("after AddedToDeck", CARD),
    "ReturnToHandTrigger": _of_actor("after Returned", OWNER),
    "SilenceTrigger": Listening("after Silenced", OWNER, ACTOR, to=CAUSE),
    "LoseDeflectTrigger": _of_actor("after DeflectLost"),
    "LoseDivineShieldTrigger": _of_actor("after ShieldLost"),
    "LoseStealthTrigger": _of_actor("after StealthLost"),
    "EnrageChangedTrigger": _of_actor("after EnrageChanged").only("event.subject == {host}"),
}
_ACTIONS = {
    "PHYSICAL_ATTACK": [_ATTACK_AIMED],
    "SPELL": [_AIMED.only("event.source is Spell")],
    "HERO_POWER": [_AIMED.only("event.source is HeroPower")],
    "": [_ATTACK_AIMED, _AIMED],
}
#: Which of the event's entities each asks about, and whether it must be the host.
_HOST_TESTS = {
    "IGNORE_OTHER_SOURCES": ("source", True),
    "IGNORE_OTHER_TARGETS": ("target", True),
    "IGNORE_AS_SOURCE": ("source", False),
    "IGNORE_AS_TARGET": ("target", False),
    "IGNORE_AS_SOURCE_CARD": ("source", False),
    "IGNORE_AS_TARGET_CARD": ("target", False),
    "IGNORE_OTHER_TARGET_CARDS": ("target", True),
}


def _rows(node: Node) -> list[Listening]:
    if node.kind == "TargetAcquisitionTrigger":
        return node.choice("actionType", _ACTIONS, "")
    if node.kind not in TRIGGERS:
        raise node.refusal(f"the trigger {node.kind}", "class")
    return [TRIGGERS[node.kind]]


def _whose(node: Node, key: str, who: Who, context: Context) -> str:
    if node.text(key, "BOTH") == "BOTH" or who is NOBODY:
        return "yes"
    player = context.side(node, key, owner=context.host).replace("self.holder", "holder")
    side = {"holder": "friendly", "opponent": "enemy"}.get(player)
    if who.sort == "player":
        return f"{who} == {player}"
    test = f"{who} is {side}" if side else f"{who}.holder == {player}"
    return any_of([f"{who} == none", test]) if who.unsure else test


def _host_test(node: Node, row: Listening, context: Context) -> str:
    host = context.host
    if node.kind == "SupremacyTrigger":
        node.skip("hostTargetType")
        return f"event.subject == {host}.fighter"
    if not node.has("hostTargetType"):
        return "yes"
    which, same = node.choice("hostTargetType", _HOST_TESTS)
    who = row.source if which == "source" else row.target
    if who is NOBODY or who.sort == "kind":
        return "no" if same else "yes"
    card = ".card" if "_CARD" in node.text("hostTargetType") else ""
    return f"{who} {'==' if same else '!='} {host}{card}"


def _tests(node: Node, row: Listening, context: Context) -> list[str]:
    tests = [it.format(host=context.host) for it in row.tests]
    tests += [
        _whose(node, "targetPlayer", row.to, context),
        _whose(node, "sourcePlayer", row.by, context),
    ]
    tests.append(_host_test(node, row, context))
    for key, who in (("sourceEntityType", row.source), ("targetEntityType", row.target)):
        if node.has(key):
            test = entity_type(node, key, who)
            tests.append("no" if who is NOBODY else test)
    if row.about:
        tests += [of_type(node, row.about), of_race(node, row.about, context)]
        if node.has("requiredAttribute"):
            tests.append(attributes.has(node, row.about, "requiredAttribute"))
    return tests


def _heading(event: str, tests: list[str]) -> str:
    """Tests of the event's subject and source read better as `of` and `by`."""
    rest = [it for it in dict.fromkeys(tests) if it != "yes"]
    for word, who in (("of", "event.subject"), ("by", "event.source")):
        same = [it for it in rest if re.fullmatch(rf"{who} == (self|holder|opponent)", it)]
        kinds = [
            it for it in rest if re.fullmatch(rf"{who} is (?!not )[\w ]+", it) and " or " not in it
        ]
        if same:
            event += f" {word} {same[0].split()[-1]}"
        elif kinds:
            words = [word for it in kinds for word in it.split()[2:]]
            words.sort(key=lambda it: it not in ("friendly", "enemy"))
            event += f" {word} any {' '.join(dict.fromkeys(words))}"
        rest = [it for it in rest if it not in (same[:1] or kinds)]
    return f"{event} if {all_of(rest)}" if rest else event


def listener(node: Node, context: Context, body: Body, where: str = "") -> Lines:
    """One rule for each event that a trigger hears. `body` writes what it does."""
    lines: Lines = []
    for row in _rows(node):
        heard = Heard(row.source, row.target, row.amount, row.event)
        inner = replace(
            context,
            heard=heard,
            target=None,
            cast_on=None,
            aimed=None,
            output=None,
            spell_value="0",
        )
        # A trigger's conditions are asked with the event's source for their own.
        me = context.host if row.source is NOBODY else row.source
        asked = replace(inner, me=me, target=row.target)
        tests = [*_tests(node, row, inner), holds(node, "queueCondition", asked)]
        fires = holds(node, "fireCondition", asked)
        if node.kind == "SupremacyTrigger":
            fires = "event.defender is destroyed"
        statements = branch(fires, body(inner)) or ["do nothing"]
        lines += block(f"{_heading(row.event, tests)}{where}", statements)
    return lines


def is_counted(enchantment: Node) -> bool:
    most, least = enchantment.integer("maxFires", 1), enchantment.integer("countUntilCast", 1)
    return most > 1 or least > 1 or enchantment.has("maxFiresPerSequence")


def counted(enchantment: Node, keeper: str, context: Context, effect: Lines) -> Lines:
    """An effect, held to the numbers of firings that its enchantment allows."""
    by_value = enchantment.flag("countByValue") and context.heard and context.heard.amount
    if not is_counted(enchantment):
        return ["expire", *effect] if enchantment.has("maxFires") else effect
    lines = [f"tally {keeper} by {by_value}" if by_value else f"tally {keeper}"]
    if enchantment.has("maxFires"):
        lines += branch(f"{keeper}.Fires >= {enchantment.integer('maxFires')}", ["expire"])
    due = []
    if (least := enchantment.integer("countUntilCast", 1)) > 1:
        due.append(f"{keeper}.Fires >= {least}")
    if enchantment.has("maxFiresPerSequence"):
        due.append(f"{keeper}.SequenceFires <= {enchantment.integer('maxFiresPerSequence')}")
    return [*lines, *branch(all_of(due), effect)]
