"""Drivers for outside suites. They use Cardwright's public API, and nothing else of it."""
