"""Lowers the statements that put a decision to a player."""

from __future__ import annotations

from typing import TYPE_CHECKING

from cardwright.compiler.lowering import groups
from cardwright.kernel.codes import BLINDLY, OF_SECRET_KINDS
from cardwright.language import statement_nodes as nodes
from cardwright.language.expression_nodes import free_variables
from cardwright.language.model import Type

if TYPE_CHECKING:
    from cardwright.compiler.lowering.statements import Body


def lower_decision(body: Body, statement: nodes.Decision) -> None:
    match statement:
        case nodes.Act():
            _act(body, statement)
        case nodes.ChooseMembers():
            _members(body, statement)
        case nodes.ChooseNumber():
            _number(body, statement)
        case nodes.ChooseBranch():
            _branch(body, statement)


def _act(body: Body, statement: nodes.Act) -> None:
    actor = body.value(statement.decider)
    function = "act_unless_forced" if statement.needs_choice else "act"
    body.call(f"{function}({actor}, {body.site(statement)}, depth)", statement.into)


def _members(body: Body, statement: nodes.ChooseMembers) -> None:
    out = body.out
    # Kinds that were handed to this body may have been drawn at random, out of sight.
    named = (it.type for it in free_variables(statement.group))
    of_secret_kinds = statement.into.type is Type.KINDS and Type.KIND in named
    manner = BLINDLY * statement.blindly | OF_SECRET_KINDS * of_secret_kinds
    start = out.local("start", "Game.list_top")
    out.cleanups.append(f"Game.list_top = {start}")
    with out.block("if True" if of_secret_kinds else "while True"):
        groups.push(out, statement.group)
        counts = f"{body.value(statement.fewest)}, {body.value(statement.most)}"
        decider, site = body.value(statement.decider), body.site(statement)
        call = f"choose_members({decider}, {start}, {counts}, {manner}, {site})"
        picked = out.local("picked", call)
        if not of_secret_kinds:
            with out.block(f"if {picked} != ASK_AGAIN"):
                out.line("break")
    out.names[statement.into] = [start, out.local("end", "Game.list_top")]


def _number(body: Body, statement: nodes.ChooseNumber) -> None:
    bounds = f"{body.value(statement.lowest)}, {body.value(statement.highest)}"
    decider, site = body.value(statement.decider), body.site(statement)
    body.call(f"choose_number({decider}, {bounds}, {site})", statement.into)


def _branch(body: Body, statement: nodes.ChooseBranch) -> None:
    out = body.out
    labels = [out.plan.label(branch.label) for branch in statement.branches]
    decider = out.local("decider", body.value(statement.decider), Type.ENTITY)
    chosen = out.local("chosen", "UNANSWERED")
    if isinstance(statement, nodes.May) and (possible := statement.branches[0].condition):
        with out.block(f"if not {body.value(possible)}"):
            out.line(f"{chosen} = {labels[1]}")
    with out.block(f"while {chosen} == UNANSWERED"):
        out.line("Run.option_top = 0")
        for label, branch in zip(labels, statement.branches, strict=True):
            with out.block(f"if {body.value(branch.condition) if branch.condition else True}"):
                out.line(f"add_option(PICK_LABEL, 0, 0, {label})")
        with out.block("if not Run.option_top"):
            out.line("break")
        option = out.local("option", f"decide({decider}, {body.site(statement)})")
        out.line(f"{chosen} = UNANSWERED if {option} == UNANSWERED else option_value[{option}]")
    for label, branch in zip(labels, statement.branches, strict=True):
        with out.block(f"if {chosen} == {label}"):
            body.block(branch.body)
