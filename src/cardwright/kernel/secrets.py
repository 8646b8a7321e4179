"""Names whose values not every seat knows. `lowering/secrets.py` says which those are."""

from cardwright.kernel.codes import PENDING_LIMIT, TOO_MUCH_PENDING
from cardwright.kernel.layout import (
    SECRET,
    Game,
    Run,
    secret_is_entity,
    secret_knowers,
    secret_lost,
    secret_value,
)
from cardwright.kernel.limits import fail


def keep_secret(value: int, is_entity: int, knowers: int) -> int:
    secret = Game.secret_top
    if secret == PENDING_LIMIT * SECRET:
        fail(TOO_MUCH_PENDING, Run.statement)
    Game.secret_top = secret + SECRET
    secret_is_entity[secret] = is_entity
    secret_knowers[secret] = knowers
    set_secret(secret, value)
    return secret


def set_secret(secret: int, value: int) -> None:
    secret_value[secret] = value
    secret_lost[secret] = 0


def lose_secrets(seat: int) -> None:
    for secret in range(0, Game.secret_top, SECRET):
        if not secret_knowers[secret] >> seat & 1:
            secret_value[secret] = 0
            secret_lost[secret] = 1
