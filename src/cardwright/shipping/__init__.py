"""Exports that run without Python: the module with its hosts, and the table as a static site."""
