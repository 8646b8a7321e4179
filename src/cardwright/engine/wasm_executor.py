"""The default executor: the portable module, compiled to native code by wasmtime."""

import contextlib
import ctypes
import platform
import sys
from collections.abc import Callable
from functools import cache as remembered
from functools import partial
from pathlib import Path

import msgspec
import wasmtime

from cardwright.compiler.core.wasm_format import PAGE_BYTES
from cardwright.compiler.manifest import Manifest
from cardwright.compiler.products import WasmProgram
from cardwright.engine import cache, quick_call
from cardwright.engine.machine import Executable, Machine

#: Room for the deepest nesting that the kernel allows, within the 1 MB of a thread on Windows.
_STACK_BYTES = 800_000
#: Address space only. Reading a column that starts beyond it needs a bounds check.
_GUARD_BYTES = 2**29


class _Entry(msgspec.Struct):
    program: WasmProgram
    native: bytes


class _LeftAtExit:
    """wasmtime's own finaliser prints an error if its module is torn down before it runs."""

    def __del__(self, exiting: Callable[[], bool] = sys.is_finalizing) -> None:
        if not exiting():
            super().__del__()  # type: ignore[misc]


class Engine(_LeftAtExit, wasmtime.Engine):
    pass


class _Module(_LeftAtExit, wasmtime.Module):
    pass


class Store(_LeftAtExit, wasmtime.Store):
    pass


def configuration() -> wasmtime.Config:
    config = wasmtime.Config()
    config.max_wasm_stack = _STACK_BYTES
    config.memory_guard_size = _GUARD_BYTES
    return config


@remembered
def _engine() -> wasmtime.Engine:
    return Engine(configuration())


@remembered
def _processor() -> str:
    """Native code uses every instruction that its CPU has, and home folders get shared."""
    with contextlib.suppress(OSError), Path("/proc/cpuinfo").open(encoding="utf-8") as lines:
        return next((line for line in lines if line.startswith(("flags", "Features"))), "")
    return platform.processor()


def _native_key(content_key: str) -> str:
    machine = [platform.system(), platform.machine(), _processor()]
    return cache.key_for([content_key, "wasm", quick_call.wasmtime_version(), *machine])


def _cached(engine: wasmtime.Engine, content_key: str) -> wasmtime.Module | None:
    if stored := cache.read(_native_key(content_key)):
        with contextlib.suppress(wasmtime.WasmtimeError):
            return _Module.deserialize(engine, stored)
    return None


def native(engine: wasmtime.Engine, content_key: str, portable: bytes) -> wasmtime.Module:
    """Compile a portable module, unless this machine has done so before."""
    if module := _cached(engine, content_key):
        return module
    module = _Module(engine, portable)
    cache.write(_native_key(content_key), bytes(module.serialize()))
    return module


def _compiled(
    content_key: str, build: Callable[[], WasmProgram]
) -> tuple[WasmProgram, wasmtime.Module]:
    key = _native_key(content_key)
    if stored := cache.read(key):
        entry = msgspec.msgpack.decode(stored, type=_Entry)
        with contextlib.suppress(wasmtime.WasmtimeError):
            return entry.program, _Module.deserialize(_engine(), entry.native)
    program = build()
    module = _Module(_engine(), program.module)
    cache.write(key, msgspec.msgpack.encode(_Entry(program, bytes(module.serialize()))))
    return program, module


def _instantiate(manifest: Manifest, module: wasmtime.Module, more_pages: int = 0) -> Machine:
    store = Store(_engine())
    exports = wasmtime.Instance(store, module, []).exports(store)
    if more_pages and isinstance(memory := exports["memory"], wasmtime.Memory):
        memory.grow(store, more_pages)
    functions = {
        export.name: quick_call.caller(store, function)
        for export in module.exports
        if isinstance(function := exports[export.name], wasmtime.Func)
    }
    return Machine(manifest, functions, memory_of(store, exports["memory"]))


def memory_of(store: wasmtime.Store, memory: object) -> memoryview:
    assert isinstance(memory, wasmtime.Memory)
    # The memory does not grow from here on, so it never moves.
    address = ctypes.addressof(memory.data_ptr(store).contents)
    content = (ctypes.c_ubyte * memory.data_len(store)).from_address(address)
    # An array that looks into the memory may outlive its machine.
    vars(content)["store"] = store
    return memoryview(content).cast("B")


def wasm_executable(content_key: str, build: Callable[[], WasmProgram]) -> Executable:
    program, module = _compiled(content_key, build)
    manifest = program.manifest
    return Executable(manifest, lambda: _instantiate(manifest, module), lambda: program.module)


def starter(manifest: Manifest, content_key: str, portable: bytes) -> Callable[[], Machine]:
    return partial(_instantiate, manifest, native(_engine(), content_key, portable))


def cached_starter(manifest: Manifest, content_key: str) -> Callable[[], Machine] | None:
    module = _cached(_engine(), content_key)
    return partial(_instantiate, manifest, module) if module else None


def growable_starter(
    manifest: Manifest, content_key: str, portable: bytes
) -> Callable[[int], Machine]:
    """For a module whose memory can grow. The result starts it with so many more words."""
    module = native(_engine(), content_key, portable)
    return lambda words: _instantiate(manifest, module, -(-4 * words // PAGE_BYTES))
