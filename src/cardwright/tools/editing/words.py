"""The language's own words, by where they stand. A test holds them to the reader."""

DECLARATIONS = """
    ability allegiance archetype counter damage deck define effect event game guess invariant layer
    layers layout link moment option override pile pool rate reactions refresh relation score
    sheet stat strategy stream symbol tags template turn use verb wording
""".split()

PLAY_HEADINGS = "catalog play setup".split()

STATEMENTS = """
    act announce as cancel choose conceal deal draw else end expire for gain give if let lose make
    mark may move raise recast refresh remove repeat reset resolve result reveal set shuffle stop
    strip together unmark while
""".split()

#: These start a line under a declaration.
MEMBERS = """
    after art base before capacity column cost decks encoding flavour full grants has heading lend
    listeners modify name named on option players pools prefer reactions require rows tags target
    text
""".split()

STEPS = "answer clear deck expect force players save seed start try tune turn".split()

#: What every body can refer to.
VALUES = "active catalogue event game holder it no none players self source target turn yes".split()

#: These stand inside a line.
CONNECTIVES = """
    a ability actions after all and announce announced any anything anywhere archetype are as asking
    at be before between blindly bottom by can card choice chosen codes contains copy count decision
    descending done drawn each else empty enemy every exactly except first follows for forever
    format friendly from gives goes grants has having hidden highest if in innate into invariants is
    larger last live log lost lowest manually max min mod not number of on once one only option
    optionally or order other per picks played plus private raises random refused remaining
    repeating rule sees shared silent smaller sorted sourceless starting tab tabs takes targets then
    there this times to top total turns unchecked until up using wait when where while whole with
    without won
""".split()
