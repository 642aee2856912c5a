"""Which stored games stand for a grid, when none may be played. Games of different code are never pooled."""

from dataclasses import replace
from typing import cast

from pipeline.cells import Job
from pipeline.config.grid import Grid, JobT
from pipeline.errors import BadInput
from pipeline.run.session import Session
from pipeline.store.history import Stored, stored_for
from pipeline.support.messages import counted, warn

_LOOKING = "Looking for the cells' games"


def as_stored(session: Session, grid: Grid[JobT]) -> Grid[JobT]:
    """The grid itself, if the session may play. Otherwise each job's games are, in order of preference:

    1. those of each name in `code=` that it has, side by side if there are several;
    2. the running code's;
    3. the newest of any other code, which the findings then point out.
    """
    if session.may_play:
        return grid
    names = session.settings.codes
    asked = set(grid.jobs)
    stored = session.for_each(lambda job: _candidates(session, job, asked), grid.jobs if names else (), _LOOKING)
    _check_names(names, [each for found in stored.values() for each in found])
    chosen = {job: _named(session, names, stored.get(job, [])) for job in grid.jobs}
    unnamed = [job for job in chosen if not chosen[job]]
    if names and unnamed:
        others = f" or {counted(len(unnamed) - 1, 'other cell')}" if len(unnamed) > 1 else ""
        warn(f"code={','.join(names)} has no games of {grid.label(unnamed[0])}{others}, so it does not apply there.")
    session.try_out(unnamed)
    chosen |= session.for_each(lambda job: [_unnamed(session, job, asked)], unnamed, _LOOKING)
    jobs = {form: job for job in grid.jobs for form in chosen[job]}
    if tuple(jobs) == grid.jobs:
        return grid
    changed: list[str] = [key for form, job in jobs.items() for key in form.keys if form.keys[key] != job.keys.get(key)]
    return replace(
        grid,
        jobs=cast(tuple[JobT, ...], tuple(jobs)),
        mentioned=tuple(dict.fromkeys([*grid.mentioned, *changed])),
        shares={form: grid.shares.get(job, 1) for form, job in jobs.items()},
        baselines={form: grid.baselines[job] for form, job in jobs.items() if job in grid.baselines},
    )


def _candidates(session: Session, job: Job, asked: set[JobT]) -> list[Stored]:
    return [each for each in stored_for(session.store, job) if each.job == job or each.job not in asked]


def _check_names(names: list[str], stored: list[Stored]) -> None:
    for name in names:
        if stored and not any(each.answers_to(name) for each in stored):
            known = dict.fromkeys(
                f"{each.record.code} (version {each.record.provenance['version']})" for each in stored
            )
            raise BadInput(f"code={name} played none of these cells. Choose from: {', '.join(list(known)[:10])}.")


def _named(session: Session, names: list[str], stored: list[Stored]) -> list[Job]:
    picks: dict[tuple[Job, str], tuple[str, Stored]] = {}
    for name in names:
        if found := [each for each in stored if each.answers_to(name)]:
            picks.setdefault((found[-1].job, found[-1].record.code), (name, found[-1]))
    forms = []
    for name, pick in picks.values():
        forms.append(pick.job.played_by(name) if len(picks) > 1 else pick.job)
        session.use(forms[-1], pick.record.code)
    return forms


def _unnamed(session: Session, job: Job, asked: set[JobT]) -> Job:
    # Damaged games are still the running code's, and are reported rather than passed over.
    record = session.store.record(folder := session.folder(job))
    has_games = record.completed if record else session.store.folders(folder)
    if has_games or not (stored := _candidates(session, job, asked)):
        return job
    session.use(stored[-1].job, stored[-1].record.code, stored[-1].played_by)
    return stored[-1].job
