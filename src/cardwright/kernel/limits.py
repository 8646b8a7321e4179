"""Counting work, and giving up when there is too much of it."""

from cardwright.kernel.codes import NESTING_LIMIT, TOO_DEEP, TOO_MANY_STEPS
from cardwright.kernel.core import cold, trap
from cardwright.kernel.layout import Run, trail


@cold
def fail(failure: int, site: int) -> None:
    Run.failure = failure
    Run.failure_site = site
    trap()


def spend(steps: int, site: int) -> None:
    Run.steps -= steps
    if Run.steps < 0:
        fail(TOO_MANY_STEPS, site)


def enter(steps: int, site: int, depth: int) -> None:
    """Start a verb, event or rule. The trail of sites is what names a loop when one runs away."""
    trail[depth] = site
    Run.depth = depth
    Run.steps -= steps
    if Run.steps < 0 or depth >= NESTING_LIMIT:
        fail(TOO_DEEP if depth >= NESTING_LIMIT else TOO_MANY_STEPS, site)
