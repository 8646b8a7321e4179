"""Numbers that the kernel shares with the compiler and with hosts."""

INTERFACE_VERSION = 1

#: Work between two decisions. A turn of a loop or a verb costs 1; an event or reaction costs more,
#: so that the log of one decision has a bounded size.
STEP_LIMIT = 1_000_000
EVENT_STEPS = 20
#: Verbs, events and rules inside one another. Each level takes a few frames of the native stack.
NESTING_LIMIT = 500
#: Without it, rules that never end the game would hang a batch.
DECISION_LIMIT = 100_000
OPTION_LIMIT = 20_000
#: Events and reactions that are under way or held back.
PENDING_LIMIT = 8_000
DECK_LIMIT = 2_000
#: Names and forced results in one play.
PIN_LIMIT = 1_000

# Why a call was abandoned.
TOO_MANY_STEPS = 1
TOO_DEEP = 2
TOO_MANY_DECISIONS = 3
TOO_MANY_OPTIONS = 4
TOO_MUCH_PENDING = 5
TOO_MANY_ENTITIES = 6
TOO_MANY_EFFECTS = 7
TOO_MANY_HOLDERS = 8
INSIDE_ITSELF = 9
FORCED_RESULT_IMPOSSIBLE = 10

#: The size of an option, as a host reads it.
OPTION_WORDS = 6

# An option is an ability's number, or one of these.
PICK_CARD = -1
PICK_UNSEEN = -2
PICK_BLIND = -3
PICK_NUMBER = -4
PICK_LABEL = -5
PICK_NOTHING = -6

# Refusals that need no `require`. The rules' own reasons are numbered after them.
NOT_AN_OPTION = 1
NOT_YOUR_DECISION = 2
NOT_GRANTED = 3
CANNOT_AFFORD = 4
NO_TARGET = 5
BAD_TARGET = 6
GAME_OVER = 7

# Entries that every log can hold. The rules' own events are numbered after them.
TRIGGERED = 0
RESOLVED = 1
ACTED = 2

#: In place of an event's number: an entry that holds what has changed in one seat's view.
CHANGED = -1

#: The level of logging at which changes are logged too.
LOG_CHANGES = 2
#: The words of views that one decision may compare, and that it may log, change by change.
COMPARING_LIMIT = 30_000_000
CHANGE_LIMIT = 500_000

# Where an entity can be, besides the piles of the rules.
GONE = 0
LOOSE = 1

# Lists of effect records that every game has.
UNLISTED = 0
STORED_STATS = 1
THIS_TURN = 2

# What a refresh may depend on. The other bits stand for piles, fields, tags and searches.
MODIFIERS_CHANGED = 1
ANYTHING_CHANGED = 2
POOL_BOUND_CHANGED = 4

# Entry points that can be paused.
GAME_ENTRY = 0
IMPOSED_ENTRY = 1
TUNED_ENTRY = 2

# How a paused `choose` treats what its chooser has not seen, and what a sample does with it.
BLINDLY = 1
OF_SECRET_KINDS = 2
ASK_AGAIN = -1

# Who answers decisions without a pause.
AT_RANDOM = 1
IN_THOUGHT = 2

# The sorts of bot. The rules' own strategies are numbered after them.
NO_BOT = 0
RANDOM_BOT = 1
GREEDY_BOT = 2
SEARCH_BOT = 3
FIRST_STRATEGY = 4
#: Samples in one thought. The values that a search adds up then fit a word.
ITERATION_LIMIT = 1_000_000
#: A win is worth this, and a loss 0.
WIN = 2048

EVERY_SEAT = -1
UNANSWERED = -1
#: A position in a pile.
AT_THE_END = 0x7FFFFFFF

# In place of a kind's number, in what a host reads.
NOBODY = -1
UNSEEN = -2
