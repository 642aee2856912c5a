"""Where each job's games are, what is missing, and how games are added."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote

from pipeline.cells import Columns, Decisions, Job, show
from pipeline.errors import BadInput, RunFailed
from pipeline.store import shards
from pipeline.store.files import Files, Folder
from pipeline.store.shards import SHARD_GAMES
from pipeline.support.provenance import provenance

FORMAT = 1
_MARKER = "store.json"
_RECORD = "cell.json"
_MAIN_TABLE = "games"
_NULL = "__HIVE_DEFAULT_PARTITION__"


@dataclass(frozen=True)
class Gap:
    """A shard that holds `have` games, and should hold `want`."""

    shard: int
    have: int
    want: int


@dataclass
class Survey:
    decisions: Decisions | None = None
    gaps: list[Gap] = field(default_factory=list)
    damage: list[str] = field(default_factory=list)
    unrecorded: list[tuple[int, int]] = field(default_factory=list)
    """Whole games that the record lacks, as when a driver was killed between the two writes."""

    @property
    def missing(self) -> int:
        return sum(gap.want - gap.have for gap in self.gaps)


def job_folder(job: Job) -> str:
    first = job.sides[0]
    rules = first.rules
    board = f"{rules.size}_{'-'.join(map(str, rules.fleet))}_{rules.touching}_{rules.feedback}"
    parts = job.partitions | {"rules": board, "seed": first.seed, "cell": f"c{job.id}"}
    path = "/".join(f"{key}={_NULL if value is None else quote(show(value), safe='')}" for key, value in parts.items())
    return path if job.table == _MAIN_TABLE else f"{job.table}/{path}"


def code_folder(job: Job, code: str) -> str:
    """Where the games are that code with this fingerprint played."""
    return f"{job_folder(job)}/code={code}"


def _shard_path(folder: str, shard: int) -> str:
    # Other tables have other columns. Their own suffix keeps them out of a reader's `**/*.parquet`.
    top = folder.partition("/")[0]
    return f"{folder}/{_MAIN_TABLE}-{shard:06}.parquet" if "=" in top else f"{folder}/{top}-{shard:06}.parq"


def recorded_games(record: dict[str, Any]) -> int:
    """How many games, from game 0 on without a break, a record lists as completed."""
    ranges = record["completed"]
    return ranges[0][1] if ranges and ranges[0][0] == 0 else 0


def _parse_record(data: bytes | None) -> dict[str, Any] | None:
    with suppress(ValueError, TypeError, KeyError):
        record = json.loads(data or b"")
        record["completed"] = [(int(first), int(stop)) for first, stop in record["completed"]]
        return record if {"identity", "code", "studies", "provenance", "created"} <= record.keys() else None
    return None


def _merged(ranges: list[tuple[int, int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for first, stop in sorted(ranges):
        if merged and first <= merged[-1][1]:
            first, stop = merged[-1][0], max(stop, merged.pop()[1])
        merged.append((first, stop))
    return merged


class Store:
    def __init__(self, location: str, patience: float = 0) -> None:
        self.location = location.rstrip("/") or "/"
        self._files: Files
        if location.startswith("s3://"):
            from pipeline.store.s3 import Bucket

            self._files = Bucket(location, patience)
        elif "://" in location:
            raise BadInput(f"store={location} is not supported. Give a folder, or s3://bucket/prefix.")
        else:
            self._files = Folder(location)
        self._check_format()

    def _check_format(self) -> None:
        if marker := self._files.read(_MARKER):
            try:
                found = int(json.loads(marker)["format"])
            except (ValueError, TypeError, KeyError):
                raise BadInput(f"{self.location}/{_MARKER} is damaged. Delete it, and it is written again.") from None
            if found > FORMAT:
                raise BadInput(
                    f"{self.location} has format {found}, and this release reads up to {FORMAT}. Upgrade the package."
                )

    def open_for_writing(self) -> None:
        self._files.check_writable()
        self._files.update(_MARKER, lambda old: None if old else json.dumps({"format": FORMAT}).encode())

    def record(self, folder: str) -> dict[str, Any] | None:
        return _parse_record(self._files.read(f"{folder}/{_RECORD}"))

    def records(self, below: str = "") -> dict[str, dict[str, Any]]:
        """Every readable record below a folder, by its own folder, oldest first."""
        folders = (path.rpartition("/")[0] for path in self._files.find(below, _RECORD))
        found = [(folder, self.record(folder)) for folder in folders]
        whole = [(folder, record) for folder, record in found if record and folder.endswith(f"/code={record['code']}")]
        return dict(sorted(whole, key=lambda entry: entry[1]["created"]))

    def survey(self, folder: str, games: int) -> Survey:
        """Reads every shard that the first `games` games need. A damaged shard is due back in full."""
        data = self._files.read(f"{folder}/{_RECORD}")
        record, survey = _parse_record(data), Survey()
        if record:
            survey.decisions = tuple(record["studies"])
        elif data is not None:
            survey.damage.append(f"{self.location}/{folder}/{_RECORD} is unreadable")
        for shard, first in enumerate(range(0, games, SHARD_GAMES)):
            ends = [stop for start, stop in (record["completed"] if record else []) if start <= first < stop]
            recorded = min(ends[0] - first, SHARD_GAMES) if ends else 0
            path = _shard_path(folder, shard)
            data = self._files.read(path)
            have = shards.rows(shards.decode(path, data))
            if have < recorded or (data is not None and not have):
                fault = "is missing" if data is None else "is empty" if not data else "is truncated or altered"
                survey.damage.append(f"{self.location}/{path} {fault}")
            if have > recorded:
                survey.unrecorded.append((first, first + have))
            if have < (want := max(min(games - first, SHARD_GAMES), recorded)):
                survey.gaps.append(Gap(shard, have, want))
        return survey

    def read(self, folder: str, games: int) -> Iterator[Columns]:
        """The first `games` games, a shard at a time."""
        for shard, first in enumerate(range(0, games, SHARD_GAMES)):
            path, want = _shard_path(folder, shard), min(games - first, SHARD_GAMES)
            columns = shards.decode(path, self._files.read(path))
            if columns is None or shards.rows(columns) < want:
                raise RunFailed(f"{self.location}/{path} is missing or damaged. Run `sweep` to play it again.")
            yield shards.head(columns, want)

    def extend(self, folder: str, shard: int, offset: int, columns: Columns) -> None:
        """Adds games to a shard from this offset on. A shard never shrinks, whoever else is writing to it."""
        path = _shard_path(folder, shard)

        def extended(data: bytes | None) -> bytes | None:
            old = shards.decode(path, data)
            if shards.rows(old) >= offset + shards.rows(columns):
                return None
            if shards.rows(old) < offset:
                raise RunFailed(f"{self.location}/{path} was damaged during the run. Run the same command again.")
            return shards.encode(path, shards.concatenate([shards.head(old, offset), columns]) if old else columns)

        self._files.update(path, extended)

    def note(self, job: Job, code: str, decisions: Decisions, completed: list[tuple[int, int]]) -> None:
        """Writes a job's record, or adds completed ranges of games to it."""

        def noted(data: bytes | None) -> bytes:
            record = _parse_record(data) or {
                "format": FORMAT,
                "identity": job.identity,
                "code": code,
                "studies": list(decisions),
                "provenance": provenance(),
                "created": datetime.now(UTC).isoformat(timespec="microseconds"),
                "completed": [],
            }
            return json.dumps(record | {"completed": _merged(record["completed"] + completed)}, indent=1).encode()

        self._files.update(f"{code_folder(job, code)}/{_RECORD}", noted)
