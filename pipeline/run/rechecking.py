"""Plays stored games again before they are used, where a user's code may depend on something that can't be seen.

Such code might read a file through a compiled library, consult the environment or call a server. So its fingerprint
can stay the same although it now plays differently.
"""

import math
from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np

from pipeline.cells import Columns, Decisions, Job, files_of, in_whole_series, parts_of, recorded_parts
from pipeline.errors import BadInput
from pipeline.run import adversaries, worker
from pipeline.run.pool import Task
from pipeline.store import ranges, shards
from pipeline.store.paths import code_folder
from pipeline.store.store import Store
from pipeline.store.surveying import Survey

_CHANCE_OF_MISSING = 0.001
_TASK_SECONDS = 5


def unseen_code(job: Job) -> list[str]:
    """The names of the job's code whose dependencies may not all be known. A recorded job can't be checked."""
    if recorded_parts(job):
        return []
    rules = job.sides[0].rules
    return [part.module for part in parts_of(job) if part.own and not part.dependencies[rules].is_complete]


def games_to_check(games: int, sd: float, squares: int, series: int = 1) -> int:
    """How many of the stored games it takes to notice a change that moves their mean by its standard error.

    No game can change by more shots than the board has squares, so such a change alters at least so many games, or
    series. The chance that none of those is among the checked ones is then at most one in a thousand.

    >>> games_to_check(5000, 9.0, 100), games_to_check(200_000, 9.0, 100)
    (5000, 31541)
    """
    altered = sd * math.sqrt(games) / (squares * series)
    share = 1 - _CHANCE_OF_MISSING ** (1 / max(altered, 1))
    return games if share > 0.5 else math.ceil(share * games)


def checks(store: Store, job: Job, code: str, survey: Survey, games: int, cost: float) -> Iterator[tuple[int, Task]]:
    """Tasks that play the first stored games again, each with its number of games. `cost` is a game's seconds."""
    stored, folder, cell = ranges.without([(0, games)], survey.gaps), code_folder(job, code), job.sides[0]
    if not stored or survey.decisions is None:
        return
    left, step = None, in_whole_series(job, max(int(_TASK_SECONDS / max(cost, 1e-6)), 1))
    for start, stop in stored:
        for first, columns in zip(range(start, stop, shards.SHARD_GAMES), store.read(folder, stop, start), strict=True):
            if left is None:
                sd = min(float(np.std(columns[name])) for name in columns if name.endswith("shots"))
                left = games_to_check(ranges.size(stored), sd, cell.rules.cells, cell.series)
            count = min(left, shards.rows(columns))
            for at in range(0, count, step):
                some = {name: column[at : min(at + step, count)] for name, column in columns.items()}
                arguments = job, code, survey.decisions, first + at, shards.rows(some)
                done = partial(_compare, store.location, job, first + at, some)
                yield shards.rows(some), Task(_play_again, arguments, done, files=files_of(job))
            if not (left := left - count):
                return


def _play_again(job: Job, code: str, first_round: Decisions, first: int, games: int) -> Columns:
    decisions = tuple(map(adversaries.decision_for, job.sides, [first] * len(job.sides), first_round))
    return worker.play(job, code, decisions, first, games).columns


def _compare(location: str, job: Job, first: int, stored: Mapping[str, np.ndarray], again: Columns) -> None:
    differs = np.any([stored[name] != again[name] for name in again], axis=0)
    if differs.any():
        names, game = " or ".join(dict.fromkeys(unseen_code(job))), first + int(differs.argmax())
        raise BadInput(
            f"{names} now plays game {game} differently from the stored one, so the stored games can't be used. "
            "Something that it depends on has changed, such as a file that a library reads for it, an environment "
            "variable, a secret, a package or a server.\n"
            "To keep both versions apart, list that file under `files:`, or add a setting that names the version. "
            f"To play the games anew, first run: python -m pipeline store store={location} cell=c{job.id} delete=true"
        )
