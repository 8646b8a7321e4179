"""Scenario tests: the `.play` language and the sandbox that runs it."""
