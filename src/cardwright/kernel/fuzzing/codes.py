"""Numbers that the hunt shares with its host."""

#: After so many decisions a game's leanings are dropped, so that none can pass for a stall.
LEANING_LIMIT = 1_000

# The edits that can be made to a position.
EDIT_MAKE = 0
EDIT_MOVE = 1
EDIT_MOVE_TOP = 2
EDIT_FIELD = 3
EDIT_TAG = 4
EDIT_EFFECT = 5
EDIT_TURN = 6

#: The words that describe an option in any game.
MOVE_WORDS = 6
