"""The games that passed a limit, over the many jobs of one run."""

from dataclasses import dataclass, field

from cardwright.bots.results import FAILURES_KEPT, Failure
from cardwright.lab.jobs import Job
from cardwright.lab.outcomes import Outcomes
from cardwright.lab.runner import Runner


@dataclass
class Failures:
    count: int = 0
    #: The first few, each with the job that can play it again.
    kept: list[tuple[Job, Failure]] = field(default_factory=list)

    def play(self, runner: Runner, games: range, *jobs: Job) -> list[Outcomes]:
        played = runner.outcomes_of([(job, games) for job in jobs])
        for job, outcomes in zip(jobs, played, strict=True):
            self.add(job, outcomes)
        return played

    def add(self, job: Job, outcomes: Outcomes) -> None:
        self.count += int(outcomes.failed.sum())
        self.kept += [(job, it) for it in outcomes.failures][: FAILURES_KEPT - len(self.kept)]
