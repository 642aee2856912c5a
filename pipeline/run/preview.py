"""Lists what a command would play, and what that would cost, without playing it."""

import math
import time
from collections.abc import Callable, Collection, Mapping

from analysis.histogram import Histogram
from analysis.luck import adjust
from pipeline.cells import Cell, Job, in_whole_series, recorded_parts
from pipeline.config.files.inputs import current_inputs
from pipeline.config.grid import JobT
from pipeline.config.keys.settings import MAX_GAMES, Settings
from pipeline.errors import BadInput
from pipeline.run import adversaries, worker
from pipeline.run.cores import usable_cores
from pipeline.run.drawn_layouts import drawn_layouts
from pipeline.run.fingerprint import fingerprint
from pipeline.run.session import Session
from pipeline.store import shards
from pipeline.store.surveying import Survey
from pipeline.support.activity import counting
from pipeline.support.messages import counted, duration

_BYTES_PER_RESULT = 0.9
_TRIAL_SECONDS = 0.05
_TRIAL_GAMES = 1000
_SECONDS_FROM_A_TAPE = 1e-5
_MOST_TRIED = 200
"""Trying a cell shows up faulty settings. A sweep tries them all."""


def preview(
    settings: Settings, games: Mapping[JobT, int], label: Callable[[Job], str], *, adjusts: bool = False
) -> None:
    session = Session(settings)
    session.try_out(list(games)[:: math.ceil(len(games) / _MOST_TRIED)])
    surveys = session.survey(games)
    inputs = current_inputs()
    for need, rules in inputs.rules_of.items():
        print(*drawn_layouts(inputs.extracts[need], rules), sep="\n")
    costs: dict[object, float] = {}
    seconds = results = 0.0
    recorded = calls = 0
    print(f"{'games':>14} {'to play':>14}  cell")
    for job, wanted in games.items():
        survey = surveys[job]
        print(f"{wanted:>14,} {survey.missing:>14,}  {label(job)}")
        if recorded_parts(job):
            recorded += survey.missing
            calls += survey.missing * sum(
                side.rules.cells * side.strategy.is_recorded + side.placement.is_recorded for side in job.sides
            )
        elif survey.missing:
            if job.kind not in costs:
                costs[job.kind] = seconds_per_game(job, session.code(job), adjusts)
            study = sum(_studies(side, survey) * adversaries.study_games(side) for side in job.sides)
            seconds += (survey.missing + study) * costs[job.kind]
            results += survey.missing * len(job.sides)
    cores = 1 if settings.cluster.kind == "inline" else settings.cluster.workers or usable_cores()
    missing = sum(survey.missing for survey in surveys.values())
    print(f"\n{counted(len(games), 'cell')}; {missing:,} of {counted(sum(games.values()), 'game')} still to play.")
    if recorded:
        print(f"Of these, {recorded:,} would be recorded, with at most {counted(calls, 'call')}. None has been made.")
    if recorded and recorded == missing:
        return
    print(
        f"At this machine's speed {'the rest take' if recorded else 'that is'} about {duration(seconds / cores)} on "
        f"{counted(cores, 'core')}, "
        f"apart from starting up and reporting, and {_size(results * _BYTES_PER_RESULT)} in the store."
    )


def _size(count: float) -> str:
    """
    >>> _size(90_000), _size(9e13)
    ('0.1 MB', '90.0 TB')
    """
    scale, unit = next(((scale, unit) for scale, unit in ((1e12, "TB"), (1e9, "GB")) if count >= scale), (1e6, "MB"))
    return f"{count / scale:,.1f} {unit}"


def _studies(cell: Cell, survey: Survey) -> int:
    later = (shards.holding(max(first, shards.SHARD_GAMES), stop) for first, stop in survey.gaps)
    renewals = sum(map(len, later)) if adversaries.is_renewed(cell, shards.SHARD_GAMES) else 0
    return ((survey.decisions is None) + renewals) * cell.units.at_once


def games_for_precision(cells: Collection[Cell], precision: float, adjusts: bool) -> dict[Cell, int]:
    """A rough figure, from the spread of a few games."""

    def spread(cell: Cell) -> float:
        if parts := recorded_parts(cell):
            raise BadInput(f"{parts[0].name} is recorded, so no games are sampled for a preview. Leave out precision.")
        played = worker.play(cell, fingerprint(cell), ({},), 0, _TRIAL_GAMES, adjusts)
        results = Histogram.of(played.columns["shots"])
        return adjust(results, **played.luck[0].tallies.unpack()).sd if played.luck else results.sd

    return {
        cell: in_whole_series(cell, min(max(round((spread(cell) / precision) ** 2), _TRIAL_GAMES), MAX_GAMES))
        for cell in counting(cells, "Sampling the cells")
    }


def seconds_per_game(job: Job, code: str, adjusts: bool = False) -> float:
    if recorded_parts(job):
        return _SECONDS_FROM_A_TAPE
    games = job.sides[0].series
    while True:
        began = time.perf_counter()
        worker.play(job, code, tuple({} for _ in job.sides), 0, games, adjusts)
        if (seconds := time.perf_counter() - began) > _TRIAL_SECONDS and games > job.sides[0].series:
            return seconds / games
        games *= 4
