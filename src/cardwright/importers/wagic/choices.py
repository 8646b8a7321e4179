"""Targets, choices and menus."""

import re
from collections.abc import Callable
from dataclasses import replace

from cardwright.importers.outcome import Untranslatable
from cardwright.importers.rules_text import Lines, block, quoted
from cardwright.importers.wagic import statements as flow
from cardwright.importers.wagic.amounts import amount
from cardwright.importers.wagic.conditions import condition_of, restriction
from cardwright.importers.wagic.context import Context, Thing, at, atom, slot
from cardwright.importers.wagic.costs import cost_of
from cardwright.importers.wagic.nature import Script, opens_menu, unguarded
from cardwright.importers.wagic.script import (
    Aimed,
    Conditional,
    Node,
    Offered,
    Payment,
    Scoped,
    Sequence,
)
from cardwright.importers.wagic.selectors import ANY_NUMBER, MEMBER, Selector, all_of, select

NOTHING = "do nothing"
_HIDDEN = ("Hand", "Library")


def by(context: Context) -> str:
    return "" if context.you == "holder" else f" by {context.you}"


def pick(selector: Selector, is_target: bool, context: Context) -> tuple[Thing, Lines]:
    """What is picked, and the statements that pick it if it is not a target."""
    known = {name for name in context.names if not name.startswith("target")}
    in_advance = context.heading is not None and known.isdisjoint(
        re.findall(r"\w+", selector.group())
    )
    is_one = not selector.cards and selector.players != "players"
    if selector.fixed or (is_one and not (is_target and in_advance)):
        return selector.members(), []
    # Scripts say `target` of hidden cards too, which are only ever chosen.
    is_target = is_target and not any(pile in _HIDDEN for _, pile in selector.zones)
    if is_target and in_advance and context.heading is not None:
        name = context.name("target")
        count = selector.count or "one"
        count = count if re.match(r"\d|one|up to|any", count) else f"exactly {count}"
        group = selector.group()
        naming = "" if name == "target" else f" as {name}"
        context.heading.append(f"target {count} {slot(group) if naming else group}{naming}")
        return selector.thing(name, many=bool(selector.count)), []
    name = context.name("chosen")
    if is_target and selector.cards:
        selector.tests.append(f"{MEMBER} is targetable")
    count = "any" if selector.count == ANY_NUMBER else selector.count
    libraries = [owner or "players" for owner, pile in selector.zones if pile == "Library"]
    # A search for a kind of card may always fail.
    may_fail = bool(libraries) and bool(selector.tags or selector.without or selector.tests)
    may_fail |= selector.pile == "Hand" and context.draft.says("may put")
    if may_fail and count and not count.startswith(("up to", "any")):
        count = f"up to {count}"
    optionally = " optionally" if may_fail and not count else ""
    group = slot(selector.group())
    lines = [f"choose {count + ' ' if count else ''}{name} from {group}{optionally}{by(context)}"]
    lines += [f"shuffle the library for {owner}" for owner in libraries]
    if libraries and context.draft.says("reveal"):
        lines.append(f"reveal {name}")
    return selector.thing(name, many=bool(count)), lines


def for_each(things: Thing, context: Context, body: Callable[[Context], Lines]) -> Lines:
    if not things.many:
        return body(context.about(things))
    name = context.name("player" if things.sort == "player" else "card")
    lines = body(context.late().about(replace(things, text=name, many=False)))
    mention = re.compile(rf"\b{name}\b")
    # Done to the group at once, it happens to all at the same moment.
    whole = re.compile(rf"(?:{_ON_GROUPS}) {name}(?: (?:this turn|to hand|into \w+|until .*))?")
    is_name = atom(things.text) == things.text
    if (len(lines) == 1 or is_name) and all(
        whole.fullmatch(line) and len(mention.findall(line)) == 1 for line in lines
    ):
        context.names.discard(name)
        return [
            mention.sub(things.text if line.endswith(name) else slot(things.text), line)
            for line in lines
        ]
    return block(f"for each {name} in {things.text}", lines) if lines else []


_ON_GROUPS = (
    "destroy|bury|sacrifice|exile|return|put|tap|untap|regenerate|discard|counter|freeze|blink"
    "|imprison|phase out|give .* to|deal .* to|have .* deal .* to|prevent .* to"
)


def aimed(node: Aimed, context: Context, times: str) -> Lines:
    selector = select(node.selector, context)
    picked, lines = pick(selector, node.is_target, context)

    def body(inner: Context) -> Lines:
        if inner.subject.sort != "card":
            inner = replace(inner, targeted_player=inner.subject.player)
        return flow.statements(node.body, inner, times)

    done = for_each(picked, context, body)
    if not done and selector.pile == "Hand" and not selector.fixed:
        # Scripts show a hand by having the player pick a card of it, to no end.
        return [f"reveal {slot(selector.group())} to {context.you}"]
    needs_one = lines and not picked.many and any(picked.text not in line for line in done)
    return [*lines, *(block(f"if {picked.text}", done) if needs_one else done)]


def offered(node: Offered, context: Context) -> Lines:
    is_spell = context.draft.is_a("instant", "sorcery")
    # A spell that only may aim at something can be cast with nothing to aim at.
    inner = context.late() if (node.is_optional and is_spell) or node.condition else context
    lines = flow.statements(node.body, inner)
    if lines and node.is_optional:
        asking = f" asking {quoted(_sentence(node.label) + '?')}" if node.label else ""
        lines = block(f"may{by(context)}{asking}", lines)
    if lines and node.condition:
        lines = block(f"if {all_of(restriction(node.condition, context))}", lines)
    return lines


def payment(node: Payment, context: Context) -> Lines:
    if "{value:" in node.cost and context.you != "holder":
        # The amount is worked out first, since `holder` means the payer under `may`.
        name = context.name("price")
        value = amount(node.cost.removeprefix("{value:").removesuffix("}"), context)
        return [f"let {name} = {value}", *_payment([f"cost pay {name} of {{1}}"], node, context)]
    return _payment(cost_of(node.cost, context.paying()).lines(), node, context)


def _payment(costs: Lines, node: Payment, context: Context) -> Lines:
    paid = flow.statements(node.body, context)
    unpaid = flow.statements(node.otherwise, context) if node.otherwise else []
    return paying(costs, paid, unpaid, context)


def paying(costs: Lines, paid: Lines, unpaid: Lines, context: Context, ask: str = "Pay?") -> Lines:
    lines = block(f'may{by(context)} asking "{ask}"', [*costs, *paid] or NOTHING)
    return [*lines, *(block("else", unpaid) if unpaid else [])]


def is_menu(asking: list[Node]) -> bool:
    """Lines that differ only in their `if` are meant to exclude one another."""
    return len(asking) > 1 and not all(
        isinstance(node, Conditional) and not isinstance(unguarded(node)[1], Offered)
        for node in asking
    )


def lines_together(scripts: list[Script], context: Context) -> Lines:
    try:
        return together([node for _, node in scripts], context)
    except Untranslatable:
        # Each line is tried alone, to find the one at fault.
        for line, node in scripts:
            with at(line):
                flow.statements(node, context.body(context.lasting))
        raise


def together(nodes: list[Node], context: Context) -> Lines:
    """Lines that come up at the same moment. Those that ask something wait for the others."""
    asking = [node for node in nodes if opens_menu(node)]
    lines = flow.each([node for node in nodes if not opens_menu(node)], context)
    if not is_menu(asking):
        return lines + flow.each(asking, context)
    is_modal = (
        context.heading == []
        and not lines
        and (
            context.draft.says("choose one")
            or (context.me.pile == "Stack" and all(map(_must_aim, asking)))
        )
    )
    return lines + _menu(asking, context, is_modal)


def _must_aim(node: Node) -> bool:
    entry = unguarded(node)[1]
    if isinstance(entry, Offered) and not entry.is_optional:
        entry = entry.body
    if not isinstance(entry, Aimed) or not entry.is_target:
        return False
    # What is picked from a hand or a library is no target, and waits for the lines before it.
    return not entry.selector.endswith(tuple(map(str.lower, _HIDDEN)))


def _menu(nodes: list[Node], context: Context, is_modal: bool) -> Lines:
    options: Lines = []
    optional = False
    for number, node in enumerate(nodes, 1):
        first, *rest = node.parts if isinstance(node, Sequence) else (node,)
        guards, entry = unguarded(first)
        label = ""
        conditions = []
        if isinstance(entry, Offered):
            optional |= entry.is_optional
            conditions += restriction(entry.condition, context) if entry.condition else []
            label, entry = entry.label, entry.body
        wanted = entry.selector if isinstance(entry, Aimed) else ""
        # That there is something to aim at goes without saying.
        guards = [it for it in guards if not _only_asks_for(it, wanted)]
        conditions += [condition_of(guard, context) for guard in guards]
        inner = context.body(context.lasting) if is_modal else context.late()
        lines = flow.each([entry, *rest], inner)
        selector = select(wanted, context) if wanted and not inner.heading else None
        if selector and selector.cards and not selector.fixed and selector.pile != "Library":
            conditions.append(f"count of {slot(selector.group())} > 0")
        title = quoted(_sentence(label) or _described(lines) or f"Option {number}")
        if any(line.startswith((f"option {title}", f"mode {title}")) for line in options):
            title = f'{title[:-1]} ({number})"'
        if is_modal:
            requirements = [f"require {condition}" for condition in conditions]
            options += block(f"mode {title}", inner.heading or [], requirements, lines or NOTHING)
        else:
            ending = f" if {all_of(conditions)}" if conditions else ""
            options += block(f"option {title}{ending}", lines or NOTHING)
    if is_modal:
        return options
    return block(f"choose one{by(context)}", options, block('option "Neither"', NOTHING) * optional)


def _only_asks_for(guard: Conditional | Scoped, selector: str) -> bool:
    if not isinstance(guard, Scoped) or guard.kind != "aslongas" or guard.bound:
        return False
    return guard.argument.removesuffix("|battlefield") == selector.removesuffix("|battlefield")


def _sentence(text: str) -> str:
    return text.strip()[:1].upper() + text.strip()[1:]


def _described(lines: Lines) -> str:
    """An option with no label is called by what it does."""
    doing = [
        it.strip() for it in lines if not re.match(r" *(choose|shuffle|if|let|for|reveal)", it)
    ]
    return _sentence(re.sub(r"\b(chosen|card)\d*\b", "it", doing[0]))[:60] if doing else ""
