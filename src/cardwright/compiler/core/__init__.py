"""Core, the small typed subset of Python that both executors run."""
