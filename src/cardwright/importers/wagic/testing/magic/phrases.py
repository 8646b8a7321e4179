"""All that the adapter reads of the pack, tells it, and knows of its questions."""

from cardwright.importers.wagic.testing.bench import Order, Query

SETTINGS = {
    "passing": "manual",
    "priority_in_every_step": "on",
    "empty_library_loses": "off",
    "legend_rule": "keep_one",
    "redirecting": "off",
}
PAYS_BY_ITSELF = "automatic_paying"

#: Each symbol, with the field that holds its mana.
POOL = {
    "C": "ColorlessMana",
    "W": "WhiteMana",
    "U": "BlueMana",
    "B": "BlackMana",
    "R": "RedMana",
    "G": "GreenMana",
}
MANA = {symbol: Query(f"player.{field}") for symbol, field in POOL.items()}
SET_MANA = {symbol: Order(f"set player.{field} to number_given") for symbol, field in POOL.items()}
YIELDS = {f"{{{it}}}": Query(f"yield of card within {{{it}}}") for it in "WUBRG"}

# Setting up
INSTALL = Order("give WagicInterface to game")
MAKE_PERMANENT = Order("""
make made_card printed_card in player.Hand
set card to made_card
put made_card onto the battlefield under player
""")
RESOLVE_ENTERING = Order("""
for each entry in Waiting where it.Source == card
  stack the trigger entry
  if Stack
    resolve the top of the stack
""")
CURE_SICKNESS = Order("unmark Sick on players.Battlefield")
KEEP_SICKNESS = Order("mark Sick on active.Battlefield")

PHASED_OUT = Query("player.PhasedOut")

# Turns and priority
STEP = Query("Step")
ACTIVE = Query("active")
DEFENDER = Query("defender")
STACK = Query("Stack")
IS_CLOSING = Query("Passes + 1 == count of players and no Stack")
IS_RESOLVING = Query("Passes + 1 == count of players and Stack")
PASSES = Query("Passes")
LEAVE_MAIN_PHASE = Order("if main_phase\n  set Step to combat_begins")
IS_DECLARING = Query("TestIsDeclaring > 0")
IS_ACTING = Query("TestIsActing > 0")
SOURCE = Query("card.Source")
DROP_TRIGGER = Order("if card in Stack and card is Ability\n  remove card")
FINISH_SPELL = Order("if last of Stack is Spell\n  finish resolving (last of Stack)")
LOSERS = Query("beaten in players")

# Upkeep costs
POSTPONED = Query("TestPostponed")
POSTPONE = Order("move last of Stack to TestPostponed")
TAKE_UP = Order("move card to Stack")
FLOOD_POOLS = Order("for each seated in players\n  add 99 of {W}{U}{B}{R}{G} for seated")

# Paying in mid-effect
IS_UNTAPPED_SOURCE = Query("card is mana_source and card is tappable and card.holder == player")
TAP_SOURCE = Order(
    "tap card for the mana (if card is TapsForColorless then {1} else first of yields of card)"
)

# Combat
ATTACKERS = Query("Attacking Creature")
MAY_ATTACK = Query("card in active.Battlefield and (card is able_to_attack or card is Attacking)")
TOGGLE_ATTACKER = Order("""
if card is Attacking
  unmark Attacking on card
else
  mark Attacking on card
refresh
""")
FORGET_ATTACKERS = Order("unmark Attacking on players.Battlefield")
BLOCKED_BY_IT = Query("if card is Blocking then card.Foe else none")
OPEN_BLOCKS = Order("remove card from combat\nset DeclaringBlocks to 1")
CLOSE_BLOCKS = Order("set DeclaringBlocks to 0")
BLOCKERS = Query("(blockers of card) sorted by Rank")
ORDER_BLOCKERS = Order("order the blockers of card")
NEEDS_ORDERING = Query("Attacking Creature where count of (blockers of it) > 1")
WILL_DIVIDE_DAMAGE = Query("dividing_its_damage Permanent")
WILL_DEAL_DAMAGE = Query("about_to_hit Permanent")
STRUCK_FIRST = Query("FirstStrikeRound > 0")

# Cleanup and Momir
IS_SURPLUS = Query("Step == cleanup and card in active.Hand and active.Hand > active.HandSize")
DISCARD = Order("discard card")
MAY_SUMMON = Query(
    "card in active.Hand and main_phase and no Stack and active.mana >= printed_card.Cost"
)
SUMMON = Order("""
discard card
gain active.Owed printed_card.Cost
settle the bill of active
create printed_card for active
check the state
""")

# Prompts
TARGET = "Which target?"
WHAT_IS_X = "What is X?"
PAID_IF_POSSIBLE = ("Pay its kicker?", "Pay to attack?")
UPKEEP_COST = "Pay its upkeep?"
WHICH_ATTACK = "Which creatures attack?"
WHOM_TO_ATTACK = "Whom does it attack?"
WHICH_BLOCK = "Which creatures block?"
BLOCKER_ORDER = "In which order are its blockers dealt damage?"
HAND_SIZE = "Discard down to your hand size."
#: Wagic takes the first entry of these menus, whichever is asked for.
FIRST_ENTRY_ONLY = ("Pay", "Which color?", "Which creature type?")
LEGEND = "Which one stays?"

PHRASES = [
    *(it for it in globals().values() if isinstance(it, Query | Order)),
    *MANA.values(),
    *YIELDS.values(),
    *SET_MANA.values(),
]
