"""How a search's aim, its scores and its settings are put in words."""

from dataclasses import dataclass

from analysis.estimates import Mean
from analysis.rounding import Rounded, rounded, rounded_verdict
from analysis.verdicts import Verdict
from pipeline.cells import Cell, Job
from pipeline.config.request import Request
from pipeline.config.space import DUELLIST, PLACEMENT, STRATEGY, Point, Space
from pipeline.output.wording import ABOUT_SHOTS, TOO_CLOSE
from pipeline.studies.tuning.scoring import Scored, seeks_hardest
from pipeline.support.messages import listed
from pipeline.support.spelling import show

_ABOUT = {
    STRATEGY: ABOUT_SHOTS,
    PLACEMENT: "A placement hides a Battleship fleet. The more shots it takes to sink that, the better for the hider.",
    DUELLIST: "Two players fire at each other's Battleship fleets, and the first to sink every ship wins the duel.",
}


@dataclass(frozen=True)
class Aim:
    request: Request
    space: Space

    @property
    def is_share(self) -> bool:
        return self.space.side == DUELLIST

    @property
    def about(self) -> str:
        return f"{_ABOUT[self.space.side]} A search tried many settings of one player, to find the best."

    @property
    def axis(self) -> str:
        if self.is_share:
            return "Share of duels won"
        return "Mean shots" + (" on its hardest layout" if seeks_hardest(self.request, self.space) else "")

    def setting(self, key: str) -> str:
        return key.removeprefix(f"{self.space.side}.")

    def settings(self, point: Point) -> str:
        return listed(f"{self.setting(key)} {show(value)}" for key, value in point.items())

    def player(self, job: Job) -> str:
        cell = job.sides[0]
        return f"the {cell.placement.name} placement" if self.space.side == PLACEMENT else cell.strategy.name

    def against(self, scored: Scored) -> str:
        """Returns a phrase such as "against the random placement"."""
        if seeks_hardest(self.request, self.space) and len(scored.jobs) == 1:
            return "on the hardest layout that was found for it"
        names = list(dict.fromkeys(map(self._opponent, scored.jobs)))
        opponents = listed(names, most=4)
        if self.space.side == STRATEGY:
            opponents = f"the {opponents} placement{'s' if len(names) > 1 else ''}"
        if len(scored.jobs) == 1:
            return f"against {opponents}"
        how = "in the worst of" if self.request.settings.aim == "worst" else "on average over"
        return f"{how} {len(scored.jobs):,} cases, against {opponents}"

    def _opponent(self, job: Job) -> str:
        if isinstance(job, Cell):
            return job.placement.name if self.space.side == STRATEGY else job.strategy.name
        return job.b.strategy.name

    def rounded(self, score: Mean) -> Rounded:
        low, high = score.interval
        if self.is_share:
            return rounded(score.mean, max(low, 0.0), min(high, 1.0), is_share=True)
        return rounded(score.mean, low, high)

    def briefly(self, score: Mean) -> str:
        return f"{self.rounded(score).value} {'of duels won' if self.is_share else 'shots'}"

    def result(self, score: Mean) -> str:
        """Returns what the player does, as in "takes 44.81 shots on average (95% interval 44.79 to 44.83)"."""
        found = self.rounded(score)
        if self.is_share:
            return f"wins {found.value} of its duels{found.in_brackets}"
        verb = "takes" if self.space.side == STRATEGY else "holds out for"
        return f"{verb} {found.value} shots on average{found.in_brackets}"

    def amount(self, verdict: Verdict) -> str:
        """Returns a difference between two scores, with its unit."""
        found = rounded_verdict(verdict, is_share=self.is_share)
        return f"{found.value} {'of the duels' if self.is_share else 'shots'}{found.in_brackets}"

    def on_defaults(self, loss: Verdict) -> str:
        """`loss` is how much worse the default settings do than the winner."""
        if not loss.is_judged:
            return "There is too little to judge between these settings and the defaults."
        if loss.sign > 0:
            return f"That is better than the default settings by {self.amount(loss)}."
        if loss.sign < 0:
            return f"The default settings do better, by {self.amount(loss.turned())}."
        return f"These settings and the defaults are {TOO_CLOSE}."
