"""What `--bot` names: a built-in bot, a strategy, or a class of the user's."""

import importlib
import importlib.util
import inspect
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from types import ModuleType

from cardwright.bots.built_in import (
    GREEDY_SAMPLES,
    SEARCH_ITERATIONS,
    Mindset,
    ModuleBot,
    SearchBot,
)
from cardwright.bots.protocol import Bot, described
from cardwright.engine.errors import input_error
from cardwright.kernel import codes
from cardwright.language.diagnostics import InputError, Report, suggestion
from cardwright.language.sources import is_file, read_source, similar_file

ENTRY_POINT_GROUP = "cardwright.bots"
#: Each option is tried in this many samples at most.
_MOST_GREEDY_SAMPLES = 10_000
_THINKER = re.compile(r"(?P<name>greedy|search)(?::(?P<terms>.*))?", re.IGNORECASE)
_TIME = re.compile(r"(?P<amount>\d{1,9}(?:\.\d+)?) ?(?P<unit>ms|s)")
_CLASS = re.compile(r"(?P<home>.+):(?P<name>[^\W\d][\w.]*)")


@dataclass(frozen=True)
class Spec:
    text: str
    #: For a bot that the module runs by itself.
    mindset: Mindset | None = None
    #: For a search that goes by the clock.
    seconds: float | None = None
    #: A user's class itself, for a machine that has no way to find it by its name.
    maker: Callable[..., Bot] | None = field(default=None, compare=False)

    def with_maker(self) -> "Spec":
        return self if self.mindset else replace(self, maker=self.maker or _class_named(self.text))

    def make(self, seed: int) -> Bot:
        if self.mindset is None:
            return _construct(self.maker or _class_named(self.text), self.text, seed)
        if self.mindset.sort != codes.SEARCH_BOT:
            return ModuleBot(self.mindset, seed)
        budget, hints = self.mindset.budget, self.mindset.hints
        return SearchBot(budget, seconds=self.seconds, seed=seed, hints=hints)


def load_bot(spec: str, *, seed: int = 0) -> Bot:
    """The bot that `--bot SPEC` names. A user's class is given `seed` if it takes one."""
    return read_spec(spec).make(seed)


def read_spec(text: str) -> Spec:
    text = text.strip()
    if text.casefold() == "random":
        return Spec(text, Mindset(codes.RANDOM_BOT))
    if thinker := _THINKER.fullmatch(text):
        return _thinker(text, thinker["name"].casefold(), thinker["terms"])
    word, _, budget = text.partition(":")
    if word.isidentifier() and budget[:1].isdigit():
        hint = suggestion(word, ("search", "greedy"))
        raise input_error("unknown-bot", f"no bot `{word}` takes a budget", text, hint)
    if _CLASS.fullmatch(text) or (text.casefold() != "simple" and text in _entry_points()):
        _class_named(text)
        return Spec(text)
    if text.isidentifier() and (text.casefold() == "simple" or not is_file(Path(text))):
        return Spec(text, Mindset(codes.FIRST_STRATEGY, strategy=text))
    if text.casefold().endswith(".py"):
        raise _fault(text, "this names a file, but no class in it", f"write `{text}:ClassName`")
    if not text:
        raise _fault("bot", "a bot's name cannot be empty", "try `random`, `greedy` or `search`")
    report = Report()
    with report:
        return Spec(text, Mindset(codes.FIRST_STRATEGY, strategy=read_source(Path(text))))
    raise report.error()


def _fault(text: str, message: str, hint: str) -> InputError:
    return input_error("bad-bot", message, text, hint)


def _thinker(text: str, name: str, terms: str | None) -> Spec:
    is_search = name == "search"
    budget, most = SEARCH_ITERATIONS, codes.ITERATION_LIMIT
    if not is_search:
        budget, most = GREEDY_SAMPLES, _MOST_GREEDY_SAMPLES
    words = [] if terms is None else [it.strip() for it in terms.casefold().split(":")]
    hints, seconds = "plain" not in words, None
    match [it for it in words if it != "plain"]:
        case []:
            pass
        case [count] if re.fullmatch(r"[0-9][0-9_,]{0,15}", count):
            budget = int(re.sub("[_,]", "", count))
        case [time] if is_search and (timed := _TIME.fullmatch(time)) and float(timed["amount"]):
            budget, seconds = most, float(timed["amount"]) / (1000 if timed["unit"] == "ms" else 1)
        case _:
            forms = "`search:2000`, `search:50ms`" if is_search else "`greedy:4`"
            hint = f"write {forms} or `{name}:plain`"
            raise input_error("unknown-bot", f"`{terms}` is not a budget", text, hint)
    if not 1 <= budget <= most:
        hint = f"`{name}` alone has a usual one"
        raise input_error("unknown-bot", f"a budget goes from 1 to {most:,}", text, hint)
    sort = codes.SEARCH_BOT if is_search else codes.GREEDY_BOT
    return Spec(text, Mindset(sort, budget, hints), seconds)


@cache
def _entry_points() -> dict[str, str]:
    from importlib.metadata import entry_points

    return {it.name: f"{it.module}:{it.attr}" for it in entry_points(group=ENTRY_POINT_GROUP)}


def _class_named(text: str) -> Callable[..., Bot]:
    home, _, name = _entry_points().get(text, text).rpartition(":")
    found: object = _imported(home, text)
    for part in name.split("."):
        if not hasattr(found, part):
            classes = [it for it, value in vars(found).items() if hasattr(value, "choose")]
            hint = suggestion(part, classes, "name a class that has a `choose` method")
            raise _fault(text, f"`{home}` has no `{name}`", hint)
        found = getattr(found, part)
    if not callable(found):
        raise _fault(text, f"`{name}` is not a class", "name a class that has a `choose` method")
    return found


def _imported(home: str, text: str) -> ModuleType:
    is_path = home.casefold().endswith(".py")
    if is_path and not is_file(Path(home)):
        raise _fault(text, f"there is no file `{home}`", similar_file(Path(home)))
    try:
        return _run_file(Path(home).resolve()) if is_path else _import_module(home)
    except (Exception, SystemExit) as error:
        hint = "name a module that is installed or in this folder, or a `.py` file"
        raise _fault(text, f"cannot load `{home}`: {described(error)}", hint) from error


def _import_module(name: str) -> ModuleType:
    """An installed command does not look in the current folder by itself, as `python -m` does."""
    _look_in(Path.cwd())
    return importlib.import_module(name)


def _look_in(folder: Path) -> None:
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
        importlib.invalidate_caches()


@cache
def _run_file(path: Path) -> ModuleType:
    _look_in(path.parent)
    name = f"_cardwright_bot_{_run_file.cache_info().currsize}_{path.stem}"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _construct(make: Callable[..., Bot], text: str, seed: int) -> Bot:
    try:
        bot = make(seed=seed) if _takes_seed(make) else make()
    except (Exception, SystemExit) as error:
        hint = "a bot's class is called with no arguments, or with `seed`"
        raise _fault(text, f"making it raised {described(error)}", hint) from error
    if not callable(getattr(bot, "choose", None)):
        hint = "add `def choose(self, view):`, which returns one of `view.options`"
        raise _fault(text, "this bot has no `choose` method", hint)
    return bot


@cache
def _takes_seed(make: Callable[..., Bot]) -> bool:
    try:
        return "seed" in inspect.signature(make).parameters
    except ValueError:
        return False
