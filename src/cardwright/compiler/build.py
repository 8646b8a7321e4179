"""From rules text to a program for one of the two executors."""

import hashlib
import marshal

import msgspec

from cardwright.compiler.core.to_python import PRELUDE, python_source
from cardwright.compiler.core.to_wasm import wasm_module
from cardwright.compiler.core.unit import Unit
from cardwright.compiler.core.wasm_format import custom_section
from cardwright.compiler.lowering.game import lower
from cardwright.compiler.lowering.plan import Plan
from cardwright.compiler.manifest import (
    SECTION,
    AbilityEntry,
    CardEntry,
    DeckFormatEntry,
    DeckRuleEntry,
    EventEntry,
    FieldEntry,
    HeadingEntry,
    InvariantEntry,
    Manifest,
    SettingEntry,
    Site,
)
from cardwright.compiler.products import CardList, PythonProgram, WasmProgram, toolchain_digest
from cardwright.kernel.codes import INTERFACE_VERSION
from cardwright.language.model import Archetype, Catalogue, Field, Part, Setting
from cardwright.language.wording.cards import Printer


def build_wasm(catalogue: Catalogue) -> WasmProgram:
    unit, manifest = _lowered(catalogue, with_text=True)
    exports = unit.exports()
    module = wasm_module(unit.link(exports), exports, unit.memory)
    return WasmProgram(manifest, module + custom_section(SECTION, msgspec.json.encode(manifest)))


def build_python(catalogue: Catalogue, with_text: bool = True) -> PythonProgram:
    """It holds every function, reached or not, since a play may call any of them."""
    unit, manifest = _lowered(catalogue, with_text)
    return as_python(unit, unit.everything(), manifest, manifest.name)


def build_card_list(catalogue: Catalogue) -> CardList:
    printer = Printer(catalogue)
    cards = [_card_entry(printer, it, with_text=True) for it in catalogue.archetypes.values()]
    return CardList(cards, list(map(_setting_entry, catalogue.settings)))


def as_python(unit: Unit, roots: list[str], manifest: Manifest, title: str) -> PythonProgram:
    program = unit.link(roots)
    source = PRELUDE + python_source(program)
    file = f"<cardwright {title} {manifest.fingerprint[:8]}>"
    return PythonProgram(
        manifest,
        file,
        source,
        marshal.dumps(compile(source, file, "exec")),
        unit.memory.top,
        {address: int(value) for address, value in unit.memory.initial.items() if value},
        list(program.functions),
        sorted(program.pausing),
    )


def _lowered(catalogue: Catalogue, with_text: bool) -> tuple[Unit, Manifest]:
    plan = Plan(catalogue)
    unit, source = lower(plan)
    # Comments, layout and file names are no part of it: the same game has the same fingerprint.
    names = [*catalogue.archetypes, *catalogue.fields, *catalogue.tags, *catalogue.piles]
    content = repr((toolchain_digest(), source, plan.sizes(), unit.memory.initial, names))
    return unit, _manifest(plan, hashlib.sha256(content.encode()).hexdigest()[:32], with_text)


def _card_entry(printer: Printer, card: Archetype, with_text: bool) -> CardEntry:
    catalogue = printer.catalogue
    declared = catalogue.archetypes.get(card.name) is card
    order = catalogue.deck_format.order if catalogue.deck_format else None
    rank = card.bases.get(order, 0) if order else 0
    return CardEntry(
        card.name,
        card.title,
        [tag.name for tag in card.tags],
        declared=declared,
        codes=tuple(catalogue.card_codes.get(card, ())),
        rank=rank.value if isinstance(rank, Setting) else rank,
        numbers=printer.numbers(card),
        text=printer.text(card) if declared and with_text else "",
        flavour=card.flavour,
        art=card.art,
        listed=printer.is_listed(card),
        fields=printer.fields(card),
    )


def _setting_entry(it: Setting) -> SettingEntry:
    return SettingEntry(it.name, it.value, it.lowest, it.highest, it.choices)


def _field_entry(field: Field) -> FieldEntry:
    maximum = field.maximum.name if isinstance(field.maximum, Field) else None
    return FieldEntry(field.name, field.role, field.per, field.private, maximum)


def _manifest(plan: Plan, fingerprint: str, with_text: bool) -> Manifest:
    catalogue = plan.catalogue
    deck_format, printer = catalogue.deck_format, Printer(catalogue)
    game_rules = [rule for effect in catalogue.game.effects for rule in effect.rules]
    starts = any(isinstance(it, Part) and it.moment.name == "start" for it in game_rules)
    return Manifest(
        interface=INTERFACE_VERSION,
        name=catalogue.name,
        fingerprint=fingerprint,
        players=(catalogue.fewest_players, catalogue.most_players),
        playable=starts and catalogue.most_players > 0,
        deck_zone=catalogue.deck_pile.zone if catalogue.deck_pile else None,
        headings=[HeadingEntry(it.name, it.tag.name, it.pile.zone) for it in catalogue.headings],
        deck_rules=[
            DeckRuleEntry(
                rule.name,
                plan.sites[plan.site(it.span)],
                it.message,
                [value.type.name.lower() for value in it.values],
                it.is_preference,
            )
            for rule in catalogue.deck_rules
            for it in rule.requirements
        ],
        deck_format=DeckFormatEntry(deck_format.name, deck_format.number) if deck_format else None,
        capacities=catalogue.capacities,
        cards=[_card_entry(printer, it, with_text) for it in plan.kinds],
        tags=list(catalogue.tags),
        fields=[_field_entry(it) for it in plan.fields],
        piles=list(catalogue.piles),
        shared_piles=[it.name for it in catalogue.piles.values() if it.shared],
        events=[
            EventEntry(it.name, [(value.name, value.type.name.lower()) for value in it.payload])
            for it in plan.events
        ],
        moments=list(catalogue.moments),
        abilities=[
            AbilityEntry(it.name, it.word, printer.abilities.get(it, "")) for it in plan.abilities
        ],
        effects=[it.name for it in plan.effects],
        reasons=catalogue.reasons,
        settings=list(map(_setting_entry, plan.settings)),
        labels=plan.labels,
        sites=plan.sites,
        pile_sights=[it.visibility for it in catalogue.piles.values()],
        idle_piles=[
            it.name
            for it in catalogue.piles.values()
            if not it.grants and it.zone not in catalogue.active_zones()
        ],
        layout=catalogue.layout,
        strategies=[it.name for it in catalogue.strategies],
        invariants=[
            InvariantEntry(
                it.name,
                Site(it.span.file, it.span.line, it.span.column, it.span.text),
                it.message,
                [value.type.name.lower() for value in it.values],
            )
            for it in catalogue.invariants
        ],
    )
