"""Hunts for faults in random games, and shrinks each to a short play."""
