"""Lowers the statements of one body. Every body has the local `depth`, for what it calls."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import singledispatchmethod

from cardwright.compiler.lowering import expressions, groups
from cardwright.compiler.lowering.moments import resolver_name
from cardwright.compiler.lowering.plan import Plan
from cardwright.compiler.lowering.secrets import Secrets, published_by
from cardwright.compiler.lowering.writer import Writer, slug
from cardwright.kernel.codes import BLINDLY, OF_SECRET_KINDS
from cardwright.language import statement_nodes as nodes
from cardwright.language.expression_nodes import (
    Expression,
    Literal,
    PileOf,
    RandomNumber,
    Summary,
    Taken,
    Variable,
    free_variables,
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

    #: What follows the statement that is being lowered, in its block.
    rest: list[nodes.Statement] = field(default_factory=list)
    #: The choice that each group of one was made by.
    choices: dict[Expression, nodes.ChooseMembers] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.secrets = Secrets(self.out.plan.catalogue)

    def value(self, expression: Expression) -> str:
        return expressions.value(self.out, expression)

    def site(self, statement: nodes.Statement) -> int:
        prompt = statement.prompt if isinstance(statement, nodes.Decision) else ""
        return self.out.plan.site(statement.span, prompt)

    def block(self, statements: list[nodes.Statement]) -> None:
        """Lists that are named in a block last until its end."""
        pending = len(self.out.cleanups)
        for position, statement in enumerate(statements, 1):
            if isinstance(statement, _TAKE_ROOM):
                self.out.line(f"Run.statement = {self.site(statement)}")
            self.rest = statements[position:]
            if self.secrets.unknown:
                self.publish(published_by(statement))
            self.lower(statement)
            if isinstance(statement, _CHANGE_VIEWS):
                self.out.line("notice()")
        self.out.clean_up(pending)
        del self.out.cleanups[pending:]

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

    def publish(self, names: set[Variable]) -> None:
        rows = (row for name, row in self.secrets.rows.items() if name in names)
        self.out.line(*(f"secret_knowers[{row}] = EVERY_SEAT" for row in rows))
        self.secrets.unknown -= names - self.secrets.rows.keys()

    def name(self, variable: Variable, word: str, again: Expression, knowers: str = "0") -> None:
        """Bind a name that may be secret. `again` works it out anew in a sample."""
        out = self.out
        if not self.secrets.must_keep(variable, self.rest):
            out.define(variable, word)
            return
        kept = f"keep_secret({word}, {variable.type.is_reference}, {knowers})"
        row = self.secrets.rows[variable] = out.local("secret", kept)
        out.cleanups.append(f"Game.secret_top = {row}")
        inputs = [it for it in free_variables(again) if it.pin is None]
        recall = out.output.helper("recall", "secret", *inputs)
        with recall.block("if secret_lost[secret]"):
            recall.line(f"set_secret(secret, {expressions.value(recall, again)})")
        recall.line("return secret_value[secret]")
        words = [row, *(word for it in inputs for word in out.words_of(it))]
        out.names[variable] = [f"{recall.name}({', '.join(words)})"]

    def destination(self, pile: Expression, position: Expression | None) -> str:
        owner, zone = expressions.pile(self.out, pile)
        return f"{owner}, {zone}, {self.value(position) if position else 'AT_THE_END'}"

    @singledispatchmethod
    def lower(self, statement: nodes.Statement) -> None:
        raise AssertionError(f"no lowering for {statement}")

    @lower.register
    def _(self, statement: nodes.Let) -> None:
        out, variable, value = self.out, statement.variable, statement.value
        self.secrets.note(variable, value)
        if isinstance(value, Summary) and (choice := self.choices.get(value.group)):
            self.secrets.unknown.add(variable)
            chance = out.plan.catalogue.streams["Chance"]
            one = Literal(Type.NUMBER, 1)
            any_one = Taken(choice.into.type, "random", one, choice.group, chance, choice.span)
            knowers = f"1 << deciding_seat({self.value(choice.decider)})"
            self.name(variable, self.value(value), replace(value, group=any_one), knowers)
            out.line(f"Game.list_top = {out.names[choice.into][0]}")
        elif variable.type is Type.PILE:
            out.define(variable, *expressions.pile(out, statement.value))
        elif variable.type.is_plural:
            out.names[variable] = groups.listed(out, statement.value)
            out.cleanups.append(f"Game.list_top = {out.names[variable][0]}")
        else:
            self.name(variable, self.value(value), value)

    @lower.register
    def _(self, statement: nodes.SetVariable) -> None:
        variable = statement.variable
        if row := self.secrets.rows.get(variable):
            self.out.line(f"set_secret({row}, {self.value(statement.value)})")
            return
        (word,) = self.out.words_of(variable)
        self.out.line(f"{word} = {self.value(statement.value)}")
        if variable.slot is not None and self.has_frame:
            self.out.line(f"frame_value[frame + {variable.slot}] = {word}")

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
        head = f"for {self.out.fresh('round')} in range({self.value(statement.count)})"
        with self.loop(head, statement):
            self.block(statement.body)

    @lower.register
    def _(self, statement: nodes.While) -> None:
        with self.loop(f"while {self.value(statement.condition)}", statement):
            self.block(statement.body)

    @lower.register
    def _(self, statement: nodes.ForEach) -> None:
        out = self.out
        self.secrets.note(statement.member, statement.group)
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
        call = f"{verb_name(out.plan, verb)}({words}, {self.site(statement)}, depth)"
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
        is_hidden = (
            not isinstance(statement.pile, PileOf) or statement.pile.pile.visibility != "public"
        )
        if (
            statement.pile
            and is_hidden
            and not self.out.plan.makings.is_common_knowledge(statement)
        ):
            made = self.out.local("made", made, Type.ENTITY)
            self.out.line(f"count_only_by({made}, 0)")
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
        self.out.line(f"{'become_copy' if statement.is_copy else 'reset'}({entity}, {printed})")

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
        if statement.printed:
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
    def _(self, statement: nodes.Act) -> None:
        actor = self.value(statement.decider)
        self.call(f"act({actor}, {self.site(statement)}, depth)", statement.into)

    @lower.register
    def _(self, statement: nodes.ChooseMembers) -> None:
        out = self.out
        self.secrets.note(statement.into, statement.group)
        if statement.is_single:
            self.choices[statement.into] = statement
        # Kinds that were handed to this body may have been drawn at random, out of sight.
        named = (it.type for it in free_variables(statement.group))
        of_secret_kinds = statement.into.type is Type.KINDS and Type.KIND in named
        manner = BLINDLY * statement.blindly | OF_SECRET_KINDS * of_secret_kinds
        start = out.local("start", "Game.list_top")
        out.cleanups.append(f"Game.list_top = {start}")
        with out.block("if True" if of_secret_kinds else "while True"):
            groups.push(out, statement.group)
            counts = f"{self.value(statement.fewest)}, {self.value(statement.most)}"
            decider, site = self.value(statement.decider), self.site(statement)
            call = f"choose_members({decider}, {start}, {counts}, {manner}, {site})"
            picked = out.local("picked", call)
            if not of_secret_kinds:
                with out.block(f"if {picked} != ASK_AGAIN"):
                    out.line("break")
        out.names[statement.into] = [start, out.local("end", "Game.list_top")]

    @lower.register
    def _(self, statement: nodes.ChooseNumber) -> None:
        bounds = f"{self.value(statement.lowest)}, {self.value(statement.highest)}"
        decider, site = self.value(statement.decider), self.site(statement)
        chosen = self.out.local("result", f"choose_number({decider}, {bounds}, {site})")
        self.secrets.unknown.add(statement.into)
        chance = self.out.plan.catalogue.streams["Chance"]
        again = RandomNumber(
            Type.NUMBER, statement.lowest, statement.highest, chance, statement.span
        )
        self.name(statement.into, chosen, again, f"1 << deciding_seat({decider})")

    @lower.register
    def _(self, statement: nodes.ChooseBranch) -> None:
        out = self.out
        labels = [out.plan.label(branch.label) for branch in statement.branches]
        decider = out.local("decider", self.value(statement.decider), Type.ENTITY)
        chosen = out.local("chosen", "UNANSWERED")
        with out.block(f"while {chosen} == UNANSWERED"):
            out.line("Run.option_top = 0")
            for label, branch in zip(labels, statement.branches, strict=True):
                with out.block(f"if {self.value(branch.condition) if branch.condition else True}"):
                    out.line(f"add_option(PICK_LABEL, 0, 0, {label})")
            with out.block("if not Run.option_top"):
                out.line("break")
            option = out.local("option", f"decide({decider}, {self.site(statement)})")
            out.line(f"{chosen} = UNANSWERED if {option} == UNANSWERED else option_value[{option}]")
        for label, branch in zip(labels, statement.branches, strict=True):
            with out.block(f"if {chosen} == {label}"):
                self.block(branch.body)

    @lower.register
    def _(self, statement: nodes.EndGame) -> None:
        start, _ = groups.listed(self.out, statement.winners)
        self.out.line(f"end_game(seats_of_list({start}))")
