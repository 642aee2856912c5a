"""One module for each command, with `run(request)`. Each checks its input before it loads anything heavy."""

import importlib
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from typing import TYPE_CHECKING

from pipeline.config.destinations import check_outlasts_job
from pipeline.config.files.inputs import REGRESS_BASELINE, Inputs, reading
from pipeline.config.request import Request, read_request
from pipeline.errors import BadInput, translated
from pipeline.output.preflight import check_destinations
from pipeline.support.activity import reporting
from pipeline.support.paths import user_path

if TYPE_CHECKING:
    from pipeline.output.results import Results


def execute(command: str, arguments: Sequence[str], keywords: Mapping[str, object] | None = None) -> "Results | None":
    """Reads a command's arguments and runs it. The command line and the Python API both come through here."""
    with prepared(command, arguments, keywords) as request:
        return importlib.import_module(f"pipeline.cli.commands.{command}").run(request)


@contextmanager
def prepared(command: str, arguments: Sequence[str], keywords: Mapping[str, object] | None) -> Iterator[Request]:
    if os.environ.get("NUMBA_DISABLE_JIT", "0") != "0":
        raise BadInput(
            "The game's core needs Numba. Unset NUMBA_DISABLE_JIT, and use debug=true to debug your own files."
        )
    with translated():
        request = read_request(command, arguments, keywords)
        inputs = Inputs(request.catalogue.own_folder, unwritten=request.catalogue.unwritten)
        # Somebody at a debugger's prompt, or in a browser, needs no reminders.
        with reading(inputs), nullcontext() if request.settings.debug or command == "web" else reporting():
            check_outlasts_job(request)
            if command != "rerun":  # Its destinations depend on the record.
                check_destinations(request)
            if command == "regress":
                _keep_baseline(request, inputs)
            yield request


def _keep_baseline(request: Request, inputs: Inputs) -> None:
    from pipeline.cli.commands.regress import BASELINE

    with suppress(BadInput):  # `regress` says what is wrong with it.
        inputs.keep(REGRESS_BASELINE, user_path(request.settings.regress.baseline or BASELINE, "regress.baseline"))
