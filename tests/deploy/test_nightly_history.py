"""The workflow's search for the last night, run by a real shell and jq on answers in the form of GitHub's."""

import json
import os
import subprocess

import pytest

from tests.cluster.processes import program
from tests.deploy.files import WORKFLOW, load


def _artifact(day, name="nightly-1", expired=False, **run):
    run = {"id": day, "head_branch": "main", "repository_id": 1, "head_repository_id": 1} | run
    return {"name": name, "expired": expired, "created_at": f"2026-01-{day:02}T03:30:00Z", "workflow_run": run}


def _search(folder, pages, status=0):
    program("jq")
    (folder / "pages").write_text("".join(json.dumps({"artifacts": page}) for page in pages))
    (folder / "gh").write_text(f"#!/bin/sh\ncat pages; exit {status}\n")
    (folder / "gh").chmod(0o755)
    (step,) = (step for step in load(WORKFLOW)["jobs"]["regress"]["steps"] if step.get("id") == "last")
    assert step["shell"] == "bash"  # Which GitHub runs with these options.
    given = {"GITHUB_OUTPUT": "output", "GITHUB_REF_NAME": "main", "PATH": f"{folder}:{os.environ['PATH']}"}
    subprocess.run(["bash", "-eo", "pipefail", "-c", step["run"]], cwd=folder, env=given, check=True)
    return (folder / "output").read_text().split()


def test_the_newest_night_of_this_branch_is_found(tmp_path):
    others = [
        _artifact(9, name="coverage"),
        _artifact(8, expired=True),
        _artifact(7, head_branch="trial"),
        _artifact(6, head_repository_id=2),
    ]
    pages = [[*others, _artifact(2)], [_artifact(3, name="nightly-2"), _artifact(1)]]
    assert _search(tmp_path, pages) == ["name=nightly-2", "run=3"]


def test_the_first_night_finds_none_and_a_failed_search_is_no_first_night(tmp_path):
    assert _search(tmp_path, [[]]) == []
    with pytest.raises(subprocess.CalledProcessError):
        _search(tmp_path, [], status=1)
