"""Nothing of the user's is replaced, nothing stale is left, and no odd path or figure costs the results."""

import json
import shutil
from pathlib import Path

import polars as pl
import pytest
from matplotlib.figure import Figure

import pipeline
from pipeline.config.request import read_request
from pipeline.output.publish import publish
from pipeline.output.report import Opening, Picture, Report, Section, TrackedRun
from tests.pipeline.test_record import FILE, LAYOUTS, SMALL, everything, write
from tests.support import QUICK


@pytest.mark.usefixtures("no_figures")
class TestReusingAFolder:
    @pytest.mark.parametrize(
        "name", ["layouts.csv", "summary.csv", "config.json", "report.html", "figures", "figures/ecdfs.png"]
    )
    def test_a_file_of_the_user_is_refused_before_any_game(self, command, name):
        write({name: LAYOUTS, "people.csv": LAYOUTS})
        before = everything(".")
        status, _, err = command("sweep", *FILE, "out=.", *QUICK)
        assert (status, f"{name} is in the way" in err) == (2, True)
        assert everything(".") == before

    def test_nothing_stale_stays_and_the_users_files_do(self, command):
        write({"people.csv": LAYOUTS, "out/notes.txt": "mine", "out/figures/mine.png": "mine", "out/gaps.csv": "mine"})
        own = everything("out")
        assert command("sweep", *FILE, "figures=svg", "out=out", *QUICK).status == 0
        assert {"layouts.csv", "figures/ecdfs.svg", "inputs/files/people.layouts.json"} <= everything("out").keys()
        assert command("duel", "a=random", "b=random", "games=20", "out=out", *QUICK).status == 0
        assert everything("out").keys() - own.keys() == {
            "duel.csv",
            "config.json",
            "report.html",
            "timing.json",
            "figures/wins.png",
        }
        assert own.items() <= everything("out").items()

    @pytest.mark.parametrize("name", ["summary.csv", "config.json"])
    @pytest.mark.slow
    def test_an_edited_file_of_ours_is_kept(self, command, name):
        assert command("sweep", *SMALL, "out=out", *QUICK).status == 0
        Path("out", name).write_text(Path("out", name).read_text().replace("random", "Random", 1))
        before = everything(".")
        status, _, err = command("sweep", *SMALL, "seed=1", "out=out", *QUICK)
        assert (status, f"{name} has been changed" in err) == (2, True)
        assert everything(".") == before

    @pytest.mark.slow
    def test_a_file_that_is_found_in_the_way_at_the_end_costs_nothing(self, command):
        write({"out/round_robin.csv": "mine"})
        status, _, err = command("duel", "a=random", "b=random", "seed=1,2", "games=20", "out=out", *QUICK)
        (table,) = Path("out").glob("duel-*/round_robin.csv")
        assert (status, str(table.parent) in err, Path("out/round_robin.csv").read_text()) == (1, True, "mine")

    def test_a_folder_with_no_list_of_its_files_is_left_alone(self, command):
        write({"out/summary.csv": "cell,mean", "out/config.json": '{"command": "python -m pipeline sweep"}'})
        before = everything(".")
        assert "no run is on record" in command("sweep", *SMALL, "out=out", *QUICK).err
        assert "has a `command`, run that" in command("rerun", "from=out", *QUICK).err
        assert everything(".") == before

    @pytest.mark.slow
    def test_weights_and_baselines_replace_no_other_file(self, command):
        write({"robust.json": "mine"})
        assert "in the way" in command("fit", "strategy=robust", "out=.", "cluster=inline").err
        assert "not a baseline" in command("regress", "regress.update=true", "regress.baseline=robust.json", *QUICK).err
        assert everything(".") == {"robust.json": b"mine"}

    @pytest.mark.slow
    def test_weights_can_be_fitted_again_and_share_a_folder(self, command):
        keys, texts = ("strategy=posterior", "rules.size=7", "effort=0.001", "games=50", "out=out", *QUICK), set()
        for seed in (1, 2):
            assert command("fit", f"seed={seed}", *keys).status == 0
            texts.add(text := Path("out/posterior.json").read_text())
            assert command("sweep", *SMALL, "out=out", *QUICK).status == 0
            assert (Path("out/posterior.json").read_text(), len(texts)) == (text, seed)
            assert json.loads(Path("out/posterior.config.json").read_text())["seed"] == seed


@pytest.mark.usefixtures("no_figures")
def test_scan_games_reads_that_store_whatever_its_name(command, folder):
    write({"conf/strategy/é+1.yaml": "module: sim.strategies.random"})
    pipeline.sweep("strategy=glob([*1,weighted])", "placement=random", "games=20", "store=plain", *QUICK)
    assert command("sweep", *SMALL, "store=run1", *QUICK).status == 0
    expected = pipeline.scan_games("plain").collect()
    assert set(expected["strategy", "exponent", "seed"].rows()) == {("é+1", None, 0), ("weighted", 23, 0)}
    for name in ("run[1]", "run?", "r*", "seed=5", "x=1/strategy=a", "50%20"):
        shutil.copytree("plain", name)
        assert pipeline.scan_games(name).collect().equals(expected), name
    for name in ("empty", "empty=1"):
        (folder / name).mkdir()
        nothing = pipeline.scan_games(name).collect()
        assert (nothing.height, nothing.schema) == (0, expected.schema)
    for name in ("absent", "~nobodyx/a", "x" * 300, "caf\udce9"):
        with pytest.raises(pipeline.BadInput):
            pipeline.scan_games(name)


def test_a_figure_that_fails_costs_only_itself(folder, capsys):
    unrenderable = Figure()
    unrenderable.text(0, 0, r"$\nonsense$")
    figures = {"unbuilt": lambda: 1 / 0, "unrendered": lambda: unrenderable, "sound": Figure}
    section = Section("Figures", [Picture(name, figure, name) for name, figure in figures.items()])
    report = Report(
        "Title", Opening("", []), {"summary": pl.DataFrame({"mean": [1]})}, [section], TrackedRun("Title"), []
    )
    results = publish(read_request("sweep", ["out=out", *QUICK]), report)
    assert (results.failure, list(results.figures)) == (None, ["sound"])
    assert sorted(everything("out/figures")) == ["sound.png"]
    assert Path("out/summary.csv").read_text() == "mean\n1\n"
    for text in (capsys.readouterr().err, Path("out/report.html").read_text()):
        assert (text.count("could not be drawn"), "ZeroDivisionError" in text) == (2, True)


@pytest.mark.parametrize(
    ("path", "cause"),
    [("~nobodyx/a", "no such user"), ("new/" + "x" * 300, "too long"), ("caf\udce9", "not UTF-8")],
    ids=["home", "long", "bytes"],
)
@pytest.mark.slow
def test_a_path_that_no_file_could_have(command, folder, path, cause):
    for line in (
        "sweep out=",
        "sweep store=",
        "sweep tracking.uri=sqlite:///",
        "sweep placement=file placement.path=",
        "store store=",
        "regress regress.baseline=",
        "rerun from=",
    ):
        status, _, err = command(*(line + path).split())
        assert (status, cause in err) == (2, True), line + err
    assert command("list", f"conf={path}").status == 2
    with pytest.raises(pipeline.BadInput, match=cause):
        pipeline.sweep(out=Path(path))
    assert not list(folder.iterdir())


@pytest.mark.parametrize("module", ["sim.placements.ring", "sim.strategies.finishing", "pipeline.__main__"])
def test_a_strategy_may_name_only_a_module_of_our_strategies(command, module):
    write({"conf/strategy/mine.yaml": f"module: {module}"})
    status, _, err = command("sweep", "strategy=mine", *QUICK)
    assert (status, "not ours" in err) == (2, True)


def test_an_exponent_near_the_largest_float_gets_its_tables(command, folder):
    done = command("sweep", "exponent=1,1e308", "placement=random", "games=20", "out=huge", *QUICK)
    assert (done.status, "warning" in done.err) == (0, False)
    assert (folder / "huge/summary.csv").read_text().count("\n") == 3
