"""A checked catalogue to a program: lowering to core, and core to each executor."""
