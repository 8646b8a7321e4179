"""The words for a job's moves and endings."""

from collections import Counter
from functools import cached_property
from pathlib import Path

from cardwright.compiler.manifest import CardEntry
from cardwright.kernel.lab import codes
from cardwright.lab import wording
from cardwright.lab.jobs import Job
from cardwright.language.titles import folded


class Names:
    def __init__(self, job: Job) -> None:
        self.legend = job.variant.legend
        self._rules = job.rules
        self.verbs = [*self.legend.words, *(_choosing(it) for it in self.legend.prompts)]
        cards = job.rules._manifest.cards
        self.kinds = len(cards)
        titles = Counter(it.title for it in cards)
        self.subjects = [*(_told_apart(it, titles) for it in cards), *self.legend.labels]

    @property
    def length_unit(self) -> str:
        return "turns" if self.legend.has_turns else "decisions"

    def move(self, move: int) -> str:
        if move == codes.NO_MOVE:
            return "a choice"
        subject, verb = divmod(move, len(self.verbs))
        if subject in self.legend.not_cards:
            return self.verbs[verb]
        return wording.move(self.verbs[verb], self.subjects[subject])

    def place(self, ending: int) -> str:
        if ending <= codes.ENDED_BY_ITSELF:
            return "limit" if ending == codes.ENDED_BY_LIMIT else "end of the rules"
        site = self.legend.endings[ending - 1]
        return f"{Path(site.file).name}:{site.line}"

    def rule(self, ending: int) -> str:
        """An `end game` line, after the line that it stands under."""
        if ending == codes.ENDED_BY_LIMIT:
            return "passed one of the engine's limits"
        if ending == codes.ENDED_BY_ITSELF:
            return "`on start` came to its end"
        site = self.legend.endings[ending - 1]
        above = reversed(self._lines.get(site.file, [])[: site.line - 1])
        lines = (it for it in above if it.strip() and not it.lstrip().startswith("#"))
        header = next((it for it in lines if _indent(it) < _indent(site.text)), "")
        return f"{header.strip()}: {site.text.strip()}".removeprefix(": ")

    @cached_property
    def _lines(self) -> dict[str, list[str]]:
        files = {it.file for it in self.legend.endings}
        return {it.name: it.lines() for it in self._rules._bundle.sources if it.name in files}


def _told_apart(card: CardEntry, titles: Counter[str]) -> str:
    """A token may have the title of the card that makes it."""
    is_namesake = titles[card.title] > 1 and folded(card.title) != folded(card.name)
    return f"{card.title} ({card.name})" if is_namesake else card.title


def _choosing(prompt: str) -> str:
    return f"choose ({prompt})" if prompt else "choose"


def _indent(line: str) -> int:
    return len(line.expandtabs()) - len(line.expandtabs().lstrip())
