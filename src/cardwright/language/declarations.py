"""The top level of a rules file: each declaration names things, and leaves work for later.

Order never matters. All names are declared first; then what refers to other names is linked; then
bodies are read.
"""

from collections.abc import Callable
from functools import partial

from cardwright.language import limits, selectors
from cardwright.language.abilities import inherited, new_ability, read_ability, read_zones
from cardwright.language.archetypes import ArchetypeReader, read_parameters, title_of
from cardwright.language.bare_names import ATTRIBUTES, GAME_VALUES
from cardwright.language.blocks import read_block
from cardwright.language.cursor import Cursor, children_of, refuse_children, refuse_repeat
from cardwright.language.diagnostics import nearest, problem, suggestion
from cardwright.language.expression_nodes import Variable
from cardwright.language.flow_statements import ordinary_event
from cardwright.language.lexer import Line, Token
from cardwright.language.model import Archetype, Effect, Event, Moment, Type, Verb
from cardwright.language.patterns import (
    SINGLE_TYPES,
    Definer,
    check_defaults,
    read_parameter,
    read_pattern,
    read_type,
)
from cardwright.language.phrases import spelled
from cardwright.language.reader import Reader
from cardwright.language.rules import bind_payload, read_rules
from cardwright.language.scope import Scope, refuse_reserved, rule_scope
from cardwright.language.titles import folded, titled
from cardwright.language.verbs import read_verb, requirement_of
from cardwright.language.vocabulary import Phrase, Template, Vocabulary
from cardwright.language.waiting import read_place, read_sequel

Work = Callable[[], object]


class Declarer:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.catalogue = vocabulary.catalogue
        self.definer = Definer(vocabulary)
        self.links: list[Work] = []
        #: By what they belong to, so that an override replaces the body that it overrides.
        self.bodies: dict[tuple[str, str], Work] = {}
        self.last: dict[tuple[str, str], Work] = {}
        #: These wait until every number has its name.
        self.texts: dict[tuple[str, str], Work] = {}
        self.claimed: dict[tuple[str, str], Token] = {}
        self.overriding = False
        self.usual_waiting: Line | None = None

    def reader(self, cursor: Cursor, scope: Scope | None = None) -> Reader:
        return Reader(self.vocabulary, scope or Scope.fresh(), cursor)

    def claim(self, sort: str, name: Token, text: str = "") -> tuple[str, str]:
        """Note a new name. Those of the sort "name" stand alone in expressions, so share a pool."""
        key = (sort, text or name.text)
        if sort in ("name", "event", "moment", "stream"):
            refuse_reserved(name)
        if sort == "name":
            built_in = (*selectors.DETERMINERS, *selectors.ADJECTIVES, *GAME_VALUES, *ATTRIBUTES)
            if name.text in (*built_in, "players", "catalogue", "random", "top", "bottom"):
                message = f"`{name.text}` is a word of the language"
                raise problem("reserved-word", message, name.span, "pick another name")
        earlier = self.claimed.get(key)
        if earlier and not self.overriding:
            where = f"at {earlier.span}" if earlier.file else "by the engine"
            hint = "rename one, or `override` the first"
            if sort in ("name", "stream", "damage", "allegiance") or not earlier.file:
                hint = "rename or remove this one; or indent it, if it belongs to the line above"
            raise problem("duplicate", f"`{key[1]}` is already declared {where}", name.span, hint)
        if self.overriding and not (earlier and earlier.file):
            hint = suggestion(key[1], [other for kind, other in self.claimed if kind == sort])
            message = f"there is no `{key[1]}` to override"
            raise problem("unknown-name", message, name.span, hint or "leave out `override`")
        self.claimed[key] = name
        return key

    def effect(self, cursor: Cursor) -> None:
        name = cursor.word("the effect's name")
        key = self.claim("effect", name)
        effect = self.vocabulary.effects[name.text] = Effect(name.text, cursor.accept("innate"))

        def read() -> None:
            self.catalogue.effects.append(effect)
            scope = Scope.fresh(numbers_of=name.text)
            effect.rules = read_rules(self.vocabulary, children_of(cursor.line), scope, given=False)

        self.bodies[key] = read
        cursor.finish(["innate"])

    def ability(self, cursor: Cursor) -> None:
        name = cursor.word("the ability's name")
        key = self.claim("ability", name)
        ability, scope = new_ability(name.text, cursor.line.span)
        self.catalogue.abilities[name.text] = ability
        lines = [*cursor.line.children]
        self.bodies[key] = partial(read_ability, self.vocabulary, ability, scope, lines)

        def link() -> None:
            ability.innate = cursor.accept("innate")
            if cursor.accept("from"):
                ability.zones, lines[:] = inherited(self.reader(cursor), [])
            else:
                ability.zones = read_zones(self.reader(cursor))

        self.links.append(link)

    def archetype(self, cursor: Cursor) -> None:
        name = cursor.word("the archetype's name")
        key = self.claim("archetype", name)
        title = title_of(cursor.line)
        archetype = Archetype(name.text, name.span, title.unquoted if title else titled(name.text))
        self.catalogue.archetypes[name.text] = archetype
        self.links.append(partial(self.index_title, archetype))
        lines = self.vocabulary.parents[name.text] = Template(cursor.line, {}, cursor.position)
        reader = ArchetypeReader(self.vocabulary, archetype, name.text)
        self.bodies[key] = partial(reader.read, lines, {})

    def index_title(self, archetype: Archetype) -> None:
        if self.catalogue.archetypes[archetype.name] is archetype:
            for text in (archetype.title, archetype.name):
                self.vocabulary.titles.setdefault(folded(text), archetype)

    def template(self, cursor: Cursor) -> None:
        if cursor.accept("ability"):
            name = cursor.word("the template's name")
            self.claim("ability", name)
            self.vocabulary.ability_templates[name.text] = Template(
                cursor.line, {}, cursor.position
            )
            return
        cursor.expect("archetype")
        name = cursor.word("the template's name")
        self.claim("template", name)
        parameters = read_parameters(cursor)
        self.vocabulary.templates[name.text] = Template(cursor.line, parameters, cursor.position)
        if title := title_of(cursor.line):
            hint = "give each card a `name` of its own"
            raise problem("no-effect", "cards do not take a template's name", title.span, hint)

    def game(self, cursor: Cursor) -> None:
        key = self.claim("game", cursor.tokens[cursor.position - 1])
        self.catalogue.game.span = cursor.line.span
        reader = ArchetypeReader(self.vocabulary, self.catalogue.game, "")
        self.bodies[key] = partial(reader.read, Template(cursor.line, {}, cursor.position), {})

    def moment(self, cursor: Cursor) -> None:
        refuse_children(cursor.line)
        name = cursor.word("the moment's name")
        declared: list[Moment] = []
        while True:
            if name.text in ("after", "before"):
                hint = f"`resolve` it under a trigger, or write `{name.text} ...` on the cards"
                raise problem("syntax", "a moment does not run by itself", name.span, hint)
            self.claim("moment", name)
            declared.append(Moment(name.text))
            self.catalogue.moments[name.text] = declared[-1]
            if (
                cursor.done
                or cursor.token.text in ("innate", "announced", "for")
                or cursor.at("up", "to")
            ):
                break
            name = cursor.word("the moment's name")
        innate = cursor.accept("innate")
        most = max(1, cursor.whole_number()) if cursor.accept("up", "to") else 0
        announced = cursor.accept("announced")
        for moment in declared:
            moment.innate, moment.most = innate, most
            if announced:
                moment.announcing = Moment(f"announcing {moment.name}", innate)
                self.catalogue.moments[moment.announcing.name] = moment.announcing

        def link() -> None:
            reader, vocabulary = self.reader(cursor), self.vocabulary
            if announced and cursor.accept("at"):
                adjective = reader.declared(vocabulary.adjectives, "adjective")
                vocabulary.target_filters |= dict.fromkeys(declared, adjective)
            tags = selectors.tag_list(reader) if cursor.accept("for") else []
            cursor.finish(["for"])
            for moment in declared:
                moment.tags = tags

        self.links.append(link)

    def event(self, cursor: Cursor) -> None:
        declared: list[tuple[tuple[str, str], Event]] = []
        while not declared or not (cursor.done or cursor.at("private")):
            name = cursor.word("the event's name")
            if declared and nearest(name.text, ["private"], cutoff=0.8):
                message = f"`{name.text}` would be declared as another event"
                raise problem("syntax", message, name.span, "did you mean `private`?")
            key = self.claim("event", name)
            event = self.catalogue.events[name.text] = new_event(name)
            scope = Scope.fresh()
            scope.names.update(subject=None, source=None)
            more = cursor.accept("(")
            while more:
                event.payload.append(read_parameter(cursor, scope, single=True))
                more = cursor.accept(",")
                if not more:
                    cursor.expect(")")
            if len(event.payload) > limits.EVENT_FIELDS + 2:
                message = f"an event has {limits.EVENT_FIELDS} fields at most"
                raise problem("limit", message, name.span, "keep some in counters or links")
            declared.append((key, event))
        private = cursor.accept("private")
        cursor.finish()
        for key, event in declared:
            event.private = private
            self.bodies[key] = partial(self.event_body, event, cursor.line)
            own = [it for it in cursor.line.children if it.first == "reactions"]
            self.links.append(partial(self.settle_waiting, event, own[0] if own else None))

    def reactions(self, cursor: Cursor) -> None:
        """How reactions wait, for each declared event that does not say."""
        key = self.claim("reactions", cursor.tokens[cursor.position - 1])
        self.usual_waiting = cursor.line
        self.bodies[key] = partial(self.check_waiting, None, Cursor(cursor.line, cursor.position))

    def settle_waiting(self, event: Event, own: Line | None) -> None:
        line = own or self.usual_waiting
        if line and (place := _place_in(line)):
            self.vocabulary.waiting[event] = line, place

    def event_body(self, event: Event, line: Line) -> None:
        scope = Scope.fresh()
        event.payload = bind_payload(scope, event, changeable=True)
        scope.me = scope.names["self"] = scope.names["it"] = event.payload[0]
        statements: list[Line] = []
        settled: set[str] = set()
        for child in line.children:
            if child.first not in ("listeners", "reactions"):
                statements.append(child)
                continue
            with self.vocabulary.report:
                refuse_repeat(child.tokens[0], settled)
                settled.add(child.first)
                if child.first == "listeners":
                    self.listener_order(event, Cursor(child, 1))
                else:
                    self.check_waiting(event, Cursor(child, 1))
        event.body = read_block(self.vocabulary, statements, scope)

    def check_waiting(self, event: Event | None, cursor: Cursor) -> None:
        """The line is read for each reaction; this finds its faults even if there is none."""
        scope, _ = rule_scope(Scope.fresh())
        if event and cursor.accept("at", "once"):
            cursor.finish()
            refuse_children(cursor.line)
            return
        if event:
            scope.names["it"] = bind_payload(scope, event, changeable=False)[0]
        cursor.expect("wait")
        how = self.reader(cursor, scope)
        read_place(how)
        read_sequel(how, scope.variable("entry", Type.ENTITY))

    def listener_order(self, event: Event, cursor: Cursor) -> None:
        cursor.expect("sorted", "by")
        scope = Scope.fresh()
        reader = self.reader(cursor, scope.about(scope.me, "it orders the listeners"))
        event.order = (scope.me, reader.read(Type.NUMBER))
        cursor.finish()
        refuse_children(cursor.line)

    def verb(self, cursor: Cursor) -> None:
        scope, first = Scope.fresh(), cursor.token
        slots = read_pattern(self.vocabulary, cursor, scope)
        if first.text in ("if", "else"):
            refuse_reserved(first)
        verb = Verb(slots, scope.me, cursor.line.span)
        verb.result = scope.result = (
            read_type(cursor, SINGLE_TYPES) if cursor.accept("gives") else None
        )
        cursor.finish(["gives"])
        verb.requirement = requirement_of(verb, cursor.line)
        key = self.claim("verb", first, spelled(slots))
        others = self.vocabulary.verbs.get(first.text, [])
        self.vocabulary.verbs[first.text] = [
            *(other for other in others if spelled(other.slots) != key[1]),
            verb,
        ]

        def read() -> None:
            read_verb(self.vocabulary, verb, cursor.line, scope)
            check_defaults(self.reader(cursor), slots)

        self.bodies[key] = read

    def define(self, cursor: Cursor) -> None:
        refuse_children(cursor.line)
        vocabulary, scope = self.vocabulary, Scope.fresh()
        scope.pure = "a definition is worked out wherever it is used"
        parameters: list[Variable] = []
        is_adjective = cursor.accept("it", "is")
        is_property = not is_adjective and cursor.accept("it", ".")
        name = cursor.token
        if is_adjective or is_property:
            slots = []
            cursor.word("a name")
            parameters.append(scope.variable("it", Type.ENTITY))
            scope = scope.about(parameters[0], scope.pure)
        else:
            slots = read_pattern(vocabulary, cursor, scope)
            parameters += [slot.variable for slot in slots if slot.variable]
        cursor.expect("=")
        text = spelled(slots) or name.text
        if is_property and name.text in ATTRIBUTES:
            message = f"every entity has `.{name.text}` already"
            raise problem("reserved-word", message, name.span, "pick another name")
        key = self.claim("property" if is_property else "name", name, text)
        wanted = Type.TRUTH if is_adjective else None
        phrase = Phrase(
            slots, partial(self.definer.read, text, self.reader(cursor, scope), parameters, wanted)
        )
        if is_adjective or is_property:
            (vocabulary.adjectives if is_adjective else vocabulary.properties)[name.text] = phrase
        else:
            others = [
                it for it in vocabulary.phrases.get(name.text, []) if spelled(it.slots) != text
            ]
            # Nothing marks a phrase's end, so the longest is tried first.
            vocabulary.phrases[name.text] = sorted(
                [*others, phrase], key=lambda it: -len(spelled(it.slots).split())
            )

        def read() -> None:
            phrase.read(name.span)
            check_defaults(self.reader(cursor), slots)

        self.bodies[key] = read

    def turn(self, cursor: Cursor) -> None:
        self.claim("turn", cursor.tokens[cursor.position - 1])
        refuse_children(cursor.line)

        def link() -> None:
            self.catalogue.turn_event = ordinary_event(self.reader(cursor))
            cursor.finish()

        self.links.append(link)


def _place_in(line: Line) -> int:
    """Where a `reactions` line goes on after `wait`, or 0 if they do not wait."""
    words = [it.text for it in line.tokens[:3]]
    return words.index("wait") + 1 if "wait" in words else 0


def new_event(name: Token, *fields: tuple[str, Type]) -> Event:
    payload = [("subject", Type.ENTITY), ("source", Type.ENTITY), *fields]
    variables = [Variable(type, field, slot=slot) for slot, (field, type) in enumerate(payload)]
    return Event(name.text, variables, name.span)
