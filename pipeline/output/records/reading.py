"""Reads an output folder back, so that its run can be done again. The folder may come from anywhere."""

import json
import os
import posixpath
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pipeline.config.files.inputs import CODE, HELPER, READ, Need
from pipeline.errors import BadInput
from pipeline.output.records.ownership import MANIFEST, checksum, sealed
from pipeline.output.records.writing import FORMAT
from pipeline.support.activity import busy
from pipeline.support.paths import stays_inside

_REMEDY = "Get a whole copy of the folder."


@dataclass(frozen=True)
class Record:
    folder: Path
    command: str
    arguments: Sequence[str]
    tables: Mapping[str, bytes]
    versions: Mapping[str, str]
    id: str
    cells: Sequence[Mapping[str, Any]]
    conf: str
    inputs: Mapping[str, bytes]
    needs: Mapping[Need, str]
    withheld: Mapping[str, str]
    """The copies that were not made, because of a secret. Each has its original's path from the working folder."""
    edited: Sequence[str]
    """The files that are no longer as they were written."""
    knows_luck: bool
    """False if it was made before means were adjusted for luck."""


@busy("Reading the record")
def read_record(folder: Path) -> Record:
    if not os.path.isdir(folder):
        raise BadInput(f"from={folder} is not a folder. Give a command's output folder, which holds {MANIFEST}.")
    if not os.path.lexists(folder / MANIFEST):
        if any(folder.glob(f"*.{MANIFEST}")):
            raise BadInput(f"{folder} holds fitted weights, and no tables. Run the command in its *.{MANIFEST}.")
        raise BadInput(f"{folder} has no {MANIFEST}, so it is no output folder. Give the one that holds report.html.")
    text = _read(folder, MANIFEST)
    try:
        config = json.loads(text)
        if not isinstance(config, dict) or "record" not in config:
            raise BadInput(
                f"{folder / MANIFEST} is not the record of a run. Give a command's output folder; or if it is one "
                "and has a `command`, run that."
            )
        record = _record(folder, config, is_edited=sealed(config) != text)
    except BadInput:
        raise
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise BadInput(f"{folder / MANIFEST} is damaged: {cause}. {_REMEDY}") from None
    if not record.tables:
        raise BadInput(f"{folder} has no tables to compare a rerun's with. {_REMEDY}")
    return record


def _record(folder: Path, config: dict[str, Any], *, is_edited: bool) -> Record:
    record = config["record"]
    if record["format"] > FORMAT:
        raise BadInput(f"{folder} has format {record['format']}, and this release reads up to {FORMAT}. Upgrade.")
    checksums = record["files"]
    needs = {Need(*_texts([each.get(key, "") for key in Need._fields])): each["copy"] for each in record["inputs"]}
    withheld = dict(map(_texts, map(list, record.get("withheld", {}).items())))
    for need in (need for need in needs if need.kind in (CODE, HELPER, READ)):
        if os.path.isabs(need.name) or need.name != os.path.normpath(need.name):
            raise ValueError(f"{need.name!r} is no path from the working folder")
    for name in (record["conf"], *checksums, *needs.values(), *withheld):
        if not stays_inside(name):
            raise BadInput(f"{folder / MANIFEST} names {name!r}, which is not a place inside the folder. {_REMEDY}")
    inputs = {name: _read(folder, name) for name in checksums if name.startswith("inputs/")}
    tables = {name: _read(folder, name) for name in checksums if name.endswith(".csv") and "/" not in name}
    for name in (name for name in inputs if name.endswith((".yaml", ".yml"))):
        _check_defaults(folder, record["conf"], name, inputs[name].decode(errors="replace"))
    if unlisted := set(needs.values()) - inputs.keys() - withheld.keys():
        raise KeyError(min(unlisted))
    for cell in config["cells"]:
        _texts([cell["label"], cell["id"], cell["code"], cell.get("played_by", "")])
    command, results_id = _texts([record["command"], config["id"]])
    changed = [name for name, content in (inputs | tables).items() if checksum(content) != checksums[name]]
    return Record(
        folder,
        command,
        _texts(record["arguments"]),
        {name.removesuffix(".csv"): content for name, content in tables.items()},
        dict(config["versions"]),
        id=results_id,
        cells=list(config["cells"]),
        conf=record["conf"],
        inputs=inputs,
        needs=needs,
        withheld=withheld,
        edited=([MANIFEST] if is_edited else []) + changed,
        knows_luck="adjust" in config,
    )


def _check_defaults(folder: Path, conf: str, name: str, yaml: str) -> None:
    """A YAML file builds on others by their paths, from its own folder or, after a slash, from conf/."""
    listed = "".join(re.findall(r"(?ms)^defaults\s*:.*?(?=^\w|\Z)", re.sub(r"#.*", "", yaml)))
    for path in re.findall(r"[\w./-]*\.\./[\w./-]*", listed):
        start = conf if path.startswith("/") else posixpath.dirname(name)
        if not stays_inside(posixpath.normpath(f"{start}/{path}")):
            raise BadInput(f"{folder / name} builds on {path}, which is outside the folder. {_REMEDY}")


def _texts(values: Any) -> list[str]:
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise TypeError(f"{str(values)[:60]} should be texts")
    return [value.encode().decode() for value in values]


def _read(folder: Path, name: str) -> bytes:
    path = folder / name
    if not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder)):
        raise BadInput(f"{path} is a link that leads out of the folder. Put the file itself there.")
    if not os.path.isfile(path):
        raise BadInput(f"{folder} lacks {name}, which is a part of its record. {_REMEDY}")
    try:
        return path.read_bytes()
    except OSError as error:
        raise BadInput(f"Can't read {path}: {error.strerror}. {_REMEDY}") from None
