"""What a cell's folder holds, lacks and has lost. The work follows the files that are there."""

from dataclasses import dataclass, field, replace

from pipeline.cells import Decisions
from pipeline.store import paths, ranges, shards, tallies
from pipeline.store.cell_record import CellRecord
from pipeline.store.files import Files, Stamp
from pipeline.store.ranges import Ranges
from pipeline.store.tallies import Span, Tally, checksum, mark
from pipeline.store.timings import Timings

MOST_DAMAGE_NAMED = 200
_MERGE_EVERY = 200


@dataclass
class Survey:
    gaps: Ranges
    """The games to play. Each gap starts with a shard, or where a shard's games end."""
    decisions: Decisions | None = None
    is_sealed: bool = True
    timings: Timings = ()
    held: Ranges = field(default_factory=list)
    damage: list[str] = field(default_factory=list)
    unrecorded: Ranges = field(default_factory=list)
    """Whole games that the record lacks, as when a driver was killed."""
    spans: list[Span] = field(default_factory=list)
    """What the file of tallies should say, and doesn't."""
    stale: list[Span] = field(default_factory=list)
    """What it says of files that have since changed."""

    @property
    def is_whole(self) -> bool:
        return not self.gaps and not self.damage and self.decisions is not None

    @property
    def missing(self) -> int:
        return ranges.size(self.gaps)


def survey(files: Files, location: str, folder: str, games: int, tally: Tally | None, verify: bool) -> Survey:
    """Looks at the shards that the first `games` games need. A damaged shard is due back in full."""
    # The record is read first, so that another sweep's progress never looks like a loss.
    data = files.read(f"{folder}/{paths.RECORD}")
    record, found = CellRecord.parse(folder, data), Survey([])
    if record:
        found.decisions, found.is_sealed, found.timings = record.decisions, record.is_sealed, record.timings
    elif data is not None:
        found.damage.append(f"{location}/{folder}/{paths.RECORD} is unreadable or altered")

    size, needed = shards.SHARD_GAMES, shards.holding(0, games)
    stamps = paths.by_shard(folder, files.stamps(folder))
    unread = {shard for shard in stamps if shard in needed}
    for span in tallies.decode(folder, files.read(f"{folder}/{paths.TALLIES}") if record or stamps else None):
        if span.first >= games:
            break
        if same := _unchanged(files, folder, span, stamps, verify):
            found.held.append((span.first, span.stop))
            if same != span:
                found.spans.append(same)
            unread.difference_update(span.shards)
        else:
            found.stale.append(span)
    faults = _read(files, folder, {shard: stamps[shard] for shard in sorted(unread)}, tally, found)

    found.held, end = ranges.union(found.held), needed.stop * size
    recorded = [(first - first % size, min(stop, end)) for first, stop in (record.completed if record else [])]
    for lost in ranges.without(recorded, found.held):
        for shard in shards.holding(*lost):
            faults.setdefault(shard, "is truncated or altered" if shard in stamps else "is missing")
    found.damage += [f"{location}/{paths.shard_path(folder, shard)} {faults[shard]}" for shard in sorted(faults)]
    found.gaps = ranges.without([(0, games), *recorded], found.held)
    found.unrecorded = ranges.without(found.held, record.completed if record else [])
    return found


def _unchanged(files: Files, folder: str, span: Span, stamps: dict[int, Stamp], verify: bool) -> Span | None:
    """The span with its files' present stamps, if their bytes are as they were."""
    now = mark((shard, stamps.get(shard)) for shard in span.shards)
    if now == span.stamps and not verify:
        return span
    checksums = mark((shard, checksum(files.read(paths.shard_path(folder, shard)))) for shard in span.shards)
    return replace(span, stamps=now) if checksums == span.checksums else None


def _read(files: Files, folder: str, stamps: dict[int, Stamp], tally: Tally | None, found: Survey) -> dict[int, str]:
    """Adds these shards' games to the survey, and says what is wrong with the rest."""
    faults = {}
    for count, (shard, stamp) in enumerate(stamps.items(), 1):
        path, first = paths.shard_path(folder, shard), shard * shards.SHARD_GAMES
        if not (columns := shards.decode(path, data := files.read(path))) or not shards.rows(columns):
            faults[shard] = "is missing" if data is None else "is empty" if not data else "is truncated or altered"
            continue
        found.held.append((first, stop := first + shards.rows(columns)))
        if tally:
            marks = mark([(shard, stamp)]), mark([(shard, checksum(data))])
            found.spans.append(Span(first, stop, *marks, tally(first, columns)))
            if count % _MERGE_EVERY == 0:
                found.spans = tallies.merged(found.spans)
    return faults
