"""Where each job's games are, what is missing, and how games are added."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import quote

from pipeline.cells import Columns, Decisions, Job, show
from pipeline.errors import BadInput, RunFailed
from pipeline.store import shards
from pipeline.store.cell_record import FORMAT, CellRecord, Ranges
from pipeline.store.files import Files, Folder
from pipeline.store.shards import SHARD_GAMES

_MARKER = "store.json"
_RECORD = "cell.json"
_MAIN_TABLE = "games"
_OURS = re.compile(r"(.*/cell=c\w+/code=f\w+)/(?:cell\.json|games-\d{6}\.parquet|duels-\d{6}\.parq)")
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
    is_sealed: bool = True
    gaps: list[Gap] = field(default_factory=list)
    damage: list[str] = field(default_factory=list)
    unrecorded: Ranges = field(default_factory=list)
    """Whole games that the record lacks, as when a driver was killed between the two writes."""

    @property
    def is_whole(self) -> bool:
        return not self.gaps and not self.damage and self.decisions is not None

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
        if (found := self._format(self._files.read(_MARKER))) > FORMAT:
            raise BadInput(
                f"{self.location} has format {found}, and this release reads up to {FORMAT}. Upgrade the package."
            )

    def _format(self, marker: bytes | None) -> int:
        try:
            return int(json.loads(marker)["format"]) if marker else 0
        except (ValueError, TypeError, KeyError, OverflowError):
            raise BadInput(f"{self.location}/{_MARKER} is damaged. Delete it, and it is written again.") from None

    def open_for_writing(self) -> None:
        self._files.check_writable()
        marker = json.dumps({"format": FORMAT}).encode()
        self._files.update(_MARKER, lambda old: marker if self._format(old) < FORMAT else None)

    def record(self, folder: str) -> CellRecord | None:
        return CellRecord.parse(folder, self._files.read(f"{folder}/{_RECORD}"))

    def folders(self, below: str = "") -> list[str]:
        """Every folder that holds a record or a shard, whole or not."""
        return sorted({found[1] for path in self._files.find(below) if (found := _OURS.fullmatch(path))})

    def records(self, below: str = "") -> dict[str, CellRecord]:
        """Every readable record below a folder, by its own folder, oldest first."""
        whole = [(folder, record) for folder in self.folders(below) if (record := self.record(folder))]
        return dict(sorted(whole, key=lambda entry: entry[1].created))

    def record_path(self, folder: str) -> str:
        return f"{self.location}/{folder}/{_RECORD}"

    def survey(self, folder: str, games: int) -> Survey:
        """Reads every shard that the first `games` games need. A damaged shard is due back in full."""
        data = self._files.read(f"{folder}/{_RECORD}")
        record, survey = CellRecord.parse(folder, data), Survey()
        if record:
            survey.decisions, survey.is_sealed = record.decisions, record.is_sealed
        elif data is not None:
            survey.damage.append(f"{self.record_path(folder)} is unreadable or altered")
        for shard, first in enumerate(range(0, games, SHARD_GAMES)):
            ends = [stop for start, stop in (record.completed if record else []) if start <= first < stop]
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

    def note(self, job: Job, code: str, decisions: Decisions, completed: Ranges) -> None:
        """Writes a job's record, or adds completed ranges of games to it."""
        folder = code_folder(job, code)

        def noted(data: bytes | None) -> bytes:
            record = CellRecord.parse(folder, data) or CellRecord.new(job, code)
            return record.updated(decisions, completed).encode(job)

        self._files.update(f"{folder}/{_RECORD}", noted)
