"""Speed and memory. docs/performance.md has the figures and the method."""
