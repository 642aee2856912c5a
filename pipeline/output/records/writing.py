"""What makes an output folder a record: config.json, with every cell, and copies of the files that were read."""

import codecs
import json
import math
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from typing import Any

from pipeline.cells import Cell, Duel
from pipeline.config.arguments import without
from pipeline.config.files.inputs import REGRESS_BASELINE, current_inputs
from pipeline.config.files.text_files import MAX_FILE_BYTES
from pipeline.config.request import Request
from pipeline.errors import redact
from pipeline.output.records.ownership import checksum, sealed
from pipeline.parts import Part
from pipeline.store.ledger import GamesUsed
from pipeline.support.messages import warn
from pipeline.support.provenance import provenance, versions
from pipeline.support.spelling import digest, show

FORMAT = 1
NOT_REPEATED = ("conf", "store", "out", "tracking", "regress.baseline")
"""The keys that name places outside the folder."""
_LONGEST_IN_PLACE = 500
_BYTES_AT_ONCE = 1 << 20


def hidden(text: str) -> str:
    """With no credentials. A cluster's address has no scheme to know it by.

    >>> hidden("cluster.address=ada:secret@head:6379")
    'cluster.address=head:6379'
    """
    return re.sub(r"""(\baddress['"]?\s*[=:]\s*['"]?)(?![^\s'"]*://)[^\s'"]*@""", r"\1", redact(text))


def results_id(title: str, tables: Iterable[bytes]) -> str:
    """The `digest` of the title and a list of the tables' texts, taken in pieces so that no table is copied whole."""
    hashed = sha256(f"[{json.dumps(title)}, [".encode())
    for number, table in enumerate(tables):
        hashed.update(b', "' if number else b'"')
        pieces = (table[first : first + _BYTES_AT_ONCE] for first in range(0, len(table), _BYTES_AT_ONCE))
        for text in codecs.iterdecode(pieces, "utf-8"):
            hashed.update(json.dumps(text)[1:-1].encode())
        hashed.update(b'"')
    hashed.update(b"]]")
    return hashed.hexdigest()[:24]


def citation(title: str, record_id: str) -> str:
    made = provenance()
    return (
        f"{title}. Record {record_id}, {datetime.now(UTC):%Y-%m-%d}. "
        f"Made with battleship-pipeline {made['version']}, commit {made['commit']}."
    )


def with_record(
    request: Request, files: Mapping[str, bytes], used: Sequence[GamesUsed], more: Mapping[str, Any], manifest: str
) -> dict[str, bytes]:
    """The files, then copies of the inputs, and last the manifest, which has `more` beside the settings."""
    copies, conf, needs = _copies(request)
    files = {**files, **copies}
    texts: dict[str, str] = {}
    config: dict[str, Any] = request.resolved() | {"provenance": provenance(), "versions": versions(), **more}
    config.pop("from_", None)
    config["command"] = hidden(config["command"])
    config["cluster"]["address"] = hidden(f"address={config['cluster']['address'] or ''}").partition("=")[2] or None
    tracking = config["tracking"]
    tracking["name"] = tracking["name"] and redact(tracking["name"])
    tracking["tags"] = {name: redact(value) for name, value in tracking["tags"].items()}
    config["record"] = {
        "format": FORMAT,
        "command": request.command,
        "arguments": [hidden(word) for word in without(request.arguments, *NOT_REPEATED)],
        "conf": conf,
        "inputs": needs,
        "files": {name: checksum(content) for name, content in files.items()},
    }
    config |= {"cells": [_games(each, texts) for each in used], "texts": texts}
    return {**files, manifest: sealed(config)}


def _copies(request: Request) -> tuple[dict[str, bytes], str, list[dict[str, str]]]:
    """Each copy by its name in the folder; the name of the copied conf/; and which copy meets each need."""
    inputs = current_inputs()
    yaml = {Path(os.path.normpath(path)): inputs.content(path) for path in sorted(request.catalogue.own_files)}
    root = Path(os.path.commonpath([inputs.conf, *yaml]))  # A file can build on one that is above conf/.

    def in_conf(path: Path) -> str:
        return Path("inputs/conf", path.relative_to(root)).as_posix()

    copies = {in_conf(path): _without_secrets(content) for path, content in yaml.items()}
    needs = []
    for need, path in inputs.found.items():
        content = inputs.content(path)
        if path.is_relative_to(inputs.conf) and ".." not in path.parts and need != REGRESS_BASELINE:
            name = in_conf(path)
        else:
            name = f"inputs/files/{_plain_name(path)}"
        if copies.get(name, content) != content or not name.isprintable():
            name = f"inputs/files/{checksum(content)[:8]}/{_plain_name(path)}"
        is_text = len(content) <= MAX_FILE_BYTES and b"\0" not in content
        if name not in copies and is_text and _without_secrets(content) != content:
            warn(f"{path} seems to hold a password or a key, and is copied as it is. Look at {name} before sharing it.")
        copies[name] = content
        needs.append(need._asdict() | {"copy": name})
    return copies, in_conf(inputs.conf), needs


def _plain_name(path: Path) -> str:
    return re.sub(r"[^\w.\-]|^\.", "_", path.name)


def _without_secrets(content: bytes) -> bytes:
    return hidden(content.decode(errors="surrogateescape")).encode(errors="surrogateescape")


def described(used: GamesUsed) -> dict[str, Any]:
    """A cell as config.json has it."""
    return _games(used, {})


def _games(used: GamesUsed, texts: dict[str, str]) -> dict[str, Any]:
    job = used.job
    head = {"label": used.label, "id": f"c{job.id}", "code": used.code, "games": used.games}
    head |= {"played_by": used.played_by} if used.played_by else {}
    if isinstance(job, Duel):
        return head | {"salvo": job.salvo, "a_fires": _cell(job.a, texts), "b_fires": _cell(job.b, texts)}
    return head | _cell(job, texts)


def _cell(cell: Cell, texts: dict[str, str]) -> dict[str, Any]:
    parts = {"strategy": _part(cell.strategy, texts), "placement": _part(cell.placement, texts)}
    series = {"series": cell.series, "keep": cell.placement.keep} if cell.series > 1 else {}
    return parts | {"rules": _value(asdict(cell.rules), texts), "seed": cell.seed, "paired": cell.paired} | series


def _part(part: Part, texts: dict[str, str]) -> dict[str, Any]:
    code: dict[str, Any] = {"source": digest(part.own.source)} if part.own else {"module": part.module}
    code |= {"files": {file.name: file.digest for file in part.data_files}} if part.files else {}
    return {"name": part.name, **code, "settings": _value(part.options, texts)}


def _value(value: Any, texts: dict[str, str]) -> Any:
    """As strict JSON. A long text, such as a file's layouts, stands once in `texts`, however many cells have it."""
    if isinstance(value, Mapping):
        return {key: _value(each, texts) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_value(each, texts) for each in value]
    if isinstance(value, str) and len(value) > _LONGEST_IN_PLACE:
        texts[key := digest(value)] = value
        return {"text": key}
    return show(value) if isinstance(value, float) and not math.isfinite(value) else value
