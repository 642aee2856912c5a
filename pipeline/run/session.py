"""One command's use of the store and the cluster. Ray starts only if there is something to play."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from types import TracebackType
from typing import Any, Self

from analysis.histogram import Histogram
from pipeline.cells import Cell, Columns, Decisions, Job
from pipeline.config.grid import JobT
from pipeline.config.settings import Settings
from pipeline.errors import BadInput
from pipeline.run.cluster.ray_session import ray_pool
from pipeline.run.pool import InlinePool, Pool, run_all
from pipeline.run.progress import Progress
from pipeline.run.scheduler import Scheduler
from pipeline.run.trial import trial
from pipeline.store.ledger import GamesUsed
from pipeline.store.store import Store, Survey, code_folder, job_folder, recorded_games
from pipeline.support.messages import counted, duration, note, warn
from pipeline.support.provenance import provenance
from pipeline.support.waiting import in_threads

_MOST_LISTED = 10


def played_by(job: Job, record: Mapping[str, Any]) -> str:
    """How the code that wrote a record differs from the running code."""
    made = record["provenance"]
    version = f"version {made['version']} (commit {made['commit']})"
    parts = (part for side in job.sides for part in (side.strategy, side.placement))
    if not (own := " or ".join(dict.fromkeys(part.module for part in parts if part.source is not None))):
        return f"{version}, which plays differently"
    changed = f"{own} as it was before the file changed"
    return changed if made["version"] == provenance()["version"] else f"{changed}, or by {version} playing differently"


class Session:
    def __init__(self, settings: Settings, *, may_play: bool = True) -> None:
        self.settings, self._may_play = settings, may_play
        self.store = Store(settings.store, settings.cluster.patience)
        self._codes: dict[Job, str] = {}
        self._played_by: dict[Job, str] = {}
        self._used: dict[Job, GamesUsed] = {}
        self._pool: Pool | None = None
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, traceback: TracebackType | None) -> None:
        self._pool = None
        self._stack.close()

    @property
    def pool(self) -> Pool:
        if self._pool is None:
            cluster = self.settings.cluster
            if cluster.kind != "inline":
                note("Starting Ray." if cluster.kind == "local" else "Joining the Ray cluster.")
            self._pool = InlinePool() if cluster.kind == "inline" else self._stack.enter_context(ray_pool(cluster))
        return self._pool

    def run(self, function: Callable[..., Any], arguments: Sequence[tuple[Any, ...]]) -> list[Any]:
        """`function(*each)` for each of the arguments, on the cluster."""
        return run_all(self.pool, function, arguments)

    def code(self, job: Job) -> str:
        """The fingerprint of the code whose games are used. Working it out also tries the job's settings."""
        if job not in self._codes:
            self._codes[job] = self._stored_code(job, self.settings.code) or self._running_or_earlier(job)
        return self._codes[job]

    def _running_or_earlier(self, job: Job) -> str:
        """A session that can't play falls back on the newest games of other code, if the running code has none."""
        running = trial(job)
        if self._may_play or ((own := self.store.record(code_folder(job, running))) and own["completed"]):
            return running
        others = [record for record in self.store.records(job_folder(job)).values() if record["completed"]]
        if not others:
            return running
        self._played_by[job] = played_by(job, others[-1])
        return others[-1]["code"]

    def _stored_code(self, job: Job, wanted: str | None) -> str | None:
        records = self.store.records(job_folder(job)).values() if wanted else []
        names = {record["code"]: {"newest", record["code"], *record["provenance"].values()} for record in records}
        return next((code for code in reversed(names) if wanted in names[code]), "none" if wanted else None)

    @property
    def used(self) -> list[GamesUsed]:
        """Everything that `fill` was asked for."""
        return list(self._used.values())

    def folder(self, job: Job) -> str:
        return code_folder(job, self.code(job))

    def survey(self, games: Mapping[JobT, int]) -> dict[Job, Survey]:
        folders = [(self.folder(job), games[job]) for job in games]
        return dict(zip(games, in_threads(lambda each: self.store.survey(*each), folders), strict=True))

    def fill(self, games: Mapping[JobT, int], label: Callable[[Job], str]) -> None:
        """Makes sure that the store holds the first so many games of each job."""
        surveys = self.survey(games)
        self._used |= {
            job: GamesUsed(job, label(job), self.code(job), count, self._played_by.get(job))
            for job, count in games.items()
        }
        if not self._may_play:
            return self._insist(surveys, label)
        for fault in (fault for survey in surveys.values() for fault in survey.damage):
            warn(f"{fault}; making it again.")
        due = {job: survey for job, survey in surveys.items() if survey.gaps or survey.decisions is None}
        unrecorded = {job: survey for job, survey in surveys.items() if survey.unrecorded}
        if due or unrecorded:
            self.store.open_for_writing()
        for job, survey in unrecorded.items():
            if survey.decisions is not None:
                self.store.note(job, self.code(job), survey.decisions, survey.unrecorded)
        if not due:
            return note("Every game is already in the store.")
        missing, pool, began = sum(survey.missing for survey in due.values()), self.pool, time.monotonic()
        note(f"Playing {counted(missing, 'game')} in {counted(len(due), 'cell')}.")
        with Progress(missing) as progress:
            Scheduler(self.store, self._codes, progress, self.settings.cluster.task_games).run(pool, due)
        note(f"Played {counted(missing, 'game')} in {duration(time.monotonic() - began)} {pool.describe()}.")

    def _insist(self, surveys: Mapping[Job, Survey], label: Callable[[Job], str]) -> None:
        if not (short := [job for job, survey in surveys.items() if survey.gaps or survey.damage]):
            return
        lines = [f"{self.store.location} lacks games for {counted(len(short), 'cell')}:"]
        for job in short[:_MOST_LISTED]:
            lines.append(f"  {label(job)}: {surveys[job].missing:,} missing")
            lines += [f"    {fault}" for fault in surveys[job].damage]
            lines += [f"    {other}" for other in self.other_code(job)]
        lines += [f"  and {len(short) - _MOST_LISTED:,} more"] * (len(short) > _MOST_LISTED)
        raise BadInput("\n".join([*lines, "Run `sweep` with the same arguments to play them, or ask for fewer games."]))

    def other_code(self, job: Job) -> list[str]:
        """A line for each set of this job's games that other code played."""
        return [
            f"{recorded_games(record):,} games were played by {played_by(job, record)}; "
            f"`analyze` reads them with code={record['code']} or code=newest"
            for record in self.store.records(job_folder(job)).values()
            if record["code"] != self.code(job)
        ]

    def games(self, job: Job, games: int) -> Iterator[Columns]:
        return self.store.read(self.folder(job), games)

    def histograms(self, games: Mapping[Cell, int]) -> dict[Cell, Histogram]:
        def tally(cell: Cell) -> Histogram:
            first, *others = (Histogram.of(shard["shots"]) for shard in self.games(cell, games[cell]))
            return sum(others, first)

        return dict(zip(games, in_threads(tally, games), strict=True))

    def decisions(self, job: Job) -> Decisions:
        """What each side's adversary decided: its banned cells, or its layout."""
        record = self.store.record(self.folder(job))
        return tuple(record["studies"]) if record else tuple({} for _ in job.sides)
