"""Spellsource's test cases, run in a sandbox of its imported cards."""
