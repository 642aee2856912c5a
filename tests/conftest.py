import gc
import os

import pytest

from pipeline.cli import main
from pipeline.output import tracking
from pipeline.run.cluster import ray_session
from tests.support import Finished

gc.set_threshold(100_000)  # As `python -m pipeline` does.

# No test may reach a developer's own servers, nor anything beyond loopback.
for name in list(os.environ):
    if name.startswith(("AWS_", "MLFLOW_", "RAY_")):
        del os.environ[name]
os.environ.update(tracking.QUIET | ray_session.QUIET | {"AWS_EC2_METADATA_DISABLED": "true"})


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def command(folder, capsys):
    """Runs a command line in this process, in an empty folder."""

    def run(*arguments):
        capsys.readouterr()
        status = main([str(argument) for argument in arguments])
        return Finished(status, *capsys.readouterr())

    return run


@pytest.fixture
def no_figures(monkeypatch):
    """Skips drawing, which is most of a tiny run's time, in tests that are about something else."""
    monkeypatch.setattr("pipeline.output.drawing.render", lambda *_: b"")
    monkeypatch.setattr("pipeline.output.drawing._narrow", lambda *_: b"")


# Files that mostly wait for a cluster take turns with files that mostly compute, so that both cores stay busy.
_LONGEST_FILES = (
    "hosts/test_slurm.py",
    "test_installed.py",
    "browser/test_pages.py",
    "browser/test_battle.py",
    "cluster/test_faults.py",
    "browser/test_reports.py",
    "hosts/test_faults.py",
    "sim/test_compiling.py",
    "cluster/test_remote.py",
    "pipeline/test_scoutings.py",
    "hosts/test_manual.py",
    "own/test_guards.py",
    "own/test_data.py",
    "cluster/test_s3.py",
)


def pytest_collection_modifyitems(items):
    """The longest files start first, so that no core is left with one of them at the end."""
    places = {f"tests/{name}": place for place, name in enumerate(_LONGEST_FILES)}
    items.sort(key=lambda item: places.get(item.nodeid.partition("::")[0], len(places)))
