"""Picks the functions that the WebAssembly back end writes out at their calls."""

from collections import Counter

from cardwright.compiler.core import pausing
from cardwright.compiler.core.tree import Program

#: A function of at most this many expression nodes is inlined...
INLINE_SIZE = 45
#: ...if it stays this small with all that is inlined into it...
GROWN_SIZE = 60
#: ...or if all its copies together do: a verb that hundreds of cards use is not copied into each.
COPIES_SIZE = 1500
#: A caller grows by this much at most, which keeps compile time linear in the rules.
INLINE_BUDGET = 2000


def inlinable(program: Program) -> set[str]:
    functions = program.functions
    calls = Counter(callee for function in functions.values() for callee in function.callees)
    #: What a call adds to its caller: 0 if it stays a call.
    growth: dict[str, int] = {}

    def weigh(name: str) -> int:
        if name not in growth:
            growth[name] = 0
            function = functions.get(name)
            if not function or "cold" in function.marks or name in pausing.HELPERS:
                return 0
            if function.size <= INLINE_SIZE:
                grown = 1 + function.size + sum(map(weigh, function.callees))
                if grown <= GROWN_SIZE or grown * calls[name] <= COPIES_SIZE:
                    growth[name] = grown
        return growth[name]

    return {name for name in functions if weigh(name)}
