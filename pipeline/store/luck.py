"""Tallies of the luck in a cell's games, kept beside its shards.

The shards hold only each game's length, so these can be made again only by playing the games again.
"""

import json
from base64 import b64decode, b64encode
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from pipeline.store.ranges import Ranges
from pipeline.store.tallies import Tallies, block_end
from pipeline.support.spelling import digest

VERSION = 1
"""Raise it when the terms change, or the way that they are added up. Files of another version are made again."""


@dataclass(frozen=True)
class Piece:
    """The luck of the games from `first` up to `stop`."""

    first: int
    stop: int
    tallies: Tallies
    is_end: bool = False
    """Whether a command asked for `stop` games. It may ask again, so nothing is joined on after it."""


def merged(pieces: Iterable[Piece]) -> list[Piece]:
    """Joins consecutive pieces, and drops those that add nothing."""
    runs: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda piece: (piece.first, -piece.stop, not piece.is_end)):
        before = [run for run in runs if run[-1].stop == piece.first and not run[-1].is_end]
        around = [run[-1] for run in runs if run[-1].stop >= piece.stop]
        if before and piece.stop <= block_end(before[0][0].first):
            before[0].append(piece)
        elif not around or (piece.is_end and not any(last.is_end and last.stop == piece.stop for last in around)):
            runs.append([piece])
    return [
        Piece(run[0].first, run[-1].stop, Tallies.total(piece.tallies for piece in run), run[-1].is_end) for run in runs
    ]


def covering(pieces: Sequence[Piece], games: int) -> tuple[list[Piece], Ranges]:
    """Returns pieces that hold each of the first so many games at most once, and the ranges that they leave out."""
    chosen: list[Piece] = []
    gaps: Ranges = []
    reached = 0
    for piece in sorted(pieces, key=lambda piece: (piece.first, -piece.stop)):
        if reached <= piece.first and piece.stop <= games:
            chosen.append(piece)
            gaps.append((reached, piece.first))
            reached = piece.stop
    return chosen, [(first, stop) for first, stop in (*gaps, (reached, games)) if first < stop]


def encode(folder: str, pieces: Iterable[Piece]) -> bytes:
    entries = [[each.first, each.stop, b64encode(each.tallies.packed).decode(), each.is_end] for each in pieces]
    return json.dumps({"version": VERSION, "seal": digest([VERSION, folder, entries]), "pieces": entries}).encode()


def decode(folder: str, data: bytes | None) -> list[Piece]:
    """Returns the pieces. There are none unless the file is whole, and belongs in this folder."""
    with suppress(ValueError, TypeError, KeyError, RecursionError):
        fields = json.loads(data or b"")
        if fields["seal"] == digest([VERSION, folder, fields["pieces"]]):
            return [Piece(first, stop, Tallies(b64decode(text)), end) for first, stop, text, end in fields["pieces"]]
    return []
