"""What a sprint has in the place of parts of the kernel: each function replaces its namesake.

A sprint plays random games from start to end, and keeps nothing that only a pause, a log or a view
needs. It must trap wherever the ordinary module would, and may trap sooner: the host then plays
that game in the ordinary module.
"""
