"""What makes an output folder a record: config.json, with every cell, and copies of the files that were read."""

import codecs
import json
import math
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from hashlib import sha256
from typing import Any

from pipeline.cells import Cell, Duel
from pipeline.config.arguments import without
from pipeline.config.request import Request
from pipeline.credentials import redacted_values, with_placeholders
from pipeline.output.records.copies import copies_of
from pipeline.output.records.ownership import checksum, sealed
from pipeline.parts import Part
from pipeline.store.ledger import GamesUsed
from pipeline.support.provenance import provenance, versions
from pipeline.support.spelling import digest, show

FORMAT = 2
NOT_REPEATED = ("conf", "store", "out", "tracking", "regress.baseline")
"""The keys that name places outside the folder."""
_LONGEST_IN_PLACE = 500
_BYTES_AT_ONCE = 1 << 20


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
    copies = copies_of(request)
    files = {**files, **copies.files}
    texts: dict[str, str] = {}
    config: dict[str, Any] = redacted_values(request.resolved()) | {
        "provenance": provenance(),
        "versions": versions(),
        **more,
    }
    config.pop("from_", None)
    config["record"] = {
        "format": FORMAT,
        "command": request.command,
        "arguments": [with_placeholders(word) for word in without(request.arguments, *NOT_REPEATED)],
        "conf": copies.conf,
        "inputs": copies.needs,
        "withheld": copies.withheld,
        "files": {name: checksum(content) for name, content in files.items()},
    }
    config |= {"cells": [_games(each, texts) for each in used], "texts": texts}
    return {**files, manifest: sealed(config)}


def described(used: GamesUsed) -> dict[str, Any]:
    """A cell as config.json has it."""
    return _games(used, {})


def _games(used: GamesUsed, texts: dict[str, str]) -> dict[str, Any]:
    job = used.job
    head = {"label": used.label, "id": f"c{job.id}", "code": used.code, "games": used.games}
    head |= {"played_by": used.played_by} if used.played_by else {}
    if isinstance(job, Duel):
        return (
            head
            | {key: job.identity[key] for key in job.turns._fields if key in job.identity}
            | {"a_fires": _cell(job.a, texts), "b_fires": _cell(job.b, texts)}
        )
    return head | _cell(job, texts)


def _cell(cell: Cell, texts: dict[str, str]) -> dict[str, Any]:
    parts = {"strategy": _part(cell.strategy, texts), "placement": _part(cell.placement, texts)}
    series = {"series": cell.series, "keep": cell.placement.keep} if cell.series > 1 else {}
    return parts | {"rules": _value(cell.rules.identity, texts), "seed": cell.seed, "paired": cell.paired} | series


def _part(part: Part, texts: dict[str, str]) -> dict[str, Any]:
    code: dict[str, Any] = {"source": digest(part.own.source)} if part.own else {"module": part.module}
    code |= {"files": {file.name: file.digest for file in part.data_files}} if part.files else {}
    code |= {"members": [_part(each, texts) for each in part.members]} if part.members else {}
    return {"name": part.name, **code, "settings": _value(part.options, texts)}


def _value(value: Any, texts: dict[str, str]) -> Any:
    """Returns strict JSON. A long text, such as a file's layouts, stands once in `texts` for all cells."""
    if isinstance(value, Mapping):
        return {key: _value(each, texts) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_value(each, texts) for each in value]
    if isinstance(value, str) and len(value) > _LONGEST_IN_PLACE:
        texts[key := digest(value)] = value
        return {"text": key}
    return show(value) if isinstance(value, float) and not math.isfinite(value) else value
