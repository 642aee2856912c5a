"""Brings the shards of a store of format 1 or 2 up to format 3, in which numbers are signed.

A plain Parquet scan needs all its files to have one type, so the old shards are written again before any new one joins
them. Each is replaced whole and holds the same games, so the work can stop at any point and be taken up later.
"""

from dataclasses import replace

from pipeline.store import paths, shards, tallies
from pipeline.store.files import Files, Stamp
from pipeline.store.tallies import Checksum, Span, checksum, mark


def upgrade_folder(files: Files, folder: str) -> None:
    """Rewrites one cell's shards, and tells its tallies of the new files, so that no game is counted again."""
    stamps: dict[int, Stamp] = {}
    before: dict[int, Checksum] = {}
    after: dict[int, Checksum] = {}
    for shard in paths.by_shard(folder, files.stamps(folder)):
        stamps[shard], before[shard], after[shard] = _upgrade_shard(files, paths.shard_path(folder, shard))

    def carried_over(span: Span) -> Span:
        if span.checksums != mark((shard, before.get(shard)) for shard in span.shards):
            return span  # Its files had changed already, which the next survey will find.
        return replace(
            span,
            stamps=mark((shard, stamps[shard]) for shard in span.shards),
            checksums=mark((shard, after[shard]) for shard in span.shards),
        )

    def change(data: bytes | None) -> bytes | None:
        spans = tallies.decode(folder, data)
        return tallies.encode(folder, map(carried_over, spans)) if spans else None

    files.update(f"{folder}/{paths.TALLIES}", change)


def _upgrade_shard(files: Files, path: str) -> tuple[Stamp, Checksum, Checksum]:
    """Returns the file's new stamp, and its checksums before and after. A damaged shard is left as it is."""
    before = after = checksum(None)

    def change(old: bytes | None) -> bytes | None:
        nonlocal before, after
        columns = shards.decode(path, old)
        new = shards.encode(path, columns) if columns else old
        before, after = checksum(old), checksum(new)
        return None if new == old else new

    stamp = files.update(path, change)
    return stamp, before, after
