"""Ranks a tournament's players, and scores their shooting and their hiding."""

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from analysis import crossed
from analysis.estimates import FEWEST_UNITS, Mean
from analysis.verdicts import SIGNIFICANCE
from pipeline.cells import BEFORE_SHOOTING, WHILE_SHOOTING, Columns, Duel
from pipeline.config.tournament import Tournament
from pipeline.studies.duels import round_robin
from pipeline.studies.duels.pairings import Pairing, judged


@dataclass(frozen=True)
class Outing:
    """One player's side of a pairing. Each array has an entry for each duel."""

    job: Duel
    side: int
    player: str
    opponent: str
    wins: np.ndarray
    """A draw is half a win."""
    shots: np.ndarray
    sunk: np.ndarray
    forfeited: np.ndarray
    """When it forfeited, or 0."""
    opponent_shots: np.ndarray
    opponent_forfeited: np.ndarray
    was_played: bool

    @property
    def score(self) -> np.ndarray:
        """Returns each duel's shots or, where a game may run out of those, its ships sunk.

        A forfeit counts as the worst result, or a shooter could improve its score by crashing in its bad games.
        """
        rules, has_forfeited = self.job.a.rules, self.forfeited == WHILE_SHOOTING
        if rules.may_stop_short:
            return np.where(has_forfeited, 0, self.sunk)
        return np.where(has_forfeited, rules.cells, self.shots)

    def mean_of(self, values: np.ndarray, counted: np.ndarray | bool = True) -> Mean:
        """Returns the mean over some of the duels, with an error that counts series."""
        weights = np.broadcast_to(counted, values.shape).reshape(-1, self.job.a.series).astype(float)
        totals, counts = (values.reshape(weights.shape) * weights).sum(axis=1), weights.sum(axis=1)
        totals, counts = totals[counts > 0], counts[counts > 0]
        if not len(counts):
            return Mean(math.nan, math.nan, 0)
        mean = float(totals.sum() / counts.sum())
        return Mean.of((totals - mean * counts) / counts.mean())._replace(mean=mean)


def outings(job: Duel, stored: Columns | None, games: int, failed: Collection[str]) -> list[Outing]:
    """A pairing with an entry that forfeits all has no stored duels."""
    names, nothing = [job.keys["a"], job.keys["b"]], np.zeros(games, np.int64)
    if stored is None:
        forfeited = [nothing + BEFORE_SHOOTING * (name in failed) for name in names]
        wins, shots, sunk = [1.0 * (each == 0) for each in forfeited], [nothing, nothing], [nothing, nothing]
    else:
        forfeited = [stored.get(f"{side}_forfeited", nothing) for side in "ab"]
        a_wins, b_wins = stored["a_wins"], stored.get("b_wins", ~stored["a_wins"])
        drawn = ~a_wins & ~b_wins & (forfeited[0] == 0) & (forfeited[1] == 0)
        wins = [each + drawn / 2 for each in (a_wins, b_wins)]
        sunk = [stored.get(f"{side}_sunk", nothing + len(job.a.rules.fleet)) for side in "ab"]
        shots = [stored[f"{side}_shots"] for side in "ab"]
    return [
        Outing(
            job,
            own,
            names[own],
            names[1 - own],
            wins[own],
            shots[own],
            sunk[own],
            forfeited[own],
            shots[1 - own],
            forfeited[1 - own],
            stored is not None,
        )
        for own in (0, 1)
    ]


def joint_level(players: int) -> float:
    """With Bonferroni's correction, so many intervals at this level all hold together 95 times in 100."""
    return 1 - SIGNIFICANCE / players


def meetings(pairs: Collection[list[Outing]]) -> list[Pairing]:
    """Returns each pairing from both sides. For its verdict, a duel that both forfeited counts as half to each."""

    def pairing(outing: Outing, wins: np.ndarray) -> Pairing:
        share, games = outing.mean_of(wins), len(wins)
        units = outing.job.units.count(games)
        # A few duels that all went one way show no spread, and yet leave much doubt (Agresti and Coull, 1998).
        trials = games if units >= FEWEST_UNITS else units
        centre = (share.mean * trials + 2) / (trials + 4)
        least = math.sqrt(centre * (1 - centre) / trials) if outing.was_played else 0.0
        share = share if share.se >= least else Mean(share.mean, least, math.inf)
        results = {"games": games, "units": units, "a_wins": share.mean}
        return Pairing(outing.job, outing.player, outing.opponent, "", results, share)

    verdicts = [each.verdict for each in judged([pairing(a, (1.0 + a.wins - b.wins) / 2) for a, b in pairs])]
    return [
        replace(pairing(outing, outing.wins), verdict=verdict.turned() if outing.side else verdict)
        for pair, verdict in zip(pairs, verdicts, strict=True)
        for outing in pair
    ]


def standings(
    tournament: Tournament, pairs: Collection[list[Outing]], met: Collection[Pairing]
) -> round_robin.Standings:
    level = joint_level(len(tournament.players))
    found = round_robin.ranked(
        "", {name: [each for each in met if each.a == name] for name in tournament.players}, level
    )
    shooting, hiding = crossed.scores([*_shooting(tournament, pairs)]), crossed.scores([*_hiding(tournament, pairs)])
    for row in found.rows:
        name = row["player"]
        own = [outing for pair in pairs for outing in pair if outing.player == name]
        row["duels"] = sum(len(outing.wins) for outing in own)
        row["forfeits"] = sum(int(np.count_nonzero(outing.forfeited)) for outing in own)
        row |= _columns("shooting", shooting.get(name), level)
        row |= _columns(
            "hiding", hiding.get(_hider(tournament, name)) if any(each.was_played for each in own) else None, level
        )
        row["yardstick"] = name not in tournament.entrants
    return found


def _columns(name: str, score: Mean | None, level: float) -> Mapping[str, float | None]:
    values = (score.mean, *score.interval_at(level)) if score else (None, None, None)
    return dict(zip((name, f"{name}_low", f"{name}_high"), values, strict=True))


def _hider(tournament: Tournament, name: str) -> str | None:
    """All who have no placer of their own hide in one way, and so share a score."""
    return name if tournament.players[name].placement.is_entrant else None


def _shoots(tournament: Tournament, name: str) -> bool:
    return name not in tournament.entrants or tournament.players[name].strategy.is_entrant


def _hunts(tournament: Tournament, pairs: Collection[list[Outing]]) -> Iterator[tuple[Outing, np.ndarray]]:
    """Yields each real shooter's outings, with the duels in which it fired at the opponent's own fleet."""
    for outing in (
        outing for pair in pairs for outing in pair if outing.was_played and _shoots(tournament, outing.player)
    ):
        yield outing, (outing.forfeited != BEFORE_SHOOTING) & (outing.opponent_forfeited != BEFORE_SHOOTING)


def _shooting(tournament: Tournament, pairs: Collection[list[Outing]]) -> Iterator[tuple[str, str | None, Mean]]:
    for outing, counted in _hunts(tournament, pairs):
        if not math.isnan((mean := outing.mean_of(outing.score, counted)).se):
            yield outing.player, _hider(tournament, outing.opponent), mean


def _hiding(tournament: Tournament, pairs: Collection[list[Outing]]) -> Iterator[tuple[str | None, str, Mean]]:
    """A shooter's forfeit is no merit of the fleet, so those duels are left out."""
    for outing, counted in _hunts(tournament, pairs):
        if not math.isnan((mean := outing.mean_of(outing.score, counted & (outing.forfeited == 0))).se):
            yield _hider(tournament, outing.opponent), outing.player, mean
