"""Runs a module that came from a file: no imports, bounded memory and time, and no trust."""

import hashlib
import struct
from collections.abc import Callable
from functools import cache
from typing import NoReturn

import msgspec
import wasmtime

from cardwright.compiler.manifest import SECTION, Manifest
from cardwright.engine import quick_call, wasm_executor
from cardwright.engine.errors import input_error, too_new
from cardwright.engine.machine import Executable, Machine, Trapped, status_of
from cardwright.engine.record_file import MOST_BYTES
from cardwright.kernel.codes import INTERFACE_VERSION
from cardwright.language.diagnostics import InputError

#: Fuel is about one for each instruction. This is a few seconds: core's own limits come far sooner.
CALL_FUEL = 5_000_000_000
#: Pages that are never touched cost nothing, so a module asks for room for its worst case.
MOST_MEMORY = 2**30
_MOST_FUNCTIONS_IN_TABLE = 1_000_000
_MOST_SEATS = 8
_WASM_HEAD = b"\0asm\x01\0\0\0"
#: The host's own work on what a call gives counts as spent too.
_FUEL_FOR_A_WORD = 10

#: Version 1 of the interface: each function, and how many arguments it takes.
_INTERFACE = {
    "interface_version": 0,
    "buffer_address": 0,
    "set_number": 2,
    "set_deck": 2,
    "check_deck": 2,
    "set_logging": 1,
    "new_game": 3,
    "save_state": 0,
    "load_state": 0,
    "reseed": 2,
    "list_options": 0,
    "apply_option": 1,
    "explain_refusal": 3,
    "view_for": 1,
    "take_log": 0,
    "read_log": 2,
    "read_changes": 2,
    "play_out": 2,
    "play_batch": 4,
    "batch_totals": 0,
    "last_failure": 0,
}
#: The others run no rules, and so have no limit to pass.
_MAY_TRAP = frozenset(
    "check_deck new_game list_options apply_option explain_refusal view_for play_out "
    "play_batch".split()
)


def refusal(where: str, fault: str) -> InputError:
    hint = "Cardwright did not write it like this; ask for the original"
    return input_error("bad-record", f"the module in this file {fault}", where, hint)


class GuardedMachine(Machine):
    trusted = False

    def __init__(self, manifest: Manifest, module: wasmtime.Module, where: str) -> None:
        self.spent = 0
        self._where = where
        store = wasm_executor.Store(_engine())
        store.set_limits(MOST_MEMORY, _MOST_FUNCTIONS_IN_TABLE, instances=1, tables=1, memories=1)
        store.set_fuel(CALL_FUEL)
        try:
            exports = wasmtime.Instance(store, module, []).exports(store)
        except (wasmtime.Trap, wasmtime.WasmtimeError) as error:
            raise refusal(where, f"cannot start: {_gist(error)}") from None
        functions = {
            export.name: self._metered(export.name, store, function)
            for export in module.exports
            if isinstance(function := exports[export.name], wasmtime.Func)
        }
        if functions["interface_version"]() != manifest.interface:
            raise refusal(where, "has another version than its manifest")
        memory = wasm_executor.memory_of(store, exports["memory"])
        address = functions["buffer_address"]()
        if not 0 <= address < len(memory):
            raise refusal(where, "puts its buffer outside its memory")
        super().__init__(manifest, {**functions, "buffer_address": lambda: address}, memory)

    def read(self, words: int) -> bytes:
        if not 0 <= 4 * words <= min(len(self._buffer), MOST_BYTES):
            raise refusal(self._where, f"claims to have written {words:,} words")
        self.spent += _FUEL_FOR_A_WORD * words
        return super().read(words)

    def write(self, content: bytes) -> None:
        if len(content) > len(self._buffer):
            raise refusal(self._where, "has too small a buffer")
        super().write(content)

    def save(self) -> bytes:
        state = super().save()
        try:
            status = status_of(state)
        except struct.error as error:
            self.blame(error)
        if not (
            1 <= status.players <= _MOST_SEATS
            and -1 <= status.deciding_seat < status.players
            and 0 <= status.winners < 2**status.players
            and 0 <= status.prompt < len(self.manifest.sites)
        ):
            raise refusal(self._where, "gives a state that no game can have")
        return state

    def blame(self, error: Exception) -> NoReturn:
        raise refusal(self._where, "gives answers that do not fit its manifest") from error

    def _metered(
        self, name: str, store: wasmtime.Store, function: wasmtime.Func
    ) -> Callable[..., int]:
        unmetered = quick_call.caller(store, function)

        def call(*arguments: int) -> int:
            store.set_fuel(CALL_FUEL)
            try:
                return unmetered(*arguments)
            except Trapped as trap:
                self.resident = None
                if not store.get_fuel():
                    raise refusal(self._where, "runs for too long") from None
                if name in _INTERFACE and name not in _MAY_TRAP:
                    raise refusal(self._where, f"fails in `{name}`: {_gist(trap)}") from None
                raise
            finally:
                self.spent += CALL_FUEL - store.get_fuel()

        return call


def guarded_executable(portable: bytes, where: str) -> Executable:
    """The native code is always made here, from the portable module; none comes from the file."""
    manifest = _manifest_in(portable, where)
    try:
        key = f"metered {hashlib.sha256(portable).hexdigest()}"
        module = wasm_executor.native(_engine(), key, portable)
    except wasmtime.WasmtimeError as error:
        raise refusal(where, f"is not valid WebAssembly: {_gist(error)}") from None
    _check_shape(module, where)
    return Executable(manifest, lambda: GuardedMachine(manifest, module, where), lambda: portable)


@cache
def _engine() -> wasmtime.Engine:
    config = wasm_executor.configuration()
    config.consume_fuel = True
    # Core needs none of these, and each is a way to wait, or to take memory, past the bounds.
    config.wasm_threads = False
    config.wasm_memory64 = False
    config.wasm_multi_memory = False
    config.wasm_gc = False
    config.wasm_exceptions = False
    return wasm_executor.Engine(config)


def _check_shape(module: wasmtime.Module, where: str) -> None:
    """Quick calls check no types, and the host holds a pointer into the memory."""
    if module.imports:
        raise refusal(where, "asks for imports, and gets none")
    types = {export.name: export.type for export in module.exports}
    memory = types.get("memory")
    if not isinstance(memory, wasmtime.MemoryType) or memory.limits.min != memory.limits.max:
        raise refusal(where, "has no memory of a fixed size")
    if not 0 < memory.limits.min * 2**16 <= MOST_MEMORY:
        raise refusal(where, f"asks for no memory, or for more than {MOST_MEMORY:,} bytes")
    arguments = {}
    for name, type in types.items():
        if isinstance(type, wasmtime.FuncType):
            values = {str(it) for it in (*type.params, *type.results)}
            if values != {"i32"} or len(type.results) != 1:
                raise refusal(where, f"has a `{name}` of the wrong type")
            arguments[name] = len(type.params)
    for name, count in _INTERFACE.items():
        if arguments.get(name) != count:
            raise refusal(where, f"has no `{name}` that takes {count} arguments")


class _Versioned(msgspec.Struct):
    interface: int


def _manifest_in(portable: bytes, where: str) -> Manifest:
    """Unknown entries are passed over, and those that `Manifest` gains must have defaults."""
    try:
        content = section_named(portable, SECTION.encode())
        version = msgspec.json.decode(content, type=_Versioned).interface
        if version > INTERFACE_VERSION:
            raise too_new(where, "module's interface", version, INTERFACE_VERSION)
        manifest = msgspec.json.decode(content, type=Manifest)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise refusal(where, f"has no readable manifest: {error}") from None
    if not 1 <= manifest.players[0] <= manifest.players[1] <= _MOST_SEATS:
        raise refusal(where, "is for an impossible number of players")
    return manifest


def section_named(portable: bytes, name: bytes) -> bytes:
    if not portable.startswith(_WASM_HEAD):
        raise ValueError("it is not WebAssembly")
    place = len(_WASM_HEAD)
    while place < len(portable):
        size, start = _unsigned(portable, place + 1)
        if portable[place] == 0:
            length, named = _unsigned(portable, start)
            if portable[named : named + length] == name:
                return portable[named + length : start + size]
        place = start + size
    raise ValueError("the section is missing")


def _unsigned(content: bytes, place: int) -> tuple[int, int]:
    """A number in LEB128, and the place after it."""
    value = 0
    for count, byte in enumerate(content[place : place + 5]):
        value |= (byte & 0x7F) << 7 * count
        if byte < 0x80:
            return value, place + count + 1
    raise ValueError("a section is cut short")


def _gist(error: Exception) -> str:
    """wasmtime puts the cause last, after a backtrace."""
    return str(error).strip().rpartition("\n")[2].strip()
