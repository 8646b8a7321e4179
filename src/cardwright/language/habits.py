"""Hints for what people bring from English, and from other languages."""

_COMMENT = "a comment starts with `#`"
_QUOTES = "text goes in double quotes, and `X.NAME` says whose something is"

#: For a character that the language has no use for.
CHARACTERS = {
    "&": "write `and`",
    "|": "write `or`",
    "!": "write `not`, or `!=` for unequal",
    "%": "write `mod` for a remainder; for a share, multiply and then divide",
    ";": "put each statement on a line of its own",
    "\u00d7": "write `*`",
    "\u2264": "write `<=`",
    "\u2265": "write `>=`",
    "\u2260": "write `!=`",
    **dict.fromkeys("{}", "indentation alone makes a block"),
    **dict.fromkeys("[]", "use round brackets; `first of GROUP` picks a member"),
    **dict.fromkeys("'\u2018\u2019`", _QUOTES),
}

#: For a word or sign that stands where it cannot.
UNEXPECTED = {
    ":": "leave out the `:`",
    "then": "leave out `then`, and indent what follows on a line of its own",
    "do": "leave out `do`, and indent what follows on a line of its own",
    "/": _COMMENT,
    "times": "leave out `times`",
}

_IN_PLACE_OF = {
    "yes": "true",
    "no": "false",
    "none": "null nil nobody nothing",
    "self": "this me",
    "holder": "you owner controller",
}
_LINE_STARTS = {
    "else if": "elif elseif elsif",
    "else": "otherwise",
    "if not": "unless",
    "after": "when whenever",
    "archetype": "card class",
    "use": "import include",
    "verb": "def function",
    "result": "return",
    "stop repeating": "break",
    "let": "var const",
    "for each": "foreach",
    "make": "create",
}


def _by_habit(table: dict[str, str]) -> dict[str, str]:
    return {word: f"write `{ours}`" for ours, words in table.items() for word in words.split()}


def for_value(word: str) -> str:
    return _by_habit(_IN_PLACE_OF).get(word.lower(), "")


def for_first_word(word: str) -> str:
    return _COMMENT if word == "/" else _by_habit(_LINE_STARTS).get(word.lower(), "")
