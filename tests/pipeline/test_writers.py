"""Many writers on one folder, and how a worker tells that it has the driver's store."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from pipeline.run.writing import Unwritten, write
from pipeline.store.folder import DRAFTS, Folder
from pipeline.store.store import Store

pytestmark = pytest.mark.usefixtures("folder")


def count_up(old):
    return b"%d" % (int(old or 0) + 1)


def test_no_update_is_lost_between_writers():
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda _: Folder("games").update("a/count", count_up), range(200)))
    assert Path("games/a/count").read_bytes() == b"200"
    assert os.listdir(f"games/{DRAFTS}") == []


@pytest.mark.parametrize("step", ["write_bytes", "replace"])
def test_a_writer_that_freezes_holds_nobody_up_and_undoes_nothing_when_it_wakes(monkeypatch, step):
    original = getattr(Path, step)

    def frozen(*arguments):
        monkeypatch.setattr(Path, step, original)
        for _ in range(5):
            Folder("games").update("count", count_up)
        return original(*arguments)

    monkeypatch.setattr(Path, step, frozen)
    Folder("games").update("count", count_up)
    assert Path("games/count").read_bytes() == b"6"


def test_a_worker_writes_only_to_the_very_store_of_the_driver():
    (store := Store("games")).open_for_writing()
    store.invite()
    shutil.copytree("games", "copy")
    access = store.invite()
    Store("games").invite()
    assert write(access, lambda store: store.location) == str(Path("games").absolute())
    for other in ("copy", "nowhere"):
        refusal = write(replace(access, location=other), Store.open_for_writing)
        assert f"doesn't share {other}" in refusal.why
    assert not Path("nowhere").exists()
    stranger = replace(store.invite(), options={"user": os.getuid() + 1})
    assert isinstance(write(stranger, Store.open_for_writing), Unwritten)
