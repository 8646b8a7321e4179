"""`token(name,types,P/T,colours and flags)*N` and `token(id)`."""

import re

from cardwright.importers.rules_text import Lines, block
from cardwright.importers.wagic.amounts import amount, is_constant, product
from cardwright.importers.wagic.changes import Alteration, add_flag, type_tags, words_in
from cardwright.importers.wagic.context import Context, atom, refuse
from cardwright.importers.wagic.phrases import Phrase
from cardwright.importers.wagic.terms import COLORS
from cardwright.importers.wagic.words import split_outside_brackets


def printed(alteration: Alteration, tags: list[str]) -> Lines:
    """The lines of an archetype that has these from the start."""
    tags = [*tags, *(it for it in alteration.changes if " " not in it)]
    lines = [f"tags {' '.join(dict.fromkeys(tags))}"] if tags else []
    lines += [f"has {' '.join(dict.fromkeys(alteration.effects))}"] if alteration.effects else []
    for change in (it for it in alteration.changes if " " in it):
        lines.append(f"modify {change}{' anywhere' if change.startswith(('every', 'no ')) else ''}")
    return lines


def create(phrase: Phrase, context: Context, times: str) -> Lines:
    head = phrase.head
    if head.tail[:1] not in ("", "*"):
        refuse("a broken script", head.text)
    count = product(amount(head.tail[1:] or "1", context), times)
    player = phrase.recipient(context, context.you)
    made = context.name("made")
    parameters = split_outside_brackets(head.inner)
    after: Lines = []
    if len(parameters) == 1:
        archetype = _defined(parameters[0], context)
    elif len(parameters) > 2:
        archetype, after = _described(parameters, made, context)
    else:
        refuse("a broken script", head.text)
    if archetype not in context.draft.tokens:
        context.draft.tokens.append(archetype)
    if head.name == "livingweapontoken(":
        after.append(f"attach {context.me.text} to {made}")
    whose = "" if player == "holder" else f" for {player}"
    if not after:
        return [f"create {'' if count == '1' else f'{atom(count)} of '}{archetype}{whose}"]
    lines = [f"create {archetype}{whose} as {made}", *after]
    return lines if count == "1" else block(f"repeat {count}", lines)


def _defined(text: str, context: Context) -> str:
    lexicon = context.lexicon
    is_id = re.fullmatch(r"-?\d{1,10}", text)
    card = lexicon.sets.by_id.get(int(text)) if is_id else lexicon.card(text)
    if not card:
        refuse("unknown card", f"nothing defines the token {text}")
    context.draft.needs.add(card.name)
    return lexicon.archetypes[card.name]


def _described(parameters: list[str], made: str, context: Context) -> tuple[str, Lines]:
    name, types, size, *rest = parameters
    sizes = split_outside_brackets(size, "/")
    if len(sizes) != 2 or not name:
        refuse("a broken script", f"`{size}` is no power and toughness")
    after: Lines = []
    if not all(map(is_constant, sizes)):
        power, toughness = (atom(amount(it, context)) for it in sizes)
        after.append(f"give Power = {power} and Toughness = {toughness} to {made}")
        sizes = ["0", "0"]
    colors, flags = [], Alteration()
    for word in words_in(" ".join(rest)):
        if word in COLORS:
            colors.append(COLORS[word])
        elif word == "battleready":
            after.append(f"send {made} into the attack")
        elif word not in ("colorless", "artifact"):
            add_flag(flags, word)
    tags = type_tags(types, context)
    template = "Token"
    if "Creature" in tags:
        template = f"CreatureToken(power {int(sizes[0])}, toughness {int(sizes[1])})"
    lines = printed(flags, [*colors, *(tag for tag in tags if tag != "Creature")])
    token = context.lexicon.token(name.title(), template, lines, context.draft.card.place)
    context.draft.needs.add(token.key)
    return token.key.removeprefix("token "), after
