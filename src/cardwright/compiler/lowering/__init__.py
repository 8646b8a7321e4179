"""Lowering: a checked catalogue written out as core, to be linked with the kernel."""
