"""One command's use of the store and the cluster. Ray starts only if there is something to play."""

import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from functools import cached_property, partial
from types import TracebackType
from typing import TYPE_CHECKING, Any, Self, TypeVar

from analysis.estimates import Mean
from analysis.histogram import Histogram
from analysis.units import UnitHistogram
from pipeline.cells import Bout, Cell, Columns, Decisions, Job, recorded_parts
from pipeline.config.files.inputs import current_inputs
from pipeline.config.grid import JobT
from pipeline.config.keys.settings import Settings
from pipeline.errors import BadInput, RunFailed
from pipeline.run import adversaries, rechecking, recorded_jobs, tallying, worker
from pipeline.run.cluster.ray_session import ray_pool
from pipeline.run.pool import InlinePool, Pool, Task, TaskQueue, drain, run_all
from pipeline.run.progress import Progress
from pipeline.run.scheduler import Scheduler
from pipeline.run.taping import OpenTape
from pipeline.run.trial import Trials
from pipeline.store import shards
from pipeline.store.cell_record import CellRecord
from pipeline.store.history import stored_for
from pipeline.store.ledger import GamesUsed
from pipeline.store.migrations import is_borne_out
from pipeline.store.paths import code_folder, job_folder
from pipeline.store.store import Store
from pipeline.store.surveying import MOST_DAMAGE_NAMED, Survey
from pipeline.store.tallies import Tallies
from pipeline.support.activity import busy, counting
from pipeline.support.messages import counted, duration, note, warn
from pipeline.support.waiting import in_threads
from sim.units import Units

if TYPE_CHECKING:
    from pipeline.run.recording import Recorder

T = TypeVar("T")
_MOST_LISTED = 10
SECONDS_WITHOUT_RAY = 15


class Session:
    def __init__(
        self, settings: Settings, *, may_play: bool = True, adjusts: bool = False, is_quiet: bool = False
    ) -> None:
        """With `adjusts`, the luck of new games is stored with them, for `pipeline.run.adjusting` to take out.

        A study that plays many rounds says how it is getting on itself, so its session `is_quiet` about each.
        """
        self._note: Callable[[str], None] = (lambda _: None) if is_quiet else note
        self.settings, self.may_play, self.adjusts = settings, may_play, adjusts
        self.store = Store(settings.store, settings.cluster.patience)
        self._codes: dict[Job, str] = {}
        self._played_by: dict[Job, str | None] = {}
        self._used: dict[Job, GamesUsed] = {}
        self._decisions: dict[Job, Decisions] = {}
        self._tallies: dict[tuple[Job, int], Tallies] = {}
        self._trials, self._inputs = Trials(), current_inputs()
        self._pool: Pool | None = None
        self._stack = ExitStack()
        self.record_bouts: Callable[[Sequence[OpenTape]], None] | None = None
        """A tournament puts here what plays its entrants."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, traceback: TracebackType | None) -> None:
        self._pool = None
        with busy("Leaving Ray"):
            self._stack.__exit__(kind, error, traceback)

    @property
    def pool(self) -> Pool:
        if self._pool is None:
            cluster = self.settings.cluster
            if cluster.kind == "inline":
                self._pool = InlinePool()
            else:
                note("Starting Ray." if cluster.kind == "local" else "Joining the Ray cluster.")
                with busy("Waiting for Ray"):
                    self._pool = self._stack.enter_context(ray_pool(cluster))
        return self._pool

    def run(self, function: Callable[..., Any], arguments: Sequence[tuple[Any, ...]]) -> list[Any]:
        """`function(*each)` for each of the arguments, on the cluster."""
        return run_all(self.pool, function, arguments)

    def code(self, job: Job) -> str:
        """The fingerprint of the code whose games are used. Working it out also tries the job's settings."""
        if job not in self._codes:
            of_record = recorded_jobs.tape_in_record(self._inputs, job)
            self._codes[job] = of_record.code if of_record else self._trials.trial(job)
        return self._codes[job]

    def try_out(self, jobs: Collection[Job]) -> None:
        for job in counting(jobs, "Trying the cells"):
            self.code(job)

    def use(self, job: Job, code: str, played_by: str | None = None) -> None:
        """Reads this code's games of the job. If the user did not ask for them, `played_by` says whose they are."""
        self._codes[job], self._played_by[job] = code, played_by

    @property
    def used(self) -> list[GamesUsed]:
        """Everything that `fill` was asked for."""
        return list(self._used.values())

    @property
    def borrowed(self) -> set[Job]:
        """The jobs whose games other code may have played."""
        return {job for job, each in self._used.items() if each.played_by or self.settings.code}

    def folder(self, job: Job) -> str:
        return code_folder(job, self.code(job))

    def survey(self, games: Mapping[JobT, int], *, tally: bool = False) -> dict[Job, Survey]:
        """Finds what the store holds. With `tally`, any games that had to be read are tallied too."""

        def look(job: JobT) -> Survey:
            tallier = tallying.tally_for(job) if tally else None
            return self.store.survey(self.folder(job), games[job], tallier, verify=self.settings.verify)

        with busy("Looking for stored games"):
            places = {job: job_folder(job) for job in games}
            existing = self.store.existing(places.values())
        stored = [job for job in games if places[job] in existing]
        self.try_out(stored)
        found = self.for_each(look, stored, "Checking the cells' stored games")
        for job in counting([job for job in found if self.may_play and not found[job].is_sealed], "Checking records"):
            self._check_unsealed(job, found[job])
        return {job: found.get(job) or Survey([(0, games[job])]) for job in games}

    def for_each(self, function: Callable[[Any], T], jobs: Collection[Any], what: str) -> dict[Any, T]:
        """Does work that waits on the store, in threads."""
        return dict(zip(jobs, in_threads(function, jobs, self.store.threads, what), strict=True))

    def fill(self, games: Mapping[JobT, int], label: Callable[[Job], str]) -> None:
        """Makes sure that the store holds the first so many games of each job."""
        if self.may_play:
            recorded_jobs.check_affordable(self.settings, games)
        self.try_out(games)
        surveys = self.survey(games, tally=self.may_play)
        if not self.may_play:
            self._insist(surveys, label)
        self._recheck(games, surveys)
        played = self._mend_and_play(surveys) if self.may_play else {}
        for job in games:
            known = played.get(job) or surveys[job]
            self._decisions[job] = known.decisions or ()
            used = GamesUsed(job, label(job), self.code(job), games[job], self._played_by.get(job), known.timings)
            self._used[job] = used
        self.for_each(lambda job: self.open_tape(job, games[job]), [*filter(recorded_parts, games)], "Reading tapes")

    def open_tape(self, job: Job, games: int) -> None:
        """Lets `play_games` give the first so many games of a recorded job."""
        recorded_jobs.attach(self.store, self._inputs, job, self.code(job), games)

    def _recheck(self, games: Mapping[JobT, int], surveys: Mapping[Job, Survey]) -> None:
        """Refuses stored games that the running code would not play, although it has their fingerprint."""
        sized: list[tuple[int, Task]] = []
        seconds = 0.0
        for job in games:
            is_new = job not in self._used or self._used[job].games < games[job] - surveys[job].missing
            if is_new and job not in self._played_by and rechecking.unseen_code(job):
                cost = self._trials.costs[job.kind]
                checks = list(rechecking.checks(self.store, job, self.code(job), surveys[job], games[job], cost))
                sized += checks
                seconds += cost * sum(size for size, _ in checks)
        if sized:
            note(
                f"Checking {counted(sum(size for size, _ in sized), 'stored game')}, since your code may depend on "
                "something that its fingerprint doesn't cover."
            )
            with busy("Checking stored games"):
                pool = InlinePool() if seconds < SECONDS_WITHOUT_RAY else self.pool
                drain(pool, TaskQueue(task for _, task in sized))

    def fill_if_able(self, games: Mapping[JobT, int], purpose: str, label: Callable[[Job], str]) -> dict[JobT, int]:
        """Fills in games that a study can do without. Returns those that the store now holds."""
        surveys = None if self.may_play else self.survey(games)
        held = {job: count for job, count in games.items() if surveys is None or surveys[job].is_whole}
        if held:
            note(purpose)
            self.fill(held, label)
        return held

    def _mend_and_play(self, surveys: Mapping[Job, Survey]) -> dict[Job, CellRecord]:
        damage = [fault for survey in surveys.values() for fault in survey.damage]
        for fault in damage[:MOST_DAMAGE_NAMED]:
            warn(f"{fault}; making it again.")
        if unnamed := damage[MOST_DAMAGE_NAMED:]:
            warn(f"So too for {counted(len(unnamed), 'other file')}.")
        due = {job: survey for job, survey in surveys.items() if survey.gaps or survey.decisions is None}
        # The surveys' tallies are of the files as they were found, so they are kept before an upgrade rewrites those.
        untallied = [job for job, survey in surveys.items() if survey.spans or survey.stale]
        self.for_each(lambda job: self._keep_tallies(job, surveys[job]), untallied, "Bringing tallies up to date")
        unrecorded = [job for job, survey in surveys.items() if survey.unrecorded]
        if due or unrecorded:
            self.store.open_for_writing()
        self.for_each(lambda job: self._record_games(job, surveys[job]), unrecorded, "Bringing records up to date")
        if not due:
            self._note("Every game is already in the store.")
            return {}
        recorded = {job: due.pop(job) for job in list(due) if recorded_parts(job)}
        records = recorded_jobs.fill(self.store, self._inputs, self._codes, recorded, self._decide, self._record)
        return records | (self._play(due) if due else {})

    @cached_property
    def _recorder(self) -> "Recorder":
        from pipeline.run.recording import Recorder

        return Recorder(self.settings, lambda: self.pool)

    def _record(self, tapes: Sequence[OpenTape]) -> None:
        for tape in (tape for tape in tapes if any(part.is_dear for part in recorded_parts(tape.job))):
            for other in self.other_code(tape.job)[-1:]:
                warn(f"The cell c{tape.job.id} is being recorded anew, though {other}.")
        for record, are_bouts in ((self.record_bouts, True), (self._recorder.record, False)):
            if record and (own := [tape for tape in tapes if isinstance(tape.job, Bout) == are_bouts]):
                record(own)

    def _decide(self, job: Job) -> Decisions:
        if not any(map(adversaries.needs_study, job.sides)):
            return tuple({} for _ in job.sides)
        recorded_jobs.check_unstudied(job, self._recorder.waiting)
        with busy(f"Studying {job.sides[0].strategy.name}, in games that are not kept"):
            return Scheduler(self.store, self._codes, Progress(0)).run(self.pool, {job: Survey([])})[job].decisions

    def _play(self, due: Mapping[Job, Survey]) -> dict[Job, CellRecord]:
        cluster = self.settings.cluster
        access = self.store.invite() if cluster.kind != "inline" and cluster.writers == "auto" else None
        missing, pool, began = sum(survey.missing for survey in due.values()), self.pool, time.monotonic()
        self._note(f"Playing {counted(missing, 'game')} in {counted(len(due), 'cell')}.")
        with Progress(missing) as progress:
            costs = self._trials.costs
            scheduler = Scheduler(self.store, self._codes, progress, cluster.task_games, access, costs, self.adjusts)
            records = scheduler.run(pool, due)
        self._note(f"Played {counted(missing, 'game')} in {duration(time.monotonic() - began)} {pool.describe()}.")
        return records

    def _check_unsealed(self, job: Job, survey: Survey) -> None:
        """Unless a record's decisions give its games again, the survey is left to make them anew."""
        folder = self.folder(job)
        if not any(map(adversaries.needs_study, job.sides)):
            is_sound = not any(survey.decisions or ())
        elif not survey.damage and (record := self.store.record(folder)):
            play = partial(worker.play, job, self.code(job), record.decisions, 0)
            is_sound = is_borne_out(record, partial(self.store.read, folder), lambda games: play(games).columns)
        else:
            is_sound = False
        if not is_sound:
            fault = f"{self.store.record_path(folder)} is not borne out by its games"
            survey.decisions, survey.damage = None, survey.damage or [fault]

    def _keep_tallies(self, job: Job, survey: Survey) -> None:
        with suppress(BadInput, RunFailed):  # A store that holds every game may be read-only.
            self.store.keep_spans(self.folder(job), survey.spans, survey.stale)

    def _record_games(self, job: Job, survey: Survey) -> None:
        if survey.decisions is not None:
            self.store.note(job, CellRecord.new(job, self.code(job), survey.decisions, survey.unrecorded))

    def _insist(self, surveys: Mapping[Job, Survey], label: Callable[[Job], str]) -> None:
        if not (short := [job for job, survey in surveys.items() if not survey.is_whole]):
            return
        lines = [f"{self.store.location} lacks games for {counted(len(short), 'cell')}:"]
        for job in short[:_MOST_LISTED]:
            lines.append(f"  {label(job)}: {surveys[job].missing:,} missing")
            lines += [f"    {fault}" for fault in surveys[job].damage[:_MOST_LISTED]]
            if not surveys[job].missing and not surveys[job].damage:
                lines.append("    its record is missing")
            lines += [f"    {other}" for other in self.other_code(job)]
        if len(short) > _MOST_LISTED:
            lines.append(f"  and {len(short) - _MOST_LISTED:,} more")
        raise BadInput("\n".join([*lines, "Run `sweep` with the same arguments to play them, or ask for fewer games."]))

    def other_code(self, job: Job) -> list[str]:
        """A line for each set of this job's games that other code played."""
        return [
            f"{each.record.games:,} games were played by {each.played_by}; "
            f"`analyze` reads them with {each.keys_to_read} or code=newest"
            for each in stored_for(self.store, job)
            if (each.job, each.record.code) != (job, self.code(job))
        ]

    def games(self, job: Job, games: int) -> Iterator[Columns]:
        return self.store.read(self.folder(job), games)

    def tallies(self, job: Job, games: int) -> Columns:
        """Returns the tallies that `tallying` makes, of the first so many games."""
        if (job, games) not in self._tallies:
            self._tallies[job, games] = self.store.tallies(self.folder(job), games, tallying.tally_for(job))
        return self._tallies[job, games].unpack()

    def histograms(self, games: Mapping[Cell, int]) -> dict[Cell, Histogram]:
        """Each cell's results, by its units where those are not single games."""

        def histogram(cell: Cell) -> Histogram:
            if cell.units.are_games:
                return Histogram(self.tallies(cell, games[cell])["shots"].sum(axis=0))
            return self.by_units(cell, games[cell], cell.units)

        return self.for_each(histogram, games, "Reading the cells' tallies")

    def mean_of(self, job: Job, games: int, outcome: str) -> Mean:
        """Returns the mean of one of the job's outcomes, with an error that counts its units."""
        found = Histogram(self.tallies(job, games)[outcome].sum(axis=0))
        found = found if job.units.are_games else self.by_units(job, games, job.units, outcome)
        return Mean(found.mean, found.se, found.degrees_of_freedom)

    def by_units(self, job: Job, games: int, units: Units, outcome: str = "shots") -> UnitHistogram:
        """The games themselves are read only if they were tallied by other units."""
        if units == tallying.grouping(job):
            return UnitHistogram.from_groups(self.tallies(job, games)[outcome], units.count(games))
        groups = sum(
            tallying.by_groups(units, number * shards.SHARD_GAMES, *job.outcomes(shard)[outcome])
            for number, shard in enumerate(self.games(job, games))
        )
        return UnitHistogram.from_groups(groups, units.count(games))

    def decisions(self, job: Job) -> Decisions:
        """What each side's adversary decided in the first round: its banned cells, or its layout."""
        if job in self._decisions:
            return self._decisions[job]
        record = self.store.record(self.folder(job))
        return record.decisions if record else tuple({} for _ in job.sides)
