"""Lowers the statements of one body. Every body has the local `depth`, for what it calls."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import singledispatchmethod

from cardwright.compiler.lowering import expressions, groups
from cardwright.compiler.lowering.decisions import lower_decision
from cardwright.compiler.lowering.moments import resolver_name
from cardwright.compiler.lowering.plan import Plan
from cardwright.compiler.lowering.pretences import pretended
from cardwright.compiler.lowering.secret_names import SecretNames
from cardwright.compiler.lowering.writer import Writer, slug
from cardwright.language import statement_nodes as nodes
from cardwright.language.expression_nodes import (
    Expression,
    PileOf,
    Variable,
)
from cardwright.language.model import Event, Type, Verb

_TAKE_ROOM = (nodes.Give, nodes.GiveCopies, nodes.Make, nodes.Move, nodes.Draw, nodes.Decision)
#: The kernel itself notices what a draw, a shuffle, a refresh and the game's end change.
_CHANGE_VIEWS = (
    *(nodes.Make, nodes.Move, nodes.Remove, nodes.Reset, nodes.Reveal, nodes.Conceal),
    *(nodes.SetField, nodes.Mark, nodes.Give, nodes.GiveCopies),
    *(nodes.Strip, nodes.Expire, nodes.ExpireThisTurn),
)


def verb_name(plan: Plan, verb: Verb) -> str:
    return f"verb{plan.verbs[verb]}_{slug(verb.slots[0].words[0])}"


def raiser_name(plan: Plan, event: Event) -> str:
    return f"raise{plan.events[event]}_{slug(event.name)}"


@dataclass
class Body:
    out: Writer
    #: How `stop` and `cancel` leave this sort of body.
    stop: Callable[[], None] | None = None
    cancel: Callable[[], None] | None = None
    #: Whether a change to the event's fields must be written to its frame.
    has_frame: bool = False
    #: For each open loop, how many cleanups were pending when it began.
    loops: list[int] = field(default_factory=list)

    #: Whether it only works out again what a sample has lost.
    is_pretence: bool = False

    def __post_init__(self) -> None:
        self.secret_names = SecretNames(self)

    def value(self, expression: Expression) -> str:
        return expressions.value(self.out, expression)

    def site(self, statement: nodes.Statement) -> int:
        prompt = statement.prompt if isinstance(statement, nodes.Decision) else ""
        return self.out.plan.site(statement.span, prompt)

    def block(self, statements: list[nodes.Statement]) -> None:
        """Lists that are named in a block last until its end."""
        pending = len(self.out.cleanups)
        for position, statement in enumerate(statements):
            if isinstance(statement, _TAKE_ROOM):
                self.out.line(f"Run.statement = {self.site(statement)}")
            if not self.is_pretence:
                self.secret_names.before(statements, position)
            self.trace("trace_start", statement)
            self.lower(statement)
            self.trace("trace_end", statement)
            if isinstance(statement, _CHANGE_VIEWS):
                self.out.line("notice()")
            if not self.is_pretence:
                self.secret_names.after(statements, position)
        self.out.clean_up(pending)
        del self.out.cleanups[pending:]
        self.secret_names.leave_block(statements)

    def trace(self, hook: str, statement: nodes.Statement) -> None:
        if (traced := self.out.plan.traced) is not None:
            self.out.line(f"{hook}({traced.setdefault(statement.span, len(traced) + 1)})")

    def pretend(self, function: Writer, statements: list[nodes.Statement]) -> None:
        chance = self.out.plan.catalogue.streams["Chance"]
        Body(function, is_pretence=True).block(pretended(statements, chance))

    def callee(self, verb: Verb, parameters: list[Variable]) -> str:
        output, name = self.out.output, verb_name(self.out.plan, verb)
        if not self.is_pretence:
            return name
        if verb not in output.pretences:
            function = output.helper("pretence", *parameters, "site", "depth")
            output.pretences[verb] = function.name
            function.line("enter(1, site, depth)", "depth += 1")
            self.pretend(function, verb.body)
        return output.pretences[verb]

    @contextmanager
    def loop(self, head: str, statement: nodes.Statement) -> Iterator[None]:
        self.loops.append(len(self.out.cleanups))
        with self.out.block(head):
            self.out.line(f"spend(1, {self.site(statement)})")
            yield
        self.loops.pop()

    def call(self, text: str, into: Variable | None) -> None:
        if into:
            self.out.define(into, self.out.local("result", text, into.type))
        else:
            self.out.line(text)

    def destination(self, pile: Expression, position: Expression | None) -> str:
        owner, zone = expressions.pile(self.out, pile)
        return f"{owner}, {zone}, {self.value(position) if position else 'AT_THE_END'}"

    @singledispatchmethod
    def lower(self, statement: nodes.Statement) -> None:
        raise AssertionError(f"no lowering for {statement}")

    @lower.register
    def _(self, statement: nodes.Let) -> None:
        out, variable = self.out, statement.variable
        if variable.type is Type.PILE:
            out.define(variable, *expressions.pile(out, statement.value))
        elif variable.type.is_plural:
            out.names[variable] = groups.listed(out, statement.value)
            out.cleanups.append(f"Game.list_top = {out.names[variable][0]}")
        else:
            out.define(variable, self.value(statement.value))

    @lower.register
    def _(self, statement: nodes.SetVariable) -> None:
        variable = statement.variable
        self.secret_names.assign(variable, statement.value)
        if variable.slot is not None and self.has_frame:
            self.out.line(f"frame_value[frame + {variable.slot}] = {self.value(variable)}")

    @lower.register
    def _(self, statement: nodes.SetField) -> None:
        amount = self.value(statement.value)
        function = "set" if statement.operator == "=" else "add"
        sign = "-" if statement.operator == "-" else ""
        number = self.out.plan.fields[statement.field]
        self.out.line(f"{function}_{number}({self.value(statement.subject)}, {sign}{amount})")

    @lower.register
    def _(self, statement: nodes.If) -> None:
        out, branches = self.out, statement.branches
        if len(branches) == 1 or (len(branches) == 2 and not branches[1].condition):
            for branch in branches:
                with out.block(
                    f"if {self.value(branch.condition)}" if branch.condition else "else"
                ):
                    self.block(branch.body)
            return
        # A flag keeps a long chain flat.
        undecided = out.local("undecided", "1")
        for branch in branches:
            condition = f" and {self.value(branch.condition)}" if branch.condition else ""
            with out.block(f"if {undecided}{condition}"):
                out.line(f"{undecided} = 0")
                self.block(branch.body)

    @lower.register
    def _(self, statement: nodes.Repeat) -> None:
        rounds = self.out.fresh("round")
        if isinstance(statement, nodes.Count):
            self.out.names[statement.rounds] = [rounds]
        with self.loop(f"for {rounds} in range({self.value(statement.count)})", statement):
            self.block(statement.body)

    @lower.register
    def _(self, statement: nodes.While) -> None:
        with self.loop(f"while {self.value(statement.condition)}", statement):
            self.block(statement.body)

    @lower.register
    def _(self, statement: nodes.ForEach) -> None:
        out = self.out
        top = out.local("top", "Game.list_top")
        start, end = groups.to_read(out, statement.group)
        position = out.fresh("position")
        with (
            out.undone_by(f"Game.list_top = {top}"),
            self.loop(f"for {position} in range({start}, {end})", statement),
        ):
            out.define(statement.member, f"listed[{position}]")
            self.block(statement.body)

    @lower.register
    def _(self, statement: nodes.Together) -> None:
        first_frame = self.out.local("frames", "Game.frame_top")
        first_reaction = self.out.local("reactions", "hold()")
        with self.out.undone_by(f"release({first_reaction}, {first_frame}, depth)"):
            self.block(statement.body)

    @lower.register
    def _(self, statement: nodes.Stop) -> None:
        out, result = self.out, statement.result
        word = out.local("result", self.value(result), result.type) if result else "0"
        out.clean_up()
        if self.stop:
            self.stop()
        else:
            out.line(f"return {word}")

    @lower.register
    def _(self, statement: nodes.StopRepeating) -> None:
        self.out.clean_up(self.loops[-1])
        self.out.line("break")

    @lower.register
    def _(self, statement: nodes.Cancel) -> None:
        assert self.cancel
        self.out.clean_up()
        self.cancel()

    @lower.register
    def _(self, statement: nodes.Raise) -> None:
        out = self.out
        subject = out.atom(self.value(statement.payload[0]), Type.ENTITY)
        words = [subject, *map(self.value, statement.payload[1:]), str(self.site(statement))]
        happened = out.local("happened", "0") if statement.into else ""
        with out.block(f"if {subject if statement.needs_subject else 'True'}"):
            call = f"{raiser_name(out.plan, statement.event)}({', '.join(words)}, depth)"
            out.line(f"{happened} = {call}" if statement.into else call)
        if statement.into:
            out.define(statement.into, happened)

    @lower.register
    def _(self, statement: nodes.Perform) -> None:
        out, verb = self.out, statement.verb
        parameters = [verb.me, *(slot.variable for slot in verb.slots if slot.variable)]
        with_lists = any(it.type in (Type.GROUP, Type.KINDS) for it in parameters)
        start = out.local("start", "Game.list_top") if with_lists else ""
        words = ", ".join(expressions.arguments(out, parameters, statement.arguments))
        call = f"{self.callee(verb, parameters)}({words}, {self.site(statement)}, depth)"
        self.call(call, statement.into)
        if with_lists:
            out.line(f"Game.list_top = {start}")

    @lower.register
    def _(self, statement: nodes.Resolve) -> None:
        resolve, card = resolver_name(self.out.plan, statement.moment), self.value(statement.card)
        self.out.line(f"{resolve}({card}, {self.value(statement.target)}, depth)")

    @lower.register
    def _(self, statement: nodes.Make) -> None:
        where = "GAME, LOOSE, AT_THE_END"
        if statement.pile:
            where = self.destination(statement.pile, statement.position)
        function = "make_copy" if statement.is_copy else "make"
        original = self.value(statement.original)
        made = f"{function}({original}, {where}, {self.site(statement)})"
        pile, makings = statement.pile, self.out.plan.makings
        if pile and not (isinstance(pile, PileOf) and pile.pile.visibility == "public"):
            made = self.out.local("made", made, Type.ENTITY)
            if not makings.is_common_knowledge(statement):
                self.out.line(f"count_only_by({made}, 0)")
            elif not makings.goes_where_all_know(statement):
                self.out.line(f"count_as_anyones({made})")
        self.call(made, statement.into)

    @lower.register
    def _(self, statement: nodes.Move) -> None:
        where = self.destination(statement.pile, statement.position)
        self.out.line(f"move({self.value(statement.entity)}, {where})")

    @lower.register
    def _(self, statement: nodes.Draw) -> None:
        origin = expressions.place(self.out, statement.origin)
        owner, zone = expressions.pile(self.out, statement.destination)
        count, site = self.value(statement.count), self.site(statement)
        self.out.line(f"move_top({count}, {origin}, {owner}, {zone}, {site})")

    @lower.register
    def _(self, statement: nodes.Shuffle) -> None:
        owner, zone = expressions.pile(self.out, statement.pile)
        self.out.line(f"shuffle({owner}, {zone}, {self.out.plan.stream_address(statement.stream)})")

    @lower.register
    def _(self, statement: nodes.Remove) -> None:
        self.out.line(f"remove({self.value(statement.entity)})")

    @lower.register
    def _(self, statement: nodes.Reset) -> None:
        entity = self.out.atom(self.value(statement.entity), Type.ENTITY)
        printed = self.value(statement.kind) if statement.kind else f"kind[{entity}]"
        plain = "recast" if statement.keeps_state else "reset"
        self.out.line(f"{'become_copy' if statement.is_copy else plain}({entity}, {printed})")

    @lower.register
    def _(self, statement: nodes.Mark) -> None:
        entity = self.out.atom(self.value(statement.entity), Type.ENTITY)
        words: dict[int, tuple[int, int]] = {}
        for tag in statement.tags:
            bits, watch = words.get(tag.index // 32, (0, 0))
            words[tag.index // 32] = (
                bits | 1 << tag.index % 32,
                watch | self.out.plan.reads.bit(tag),
            )
        function = "mark" if statement.present else "unmark"
        for word, (bits, watch) in words.items():
            self.out.line(f"{function}({entity}, {word}, {bits}, {watch})")

    @lower.register
    def _(self, statement: nodes.Reveal) -> None:
        viewer = statement.viewer
        seats = f"seat_bit({self.value(viewer)})" if viewer else "every_seat()"
        self.out.line(f"show({self.value(statement.entity)}, {seats})")

    @lower.register
    def _(self, statement: nodes.Conceal) -> None:
        self.out.line(f"conceal({self.value(statement.entity)})")

    @lower.register
    def _(self, statement: nodes.Give) -> None:
        out, effect, plan = self.out, statement.effect, self.out.plan
        values = [out.atom(self.value(it), it.type) for it in statement.captured]
        host = out.atom(self.value(statement.host), Type.ENTITY)
        hosts = (
            f"{host}, {host if statement.giver is statement.host else self.value(statement.giver)}"
        )
        own = len(effect.captures)
        same = (
            f"newest_if_same({plan.rules[effect.rules[0]]}, {hosts})" if statement.adds_up else "0"
        )
        record = out.local("record", same)
        if statement.adds_up:
            with out.block(f"if {record}"):
                out.line(*(f"captured[{record} + {n}] += {it}" for n, it in enumerate(values)))
        with out.block(f"if not {record}"):
            out.line(f"{record} = give({plan.effects[effect]}, {hosts})")
            out.line(*(f"capture({record}, {n}, {it})" for n, it in enumerate(values[:own])))
        if statement.ending:
            out.line(f"{record} = add_ending({plan.rules[statement.ending.rules[0]]}, {record})")
            out.line(*(f"capture({record}, {n}, {it})" for n, it in enumerate(values[own:])))

    @lower.register
    def _(self, statement: nodes.GiveCopies) -> None:
        original, host = self.value(statement.original), self.value(statement.host)
        if statement.moment:
            moment, giver = self.out.plan.moments[statement.moment], self.value(statement.giver)
            self.out.line(f"give_parts({original}, {moment}, {host}, {giver})")
        elif statement.printed:
            self.out.line(f"give_printed({original}, {host}, {self.value(statement.giver)})")
        else:
            self.out.line(f"copy_given({original}, {host})")

    @lower.register
    def _(self, statement: nodes.ExpireThisTurn) -> None:
        self.out.line("end_this_turns_effects()")

    @lower.register
    def _(self, statement: nodes.Strip) -> None:
        effect = self.out.plan.effects[statement.effect] if statement.effect else -1
        self.out.line(f"strip({self.value(statement.host)}, {effect})")

    @lower.register
    def _(self, statement: nodes.Expire) -> None:
        self.out.line("expire(own_host, own_stamp)")

    @lower.register
    def _(self, statement: nodes.Refresh) -> None:
        self.out.line("refresh_if_automatic(depth)" if statement.automatic else "refresh(depth)")

    @lower.register
    def _(self, statement: nodes.Decision) -> None:
        lower_decision(self, statement)

    @lower.register
    def _(self, statement: nodes.EndGame) -> None:
        start, _ = groups.listed(self.out, statement.winners)
        endings = self.out.plan.endings
        with self.out.block("if GATHERS"):
            self.out.line(f"note_ending({endings.setdefault(statement.span, len(endings) + 1)})")
        self.out.line(f"end_game(seats_of_list({start}))")
