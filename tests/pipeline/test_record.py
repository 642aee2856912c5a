"""An output folder is a record, and `rerun` does it again from that folder alone."""

import json
import shutil
from contextlib import chdir
from pathlib import Path

import polars as pl
import pytest
from mlflow import MlflowClient
from mlflow.exceptions import MlflowException
from mlflow.utils.validation import _validate_tag

import pipeline
from pipeline.config.request import read_request
from pipeline.output.records.sameness import compare_tables
from pipeline.output.report import Opening, Report, TrackedRun
from pipeline.output.setup import setup
from pipeline.output.tracking.names import check_names
from pipeline.run.fingerprint import _fingerprint
from pipeline.run.session import Session
from sim.engine.games import VERSION
from sim.rules import Rules
from tests.support import QUICK, ROOT, run_process

pytestmark = pytest.mark.usefixtures("no_figures")

SMALL = ("strategy=random", "placement=random", "games=50")
FILE = ("strategy=random", "placement=file", "placement.path=people.csv", "games=50")
COPY = "inputs/files/people.layouts.json"
LAYOUTS = (ROOT / "conf/placement/example.csv").read_text()
TWO_SHIPS = "layout,ship,start,end\nAda,1,A1,A3\nAda,2,C1,C2\nBo,1,B2,D2\nBo,2,D3,D4\n"
IN_ORDER = """
from sim.api import cell_at, is_fired


def choose(view, state, params):
    for row in range(view.rows):
        for column in range(view.columns):
            if not is_fired(view, row, column):
                return cell_at(row, column)
    return 0
"""


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def everything(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def tables(folder):
    return {path.name: path.read_text() for path in Path(folder).glob("*.csv") if path.stem != "speed"}


def config(folder="first"):
    return json.loads(Path(folder, "config.json").read_text(), parse_constant=pytest.fail)


@pytest.fixture
def first(command):
    write({"people.csv": LAYOUTS})
    assert command("sweep", *FILE, "out=first", *QUICK).status == 0
    return Path("first")


def test_every_cell_is_resolved_beside_the_released_keys(command):
    assert command("sweep", "exponent=2,inf", "placement=random", "seed=7", "games=50", "out=first", *QUICK).status == 0
    found, summary = config(), pl.read_csv("first/summary.csv")
    assert {"command", "games", "store", "cluster", "tracking", "baseline", "provenance"} <= found.keys()
    assert [(cell["id"], cell["code"], cell["games"]) for cell in found["cells"]] == summary[
        "id", "code", "games"
    ].rows()
    cell = found["cells"][1]
    assert cell["strategy"]["settings"] == {"exponent": "inf", "finish": "axis", "parity": "prefer"}
    rules = {"rows": 10, "columns": 10, "fleet": [5, 4, 3, 3, 2], "touching": "allowed", "feedback": "named"}
    assert (cell["placement"]["name"], cell["rules"], cell["seed"]) == ("random", rules, 7)
    assert found["versions"]["polars"] == pl.__version__
    assert pipeline.__version__ in found["cite"]
    assert found["cite"] in Path("first/report.html").read_text()


def own_project(folder, monkeypatch):
    """A sweep whose files are scattered, and are named in every way that a path can be."""
    monkeypatch.setenv("HOME", str(folder / "old/home"))
    write(
        {
            "old/settings/strategy/mine.yaml": "file: ../../code/in_order.py\n",
            "old/code/in_order.py": IN_ORDER,
            "old/settings/rules/base.yaml": "defaults: [hasbro, _self_]\nrows: 4\ncolumns: 4\n",
            "old/settings/rules/tiny.yaml": "defaults: [base, _self_]\nfleet: [3, 2]\n",
            "old/settings/strategy/unused.yaml": "",
            "old/settings/placement/club.yaml": "module: sim.placements.file\npath: ~/people.csv\n",
            "old/home/people.csv": TWO_SHIPS,
            "old/settings/placement/form.yaml": f"module: sim.placements.file\npath: {folder}/old/people.csv\n",
            "old/people.csv": TWO_SHIPS.replace("C1,C2", "D1,D2"),
        }
    )
    return "sweep", "conf=old/settings", "strategy=mine", "placement=club,form", "rules=tiny", "games=50", "out=first"


@pytest.mark.slow
def test_moved_alone_it_gives_the_same_tables(command, folder, monkeypatch):
    assert command(*own_project(folder, monkeypatch), "debug=true", "store=old/games", *QUICK).status == 0
    shutil.rmtree("old")
    assert not any("unused" in name for name in everything(shutil.move("first", "moved [1], 'here'")))
    decoys = {"conf/strategy/mine.yaml": "", "conf/strategy/mine.py": "raise SystemExit", "people.csv": "nonsense"}
    write(decoys | {"moved [1], 'here'/inputs/conf/rules/hasbro.yaml": "rows: 5"})
    recorded = everything("moved [1], 'here'")
    status, out, err = command("rerun", "from=moved [1], 'here'", "out=second", *QUICK)
    assert (status, "Playing 100 games" in err) == (0, True), err
    assert out.startswith("The results are the same")
    assert len(tables("second")) == 8
    assert tables("second") == tables("moved [1], 'here'")
    assert everything("moved [1], 'here'") == recorded
    assert pipeline.rerun("second", *QUICK).same


@pytest.mark.slow
def test_through_ray_and_mlflow_with_compiled_code(command, folder, monkeypatch):
    home = str(Path.home())
    assert command(*own_project(folder, monkeypatch), *QUICK).status == 0
    (empty := folder / "empty").mkdir()
    shutil.move("first", empty)
    shutil.rmtree("old")
    done = run_process("rerun", "from=first", "out=second", "cluster.workers=1", cwd=empty, env={"HOME": home})
    assert (done.status, "Starting Ray" in done.err) == (0, True), done.err
    assert tables(empty / "second") == tables(empty / "first")
    (logged,) = (empty / "results/mlartifacts").glob("*/artifacts/config.json")
    assert everything(logged.parent) == everything(empty / "second")


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [
        "sweep exponent=1,5 placement=random paired=true games=100",
        "sweep strategy=random placement=random precision=0.2",
        "sweep exponent=5,10,20 placement=avoid narrow.rounds=1 narrow.scoutings=4 games=50",
        "duel a=weighted,random b=random salvo=true games=50",
        "exploit exponent=5 effort=0.002 games=50",
        "solve rules.rows=3 rules.columns=3 rules.fleet=[2]",
        "reproduce games=30",
    ],
    ids=lambda line: line[:30],
)
def test_each_command_reruns(command, line):
    assert command(*line.split(), "out=first", *QUICK).status == 0
    shutil.rmtree("results", ignore_errors=True)
    status, out, err = command("rerun", "from=first", "out=second", *QUICK)
    assert (status, "although" in out) == (0, False), out + err
    assert tables("second") == tables("first") != {}


@pytest.mark.slow
def test_regress_reruns_with_its_seed_and_its_baseline_and_speed_is_no_result(command):
    write({"conf/experiment/night.yaml": "command: regress\ngrids: [[strategy=random]]\n"})
    words = ("regress", "experiment=night", "regress.baseline=base.json", "games=500", *QUICK)
    assert command(*words, "regress.update=true").status == 0
    baseline = json.loads(Path("base.json").read_text())
    Path("base.json").write_text(json.dumps(baseline | {"speeds": {"random": 1e12}}))
    assert command(*words, "out=first").status == 1
    Path("base.json").unlink()
    assert command("rerun", "from=first", "out=second", *QUICK).status == 0
    assert tables("second") == tables("first")


def test_files_are_kept_as_they_were_read(command, monkeypatch):
    files = {"people.csv": LAYOUTS, "conf/rules/mine.yaml": "defaults: [hasbro, _self_]\n"}
    write(files)
    fill = Session.fill
    monkeypatch.setattr(Session, "fill", lambda *given: (write(dict.fromkeys(files, "edited")), fill(*given)))
    assert command("sweep", *FILE, "rules=mine", "out=first", *QUICK).status == 0
    assert Path("people.csv").read_text() == "edited"
    assert Path("first/inputs/conf/rules/mine.yaml").read_text() == files["conf/rules/mine.yaml"]
    assert "A1-A5" in Path(f"first/{COPY}").read_text()


@pytest.mark.slow
def test_a_rerun_keeps_off_the_recorded_places_and_no_secret_is_kept(command, monkeypatch):
    uri = "tracking.uri=http://ada:hunter2@127.0.0.1:1"
    write({"conf/experiment/far.yaml": f"overrides: [store=kept, out=first, '{uri}', tracking.enabled=false]"})
    assert command("sweep", *SMALL, "experiment=far", "cluster=inline").status == 0
    remote = ("cluster=remote", "cluster.address=ada:hunter2@127.0.0.1:1")
    assert command("analyze", *SMALL, "experiment=far", *remote).status == 0
    before = everything("first"), everything("kept")
    assert b"hunter2" not in b"".join(before[0].values())
    status, _, err = command("rerun", "from=first", *QUICK)
    assert (status, "Playing 50 games" in err) == (0, True)
    assert (everything("first"), everything("kept")) == before
    (second,) = Path("results").glob("rerun-*")
    assert config(second)["tracking"]["uri"].startswith("sqlite")
    assert "were not played again" in command("rerun", "from=first", "store=kept", *QUICK).out


def test_an_edited_input_is_named_as_the_cause(command, first):
    kept = json.loads((first / COPY).read_text())
    kept["layouts"].popitem()
    (first / COPY).write_text(json.dumps(kept))
    status, out, err = command("rerun", "from=first", *QUICK)
    assert (status, "The results differ" in err) == (1, True)
    assert "layouts.csv: it had 2 rows, and now has 1" in out
    assert f"Likely cause: {COPY} was edited" in out
    assert "placement.layouts changed" in out


@pytest.mark.slow
def test_an_edited_table_differs(first):
    summary = pl.read_csv(first / "summary.csv")
    summary.with_columns(pl.col("mean") + 1e-4).write_csv(first / "summary.csv")
    results = pipeline.rerun(first, *QUICK)
    assert results.same is False
    assert results.findings[0].endswith("in 1 of 7 tables.")
    assert results.findings[2].startswith("summary.csv: mean differs in 1 of 1 row")
    assert "summary.csv was edited" in results.findings[1]


@pytest.mark.slow
def test_games_of_other_code_are_named_as_the_cause(command, monkeypatch, request):
    assert command("sweep", *SMALL, "out=first", *QUICK).status == 0
    monkeypatch.setattr("pipeline.run.fingerprint.VERSION", VERSION + 1)
    _fingerprint.cache_clear()
    request.addfinalizer(_fingerprint.cache_clear)
    assert command("analyze", *SMALL, "out=borrowed", *QUICK).status == 0
    assert command("analyze", *SMALL, "out=chosen", "code=newest", *QUICK).status == 0
    for name, cause in (("first", "other code"), ("borrowed", "used stored games"), ("chosen", " played ")):
        status, out, _ = command("rerun", f"from={name}", *QUICK)
        assert (status, "summary.csv: code differs" in out) == (1, True)
        assert cause in next(line for line in out.splitlines() if line.startswith("Likely cause"))


@pytest.mark.slow
def test_an_earlier_form_of_a_cell_and_other_versions_are_named(command, first):
    found = config()
    found["cells"][0] |= {"id": "c0", "placement": found["cells"][0]["placement"] | {"name": "older"}}
    found["versions"]["numpy"] = "0.1"
    (first / "config.json").write_text(json.dumps(found))
    status, out, _ = command("rerun", "from=first", *QUICK)
    assert status == 0
    assert all(text in out for text in ("placement.name was older and is now file", "numpy was 0.1", "json was edited"))


def changed(**values):
    return lambda: Path("first/config.json").write_text(json.dumps(config() | {"record": config()["record"] | values}))


def linked():
    (copy := Path("first", COPY)).unlink()
    copy.symlink_to(Path("people.csv").absolute())


def building_on_an_outside_file():
    outside = f"{'../' * 20}{str(Path.cwd())[1:]}/outside@_here_"
    write({"outside.yaml": "rows: 10", "first/inputs/conf/rules/a.yaml": f"defaults: [hasbro, {outside}]"})
    changed(files=config()["record"]["files"] | {"inputs/conf/rules/a.yaml": ""})()


DAMAGE = [
    (building_on_an_outside_file, "outside the folder"),
    (lambda: shutil.rmtree("first"), "is not a folder"),
    (Path("first/config.json").unlink, "has no config.json"),
    (lambda: write({"first/config.json": '{"record": {"form'}), "is damaged"),
    (lambda: write({"first/config.json": '{"name": "another tool"}'}), "not the record of a run"),
    (Path("first/summary.csv").unlink, "lacks summary.csv"),
    (Path("first", COPY).unlink, f"lacks {COPY}"),
    (lambda: write({f"first/{COPY}": "[]"}), "is damaged"),
    (linked, "leads out of the folder"),
    (changed(format=99), "Upgrade"),
    (changed(command="ui"), "records `ui`"),
    (changed(arguments=[5]), "is damaged"),
    (changed(conf="/"), "not a place inside"),
    (changed(files={"inputs/../../people.csv": ""}), "not a place inside"),
    (changed(inputs=[]), "no copy of 'people.csv'"),
    (changed(command="regress", arguments=["regress.update=true"]), "makes no tables"),
]


@pytest.mark.slow
def test_a_damaged_or_foreign_folder_is_refused(command, first):
    shutil.copytree(first, "whole")
    for damage, cause in DAMAGE:
        damage()
        status, out, err = command("rerun", "from=first", *QUICK)
        assert (status, out, cause in err) == (2, "", True), err
        shutil.rmtree(first, ignore_errors=True)
        shutil.copytree("whole", first)
    for word in ("out=first", "out=first/again", "store=first/games"):
        assert "leaves that folder as it is" in command("rerun", "from=first", word, *QUICK).err
    with chdir(first):
        assert command("rerun", "from=.", *QUICK).status == 2
    assert "from=FOLDER" in command("rerun").err
    assert everything(first) == everything("whole")


def test_python_values_are_recorded_so_that_they_read_back(folder):
    paths = [Path("a, b.csv"), Path("it's.csv")]
    write(dict.fromkeys(paths, LAYOUTS))
    for path in (paths, paths[0]):
        keys = {"exponent": [1.0, 2.5, float("inf")], "placement": {"path": path}, "rules": {"fleet": [5, 4, 3, 3, 2]}}
        request = read_request("sweep", ["placement=file"], keys)
        words = request.arguments
        with chdir(folder.parent):
            assert repr(read_request("sweep", words).grids) == repr(request.grids)


@pytest.mark.parametrize(
    ("now", "is_same"),
    [
        ("n,x\n1000000000001,0.3000000000001\n", True),
        ("n,x,new\n1000000000001,0.3,1\n", True),
        ("n,x\n1000000000002,0.3\n", False),
        ("n,x\n1000000000001,0.300001\n", False),
        ("n,x\n1000000000001,\n", False),
        ("n\n1000000000001\n", False),
        ("n,x\n", False),
    ],
)
def test_only_rounding_and_new_columns_are_no_difference(now, is_same):
    assert compare_tables(b"n,x\n1000000000001,0.3\n", now.encode()).is_same == is_same


@pytest.mark.slow
def test_the_report_states_what_was_played(command):
    swept = ("rules.rows=8,9", "rules.feedback=named,sunk", "seed=1..4,9")
    assert command("sweep", *SMALL, *swept, "compare=none", "tracking.name=<b>", "out=first", *QUICK).status == 0
    top = Path("first/report.html").read_text().partition("<h2")[0]
    rules = "ships may touch; feedback is varied"
    for text in ("8x10; 9x10", "ships of length 5, 4, 3, 3 and 2", rules, "1 to 4; 9", "&lt;b&gt;"):
        assert f"<dd>{text}</dd>" in top
    report = Report(
        "", Opening("", []), {}, [], TrackedRun(""), [], baselines=["exponent=23"], rules=[Rules(3, 3, (2,))]
    )
    stated = setup(read_request("solve", []), report)
    assert (stated["Board"], stated["Fleet"], stated["Baseline"]) == ("3x3", "one ship of length 2", "exponent=23")


@pytest.mark.slow
def test_a_name_and_tags_reach_the_run_even_when_given_later(command, folder):
    def parents():
        runs = client.search_runs([client.get_experiment_by_name("battleship").experiment_id])
        return [run for run in runs if "mlflow.parentRunId" not in run.data.tags]

    sweep = ("sweep", *SMALL, "cluster=inline", "out=first")
    assert command(*sweep, "tracking.name=Pilot", "tracking.tags.paper=1.10").status == 0
    client = MlflowClient(f"sqlite:///{folder}/results/mlflow.db")
    assert [(run.info.run_name, run.data.tags["paper"]) for run in parents()] == [("Pilot", "1.10")]
    assert "already in MLflow as 'Pilot'" in command(*sweep, "tracking.name=Figure 2", "tracking.tags.by=Ada, Bo").err
    assert "Figure 2" in next(Path("results/mlartifacts").rglob("report.html")).read_text()
    assert "already in MLflow" not in command(*sweep).err
    (run,) = parents()
    assert (run.info.run_name, run.data.tags["paper"], run.data.tags["by"]) == ("Figure 2", "1.10", "Ada, Bo")
    again = client.get_run(pipeline.rerun("first", cluster="inline").run_id).data.tags
    assert (again["battleship.rerun"], again["battleship.rerun_of"]) == ("same", run.data.tags["battleship.record"])


@pytest.mark.parametrize("name", ["a b:c/d-é.1", "a+b", "a//b", "/a", "a/", "..a", "a/../b", ".", "x" * 250, "x" * 251])
def test_tags_are_refused_as_mlflow_refuses_them(folder, name):
    tracking = read_request("ui", []).settings.tracking.model_copy(update={"tags": {name: "text"}})
    try:
        _validate_tag(name, "text")
    except MlflowException:
        with pytest.raises(pipeline.BadInput, match="MLflow refuses"):
            check_names(tracking)
    else:
        check_names(tracking)


@pytest.mark.slow
def test_names_that_would_be_lost_are_refused_before_any_game(command):
    long = (f"tracking.name={'x' * 251}", f"tracking.tags.a={'x' * 5001}")
    for word in ("tracking.tags.mlflow.runName=a", "tracking.tags.battleship.key=a", *long):
        assert command("sweep", *SMALL, word, "cluster=inline").status == 2
    assert command("regress", "regress.update=true", "regress.baseline=b.json", "tracking.name=a").status == 2
    assert "tracking.name" in command("ui", "tracking.name=a").err
    assert not Path("results").exists()
