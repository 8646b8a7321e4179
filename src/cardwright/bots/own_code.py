"""The code that a user's bot is made of, which a cluster needs and a checkpoint depends on."""

import ast
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from types import ModuleType

from cardwright.bots.specs import Spec


def own_modules(spec: Spec) -> list[ModuleType]:
    """Those loaded from the folder of a user's bot, unless that is where packages are installed."""
    if not (folder := _folder_of(spec)):
        return []
    found = []
    for name, module in list(sys.modules.items()):
        path = Path(getattr(module, "__dict__", {}).get("__file__") or "/").resolve()
        is_installed = {"site-packages", "dist-packages"} & set(path.parts)
        is_ours = name.partition(".")[0] in ("cardwright", "__main__", *sys.stdlib_module_names)
        if path.is_relative_to(folder) and path.suffix == ".py" and not (is_installed or is_ours):
            found.append(module)
    return found


def own_code(spec: Spec) -> list[bytes]:
    """That of its modules, and of those beside it that it imports only once it is playing."""
    folder, code = _folder_of(spec), dict[Path, bytes]()
    waiting = [Path(it.__file__ or "").resolve() for it in own_modules(spec)]
    while folder and waiting:
        if (path := waiting.pop()) not in code:
            with suppress(OSError, SyntaxError, ValueError):
                code[path] = path.read_bytes()
                waiting += _imported_by(ast.parse(code[path]), path, folder)
    return list(code.values())


def _folder_of(spec: Spec) -> Path | None:
    home = sys.modules.get(getattr(spec.with_maker().maker, "__module__", ""))
    if not home or not (file := getattr(home, "__file__", None)):
        return None
    return Path(file).resolve().parents[home.__name__.count(".") + (Path(file).stem == "__init__")]


def _imported_by(module: ast.Module, path: Path, folder: Path) -> Iterator[Path]:
    """Where those files would be. Most are not there."""
    for node in ast.walk(module):
        if not isinstance(node, ast.Import | ast.ImportFrom):
            continue
        level, package = (0, "") if isinstance(node, ast.Import) else (node.level, node.module)
        for alias in node.names:
            place = path.parents[min(level, len(path.parents)) - 1] if level else folder
            for part in filter(None, f"{package or ''}.{alias.name}".split(".")):
                yield from (place / f"{part}.py", place / part / "__init__.py")
                place /= part
