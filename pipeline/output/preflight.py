"""Says at once, before any game is played, what would go wrong with the places that a command writes to."""

import os
import re
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from pipeline.config.keys.commands import COMMANDS
from pipeline.config.keys.tracking_uri import tracking_uri
from pipeline.config.request import Request
from pipeline.errors import BadInput
from pipeline.output import tracking
from pipeline.output.records.ownership import MANIFEST, contents
from pipeline.support.paths import user_path

RESULTS = Path("results")
_SWEEP_TABLES = ("summary", "histograms", "comparisons", "optimum")
_TABLES = {
    "sweep": _SWEEP_TABLES,
    "analyze": _SWEEP_TABLES,
    "exploit": ("exploit", *_SWEEP_TABLES),
    "reproduce": ("claims", "sensitivity", *_SWEEP_TABLES),
    "explain": ("explain", "sinkings", "found_last", "differences", "hit_chance", "squares"),
    "duel": ("duel",),
    "tournament": ("standings", "duel"),
    "tune": ("winner", "trials", "importance"),
    "nash": ("mix", "payoffs", "worst_case", "rounds"),
    "fit": ("fit",),
    "solve": ("solve",),
    "advise": ("advice",),
    "regress": ("regress", "speed", "summary", "histograms"),
}
"""Those that are certain beforehand. A file in the way of any other is noticed when the results are written."""


def check_folder(folder: Path, key: str) -> None:
    """Refuses a folder that could not be made or written to, without making it."""
    place = user_path(folder, key).absolute()
    try:
        nearest = next(path for path in (place, *place.parents) if os.path.lexists(path))
        os.rmdir(tempfile.mkdtemp(prefix=".probe", dir=nearest))
    except OSError as error:
        raise BadInput(f"Can't write to {folder}: {error.strerror}. Mend that, or choose another {key}=...") from None


def check_room(request: Request, names: Iterable[str], manifest: str = MANIFEST) -> None:
    """Refuses an `out` in which these files would replace somebody's own, or a game that somebody played."""
    if not (out := request.settings.out):
        return
    if obstacle := contents(user_path(out, "out"), manifest).obstacle([manifest, *names]):
        raise BadInput(f"{obstacle}. It won't be replaced: move it, or choose another out=...")


def check_destinations(request: Request) -> None:
    settings, keys = request.settings, COMMANDS[request.command].keys
    if "store" in keys:
        user_path(settings.store, "store")
    if settings.regress.baseline:
        user_path(settings.regress.baseline, "regress.baseline")
    database = tracking.database_path(uri := settings.tracking.uri)
    logs_nothing = settings.preview or settings.regress.update or not settings.tracking.enabled
    is_tracked = "tracking.uri" in keys and not logs_nothing
    if is_tracked or request.command == "ui":
        tracking.check_address(uri, bool(os.environ.get("MLFLOW_TRACKING_URI")) and uri == tracking_uri(None))
    if database and request.command == "ui":
        tracking.check_database(database, will_log=False)
    tracking.check_names(settings.tracking)
    if "out" not in keys or settings.preview or (request.command == "play" and not settings.out):
        return
    # A store that exists may be read-only and yet hold every game.
    is_new = "://" not in settings.store and not os.path.exists(os.path.expanduser(f"{settings.store}/store.json"))
    if is_new and "store" in keys and request.command != "analyze":
        check_folder(Path(settings.store), "store")
    if "://" in (settings.out or ""):
        raise BadInput(f"out={settings.out} is not a folder. Give a local one; MLflow keeps a copy of it.")
    check_folder(Path(settings.out or RESULTS), "out")
    if settings.regress.update:
        if settings.tracking.name or settings.tracking.tags:
            raise BadInput("regress.update=true logs no run to name or to tag. Leave those keys out.")
        if settings.regress.baseline:
            _check_replaceable(user_path(settings.regress.baseline, "regress.baseline"))
    elif request.command in _TABLES and settings.out:
        check_room(request, _certain_files(request, settings.out))
    elif request.command == "play":
        check_room(request, [])
    if is_tracked and database:
        check_folder(database.parent, "tracking.uri")
        tracking.check_database(database, will_log=True)
    elif is_tracked:
        tracking.check_server(uri)


def _certain_files(request: Request, out: str) -> list[str]:
    tables = _tables(request, out)
    pictures = ("histograms", "ecdfs") if "comparisons" in tables else ()
    figures = [f"figures/{name}.{kind}" for name in pictures for kind in request.settings.figures]
    return ["report.html", *(f"{name}.csv" for name in tables), *figures]


def _tables(request: Request, out: str) -> tuple[str, ...]:
    if request.settings.narrow.rounds:
        return ("optimum", "curve")
    # The grid is expanded only if the answer matters, since a large one takes seconds.
    if request.command in ("sweep", "analyze") and os.path.lexists(user_path(out, "out") / "layouts.csv"):
        has_layouts = any(cell.placement.layout_names for cell in request.cells().jobs)
        return (*_SWEEP_TABLES, "layouts") if has_layouts else _SWEEP_TABLES
    return _TABLES[request.command]


def _check_replaceable(baseline: Path) -> None:
    """A baseline may be written over an older or a damaged one, but over no other file."""
    with suppress(OSError), baseline.open("rb") as file:
        if (start := file.read(100)) and not re.match(rb'\s*\{\s*"(format|cells)"', start):
            raise BadInput(f"{baseline} is not a baseline, and won't be replaced. Choose another regress.baseline=...")
