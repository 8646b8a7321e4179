"""The short cuts in listing actions must not change which are listed."""

import pytest
from support import write

import cardwright

#: `crowded` passes the limit on steps, so only a guard lets the game go on.
GUARDED = """\
pile Hand grants
pile Heap
counter Size
archetype Thing
define row = count of holder.Heap where Size == 0
define square = count of holder.Heap where row > 0
define crowded = any holder.Heap where square == 0
ability Pass
ability Sift while in Hand
{lines}
ability Sort while in Hand
  require self.Size > 0
  require crowded
archetype Sieve
  grants Sift
archetype Comb
  grants Sort
archetype Seat
  grants Pass
game
  players 1 from Seat
  on start
    as first of players
      make 101 Thing in Heap
      make Sieve in Hand
      make Comb in Hand
      act by holder
"""


@pytest.mark.parametrize(
    "lines",
    [
        "  require self.Size > 1\n  require crowded",
        "  target one players\n  require target.Size > 0 and any holder.Heap where square == 0",
    ],
)
def test_nothing_costly_is_asked_ahead_of_its_guard(lines, tmp_path):
    rules = cardwright.load(write(tmp_path, "rules.ledger", GUARDED.format(lines=lines)))
    assert [str(it) for it in rules.new_game().options()] == ["pass"]


def test_moments_32_apart_keep_their_own_targets_and_requirements(tmp_path):
    moments = "".join(f"moment m{n}\n" for n in range(40))
    text = f"""\
pile Hand grants
{moments}ability Early while in Hand
  target for m3
ability Late while in Hand
  target for m35
archetype Aiming
  grants Early
  grants Late
  on m35
    target one players
archetype Refusing
  grants Early
  grants Late
  on m35
    require no
game
  players 1
  on start
    as first of players
      make Aiming in Hand
      make Refusing in Hand
      act by holder
"""
    expected = ["early Aiming#3", "late Aiming#3 at Player#2", "early Refusing#4"]
    options = cardwright.load(write(tmp_path, "rules.ledger", text)).new_game().options()
    assert [str(it) for it in options] == expected
