"""`rerun`: does again what an output folder records, from that folder alone, and compares the results."""

import importlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.config.arguments import key_of, without
from pipeline.config.files.inputs import POSITION, REGRESS_BASELINE, Inputs, current_inputs, reading
from pipeline.config.keys.commands import COMMANDS
from pipeline.config.request import Request, read_request
from pipeline.errors import BadInput, RunFailed
from pipeline.output import tracking
from pipeline.output.preflight import RESULTS, check_destinations
from pipeline.output.records.reading import Record, read_record
from pipeline.output.records.writing import NOT_REPEATED
from pipeline.store.migrations import as_analysed
from pipeline.support.messages import note
from pipeline.support.paths import user_path

if TYPE_CHECKING:
    from pipeline.output.results import Results

_REPEATABLE = (
    "sweep",
    "analyze",
    "explain",
    "duel",
    "tournament",
    "exploit",
    "tune",
    "nash",
    "fit",
    "solve",
    "advise",
    "reproduce",
    "regress",
)


def run(request: Request) -> "Results | None":
    if not request.settings.from_:
        raise BadInput("`rerun` needs an output folder. Add from=FOLDER.")
    record = read_record(user_path(request.settings.from_, "from"))
    if record.command == "advise" and POSITION not in record.needs:
        raise BadInput(f"{record.folder} holds a game at a real board. To grade it, give its file to advise position=")
    if record.command not in _REPEATABLE:
        raise BadInput(f"{record.folder} records `{record.command}`, and `rerun` does: {', '.join(_REPEATABLE)}.")
    _check_untouched(request, record.folder)
    with tempfile.TemporaryDirectory(prefix="battleship-rerun-") as name:
        scratch = Path(name).resolve()
        with _explained(record, scratch, has_store="store" in request.given), reading(_unpacked(record, scratch)):
            again = _recorded_request(record, scratch, request)
            check_destinations(again)
            from pipeline.output.records.repeat import Repeat, repeating

            if code := _code_to_run(record, again):
                note(f"Running the Python in {', '.join(str(record.folder / copy) for copy in dict.fromkeys(code))}.")
            with repeating(Repeat(record, request.command_line())):
                return importlib.import_module(f"pipeline.cli.commands.{again.command}").run(again)


def _code_to_run(record: Record, request: Request) -> list[str]:
    """A recorded player's games are read from the record, so its code is not among these."""

    def is_recorded(by: str) -> bool:
        group, _, name = by.partition(",")[0].partition("=")
        return bool(name) and current_inputs().is_never_called(request.catalogue.option(group, name))

    needs = (need for need, copy in record.needs.items() if copy.endswith((".py", ".pickle", ".pkl", ".joblib")))
    return [record.needs[need] for need in needs if not is_recorded(need.by)]


def _check_untouched(request: Request, folder: Path) -> None:
    settings = request.settings
    places = {
        "out": settings.out or RESULTS,
        "store": "store" in request.given and "://" not in settings.store and settings.store,
        "tracking.uri": settings.tracking.enabled and tracking.database_path(settings.tracking.uri),
    }
    for key, place in places.items():
        if place and Path(os.path.realpath(user_path(place, key))).is_relative_to(os.path.realpath(folder)):
            raise BadInput(
                f"{key} would be {place}, which is in {folder}, and a rerun leaves that folder as it is. "
                f"Run this from outside the folder, or give {key} a place outside it."
            )


def _unpacked(record: Record, scratch: Path) -> Inputs:
    """Copies what the record lists, so that no other file in its folder can play a part."""
    if absent := [path for path in record.withheld.values() if not os.path.isfile(path)]:
        raise BadInput(
            f"It has no copy of {' or '.join(absent)}, which seemed to hold a password or a key. "
            "Get that from whoever made the record, and put it at that path from the working folder."
        )
    try:
        for name, path in record.withheld.items():
            note(f"Using your own {path}, since the record has no copy of it.")
            (scratch / name).parent.mkdir(parents=True, exist_ok=True)
            (scratch / name).symlink_to(os.path.abspath(path))
        (scratch / record.conf).mkdir(parents=True, exist_ok=True)
        for name, content in record.inputs.items():
            (scratch / name).parent.mkdir(parents=True, exist_ok=True)
            with open(scratch / name, "xb") as copy:  # Never through one of those links.
                copy.write(content)
    except OSError as error:
        raise RunFailed(f"Can't copy the inputs of {record.folder}: {error.strerror}. Try another TMPDIR.") from None
    inputs = Inputs(scratch / record.conf, {need: scratch / name for need, name in record.needs.items()})
    if REGRESS_BASELINE in record.needs:
        inputs.keep(REGRESS_BASELINE, scratch / record.needs[REGRESS_BASELINE])
    return inputs


def _recorded_request(record: Record, scratch: Path, own: Request) -> Request:
    """What was asked then, with the cluster and the places that are asked for now."""
    words = without(record.arguments, *NOT_REPEATED)
    if not record.knows_luck and "adjust" in COMMANDS[record.command].keys:
        words = [*words, "adjust=false"]
    then = read_request(record.command, [*words, f"conf={scratch / record.conf}"])
    if then.settings.preview or then.settings.regress.update:
        raise BadInput(f"The command that {record.folder} records makes no tables. Get a whole copy of the folder.")
    regress = then.settings.regress
    if record.command == "regress":
        if REGRESS_BASELINE not in record.needs:
            raise BadInput("The folder has no copy of the baseline that `regress` judged against.")
        regress = regress.model_copy(update={"baseline": str(scratch / record.needs[REGRESS_BASELINE])})
    now = own.settings
    changes: dict[str, object] = {
        key: getattr(now, key) for key in ("figures", "tables", "time_limit") if key in own.given
    }
    if record.command == "tournament":  # Its entrants are known by their limits, and nobody is called.
        changes.pop("time_limit", None)
    changes |= {
        "store": now.store if "store" in own.given else str(scratch / "games"),
        "cluster": now.cluster.model_copy(update={"kind": "inline"}) if then.settings.debug else now.cluster,
        "out": now.out,
        "tracking": now.tracking,
        "regress": regress,
        "code": None,
    }
    settings = then.settings.model_copy(update=changes)
    given_now = without(own.arguments, "from", "cluster")
    arguments = (*without(words, "code", *map(key_of, given_now)), *given_now)
    # `analyze` is a sweep that may not play, and a rerun must.
    again = replace(then, command=record.command.replace("analyze", "sweep"), arguments=arguments, settings=settings)
    return as_analysed(again, record.cells)


@contextmanager
def _explained(record: Record, scratch: Path, *, has_store: bool) -> Iterator[None]:
    """Errors name the folder's own files, and not their copies."""
    try:
        yield
    except BadInput as error:
        cause = str(error).replace(str(scratch), str(record.folder))
        raise BadInput(f"Can't rerun {record.folder}. {cause}") from None
    except RunFailed as error:
        if has_store:
            raise
        raise RunFailed(f"{error}\nA rerun keeps its games only if it is given store=..., so these are gone.") from None
