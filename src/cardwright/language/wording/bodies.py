"""Words blocks of statements: their order, branches, loops and the effects that they give."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from cardwright.language import expression_nodes as nodes
from cardwright.language import statement_nodes as statements
from cardwright.language.expression_nodes import Expression, Node, Variable
from cardwright.language.model import Type
from cardwright.language.statement_nodes import Statement
from cardwright.language.titles import spaced
from cardwright.language.wording import announced, conditions, effects, groups, marks, steps, values
from cardwright.language.wording.english import introduced, joined, listed, paragraph
from cardwright.language.wording.nouns import Noun, Speaker
from cardwright.language.wording.templates import Amount

#: Names that each use the one before twice would otherwise double the text with every line.
_LARGEST_INLINED = 100
_CARRIES_ON = "..."
_SUBJECTS = ("it ", "they ", "that ")


@dataclass
class Clause:
    text: str
    #: It is a sentence or more of its own, which `and` cannot join to another.
    apart: bool = False
    #: It speaks of something from an earlier clause.
    refers_back: bool = False
    #: It starts with a label of the pack's.
    labelled: bool = False


def prose(clauses: list[Clause], separate: bool = False) -> str:
    """With no capital at the start and no stop at the end, so that it can go in a sentence."""
    runs: list[list[Clause]] = []
    for clause in clauses:
        has_subject = clause.text.startswith(_SUBJECTS)
        # An order cannot carry on a sentence that has a subject.
        has_subject |= bool(runs) and runs[-1][-1].text.startswith(
            (*_SUBJECTS, "your ", marks.ARTICLE)
        )
        follows = runs and not (clause.apart or runs[-1][-1].apart or has_subject)
        if follows and (clause.refers_back or not separate):
            runs[-1].append(clause)
        else:
            runs.append([clause])
    return paragraph([_run([it.text for it in run]) for run in runs])[1:].removesuffix(".")


def _run(texts: list[str]) -> str:
    """A verb that repeats with a number after it is said once: `deal 4 to this and 1 to that`."""
    verbs = [text.partition(f" {marks.number('')[0]}")[0] for text in texts]
    for index in range(1, len(texts)):
        if verbs[index] == verbs[index - 1] and " " not in verbs[index] and " " in texts[index]:
            texts[index] = texts[index].partition(" ")[2]
    return listed(texts)


def block(speaker: Speaker, body: list[Statement]) -> list[Clause]:
    clauses: list[Clause] = []
    # The last clause, and how often it has come in a row.
    single, times = "", 1
    speaker.previous, speaker.made = "", None
    body = _without_guards(speaker, body)
    for statement in body:
        pronouns, says_stop = speaker.pronouns, speaker.says_stop
        speaker.says_stop |= statement is not body[-1] or hasattr(statement, "body")
        made = [it for it in _clauses(speaker, statement) if it.text]
        speaker.says_stop = says_stop
        if made:
            into = statement.into if isinstance(statement, statements.Perform) else None
            result = speaker.meanings.get(into) if into else None
            speaker.previous = made[-1].text
            speaker.made = result if isinstance(result, Noun) else None
        if made and made[0].text.startswith(_CARRIES_ON):
            rest = made[0].text = made[0].text.removeprefix(_CARRIES_ON).lstrip()
            if clauses:
                clauses[-1].text = joined(clauses[-1].text, rest)
                made, single = made[1:], ""
        is_again = made and clauses and made[0].text == single
        if (
            is_again
            and isinstance(statement, statements.Perform)
            and not statement.into
            and steps.can_count(speaker, statement)
        ):
            times += 1
            clauses[-1].text = steps.performed(speaker, statement, Amount(str(times)))
            continue
        single, times = made[-1].text if made else single, 1 if made else times
        if made:
            made[0].refers_back |= speaker.pronouns > pronouns
        clauses += made
    speaker.made = None
    return clauses


def _without_guards(speaker: Speaker, body: list[Statement]) -> list[Statement]:
    """Where `stop` is silent, what follows an `if` that ends in one becomes its `else`."""
    if not speaker.lexicon.is_silent("stop", ""):
        return body
    guards = [
        (index, it)
        for index, it in enumerate(body[:-1])
        if isinstance(it, statements.If)
        and all(
            branch.condition and branch.body and isinstance(branch.body[-1], statements.Stop)
            for branch in it.branches
        )
    ]
    if not guards:
        return body
    index, guard = guards[0]
    rest = replace(guard.branches[0], condition=None, body=body[index + 1 :])
    return [*body[:index], replace(guard, branches=[*guard.branches, rest])]


def _clauses(speaker: Speaker, statement: Statement) -> list[Clause]:
    match statement:
        case statements.Let():
            return _let(speaker, statement)
        case statements.Together():
            clauses = block(speaker, statement.body)
            for clause in clauses[1:]:
                clause.refers_back = True
            return clauses
        case statements.If():
            return _branches(speaker, statement.branches)
        case statements.ForEach():
            return _for_each(speaker, statement)
        case statements.Count():
            ends = (steps.said(speaker, it) for it in (statement.lowest, statement.highest))
            opening = "for each number from {} to {}".format(*ends)
            number, *body = statement.body
            assert isinstance(number, statements.Let)
            speaker.results[number.variable] = "that number"
            return [Clause(introduced(opening, prose(block(speaker, body))), apart=True)]
        case statements.Repeat():
            return _repeat(speaker, statement)
        case statements.While():
            forever = isinstance(statement.condition, nodes.Literal)
            test = "" if forever else conditions.condition(speaker, statement.condition)
            text = prose(block(speaker, statement.body))
            opening = f"as long as {test}" if test else "over and over"
            return [Clause(introduced(opening, text), apart=True)]
        case statements.May():
            return [announced.offered(speaker, statement)]
        case statements.ChooseBranch():
            return [_options(speaker, statement)]
    if fork := _fork_in(speaker, statement):
        return _both_ways(speaker, statement, fork)
    if isinstance(statement, statements.Give):
        return effects.given(speaker, statement)
    return [Clause(steps.step(speaker, statement))]


def _let(speaker: Speaker, statement: statements.Let) -> list[Clause]:
    """A name is replaced by its value where it is first used, unless it changes later."""
    variable = statement.variable
    if variable.name == "self":
        someone = speaker.meanings[variable] = groups.noun(speaker, statement.value)
        is_new = "target" in someone.extra and not someone.known
        return [Clause(f"choose {someone.say()}", apart=True)] if is_new else []
    size = sum(speaker.sizes.get(it, 1) for it in statement.value.descendants())
    if variable not in speaker.changing and size <= _LARGEST_INLINED:
        speaker.sizes[variable] = size
        speaker.meanings[variable] = statement.value
        return []
    return [Clause(f"let the {spaced(variable.name)} be {steps.said(speaker, statement.value)}")]


def _fork_in(speaker: Speaker, node: Node) -> nodes.Conditional | None:
    """The first `if ... then ... else` that is a whole argument, and has no way chosen yet."""
    for child in node.children():
        if isinstance(child, Expression):
            value = values.resolved(speaker, child)
            if isinstance(value, nodes.Conditional):
                return value
    return None


def _both_ways(speaker: Speaker, statement: Statement, fork: nodes.Conditional) -> list[Clause]:
    speaker.ways[fork] = False
    usual = _clauses(speaker, statement)
    opening = _opening(speaker, fork.condition)
    speaker.ways[fork] = True
    special = prose(_clauses(speaker, statement))
    del speaker.ways[fork]
    return [*usual, Clause(introduced(opening, f"{special} instead"), apart=True)]


def _opening(speaker: Speaker, test: Expression) -> str:
    text = conditions.condition(speaker, test)
    return text if not text or text.endswith(":") else f"if {text}"


def _branches(speaker: Speaker, branches: list[statements.Branch]) -> list[Clause]:
    first = branches[0]
    assert first.condition
    if len(branches) == 1 and (odds := _odds(speaker, first.condition)):
        text = prose(block(speaker, first.body))
        return [Clause(text and f"you have {marks.ARTICLE} {odds} to {text}", apart=True)]
    if len(branches) == 2 and not branches[1].condition and _is_variation(speaker, branches):
        usual = block(speaker, branches[1].body)
        opening = _opening(speaker, first.condition)
        special = prose(block(speaker, first.body))
        if usual and special and opening:
            return [*usual, Clause(introduced(opening, f"{special} instead"), apart=True)]
    clauses: list[Clause] = []
    skipped: list[Expression] = []
    for branch in branches:
        if _is_silent(speaker, branch.body):
            skipped += [branch.condition] if branch.condition else []
            continue
        tests = [conditions.condition(speaker, it, holds=False) for it in skipped]
        if len(branches) == 1:
            used = (it for step in branch.body for it in step.descendants())
            speaker.acted_on = {it for it in used if isinstance(it, Variable)}
        tests += [conditions.condition(speaker, branch.condition)] if branch.condition else []
        speaker.acted_on = set()
        tests = list(filter(None, tests))
        if len(tests) > 1:
            tests = [re.sub(":$", " applies", it) for it in tests]
        test = listed(tests)
        opening = test if not test or test.endswith(":") else f"if {test}"
        inner = block(speaker, branch.body)
        if not opening and not clauses and branch is branches[-1]:
            return inner
        if clauses:
            opening = f"otherwise, {opening}" if opening else "otherwise"
        elif not opening and not skipped:
            opening = "if possible"
        text = introduced(opening, prose(inner))
        clauses.append(Clause(text, apart=True, labelled=opening.endswith(":")))
    return clauses


def _odds(speaker: Speaker, test: Expression) -> str:
    """Empty unless the test is of a random number against a plain one."""
    match test:
        case nodes.Operation(operator="<=", left=nodes.RandomNumber() as roll, right=right):
            ends = roll.lowest, roll.highest, right
            if all(isinstance(it, nodes.Literal | nodes.SettingValue) for it in ends):
                low, high, limit = (values.amount(speaker, it) for it in ends)
                share = f"{limit.say()}% chance", f"{limit.say()} in {high.say()} chance"
                rolled = f"chance ({limit.say()} or less on a roll of {low.say()}-{high.say()})"
                plain = marks.number(high.reference, "hundred", *share)
                return marks.number(low.reference, "one", plain, rolled)
    return ""


def _is_silent(speaker: Speaker, body: list[Statement]) -> bool:
    return all(isinstance(it, statements.Stop) and not steps.step(speaker, it) for it in body)


def _is_variation(speaker: Speaker, branches: list[statements.Branch]) -> bool:
    """Whether the `else` is what usually happens, and the `if` a twist on it."""
    usual = branches[1].body
    targets = [
        it for it, noun in speaker.meanings.items() if "target" in getattr(noun, "extra", ())
    ]
    if any(it in targets for step in usual for it in step.descendants()):
        return True
    shapes = [[getattr(it, "verb", type(it)) for it in branch.body] for branch in branches]
    return shapes[0] == shapes[1]


def _for_each(speaker: Speaker, loop: statements.ForEach) -> list[Clause]:
    group = groups.noun(speaker, loop.group)
    if isinstance(group, groups.Union) and speaker.lexicon.catalogue.most_players == 2:
        members = [groups.noun(speaker, it) for it in group.members if it.type is Type.ENTITY]
        if len(group.members) == 2 and [{"player", "holder"} & it.extra for it in members] == [
            {"player", "holder"},
            {"player"},
        ]:
            group = Noun(speaker, name="player")
    steps_in = [it for it in loop.body if not isinstance(it, statements.Refresh)]
    uses = [sum(it is loop.member for it in step.descendants()) for step in steps_in]
    simple = not any(hasattr(step, "body") or hasattr(step, "branches") for step in steps_in)
    if simple and group.name != "player" and all(count == 1 for count in uses):
        speaker.meanings[loop.member] = group
        return block(speaker, loop.body)
    if simple and uses == [1]:
        each = Noun(speaker, f"each {group.say('bare')}", extra={"player"})
        speaker.meanings[loop.member] = each
        return block(speaker, loop.body)
    opening = f"for each of {group.say()}" if group.known or group.fixed or group.count else ""
    opening = opening or f"for each {group.say('bare')}"
    member = Noun(speaker, tags=group.tags, name=group.name, quantity="one", known=True)
    speaker.meanings[loop.member] = member
    speaker.last = None if group.name == "player" else member
    return [Clause(introduced(opening, prose(block(speaker, loop.body))), apart=True)]


def _repeat(speaker: Speaker, loop: statements.Repeat) -> list[Clause]:
    times = values.amount(speaker, loop.count)
    is_plain = not times.each and "computed" not in times.traits
    if is_plain and len(loop.body) == 1 and steps.can_count(speaker, only := loop.body[0]):
        if isinstance(only, statements.Perform):
            return [Clause(steps.performed(speaker, only, times))]
        if isinstance(only, statements.Make):
            return [Clause(steps.made_in(speaker, only, times))]
    clauses = block(speaker, loop.body)
    text = prose(clauses)
    if times.each and times.reference == "1":
        return [Clause(introduced(times.tail, text), apart=True)]
    if len(clauses) > 1:
        return [Clause(introduced(f"do this {_how_often(times)}:", text), apart=True)]
    return [Clause(text and f"{text} {_how_often(times)}")]


def _how_often(times: Amount) -> str:
    if not times.reference:
        return f"as many times as {times.say()}"
    return joined(times.say("times"), times.tail)


def _options(speaker: Speaker, choice: statements.ChooseBranch) -> Clause:
    options = []
    for branch in choice.branches:
        test = conditions.operand(speaker, branch.condition) if branch.condition else ""
        text = prose(block(speaker, branch.body)) or "do nothing"
        options.append(joined(text, test and f"(if {test})"))
    decider = groups.noun(speaker, choice.decider)
    who = "choose" if decider is speaker.you else f"{decider.say()} {decider.say('chooses|choose')}"
    return Clause(introduced(f"{who} one:", "; or ".join(options)), apart=True)


def changed_names(body: list[Statement]) -> set[Variable]:
    found: set[Variable] = set()
    for statement in body:
        if isinstance(statement, statements.SetVariable):
            found.add(statement.variable)
        for inner in (statement, *getattr(statement, "branches", ())):
            found |= changed_names(getattr(inner, "body", []))
    return found
