"""Shorthands and set phrases of Wagic's scripts, rewritten as plainer scripts."""

import re

from cardwright.importers.wagic.terms import BASIC_LANDS, PLAYER_FLAGS

_LANDS = [land.lower() for land in BASIC_LANDS]
_ONLY_ONCE = "@combat(blocking,blocked,turnlimited) source(this)"

#: Flags that stand for a script line, with the field that it belongs in.
FLAG_SCRIPTS = {
    "affinityartifacts": ("anyzone", "foreach(artifact|mybattlefield) altercost(colorless,-1)"),
    **{
        f"affinity{land.removesuffix('s')}s": (
            "anyzone",
            f"foreach({land}|mybattlefield) altercost(colorless,-1)",
        )
        for land in _LANDS
    },
    **{
        f"{land}home": (
            "auto",
            f"aslongas({land}|opponentbattlefield) cantattack <1"
            f" && aslongas({land}|mybattlefield) sacrifice while <1",
        )
        for land in _LANDS
    },
    **{
        flag: ("auto", f"aslongas({selector}|opponentbattlefield) unblockable")
        for flag, selector in {
            "legendarylandwalk": "land[legendary]",
            "nonbasiclandwalk": "land[-basic]",
            "desertlandwalk": "desert",
            "desertwalk": "desert",
            "snowlandwalk": "land[snow]",
            **{f"snow{land}landwalk": f"{land}[snow]" for land in _LANDS},
        }.items()
    },
    **{flag: ("auto", flag) for flag in PLAYER_FLAGS},
    "poisontwotoxic": ("auto", "@damaged(player) from(this):all(trigger[to]) alterpoison:2"),
    "protection from(enchantment)": ("auto", "protection from(enchantment)"),
}

_NEXT_END = r"newability\[phaseaction\[endofturn[^\]]*\] moveto\(ownerbattlefield\)\]"
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        # Control until the end of the turn is spelt as a move there and a later move back.
        (
            rf"transforms\(\(,newability\[moveto\(opponentbattlefield\)\],{_NEXT_END}",
            "transforms((,newability[steal]",
        ),
        (r"^if rebound then transforms.*castcard\(restricted\)\]\)\)$", "rebound"),
        (r"^if casted\(this\) then cascade:plibrarycount$", "cascade"),
        # It always comes with `flanking`, which here has its effect too.
        (r"^[^@:&]*\bflanker$|&& flanker\b", ""),
        (r"^restriction\{discarded\} pay\((\S*)\) .*castcard\(normal\)\?.*", r"madness \1"),
        (r"(?:nota)?target\(proliferation\) ", ""),
        (r"\b(tap|untap|sacrifice|bury|destroy|regenerate)\((mytgt|this)\)", r"\1 all(\2)"),
        (r"^(aslongas.*) != 0$", r"\1"),
        (r"^transforms \(\(|(?<= )transforms \(\(", "transforms(("),
        (r"affinity\(([^)]*)\) reduce\(\{(\d)\}\)", r"foreach(\1) altercost(colorless,-\2)"),
        (
            r"produceextra:selectmana",
            "@tappedformana(this):chooseacolor add{chosencolor} chooseend",
        ),
        (r"produceextra:((?:\{\w\})+)", r"@tappedformana(this):add\1"),
        (r"^countershroud\(-1/-1\)(\S+)$", r"lord(\1) unblightable"),
        (r"bushido\(([^)]*)\)", rf"{_ONLY_ONCE}:\1 ueot"),
        (
            r"\brampage\((-?\d+/-?\d+),(\d+)\)",
            r"@combat(blocked,turnlimited) source(this):thisforeach(variable{blockers}>\2) \1 ueot",
        ),
        (r"^bloodthirst:(\d+)$", r"if compare(odcount)~morethan~0 then counter(1/1,\1)"),
        (
            r"^vanishing:(\d+)$",
            r"all(this) counter(0/0,\1,time)\n@each my upkeep"
            r" restriction{compare(counter{0/0.1.time})~morethan~0}:all(this) counter(0/0,-1,time)"
            r" && if compare(counter{0/0.1.time})~lessthan~1 then all(this) sacrifice",
        ),
        (
            r"^fading:(\d+)$",
            r"all(this) counter(0/0,\1,fade)\n@each my upkeep:if compare(counter{0/0.1.fade})"
            r"~morethan~0 then all(this) counter(0/0,-1,fade) else all(this) sacrifice",
        ),
        # A bracket that opens nothing.
        (r"(?<= )[(\[](?=(?:moveto\(|phaseaction\[))", ""),
        # Spaces that some scripts leave out.
        (r"\b((?:lord|foreach|teach|aslongas|all)\([^()]*\))(?=[-+\d])", r"\1 "),
        (r"\b(may|tap|untap|sacrifice|choice) \(", r"\1  ("),
    )
]


def plain_lines(script: str) -> list[str]:
    for pattern, replacement in _REWRITES:
        script = pattern.sub(replacement, script)
    return [line.strip() for line in script.split("\n")]
