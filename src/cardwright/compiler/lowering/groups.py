"""Lowers a group in the three ways that it is used: walked, written out as a list, or tested."""

from collections.abc import Callable

from cardwright.compiler.lowering import expressions
from cardwright.compiler.lowering.plan import zone_mask
from cardwright.compiler.lowering.shortlists import catalogue_tests, conjuncts
from cardwright.compiler.lowering.writer import Writer
from cardwright.language.expression_nodes import (
    Attribute,
    EveryKind,
    Everywhere,
    Expression,
    Filtered,
    HasTag,
    Joined,
    Kept,
    Only,
    PileOf,
    PilesOf,
    Players,
    Sorted,
    Taken,
    Targets,
    Use,
    Variable,
)
from cardwright.language.model import LOOSE_ZONE, Type

#: Writes what is done with one member. It must leave the piles alone.
Visit = Callable[[str], None]


def each(out: Writer, group: Expression, visit: Visit) -> None:
    match group:
        case Variable() | PileOf() if group.type is Type.PILE:
            _each_in_pile(out, expressions.place(out, group), visit)
        case Variable():
            start, end = out.words_of(group)
            each_listed(out, start, end, visit)
        case Only():
            member = out.atom(expressions.value(out, group.member), Type.ENTITY)
            with out.block(f"if {member}" if group.type is Type.KINDS else f"if is_real({member})"):
                visit(member)
        case Players():
            seat = out.fresh("seat")
            out.line("spend(Game.players, 0)")
            with out.block(f"for {seat} in range(Game.players)"):
                visit(out.local("player", f"seats[{seat}]", Type.ENTITY))
        case EveryKind():
            printed, declared = out.fresh("printed"), len(out.plan.catalogue.archetypes)
            out.line(f"spend({declared}, 0)")
            with out.block(f"for {printed} in range(FIRST_KIND, {_kinds_end(out)}, KIND_ROW)"):
                visit(printed)
        case Everywhere():
            _each_everywhere(out, group, visit, lambda walk: walk)
        case PilesOf(owners=Players()):
            each(out, group.owners, lambda it: _each_in_pile(out, _pile_of(it, group), visit))
        case Filtered():
            if not _each_shortlisted(out, group, visit):
                _each_filtered(out, group, visit)
        case _:
            start, end = listed(out, group)
            with out.undone_by(f"drop_between({start}, {end})"):
                each_listed(out, start, end, visit)


def each_listed(out: Writer, start: str, end: str, visit: Visit) -> None:
    position = out.fresh("position")
    out.line(f"spend({end} - {start}, 0)")
    with out.block(f"for {position} in range({start}, {end})"):
        visit(out.local("member", f"listed[{position}]", Type.ENTITY))


def _kinds_end(out: Writer) -> str:
    return f"FIRST_KIND + {len(out.plan.catalogue.archetypes)} * KIND_ROW"


def _pile_of(owner: str, group: PilesOf) -> str:
    return f"pile_of({owner}, {group.pile.zone})"


def _each_in_pile(out: Writer, place: str, visit: Visit, count: str = "spend_on_pile") -> None:
    place = out.atom(place)
    member = out.local("member", f"pile_first[{place}]", Type.ENTITY)
    out.line(f"{count}({place})")
    with out.block(f"while {member}"):
        visit(member)
        out.line(f"{member} = next_in_pile[{member}]")


def _asks_only_whose(test: Expression, member: Variable) -> bool:
    parts = list(test.descendants())
    whose = [it for it in parts if isinstance(it, Attribute) and it.name in ("holder", "side")]
    return sum(it.subject is member for it in whose) == sum(it is member for it in parts) > 0


def _each_shortlisted(out: Writer, group: Filtered, visit: Visit) -> bool:
    """False if the group is not a part of the catalogue."""
    shortlists, tests = out.output.shortlists, catalogue_tests(group)
    if not shortlists or tests is None:
        return False
    cards = shortlists.possible(tests)
    place, position = shortlists.place_of(cards), out.fresh("position")
    out.line(f"spend({len(place)}, 0)")
    with out.block(f"for {position} in range({place.start}, {place.stop})"):
        row = f"FIRST_KIND + shortlisted[{position}] * KIND_ROW"
        card = out.local("printed", row, Type.ENTITY)
        out.names |= {member: [card] for _, member in tests}
        open_tests = [test for test, it in tests if cards & ~shortlists.bounds(test, it)[0]]
        condition = " and ".join(expressions.value(out, it) for it in open_tests)
        with out.block(f"if {condition or True}"):
            visit(card)
    return True


def _each_filtered(out: Writer, group: Filtered, visit: Visit) -> None:
    def guarded(tests: list[Expression], inner: Visit) -> Visit:
        def visit_if_matching(member: str) -> None:
            out.names[group.member] = [member]
            condition = " and ".join(expressions.value(out, test) for test in tests)
            with out.block(f"if {condition or True}"):
                inner(member)

        return visit_if_matching

    tests, base, catalogue = conjuncts(group.condition), group.group, out.plan.catalogue
    elsewhere = {LOOSE_ZONE, *(pile.zone for pile in catalogue.piles.values() if pile.shared)}
    if not isinstance(base, Everywhere) or catalogue.allegiance or elsewhere & set(base.zones):
        each(out, base, guarded(tests, visit))
        return
    # All that is in an owner's piles is that owner's, so `enemy` is asked once, of the owner.
    of_owners = [test for test in tests if _asks_only_whose(test, group.member)]
    of_members = [test for test in tests if test not in of_owners]
    _each_everywhere(out, base, guarded(of_members, visit), lambda walk: guarded(of_owners, walk))


def _each_everywhere(
    out: Writer, group: Everywhere, visit: Visit, for_some_owners: Callable[[Visit], Visit]
) -> None:
    count = "spend_on_pile" if group.holder else "spend_on_owners_pile"

    def walk_owner(owner: str) -> None:
        block = out.local("block", f"annex[{owner}]")
        if len(group.zones) <= 2:
            for zone in group.zones:
                _each_in_pile(out, f"{block} + {zone} * PILE", visit, count)
            return
        # A loop, so that the visit is written once however many zones there are.
        inside = out.fresh("zone")
        with (
            out.block(f"for {inside} in range({min(group.zones)}, {max(group.zones) + 1})"),
            out.block(f"if {zone_mask(group.zones)} >> {inside} & 1"),
        ):
            _each_in_pile(out, f"{block} + {inside} * PILE", visit, count)

    if group.holder:
        for_some_owners(walk_owner)(out.atom(expressions.value(out, group.holder), Type.ENTITY))
        return
    owner = out.local("owner", f"first_owner_of({zone_mask(group.zones)})", Type.ENTITY)
    with out.block(f"while {owner}"):
        for_some_owners(walk_owner)(owner)
        out.line(f"{owner} = next_in_pile[{owner}]")


def listed(out: Writer, group: Expression) -> list[str]:
    """Push the group as it is now. Returns the list's start and end."""
    start = out.local("start", "Game.list_top")
    push(out, group)
    return [start, out.local("end", "Game.list_top")]


def to_read(out: Writer, group: Expression) -> list[str]:
    """Like `listed`, but a list that exists already is not pushed again."""
    if isinstance(group, Variable) and group.type is not Type.PILE:
        return out.words_of(group)
    return listed(out, group)


def push(out: Writer, group: Expression) -> None:
    plan = out.plan
    match group:
        case Variable() | PileOf() if group.type is Type.PILE:
            out.line(f"push_pile({expressions.place(out, group)})")
        case Only():
            each(out, group, lambda member: out.line(f"push({member})"))
        case Use():
            out.line(expressions.use(out, group))
        case Targets():
            card = expressions.value(out, group.card)
            out.line(f"push_part_targets({card}, {plan.moments[group.moment]})")
        case Kept():
            assert plan.catalogue.keeping
            host, rule = expressions.value(out, group.host), plan.catalogue.keeping.rules[0]
            out.line(f"push_kept({host}, {plan.rules[rule]}, {group.slot}, {group.unmoved})")
        case Joined():
            start, end = listed(out, group.first)
            push(out, group.second)
            out.line(f"drop_repeats({start}, {end})")
        case Taken():
            count = out.local("count", expressions.value(out, group.count))
            start, _ = listed(out, group.group)
            if group.which == "random":
                stream = plan.stream_address(group.stream)
                out.line(f"keep_random({start}, {count}, {stream}, {plan.site(group.span)})")
            else:
                out.line(f"keep_{'first' if group.which == 'top' else 'last'}({start}, {count})")
        case _:
            out.line(expressions.in_helper(out, group, "push", lambda it: _push_by_loop(it, group)))


def _push_by_loop(out: Writer, group: Expression) -> None:
    match group:
        case Sorted():
            start, end = listed(out, group.group)
            with out.block(f"for position in range({start}, {end})"):
                out.names[group.member] = [out.local("member", "listed[position]", Type.ENTITY)]
                out.line(f"sort_keys[position] = {expressions.value(out, group.key)}")
            out.line(f"sort_by_keys({start}, {end}, {out.plan.site(group.span)})")
            if group.only_best:
                out.line(f"keep_ties({start}, {end})")
        case PilesOf():
            each(out, group.owners, lambda it: out.line(f"push_pile({_pile_of(it, group)})"))
        case _:
            each(out, group, lambda member: out.line(f"push({member})"))


def contains(out: Writer, group: Expression, subject: str, anywhere: bool) -> str:
    if not subject.isidentifier():

        def named_subject(inner: Writer) -> None:
            inner.line(f"return {contains(inner, group, 'subject', anywhere)}")

        return expressions.in_helper(out, group, "has", named_subject, subject)
    match group:
        case Variable() | PileOf() if group.type is Type.PILE:
            return f"is_in_pile({subject}, {expressions.place(out, group)})"
        case Variable():
            return f"is_listed({subject}, {', '.join(out.words_of(group))})"
        case Only():
            return f"({subject} != 0 and {subject} == {expressions.value(out, group.member)})"
        case Players():
            return f"is_player({subject})"
        case EveryKind():
            return f"({subject} >= FIRST_KIND and {subject} < {_kinds_end(out)})"
        case Everywhere():
            return (
                f"({subject} != 0)" if anywhere else f"lies_in({subject}, {zone_mask(group.zones)})"
            )
        case PilesOf(owners=Players()) if not group.pile.shared:
            in_zone = f"zone[{subject}] == {group.pile.zone}"
            return f"({in_zone} and is_player(container_of({subject})))"
        case Filtered():
            inner = contains(out, group.group, subject, anywhere)
            out.names[group.member] = [subject]
            tests = conjuncts(group.condition)
            tagged = any(isinstance(it, HasTag) and it.subject is group.member for it in tests)
            # Nobody has no tags, so there is no need to ask whether it is somebody.
            if tagged and anywhere and isinstance(group.group, Everywhere):
                return expressions.value(out, group.condition)
            return f"({inner} and {expressions.value(out, group.condition)})"
        case Joined():
            first, second = (
                contains(out, it, subject, anywhere) for it in (group.first, group.second)
            )
            return f"({first} or {second})"
        case Sorted(only_best=False):
            return contains(out, group.group, subject, anywhere)

    def search(inner: Writer) -> None:
        def stop_if_found(member: str) -> None:
            with inner.block(f"if {member} == subject"):
                inner.leave("1")

        each(inner, group, stop_if_found)

    return expressions.in_helper(out, group, "has", search, subject)
