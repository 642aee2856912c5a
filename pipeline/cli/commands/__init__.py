"""One module for each command, with `run(request)`. Each checks its input before it loads anything heavy."""

import importlib
import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from pipeline.config.request import read_request
from pipeline.errors import BadInput, translated
from pipeline.output.preflight import check_destinations

if TYPE_CHECKING:
    from pipeline.output.results import Results


def execute(command: str, arguments: Sequence[str], keywords: Mapping[str, object] | None = None) -> "Results | None":
    """Reads a command's arguments and runs it. The command line and the Python API both come through here."""
    if os.environ.get("NUMBA_DISABLE_JIT", "0") != "0":
        raise BadInput(
            "The game's core needs Numba. Unset NUMBA_DISABLE_JIT, and use debug=true to debug your own files."
        )
    with translated():
        request = read_request(command, arguments, keywords)
        check_destinations(request)
        return importlib.import_module(f"pipeline.cli.commands.{command}").run(request)
