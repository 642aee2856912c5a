"""A record of format 1 has no seal, so its decisions are checked against its games before any are added to them."""

import numpy as np

from pipeline.cells import Job
from pipeline.run import adversaries, worker
from pipeline.store.paths import code_folder
from pipeline.store.store import Store
from pipeline.store.surveying import Survey
from sim.errors import PlayerError, SettingError

_CHECKED_GAMES = 100


def check_decisions(store: Store, job: Job, code: str, survey: Survey) -> None:
    """Unless the recorded decisions give the first stored games again, the survey is left to make them anew."""
    if not any(map(adversaries.needs_study, job.sides)):
        is_sound = not any(survey.decisions or ())
    else:
        is_sound = not survey.damage and _gives_its_games(store, job, code)
    if not is_sound:
        fault = f"{store.record_path(code_folder(job, code))} is not borne out by its games"
        survey.decisions, survey.damage = None, survey.damage or [fault]


def _gives_its_games(store: Store, job: Job, code: str) -> bool:
    record = store.record(folder := code_folder(job, code))
    if not record or not (games := min(record.games, _CHECKED_GAMES)):
        return False
    try:
        again = worker.play(job, code, record.decisions, 0, games).columns
    except (SettingError, PlayerError, TypeError):
        return False
    stored = next(store.read(folder, games))
    return all(np.array_equal(stored[name], again[name]) for name in again)
