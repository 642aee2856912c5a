"""Writes a report to its folder."""

import json
import time
from itertools import count
from pathlib import Path

import polars as pl
import polars.selectors as cs

from analysis.figures import render
from pipeline.config.request import Request
from pipeline.errors import RunFailed
from pipeline.output.page import page
from pipeline.output.preflight import RESULTS
from pipeline.output.report import Report
from pipeline.support.provenance import provenance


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


def write_out(request: Request, report: Report) -> tuple[Path, list[Path]]:
    """The folder, and the files written in it."""
    images = {picture.name: render(picture.figure, "png") for picture in report.pictures}
    files = {f"{name}.csv": csv_text(table).encode() for name, table in report.tables.items()}
    for picture in report.pictures:
        for kind in request.settings.figures:
            files[f"figures/{picture.name}.{kind}"] = (
                images[picture.name] if kind == "png" else render(picture.figure, kind)
            )
    config = request.resolved() | {"provenance": provenance()}
    files["config.json"] = json.dumps(config, indent=1, default=str).encode()
    files["report.html"] = page(report, images, request.command_line()).encode()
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
