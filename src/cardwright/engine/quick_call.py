"""Calls into wasmtime ten times faster than `Func` does. Only this file uses its private names."""

import ctypes
from collections.abc import Callable
from functools import cache
from importlib import metadata
from typing import Any

import wasmtime

from cardwright.engine.machine import Trapped

#: The major versions of wasmtime whose private names are known to be as used here.
KNOWN_VERSIONS = range(40, 52)
#: Each argument is a 16-byte union, with a 32-bit integer at its start.
_WORDS_PER_VALUE = 4


@cache
def wasmtime_version() -> str:
    return metadata.version("wasmtime")


def caller(store: wasmtime.Store, function: wasmtime.Func) -> Callable[..., int]:
    if int(wasmtime_version().split(".")[0]) in KNOWN_VERSIONS:
        return quick_caller(store, function)
    return plain_caller(store, function)


def plain_caller(store: wasmtime.Store, function: wasmtime.Func) -> Callable[..., int]:
    def call(*arguments: int) -> int:
        try:
            result: int = function(store, *map(int, arguments))
        except (wasmtime.Trap, wasmtime.WasmtimeError) as trap:
            raise Trapped(str(trap)) from None
        return result

    return call


def quick_caller(store: wasmtime.Store, function: wasmtime.Func) -> Callable[..., int]:
    from wasmtime import _ffi

    # A function object of our own, with no argument types: checking them is most of the cost.
    unchecked: Any = _ffi.dll["wasmtime_func_call_unchecked"]
    unchecked.restype = ctypes.c_void_p
    count = max(1, len(function.type(store).params))
    values = (ctypes.c_int32 * (_WORDS_PER_VALUE * count))()
    trap = ctypes.c_void_p()
    fixed = (
        store._context(),
        ctypes.byref(function._func),
        values,
        ctypes.c_size_t(count),
        ctypes.byref(trap),
    )

    # The default keeps the store alive for as long as its context may be used.
    def call(*arguments: int, _store: wasmtime.Store = store) -> int:
        position = 0
        for argument in arguments:
            values[position] = argument
            position += _WORDS_PER_VALUE
        error = unchecked(*fixed)
        if error:
            pointer = ctypes.cast(error, ctypes.POINTER(_ffi.wasmtime_error_t))
            raise Trapped(str(wasmtime.WasmtimeError._from_ptr(pointer)))
        if trap:
            raised = wasmtime.Trap._from_ptr(
                ctypes.cast(trap.value or 0, ctypes.POINTER(_ffi.wasm_trap_t))
            )
            trap.value = None
            raise Trapped(raised.message)
        result: int = values[0]
        return result

    return call
