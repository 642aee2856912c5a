"""One command's use of the store and the cluster. Ray starts only if there is something to play."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from types import TracebackType
from typing import Any, Self, TypeVar

from analysis.histogram import Histogram
from pipeline.cells import Cell, Job, Studies
from pipeline.config.grid import JobT
from pipeline.config.settings import Settings
from pipeline.errors import BadInput
from pipeline.executor.pool import InlinePool, Pool, run_all
from pipeline.executor.ray_session import ray_pool
from pipeline.progress import Progress, counted, duration, note, warn
from pipeline.scheduler import Scheduler
from pipeline.store.shards import Columns
from pipeline.store.store import Store, Survey, code_folder, job_folder, recorded_games
from pipeline.trial import trial

T = TypeVar("T")
_MOST_LISTED = 10


def _in_threads(function: Callable[[Any], T], items: Iterable[Any]) -> list[T]:
    threads = ThreadPoolExecutor(4)
    try:
        return list(threads.map(function, items))
    finally:
        threads.shutdown(wait=False, cancel_futures=True)


class Session:
    def __init__(self, settings: Settings, *, may_play: bool = True) -> None:
        self.settings, self._may_play = settings, may_play
        self.store = Store(settings.store, settings.cluster.patience)
        self._codes: dict[Job, str] = {}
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
            self._codes[job] = self._stored_code(job, self.settings.code) or trial(job)
        return self._codes[job]

    def _stored_code(self, job: Job, wanted: str | None) -> str | None:
        records = self.store.records(job_folder(job)).values() if wanted else []
        names = {record["code"]: {"newest", record["code"], *record["provenance"].values()} for record in records}
        return next((code for code in reversed(names) if wanted in names[code]), "none" if wanted else None)

    def folder(self, job: Job) -> str:
        return code_folder(job, self.code(job))

    def survey(self, games: Mapping[JobT, int]) -> dict[Job, Survey]:
        folders = [(self.folder(job), games[job]) for job in games]
        return dict(zip(games, _in_threads(lambda each: self.store.survey(*each), folders), strict=True))

    def fill(self, games: Mapping[JobT, int], label: Callable[[Job], str]) -> None:
        """Makes sure that the store holds the first so many games of each job."""
        surveys = self.survey(games)
        if not self._may_play:
            return self._insist(surveys, label)
        for fault in (fault for survey in surveys.values() for fault in survey.damage):
            warn(f"{fault}; making it again.")
        due = {job: survey for job, survey in surveys.items() if survey.gaps or survey.studies is None}
        unrecorded = {job: survey for job, survey in surveys.items() if survey.unrecorded}
        if due or unrecorded:
            self.store.open_for_writing()
        for job, survey in unrecorded.items():
            if survey.studies is not None:
                self.store.note(job, self.code(job), survey.studies, survey.unrecorded)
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
            f"{recorded_games(record):,} games were played by version {record['provenance']['version']} "
            f"(commit {record['provenance']['commit']}), which plays differently; "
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

        return dict(zip(games, _in_threads(tally, games), strict=True))

    def studies(self, job: Job) -> Studies:
        """What each side's adversary decided: its banned cells, or its layout."""
        record = self.store.record(self.folder(job))
        return tuple(record["studies"]) if record else tuple({} for _ in job.sides)
