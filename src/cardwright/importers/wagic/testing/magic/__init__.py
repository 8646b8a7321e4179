"""The adapter for `magic`: Wagic's clicks, menus and pauses, as the pack's decisions."""
