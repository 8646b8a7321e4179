"""What works on a designer's own files: starting, editing, fuzzing and writing back."""
