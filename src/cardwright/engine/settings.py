"""Game options and card numbers, set by name."""

from collections.abc import Mapping, Sequence

from cardwright.compiler.manifest import Manifest, SettingEntry
from cardwright.engine.machine import Tuning
from cardwright.language import limits
from cardwright.language.diagnostics import Report, Span, problem, suggestion
from cardwright.language.model import Setting

SettingValue = int | str | bool

_SWITCH_WORDS = {"true": "on", "yes": "on", "1": "on", "false": "off", "no": "off", "0": "off"}


class PlacedSettings(dict[str, SettingValue]):
    """Settings that know where they were written, so that an error can show the line."""

    def __init__(self) -> None:
        super().__init__()
        self.places: dict[str, Span] = {}


def overlaid(*layers: Mapping[str, SettingValue]) -> PlacedSettings:
    """Of two values for one name, the later wins."""
    merged = PlacedSettings()
    latest = {name.casefold(): (name, layer) for layer in layers for name in layer}
    for layer in layers:
        for name in (it for it in layer if latest[it.casefold()][1] is layer):
            merged[name] = layer[name]
            merged.places[name] = place_of(layer, name)
    return merged


def place_of(settings: Mapping[str, SettingValue], name: str) -> Span:
    if isinstance(settings, PlacedSettings) and name in settings.places:
        return settings.places[name]
    text = f"{name}={settings[name]}"
    return Span("settings", length=len(text), text=text)


def shown(setting: SettingEntry | Setting, value: int | None = None) -> int | str:
    value = setting.value if value is None else value
    return setting.choices[value] if setting.choices else value


def tuning_for(manifest: Manifest, settings: Mapping[str, SettingValue]) -> Tuning:
    """Raises an `InputError` for every name or value that is wrong."""
    return tuning_of(manifest.settings, settings)


def tuning_of(
    known: Sequence[SettingEntry | Setting], settings: Mapping[str, SettingValue]
) -> Tuning:
    report = Report()
    changed: dict[int, int] = {}
    for name, value in settings.items():
        with report:
            span = place_of(settings, name)
            index, changed[index] = changed_setting(known, name, str(value), span)
    report.raise_if_any()
    return tuple(sorted(it for it in changed.items() if it[1] != known[it[0]].value))


def values_under(known: Sequence[SettingEntry], settings: Mapping[str, SettingValue]) -> list[int]:
    """Every setting's number, in order, which is what fills in a card's text."""
    changed = dict(tuning_of(known, settings))
    return [changed.get(index, it.value) for index, it in enumerate(known)]


def changed_setting(
    known: Sequence[SettingEntry | Setting], name: str, value: str, span: Span
) -> tuple[int, int]:
    """The index of a setting, and the number that stands for the value."""
    names = [setting.name for setting in known]
    if name in names:
        index = names.index(name)
        return index, _encoded(known[index], value.strip(), span)
    folded = [it.casefold() for it in names]
    if name.casefold() not in folded:
        hint = suggestion(name, names) or "these rules have none"
        if (last := name.rpartition(".")[2].casefold()) in folded:
            hint = f"`{names[folded.index(last)]}` is an option: put it above every `[Card]` line"
        raise problem("unknown-name", f"there is no option or number `{name}`", span, hint)
    index = folded.index(name.casefold())
    return index, _encoded(known[index], value.strip(), span)


def _encoded(setting: SettingEntry | Setting, text: str, span: Span) -> int:
    if setting.choices:
        choices = [choice.casefold() for choice in setting.choices]
        word = text.casefold()
        word = _SWITCH_WORDS.get(word, word) if choices == ["off", "on"] else word
        if word not in choices:
            hint = f"choose from: {', '.join(setting.choices)}"
            raise problem("wrong-type", f"`{setting.name}` cannot be `{text}`", span, hint)
        return choices.index(word)
    lowest = limits.SMALLEST_NUMBER if setting.lowest is None else setting.lowest
    highest = limits.LARGEST_NUMBER if setting.highest is None else setting.highest
    hint = f"give a whole number from {lowest:,} to {highest:,}"
    try:
        number = int(text)
    except ValueError:
        raise problem("wrong-type", f"`{setting.name}` cannot be `{text}`", span, hint) from None
    if not lowest <= number <= highest:
        raise problem("limit", f"{number} is out of range for `{setting.name}`", span, hint)
    return number
