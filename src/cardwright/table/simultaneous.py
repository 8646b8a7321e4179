"""Simultaneous questions: a person answers before the rules ask, and the answer waits, sealed.

What a seat will be asked is worked out in a sample of its own view, so it can tell of no secret.
"""

from cardwright.engine.errors import IllegalOption, LimitError
from cardwright.engine.game import Game
from cardwright.engine.views import Entity
from cardwright.table.editions import Edition
from cardwright.table.plans import Plan

#: The most decisions of other seats that are looked past.
_FURTHEST = 200


def may_answer_early(plan: Plan, seat: int) -> bool:
    """Only a person with a device of their own has anyone to wait for."""
    kinds, own = [it.kind for it in plan.seats], plan.seats[seat]
    is_alone = own.kind == "invite" or (own.kind == "here" and kinds.count("here") == 1)
    return is_alone and "invite" in kinds and not own.conceded


def asked_ahead(edition: Edition, game: Game, seat: int, early: tuple[str, ...]) -> Game | None:
    """A made-up game at the seat's next answer, if it would see nothing happen before that."""
    question = edition.prompt(game)
    if question not in edition.simultaneous:
        return None
    ahead = game.view(seat).sample(0, log=True)
    seen = _seen(ahead, seat)

    def is_still_asked() -> bool:
        return not ahead.over and edition.prompt(ahead) == question

    try:
        for _ in range(_FURTHEST):
            if ahead.player == seat or not is_still_asked():
                break
            ahead.apply(ahead.options()[-1])
        if ahead.log(seat) or _seen(ahead, seat) != seen:
            return None
        for answer in early:
            ahead.apply(answer)
    except (IllegalOption, LimitError):
        return None
    is_next = is_still_asked() and ahead.player == seat and not ahead.log(seat)
    # A change after its own answers is the end of them, and the same question is then a new one.
    return ahead if is_next and _seen(ahead, seat) == seen else None


def _seen(game: Game, seat: int) -> object:
    """Where unseen cards lie is left out, since a secret pick moves one."""

    def visible(entity: Entity) -> object:
        piles = {name: [visible(it) for it in pile if it] for name, pile in entity.piles.items()}
        return entity.handle, entity.name, entity.tags, entity.fields, piles

    view = game.view(seat)
    return view.turn, [visible(it) for it in (view.game, *view.players)]


def after_move(plan: Plan, edition: Edition, before: Game, after: Game, text: str) -> Plan:
    """An early answer is spent when it is taken, and none outlasts its question."""
    if after.over or edition.prompt(after) != edition.prompt(before):
        return plan.without_early()
    early = plan.seats[before.player].early
    if not early:
        return plan
    return plan.with_early(before.player, early[1:] if early[0] == text else ())
