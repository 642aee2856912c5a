"""All that it takes to open what earlier releases stored.

- In format 1, a cell against `avoid` had one scouting, and squares that the user banned were known by their spelling.
  Such games are filed under an `earlier_form` of today's request.
- A record of format 1 has no seal, so `is_borne_out` checks its decisions against its games.
- Formats 1 and 2 have unsigned numbers, which `upgrade_folder` rewrites.
- Fingerprints of format 1 did not cover an adversary's study. `study_in_fingerprint` keeps them valid.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from pipeline.cells import Cell, Columns, Duel, Job
from pipeline.parts import Part
from pipeline.store import paths, shards, tallies
from pipeline.store.cell_record import CellRecord
from pipeline.store.files import Files, Stamp
from pipeline.store.tallies import Checksum, Span, checksum, mark
from sim.errors import PlayerError, SettingError
from sim.units import GAMES

if TYPE_CHECKING:  # Workers load this module, and have no need of Hydra.
    from pipeline.config.request import Request

_AVOID = "sim.placements.avoid"
_CHECKED_GAMES = 100
_FIRST_PROBES = {_AVOID: "cfdd7e0798834a41", "sim.placements.hardest": "378dad32f473aa93"}
"""What `sim.players.probing` finds of the adversaries of format 1. These are never updated."""


def earlier_placement(placement: Part, keys: Mapping[str, Any]) -> Part:
    """Returns what format 1 made of a placement that these keys ask for. Most placements are the same."""
    if placement.module != _AVOID:
        return placement
    if (typed := keys.get("placement.banned")) is not None:
        return placement.with_options({"banned": typed})
    if placement.options.get("scoutings") != math.inf:
        return placement
    return replace(
        placement, settings=tuple(each for each in placement.settings if each[0] != "scoutings"), units=GAMES
    )


def earlier_form(job: Job) -> Job | None:
    """Returns what format 1 made of the same request, if that differs."""
    keys = {
        key: 1.0 if key.endswith("placement.scoutings") and value == math.inf else value
        for key, value in job.keys.items()
    }
    earlier: Job
    if isinstance(job, Cell):
        earlier = replace(job, placement=earlier_placement(job.placement, job.keys), keys=keys)
    else:  # Each side has one player's strategy and keys, and the other player's placement.
        a = replace(job.a, placement=earlier_placement(job.b.placement, job.a.keys), role="")
        b = replace(job.b, placement=earlier_placement(job.a.placement, job.b.keys), role="")
        earlier = Duel.between(a, b, job.turns, keys)
    return None if earlier.id == job.id else earlier


def difference_in_words(asked: Job, earlier: Job) -> str:
    return "with one scouting for each cell" if earlier.units != asked.units else "under the banned cells as typed"


def keys_for(asked: Job, earlier: Job) -> str | None:
    """Returns the argument with which today's request is the earlier form itself, if there is one."""
    return "placement.scoutings=1" if earlier.units != asked.units else None


def as_analysed(request: "Request", cells: Sequence[Mapping[str, Any]]) -> "Request":
    """Returns the request that plays the games that `analyze` read. `cells` are those of its output folder's record."""
    if request.settings.narrow.rounds or not any("scouting" in (cell.get("played_by") or "") for cell in cells):
        return request
    for key in ("placement", "a.placement", "b.placement"):
        if request.always_has(key, "placement", "avoid"):
            request = request.with_values({f"{key}.scoutings": [1]})
    return request


def is_borne_out(record: CellRecord, read: Callable[[int], Iterator[Columns]], play: Callable[[int], Columns]) -> bool:
    """Says whether a record's decisions give its games again. `read` and `play` each give the first so many games."""
    if not (games := min(record.games, _CHECKED_GAMES)):
        return False
    try:
        again = play(games)
    except (SettingError, PlayerError, TypeError):
        return False
    stored = next(read(games))
    return all(np.array_equal(stored[name], again[name]) for name in again)


def study_in_fingerprint(module: str, probe: str) -> list[str]:
    """An adversary's probe goes into the fingerprint only once its result has changed."""
    return [] if probe == _FIRST_PROBES.get(module) else [probe]


def upgrade_folder(files: Files, folder: str) -> None:
    """Rewrites one cell's shards, and tells its tallies of the new files, so that no game is counted again.

    A plain Parquet scan needs all its files to have one type, so this is done before any new shard joins the old ones.
    Each is replaced whole and holds the same games, so the work can stop at any point and be taken up later.
    """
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
