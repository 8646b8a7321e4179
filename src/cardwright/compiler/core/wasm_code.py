"""WebAssembly's instructions, and one function's worth of them. It knows nothing of core's tree."""

from cardwright.compiler.core.wasm_format import END, I32_CONST, signed, unsigned

UNREACHABLE, BLOCK, LOOP, BR, BR_IF = 0x00, 0x02, 0x03, 0x0C, 0x0D
CALL, CALL_INDIRECT, DROP, LOCAL_GET, LOCAL_SET = 0x10, 0x11, 0x1A, 0x20, 0x21
I32_LOAD, I64_LOAD, I32_STORE, I64_STORE, I32_EQZ = 0x28, 0x29, 0x36, 0x37, 0x45
I64_CONST, I64_MUL, I64_SHR_U, I32_WRAP, I64_EXTEND_U = 0x42, 0x7E, 0x88, 0xA7, 0xAD
I32_STORE16, SELECT, BR_TABLE, NO_RESULT = 0x3B, 0x1B, 0x0E, 0x40
MEMORY_COPY, MEMORY_FILL = b"\xfc\x0a\x00\x00", b"\xfc\x0b\x00"
OPERATORS = {
    "==": 0x46,
    "!=": 0x47,
    "<": 0x48,
    "below": 0x49,
    ">": 0x4A,
    "<=": 0x4C,
    ">=": 0x4E,
    "+": 0x6A,
    "-": 0x6B,
    "*": 0x6C,
    "quotient": 0x6D,
    "unsigned_remainder": 0x70,
    "&": 0x71,
    "|": 0x72,
    "^": 0x73,
    "<<": 0x74,
    ">>": 0x75,
    "shift_down": 0x76,
}


class Code:
    """A block is known by its depth, which is what opening it gives."""

    def __init__(self, parameters: int) -> None:
        self.code = bytearray()
        self.local_count = parameters
        self.depth = 0

    def emit(self, opcode: int, immediate: int | None = None) -> None:
        self.code.append(opcode)
        if immediate is not None:
            self.code += unsigned(immediate)

    def constant(self, value: int) -> None:
        self.code.append(I32_CONST)
        self.code += signed(value)

    def open(self, opcode: int, result: int = NO_RESULT) -> int:
        self.code += bytes([opcode, result])
        self.depth += 1
        return self.depth

    def close(self) -> None:
        self.code.append(END)
        self.depth -= 1

    def branch(self, target: int, opcode: int = BR) -> None:
        self.emit(opcode, self.depth - target)

    def new_local(self) -> int:
        self.local_count += 1
        return self.local_count - 1

    def branch_by_number(self, targets: list[int], otherwise: int) -> None:
        self.emit(BR_TABLE, len(targets))
        for target in (*targets, otherwise):
            self.code += unsigned(self.depth - target)

    def access(self, opcode: int, address: int) -> None:
        self.code += bytes([opcode, 2]) + unsigned(4 * address)

    def copy_or_clear(self, words: int, copying: bool) -> None:
        """Two words at a time. The destination is on the stack, and then any origin."""
        slots = [self.new_local() for _ in range(1 + copying)]
        for slot in reversed(slots):
            self.emit(LOCAL_SET, slot)
        for offset in range(0, words, 2):
            wide = offset + 1 < words
            for slot in slots:
                self.emit(LOCAL_GET, slot)
            if copying:
                self.access(I64_LOAD if wide else I32_LOAD, offset)
            else:
                self.emit(I64_CONST if wide else I32_CONST, 0)
            self.access(I64_STORE if wide else I32_STORE, offset)
