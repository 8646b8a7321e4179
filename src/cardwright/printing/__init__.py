"""Print-and-play cards, as a PDF. See docs/printing.md."""
