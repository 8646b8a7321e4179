"""Puts one illustration together."""

from dataclasses import replace
from pathlib import Path
from random import Random

from art.body import Body
from art.habitats import HABITATS, LEAF, branch
from art.heads import draw_head
from art.model import Marks, Snake
from art.patterns import flanks
from art.skin import paint, scale_marker
from art.svg import GRID, placed, tag
from art.tails import TAILS

FOLDER = Path(__file__).parent.parent / "src" / "cardwright" / "packs" / "snakes" / "art"
WIDTH, HEIGHT = 400 * GRID, 300 * GRID
SOFT = (
    f'<filter id="soft" filterUnits="userSpaceOnUse" x="0" y="0" width="{WIDTH}" height="{HEIGHT}">'
    '<feGaussianBlur stdDeviation="8"/></filter>'
)


def _head(body: Body) -> str:
    snake = body.snake
    drawn, size = draw_head(snake.head), body.radius(0) / 10 * snake.head.size
    if snake.hood:
        return placed(drawn, body.centre(9) - 13, size * (1 - 0.06j))
    forward = -body.tailward(5)
    return placed(drawn, body.centre(2), forward * size, flipped=forward.real < -0.5)


def _tail(body: Body) -> str:
    if body.snake.tail not in TAILS:
        return ""
    return placed(TAILS[body.snake.tail], body.centre(body.length), body.tailward(body.length))


def _on_grid(inner: str) -> str:
    return tag("g", inner, transform=f"scale({GRID})")


def draw(snake: Snake) -> str:
    """The text of the species' SVG file."""
    belly = [Marks(snake.belly, flanks(0.92, 1.8))] if snake.belly else []
    body = Body(replace(snake, marks=[*belly, *snake.marks]))
    behind, in_front = branch(snake.pose)
    scene = tag(
        "g",
        _on_grid(HABITATS[snake.habitat](Random(snake.file)) + behind)
        + paint(body)
        + _on_grid(in_front + _tail(body) + _head(body)),
        fill="none",
        stroke_linecap="round",
        stroke_linejoin="round",
        transform=f"matrix(-1 0 0 1 {WIDTH} 0)" if snake.mirrored else "",
    )
    parts = tag("title", snake.title) + tag("defs", SOFT + LEAF + scale_marker(snake.keeled))
    box = f"0 0 {WIDTH} {HEIGHT}"
    xmlns = "http://www.w3.org/2000/svg"
    return tag("svg", parts + scene, xmlns=xmlns, viewBox=box, width=400, height=300) + "\n"
