"""The shipped illustrations are what `python -m art` draws, and are safe to put in a web page."""

import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from art.body import Body
from art.plate import FOLDER, draw
from art.species import SPECIES
from art.svg import curve

SVG = "{http://www.w3.org/2000/svg}"
DRAWING_ELEMENTS = set(
    "svg title defs g use path ellipse mask clipPath marker pattern linearGradient stop filter "
    "feGaussianBlur".split()
)
NUMBER = re.compile(r"-?\d*\.?\d+")
BY_FILE = {snake.file: snake for snake in SPECIES}

every_snake = pytest.mark.parametrize("snake", SPECIES, ids=lambda snake: snake.file)


def shipped(snake):
    return (FOLDER / f"{snake.file}.svg").read_text(encoding="utf-8")


def alike(one, other):
    """Equal, but for the last digit of a coordinate: platforms round sines differently."""
    trees = [list(ElementTree.fromstring(text).iter()) for text in (one, other)]
    outlines = [[(it.tag, it.text, list(it.attrib)) for it in tree] for tree in trees]
    return outlines[0] == outlines[1] and all(
        values_alike(name, value, theirs.get(name))
        for ours, theirs in zip(*trees, strict=True)
        for name, value in ours.items()
    )


def values_alike(name, one, other):
    if name not in ("d", "transform"):
        return one == other
    words = [NUMBER.sub("", text).replace(" ", "") for text in (one, other)]
    numbers = [[float(it) for it in NUMBER.findall(text)] for text in (one, other)]
    slack = 2 if name == "d" else 0.011
    return words[0] == words[1] and numbers[0] == pytest.approx(numbers[1], abs=slack)


def test_the_folder_holds_one_file_for_each_species():
    assert len(BY_FILE) == len(SPECIES)
    assert {path.name for path in FOLDER.glob("*.svg")} == {f"{name}.svg" for name in BY_FILE}


@every_snake
def test_the_shipped_file_is_what_the_program_draws(snake):
    assert alike(shipped(snake), draw(snake)), "run `python -m art`"


@pytest.mark.parametrize("change", [{"colour": "#000001"}, {"girth": 16}, {"title": "Other"}])
def test_a_changed_species_is_told_from_its_file(change):
    snake = BY_FILE["corn_snake"]
    assert not alike(shipped(snake), draw(replace(snake, **change)))


@every_snake
def test_a_rounding_error_changes_no_drawing(snake):
    assert alike(shipped(snake), draw(replace(snake, girth=snake.girth * (1 + 1e-14))))


@every_snake
def test_a_file_is_a_small_titled_picture(snake):
    root = ElementTree.fromstring(shipped(snake))
    assert root.tag == f"{SVG}svg"
    assert root.findtext(f"{SVG}title") == snake.title
    assert root.get("viewBox") == "0 0 1600 1200"
    assert len(shipped(snake)) < 17_000


@every_snake
def test_a_file_holds_no_script_and_refers_only_to_itself(snake):
    text = shipped(snake)
    elements = list(ElementTree.fromstring(text).iter())
    assert "<!" not in text and "<?" not in text
    assert {it.tag.removeprefix(SVG) for it in elements} <= DRAWING_ELEMENTS
    assert not [name for it in elements for name in it.attrib if name.startswith(("on", "style"))]
    ids = [f"#{it.get('id')}" for it in elements if it.get("id")]
    assert len(ids) == len(set(ids))
    assert set(re.findall(r'(?:href="|url\()([^")]*)', text)) <= set(ids)


@every_snake
def test_the_body_stays_on_the_page(snake):
    body = Body(snake)
    edges = [body.across(at, side) for at in range(int(body.length)) for side in (-1, 1)]
    assert all(0 < it.real < 400 and 0 < it.imag < 300 for it in edges)


def test_a_curve_runs_through_the_midpoints_of_its_sides():
    assert curve([0, 10, 10 + 10j, 10j]) == "M0 20q0-20 20-20t20 20-20 20-20-20"
