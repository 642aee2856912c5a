"""The result of one pairing, and of a meeting: all the pairings of the same two players, whichever of them was `a`."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from analysis.estimates import Mean
from analysis.proportion import Share, share_interval, wilson
from analysis.sequential import judge_at_any_time
from analysis.verdicts import UNJUDGED, Verdict, judge
from pipeline.cells import Duel, parts_of, recorded_parts
from pipeline.config.grid import Grid
from pipeline.run import adversaries
from pipeline.run.games import play_games
from pipeline.run.session import Session
from pipeline.studies.sweep.layouts import by_layout
from pipeline.support.spelling import show
from sim.fast.duel import race

DUELS_FOR_TURNS, _OWN_DUELS_FOR_TURNS = 1000, 100
_OF_A_LIMIT = ("b_wins", *(f"{side}_{name}" for name in ("finished", "sunk", "hits", "wasted") for side in "ab"))


@dataclass(frozen=True)
class Pairing:
    duel: Duel
    a: str
    b: str
    table: str
    """What else is swept: the rules, the turns or the seed."""
    results: dict[str, Any]
    a_wins: Mean
    """A draw counts as half a win here, and not in `results`."""
    verdict: Verdict = UNJUDGED
    """On `a_wins`, once the meetings have been `judged`."""

    @classmethod
    def of(cls, session: Session, grid: Grid[Duel], job: Duel, games: int) -> "Pairing":
        others = [key for key in grid.swept if key.partition(".")[0] not in ("a", "b")]
        results = _tally(session, job, games)
        a_wins = share_won(session, job, games)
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
    def error(self) -> float:
        """The standard error of its share. A share of 0 or 1 shows none, so it is at least that of one duel."""
        return max(self.a_wins.se, 1 / self.results["games"])

    @property
    def lead(self) -> Mean:
        return Mean(self.a_wins.mean - 0.5, self.error, self.a_wins.degrees_of_freedom).resting_on(
            self.results["units"]
        )

    @property
    def name(self) -> str:
        return f"{self.a} against {self.b}" + (f" ({self.table})" if self.table else "")

    @property
    def circumstances(self) -> str:
        """A phrase, with a space before it, for whatever its result holds for alone."""
        phrases = [f"with {self.table}"] if self.table else []
        if self.duel.turns.salvo and "salvo=" not in self.table:
            phrases.append("under blind Salvo" if self.duel.turns.is_blind else "under Salvo")
        if self.duel.turns.again and "again=" not in self.table:
            phrases.append("when a hit earns another shot")
        if any(side.placement.layout_names for side in self.duel.sides):
            phrases.append("on these layouts")
        phrases += dict.fromkeys(f"on one {study}" for study in map(adversaries.single_study, self.duel.sides) if study)
        return "".join(f" {phrase}" for phrase in phrases)


def share_won(session: Session, job: Duel, games: int) -> Mean:
    """Returns a's share of the first so many duels. A draw counts as half a win."""
    if job.a.rules.may_stop_short:
        points = session.mean_of(job, games, "a_points")
        return Mean(points.mean / 2, points.se / 2, points.degrees_of_freedom)
    share = int(session.tallies(job, games)["a_wins"].sum(axis=0)[1]) / games
    if job.units.are_games:
        return Mean(share, math.sqrt(share * (1 - share) / games), math.inf)
    return session.mean_of(job, games, "a_wins")._replace(mean=share)


def meetings(pairings: Iterable[Pairing]) -> list[Pairing]:
    """Lists the meetings in the order, and from the side, in which each first comes."""
    found: dict[tuple[str, frozenset[str]], list[Pairing]] = {}
    for each in pairings:
        same = found.setdefault((each.table, frozenset((each.a, each.b))), [])
        same.append(each.turned() if same and each.a != same[0].a else each)
    return [_pooled(same) if len(same) > 1 else same[0] for same in found.values()]


def judged(met: Sequence[Pairing], margin: float | None = None) -> list[Pairing]:
    """Adds the verdicts, which are corrected for their number. Give a `margin` if play stopped on the results."""
    if margin:
        leads = judge_at_any_time([each.lead for each in met], margin)
        verdicts = [
            Verdict(each.value + 0.5, max(each.low + 0.5, 0.0), min(each.high + 0.5, 1.0), 0.5, each.family)
            for each in leads
        ]
    else:
        verdicts = judge([Share(each.a_wins, each.results["games"], each.results["units"]) for each in met], 0.5)
    return [replace(each, verdict=verdict) for each, verdict in zip(met, verdicts, strict=True)]


def _pooled(same: Sequence[Pairing]) -> Pairing:
    def all_of(name: str) -> list[Any]:
        return [each.results[name] for each in same]

    first, games = same[0], all_of("games")
    share = Mean.average([each.a_wins for each in same], games)
    low, high = (
        wilson(share.mean * sum(games), sum(games)) if first.duel.units.are_games else share_interval(share, sum(games))
    )
    results = {"games": sum(games), "units": sum(all_of("units")), "a_wins": share.mean, "low": low, "high": high}
    results |= {name: float(np.average(all_of(name), weights=games)) for name in ("first_mover_wins", "draws")}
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

    def has_mean(side: str) -> bool:
        """A mean that counted games which ran out of shots would be no mean."""
        return not is_limited or total(f"{side}_finished") == games

    tallies, is_limited = session.tallies(job, games), job.a.rules.may_stop_short
    a_wins, first_wins = share("a_wins"), share("first_mover_wins")
    return (
        {"games": games, **dict(zip(("a_wins", "low", "high"), a_wins, strict=True))}
        | dict(zip(("first_mover_wins", "first_mover_low", "first_mover_high"), first_wins, strict=True))
        | {f"{side}_mean": total(f"{side}_shots") / games if has_mean(side) else None for side in "ab"}
        | {
            "units": job.units.count(games),
            "draws": (games - total("a_wins") - total("b_wins")) / games if is_limited else 0.0,
        }
        | ({name: total(name) / games for name in _OF_A_LIMIT} if is_limited else {})
        | _shots_a_turn(session, job, games)
        | _with_layouts_as_units(session, job, games)
    )


def _shots_a_turn(session: Session, job: Duel, games: int) -> dict[str, float | None]:
    """The store has no turns, so they are counted in some of the duels, which are played again for it."""
    names = ["a_shots_a_turn", "b_shots_a_turn"]
    if not any(job.turns):
        return dict.fromkeys(names, 1.0)
    if job in session.borrowed:
        return dict.fromkeys(names)
    is_slow = any(part.own for part in parts_of(job)) and not recorded_parts(job)
    count = min(games, _OWN_DUELS_FOR_TURNS if is_slow else DUELS_FOR_TURNS)
    a, b = play_games(job, session.decisions(job), 0, count, in_full=True)
    _, fired, turns = race(job.a.rules, a, b, job.a_starts(np.arange(count)), job.turns)
    return {
        name: float(fired[side].sum() / turns[side].sum()) if turns[side].any() else None
        for side, name in enumerate(names)
    }


def _with_layouts_as_units(session: Session, job: Duel, games: int) -> dict[str, float]:
    """Each side's layouts add their own variance, and so do scoutings. That counts the games' luck more than once."""
    points_for_a_win = 2 if job.a.rules.may_stop_short else 1
    parts = [
        Mean.of(by_layout(session, job, games, number).people / points_for_a_win)
        for number, side in enumerate(job.sides)
        if side.placement.layout_names
    ]
    if not parts or job.a.series > 1 or job.a.paired:  # Those meet the same layout again.
        return {}
    layouts, won = min(part.degrees_of_freedom for part in parts) + 1, share_won(session, job, games)
    parts += [] if job.units.are_games else [won]
    share = Mean(won.mean, math.hypot(*(part.se for part in parts)), min(part.degrees_of_freedom for part in parts))
    return {"layouts": layouts, **dict(zip(("layouts_low", "layouts_high"), share_interval(share, games), strict=True))}
