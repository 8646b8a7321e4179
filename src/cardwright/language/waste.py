"""Finds lines that are sound, but could never have any effect."""

from cardwright.language.diagnostics import Diagnostic, problem
from cardwright.language.model import Archetype, Catalogue, Modifier, Moment, Part
from cardwright.language.vocabulary import Template, Vocabulary


def check_for_waste(vocabulary: Vocabulary) -> None:
    for template in vocabulary.templates.values():
        with vocabulary.report:
            _check_parameters(template)
    for archetype in vocabulary.catalogue.archetypes.values():
        with vocabulary.report:
            _check_moments(archetype, vocabulary.catalogue)
    with vocabulary.report:
        _check_for_refreshes(vocabulary)
    for line in [] if vocabulary.resolves_start else vocabulary.card_starts:
        message = "this never runs: only the game's `on start` runs by itself"
        hint = "move it under `game`, or write `resolve start of ...` there"
        vocabulary.report.add(Diagnostic("no-effect", message, line.span, hint))


def _check_for_refreshes(vocabulary: Vocabulary) -> None:
    """A game of choices alone has no action, around which refreshes happen by themselves."""
    catalogue = vocabulary.catalogue
    parts = (it for effect in catalogue.game.effects for it in effect.rules if isinstance(it, Part))
    if vocabulary.refreshes or not any(parts):
        return
    for card in catalogue.archetypes.values():
        for rule in (it for effect in card.effects for it in effect.rules):
            if isinstance(rule, Modifier) and not rule.live_stat:
                message = "this never applies: nothing in the game makes a refresh happen"
                hint = "declare the stat `live`, or write `refresh` where cards have moved"
                raise problem("no-effect", message, rule.span, hint)


def _check_parameters(template: Template) -> None:
    """What is passed for a parameter that no line mentions would be lost."""
    mentioned = {token.text for token in template.line.tokens[template.position :]}
    pending = [*template.line.children]
    while pending:
        line = pending.pop()
        mentioned.update(token.text for token in line.tokens)
        pending += line.children
    for token in template.line.tokens[3 : template.position]:
        if token.text in template.parameters and token.text not in mentioned:
            hint = f"use it, as in `base FIELD {token.text}`, or take it out"
            raise problem("no-effect", f"this template never uses `{token.text}`", token.span, hint)


def _check_moments(archetype: Archetype, catalogue: Catalogue) -> None:
    """A part that no rule will ever resolve would make the card a blank."""

    def suits(moment: Moment) -> bool:
        return any(tag in archetype.tags for tag in moment.tags)

    for part in (rule for effect in archetype.effects for rule in effect.rules):
        if isinstance(part, Part) and part.moment.tags and not suits(part.moment):
            tags = " or ".join(f"`{tag.name}`" for tag in part.moment.tags)
            message = f"`on {part.moment.name}` never runs on a card that is not {tags}"
            fitting = " or ".join(
                f"`on {it.name}`" for it in catalogue.moments.values() if suits(it)
            )
            hint = f"this card can have {fitting}" if fitting else "give the card such a tag"
            raise problem("no-effect", message, part.span, hint)
