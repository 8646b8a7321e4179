"""The loop and the encoding of `cardwright.envs`, in core.

Only a variant of the module links these files, so that no other game pays for them. Their memory
comes after all the rest, which gives both modules the same states. `codes` alone is ever imported.
"""
