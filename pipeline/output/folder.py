"""Writes a command's files to its output folder."""

import io
import time
from collections.abc import Mapping
from itertools import count
from pathlib import Path

import polars as pl
import polars.selectors as cs

from pipeline.config.files.inputs import current_inputs
from pipeline.config.request import Request
from pipeline.errors import RunFailed
from pipeline.output.preflight import RESULTS
from pipeline.output.records.ownership import MANIFEST, Contents, contents, replace_contents

_ROWS_AT_ONCE = 20_000


def csv_content(table: pl.DataFrame) -> bytes:
    """A spreadsheet would run text that starts like a formula, so such text gets a leading apostrophe."""
    content = io.BytesIO()
    for first in range(0, table.height or 1, _ROWS_AT_ONCE):
        rows = table.slice(first, _ROWS_AT_ONCE).with_columns(cs.string().str.replace(r"^([\t\r]|\s*[=+\-@])", "'${1}"))
        content.write(rows.write_csv(include_header=not first).encode())
    return content.getvalue()


def write_out(request: Request, files: Mapping[str, bytes], manifest: str = MANIFEST) -> tuple[Path, str | None]:
    """The folder that the files are in and, if `out` could not be used after all, why."""
    try:
        if request.settings.out:
            earlier = contents(Path(request.settings.out).expanduser(), manifest)
        else:
            earlier = Contents(_new_folder(RESULTS, request.command))
        if obstacle := earlier.obstacle(files) or earlier.input_at_risk(_inputs(request, earlier.folder), files):
            earlier = Contents(_new_folder(earlier.folder, request.command))
        replace_contents(earlier, files)
    except OSError as error:
        raise RunFailed(
            f"Can't write the results: {error}. The games are kept; mend that, or choose another out=, and run again."
        ) from None
    return earlier.folder, obstacle and f"{obstacle}. Nothing was replaced, and the results are in {earlier.folder}."


def _inputs(request: Request, out: Path) -> list[Path]:
    """The files that were read and, if it is a record's copy, the whole of the conf/ that is in use."""
    inputs = current_inputs()
    paths = [*inputs.found.values(), *request.catalogue.own_files]
    return [*paths, inputs.conf] if out.resolve() in inputs.conf.parents else paths


def _new_folder(parent: Path, command: str) -> Path:
    stem = f"{command}-{time.strftime('%Y%m%d-%H%M%S')}"
    parent.mkdir(parents=True, exist_ok=True)
    for attempt in count(1):
        folder = parent / (stem if attempt == 1 else f"{stem}-{attempt}")
        try:
            folder.mkdir()
            break
        except FileExistsError:
            continue
    return folder
