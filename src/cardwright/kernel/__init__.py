"""The game-independent machinery, written in core.

Apart from `core` and `codes`, these modules are never imported. The compiler reads them as text,
joins them in one namespace with the lowered rules, and compiles the whole. Their imports are there
for mypy, and `linked.pyi` declares what the rules supply.
"""
