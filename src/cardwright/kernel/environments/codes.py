"""Numbers that the environments' kernel shares with their host."""

# The actions that every game has. Labels, cards, slots and verbs are numbered after them.
SAY_DONE = 0
SAY_NO_TARGET = 1
SAY_UNSEEN = 2
SAY_MINUS = 3
FIRST_DIGIT = 4
FIRST_NUMBER = 14
#: Numbers below this are one action. Others are spelt digit by digit.
SMALL_NUMBERS = 20
FIRST_LABEL = FIRST_NUMBER + SMALL_NUMBERS
#: A sign and ten digits; or a verb, a card, a target and the digits that tell equals apart.
LONGEST_SPELLING = 12

#: What an action leads to: 0 if it is illegal, an option's index plus 1, or this.
MORE_STEPS = -1

# In place of a card in an observation. The catalogue's are numbered after them.
NO_CARD = 0
UNSEEN_CARD = 1
FIRST_CARD = 2

# Slots are numbered from 1: the game, the players from the observer on, then the strays.
GAME_SLOT = 1
FIRST_PLAYER_SLOT = 2
SLOT_LIMIT = 4096

# The first features of every observation.
SEEN_SEAT = 0
SEEN_TURN = 1
SEEN_ACTIVE = 2
SEEN_OVER = 3
SEEN_DECIDER = 4
SEEN_PROMPT = 5
SEEN_SORT = 6
SEEN_OPTIONS = 7
SEEN_LOWEST = 8
SEEN_HIGHEST = 9
SEEN_STEPS = 10
SEEN_LAST_STEP = 11
SEEN_VERB = 12
SEEN_CARD = 13
SEEN_SLOT = 14
SEEN_SIGN = 15
SEEN_DIGITS = 16

# What a decision asks for.
ASKS_ACTION = 1
ASKS_CARD = 2
ASKS_NUMBER = 3
ASKS_LABEL = 4

#: A card's row has room for at least this many named effects.
FEWEST_EFFECTS_SHOWN = 3
#: The event; a card and a slot for its subject, source and target; its amount; whether cancelled.
RECENT_FEATURES = 9
HISTORY_LIMIT = 256

# How a game in a batch ended.
TERMINATED = 1
TRUNCATED = 2
FAILED = 3
#: Games in a row that may be over before the learner has anything to decide.
DEAL_LIMIT = 1000

#: For `transfer_state`.
MEASURING = 2
#: With a game's seed, this gives that of its built-in bots.
OPPONENT_SALT = 0x6F70706F

#: In place of the learner's seat.
SELF_PLAY = -1
SEATS_IN_TURN = -2
