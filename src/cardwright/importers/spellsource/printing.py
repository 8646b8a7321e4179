"""What is printed on a card besides its rules."""

import re

from cardwright.importers.rules_text import Lines, block, one_line, quoted
from cardwright.importers.spellsource.context import Context, Library
from cardwright.importers.spellsource.nodes import Node

#: Spellsource's marks for bold text, and for numbers that its client keeps up to date.
_MARKUP = re.compile(r"</?[bi]>|[$#](?=\[?\d)")


def _name(node: Node) -> str:
    return one_line(node.text("name")) or "Unnamed"


def words(node: Node) -> Lines:
    """The author's name for a card, and their description of it."""
    lines = [
        f"name {quoted(_name(node))}",
        f"text {quoted(_MARKUP.sub('', node.text('description', '')))}",
    ]
    author = node.text("author", "")
    return [*lines, f"flavour {quoted(f'By {author}.')}"] if author else lines


def races(node: Node, library: Library) -> list[str]:
    race = node.text("race", "NONE")
    if race == "ALL":
        return ["EveryRace", *library.races.values()]
    return [library.tag(library.races, it) for it in race.split("&") if it != "NONE"]


def _declare(head: str, kind: str, lines: Lines, context: Context) -> str:
    work = context.work
    name = work.library.companion(work.id, kind)
    declaration = block(f"archetype {name} from {head}", lines)
    while any(it.startswith(f"archetype {name} ") for it in work.extras):
        kind += "Again"
        name = work.library.companion(work.id, kind)
        declaration[0] = f"archetype {name} from {head}"
    work.extras += ["", *declaration]
    return name


def companion_minion(node: Node, context: Context) -> str:
    """A token that has no file of its own, and gets its numbers as it is made."""
    tags = " ".join(["Token", "Neutral", "Free", *races(node, context.work.library)])
    lines = [f"name {quoted(_name(node))}", 'text ""', f"tags {tags}"]
    return _declare("Minion(cost 0, attack 0, health 0)", "Token", lines, context)


def companion_spell(template: str, goal: int, rules: Lines, context: Context) -> str:
    card = context.work.library.cards[context.work.id]
    lines = [*words(card), "tags Token", *rules]
    return _declare(f"{template}(cost 0, goal {goal})", template, lines, context)
