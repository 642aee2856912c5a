"""Writes an outcome to its folder."""

import json
import time
from itertools import count
from pathlib import Path

import polars as pl
import polars.selectors as cs

from analysis.figures import render
from pipeline.config.request import Request
from pipeline.destinations import RESULTS
from pipeline.errors import RunFailed
from pipeline.outcome import Outcome
from pipeline.provenance import provenance
from pipeline.report.page import page


def make_out(request: Request) -> Path:
    if request.settings.out:
        folder = Path(request.settings.out).expanduser()
        folder.mkdir(parents=True, exist_ok=True)
        return folder
    stem = f"{request.command}-{time.strftime('%Y%m%d-%H%M%S')}"
    for attempt in count(1):
        folder = RESULTS / (stem if attempt == 1 else f"{stem}-{attempt}")
        try:
            folder.mkdir(parents=True)
            break
        except FileExistsError:
            continue
    return folder


def csv_text(table: pl.DataFrame) -> str:
    """A spreadsheet would run text that starts like a formula, so such text gets a leading apostrophe."""
    return table.with_columns(cs.string().str.replace(r"^([\t\r]|\s*[=+\-@])", "'${1}")).write_csv()


def write_out(request: Request, outcome: Outcome) -> tuple[Path, list[Path]]:
    """The folder, and the files written in it."""
    images = {picture.name: render(picture.figure, "png") for picture in outcome.pictures}
    files = {f"{name}.csv": csv_text(table).encode() for name, table in outcome.tables.items()}
    for picture in outcome.pictures:
        for kind in request.settings.figures:
            files[f"figures/{picture.name}.{kind}"] = (
                images[picture.name] if kind == "png" else render(picture.figure, kind)
            )
    config = request.resolved() | {"provenance": provenance()}
    files["config.json"] = json.dumps(config, indent=1, default=str).encode()
    files["report.html"] = page(outcome, images, request.command_line()).encode()
    try:
        folder = make_out(request)
        for name, content in files.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(content)
    except OSError as error:
        raise RunFailed(
            f"Can't write the report: {error}. The games are kept; mend that, or choose another out=, and run again."
        ) from None
    return folder, [folder / name for name in files]
