"""What the game's pages rest on, without a server."""

import json
import os
import shutil
import time
from contextlib import closing, suppress

import numpy as np
import pytest

from analysis.estimates import Mean
from analysis.standing import standing
from pipeline.browser import workers
from pipeline.browser.collection import Collection
from pipeline.browser.refusals import Refusal, Waiting
from pipeline.config.request import read_request
from pipeline.errors import BadInput
from pipeline.store.identities import stored_cell
from pipeline.store.store import Store
from tests.support import ROOT

KEPT = ROOT / "tests/stores/collection-1"
PEOPLE = ROOT / "conf/placement/example.csv"


def test_a_collection_of_each_released_format_opens_whole():
    sessions, faults = Collection(KEPT).everything()
    assert ({each.kind for each in sessions}, faults) == ({"match", "advice"}, [])
    for each in sessions:
        stored = json.loads((KEPT / f"{each.id}.json").read_text())
        assert stored.items() == json.loads(each.model_dump_json(exclude_unset=True)).items()


def test_a_later_format_and_a_full_or_unwritable_collection_are_named(tmp_path, monkeypatch):
    collection = Collection(shutil.copytree(KEPT, tmp_path / "kept"))
    (first, second), _ = collection.everything()
    (collection.folder / f"{second.id}.json").write_text('{"format": 2}')
    assert "has format 2" in collection.everything()[1][0]
    (collection.folder / ".draft").mkdir()
    with pytest.raises(Refusal, match="Can't save the game"):
        collection.advance(first.with_game(first.games[-1]))
    assert collection.read(first.id) == first
    monkeypatch.setattr("pipeline.browser.collection.MOST_SESSIONS", 2)
    with pytest.raises(Refusal, match="at its limit of 2"):
        collection.add(first)


@pytest.mark.parametrize(
    "keys",
    [
        ("strategy=glob(*)", "placement=uniform"),
        ("placement=glob(*)", f"placement.path={PEOPLE}", "exponent=inf", "rules=house", "paired=true"),
        ("placement=avoid", "placement.scoutings=1,3,inf", "exponent=0.25", "seed=7"),
        ("placement=avoid", "placement.banned=[E5,F6],[]"),
        ("placement=hardest", "placement.layout='A1-A5 C1-C4 E1-E3 G1-G3 J9-J10'"),
        ("strategy=learner", f"strategy.path={PEOPLE}", "placement=watcher,apart", "placement.keep=1,2", "series=4"),
        ("strategy=mix", "strategy.of=[density,'weighted exponent=2']", "strategy.shares=[1,2],[1,0]"),
        ("strategy=posterior", f"strategy.weights={ROOT / 'sim/strategies/weights/posterior.json'}"),
        ("strategy=robust", "rules.fleet=[3]", "rules.rows=4"),
    ],
)
def test_a_cell_is_rebuilt_from_its_identity(keys):
    for cell in read_request("sweep", keys).cells().jobs:
        rebuilt = stored_cell(read_request("web", []), json.loads(json.dumps(cell.identity)))
        assert (rebuilt.id, rebuilt.units) == (cell.id, cell.units)


def test_so_are_those_of_the_release_and_one_whose_file_is_gone_says_so(folder):
    request = read_request("web", [])
    records = Store(str(ROOT / "tests/stores/format-1/games")).records()
    solo = {path: each.identity for path, each in records.items() if "a" not in each.identity}
    assert solo and all(f"cell=c{stored_cell(request, identity).id}" in path for path, identity in solo.items())
    with pytest.raises(BadInput, match=r"needs the files.*Unknown strategy 'mine'"):
        stored_cell(request, next(iter(solo.values())) | {"strategy": {"name": "mine", "settings": {}}})


@pytest.mark.parametrize("spread", [0.01, 0.5, 5])
def test_a_rank_s_range_holds_the_true_rank(spread):
    rng, held = np.random.default_rng(0), []
    for _ in range(100):
        truth = rng.normal(45, spread, 101)
        own, *others = (Mean.of(rng.normal(mean, 9, 200 if k else 2000)) for k, mean in enumerate(truth))
        low, high = standing(own, others)
        held.append(low <= (truth[1:] < truth[0]).sum() <= high)
    assert np.mean(held) >= 0.9


def test_workers_bound_their_processes_their_lines_and_their_time(monkeypatch):
    def outcome(worker, *job):
        while True:
            with suppress(Waiting):
                return some.result(worker, "", *job)

    monkeypatch.setattr(workers, "MOST_WORKERS", 2)
    with closing(workers.Workers()) as some:
        first = outcome("idle", os.getpid)
        for seconds in range(workers.MOST_QUEUED):
            some.begin("full", time.sleep, 1000 + seconds)
        with pytest.raises(Refusal, match="too much in hand"):
            some.begin("full", time.sleep, 1)
        assert outcome("third", os.getpid) != first
        with pytest.raises(ProcessLookupError):
            os.kill(first, 0)
        monkeypatch.setattr(workers, "LONGEST_JOB_SECONDS", 0.1)
        with pytest.raises(Refusal, match="was stopped"):
            outcome("third", time.sleep, 999)
