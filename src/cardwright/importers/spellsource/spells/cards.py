"""Spells that move and make cards, and cast other cards' effects."""

from dataclasses import replace

from cardwright.importers.rules_text import Lines, block
from cardwright.importers.spellsource.casting import (
    SPELLS,
    SUB_SPELLS,
    at_random,
    cast,
    cast_all,
    each,
    each_card,
    one_of,
    producing,
    statements,
)
from cardwright.importers.spellsource.context import Context, Who
from cardwright.importers.spellsource.expressions import (
    fill,
    filtered,
    has_pool,
    holds,
    narrowed,
    number,
    pile,
    pool,
)
from cardwright.importers.spellsource.nodes import Node
from cardwright.importers.spellsource.phrases import atom, branch, repeated, where
from cardwright.importers.spellsource.references import single

SPELLS.add(
    {
        "DiscardCardsFromDeckSpell": "repeat {value=0}\n  discard first of {us}.Deck",
        "SortDeckByManaCostSpell": "sort the deck of {us}",
        "ChooseAndReshuffleSpell": "repeat {value=1}\n  reshuffle a card{for}",
        "CopyLastRoastedCardSpell": (
            "add a copy of (last of ({us}.Graveyard where RoastedOnTurn == turn)) to hand{for}"
        ),
        "ReceiveOpponentsCastSpellsSpell": (
            "for each spell in Spell in {them}.Graveyard where PlayedOnTurn == {them}.LastTurn\n"
            "  add spell.kind to hand{for}"
        ),
        "VolatileWisdomSpell": "swap the ends of the hands",
        "VohkrovanisSpell": "redeal {value=30} of (each legal in catalogue){for}",
        "SoulscreamSpell": "recall a dead unit{for}",
        "BaulPocuseSpell": "salvage {value=3} roasted cards{for}",
    },
    statements,
)
_LOCATIONS = {
    "HAND": "receive {target}{for}",
    "DECK": "shuffle in {target}{for}",
    "SET_ASIDE_ZONE": "move {target} to {us}.SetAside",
}


def _added(card: Who, node: Node, context: Context) -> Lines:
    what = card.kind if card.sort in ("kind", "actor") else f"a copy of {card}"
    return producing(f"add {what} to hand{context.for_player}", "card", node, context)


@SPELLS("ReceiveCardSpell", "ReceiveLastCardSpell")
def _receive(node: Node, context: Context) -> Lines:
    count = number(node, "value", context, "1")

    def add(card: Who) -> Lines:
        return _added(card, node, context)

    if has_pool(node):
        cards = pool(node, context)
        if node.kind == "ReceiveLastCardSpell":
            return each(replace(cards, text=f"bottom {atom(count)} of {cards}"), context, add)
        return each(cards if count == "-1" else at_random(cards, count), context, add)
    listed = context.cards(node)
    if len(listed) > 1 and node.flag("randomTarget"):
        return each(at_random(one_of(listed, node), count), context, add)
    if listed:
        count = "1" if node.flag("randomTarget") else count
        return [line for card in listed for line in repeated(count, add(card))]
    return producing(fill("take back {target}{for}", node, context), "card", node, context)


@SPELLS("CopyCardSpell", "PutCopyInHandSpell")
def _copy(node: Node, context: Context) -> Lines:
    count = number(node, "value" if node.kind == "CopyCardSpell" else "howMany", context, "1")
    if context.target:
        node.ignore("cardSource", "cardFilter")
        return repeated(count, _added(context.target, node, context))
    if not node.has("cardSource"):
        raise node.refusal("an effect with no target", detail=node.kind)
    card = at_random(pool(node, context))
    return repeated(count, each(card, context, lambda it: _added(it, node, context)))


@SPELLS("DrawCardSpell", "FromDeckToHandSpell")
def _draw(node: Node, context: Context) -> Lines:
    count = number(node, "value", context, "1")
    if node.kind == "DrawCardSpell" and not node.has("cardFilter"):
        if not node.has("spell"):
            return [f"draw {atom(count)}{context.for_player}"]
        return repeated(count, producing(f"draw a card{context.for_player}", "card", node, context))

    def draw(card: Who) -> Lines:
        return producing(f"draw out {card}", "card", node, context)

    cards, who = narrowed(pile("Deck", context), node, "cardFilter", context), context.target
    if node.flag("exclusive"):
        others = each(at_random(replace(cards, text=f"distinct {cards}"), count), context, draw)
    else:
        others = repeated(count, draw(at_random(cards)))
    if not who or who.sort not in ("card", "any"):
        return others
    return branch(f"{who} in {context.player}.Deck", draw(who), others)


@SPELLS("DrawCardUntilConditionSpell")
def _draw_until(node: Node, context: Context) -> Lines:
    card = context.name("drawn")
    done = holds(node, "condition", context.at(Who(card, "card")))
    stop = branch(f"not {card} or {atom(done)}", ["stop repeating"])
    head = f"repeat {number(node, 'value', context, '1')}"
    return block(head, f"draw a card{context.for_player} as {card}", stop)


@SPELLS("DrawCardFromGraveyardSpell")
def _from_graveyard(node: Node, context: Context) -> Lines:
    cards = pool(node, context, Who(f"distinct {context.player}.spent_cards", plural=True))
    chosen = at_random(cards, number(node, "value", context, "1"))
    return each(chosen, context, lambda it: [f"exhume {it}{context.for_player}"])


@SPELLS("DiscardSpell")
def _discard(node: Node, context: Context) -> Lines:
    def discard(card: Who) -> Lines:
        # What a discarded card's spell could use of it is gone, so Spellsource casts none.
        node.ignore("spell")
        return [f"discard {card}"]

    cards, count = pool(node, context, pile("Hand", context)), number(node, "value", context, "1")
    others = each(cards if count == "-1" else at_random(cards, count), context, discard)
    who = context.target
    if not who or who.sort not in ("card", "any"):
        return others
    return branch(f"{who} in {context.player}.Hand", discard(who), others)


@SPELLS("RoastSpell")
def _roast(node: Node, context: Context) -> Lines:
    count = number(node, "value", context, "1")
    if node.has("cardFilter"):
        card = at_random(narrowed(pile("Deck", context), node, "cardFilter", context))
        return repeated(count, [f"discard {card}"])
    if node.has("target"):
        return [f"discard {context.subject(node)}"]
    return [f"roast {atom(count)}{context.for_player}"]


@SPELLS("RemoveCardSpell")
def _remove(node: Node, context: Context) -> Lines:
    if not (card := context.target):
        return []
    first = cast_all(node.children("spell"), replace(context, output=card))
    return [*([f"move {card} to {card}.holder.SetAside"] if first else []), *first, f"scrap {card}"]


@SPELLS("ShuffleToDeckSpell", "ShuffleMinionToDeckSpell", "ShuffleOriginalToDeckSpell")
def _shuffle(node: Node, context: Context) -> Lines:
    # It only hides the card from a class of trigger that has no translation.
    node.skip("exclusive")

    def plant(card: Who) -> Lines:
        line = f"plant {card.kind}" if card.sort in ("kind", "actor") else f"plant a copy of {card}"
        if node.kind == "ShuffleOriginalToDeckSpell" and card.sort != "kind":
            line = f"bury in the deck {card}"
        return producing(line + context.for_player, "card", node, context, "spell")

    lines = repeated(number(node, "howMany", context, "1"), each_card(node, context, plant))
    if node.kind == "ShuffleMinionToDeckSpell":
        return [f"dismiss {context.subject(node)}", *lines]
    return lines


@SPELLS("PutDeckTopSpell", "PutOnBottomOfDeckSpell")
def _stack(node: Node, context: Context) -> Lines:
    depth = number(node, "secondaryValue", context) if "Top" in node.kind else "deck_limit"
    place = f"{'' if depth == '0' else f' at {atom(depth)}'}{context.for_player}"
    copies = number(node, "howMany", context, "1")

    def stack(card: Who) -> Lines:
        what = card.kind if card.sort in ("kind", "actor") else f"a copy of {card}"
        return repeated(copies, [f"stack {what}{place}"])

    return each_card(node, context, stack)


@SPELLS("ReplaceCardsSpell", "TransformInHandSpell")
def _replace(node: Node, context: Context) -> Lines:
    who = context.subject(node)
    afresh = "" if node.kind == "ReplaceCardsSpell" or node.flag("exclusive", True) else " afresh"

    def replaced(card: Who) -> Lines:
        then = cast_all(node.children(*SUB_SPELLS), replace(context, output=who))
        return [f"replace {who} with {card.kind}{afresh}", *then]

    if node.has("secondaryTarget"):
        return each(single(node, "secondaryTarget", context), context, replaced)
    return each_card(node, context, replaced, "1")


@SPELLS("StealCardSpell")
def _steal(node: Node, context: Context) -> Lines:
    return statements(node.choice("cardLocation", _LOCATIONS), node, context)


@SPELLS("SwapCardsSpell")
def _swap(node: Node, context: Context) -> Lines:
    other = "{secondary}" if node.has("secondaryTarget") else "{me}"
    return statements(f"exchange {{target}} with {other}", node, context)


@SPELLS("SwapCardsInHandAndDeckSpell")
def _swap_some(node: Node, context: Context) -> Lines:
    filters = node.children("cardFilters")
    if len(filters) != 2:
        raise node.refusal("a malformed field", "cardFilters", "expected two filters")
    held, stacked = (
        at_random(filtered(pile(name, context), it, context))
        for name, it in zip(("Hand", "Deck"), filters, strict=True)
    )
    return repeated(number(node, "value", context, "1"), [f"exchange {held} with {stacked}"])


@SPELLS("RevealCardSpell")
def _reveal(node: Node, context: Context) -> Lines:
    def reveal(card: Who) -> Lines:
        line = f"present {card}{context.for_player}" if card.sort == "kind" else f"show {card}"
        return [line, *cast_all(node.children("spell"), replace(context, output=card))]

    return each_card(node, context, reveal, "1")


@SPELLS("JoustSpell")
def _joust(node: Node, context: Context) -> Lines:
    ours, won = context.name("ours"), context.name("won")
    mine, theirs = (
        at_random(narrowed(pile("Deck", context.by(it)), node, "cardFilter", context))
        for it in (context.player, context.opponent)
    )
    card = Who(ours, "card", side=context.player)
    shown = replace(context, output=card)
    prize = (
        cast(node.child("spell2"), shown)
        if node.has("spell2")
        else cast_all(node.children("spell"), context.at(card))
    )
    node.ignore("spell")
    outcome = branch(won, prize, branch(ours, cast_all(node.children("spell1"), shown)))
    return [f"let {ours} = {mine.text}", f"joust with {ours} against {theirs} as {won}", *outcome]


@SPELLS("ChangeSignatureSpell")
def _sign(node: Node, context: Context) -> Lines:
    return each_card(node, context, lambda it: [f"sign with {it.kind}{context.for_player}"], "1")


def _borrowed(id: str, node: Node, context: Context) -> Lines:
    """Another card's effect, written out, since it is cast with this one as its source."""
    work = context.work
    if work.library.type_of(id) != "SPELL":
        return []
    card = work.library.cards[id]
    recast = f"reenact {work.library.identifiers[id]} on {context.target or 'none'}"
    if id in (work.id, *work.borrowing):
        return [recast + context.for_player]
    other = Node(card.fields, card.file)
    if not other.has("spell"):
        return []
    if other.has("secret") or other.has("quest"):
        return [f"reenact {work.library.identifiers[id]} on none{context.for_player}"]
    work.borrowing.append(id)
    aim = None if other.text("targetSelection", "NONE") == "NONE" else context.target
    lines = cast(other.child("spell").given(filter=None), context.at(aim))
    work.borrowing.pop()
    return lines


@SPELLS("CastCardsSpell")
def _cast_card(node: Node, context: Context) -> Lines:
    cards = (
        [single(node, "secondaryTarget", context)]
        if node.has("secondaryTarget")
        else context.cards(node)
    )
    if not cards:
        return []
    card = cards[0]
    if node.flag("exclusive") or not card.among:
        return [f"reenact {card.kind} on {context.target or 'none'}{context.for_player}"]
    lines: Lines = []
    for id in reversed(card.among):
        test = f"{card} == {context.card(node, 'card', id)}" if len(card.among) > 1 else "yes"
        lines = branch(test, _borrowed(id, node, context), lines)
    return lines


@SPELLS("PlayCardsRandomlySpell", "CastRandomSpellSpell", "RandomCardTargetSpell")
def _replay(node: Node, context: Context) -> Lines:
    def replay(card: Who) -> Lines:
        lines = [f"replay {card.kind}{context.for_player}"]
        if node.kind == "CastRandomSpellSpell":
            needed = "yes" if node.flag("exclusive") else f"{context.me} is at_large"
            return branch(needed, [*lines, "clear the dead"])
        if card.sort == "kind":
            return lines
        then = cast_all(node.children("spell"), replace(context, output=card))
        lines += branch(f"{card} not in {card}.holder.Graveyard", then)
        return branch(f"{card} != {context.me}.card", lines)

    if node.kind == "PlayCardsRandomlySpell":
        node.skip("value")
        return each_card(node, context, replay, "unlimited")
    return each_card(node, context, replay)


@SPELLS("PlayLastCardsRandomlySpell")
def _replay_last(node: Node, context: Context) -> Lines:
    played = atom(where(f"{context.player}.Graveyard", "PlayedOnTurn > 0"))
    cards = Who(f"bottom {fill('{value=5}', node, context)} of {played}", "card", plural=True)
    return each(
        at_random(cards, "unlimited"), context, lambda it: [f"replay {it.kind}{context.for_player}"]
    )


@SPELLS("PutRandomSecretIntoPlaySpell")
def _secrets(node: Node, context: Context) -> Lines:
    cards = pool(node, context, pile("Deck", context))
    fitting = where(
        cards.text, f"it is Secret and no copies like it among {context.player}.Secrets"
    )
    card = at_random(replace(cards, text=fitting))
    verb = "pledge" if cards.sort == "kind" else "smuggle"
    return repeated(number(node, "howMany", context, "1"), [f"{verb} {card}{context.for_player}"])
