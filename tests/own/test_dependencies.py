"""Stored games are used again only if nothing that made them has changed."""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

import pipeline
from pipeline.run.rechecking import games_to_check
from tests.support import QUICK, run_process, stored_games

slow = pytest.mark.slow
TINY = ("rules.rows=3", "rules.columns=3", "rules.fleet=[2]", "games=600", "placement=mine")
SWEEP = ("sweep", "strategy=mine", *TINY, *QUICK)
IN_THE_CORNER = "from sim.api import Position\ndef place(rules, rng):\n    return [Position(0, 0, 2)]\n"

# The ship is on the first two squares, so a game takes 2 shots. In about one game in 150, this shooter first wastes
# as many as its dependency says, and no trial game or fingerprint game is one of those.
RARELY = """
{head}

class Mine:
    def start(self, view):
        wasted = int({lookup}) if view.rng.integers(150) == 0 else 0
        self.todo = [*range(2 + wasted, 9), 0, 1, *range(2, 2 + wasted)]

    def choose(self, view):
        return divmod(self.todo.pop(), 3)
"""


def put(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def module(name):
    return lambda wasted, monkeypatch: put(name, f"WASTED = {wasted}\n")


def data(name):
    return lambda wasted, monkeypatch: put(name, f"n\n{wasted}\n")


def variable(name):
    return lambda wasted, monkeypatch: monkeypatch.setenv(name, str(wasted))


def deep_in_a_package(wasted, monkeypatch):
    put("conf/strategy/tools/__init__.py", "def wasted():\n    from .inner import far\n    return far.WASTED\n")
    put("conf/strategy/tools/inner/__init__.py", "")
    put("conf/strategy/tools/inner/far.py", f"WASTED = {wasted}\n")


def an_installed_package(wasted, monkeypatch):
    put("env/site-packages/library.py", f"WASTED = {wasted}\n" + "#" * wasted)
    monkeypatch.syspath_prepend("env/site-packages")


def on_the_search_path(wasted, monkeypatch):
    put("../library/helper.py", f"WASTED = {wasted}\n")
    monkeypatch.syspath_prepend(Path("../library").resolve())


LOAD = "import numpy\nN = numpy.loadtxt({}, skiprows=1)"
SEEN = {
    "a module beside it": ("import helper", "helper.WASTED", module("conf/strategy/helper.py")),
    "a module in the working folder": ("from helper import WASTED", "WASTED", module("helper.py")),
    "a folder that it adds": ("import sys\nsys.path.insert(0, 'a')\nimport b", "b.WASTED", module("a/b.py")),
    "a module on the search path": ("import helper", "helper.WASTED", on_the_search_path),
    "a folder of modules": ("from lib import helper", "helper.WASTED", module("lib/helper.py")),
    "a late import": ("def n():\n    import helper\n    return helper.WASTED", "n()", module("helper.py")),
    "a late import in a package": ("import tools", "tools.wasted()", deep_in_a_package),
    "an import by name": ("import importlib\nh = importlib.import_module('helper')", "h.WASTED", module("helper.py")),
    "a file": (LOAD.format("'n.csv'"), "N", data("n.csv")),
    "a hidden file": (LOAD.format("'./.data/n.csv'"), "N", data(".data/n.csv")),
    "a file beside it": (LOAD.format("__file__[:-2] + 'csv'"), "N", data("conf/strategy/mine.csv")),
}
UNSEEN = {
    "a file that polars reads": ("import polars\nN = polars.scan_csv('n.csv').collect().item()", "N", data("n.csv")),
    "a file outside the project": (LOAD.format("'../n.csv'"), "N", data("../n.csv")),
    "an environment variable": ("import os", "os.environ['WASTED']", variable("WASTED")),
    "an installed package": ("import library", "library.WASTED", an_installed_package),
    "a program": ("import os\nN = os.popen('tail -1 n.csv').read()", "N", data("n.csv")),
}


@pytest.fixture
def project(folder, monkeypatch):
    """A working folder with room above it. It returns a function that writes the strategy."""
    put("project/conf/placement/mine.py", IN_THE_CORNER)
    put("project/conf/placement/mine.yaml", "")
    monkeypatch.chdir("project")

    def write_strategy(head, lookup, yaml=""):
        put("conf/strategy/mine.py", RARELY.format(head=head, lookup=lookup))
        put("conf/strategy/mine.yaml", yaml)

    return write_strategy


def wasted_shots(results):
    return round((results.summary["mean"].item() - 2) * 600)


def all_slow_but(cases, *quick):
    return [case if case in quick else pytest.param(case, marks=slow) for case in cases]


@pytest.mark.parametrize("case", all_slow_but(SEEN, "a module beside it"))
def test_a_change_that_can_be_seen_gives_new_games_and_goes_into_the_record(project, monkeypatch, capsys, case):
    head, lookup, set_to = SEEN[case]
    project(head, lookup)
    set_to(1, monkeypatch)
    first = pipeline.sweep(*SWEEP[1:], "out=../first")
    assert 0 < wasted_shots(first) < 12
    capsys.readouterr()
    assert pipeline.sweep(*SWEEP[1:]).summary.equals(first.summary)
    assert "Every game is already in the store" in capsys.readouterr().err
    set_to(3, monkeypatch)
    assert wasted_shots(pipeline.sweep(*SWEEP[1:])) == 3 * wasted_shots(first)
    assert pipeline.rerun("../first", *QUICK).same

    monkeypatch.chdir("..")
    for name in ("project", "library"):
        shutil.rmtree(name, ignore_errors=True)
    assert pipeline.rerun("first", "out=second", *QUICK).same
    assert pipeline.rerun("second", *QUICK).same


@pytest.mark.parametrize("case", all_slow_but(UNSEEN, "an environment variable"))
def test_a_change_that_cant_be_seen_is_refused_until_the_old_games_are_deleted(project, command, monkeypatch, case):
    head, lookup, set_to = UNSEEN[case]
    project(head, lookup)
    set_to(1, monkeypatch)
    before = wasted_shots(pipeline.sweep(*SWEEP[1:]))
    assert "Every game is already in the store" in command(*SWEEP).err
    if "library" in head:  # A process imports an installed package once.
        from pipeline.run.own_players import SUPERVISORS

        SUPERVISORS["strategy"].close()
    set_to(3, monkeypatch)
    for line in (SWEEP, ("analyze", *SWEEP[1:]), (*SWEEP[:5], "games=900", *SWEEP[6:])):
        status, out, err = command(*line)
        assert (status, out, "differently from the stored one" in err) == (2, "", True), err
    assert command(*err.split("python -m pipeline ")[-1].split(), "yes=true").status == 0
    assert wasted_shots(pipeline.sweep(*SWEEP[1:])) == 3 * before > 0


@slow
def test_a_changed_secret_keeps_the_games_only_if_they_are_the_same(project, command, monkeypatch):
    project("def prepare(rules, api_key):\n    global N\n    N = api_key[-1]", "N", "api_key: ${oc.env:LAB_KEY}")
    put("conf/strategy/mine.py", Path("conf/strategy/mine.py").read_text() + "    def __init__(self, _): pass\n")
    for key, words in (("old-1", "Playing 600"), ("new-1", "already in the store"), ("new-3", "differently from")):
        monkeypatch.setenv("LAB_KEY", key)
        assert words in command(*SWEEP, "seed=1").err


@slow
@pytest.mark.parametrize(
    ("lookup", "message"),
    [("open('n.txt').read()", "reads n.txt only in some games"), ("__import__('n').N", "imports n only in some games")],
)
def test_what_only_a_rare_game_shows_is_refused_before_that_game_is_stored(project, command, lookup, message):
    project("", lookup)
    put("n.txt", "1")
    put("n.py", "N = 1")
    status, _, err = command(*SWEEP)
    assert (status, message in err) == (2, True), err
    assert all(set(shots) <= {2} for shots in stored_games("results/games").values())


@slow
def test_a_file_that_changes_during_the_run_is_refused(project, command):
    project("open('n.txt').read()", "[open('n.txt').read(), open('n.txt', 'a').write('1')][1]")
    put("n.txt", "1")
    status, _, err = command(*SWEEP)
    assert (status, "changed during the run" in err) == (2, True), err


@slow
def test_a_helper_that_a_notebook_s_function_imports(project):
    def rarely(view):
        if not view.history and view.rng.integers(150) == 0:
            import notebook_helper

            if notebook_helper.WASTED:
                return 2, 2
        return divmod(view.action_mask.argmax(), 3)

    found = []
    for wasted in (0, 1):
        put("notebook_helper.py", f"WASTED = {wasted}\n")
        found.append(pipeline.sweep(*TINY, *QUICK, strategy=rarely))
    assert wasted_shots(found[0]) == 0 < wasted_shots(found[1])
    Path("notebook_helper.py").unlink()
    assert pipeline.rerun(found[1].out, *QUICK).same


@slow
@pytest.mark.parametrize("debug", ["false", "true"])
def test_a_strategy_and_a_placement_each_have_their_own_helper(project, debug):
    project("import helper", "helper.WASTED")
    put("conf/strategy/helper.py", "WASTED = 0\n")
    put("conf/placement/helper.py", "ROW = 0\n")
    put("conf/placement/mine.py", "import helper\n" + IN_THE_CORNER.replace("(0, 0", "(helper.ROW, 0"))
    results = pipeline.sweep(*SWEEP[1:], f"debug={debug}")
    assert (wasted_shots(results), "helper" in sys.modules) == (0, False)
    kept = json.loads((results.out / "config.json").read_text())["record"]["files"]
    assert {"inputs/conf/strategy/helper.py", "inputs/conf/placement/helper.py"} <= kept.keys()


@slow
def test_each_setting_has_the_files_that_it_reads_whatever_else_is_swept(write):
    write(
        "KEPT = {}\n"
        "def choose(view, name, unused):\n"
        "    KEPT[name] = KEPT.get(name) or int(open(name).read())\n"
        "    return divmod((len(view.history) + KEPT[name]) % 100, 10)\n",
        "name: a\nunused: 0",
    )
    put("a", "1")
    put("b", "2")
    words = ("strategy=mine", "placement=edges", "games=20", "compare=none", *QUICK)
    together = pipeline.sweep(*words, "strategy.name=a,b", "strategy.unused=0,1").summary["code"]
    assert pipeline.sweep(*words, "strategy.name=b", "strategy.unused=1").summary["code"].item() == together[3]


@slow
def test_compiled_code_calls_a_compiled_helper_and_sees_it_change(write):
    write("from order import square\ndef choose(view, state, params):\n    return square(view.shots)\n")
    found = []
    for at in ("shots // 10, shots % 10", "9 - shots // 10, shots % 10"):
        put(
            "conf/strategy/order.py",
            f"from sim.api import *\n@compiled\ndef square(shots):\n    return cell_at({at})\n",
        )
        words = ("strategy=mine", "placement=hardest", "placement.layout=A1-A5 B1-B4 C1-C3 D1-D3 E1-E2", "games=5")
        found.append(pipeline.sweep(*words, *QUICK).summary["mean"].item())
    assert found == [42, 95]


@slow
def test_workers_have_the_helpers_and_files_as_they_were_when_the_command_began(project):
    # The trial is the driver's. The first worker to load the code then removes what it was made from.
    spoil = "import os\nif 'RAY_RAYLET_PID' in os.environ and os.path.exists('helper.py'):\n    os.remove('helper.py')"
    project(f"{spoil}\nimport helper\n" + LOAD.format("'n.csv'"), "helper.WASTED + N")
    put("helper.py", "WASTED = 1")
    put("n.csv", "n\n2\n")
    inline = pipeline.sweep(*SWEEP[1:], "store=inline")
    on_ray = run_process(*SWEEP[:-2], "tracking.enabled=false", "cluster.workers=1", "out=out", cwd=Path.cwd())
    assert (on_ray.status, Path("helper.py").exists()) == (0, False), on_ray.err
    assert stored_games("results/games") == stored_games("inline")
    assert wasted_shots(inline) > 0
    assert pipeline.rerun("out", *QUICK).same


@pytest.mark.parametrize(("games", "sd"), [(20_000, 9.0), (200_000, 9.0), (1_000_000, 2.0)])
def test_enough_games_are_checked_to_notice_a_change_of_one_standard_error(games, sd):
    checked, altered = games_to_check(games, sd, 100), int(np.ceil(sd / np.sqrt(games) * games / 100))
    found = np.random.default_rng(0).hypergeometric(altered, games - altered, checked, size=200_000)
    assert checked < games / 2
    assert 0.0003 < np.mean(found == 0) < 0.0012


def test_a_typed_path_means_the_working_folder_and_one_in_yaml_its_own(write):
    source = "def choose(view, first):\n    return divmod((len(view.history) + int(open(first).read())) % 9, 3)\n"
    write(source, "first: n.txt\nfiles: [first]")
    write(IN_THE_CORNER, group="placement")
    put("conf/strategy/n.txt", "0")
    put("n.txt", "8")
    typed = [(), ("strategy.first=n.txt",), ("strategy.first=./n.txt",)]
    assert [pipeline.sweep(*SWEEP[1:], *words).summary["mean"].item() for words in typed] == [2, 3, 3]
    players = ("a=mine", "b=mine", "a.first=n.txt", "a.placement=mine", "b.placement=mine")
    duel = pipeline.duel(*players, *TINY[:3], "games=9", *QUICK)
    assert duel.tables["duel"]["a_mean", "b_mean"].row(0) == (3, 2)
    Path("n.txt").unlink()
    assert pipeline.rerun(duel.out, *QUICK).same
    with pytest.raises(pipeline.BadInput, match="Put it in the working folder"):
        pipeline.sweep(*SWEEP[1:], "strategy.first=./n.txt")
