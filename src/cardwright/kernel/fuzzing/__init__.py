"""The kernel that only `fuzz`'s variant of a module has: the hunt, tracing, and edits."""
