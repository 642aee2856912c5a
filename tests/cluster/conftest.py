from contextlib import ExitStack, chdir

import pytest

from pipeline.cli.commands import execute
from tests.cluster.processes import Tree
from tests.cluster.servers import S3Server
from tests.cluster.sweeps import CELLS, GAMES, GRID, STORE
from tests.support import PIPELINE, QUICK, stored_games


@pytest.fixture(scope="session")
def undisturbed(tmp_path_factory):
    """The games of the grid, played in this process."""
    folder = tmp_path_factory.mktemp("undisturbed")
    with chdir(folder):
        execute("sweep", [*GRID, *QUICK])
    games = stored_games(folder / STORE)
    assert [len(shots) for shots in games.values()] == [GAMES] * CELLS
    return games


@pytest.fixture
def launch(folder):
    """Starts a command line in a process of its own, in an empty folder."""
    with ExitStack() as stack:
        yield lambda *words, env=None, under=(): stack.enter_context(Tree([*under, *PIPELINE, *words], folder, env))


@pytest.fixture(scope="session")
def s3_server(tmp_path_factory):
    with S3Server(tmp_path_factory.mktemp("s3")) as server:
        yield server.start()


@pytest.fixture
def s3_store(s3_server, monkeypatch, tmp_path):
    """The address of an empty store, whose credentials are in the environment."""
    for name, value in s3_server.environment.items():
        monkeypatch.setenv(name, value)
    return f"s3://{s3_server.bucket}/{tmp_path.name}/games"
