"""A distributed experiment pipeline for Battleship strategy.

The names in `__all__`, and those of `sim.api`, are public and keep working in every later release. Nothing else is.
"""

import os
import sys
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from pipeline.support.machine import why_unsupported
from pipeline.version import __version__

if _reason := why_unsupported():
    # Both `python -m pipeline` and `battleship` import this package before they reach any code of the command line.
    if os.path.basename(sys.argv[0]) in ("-m", "battleship", "battleship.exe"):
        sys.exit(f"error: {_reason}")
    raise ImportError(_reason)

if TYPE_CHECKING:
    from pipeline.api import (
        BadInput,
        Results,
        RunFailed,
        advise,
        analyze,
        duel,
        explain,
        exploit,
        fit,
        nash,
        rerun,
        scan_games,
        shots,
        solve,
        sweep,
        tournament,
        tune,
        web,
    )

__all__ = [
    "BadInput",
    "Results",
    "RunFailed",
    "__version__",
    "advise",
    "analyze",
    "duel",
    "explain",
    "exploit",
    "fit",
    "nash",
    "rerun",
    "scan_games",
    "shots",
    "solve",
    "sweep",
    "tournament",
    "tune",
    "web",
]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `--help` and workers don't wait for polars.
    if name not in __all__:
        raise AttributeError(f"module 'pipeline' has no attribute '{name}'")
    for package in ("analysis", "sim"):
        if (found := find_spec(package)) and found.submodule_search_locations is None:
            raise ImportError(f"{found.origin} hides this project's package `{package}`. Rename that file.")
    from pipeline import api

    return getattr(api, name)
