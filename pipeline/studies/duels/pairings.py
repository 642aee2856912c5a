"""The result of one pairing, and of a meeting: all the pairings of the same two players, whichever of them was `a`."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from analysis.estimates import HasError, Mean
from analysis.proportion import Share, share_interval, wilson
from analysis.verdicts import UNJUDGED, Verdict, judge
from pipeline.cells import Duel
from pipeline.config.grid import Grid
from pipeline.run import adversaries
from pipeline.run.session import Session
from pipeline.studies.sweep.layouts import by_layout
from pipeline.support.spelling import show


@dataclass(frozen=True)
class Pairing:
    duel: Duel
    a: str
    b: str
    table: str
    """What else is swept: the rules, the turns or the seed."""
    results: dict[str, Any]
    a_wins: Mean
    verdict: Verdict = UNJUDGED
    """On `a_wins`, once the meetings have been `judged`."""

    @classmethod
    def of(cls, session: Session, grid: Grid[Duel], job: Duel, games: int) -> "Pairing":
        others = [key for key in grid.swept if key.partition(".")[0] not in ("a", "b")]
        results = _tally(session, job, games)
        share = results["a_wins"]
        wins: HasError = Mean(share, math.sqrt(share * (1 - share) / games), math.inf)
        wins = wins if job.units.are_games else session.by_units(job, games, job.units, "a_wins")
        a_wins = Mean(share, wins.se, wins.degrees_of_freedom)
        return cls(job, _player(grid, job, "a"), _player(grid, job, "b"), grid.label(job, others), results, a_wins)

    def turned(self) -> "Pairing":
        """Returns it as b sees it. Only what a meeting needs is turned."""
        ends = {
            "a_wins": "a_wins",
            "low": "high",
            "high": "low",
            "layouts_low": "layouts_high",
            "layouts_high": "layouts_low",
        }
        results = self.results | {
            name: 1 - self.results[other] for name, other in ends.items() if other in self.results
        }
        wins = self.a_wins._replace(mean=1 - self.a_wins.mean)
        return Pairing(self.duel, self.b, self.a, self.table, results, wins, self.verdict.turned())

    def winner_first(self) -> "Pairing":
        return self.turned() if self.a_wins.mean < 0.5 else self

    @property
    def name(self) -> str:
        return f"{self.a} against {self.b}" + (f" ({self.table})" if self.table else "")

    @property
    def circumstances(self) -> str:
        """A phrase, with a space before it, for whatever its result holds for alone."""
        phrases = [f"with {self.table}"] if self.table else []
        if self.duel.salvo and "salvo=" not in self.table:
            phrases.append("under Salvo")
        if any(side.placement.layout_names for side in self.duel.sides):
            phrases.append("on these layouts")
        phrases += dict.fromkeys(f"on one {study}" for study in map(adversaries.single_study, self.duel.sides) if study)
        return "".join(f" {phrase}" for phrase in phrases)


def meetings(pairings: Iterable[Pairing]) -> list[Pairing]:
    """Lists the meetings in the order, and from the side, in which each first comes."""
    found: dict[tuple[str, frozenset[str]], list[Pairing]] = {}
    for each in pairings:
        same = found.setdefault((each.table, frozenset((each.a, each.b))), [])
        same.append(each.turned() if same and each.a != same[0].a else each)
    return [_pooled(same) if len(same) > 1 else same[0] for same in found.values()]


def judged(met: Sequence[Pairing]) -> list[Pairing]:
    """The meetings with their verdicts, which are corrected for their number."""
    verdicts = judge([Share(each.a_wins, each.results["games"], each.results["units"]) for each in met], 0.5)
    return [replace(each, verdict=verdict) for each, verdict in zip(met, verdicts, strict=True)]


def averaged(shares: Sequence[Mean], weights: Sequence[float]) -> Mean:
    """Averages independent shares."""
    means, errors, freedom = np.array(shares).T
    parts = np.array(weights) / sum(weights)
    return Mean(float(parts @ means), float(np.linalg.norm(parts * errors)), float(freedom.min()))


def _pooled(same: Sequence[Pairing]) -> Pairing:
    def all_of(name: str) -> list[Any]:
        return [each.results[name] for each in same]

    first, games = same[0], all_of("games")
    share = averaged([each.a_wins for each in same], games)
    low, high = (
        wilson(share.mean * sum(games), sum(games)) if first.duel.units.are_games else share_interval(share, sum(games))
    )
    results = {"games": sum(games), "units": sum(all_of("units")), "a_wins": share.mean, "low": low, "high": high}
    results["first_mover_wins"] = float(np.average(all_of("first_mover_wins"), weights=games))
    if "layouts" in first.results:  # Both orders meet the same layouts, so pooling gains nothing here.
        people = min(all_of("layouts")), min(all_of("layouts_low")), max(all_of("layouts_high"))
        results |= dict(zip(("layouts", "layouts_low", "layouts_high"), people, strict=True))
    return Pairing(first.duel, first.a, first.b, first.table, results, share)


def _player(grid: Grid[Duel], job: Duel, side: str) -> str:
    """A player's strategy, with the settings that the user gave for either player."""
    settings = dict.fromkeys(key[2:] for key in grid.mentioned if key.startswith(("a.", "b.")))
    values = {setting: job.keys.get(f"{side}.{setting}") for setting in settings}
    details = " ".join(f"{setting}={show(value)}" for setting, value in values.items() if value is not None)
    return f"{job.keys[side]} ({details})" if details else job.keys[side]


def _tally(session: Session, job: Duel, games: int) -> dict[str, Any]:
    def total(outcome: str) -> int:
        return int(tallies[outcome].sum(axis=0) @ np.arange(tallies[outcome].shape[1]))

    def share(outcome: str) -> tuple[float, float, float]:
        if job.units.are_games:
            return total(outcome) / games, *wilson(total(outcome), games)
        outcomes = session.by_units(job, games, job.units, outcome)
        return outcomes.mean, *share_interval(outcomes, games)

    tallies = session.tallies(job, games)
    a_wins, first_wins = share("a_wins"), share("first_mover_wins")
    return (
        {"games": games, **dict(zip(("a_wins", "low", "high"), a_wins, strict=True))}
        | dict(zip(("first_mover_wins", "first_mover_low", "first_mover_high"), first_wins, strict=True))
        | {"a_mean": total("a_shots") / games, "b_mean": total("b_shots") / games, "units": job.units.count(games)}
        | _with_layouts_as_units(session, job, games, a_wins[0])
    )


def _with_layouts_as_units(session: Session, job: Duel, games: int, a_wins: float) -> dict[str, float]:
    """Each side's layouts add their own variance, and so do scoutings. That counts the games' luck more than once."""
    parts: list[HasError] = [
        Mean.of(by_layout(session, job, games, number).people)
        for number, side in enumerate(job.sides)
        if side.placement.layout_names
    ]
    if not parts or job.a.series > 1:  # A series may meet the same layout again.
        return {}
    layouts = min(part.degrees_of_freedom for part in parts) + 1
    parts += [] if job.units.are_games else [session.by_units(job, games, job.units, "a_wins")]
    share = Mean(a_wins, math.hypot(*(part.se for part in parts)), min(part.degrees_of_freedom for part in parts))
    return {"layouts": layouts, **dict(zip(("layouts_low", "layouts_high"), share_interval(share, games), strict=True))}
