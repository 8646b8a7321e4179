"""Effects that modifiers lend. Each has an ending, which every refresh must renew."""

from cardwright.kernel.core import Entity
from cardwright.kernel.effects import expire
from cardwright.kernel.layout import (
    captured,
    first_in_hook,
    first_record,
    next_in_hook,
    next_on_host,
    record_giver,
    record_host,
    record_rule,
    record_stamp,
)
from cardwright.kernel.linked import LOAN_HOOK, rule_hook


def open_loan(ending: int, effect: int) -> None:
    """An ending holds whether it has been renewed in this refresh, and which effect it is for."""
    if ending:
        captured[ending] = 1
        captured[ending + 1] = effect


def renew_loan(effect: int, borrower: Entity, lender: Entity) -> bool:
    record = first_record[borrower]
    while record:
        if (
            rule_hook[record_rule[record]] == LOAN_HOOK
            and record_giver[record] == lender
            and captured[record + 1] == effect
            and not captured[record]
        ):
            captured[record] = 1
            return True
        record = next_on_host[record]
    return False


def end_lapsed_loans() -> None:
    record = first_in_hook[LOAN_HOOK]
    while record:
        following = next_in_hook[record]
        if captured[record]:
            captured[record] = 0
        else:
            expire(record_host[record], record_stamp[record])
        record = following
