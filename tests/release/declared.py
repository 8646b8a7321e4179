"""The public surface as the source declares it. Each line is one promise."""

import ast
import inspect
import re
import textwrap
import tomllib
from enum import Enum
from functools import cache
from importlib import import_module
from typing import get_args, get_type_hints

import msgspec
import typer
from support import PACKS, ROOT

from cardwright.bots.specs import ENTRY_POINT_GROUP
from cardwright.cli import app
from cardwright.compiler.manifest import Manifest
from cardwright.engine.changes import Place
from cardwright.language import bare_names, layout_clauses, layout_hints, scope
from cardwright.language.packs import shipped_packs
from cardwright.table import messages
from cardwright.tools.editing import words

SOURCE = PACKS.parent
MODULES = ("cardwright", "cardwright.lab", "cardwright.envs")
#: Users make these. They are only handed the other classes, whose constructors are private.
MADE = "AecEnv BatchEnv Display Encoding GymEnv RandomBot Replay Sandbox SearchBot".split()
_DUNDERS = ("__getitem__", "__iter__", "__len__", "__contains__", "__str__")


@cache
def _python_files():
    return [it.read_text("utf-8") for it in SOURCE.rglob("*.py")]


def _found(pattern):
    return {it for text in _python_files() for it in re.findall(pattern, text)}


def _call(name, function):
    """An optional keyword has a line of its own, so that a new one is no break."""
    needed, keywords = [], []
    for it in inspect.signature(function).parameters.values():
        shown = it.name if it.default is it.empty else f"{it.name}={it.default!r}"
        if it.kind is it.KEYWORD_ONLY and it.default is not it.empty:
            keywords.append(shown)
        elif it.name != "self":
            marks = {it.VAR_POSITIONAL: f"*{shown}", it.KEYWORD_ONLY: f"{shown}=..."}
            needed.append(marks.get(it.kind, shown))
    return [f"{name}({', '.join(needed)})", *(f"{name}(..., {it})" for it in keywords)]


def _members(name, sort):
    for base in (it for it in sort.__mro__ if it.__module__.startswith("cardwright")):
        tree = ast.parse(textwrap.dedent(inspect.getsource(base))).body[0]
        attributes = [it.target.id for it in tree.body if isinstance(it, ast.AnnAssign)]
        attributes += [
            it.attr
            for it in ast.walk(tree)
            if isinstance(it, ast.Attribute)
            and isinstance(it.ctx, ast.Store)
            and getattr(it.value, "id", "") == "self"
        ]
        for member in {*attributes, *vars(base)}:
            value = vars(base).get(member)
            if member in _DUNDERS or not member.startswith("_"):
                is_method = inspect.isfunction(value)
                yield from _call(f"{name}.{member}", value) if is_method else [f"{name}.{member}"]


def python():
    for module in map(import_module, MODULES):
        for name in module.__all__:
            value, full = getattr(module, name), f"{module.__name__}.{name}"
            if not inspect.isclass(value):
                yield from _call(full, value)
                continue
            yield from _call(full, value.__init__) if name in MADE else [full]
            yield from _members(full, value)
            for base in value.__bases__:
                if base.__name__ not in ("object", "Struct", "Protocol"):
                    yield f"{full} is a {base.__name__}"
    yield from _members("cardwright.Change.place", Place)


def _command(name, command):
    yield " ".join(
        [name, *(_argument(it) for it in command.params if it.param_type_name == "argument")]
    )
    for option in (it for it in command.params if it.param_type_name == "option"):
        default = getattr(option.default, "value", option.default)
        takes = "" if option.is_flag else " VALUE..." if option.multiple else " VALUE"
        takes += f", by default {default}" if default else ""
        for flag in (*option.opts, *option.secondary_opts):
            yield f"{name} {flag}{takes}"
            yield from (f"{name} {flag} {it}" for it in _choices(command, option))
    for verb, inner in getattr(command, "commands", {}).items():
        yield from _command(f"{name} {verb}", inner)


def _choices(command, option):
    hint = get_type_hints(inspect.unwrap(command.callback)).get(option.name)
    sorts = [it for it in (hint, *get_args(hint)) if inspect.isclass(it) and issubclass(it, Enum)]
    return [it.value for sort in sorts for it in sort]


def _argument(argument):
    shown = "ARGUMENT" + "..." * (argument.nargs == -1)
    return shown if argument.required else f"[{shown}]"


def commands():
    yield from _command("cardwright", typer.main.get_command(app))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    yield from (f"extra {it}" for it in project["optional-dependencies"] if it != "dev")
    yield from (f"environment {it}" for it in _found(r"\bCARDWRIGHT_[A-Z_]+"))
    yield f"entry points {ENTRY_POINT_GROUP}"
    yield from (f"pytest {it}" for it in _found(r'\.add(?:option|ini)\(\s*"([\w-]+)"'))


def language():
    lists = [it for name, it in vars(words).items() if name.isupper()]
    yield from (f"word {word}" for listed in lists for word in listed)
    # On one line: a further reserved word would break the rules that use it as a name.
    yield f"reserved {' '.join(sorted(scope.RESERVED))}"
    yield from (f"attribute .{it}" for it in bare_names.ATTRIBUTES)
    for module in (layout_clauses, layout_hints):
        for name, listed in vars(module).items():
            if re.fullmatch("[A-Z][A-Z_]+", name) and isinstance(listed, tuple):
                yield from (f"layout {name.lower()}: {it}" for it in listed)
    codes = _found(r'\b(?:problem|input_error|Diagnostic)\(\s*"([a-z-]+)",')
    yield from (f"diagnostic {it}" for it in codes)
    yield from (f"pack {it}" for it in shipped_packs())


def _shape(name, shape):
    """Of a msgspec type, as JSON has it."""
    if fields := getattr(shape, "fields", None):
        for place, field in enumerate(fields):
            key = f"[{place}]" if getattr(shape, "array_like", False) else f".{field.encode_name}"
            yield f"{name}{key}{'' if field.required else ', optional'}"
            yield from _shape(name + key, field.type)
    elif isinstance(shape, msgspec.inspect.LiteralType):
        yield from (f"{name} may be {it}" for it in shape.values)
    elif inner := getattr(shape, "item_type", None) or getattr(shape, "value_type", None):
        yield from _shape(f"{name}[]", inner)
    for inner in getattr(shape, "types", ()):
        yield from _shape(name, inner)


def requests():
    for request in messages.Request.__subclasses__():
        shape = msgspec.inspect.type_info(request)
        # On one line: a further one would break every client.
        yield f"request {shape.tag}({', '.join(it.name for it in shape.fields if it.required)})"
        yield from (it for it in _shape(f"request {shape.tag}", shape) if not it.endswith(".id"))
    yield from (f"refusal {it}" for it in _found(r'\bRefusal\(\s*"([a-z-]+)",'))
    routes = _found(r'\bapp\.(?:get|api_route|websocket|mount)\("([^"]+)"')
    yield from (f"route {it}" for it in routes - {"/static"})


def hosts():
    yield from _shape("manifest", msgspec.inspect.type_info(Manifest))
    header = (SOURCE / "shipping/c/cardwright.h").read_text("utf-8")
    header = re.sub(r"/\*.*?\*/", "", header, flags=re.S)
    yield from (f"C {it}" for it in re.findall(r"^CW_API (.*);", header, re.M))
    for members in re.findall(r"enum \w+ \{(.*?)\}", header, re.S):
        value = -1
        for member in members.split(","):
            name, _, given = member.partition("=")
            value = int(given) if given else value + 1
            yield f"C {name.strip()} = {value}"
    script = (SOURCE / "shipping/js/game.js").read_text("utf-8")
    for name, body in re.findall(r"^export class (\w+) \{\n(.*?)^\}", script, re.M | re.S):
        # A method's comment comes before it.
        for before, method in re.findall(r"(.*?)^  (\w[\w ]*\([^\n]*\)) \{$", body, re.M | re.S):
            if "@internal" not in before and not method.startswith("constructor"):
                yield f"JavaScript {name}: {method}"
