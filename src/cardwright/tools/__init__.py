"""What changes a designer's own files."""
