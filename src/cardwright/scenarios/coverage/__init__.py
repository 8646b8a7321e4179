"""Which rule lines, conditions and cards the tests reach."""
