"""Rules text to a checked, typed catalogue."""
