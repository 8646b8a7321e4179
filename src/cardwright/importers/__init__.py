"""Other projects' cards and tests. Importers write rules text, never engine objects."""
