"""Counter-based random numbers: SplitMix64 (Steele, Lea and Flood, 2014).

A *stream* is a 64-bit key. Game i of a stream has a key of its own, and so has each shot of that game, so any game
can be played alone, and two strategies on one stream meet the same numbers at the same shot.
An `owner` is any record with an `rng` field.
"""

import hashlib

import numpy as np

from sim.compiling.instructions import scale
from sim.compiling.jit import kernel
from sim.compiling.records import Record

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
SHOT_STEP = np.uint64(0xD1342543DE82EF95)


def stream(*names: object) -> np.uint64:
    """The stream that these names identify."""
    digest = hashlib.sha256("\0".join(map(str, names)).encode()).digest()
    return np.uint64(int.from_bytes(digest[:8], "little"))


@kernel
def _mix(bits: np.uint64) -> np.uint64:
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return bits ^ bits >> np.uint64(31)


@kernel
def game_key(key: np.uint64, game: int) -> np.uint64:
    return _mix(key + _GOLDEN * np.uint64(game))


@kernel
def random_bits(owner: Record) -> np.uint64:
    owner.rng += _GOLDEN
    return _mix(owner.rng)


@kernel
def random_below(owner: Record, bound: int) -> int:
    """A uniform whole number from 0 to `bound - 1`."""
    return scale(random_bits(owner), bound)


@kernel
def random_fraction(owner: Record) -> float:
    """A uniform number from 0 up to, but not including, 1."""
    return np.int64(random_bits(owner) >> np.uint64(11)) * 2.0**-53
