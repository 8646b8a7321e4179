"""Core means the same on both back ends, and the same as models written in plain Python."""

import itertools
from collections import Counter
from itertools import islice
from pathlib import Path

import pytest
import wasmtime
from hypothesis import given, settings
from hypothesis import strategies as st

from cardwright import kernel
from cardwright.compiler.core.to_python import PRELUDE, python_source
from cardwright.compiler.core.to_wasm import wasm_module
from cardwright.compiler.core.tree import CoreError
from cardwright.compiler.core.unit import Unit

LAYOUT = """
memory = Memory()
word = memory.numbers(0)
stream_words = memory.numbers(4)
kept_entities = memory.entities(64)
kept_numbers = memory.numbers(64)
KEPT_LIMIT = 64
TOO_DEEP = 1

@memory.cells
class Run:
    in_transit: int
    answer: int

@memory.cells
class Game:
    kept_entity_top: int
    kept_number_top: int
    trace: int

def fail(failure, site):
    trap()
"""
EDGES = [0, 1, -1, 2, -2, 31, 32, 33, 2**16, 2**31 - 1, -(2**31), -(2**31) + 1]
WORDS = st.sampled_from(EDGES) | st.integers(-(2**31), 2**31 - 1)


def back_ends(source, *modules, tables=""):
    """The source's exports by name: on CPython, and as WebAssembly."""
    unit = Unit({})
    unit.add(LAYOUT + tables, "layout")
    for name in ("frames", *modules):
        unit.add(Path(kernel.__file__).with_name(f"{name}.py").read_text(encoding="utf-8"), name)
    unit.add(source, "test")
    exports = unit.exports()
    program = unit.link(exports)
    python = {"_M": memoryview(bytearray(4 * unit.memory.top)).cast("i")}
    exec(PRELUDE + python_source(program), python)
    store = wasmtime.Store()
    module = wasmtime.Module(store.engine, wasm_module(program, exports, unit.memory))
    native = wasmtime.Instance(store, module, []).exports(store)
    return python, {name: lambda *words, it=name: native[it](store, *words) for name in exports}


def unsigned(value):
    return value % 2**32


def signed(value):
    return unsigned(value) - (2**32 if unsigned(value) >= 2**31 else 0)


OPERATIONS = {
    "({} + {})": lambda a, b: a + b,
    "({} - {})": lambda a, b: a - b,
    "({} * {})": lambda a, b: a * b,
    "({} & {})": lambda a, b: a & b,
    "({} | {})": lambda a, b: a | b,
    "({} ^ {})": lambda a, b: a ^ b,
    "({} << {})": lambda a, b: a * 2 ** (b % 32),
    "({} >> {})": lambda a, b: a // 2 ** (b % 32),
    "({} < {})": lambda a, b: a < b,
    "({} <= {})": lambda a, b: a <= b,
    "({} == {})": lambda a, b: a == b,
    "(not {} > {})": lambda a, b: a <= b,
    "({} and {})": lambda a, b: a != 0 and b != 0,
    "({} or not {})": lambda a, b: a != 0 or b == 0,
    "(-{} if {} else 7)": lambda a, b: -a if b else 7,
    "(~{} - {})": lambda a, b: -a - 1 - b,
    "below({}, {})": lambda a, b: unsigned(a) < unsigned(b),
    "shift_down({}, {})": lambda a, b: unsigned(a) // 2 ** (b % 32),
    "multiply_high({}, {})": lambda a, b: unsigned(a) * unsigned(b) // 2**32,
    "unsigned_remainder({}, {} | 1)": lambda a, b: unsigned(a) % unsigned(b | 1),
    "divide({}, {})": lambda a, b: a // b if b else 0,
    "modulo({}, {})": lambda a, b: a % b if b else a,
}
TREES = st.recursive(
    st.sampled_from(["x", "y"]) | WORDS,
    lambda inner: st.tuples(st.sampled_from(list(OPERATIONS)), inner, inner),
    max_leaves=12,
)


def text_of(tree):
    return tree[0].format(*map(text_of, tree[1:])) if isinstance(tree, tuple) else f"({tree})"


def value_of(tree, x, y):
    if isinstance(tree, tuple):
        return signed(OPERATIONS[tree[0]](*(value_of(it, x, y) for it in tree[1:])))
    return {"x": x, "y": y}.get(tree, tree)


def check_arithmetic(tree, pairs):
    source = f"@export\ndef compute(x, y):\n return {text_of(tree)}"
    expected = [value_of(tree, *pair) for pair in pairs]
    for exports in back_ends(source, "arithmetic"):
        assert [exports["compute"](*pair) for pair in pairs] == expected


def test_storing_half_a_word_leaves_the_other_half():
    source = """
spare = memory.numbers(1)

@export
def stored(before, half, value):
    spare[0] = before
    store_half(2 * spare.address - 1 + half + 1, value)
    return spare[0]
"""
    for exports in back_ends(source):
        for before, half, value in itertools.product((0, -1, 0x12345678), (0, 1), (0, -2, 0x18001)):
            halves = [before & 0xFFFF, before >> 16 & 0xFFFF]
            halves[half] = value & 0xFFFF
            assert exports["stored"](before, half, value) == signed(halves[1] << 16 | halves[0])


@pytest.mark.parametrize("operation", OPERATIONS)
def test_each_operation_at_the_edges(operation):
    check_arithmetic((operation, "x", "y"), [(x, y) for x in EDGES for y in EDGES])


@settings(max_examples=150)
@given(TREES, st.lists(st.tuples(WORDS, WORDS), min_size=3, max_size=3))
def test_nested_and_folded_arithmetic(tree, pairs):
    check_arithmetic(tree, pairs)


# Core is Python too, so the model is this very text with an `ask` that never pauses.
ASKING = """
def twice(depth: int) -> int:
    first: int = ask()
    second: int = ask()
    return first * 3 - second + depth

def deeper(depth: int) -> int:
    if depth > 2:
        return 5
    inner: int = walk(depth + 1)
    return inner + depth

def walk(depth: int) -> int:
    total: int = depth
    for step in range(3 - depth):
        choice: int = ask()
        Game.trace = Game.trace * 7 + choice & 0xFFFFF
        if choice == 0:
            continue
        elif choice == 1:
            while total & 3:
                extra: int = ask()
                total += 1
                if extra == 4:
                    break
        elif choice == 4:
            return total - step
        else:
            result: int = WAYS[choice - 2](depth + 0)
            total += result * (step + 1)
    return total
"""
DRIVING = """
def ask() -> int:
    pause()
    return Run.answer

@export
@driver
def advance(resuming, answer):
    Run.in_transit = resuming
    Run.answer = answer
    if not resuming:
        Game.trace = 0
    return walk(0)

@export
def is_paused():
    return Run.in_transit

@export
def trace_and_leftovers():
    return Game.trace << 8 | Game.kept_number_top
"""


@pytest.fixture(scope="module")
def pausing():
    return back_ends(ASKING + DRIVING, tables="WAYS = Dispatch(['twice', 'deeper'])")


@given(answers=st.lists(st.integers(0, 4), min_size=8, max_size=30))
def test_pausing_through_loops_branches_and_tables(pausing, answers):
    waiting = iter(answers)
    model = {"ask": lambda: next(waiting, 0), "Game": type("Game", (), {"trace": 0})}
    exec(ASKING, model)
    model["WAYS"] = [model["twice"], model["deeper"]]
    expected = (model["walk"](0), model["Game"].trace << 8)
    for exports in pausing:
        waiting = iter(answers)
        result = exports["advance"](0, 0)
        while exports["is_paused"]():
            result = exports["advance"](1, next(waiting, 0))
        assert (result, exports["trace_and_leftovers"]()) == expected


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ("return 1 + pause()", "call it alone"),
        ("kept = 1\n pause()\n return kept", "annotate"),
        ("return 1 / 2", "is not core"),
        ("return missing()", "never defined"),
    ],
)
def test_what_is_not_core_is_refused(body, complaint):
    with pytest.raises(CoreError, match=complaint):
        back_ends(f"@export\ndef wrong():\n {body}")


CHANCE = """
@export
def set_word(index, value):
    stream_words[index] = value

@export
def next_word():
    return random_word(stream_words.address)

@export
def next_below(bound):
    return random_below(stream_words.address, bound)
"""


def xoshiro128_star_star(state):
    def rotated(value, bits):
        return unsigned(value << bits) | value >> (32 - bits)

    state = [unsigned(word) for word in state]
    while True:
        yield unsigned(rotated(unsigned(state[1] * 5), 7) * 9)
        shifted = unsigned(state[1] << 9)
        for changed, other in ((2, 0), (3, 1), (1, 2), (0, 3)):
            state[changed] ^= state[other]
        state[2] ^= shifted
        state[3] = rotated(state[3], 11)


@pytest.fixture(scope="module")
def generators():
    both = back_ends(CHANCE, "chance")

    def starting_from(state):
        for exports in both:
            for index, word in enumerate(state):
                exports["set_word"](index, word)
        return both

    return starting_from


@settings(max_examples=30)
@given(state=st.lists(WORDS, min_size=4, max_size=4))
def test_the_generator_is_xoshiro128_star_star(generators, state):
    expected = list(islice(xoshiro128_star_star(state), 20))
    for exports in generators(state):
        assert [unsigned(exports["next_word"]()) for _ in expected] == expected


@pytest.mark.parametrize("bound", [1, 6, 2**31 - 1, 2**31 + 1, 3 * 2**30, 2**32 - 1])
def test_ranges_reject_exactly_the_surplus_words(generators, bound):
    products = (divmod(word * bound, 2**32) for word in xoshiro128_star_star([1, 2, 3, 4]))
    expected = list(islice((high for high, low in products if low >= 2**32 % bound), 200))
    for exports in generators([1, 2, 3, 4]):
        assert [unsigned(exports["next_below"](signed(bound))) for _ in expected] == expected


def test_ranges_are_unbiased(generators):
    """Without rejection, half of the results below this bound would be multiples of 3."""
    python, _ = generators([11, -22, 33, -44])
    counts = Counter(unsigned(python["next_below"](signed(3 * 2**30))) % 3 for _ in range(9000))
    assert all(2850 < counts[remainder] < 3150 for remainder in range(3))
