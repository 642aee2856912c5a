"""A store in a bucket can have any name."""

import pytest

import pipeline
from tests.support import QUICK

pytestmark = pytest.mark.slow


def test_scan_games_reads_that_store_alone(s3_store, folder, no_figures):
    games = {"run(1)": 10, "run[1]": 11, "run?1*": 12, "seed=5": 13}
    for name, count in games.items():
        pipeline.sweep("strategy=random", "placement=random", *QUICK, games=count, store=f"{s3_store}/{name}")
    found = {name: pipeline.scan_games(f"{s3_store}/{name}").collect()["seed"].to_list() for name in [*games, "none"]}
    assert found == {name: [0] * count for name, count in games.items()} | {"none": []}
