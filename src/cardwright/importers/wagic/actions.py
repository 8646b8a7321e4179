"""Effects that happen once, such as `destroy` or `draw:2`, as statements."""

import re
from collections.abc import Callable

from cardwright.importers.rules_text import Lines, block
from cardwright.importers.wagic import tokens
from cardwright.importers.wagic.amounts import amount, counter, negated, product
from cardwright.importers.wagic.changes import Alteration, add_flag, boost, words_in
from cardwright.importers.wagic.context import THIS_TURN, Context, Thing, atom, opponent_of, refuse
from cardwright.importers.wagic.costs import groups_of, symbol
from cardwright.importers.wagic.phrases import Phrase, shown
from cardwright.importers.wagic.selectors import select, zones_of
from cardwright.importers.wagic.triggers import skipped_step

Action = Callable[[Phrase, Context, str], Lines]

_ON_CARD = {
    "destroy": "destroy {it}",
    "bury": "bury {it}",
    "sacrifice": "sacrifice {it}",
    "reject": "discard {it}",
    "tap": "tap {it}",
    "untap": "untap {it}",
    "regenerate": "regenerate {it}",
    "fizzle": "counter {it}",
    "phaseout": "phase out {it}",
    "frozen": "freeze {it}",
    "bottomoflibrary": "put {it} into library_bottom",
    "removefromcombat": "remove {it} from combat",
    "ninjutsu": "sneak {it} into the attack",
    "copy": "become a copy of {it}",
    "rehook": "attach {me} to {it}",
    "newhook": "attach {me} to {it}",
    "retarget": "reattach {me} to {it}",
    "newtarget": "reattach {me} to {it}",
}
_ON_PLAYER = {
    "draw:": "draw {n} cards{whose}",
    "deplete:": "mill {n} cards{whose}",
    "discard:": "discard {n} cards at random{whose}",
    "lifeset:": "set life to {n}{whose}",
    "alterpoison:": "poison {player} by {n}",
    "turns:": "gain {player}.ExtraTurns {n}",
    "shuffle": "shuffle the library{whose}",
    "proliferate": "proliferate{whose}",
    "wingame": "win the game{whose}",
}
_DESTINATIONS = {
    "Hand": "return {} to hand",
    "Exile": "exile {}",
    "Graveyard": "put {} into graveyard",
    "Library": "put {} into library_top",
}
#: With the words that come before the card's name in its text.
_MAY_BE_OWN = {"sacrifice": "sacrifice", "counter(": "counter on"}
_FIZZLE_ZONES = {"hand": "hand", "exile": "exile", "librarytop": "library_top"}
_BLINKS = {"": "blink {}", "ueot": "blink {} until the end step", "forsrc": "imprison {}"}
_BLINKS["hand"] = "withhold {}"

#: A `foreach` multiplies their amounts. It repeats the others.
SCALABLE = {"damage:", "life:", "draw:", "deplete:", "discard:", "prevent:", "counter(", "token("}
SCALABLE |= {"add"}


def action(phrase: Phrase, context: Context, times: str = "1") -> Lines:
    name = phrase.head.name
    if name in _ON_CARD:
        subject = _card(phrase, context)
        words = {"it": subject.text, "me": context.me.text}
        return [_ON_CARD[name].format(**words)]
    if name in _ON_PLAYER:
        player = phrase.recipient(context, context.recipient)
        size = atom(product(amount(phrase.head.inner or "1", context), times))
        line = _ON_PLAYER[name].format(n=size, player=player, whose=_whose(player))
        return [] if size == "0" and name != "lifeset:" else [line]
    if name not in _OTHERS:
        refuse(f"effect {shown(phrase.head)}", phrase.head.text)
    return _OTHERS[name](phrase, context, times)


def _whose(player: str) -> str:
    return "" if player == "holder" else f" for {player}"


def _card(phrase: Phrase, context: Context) -> Thing:
    subject = context.subject
    if subject.sort == "player":
        refuse(f"{shown(phrase.head)} of a player", phrase.head.text)
    if subject.text == "bearer" and phrase.head.name in _MAY_BE_OWN:
        # Scripts leave it unsaid that an Aura or Equipment does these to itself.
        own = context.draft.says(f"{_MAY_BE_OWN[phrase.head.name]} {context.draft.card.name}")
        return context.me if own else subject
    return subject


def _damage(phrase: Phrase, context: Context, times: str) -> Lines:
    size = atom(product(amount(phrase.head.inner, context), times))
    victim = phrase.recipient(context, context.subject.text)
    return [] if size == "0" else [_dealing(context.me, size, victim)]


def _dealing(source: Thing, size: str, victim: str) -> str:
    return f"{'' if source.text == 'self' else f'have {source.text} '}deal {size} to {victim}"


def _prevent(phrase: Phrase, context: Context, times: str) -> Lines:
    size = atom(product(amount(phrase.head.inner, context), times))
    return [f"prevent {size} damage to {phrase.recipient(context, context.subject.text)}"]


def _life(phrase: Phrase, context: Context, times: str) -> Lines:
    size = product(amount(phrase.head.inner, context), times)
    return [_changing_life(size, phrase.recipient(context, context.recipient))]


def _changing_life(size: str, player: str) -> str:
    if size.startswith("-"):
        return f"lose {atom(negated(size))} life{_whose(player)}"
    return f"gain {atom(size)} life{_whose(player)}"


def _add(phrase: Phrase, context: Context, times: str) -> Lines:
    symbols = [symbol(group) for group in groups_of(phrase.head.inner)]
    if not symbols or any(not it or "/" in it or "X" in it for it in symbols):
        refuse("`add` of unusual mana", phrase.head.text)
    mana = "".join(filter(None, symbols))
    whose = _whose(phrase.recipient(context, context.recipient))
    return [f"add {'' if times == '1' else f'{atom(times)} of '}{mana}{whose}"]


def _counter(phrase: Phrase, context: Context, times: str) -> Lines:
    kind = counter(phrase.head.inner, context)
    card = _card(phrase, context).text
    size = product(kind.number, times)
    place = f"{card}.{kind.field}"
    if phrase.head.name == "removeallcounters(":
        size = f"-{place}"
    elif size.startswith("-"):
        size = f"-(smaller of {atom(negated(size))} and {place})"
    lines = []
    if (kind.power, kind.toughness) not in ((0, 0), (1, 1), (-1, -1)):
        # Only +1/+1 and -1/-1 counters change a creature by themselves.
        changes = boost(*(_scaled(it, size) for it in (kind.power, kind.toughness)))
        lines.append(f"give {' and '.join(changes)} to {card}")
    if kind.field == "MinusCounters" and size[0] != "-":
        return [f"blight {card} by {atom(size)}"]
    if size == f"-{place}":
        return [*lines, f"set {place} to 0"]
    return [*lines, f"lose {place} {size[1:]}" if size[0] == "-" else f"gain {place} {atom(size)}"]


def _scaled(each: int, size: str) -> str:
    return product(str(-each), size[1:]) if size[0] == "-" else product(str(each), size)


def destination(phrase: Phrase, context: Context) -> tuple[str, str]:
    zones = zones_of(phrase.head.inner, context)
    if len(zones) != 1 or zones[0][1] == "Stack":
        refuse("`moveto` an unusual zone", phrase.head.text)
    return zones[0]


def moved(context: Context) -> Thing:
    """An Aura's own `moveto` moves the Aura."""
    is_own = context.subject is context.aim and context.draft.is_a("aura")
    return context.me if is_own else context.subject


def _if_still_there(card: Thing, line: str) -> Lines:
    """A card that has changed zones since its ability was put on the stack is another object."""
    if card.text not in ("self", "event.subject") or not card.pile:
        return [line]
    return block(f"if {card.text}.zone == {card.pile.lower()}", line)


def _move(phrase: Phrase, context: Context, _times: str) -> Lines:
    card = _card(phrase, context.about(moved(context)))
    player, pile = destination(phrase, context)
    if pile != "Battlefield":
        return _if_still_there(card, _DESTINATIONS[pile].format(card.text))
    if not player or phrase.head.inner.startswith("owner"):
        player = f"{card.text}.owner"
    if card.pile == "Battlefield":
        return [f"gain control of {card.text}{_whose(player)}"]
    if card.pile:
        under = "" if player == "holder" else f" under {player}"
        return _if_still_there(card, f"put {card.text} onto the battlefield{under}")
    return [f"bring {card.text} under {player}"]


def _steal(phrase: Phrase, context: Context, _times: str) -> Lines:
    return [f"gain control of {_card(phrase, context).text}{THIS_TURN}"]


def _fizzle_to(phrase: Phrase, context: Context, _times: str) -> Lines:
    zone = _FIZZLE_ZONES.get(phrase.head.inner) or refuse("a broken script", phrase.head.text)
    return [f"counter {_card(phrase, context).text} into {zone}"]


def _blink(phrase: Phrase, context: Context, _times: str) -> Lines:
    if context.me.text != "self" and phrase.head.inner == "forsrc":
        refuse("`(blink)` for another card", phrase.head.text)
    how = "ueot" if phrase.has("ueot") else phrase.head.inner
    how = "hand" if (phrase.head.name, how) == ("hand(blink)", "forsrc") else how
    if phrase.head.name == "hand(blink)" and how != "hand":
        refuse("`hand(blink)` for a time", phrase.head.text)
    return [_BLINKS[how].format(_card(phrase, context).text)]


def _move_at_random(phrase: Phrase, context: Context, _times: str) -> Lines:
    origin, goal = phrase.take("from("), phrase.take("to(")
    if not origin or not goal:
        refuse("a broken script", "`moverandom` needs `from` and `to`")
    group = select(f"{phrase.head.inner}|{origin.inner}", context).group()
    name = context.name("picked")
    player, pile = zones_of(goal.inner, context)[0]
    entering = f"put {{}} onto the battlefield under {player or context.you}"
    return [f"let {name} = random {atom(group)}", _DESTINATIONS.get(pile, entering).format(name)]


def _flip(phrase: Phrase, context: Context, _times: str) -> Lines:
    card = context.lexicon.card(phrase.head.inner)
    if not card:
        refuse("unknown card", f"nothing defines {phrase.head.inner}")
    context.draft.needs.add(card.name)
    return [f"transform {_card(phrase, context).text} into {context.lexicon.archetypes[card.name]}"]


def _exchange_life(phrase: Phrase, context: Context, _times: str) -> Lines:
    if context.subject.sort != "player" and not phrase.has("opponent"):
        refuse("`exchangelife` with a card")
    return [f"exchange life with {phrase.recipient(context, context.subject.text)}"]


def _empty_pool(phrase: Phrase, context: Context, _times: str) -> Lines:
    if phrase.head.inner != "*":
        refuse("`removemana` of some mana", phrase.head.text)
    return [f"empty the pool of {phrase.recipient(context, context.recipient)}"]


_DYNAMIC = re.compile(
    r" *(source|mytgt|myself|myfoe)? *(power|toughness|manacost|colors|charge|age|oneonecounters"
    r"|thatmuch) *(strike|draw|lifeloss|lifegain|pumppow|pumptough|pumpboth|deplete|countersoneone)"
    r" *(eachother|itself|targetcontroller|targetopponent|tosrc|srccontroller|srcopponent)? *"
)
_DYNAMIC_AMOUNTS = {
    "charge": "counter{0/0.1.charge}",
    "age": "counter{0/0.1.age}",
    "oneonecounters": "counter{1/1}",
}


def _dynamic(phrase: Phrase, context: Context, _times: str) -> Lines:
    """`dynamicability<![whose] amount effect [recipient]!>` reads its amount from a card."""
    found = _DYNAMIC.fullmatch(phrase.head.inner) or refuse("a broken script", phrase.head.text)
    whose, measure, effect, who = found.groups()
    me, subject = context.me, context.subject
    if who == "eachother" and (measure, effect) == ("power", "strike"):
        return [f"have {me.text} fight {subject.text}"]
    of_subject = whose == "mytgt" or who == "itself" or (measure == "manacost" and not whose)
    source = subject if of_subject else me
    if measure != "thatmuch" and source.sort == "player":
        refuse("`dynamicability` of a player", phrase.head.text)
    size = atom(amount(_DYNAMIC_AMOUNTS.get(measure, measure), context.measuring(source)))
    players = {
        "targetcontroller": subject.player,
        "targetopponent": opponent_of(subject.player),
        "srccontroller": context.you,
        "srcopponent": context.opponent,
        "myself": context.you,
        "myfoe": context.opponent,
    }
    named = players.get(who or whose)
    to = me if who == "tosrc" else Thing(named, "player") if named else subject
    if effect.startswith("pump"):
        sizes = ("0" if effect == "pumptough" else size, "0" if effect == "pumppow" else size)
        return [f"give {' and '.join(boost(*sizes))} to {to.text}{THIS_TURN}"]
    return [
        {
            "strike": _dealing(source, size, to.text),
            "draw": f"draw {size} cards{_whose(to.player)}",
            "deplete": f"mill {size} cards{_whose(to.player)}",
            "lifegain": _changing_life(size, to.player),
            "lifeloss": _changing_life(f"-{size}", to.player),
            "countersoneone": f"gain {to.text}.PlusCounters {size}",
        }[effect]
    ]


def _cast(phrase: Phrase, context: Context, _times: str) -> Lines:
    card, how = _card(phrase, context), set(phrase.head.inner.split())
    if how == {"copied", "noevent"} and card.pile == "Stack":
        return [f"copy {card.text} onto the stack{_whose(context.you)}"]
    if not how <= {"restricted", "normal"} or card.pile in ("Stack", "Battlefield"):
        refuse("`castcard` of a copy or a named card", phrase.head.text)
    return [f"cast {card.text} for free{'' if context.you == 'holder' else f' by {context.you}'}"]


def _clone(phrase: Phrase, context: Context, _times: str) -> Lines:
    whose = _whose(phrase.recipient(context, context.you))
    line = f"create a copy of {_card(phrase, context).text}{whose}"
    extra = phrase.take("with(")
    if not extra:
        return [line]
    gained, made = Alteration(), context.name("made")
    for flag in words_in(extra.inner):
        add_flag(gained, flag)
    return [
        f"{line} as {made}",
        *(f"give {it} to {made}" for it in gained.changes + gained.effects),
    ]


def _alter_turn(phrase: Phrase, context: Context, _times: str) -> Lines:
    if re.fullmatch(r"add,combatphases(withmain)?,controller,after<\w+>", phrase.head.inner):
        return ["gain ExtraCombats 1"]
    head = skipped_step(phrase.head, context)
    return block(f"give to {head.subject}", block(f"before {head.event} of self once", "cancel"))


def _nothing(_phrase: Phrase, _context: Context, _times: str) -> Lines:
    return []


_OTHERS: dict[str, Action] = {
    "damage:": _damage,
    "prevent:": _prevent,
    "life:": _life,
    "add": _add,
    "counter(": _counter,
    "removeallcounters(": _counter,
    "token(": tokens.create,
    "livingweapontoken(": tokens.create,
    "moveto(": _move,
    "steal": _steal,
    "fizzleto(": _fizzle_to,
    "(blink)": _blink,
    "hand(blink)": _blink,
    "moverandom(": _move_at_random,
    "flip(": _flip,
    "clone": _clone,
    "nextphasealter(": _alter_turn,
    "castcard(": _cast,
    "exchangelife": _exchange_life,
    "removemana(": _empty_pool,
    "dynamicability<!": _dynamic,
    "donothing": _nothing,
    # It only tells Wagic's AI when to stop.
    "maxlevel:": _nothing,
}
