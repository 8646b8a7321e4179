"""Checks what a play expects, and says what was there instead."""

from collections.abc import Callable

from cardwright.engine.log import Event, Value
from cardwright.engine.options import Ref
from cardwright.engine.phrases import unwon
from cardwright.language.model import Type
from cardwright.scenarios import onward, steps
from cardwright.scenarios.director import Director, Mismatch
from cardwright.scenarios.trace import event_text

Matcher = Callable[[Event], bool]
_SHOWN = 30


def perform(director: Director, step: steps.Step) -> None:
    """Raises a `Mismatch` if the step fails."""
    director.begin(step)
    written = _written(step)
    match step:
        case steps.Again():
            for inner in step.steps * step.times:
                perform(director, inner)
        case steps.ExpectTrue():
            if not director.stage.evaluate(step.condition):
                raise Mismatch(*_falsehood(director, step, written))
        case steps.ExpectLog():
            _check_log(director, step)
        case steps.ExpectOutcome():
            _check_outcome(director, step, written)
        case steps.ExpectDecision() | steps.ExpectOptionCount() | steps.ExpectOption():
            _check_decision(director, step, written)
        case steps.ExpectResult():
            _check_result(director, step, written)
        case steps.ExpectInvariants():
            director.check_invariants(director.auditor.everything())
        case steps.ExpectEnding() | steps.ExpectPlayable():
            _check_onward(director, step, written)
        case _ if not director.audited:
            director.carry_out(step)
        case _:
            director.auditor.before(step)
            director.carry_out(step)
            director.check_invariants(director.auditor.after(step))


def _written(step: steps.Step) -> str:
    tokens = step.line.tokens
    if len(tokens) < 3 or tokens[1].line != tokens[-1].line:
        return " ".join(token.text for token in tokens[1:])
    return tokens[1].line_text[tokens[1].column - 1 : tokens[-1].column - 1]


def describe(director: Director, expression: steps.Code, fully: bool = False) -> str:
    stage = director.stage
    if expression.type.is_plural:
        members = stage.members(expression)
        listed = ", ".join(director.called(member) for member in members[:_SHOWN])
        return f"{len(members)} ({listed})" if members else "0"
    value = stage.evaluate(expression)
    if not expression.type.is_reference:
        return ("yes" if value else "no") if expression.type is Type.TRUTH else str(value)
    reference = stage.reference(value)
    if not (fully and reference and reference.handle):
        return director.called(value)
    owner, pile = stage.place_of(value)
    place = f"in {director.called(owner)}.{pile}" if owner else pile
    return f"{reference.name}, {place}, with tags: {' '.join(stage.tags_of(value)) or 'none'}"


def _falsehood(director: Director, step: steps.ExpectTrue, written: str) -> tuple[str, str]:
    if step.compared_with:
        right = describe(director, step.compared_with)
        written += "" if written.endswith(f" {right}") else f", that is {right}"
    facts = dict.fromkeys(_fact(director, *topic) for topic in step.topics)
    return written, "\n".join(facts) or "it is not so"


def _fact(director: Director, text: str, topic: steps.Code) -> str:
    if topic.type is Type.ENTITY:
        named = describe(director, topic)
        also = "" if named in (text, "none") else f"{named}: "
        return f"{text} is {also}{describe(director, topic, fully=True)}"
    return f"{text}{':' if topic.type is Type.TRUTH else ' ='} {describe(director, topic)}"


def _check_outcome(director: Director, step: steps.ExpectOutcome, written: str) -> None:
    refusal, director.unanswered = director.refusal, None
    if not director.acted:
        raise Mismatch(written, "no `act` came before this")
    if (refusal is None) != (step.reason is None) or step.reason not in (refusal, ""):
        raise Mismatch(written, f"refused {refusal}" if refusal else "done")


def _check_decision(
    director: Director,
    step: steps.ExpectDecision | steps.ExpectOptionCount | steps.ExpectOption,
    written: str,
) -> None:
    stage = director.stage
    options = stage.options()
    if isinstance(step, steps.ExpectDecision):
        decider = stage.cell("decider")
        # What is asked of a card, or of the game, is decided by a player.
        player = stage.word("seats", stage.status.deciding_seat) if decider else 0
        if (stage.evaluate(step.decider) if step.decider else 0) not in (decider, player):
            actual = f"decision by {director.called(decider)}" if decider else "no decision"
            raise Mismatch(written, actual)
    elif isinstance(step, steps.ExpectOptionCount):
        if len(options) != step.count:
            raise Mismatch(written, director.listing(options))
    elif not options or (director.index_of(step.pick, options) is not None) != step.offered:
        raise Mismatch(written, director.listing(options))


def _check_result(director: Director, step: steps.ExpectResult, written: str) -> None:
    stage, status = director.stage, director.stage.status
    wanted = 0
    for winner in stage.members(step.winners) if step.winners else []:
        wanted |= stage.call("seat_bit", winner)
    if (step.over, wanted) != (bool(status.over), status.winners):
        seats = [f"player{seat}" for seat in range(status.players) if status.winners >> seat & 1]
        result = f"won by {' and '.join(seats)}" if seats else unwon(status.players)
        raise Mismatch(written, f"game {result if status.over else 'goes on'}")


def _check_onward(
    director: Director, step: steps.ExpectEnding | steps.ExpectPlayable, written: str
) -> None:
    stage, tried = director.stage, f"{onward.PATIENCE:,} random decisions"
    if not stage.started:
        raise Mismatch(written, "the game has not begun: add the step `start`")
    if isinstance(step, steps.ExpectEnding):
        if not onward.can_end(stage):
            raise Mismatch(written, f"it goes on after {tried}")
    elif not onward.can_be_played(stage, stage.word("kind", stage.evaluate(step.card)), step.pile):
        raise Mismatch(written, "it is never an option in random games from here")


def _matcher(director: Director, pattern: steps.Pattern) -> Matcher:
    stage = director.stage
    wanted: dict[str, Value] = {}
    for name, value in pattern.values.items():
        if isinstance(value, str):
            wanted[name] = value
        else:
            number = stage.evaluate(value)
            wanted[name] = stage.reference(number) if value.type.is_reference else number

    def same(expected: Value, actual: Value) -> bool:
        if isinstance(expected, Ref) and isinstance(actual, Ref):
            # An entity is itself even after it has become another kind; a kind is any of that kind.
            by_handle = expected.handle and actual.handle
            return expected.handle == actual.handle if by_handle else expected.name == actual.name
        return expected == actual

    def matches(event: Event) -> bool:
        values = {"subject": event.subject, "source": event.source, **event.fields}
        return event.name == pattern.event and all(
            same(value, values[name]) for name, value in wanted.items()
        )

    return matches


def _check_log(director: Director, step: steps.ExpectLog) -> None:
    only = set(step.only)
    events = [it for it in director.events if not it.cancelled and (not only or it.name in only)]
    found = [
        [position for position, event in enumerate(events) if matches(event)]
        for matches in (_matcher(director, pattern) for pattern in step.patterns)
    ]
    if _log_holds(step, found, len(events)):
        return
    names = director.names()
    if step.test != "exactly":
        mentioned = {pattern.event for pattern in step.patterns}
        events = [event for event in events if event.name in mentioned]
    expected = _written(step)
    if step.line.children:
        expected += "".join(f"\n  {pattern.text}" for pattern in step.patterns)
    listed = "".join(f"\n  {event_text(event, names)}" for event in events[:_SHOWN])
    more = f"\n  and {len(events) - _SHOWN} more" if len(events) > _SHOWN else ""
    raise Mismatch(expected, f"the log has{listed}{more}" if events else "the log has none")


def _log_holds(step: steps.ExpectLog, found: list[list[int]], length: int) -> bool:
    """`found` has the positions in the log that each pattern matches."""
    match step.test:
        case "exactly":
            return len(found) == length and all(n in places for n, places in enumerate(found))
        case "count":
            return len(found[0]) == step.count
        case "before":
            return all(found) and found[0][-1] < found[1][0]
        case "in order":
            position = -1
            for places in found:
                position = next((place for place in places if place > position), length)
            return position < length
    return _each_has_its_own(found)


def _each_has_its_own(found: list[list[int]]) -> bool:
    """Two lines of `contains` need two events: a bipartite matching, by augmenting paths."""
    taken_by: dict[int, int] = {}

    def place(pattern: int, tried: set[int]) -> bool:
        for position in found[pattern]:
            if position not in tried:
                tried.add(position)
                if position not in taken_by or place(taken_by[position], tried):
                    taken_by[position] = pattern
                    return True
        return False

    return all(place(pattern, set()) for pattern in range(len(found)))
