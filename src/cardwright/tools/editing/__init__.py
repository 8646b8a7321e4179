"""For those who write rules in an editor: the formatter and the language server."""
