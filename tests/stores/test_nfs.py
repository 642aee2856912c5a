"""A store on NFS, whose client remembers that a name was not found until its folder is listed again."""

import errno
import io
import os
from pathlib import Path

import pytest

import pipeline
from pipeline.store.folder import Folder
from tests.support import QUICK

GRID = ("strategy=random", "placement=random", "games=50", *QUICK)


@pytest.fixture
def not_found(folder, monkeypatch):
    """The paths that this machine believes to be missing, whatever is there by now."""
    paths = set()

    def through_cache(function, *, lists=False):
        def cached(path, *arguments, **keys):
            if not isinstance(path, int):
                place = Path(os.path.abspath(path))
                if not paths.isdisjoint([place, *place.parents]):
                    raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)
                if lists:
                    paths.difference_update([each for each in paths if each.parent == place])
            return function(path, *arguments, **keys)

        return cached

    for module, name in ((io, "open"), (os, "stat"), (os, "scandir"), (os, "listdir")):
        monkeypatch.setattr(module, name, through_cache(getattr(module, name), lists="dir" in name))
    return paths


@pytest.mark.usefixtures("no_figures")
def test_what_another_node_wrote_is_found_at_any_depth(command, folder, not_found):
    expected = pipeline.sweep(*GRID).summary["mean"].item()
    everything = list((folder / "results/games").rglob("*"))
    not_found.update(everything)
    assert pipeline.analyze(*GRID).summary["mean"].item() == expected
    not_found.update(everything)
    again = command("sweep", *GRID)
    assert ("already in the store" in again.err, "warning" in again.err) == (True, False)


@pytest.mark.parametrize("hidden", ["a", "a/b", "a/b/file"])
def test_every_way_of_looking_finds_it(folder, not_found, hidden):
    files = Folder("games")
    stamp = files.update("a/b/file", lambda _: b"theirs")
    for look, expected in (
        (lambda: files.read("a/b/file"), b"theirs"),
        (lambda: files.stamps("a/b"), {"file": stamp}),
        (lambda: list(files.find("a/b")), ["a/b/file"]),
        (lambda: files.existing(["a/b", "a/c"]), {"a/b"}),
        (lambda: files.update("a/b/file", lambda old: None if old else b"ours"), stamp),
    ):
        not_found.add(folder / "games" / hidden)
        assert not os.path.exists("games/a/b/file")
        assert look() == expected


def test_a_file_that_is_replaced_while_it_is_read_is_read_again(folder, monkeypatch):
    files, read = Folder("games"), Path.read_bytes
    files.update("file", lambda _: b"new")
    faults = [OSError(errno.ESTALE, os.strerror(errno.ESTALE))]

    def stale_once(path):
        if faults:
            raise faults.pop()
        return read(path)

    monkeypatch.setattr(Path, "read_bytes", stale_once)
    assert files.read("file") == b"new"
