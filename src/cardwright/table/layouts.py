"""A pack's layout hints, completed with defaults that suit a pack with none."""

from collections.abc import Mapping

from msgspec import structs

from cardwright.compiler.manifest import Manifest
from cardwright.language import layout_hints as hints
from cardwright.language.titles import spaced
from cardwright.language.wording.marks import filled
from cardwright.table.messages import Json

_CORNERS = ("top left", "bottom left", "bottom right", "top right")
_REASONS = {
    "NotAnOption": "That is not one of the options.",
    "NotYourDecision": "Another player has to decide.",
    "NotGranted": "It cannot be used from there.",
    "CannotAfford": "You cannot pay for it.",
    "NoTarget": "It needs a target.",
    "BadTarget": "It cannot be aimed at that.",
    "GameOver": "The game is over.",
}
_UNTOLD_EVENTS = ("Triggered", "Resolved", "Acted")


def sentence_case(name: str) -> str:
    return spaced(name).capitalize()


def reason_text(manifest: Manifest, reason: str) -> str:
    return manifest.layout.reasons.get(reason) or _REASONS.get(reason, f"{sentence_case(reason)}.")


def layout_data(manifest: Manifest, values: Mapping[str, int]) -> Json:
    """`values` has each setting, as tuned. A sort of hint that the pack gives gets no others."""
    layout = manifest.layout
    abilities = {it.name: it for it in layout.abilities}
    return {
        "title": layout.title or sentence_case(manifest.name),
        "about": layout.about,
        "colour": layout.colour,
        "glow": layout.glow,
        "piles": _piles(manifest),
        "fields": [_field(manifest, it) for it in layout.fields or _guessed_fields(manifest)],
        "tags": [
            _filled(it, label=spaced(it.name), style="badge")
            for it in layout.tags or _guessed_tags(manifest)
        ],
        "faces": [_filled(it) for it in layout.faces],
        "events": [_event(it) for it in layout.events or _guessed_events(manifest)],
        "abilities": [
            _filled(
                abilities.get(it.name) or hints.AbilityHint(it.name),
                label=filled(it.text, [*values.values()]) or it.word[:1].upper() + it.word[1:],
                style="plain",
            )
            for it in manifest.abilities
        ],
        "questions": [
            _filled(it) | {key: values.get(str(count), count) for key, count in _counts(it).items()}
            for it in layout.questions
        ],
        "reasons": {it: reason_text(manifest, it) for it in manifest.reasons},
    }


def _counts(question: hints.QuestionHint) -> dict[str, int | str | None]:
    return {"fewest": question.fewest, "most": question.most}


def _filled(hint: hints.Hint, **defaults: str) -> Json:
    given = structs.asdict(hint)
    return given | {key: given[key] or default for key, default in defaults.items()}


def _piles(manifest: Manifest) -> list[Json]:
    given = {it.name: it for it in manifest.layout.piles}
    sights = dict(zip(manifest.piles, manifest.pile_sights, strict=False))
    piles = []
    for name in dict.fromkeys([*given, *manifest.piles]):
        hint = given.get(name) or hints.PileHint(name)
        sight, shared = sights.get(name, "public"), name in manifest.shared_piles
        idle = name in manifest.idle_piles and not shared
        if sight == "hidden" or idle:
            place = "side"
        elif shared:
            place = "middle"
        else:
            place = "hand" if sight == "private" else "front"
        place = hint.place or place
        style = {"side": "stack", "hand": "fan"}.get(place, "row")
        filled = _filled(hint, label=spaced(name), place=place, style=style, size="card")
        piles.append(filled | {"shared": shared, "sight": sight.replace("public", "open")})
    return piles


def _field(manifest: Manifest, hint: hints.FieldHint) -> Json:
    per = next((it.per for it in manifest.fields if it.name == hint.name), "entity")
    place = {"player": "player", "game": "table"}.get(per, "badge")
    return _filled(hint, label=spaced(hint.name), place=place, style="number")


def _guessed_fields(manifest: Manifest) -> list[hints.FieldHint]:
    """The numbers that most cards print get the corners, and a maximum goes with its pool."""
    maxima = {it.name: it.maximum for it in manifest.fields if it.maximum}
    fields = [it for it in manifest.fields if it.role != "link" and it.name not in maxima.values()]
    cards = [it for it in manifest.cards if it.declared and it.listed]
    printed = {it.name: sum(it.name in card.fields for card in cards) for it in fields}
    common = sorted((it for it in printed if printed[it]), key=lambda it: -printed[it])
    cornered = [it.name for it in fields if it.per == "entity" and it.name in common[:4]]
    # A number that is alone or first of three reads as a cost; two read as a pair.
    corners = dict(zip(cornered, _CORNERS[len(cornered) == 2 :], strict=False))
    guessed = []
    for field in fields:
        hint = hints.FieldHint(field.name, out_of=maxima.get(field.name))
        if field.per == "entity":
            guessed.append(structs.replace(hint, place=corners.get(field.name, "badge")))
        place = "table" if field.per == "game" else "player"
        guessed.append(structs.replace(hint, place=place, always=field.per != "entity"))
    return guessed


def _guessed_tags(manifest: Manifest) -> list[hints.TagHint]:
    """What a card's own line of tags starts with is taken for its type."""
    types = {it.tags[0] for it in manifest.cards if it.tags}
    return [hints.TagHint(it, style="type" if it in types else "badge") for it in manifest.tags]


def _guessed_events(manifest: Manifest) -> list[hints.EventHint]:
    guessed = []
    for event in manifest.events:
        if event.name not in _UNTOLD_EVENTS:
            own = [name for name, _ in event.values if name not in ("subject", "source")]
            details = "".join(f", {spaced(name)} {{{name}}}" for name in own)
            text = f"{sentence_case(event.name)}: {{subject}}{details}"
            guessed.append(hints.EventHint(event.name, text=text))
    return guessed


def _event(hint: hints.EventHint) -> Json:
    return _filled(hint, style="line", text=f"{sentence_case(hint.name)}: {{subject}}")
