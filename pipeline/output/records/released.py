"""Output folders of release 1.0.0, whose config.json has no list of the files beside it."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

_TABLES = {
    "summary histograms regress": "cell,",
    "layouts": "cell,layout,games,mean,se,ships",
    "comparisons duel": "a,b,",
    "optimum exploit speed table5": "strategy,",
    "round_robin": "(table,)?player,",
    "solve gaps": r"rules\.rows,",
    "curve confirmation table6 adversary": "exponent,",
    "table1 table2 ks randomization": "pattern,",
    "default_readings": "reading,",
    "precision": "games,",
    "claims": "claim,",
    "sensitivity": "setting,",
}
"""How the header of each table began."""
_FIGURE = re.compile(
    r"(banned|curves|differences|ecdfs|frontier|hardest|histograms|layout|means|openings|patterns|precision"
    r"|optimum(-\d+)?|round-robin-\d+)\.(png|svg|pdf)"
)
_WRITING_SECONDS = 5


def is_released(config: Any) -> bool:
    return (
        isinstance(config, dict)
        and "record" not in config
        and isinstance(config.get("provenance"), dict)
        and str(config.get("command")).startswith("python -m pipeline ")
    )


def released_files(folder: Path) -> dict[str, bool]:
    """The files that have the names and the looks of that release's, and whether each has changed since its run."""
    written = (folder / "config.json").stat().st_mtime
    return {name: (folder / name).stat().st_mtime > written + _WRITING_SECONDS for name in _recognised(folder)}


def _recognised(folder: Path) -> Iterator[str]:
    starts = {f"{name}.csv": header for names, header in _TABLES.items() for name in names.split()}
    starts |= {"config.json": "{", "report.html": '<!doctype html>\n<html lang="en">'}
    starts |= {f"figures/{path.name}": "" for path in folder.glob("figures/*") if _FIGURE.fullmatch(path.name)}
    for name, start in starts.items():
        if os.path.isfile(path := folder / name) and not path.is_symlink():
            with suppress(OSError), path.open("rb") as file:
                if re.match(start.encode(), file.read(100)):
                    yield name
