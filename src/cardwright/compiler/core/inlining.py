"""Picks the functions that the WebAssembly back end writes out at their calls."""

from collections import Counter
from dataclasses import dataclass

from cardwright.compiler.core import pausing
from cardwright.compiler.core.tree import Program


@dataclass(frozen=True)
class Policy:
    #: A function of at most this many expression nodes is inlined...
    size: int
    #: ...if it stays this small with all that is inlined into it...
    grown_size: int
    #: ...or if all its copies together do: a verb that hundreds of cards use is not copied.
    copies_size: int
    #: A caller grows by this much at most, which keeps compile time linear in the rules.
    budget: int


#: For a module that someone is waiting for, and for one that a long run will pay back.
FRUGAL = Policy(size=45, grown_size=60, copies_size=1500, budget=2000)
EAGER = Policy(size=100, grown_size=200, copies_size=3000, budget=6000)


def inlinable(program: Program, policy: Policy) -> set[str]:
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
            if function.size <= policy.size:
                grown = 1 + function.size + sum(map(weigh, function.callees))
                if grown <= policy.grown_size or grown * calls[name] <= policy.copies_size:
                    growth[name] = grown
        return growth[name]

    return {name for name in functions if weigh(name)}
