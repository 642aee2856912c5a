import subprocess
import sys

import pytest

from pipeline.config.keys.commands import COMMANDS
from pipeline.config.keys.settings import KEYS
from tests.support import ROOT

TWENTY_FOURS = f"rules.fleet=[{','.join('4' * 20)}]"

REFUSALS = [
    ("swep", "Did you mean 'sweep'"),
    ("sweep exponnet=3", "Did you mean 'exponent'"),
    ("sweep rows=8", "Did you mean 'rules.rows'"),
    ("sweep rules.row=8", "Did you mean 'rules.rows'"),
    ("sweep strategy=wieghted", "Did you mean 'weighted'"),
    ("sweep strategy.partiy=only", "Did you mean 'strategy.parity'"),
    ("sweep strategy.parity=onyl", "Did you mean 'only'"),
    ("sweep placement=avod", "Did you mean 'avoid'"),
    ("sweep cluster=lokal", "Did you mean 'local'"),
    ("sweep cluster.wrokers=2", "Did you mean 'cluster.workers'"),
    ("sweep experiment=narow", "Did you mean 'narrow'"),
    ("sweep experiment=nightly", "belongs to `regress`"),
    ("sweep salvo=true", "which is for: duel, tournament, tune, advise, replay, play"),
    ("sweep exponent", "key=value"),
    ("sweep ~exponent", "key=value"),
    ("sweep exponent=", "has no value"),
    ("sweep exponent=-1", "from 0 up"),
    ("sweep exponent=1,nan", "from 0 up"),
    ("sweep exponent=high", "Give a number"),
    ("sweep exponent=true", "Give a number"),
    ("sweep exponent=[1,2]", "Give a number"),
    ("sweep exponent=range(5,1)", "empty range"),
    ("sweep exponent=5..1", "empty range"),
    ("sweep exponent=range(1,5,0)", "never ends"),
    ("sweep exponent=range(1,4", "1..4,inf"),
    ("sweep strategy=glob(x*),density", "inside a list"),
    ("sweep exponent=interval(1,4)", "range(start,stop,step)"),
    ("sweep strategy=glob(zz*)", "matches nothing"),
    ("sweep exponent=1 exponent=2", "more than once"),
    ("sweep exponent=1 strategy.exponent=2", "same key"),
    ("sweep strategy=checkerboard exponent=3", "has no exponent"),
    ("sweep games=0", "from 1 to"),
    ("sweep games=2.5", "whole number"),
    ("sweep games=1e11", "10,000,000,000"),
    ("sweep games=10,000", "one value"),
    ("sweep seed=-1", "from 0 to"),
    ("sweep precision=0", "from 0.0001"),
    ("sweep paired=maybe", "true or false"),
    ("sweep figures=gif", "png"),
    ("sweep exponent=range(1,1000000000000)", "limit is 10,000"),
    ("sweep exponent=1..100 seed=1..100", "limit is 10,000"),
    ("sweep exponent=1..200 compare=all", "limit is 50,000"),
    ("sweep exponent=1..501 paired=true", "up to 500"),
    ("sweep exponent=1,2 baseline.exponent=3", "not in the grid"),
    ("sweep baseline.exponnet=3", "Did you mean 'baseline.exponent'"),
    ("sweep rules.rows=27", "from 1 to 26"),
    ("sweep rules.fleet=5,4", "in brackets"),
    ("sweep rules.fleet=[]", "from 1 to 20"),
    ("sweep rules.fleet=[3,0]", "1 or more"),
    ("sweep rules.fleet=[11]", "can't fit"),
    ("sweep rules.rows=3 rules.columns=5", "can't fit"),
    (f"sweep {TWENTY_FOURS} placement=uniform", "too crowded"),
    ("sweep placement.bans=90", "leaves no layout"),
    ("sweep rules.rows=1 rules.fleet=[5] placement.bans=1 placement.banned=[A5,A6]", "leaves no layout"),
    ("sweep placement.banned=[Z9]", "off the board"),
    ("sweep placement=hardest placement.layout=A1-A5", "has 1 ships"),
    ("sweep placement=ring rules.rows=3 rules.columns=9", "leaves no position"),
    ("sweep placement=file", "placement.path="),
    ("sweep placement=file placement.path=absent.csv", "no file 'absent.csv'"),
    ("sweep strategy=spiral rules.rows=8", "drawn for a 10x10 board"),
    ("sweep store=a_file/games", "store="),
    ("sweep store=gs://bucket", "s3://bucket/prefix"),
    ("sweep out=a_file", "out="),
    ("sweep tracking.uri=mlruns", "sqlite:///"),
    ("sweep tracking.uri=sqlite:///a_file/runs.db", "tracking.uri="),
    ("sweep cluster.address=127.0.0.1:1", "cluster=remote"),
    ("sweep cluster=remote", "RAY_ADDRESS"),
    ("sweep narrow.rounds=2", "one curve"),
    ("analyze exponent=7", "exponent=7 placement=avoid"),
    ("duel a=wieghted", "Did you mean 'weighted'"),
    ("duel a=density a.exponent=3", "has no exponent"),
    ("duel strategy=density", "has no use for 'strategy'"),
    ("exploit placement=ring", "finds the placement itself"),
    ("solve", "more work than effort=1 allows"),
    ("replay", "has no games"),
    ("replay exponent=1,2", "one cell"),
    ("play placement=avoid", "can't study you"),
    ("fit", "no weights to fit"),
    ("regress regress.baseline=a_file", "regress.update=true"),
    ("ui", "no runs"),
]


@pytest.mark.parametrize(("line", "cause"), REFUSALS)
def test_refused_with_the_cause_before_ray_starts(command, folder, line, cause):
    (folder / "a_file").write_text("")
    status, out, err = command(*line.split())
    assert (status, out) == (2, "")
    assert cause in err
    assert "Starting Ray" not in err
    assert not list(folder.rglob("*.parquet"))


def test_bans_that_scouting_shows_to_leave_no_layout(command):
    status, _, err = command("sweep", "placement=avoid", "placement.bans=80", "cluster=inline", "games=10")
    assert status == 2
    assert "leaves no layout" in err


@pytest.mark.parametrize("name", COMMANDS)
def test_help(command, name):
    status, out, _ = command(name, "--help")
    assert status == 0
    assert all(KEYS[key].help[:20] in out for key in COMMANDS[name].keys)
    assert command("--help").out.count(f"\n  {name} ") == 1


@pytest.mark.parametrize(
    "arguments",
    [
        ["--help"],
        ["sweep", "exponent=-1"],
        ["duel", "a=nobody"],
        ["sweep", "store=/dev/null/x"],
        ["solve"],
        ["advise", "position=lost.csv"],
    ],
)
def test_help_and_refusals_load_nothing_heavy(tmp_path, arguments):
    heavy = "{'numba', 'polars', 'ray', 'mlflow', 'scipy', 'matplotlib'}"
    code = f"import sys; from pipeline.cli import main; main({arguments}); print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).endswith("[]\n")


def test_an_interrupt_inside_exec_still_gives_the_usual_status(folder):
    (folder / "interrupted.py").write_text(
        "import importlib, sys\n"
        "cli = importlib.import_module('pipeline.cli.main')\n"
        "cli._dispatch = lambda words: exec('raise KeyboardInterrupt')\n"
        "sys.exit(cli.main([]))\n"
    )
    assert subprocess.run([sys.executable, "-m", "interrupted"], capture_output=True).returncode == 130
