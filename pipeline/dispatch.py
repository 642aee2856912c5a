"""Reads a command's arguments and runs it. The command line and the Python API both come through here."""

import importlib
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from pipeline.config.request import read_request
from pipeline.destinations import check_destinations
from pipeline.errors import BadInput, translated

if TYPE_CHECKING:
    from pipeline.results import Results


def execute(command: str, arguments: Sequence[str]) -> "Results | None":
    if os.environ.get("NUMBA_DISABLE_JIT", "0") != "0":
        raise BadInput(
            "The game's core needs Numba. Unset NUMBA_DISABLE_JIT, and use debug=true to debug your own files."
        )
    with translated():
        request = read_request(command, arguments)
        check_destinations(request)
        return importlib.import_module(f"pipeline.commands.{command}").run(request)
