"""Cards from spreadsheets. See docs/sheets.md."""
