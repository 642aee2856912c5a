"""Runs a project with the installed release, and keeps what that stored: `python -P record.py tests/releases/VERSION`.

Run it once, at the release. The folder's `project` is what a user wrote, and `stored` is written here. Reports
and figures are left out, for their size.
"""

import runpy
import shutil
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

from pipeline.cli import main

# The default address would put this machine's path into every record.
UNTRACKED = ("tracking.enabled=false", "tracking.uri=http://localhost:5000")


def commands(project):
    return [line.split() for line in (project / "commands.txt").read_text().splitlines()]


def arguments(words):
    return [*words, *UNTRACKED] if words[0] == "advise" else [*words, *UNTRACKED, "cluster=inline"]


def run_notebook(out):
    return runpy.run_path("notebook.py", run_name="__main__")["run"](*UNTRACKED, "cluster=inline", f"out={out}")


if __name__ == "__main__":
    release = Path(sys.argv[1]).resolve()
    with (
        tempfile.TemporaryDirectory() as scratch,
        chdir(shutil.copytree(release / "project", Path(scratch, "project"))),
    ):
        for number, words in enumerate(commands(Path())):
            assert main([*arguments(words), f"out=results/{number}"]) == 0, words
        run_notebook("results/notebook")
        shutil.copytree("results", release / "stored", ignore=shutil.ignore_patterns(".*", "report.html", "figures"))
