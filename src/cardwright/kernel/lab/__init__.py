"""What `cardwright.lab` gathers from games, in core.

Only a variant of the module links these files, so that ordinary games pay nothing for them. Their
memory comes after all the rest, which gives both modules the same states. `codes` alone is ever
imported.
"""
