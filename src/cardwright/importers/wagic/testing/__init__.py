"""Runs Wagic's test files, on `magic` or on any other pack."""
