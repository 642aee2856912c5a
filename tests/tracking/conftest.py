import urllib.request
from contextlib import contextmanager

import pytest

from tests.cluster.processes import Tree
from tests.support import PIPELINE, free_port


@pytest.fixture
def ui():
    """Runs `ui` in a folder, and gives a function that fetches a run's report from it, and its address."""

    @contextmanager
    def serving(folder, *words, under=(), env=None):
        port = free_port()

        def report(run):
            with urllib.request.urlopen(f"http://127.0.0.1:{port}/get-artifact?run_id={run}&path=report.html") as reply:
                return reply.read().decode()

        with Tree([*under, *PIPELINE, "ui", f"port={port}", *words], folder, env) as process:
            process.wait_for(lambda: "http://" in process.out, "it gave its link", 0.3)
            yield report, f"http://127.0.0.1:{port}"

    return serving
