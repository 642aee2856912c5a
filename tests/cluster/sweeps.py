"""The sweep that the tests disturb, and what they ask of it afterwards."""

from pathlib import Path

from tests.support import QUICK, stored_games

CELLS, GAMES = 8, 3000
GRID = ("exponent=1,5,23,inf", "placement=random,avoid", "placement.scout_games=200", f"games={GAMES}", "redraws=100")
STORE = Path("results/games")
# Over a thousand tasks, so that there is a middle of the run to act in.
LONG_SWEEP = ("sweep", *GRID, "cluster.task_games=17", "tracking.enabled=false")


def shard_count(store=STORE):
    return len(list(Path(store).glob("strategy=*/**/games-*.parquet")))


def wait_for_middle(run, count=shard_count):
    run.wait_for(count, "the first shard")
    assert count() < CELLS, "the sweep was over too soon to be disturbed"


def resumed(command):
    """The store's games, once the same sweep has been run again."""
    again = command("sweep", *GRID, *QUICK)
    assert again.status == 0, again.err
    assert "warning" not in again.err
    return stored_games(STORE)
