"""Limits on rules text. Each is far above real use, and passing one is an ordinary error."""

#: Bigger catalogues are split into files; this keeps a wrong path from filling memory.
FILE_BYTES = 4_000_000
FILES = 5_000
#: A workbook may have pictures in it, and is compressed.
SHEET_BYTES = 50_000_000
SHEET_XML_BYTES = 200_000_000
#: Empty cells count, up to a tab's last row and column.
SHEET_CELLS = 2_000_000
#: Rows above a sheet's header.
TITLE_ROWS = 100
LINE_TOKENS = 400
#: CPython refuses more than 20 nested loops, and a statement may add three of its own.
BLOCK_DEPTH = 16
#: Keeps the compiler's recursion, and CPython's on the code that it writes, well in bounds.
EXPRESSION_DEPTH = 32
#: Definitions that use definitions, and templates that extend templates.
CHAIN_DEPTH = 16
#: Failed readings and defaults in one line. Phrases that nest multiply both.
READINGS = 2_000
#: Past this many, more errors help nobody, and finding suggestions for them is slow.
ERRORS = 500
SEATS = 8
#: Sets of these are held in one 32-bit word.
PILES = 30
POOLS = 32
EVENT_FIELDS = 8
CAPTURES = 8
CAPACITY = 20_000
SMALLEST_NUMBER = -(2**31)
LARGEST_NUMBER = 2**31 - 1
