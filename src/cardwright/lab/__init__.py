"""The balance lab: studies of many games, comparisons and tuning."""
