"""A cell's record, `cell.json`: what was played, by which code, against which decisions, and how far."""

import json
import math
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from typing import Any

from pipeline.cells import Decisions, Job
from pipeline.config.keys.settings import MAX_GAMES
from pipeline.store.ranges import Ranges, union
from pipeline.store.timings import Timing, Timings
from pipeline.support.provenance import provenance
from pipeline.support.spelling import digest

FORMAT = 3


@dataclass(frozen=True)
class CellRecord:
    identity: dict[str, Any]
    code: str
    decisions: Decisions
    """Those of the first round. Later rounds follow from the identity, as these did."""
    provenance: dict[str, str]
    created: str
    completed: Ranges
    is_sealed: bool = True
    """Whether a checksum vouches for the decisions. Format 1 had none."""
    timings: Timings = ()
    """Added up over the workers that played. It is no result, so nothing vouches for it."""

    @classmethod
    def new(cls, job: Job, code: str, decisions: Decisions, completed: Ranges, timings: Timings = ()) -> "CellRecord":
        now = datetime.now(UTC).isoformat(timespec="microseconds")
        return cls(job.identity, code, decisions, provenance(), now, completed, timings=timings)

    @classmethod
    def parse(cls, folder: str, data: bytes | None) -> "CellRecord | None":
        """Returns None unless the record is whole, and belongs in this folder."""
        with suppress(ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError):
            fields = json.loads(data or b"")
            completed = [(first, stop) for first, stop in fields["completed"]]
            parts = (
                fields["identity"],
                fields["code"],
                tuple(fields["studies"]),
                fields["provenance"],
                fields["created"],
            )
            record = cls(*parts, completed, is_sealed=fields["format"] > 1)
            if record._is_sound(folder) and (not record.is_sealed or fields["seal"] == record._seal):
                return replace(record, completed=union(completed), timings=_timings(fields.get("timings")))
        return None

    def _is_sound(self, folder: str) -> bool:
        texts = (self.created, self.provenance["version"], self.provenance["commit"], *self.provenance.values())
        return (
            folder.endswith(f"cell=c{digest(self.identity)}/code={self.code}")
            and all(isinstance(text, str) for text in texts)
            and len(self.decisions) == (2 if "a" in self.identity else 1)
            and all(isinstance(decision, dict) for decision in self.decisions)
            and all(
                type(first) is type(stop) is int and 0 <= first < stop <= MAX_GAMES for first, stop in self.completed
            )
        )

    @property
    def _seal(self) -> str:
        return digest([self.identity, self.code, self.decisions])

    @property
    def games(self) -> int:
        """How many are completed, from game 0 on without a break."""
        return self.completed[0][1] if self.completed and self.completed[0][0] == 0 else 0

    def updated(self, news: "CellRecord", completed: Ranges) -> "CellRecord":
        completed = union([*self.completed, *news.completed, *completed])
        return replace(self, decisions=news.decisions, completed=completed, timings=news.timings or self.timings)

    def encode(self, job: Job) -> bytes:
        fields = {"format": FORMAT, "identity": self.identity, "code": self.code, "unit": asdict(job.units)}
        fields |= {"studies": self.decisions, "seal": self._seal, "provenance": self.provenance}
        fields |= {"created": self.created, "completed": self.completed, "timings": self.timings}
        return json.dumps(fields, indent=1).encode()


def _timings(stored: Any) -> Timings:
    with suppress(TypeError, ValueError, OverflowError):
        timings = tuple(Timing(float(seconds), int(moves)) for seconds, moves in stored)
        return timings if all(0 <= each.seconds < math.inf and each.moves > 0 for each in timings) else ()
    return ()
