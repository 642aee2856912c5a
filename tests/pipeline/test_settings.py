"""A setting is declared once, identities outlast new fields, and a call leaves its caller's process as it was."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass, replace

import hydra
import pytest

from pipeline.config.keys.settings import SETTINGS
from pipeline.config.request import read_request
from sim.rules import Rules
from tests.support import PIPELINE, ROOT


def test_one_line_gives_a_new_setting_its_default_its_check_and_its_help(tmp_path):
    for package in ("analysis", "conf", "pipeline", "sim"):
        shutil.copytree(ROOT / package, tmp_path / package)
    source, head = tmp_path / "pipeline/config/keys/settings.py", "    topic = Topic.TESTS\n    compare"
    line = '    knots: int = Field(12, ge=1, le=40, description="of the fleet")\n'
    source.write_text(source.read_text().replace(head, line + head))

    def said(*words):
        done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)
        return done.stdout + done.stderr

    assert "of the fleet (12)" in said(*PIPELINE, "sweep", "--help")
    assert "knots is '41'. Give a whole number from 1 to 40." in said(*PIPELINE, "sweep", "knots=41")
    assert "which is for: sweep, analyze" in said(*PIPELINE, "duel", "knots=3")
    code = "from pipeline.config.request import read_request as read\n"
    code += "print([read('sweep', words).settings.knots for words in ([], ['knots=3e1'])])"
    assert said(sys.executable, "-c", code) == "[12, 30]\n"


def test_the_manual_names_every_setting():
    manual = "".join(path.read_text() for path in ROOT.glob("docs/*.md"))
    spellings = {key: (f"`{key}", f" {key}=", f"`.{key.partition('.')[2]}`") for key in SETTINGS}
    assert [key for key in SETTINGS if not any(each in manual for each in spellings[key])] == []


def test_a_new_rule_changes_no_identity_until_it_is_used(folder):
    @dataclass(frozen=True)
    class Later(Rules):
        mines: int = 0

    cell = read_request("replay", []).cell()
    assert replace(cell, rules=Later()).id == cell.id != replace(cell, rules=Later(mines=1)).id


_NOTEBOOK = """
import logging, os, signal
import polars
import pipeline

signal.siginterrupt = None

def state():
    levels = [logging.getLogger(name).level for name in ("alembic", "urllib3")]
    return dict(os.environ), levels, signal.getsignal(signal.SIGINT), signal.getsignal(signal.SIGTERM), os.getcwd()

before = state()
assert pipeline.sweep(strategy="random", placement="random", games=10, cluster="%s").run_id
pipeline.scan_games()
assert state() == before, set(os.environ.items()) ^ set(before[0].items())
"""


@pytest.mark.slow
@pytest.mark.parametrize("cluster", ["inline", "local"])
def test_a_call_leaves_no_lasting_side_effects(tmp_path, cluster):
    clean = {name: value for name, value in os.environ.items() if not name.startswith(("MLFLOW_", "RAY_"))}
    done = subprocess.run([sys.executable, "-c", _NOTEBOOK % cluster], cwd=tmp_path, env=clean, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


def test_a_caller_s_own_hydra_is_left_as_it_was(folder):
    (folder / "theirs/strategy").mkdir(parents=True)
    (folder / "theirs/main.yaml").write_text("depth: 3")
    (folder / "theirs/strategy/checkerboard.yaml").write_text("module: not.ours")
    with hydra.initialize_config_dir(str(folder / "theirs"), version_base="1.2"):
        strategy = read_request("replay", ["strategy=hunt_target"]).cell().strategy  # It builds on checkerboard.
        assert (strategy.module, strategy.options["grid"]) == ("sim.strategies.pattern", "all")
        assert (hydra.compose("main").depth, str(hydra.version.getbase())) == (3, "1.2")


def test_a_file_that_builds_on_a_built_in_has_its_traits(folder):
    (folder / "conf/placement").mkdir(parents=True)
    (folder / "conf/placement/mine.yaml").write_text("defaults: [avoid, _self_]\nbans: 3")
    placement = read_request("replay", ["placement=mine"]).cell().placement
    assert (placement.traits.studied, "traits" in placement.options) == ("banned", False)
