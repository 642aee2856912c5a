"""Keeps the latest images in the cache, so that a figure that has not changed is not painted again."""

import io
import os
import pickle
import tempfile
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import matplotlib

from pipeline.support.provenance import versions
from sim.compiling.source import cache_home

MOST_IMAGES = 200
_SEAL_BYTES = sha256().digest_size


def folder() -> Path:
    return cache_home() / "figures"


def recipe(*inputs: object) -> str | None:
    """A digest of these, and of all else that a figure depends on. None if they can't be told from others."""
    looks = {key: matplotlib.rcParams[key] for key in matplotlib.rcParams if key != "backend"}  # That loads pyplot.
    pickler = pickle.Pickler(content := io.BytesIO())
    pickler.fast = True  # Equal values then give equal bytes, whether or not they are one object.
    try:
        pickler.dump((inputs, versions(), repr(looks)))
    except (pickle.PicklingError, AttributeError, TypeError, ValueError, RecursionError):
        return None
    return sha256(content.getvalue()).hexdigest()


def image(recipe: str | None, form: str, paint: Callable[[], bytes]) -> bytes:
    if recipe is None:
        return paint()
    path = folder() / f"{recipe}-{form}"
    with suppress(OSError):
        kept = path.read_bytes()
        if kept[:_SEAL_BYTES] == _seal(path, kept[_SEAL_BYTES:]):
            path.touch()
            return kept[_SEAL_BYTES:]
    painted = paint()
    with suppress(OSError):
        _keep(path, _seal(path, painted) + painted)
    return painted


def _seal(path: Path, content: bytes) -> bytes:
    return sha256(path.name.encode() + content).digest()


def _keep(path: Path, content: bytes) -> None:
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
        draft.write(content)
    os.replace(draft.name, path)
    for old in sorted(path.parent.iterdir(), key=os.path.getmtime)[:-MOST_IMAGES]:
        old.unlink()
