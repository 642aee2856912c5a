"""The table of payoffs, which grows as layouts are found and strategies are added."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from analysis.estimates import Mean
from analysis.mixing import Solution, in_thousandths, solve_table
from pipeline.cells import Cell, Job
from pipeline.config.grid import later_seed
from pipeline.config.request import Request
from pipeline.config.variants import part_of, variants_of
from pipeline.parts import Part
from pipeline.run.session import Session
from pipeline.studies.sweep.allocator import Allocator
from pipeline.support.spelling import show

MIX = "the mix"


@dataclass(frozen=True)
class Member:
    name: str
    """What the report calls it."""
    text: str
    """What `strategy.of` calls it."""
    part: Part


class Payoffs:
    """Each strategy plays every layout. All of it is ordinary cells against `hardest`, which the store keeps."""

    def __init__(self, request: Request, session: Session, like: Cell, members: Sequence[Member]) -> None:
        """`like` is a cell with the rules, the seed and the placement `hardest`."""
        self.members, self.layouts = list(members), list[str]()
        self._request, self._like, self._labels = request, like, dict[Job, str]()
        self._played, self._searches = Allocator(session, self._labels.__getitem__), 0

    def mix(self, shares: Sequence[float]) -> Member:
        (variant,) = variants_of(self._request.catalogue, "strategy", {"strategy": ["mix"], "strategy.of": [[]]})
        empty = part_of("strategy", variant, self._like.rules, self._request.settings)
        return Member(MIX, "mix", empty.mixing([each.part for each in self.members], shares))

    def search(self, shooters: Sequence[Member]) -> list[str]:
        """Makes one search against each of these, and returns the layouts that it finds."""
        cells = [self._searching(each, restarts=1) for each in shooters]
        self._played.play(dict.fromkeys(cells, 1))  # Only the layout is wanted.
        return [self._played.session.decisions(cell)[0]["layout"] for cell in cells]

    def add(self, layouts: Sequence[str]) -> None:
        self.layouts = list(dict.fromkeys([*self.layouts, *layouts]))

    def means(self) -> list[list[Mean]]:
        """Plays what is missing, and returns a row for each strategy, with a mean for each layout."""
        cells = [[self._cell(each, self._like.seed, layout=layout) for layout in self.layouts] for each in self.members]
        self._played.play({cell: self._request.settings.games for row in cells for cell in row})
        return [[self._played.results[cell].estimate for cell in row] for row in cells]

    def solved(self) -> Solution:
        """Returns each side's best mix, with the shooter's shares rounded as they will be played."""
        solution = solve_table(as_array(self.means()))
        return solution._replace(shooter=in_thousandths(solution.shooter))

    def check(self, mix: Member, known: str, games: int) -> list[tuple[str, Mean]]:
        """Returns two layouts with the mix's means on fresh games: one from a whole new search, and a known one."""
        fresh = self._searching(mix, restarts=self._like.placement.options["restarts"])
        cells = [fresh, self._cell(mix, fresh.seed, layout=known)]
        self._played.play(dict.fromkeys(cells, games))
        layouts = [self._played.session.decisions(fresh)[0]["layout"], known]
        return [(layout, self._played.results[cell].estimate) for layout, cell in zip(layouts, cells, strict=True)]

    def _searching(self, shooter: Member, restarts: int) -> Cell:
        """Each search has a seed of its own."""
        self._searches += 1
        seed = later_seed(self._like.seed, self._searches)
        return self._cell(shooter, seed, restarts=restarts, effort=self._request.settings.effort)

    def _cell(self, shooter: Member, seed: int, **search: object) -> Cell:
        keys = {"strategy": shooter.name, "placement": self._like.placement.name}
        keys |= {f"placement.{key}": show(value) for key, value in search.items()} | {"seed": show(seed)}
        placement = self._like.placement.with_options(search)
        cell = replace(self._like, strategy=shooter.part, placement=placement, seed=seed, keys=keys)
        self._labels[cell] = " ".join(f"{key}={value}" for key, value in keys.items())
        return cell


def as_array(means: Sequence[Sequence[Mean]]) -> np.ndarray:
    return np.array([[each.mean for each in row] for row in means])
