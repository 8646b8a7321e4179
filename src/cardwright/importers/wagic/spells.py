"""An instant or a sorcery, whose lines all happen as it resolves."""

from dataclasses import replace
from functools import partial

from cardwright.importers.rules_text import Lines, block
from cardwright.importers.wagic import casting, choices
from cardwright.importers.wagic.context import THIS_TURN, Context, at
from cardwright.importers.wagic.nature import Script, below
from cardwright.importers.wagic.script import Effect, Node, Scoped
from cardwright.importers.wagic.selectors import select


def spell(scripts: list[Script], context: Context) -> Lines:
    terms, context = casting.terms(context.body(THIS_TURN))
    aim = context.draft.card.line("target")
    if not aim.value:
        lines = choices.lines_together(scripts, context)
    else:
        with at(aim):
            picked, lines = choices.pick(select(aim.value.lower(), context), True, context)
        # Wagic goes through the lines one by one, and does each to every target.
        for group in ([it] for it in scripts) if picked.many else [scripts]:
            if picked.many and _is_aimless(group[0][1]):
                lines += choices.lines_together(group, context)
            else:
                lines += choices.for_each(picked, context, partial(_at_subject, group))
    lines = [*terms, *(context.heading or []), *lines] if scripts else terms
    return block("on effect", lines) if lines else []


def _at_subject(scripts: list[Script], context: Context) -> Lines:
    player = context.subject.player if context.subject.sort != "card" else ""
    aimed = replace(context, aim=context.subject, targeted_player=player)
    return choices.lines_together(scripts, aimed)


def _is_aimless(node: Node) -> bool:
    """Such a line is about none of the targets, and so is done only once."""
    if isinstance(node, Scoped):
        return node.kind in ("all", "lord")
    return all(
        any(word.name in ("controller", "opponent") for word in it.words)
        for it in below(node)
        if isinstance(it, Effect)
    )
