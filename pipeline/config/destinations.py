"""Where a command leaves its results, for machines whose disks don't last."""

import os
from pathlib import Path

from pipeline.config.keys.commands import COMMANDS
from pipeline.config.keys.tracking_uri import SERVERS, split_sqlite
from pipeline.config.request import Request
from pipeline.errors import BadInput
from pipeline.support.paths import user_path

_JOB_FOLDERS = "working_dir_files"
"""The folder in which Ray unpacks the working folder of each submitted job."""


def destinations(request: Request) -> dict[str, Path]:
    """Returns, by its key, the absolute path of each local place that would hold the only copy of a result."""
    settings, keys = request.settings, COMMANDS[request.command].keys
    if settings.preview:
        return {}
    places = {}
    stores_games = "store" in request.given if request.command == "rerun" else "preview" in keys
    if stores_games and request.command != "analyze" and "://" not in settings.store:
        places["store"] = settings.store
    if settings.regress.update:
        places["regress.baseline"] = settings.regress.baseline or "conf/baseline.json"
    else:
        is_tracked = "tracking.uri" in keys and settings.tracking.enabled
        # A server keeps a copy of the report, which is enough unless a folder was asked for.
        if "out" in keys and (settings.out or not is_tracked or not settings.tracking.uri.startswith(SERVERS)):
            places["out"] = settings.out or "results"
        if is_tracked and (database := split_sqlite(settings.tracking.uri)[0]):
            places["tracking.uri"] = database
    return {key: Path(os.path.abspath(user_path(place, key))) for key, place in places.items()}


def check_outlasts_job(request: Request) -> None:
    """Refuses to write results into the temporary folder of a job from `ray job submit`."""
    if _JOB_FOLDERS not in Path.cwd().parts:
        return
    if lost := [key for key, path in destinations(request).items() if _JOB_FOLDERS in path.parts]:
        raise BadInput(
            "This job runs in a temporary folder, which Ray deletes with any results in it. "
            f"Give a full path on the head for: {', '.join(lost)}."
        )
