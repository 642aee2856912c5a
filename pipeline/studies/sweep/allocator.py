"""Sends games to the cells that need them. `games`, `precision`, `until` and `narrow` all play through it."""

from collections.abc import Callable, Mapping

from analysis.histogram import Histogram
from analysis.results import Result
from pipeline.cells import Cell, Job, in_whole_series
from pipeline.config.keys.settings import MAX_GAMES
from pipeline.errors import BadInput
from pipeline.run.adjusting import results_of
from pipeline.run.session import Session

Question = Callable[[Mapping[Cell, Result]], Mapping[Cell, int]]
"""Takes the results so far, and returns how many games some of the cells should have next."""


class Allocator:
    """A round's games follow from the rounds before it alone, so nothing depends on what the store already held."""

    def __init__(
        self, session: Session, label: Callable[[Job], str], cap: int = MAX_GAMES, *, may_stop_short: bool = False
    ) -> None:
        """No cell plays more than `cap` games, unless it takes that to finish a series.

        Unless the study can deal with games that `may_stop_short`, one that does is refused. Its mean would be false.
        """
        self._may_stop_short = may_stop_short
        self.session, self.label, self.cap = session, label, cap
        self.histograms: dict[Cell, Histogram] = {}
        self.results: dict[Cell, Result] = {}

    def play(self, games: Mapping[Cell, int]) -> bool:
        """Brings each of these cells up to so many games. Returns whether any had fewer."""
        wanted = {cell: in_whole_series(cell, min(count, self.cap)) for cell, count in games.items()}
        more = {cell: count for cell, count in wanted.items() if cell not in self.results or count > self.games(cell)}
        if more:
            self.session.fill(more, self.label)
            for cell in (cell for cell in more if cell.rules.may_stop_short and not self._may_stop_short):
                if self.session.mean_of(cell, more[cell], "finished").mean < 1:
                    raise BadInput(
                        f"Some games of {self.label(cell)} ran out of shots, so there is no mean to go by. Raise "
                        "rules.shot_limit, or use `sweep` with `games` alone, which reports the ships that were sunk."
                    )
            self.histograms |= (played := self.session.histograms(more))
            self.results |= results_of(self.session, played)
        return bool(more)

    def games(self, cell: Cell) -> int:
        return self.results[cell].games

    def ask(self, *questions: Question) -> bool:
        """Plays one round for these questions. Returns whether there was anything to play."""
        wanted: dict[Cell, int] = {}
        for question in questions:
            for cell, games in question(self.results).items():
                if games > self.games(cell):
                    wanted[cell] = max(games, wanted.get(cell, 0))
        if wanted and self.session.settings.paired:  # Only games that all cells have played can be paired.
            wanted = dict.fromkeys(self.results, max(wanted.values()))
        return self.play(wanted)
