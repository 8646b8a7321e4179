"""One of Wagic's cards, as an archetype."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from cardwright.importers.outcome import Untranslatable
from cardwright.importers.rules_text import Lines, block, printed_text, quoted
from cardwright.importers.wagic import casting, choices, standing
from cardwright.importers.wagic.changes import Alteration, add_flag, type_tags
from cardwright.importers.wagic.context import THIS_TURN, Context, Draft, Thing, refuse
from cardwright.importers.wagic.costs import cost_of
from cardwright.importers.wagic.hard_coded import written_here
from cardwright.importers.wagic.idioms import FLAG_SCRIPTS, plain_lines
from cardwright.importers.wagic.nature import below, heads, is_standing, opens_menu, unguarded
from cardwright.importers.wagic.script import Effect, Node, Scoped, Sequence, parse
from cardwright.importers.wagic.selectors import select
from cardwright.importers.wagic.sets import Field
from cardwright.importers.wagic.standing import Reach
from cardwright.importers.wagic.statements import each
from cardwright.importers.wagic.terms import COLORS, SYMBOLS
from cardwright.importers.wagic.tokens import printed
from cardwright.importers.wagic.triggers import Head
from cardwright.language.model import spaced

_TEMPLATES = (
    "Land Creature Planeswalker Aura Equipment Artifact Enchantment Instant Sorcery".split()
)
_IMPLIED = {"Aura": "Enchantment", "Equipment": "Artifact"}
_ZONES = {"autohand": "Hand", "autograveyard": "Graveyard", "autoexile": "Exile"}
_SCRIPTS = ("auto", "anyzone", "autoskill", "autofacedown", "autofaceup", "autostack", *_ZONES)
_DESCRIPTIVE = "name text type subtype power toughness mana color abilities target alias".split()
_KNOWN = {*_SCRIPTS, *_DESCRIPTIVE, *casting.FIELDS, "grade", "id", "rarity"}
_TAPS_FOR = re.compile(r"\{t\} ?: ?add ?\{([wubrg1])\}")
_LOYALTY = re.compile(r"counter\(0/0[,.](\d{1,3})[,.]loyalty\)")
#: A permanent has done these by the time it has entered.
_AS_IT_ENTERS = {"tap", "counter(", "copy", "chooseacolor", "maxlevel:"}

Script = tuple[Field, Node]


@contextmanager
def at(field: Field) -> Iterator[None]:
    try:
        yield
    except Untranslatable as error:
        error.place = error.place or field.place
        raise


class Translation:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.card, self.written = written_here(draft.card)
        draft.card = self.card
        self.printed = Alteration()
        self.scripts: dict[str, list[Script]] = {key: [] for key in _SCRIPTS}
        self.loyalty = 0
        me = Thing("self", pile="Stack" if draft.is_a("instant", "sorcery") else "Battlefield")
        self.context = Context(draft, me, me)

    def lines(self) -> Lines:
        card = self.card
        for field in list(card.fields):
            with at(field):
                self._read(field)
        tags = type_tags(f"{card.get('type')} {card.get('subtype')}".lower(), self.context)
        body = self._spell() if self.context.me.pile == "Stack" else self._permanent()
        for key, pile in _ZONES.items():
            body += self._elsewhere(self.scripts[key], pile)
        body += self._anywhere() + casting.ways(self.context, self.scripts) + self.written
        template, implied, bases = self._template(tags)
        colors = self._colors()
        tags += ["Watchful"] * self.draft.is_watchful
        archetype = self.draft.lexicon.archetypes[card.name]
        return block(
            f"archetype {archetype} from {template}",
            [] if spaced(archetype) == card.name else [f"name {quoted(card.name)}"],
            [f"text {printed_text(_paragraphs(card.get('text')))}"]
            if body and card.get("text")
            else [],
            printed(self.printed, [*colors, *(it for it in tags if it not in implied)]),
            bases,
            standing.joined(body),
        )

    def _read(self, field: Field) -> None:
        if field.key not in _KNOWN and not field.key.startswith("suspend("):
            refuse(f"field `{field.key[:30]}`", field.value)
        if field.key == "abilities":
            for flag in filter(None, map(str.strip, field.value.lower().split(","))):
                if flag in FLAG_SCRIPTS:
                    key, line = FLAG_SCRIPTS[flag]
                    self.scripts[key].append((field, parse(line)))
                elif flag not in casting.FLAGS:
                    add_flag(self.printed, flag)
        elif field.key in _SCRIPTS:
            for line in plain_lines(self.draft.lexicon.sets.script(field)):
                self._read_script(field, line)

    def _read_script(self, field: Field, line: str) -> None:
        is_own = field.key == "auto" and not self.draft.is_a("aura")
        if is_own and (mana := _TAPS_FOR.fullmatch(line)):
            self.printed.changes.append(f"TapsFor{SYMBOLS.get(mana[1], 'Colorless')}")
            self.draft.menu.append(f"{{{mana[1].upper()}}}")
        elif is_own and self.draft.is_a("planeswalker") and (loyalty := _LOYALTY.fullmatch(line)):
            self.loyalty += int(loyalty[1])
        elif line.startswith("madness "):
            self.card.fields.append(replace(field, key="madness", value=line.split()[1]))
        elif line in ("cascade", "rebound"):
            add_flag(self.printed, line)
        elif line:
            self.draft.menu += ["ability"] * (field.key == "auto" and "}:" in line)
            key = "auto" if field.key == "autoskill" else field.key
            self.scripts[key].append((field, parse(line)))

    def _template(self, tags: list[str]) -> tuple[str, set[str], Lines]:
        """What the card is made from, the tags that come with that, and the numbers that do not."""
        sort = next((it for it in _TEMPLATES if it in tags), None)
        if not sort:
            refuse("a broken card", "its `type=` line names no type")
        cost = cost_of(self.card.get("mana").lower(), self.context)
        symbols = cost.symbols or ("{0}" if cost.others else "")
        if re.search("[TQ]", symbols):
            refuse("a broken card", "a spell cannot be tapped to pay for itself")
        numbers = {"loyalty": self.loyalty} if "Planeswalker" in tags else {}
        if "Creature" in tags:
            numbers |= {key: _number(self.card.get(key)) for key in ("power", "toughness")}
        bases = [f"base {key.title()} {number}" for key, number in numbers.items()]
        if cost.phyrexian:
            bases.append(f"modify Cost +{len(cost.phyrexian)} anywhere")
        if sort == "Land":
            return sort, {sort}, bases
        if not symbols and sort in ("Creature", "Artifact", "Enchantment", "Planeswalker"):
            # With no mana cost, it cannot be cast.
            return "Permanent", set(), bases
        if not symbols:
            refuse("a spell with no mana cost")
        own = {"Creature": ("power", "toughness"), "Planeswalker": ("loyalty",)}.get(sort, ())
        arguments = ", ".join([f"cost {symbols}", *(f"{key} {numbers[key]}" for key in own)])
        rest = [line for line in bases if line.split()[1].lower() not in own]
        return f"{sort}({arguments})", {sort, _IMPLIED.get(sort, sort)}, rest

    def _colors(self) -> list[str]:
        words = re.findall("[a-z]+", self.card.get("color").lower())
        if unknown := [it for it in words if it not in (*COLORS, "artifact", "colorless")]:
            refuse("a broken card", f"`{unknown[0][:30]}` is no colour")
        colors = [COLORS[word] for word in words if word in COLORS]
        mana = re.sub(r"\{\w+\(.*?\)\}", "", self.card.get("mana").lower())
        for letter, color in SYMBOLS.items():
            if f"{{p({letter})}}" in self.card.get("mana").lower():
                colors.append(color)
            if words and letter in mana and color not in colors:
                self.printed.changes.append(f"no {color}")
        return colors

    def _field(self, key: str) -> Field:
        fields = (it for it in reversed(self.card.fields) if it.key == key)
        return next(fields, Field(key, "", self.card.place))

    def _together(self, scripts: list[Script], context: Context) -> Lines:
        try:
            return choices.together([node for _, node in scripts], context)
        except Untranslatable:
            # The line at fault is found only when there is one.
            for field, node in scripts:
                with at(field):
                    each([node], context.body(context.lasting))
            raise

    def _spell(self) -> Lines:
        context = self.context.body(THIS_TURN)
        terms, context = casting.terms(context)
        scripts = self.scripts["auto"]
        aim = self._field("target")
        picking: Lines = []
        if aim.value:
            with at(aim):
                picked, picking = choices.pick(select(aim.value.lower(), context), True, context)
        else:
            picked = context.me

        def doing(inner: Context) -> Lines:
            player = inner.subject.player if inner.subject.sort != "card" else ""
            aimed = replace(inner, aim=inner.subject, targeted_player=player)
            return self._together(scripts, aimed if aim.value else inner)

        if picked.many:
            # Wagic goes through the lines one by one, and does each to every target.
            lines = []
            for script in list(scripts):
                scripts = [script]
                once = casting.is_aimless(script)
                lines += (
                    self._together(scripts, context)
                    if once
                    else choices.for_each(picked, context, doing)
                )
        else:
            lines = doing(context.about(picked))
        lines = [*terms, *(context.heading or []), *picking, *lines]
        if not lines and not self.written:
            refuse("a spell with no script")
        return block("on effect", lines) if lines else []

    def _permanent(self) -> Lines:
        terms, context = casting.terms(self.context)
        lines = block("on effect", terms) if terms else []
        aim = self._field("target")
        if self.draft.is_a("aura") or aim.value:
            if not self.draft.is_a("aura") or not aim.value:
                refuse("a permanent that targets but is no Aura" if aim.value else "a broken card")
            with at(aim):
                selector = select(aim.value.lower(), context)
                if selector.count or (selector.cards and selector.pile != "Battlefield"):
                    refuse("an Aura for a card in another zone", aim.value)
            if not any(line == "on enchant" for line in self.written):
                lines += block("on enchant", f"target one {selector.group()}")
            bearer = selector.thing("bearer")
        else:
            bearer = Thing("bearer", pile="Battlefield")
        context = replace(self.context, x="X")
        if re.search(r"target\(opponent\)", repr(self.card.fields), re.I):
            context = replace(context, targeted_player="opponent")
        if self.draft.is_a("aura", "equipment"):
            player = "bearer" if bearer.sort == "player" else context.targeted_player
            context = replace(context, subject=bearer, aim=bearer, targeted_player=player)
        arriving: list[Script] = []
        for field, node in self.scripts["auto"]:
            for part in _parts(_as_standing(node, context)):
                if not is_standing(part):
                    arriving.append((field, part))
                    continue
                with at(field):
                    lines += standing.rules(part, context, Reach())
        if self.draft.is_a("equipment"):
            context = replace(context, subject=context.me)
        turned = self._triggers("TurnedFaceUp", self.scripts["autofaceup"], context)
        if self.draft.says("transforms into"):
            turned += self._triggers("Transformed", arriving, context)
        return self._arrival(arriving, context) + lines + turned

    def _arrival(self, scripts: list[Script], context: Context) -> Lines:
        early = [it for it in scripts if _happens_as_it_enters(it[1], context)]
        lines = self._together(early, context.body("").late())
        lines = [re.sub(r"^( *)tap self$", r"\1mark Tapped on self", line) for line in lines]
        later = [script for script in scripts if script not in early]
        return (block("on entering", lines) if lines else []) + self._triggers(
            "Entered", later, context
        )

    def _triggers(self, event: str, scripts: list[Script], context: Context) -> Lines:
        """What asks nothing resolves first, as it does in Wagic."""
        asking = [script for script in scripts if opens_menu(script[1])]
        plain = [script for script in scripts if script not in asking]
        lines: Lines = []
        head = Head(event, "self")
        alone = (
            [[it] for it in asking] if not choices.is_menu([it[1] for it in asking]) else [asking]
        )
        for group in filter(None, [*alone, plain]):
            if len(group) == 1:
                with at(group[0][0]):
                    lines += standing.trigger(head, group[0][1], context, Reach())
            else:
                inner = standing.in_trigger(context)
                body = self._together(group, inner) or [choices.NOTHING]
                lines += block(head.line(), inner.heading or [], body)
        return lines

    def _elsewhere(self, scripts: list[Script], pile: str) -> Lines:
        me = Thing("self", pile=pile)
        context = Context(self.draft, me, me)
        lines: Lines = []
        reach = Reach(where=f" while in {pile}")
        for field, node in scripts:
            with at(field):
                if is_standing(node):
                    lines += standing.rules(node, context, reach)
                else:
                    lines += standing.trigger(Head("Moved", "self"), node, context, reach)
        return lines

    def _anywhere(self) -> Lines:
        lines: Lines = []
        me = Thing("self")
        for field, node in self.scripts["anyzone"]:
            with at(field):
                lines += standing.rules(node, Context(self.draft, me, me), Reach(where=" anywhere"))
        me = Thing("self", pile="Stack")
        for field, node in self.scripts["autostack"]:
            with at(field):
                head, reach = Head("SpellCast", "self"), Reach(where=" while in Stack")
                lines += standing.trigger(head, node, Context(self.draft, me, me), reach)
        return lines


def _parts(node: Node) -> tuple[Node, ...]:
    is_mixed = isinstance(node, Sequence) and any(map(is_standing, node.parts))
    return node.parts if isinstance(node, Sequence) and is_mixed else (node,)


def _as_standing(node: Node, context: Context) -> Node:
    """What a permanent gives itself for ever as it enters, it simply has."""
    if isinstance(node, Scoped) and (node.kind, node.argument) == ("all", "this"):
        return replace(node, body=_as_standing(node.body, context.about(context.me)))
    if isinstance(node, Effect) and context.subject is context.me:
        return _without(node, ("forever",), context)
    text = context.draft.card.get("text").lower()
    if isinstance(node, Scoped) and text and "enter" not in text and not is_standing(node):
        # Nothing happens as it enters, so the line is one that Wagic keeps watching.
        watched = _watched(node, context)
        if is_standing(watched):
            return watched
        if node.kind == "lord":
            refuse("a one-time effect that is granted", ", ".join(heads(node)))
        if node.kind in ("aslongas", "this") and not opens_menu(node):
            return replace(node, mode="while")
    return node


def _watched(node: Node, context: Context) -> Node:
    if isinstance(node, Scoped) and node.kind != "all":
        return replace(node, mode="", body=_watched(node.body, context))
    return (
        _without(node, ("forever", "ueot", "oneshot"), context)
        if isinstance(node, Effect)
        else node
    )


def _without(effect: Effect, durations: tuple[str, ...], context: Context) -> Effect:
    rest = Effect(tuple(word for word in effect.words if word.name not in durations))
    return (
        rest
        if rest.words and is_standing(rest) and standing.has_only_rules(rest, context)
        else effect
    )


def _happens_as_it_enters(node: Node, context: Context) -> bool:
    if heads(node) in (["copy"], ["chooseacolor"]):
        return "target(" not in repr(node) or heads(node) == ["copy"]
    guards, rest = unguarded(node)
    subject = context.subject
    for part in below(rest):
        if isinstance(part, Scoped) and part.kind in ("all", "lord", "teach"):
            if part.argument != "this":
                return False
            subject = context.me
        elif not isinstance(part, Effect | Scoped | Sequence):
            return False
    gains = bool(guards) and is_standing(rest)
    return subject is context.me and (gains or set(heads(rest)) <= _AS_IT_ENTERS)


def _number(text: str) -> int:
    """As Wagic reads it: `*` is 0, and `1+*` is 1."""
    found = re.match(r"[-+]?\d{1,6}", text)
    if text and not re.fullmatch(r"[-+*\d{}^ xX]{1,8}", text):
        refuse("a broken card", f"`{text[:30]}` is no number")
    return int(found[0]) if found else 0


def _paragraphs(text: str) -> str:
    return re.sub(r"([.)]?) -- ", lambda found: f"{found[1] or '.'} ", text)
