"""Says at once, before any game is played, what would go wrong with the places that a command writes to."""

import os
import tempfile
from pathlib import Path

from pipeline.config.commands import COMMANDS
from pipeline.config.request import Request
from pipeline.errors import BadInput
from pipeline.output import tracking
from pipeline.support.messages import warn

RESULTS = Path("results")


def check_folder(folder: Path, key: str) -> None:
    """Refuses a folder that could not be made or written to, without making it."""
    try:
        place = folder.expanduser().absolute()
        nearest = next(path for path in (place, *place.parents) if path.exists())
        os.rmdir(tempfile.mkdtemp(prefix=".probe", dir=nearest))
    except OSError as error:
        raise BadInput(f"Can't write to {folder}: {error.strerror}. Mend that, or choose another {key}=...") from None


def check_destinations(request: Request) -> None:
    settings = request.settings
    if "out" not in COMMANDS[request.command].keys or settings.preview:
        return
    # A store that exists may be read-only and yet hold every game.
    is_new = "://" not in settings.store and not os.path.exists(os.path.expanduser(f"{settings.store}/store.json"))
    if is_new and request.command not in ("analyze", "fit"):
        check_folder(Path(settings.store), "store")
    if "://" in (settings.out or ""):
        raise BadInput(f"out={settings.out} is not a folder. Give a local one; MLflow keeps a copy of it.")
    check_folder(Path(settings.out or RESULTS), "out")
    if "tracking.uri" not in COMMANDS[request.command].keys or not settings.tracking.enabled:
        return
    uri = settings.tracking.uri
    if database := tracking.database_path(uri):
        check_folder(database.parent, "tracking.uri")
    elif reason := tracking.unreachable(uri):
        warn(f"MLflow at {uri} can't be reached ({reason}). The games and the report will be kept all the same.")
