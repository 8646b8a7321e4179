"""Lowers expressions. Whatever needs a loop becomes a helper function, so each is one string."""

from collections.abc import Callable

from cardwright.compiler.lowering import groups
from cardwright.compiler.lowering.plan import Plan, tag_masks
from cardwright.compiler.lowering.writer import Writer, slug
from cardwright.language.expression_nodes import (
    AbilityIs,
    Aggregate,
    Attribute,
    CanAnnounce,
    Conditional,
    Connective,
    Expression,
    FieldValue,
    GameValue,
    HasFamily,
    HasRule,
    HasTag,
    KindValue,
    Literal,
    Not,
    Operation,
    PileOf,
    RandomNumber,
    Related,
    Sees,
    SettingValue,
    Summary,
    Taken,
    Use,
    Variable,
    Within,
    free_variables,
)
from cardwright.language.model import Ability, Definition, Field, Moment, Tag, Type

_ATTRIBUTES = {
    "holder": "holder[{}]",
    "container": "container_of({})",
    "kind": "kind[{}]",
    "seat": "seat_of({})",
    "age": "age[{}]",
    "position": "position_of({})",
    "left": "previous_in_pile[{}]",
    "right": "next_in_pile[{}]",
    "next": "next_player({})",
    "previous": "previous_player({})",
    "side": "side_of({})",
}
_GAME_VALUES = {
    "game": "GAME",
    "active": "Game.active",
    "turn": "Game.turn",
    "related": "Run.related",
}
_FUNCTIONS = {"/": "divide", "mod": "modulo", "smaller": "smaller", "larger": "larger"}


def value(out: Writer, expression: Expression) -> str:
    plan = out.plan
    match expression:
        case Variable():
            return out.words_of(expression)[0]
        case Literal():
            return str(expression.value) if expression.value >= 0 else f"({expression.value})"
        case SettingValue():
            known = plan.reach.switches.get(expression.setting) if plan.reach else None
            return f"numbers[{plan.settings[expression.setting]}]" if known is None else str(known)
        case KindValue():
            return plan.kind_address(expression.archetype)
        case GameValue():
            return _GAME_VALUES[expression.name]
        case Attribute():
            return _ATTRIBUTES[expression.name].format(value(out, expression.subject))
        case FieldValue():
            return read_field(out, expression.field, value(out, expression.subject))
        case Operation(operator=operator):
            left, right = value(out, expression.left), value(out, expression.right)
            if operator in _FUNCTIONS:
                return f"{_FUNCTIONS[operator]}({left}, {right})"
            return f"({left} {operator} {right})"
        case Connective():
            operands = (value(out, operand) for operand in expression.operands)
            return f"({f' {expression.operator} '.join(operands)})"
        case Not():
            return f"(not {value(out, expression.operand)})"
        case Conditional():
            chosen, otherwise = value(out, expression.chosen), value(out, expression.otherwise)
            return f"({chosen} if {value(out, expression.condition)} else {otherwise})"
        case HasTag():
            word, bit = divmod(expression.tag.index, 32)
            column = "marks" if expression.marked else "tags"
            mask = plan.reaches(expression.tag) << bit
            return f"({column}[{value(out, expression.subject)} + {word}] & {mask} != 0)"
        case HasFamily():
            return _has_family(out, expression)
        case Related():
            pair = f"{value(out, expression.subject)}, {value(out, expression.other)}"
            return f"related_{plan.fields[expression.relation]}({pair})"
        case CanAnnounce():
            return (
                f"can_announce({value(out, expression.subject)}, {plan.moments[expression.moment]})"
            )
        case AbilityIs():
            return _ability_is(out, value(out, expression.subject), expression.wanted)
        case HasRule(rule=rule):
            subject = value(out, expression.subject)
            if not plan.reaches(rule):
                return f"({subject} & 0)"
            if isinstance(rule, Moment):
                return f"has_part({subject}, {plan.moments[rule]})"
            return f"has_effect({subject}, {plan.effects[rule]})"
        case Sees():
            return f"sees({value(out, expression.viewer)}, {value(out, expression.subject)})"
        case Within():
            subject = value(out, expression.subject)
            return groups.contains(out, expression.group, subject, expression.anywhere)
        case Use():
            return use(out, expression)
        case Summary():
            return out.worked_out.get(expression) or _summary(out, expression)
        case Aggregate():
            return in_helper(out, expression, "sum", lambda inner: _aggregate(inner, expression))
        case RandomNumber():
            bounds = f"{value(out, expression.lowest)}, {value(out, expression.highest)}"
            stream = plan.stream_address(expression.stream)
            return f"random_between({stream}, {bounds}, {plan.site(expression.span)})"
    raise AssertionError(f"not a single value: {expression}")


def read_field(out: Writer, field: Field, entity: str) -> str:
    if not out.plan.reaches(field):
        return f"({entity} & 0)"
    if field.live:
        return f"live_{out.plan.fields[field]}({entity})"
    return out.plan.field_word(field, entity)


def definition_name(plan: Plan, definition: Definition) -> str:
    return f"define{plan.definitions[definition]}_{slug(definition.name)}"


def use(out: Writer, call: Use) -> str:
    parameters = [call.definition.me, *call.definition.parameters]
    name = definition_name(out.plan, call.definition)
    if not any(parameter.type in (Type.GROUP, Type.KINDS) for parameter in parameters):
        return f"{name}({', '.join(arguments(out, parameters, call.arguments))})"

    def with_lists(inner: Writer) -> None:
        start = inner.local("start", "Game.list_top")
        words = arguments(inner, parameters, call.arguments)
        end = inner.local("end", "Game.list_top")
        result = inner.local("result", f"{name}({', '.join(words)})")
        inner.line(f"drop_between({start}, {end})", f"return {result}")

    return in_helper(out, call, "use", with_lists)


def arguments(out: Writer, parameters: list[Variable], given: list[Expression]) -> list[str]:
    """Groups are pushed as lists, which the caller must drop. The order of evaluation is kept."""
    with_lists = any(parameter.type in (Type.GROUP, Type.KINDS) for parameter in parameters)
    words: list[str] = []
    for parameter, argument in zip(parameters, given, strict=True):
        if parameter.type is Type.PILE:
            owner, zone = pile(out, argument)
            words += [out.atom(owner, Type.ENTITY) if with_lists else owner, zone]
        elif parameter.type.is_plural:
            words += groups.to_read(out, argument)
        else:
            word = value(out, argument)
            words.append(out.atom(word, parameter.type) if with_lists else word)
    return words


def pile(out: Writer, expression: Expression) -> tuple[str, str]:
    """A pile's owner and its zone."""
    if isinstance(expression, PileOf):
        return value(out, expression.owner), str(expression.pile.zone)
    assert isinstance(expression, Variable)
    owner, zone = out.words_of(expression)
    return owner, zone


def place(out: Writer, expression: Expression) -> str:
    """The offset of a pile's record."""
    owner, zone = pile(out, expression)
    if not isinstance(expression, PileOf):
        return f"pile_of({owner}, {zone})"
    return f"({'GAME_ANNEX' if expression.pile.shared else f'annex[{owner}]'} + {zone} * PILE)"


def in_helper(
    out: Writer,
    expression: Expression,
    purpose: str,
    write: Callable[[Writer], None],
    subject: str = "",
) -> str:
    """A call of a new function, which gets the expression's variables and perhaps a `subject`."""
    variables = [it for it in free_variables(expression) if it.pin is None]
    helper = out.output.helper(purpose, *variables, *(["subject: Entity"] if subject else []))
    write(helper)
    words = [word for variable in variables for word in out.words_of(variable)]
    return f"{out.output.shared(helper)}({', '.join([*words, subject] if subject else words)})"


def _has_family(out: Writer, test: HasFamily) -> str:
    names = [f"subject{n}" for n in range(len(test.subjects))]
    helper = out.output.helper("family", *(f"{name}: Entity" for name in names))
    words = [
        " & ".join([*(f"tags[{name} + {word}]" for name in names), str(bits)]) + " != 0"
        for word, bits in tag_masks(test.family.tags).items()
    ]
    helper.line(f"return {' or '.join(words)}")
    return f"{out.output.shared(helper)}({', '.join(value(out, it) for it in test.subjects)})"


def _ability_is(out: Writer, subject: str, wanted: Ability | Tag) -> str:
    matching = [n for it, n in out.plan.abilities.items() if it is wanted or wanted in it.tags]
    return f"({' or '.join(f'{subject} == {number}' for number in matching) or 'False'})"


def _summary(out: Writer, summary: Summary) -> str:
    group, operator = summary.group, summary.operator
    if group.type is Type.PILE:
        column = "pile_first" if operator == "first" else "pile_size"
        word = f"{column}[{place(out, group)}]"
        return f"({word} != 0)" if operator == "any" else word

    match group:
        # One pick from a list that exists already needs no copy of it.
        case Taken(which="random", count=Literal(value=1), group=Variable() as listed) if (
            operator == "first" and listed.type is not Type.PILE
        ):
            start, end = out.words_of(listed)
            stream, site = out.plan.stream_address(group.stream), out.plan.site(group.span)
            pick = f"listed[random_position({stream}, {start}, {end}, {site})]"
            return f"({pick} if {end} > {start} else 0)"

    def write(inner: Writer) -> None:
        if operator == "count":
            inner.line("count = 0")
            groups.each(inner, group, lambda _: inner.line("count += 1"))
            inner.line("return count")
        else:
            groups.each(inner, group, lambda it: inner.leave(it if operator == "first" else "1"))
            if bit:
                inner.line(f"Game.changed &= ~{bit}")

    bit = out.plan.reads.searches.bits.get(summary)
    search = in_helper(out, summary, operator, write)
    return f"(Game.changed & {bit} != 0 and {search})" if bit else search


def _aggregate(out: Writer, aggregate: Aggregate) -> None:
    def add(member: str) -> None:
        out.names[aggregate.member] = [member]
        amount = out.local("amount", value(out, aggregate.value))
        if aggregate.operator == "total":
            out.line(f"result += {amount}")
            return
        better = ">" if aggregate.operator == "highest" else "<"
        with out.block(f"if empty or {amount} {better} result"):
            out.line(f"result = {amount}", "empty = 0")

    out.line("result = 0", "empty = 1")
    groups.each(out, aggregate.group, add)
    out.line("return result")
