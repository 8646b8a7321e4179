"""The geometry of a posed snake: where each place on its skin falls on the page."""

from bisect import bisect
from itertools import accumulate, pairwise
from math import ceil, pi, sin

from art.model import Snake

HOOD_LENGTH = 105


def points(text: str) -> list[complex]:
    return [complex(*map(float, pair.split(","))) for pair in text.split()]


def steps(start: float, end: float, longest: float) -> list[float]:
    """Evenly spaced values, both ends included."""
    # The margin keeps a whole quotient from rounding differently on another platform.
    count = max(1, ceil(abs(end - start) / longest - 1e-6))
    return [start + (end - start) * i / count for i in range(count + 1)]


def _ease(share: float) -> float:
    share = min(1.0, max(0.0, share))
    return share * share * (3 - 2 * share)


def _smoothed(path: list[complex]) -> list[complex]:
    """Cuts every corner until none is left (Chaikin's method)."""
    for _ in range(5):
        cut = [a + (b - a) * share for a, b in pairwise(path) for share in (0.25, 0.75)]
        path = [path[0], *cut[1:-1], path[-1]]
    return path


class Body:
    """Every method takes a distance along the spine, from the neck."""

    def __init__(self, snake: Snake) -> None:
        self.snake = snake
        self._spine = _smoothed(points(snake.pose.spine))
        self._distances = [0.0, *accumulate(abs(b - a) for a, b in pairwise(self._spine))]
        self.length = self._distances[-1]

    def centre(self, at: float) -> complex:
        i = min(max(bisect(self._distances, at), 1), len(self._spine) - 1)
        near, far = self._distances[i - 1 : i + 1]
        a, b = self._spine[i - 1 : i + 1]
        return a + (b - a) * (at - near) / (far - near)

    def tailward(self, at: float) -> complex:
        chord = self.centre(at + 4) - self.centre(at - 4)
        return chord / abs(chord)

    def radius(self, at: float) -> float:
        snake, share = self.snake, min(1.0, max(0.0, at / self.length))
        radius = snake.girth * (snake.neck + (1 - snake.neck) * _ease((share - 0.02) / 0.26))
        tip = {"rattle": 5.0, "paddle": 5.0, "spider": 2.5}.get(snake.tail, 1.0)
        narrowing = max(0.0, 1 - (1 - share) / snake.taper)
        radius += (tip - radius) * narrowing * narrowing * (1.6 - 0.6 * narrowing)
        if snake.tail == "paddle" and (left := self.length - at) < 75:
            radius += 9.5 * _ease((75 - left) / 50)
            radius *= (1 - (1 - min(1.0, max(0.0, left) / 16)) ** 2) ** 0.5
        if snake.hood and at < HOOD_LENGTH:
            spread = max(0.0, sin(pi * (max(0.0, at) / HOOD_LENGTH) ** 0.62))
            radius += (snake.hood - radius) * spread * (1 - 0.6 * _ease((at - 45) / 60))
        return radius

    def across(self, at: float, side: float) -> complex:
        """A point between one edge (-1) and the other (1)."""
        return self.centre(at) + self.tailward(at) * 1j * self.radius(at) * side

    def side(self, at: float, around: float) -> float:
        """How far across a place on the skin is seen, from above and in front of the snake."""
        roll = -0.62 * self.tailward(at).real
        return sin(min(pi / 2, max(-pi / 2, around * 1.4 + roll)))

    def stretches(self) -> list[tuple[float, float]]:
        """Parts that do not cross themselves, in painting order: the tail's comes first."""
        cuts = [self.length]
        stations = steps(self.length, 0, 6)
        discs = [(at, self.centre(at), self.radius(at)) for at in stations]
        for at, centre, radius in discs:
            for other, its_centre, its_radius in discs:
                reach = radius + its_radius + 3
                if at + 2 * reach + 20 < other <= cuts[-1] and abs(centre - its_centre) < reach:
                    cuts.append(at + (other - at) * 0.4)
                    break
        return [(start, end) for end, start in pairwise([*cuts, 0.0])]
