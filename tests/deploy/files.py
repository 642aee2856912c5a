"""Reads the files that deploy the project."""

import shlex

import yaml

from tests.support import ROOT

DEPLOY = ROOT / "deploy"
WORKFLOW = ROOT / ".github" / "workflows" / "nightly.yml"


def load(path):
    return yaml.safe_load((DEPLOY / path).read_text())


def words(command):
    return shlex.split(command) if isinstance(command, str) else command


def documented(start):
    """The one command of docs/cluster.md that starts so."""
    lines = (ROOT / "docs" / "cluster.md").read_text().replace("\\\n", " ").splitlines()
    (line,) = (line for line in lines if line.startswith(start))
    return line


def nightly_pod():
    return load("kubernetes/nightly.yaml")["spec"]["jobTemplate"]["spec"]["template"]


def image_environment():
    text = (DEPLOY / "Dockerfile").read_text().replace("\\\n", " ")
    settings = [word for line in text.splitlines() if line.startswith("ENV ") for word in shlex.split(line)[1:]]
    return dict(setting.split("=", 1) for setting in settings)


def pipeline_commands():
    """Each use of the command line, as the text that a shell would be given."""
    (container,) = nightly_pod()["spec"]["containers"]
    steps = load(WORKFLOW)["jobs"]["regress"]["steps"]
    return {
        "sweep job": load("kubernetes/sweep.yaml")["spec"]["entrypoint"],
        "nightly job": shlex.join(container["command"] + container["args"]),
        "workflow": next(step["run"] for step in steps if "-m pipeline" in step.get("run", "")),
    }
