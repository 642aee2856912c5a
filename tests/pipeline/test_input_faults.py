"""Input that once gave the wrong experiment, a traceback or no word. The files are in inputs/."""

import math
import os
import shutil
import subprocess
from pathlib import Path

import pytest

import pipeline
from pipeline.config.groups.options import BUILT_IN
from pipeline.config.request import read_request
from pipeline.errors import BadInput
from pipeline.studies.sweep.family import family
from tests.support import PIPELINE, QUICK, ROOT

SMALL = "rules.rows=4 rules.columns=4 rules.fleet=[3,2]"
RELEASED = ROOT / "tests/releases/1.0.0/project/conf"
GLOBAL = "# @package _global_\n"


@pytest.fixture(autouse=True)
def inputs(folder):
    shutil.copytree(Path(__file__).with_name("inputs"), folder, dirs_exist_ok=True)


@pytest.fixture
def previewed(monkeypatch):
    """The jobs of a preview, which then times no games."""
    jobs = []
    monkeypatch.setattr("pipeline.run.preview.preview", lambda settings, games, label, **_: jobs.extend(games))
    return jobs


def write(name, text):
    path = Path("conf", f"{name}.yaml")
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())


def request(line, **keywords):
    command, *words = line.split()
    return read_request(command, words, keywords)


def values(line, key, **keywords):
    return list(dict.fromkeys(cell.keys.get(key) for cell in request(line, **keywords).cells().jobs))


def pairs(line):
    asked = request(line)
    return [(pair.a.exponent, pair.b.exponent) for pair in family(asked.cells(), "baseline", asked.baseline)]


@pytest.mark.parametrize(
    ("line", "key", "right"),
    [
        ("exponent=sort(range(10,45,10),reverse=true)", "exponent", [40, 30, 20, 10]),
        ("exponent=sort(range(45,10,-10))", "exponent", [15, 25, 35, 45]),
        ("exponent=sort(sweep=range(0.1,0.45,0.1),reverse=True)", "exponent", [0.4, 0.3, 0.2, 0.1]),
        ("exponent=sort(7,1..2,reverse=true)", "exponent", [7, 2, 1]),
        ("+experiment=low", "exponent", [1, 2, 3]),
        ("+experiment=global", "seed", [5]),
        ("+experiment=pick", "strategy", ["density"]),
        ("+experiment=pick strategy=random", "strategy", ["random"]),
        ("+experiment=low strategy.exponent=9", "exponent", [9]),
        ("strategy=quotedno", "strategy.skip_dead", [False]),
        ("placement=sci", "placement.scout_games", [10_000]),
        ("strategy=maxinf exponent=inf", "exponent", [math.inf]),
        ("strategy=1.10", "exponent", [50]),
        ("strategy=1.10,1.1", "exponent", [50, 0]),
        ("strategy=glob(1.10)", "exponent", [50]),
        ("strategy=u16", "exponent", [5]),
        ("rules={rows:8,fleet:[3,2]}", "rules.fleet", [(3, 2)]),
        ("seed=9.007199254740993e15,09007199254740995", "seed", [2**53 + 1, 2**53 + 3]),
    ],
)
def test_the_value_that_was_meant(line, key, right):
    found = values(f"sweep {line}", key)
    assert found == right
    assert not any(isinstance(each, float) for each in found if key in ("seed", "placement.scout_games"))


def test_a_shuffle_keeps_the_values_and_is_the_same_each_time():
    first, again = (values("sweep exponent=shuffle(range(0,20))", "exponent") for _ in range(2))
    assert first == again != sorted(first) == list(range(20))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("sweep strategy=flase", "flase.yaml: strategy.skip_dead is 'flase'. Give true or false"),
        ("sweep placement=halfban", "halfban.yaml: placement.bans is '2.5'. Give a whole number"),
        ("sweep strategy=badparity", "badparity.yaml: Unknown strategy.parity 'odd'"),
        ("sweep strategy=neg exponent=-5", "exponent is '-5'. Give a number from 0 up"),
        ("sweep experiment=num", "num.yaml: `grids` must be a list"),
        ("sweep experiment=commas", "commas.yaml: `overrides` holds '2', which is not key=value. YAML parts"),
        ("sweep conf=~nobodyx/a", "no such user"),
        (f"list conf={'x' * 300}", "too long"),
        ("list conf=\udcff", "not UTF-8"),
        ("sweep placement=file placement.path=~nobodyx/a", "no such user"),
        (f"sweep strategy=pat strategy.path={'x' * 300}", "too long"),
        ("sweep tracking.uri=sqlite:///~nobodyx/a", "no such user"),
        ("regress regress.baseline=~nobodyx/a", "no such user"),
        ("sweep --cfg job", "preview=true"),
        ("--cfg job", "preview=true"),
        ("sweep --config-name=mine", "experiment=NAME"),
        ("-cn mine", "experiment=NAME"),
        ("sweep --config-dir mine", "conf=FOLDER"),
        ("-m hydra/launcher=ray", "cluster=remote"),
        ("sweep hydra.run.dir=here", "out=FOLDER"),
        ("exponent=1,2", "python -m pipeline sweep exponent=1,2"),
        ("sweep rules={rows:8},{rows:9}", "rules.NAME=a,b"),
    ],
    ids=lambda text: ascii(text[:40]),
)
def test_refused_with_the_cause(command, line, cause):
    status, out, err = command(*line.split())
    assert (status, out) == (2, "")
    assert cause in err


@pytest.mark.parametrize("line", ["-m sweep exponent=1,2", "--multirun exponent=1,2", "sweep exponent=1,2 -m"])
def test_multirun_may_stand_anywhere(command, previewed, line):
    assert command(*line.split(), "placement=random", "preview=true").status == 0
    assert [cell.exponent for cell in previewed] == [1, 2]


def test_hydras_form_of_experiment_in_full(capsys):
    write("experiment/parent", f"{GLOBAL}defaults: [{{override /placement: ring}}]\ngames: 7\nseed: 010")
    write(
        "experiment/child",
        f"{GLOBAL}defaults: [parent, {{override /strategy: 1.10}}, {{override /cluster: inline}}, _self_]\n"
        "strategy: {finish: room}\nrules: {fleet: [3, 2]}\nredraws: ${games}00\ntracking: {name: 1.10}\n"
        "hydra: {run: {dir: 'out/${now:%H}'}, sweeper: {params: {+strategy.exponent: 'range(1,3)'}}}",
    )
    asked = request("sweep +experiment=child")
    same = "sweep strategy=1.10 placement=ring strategy.finish=room rules.fleet=[3,2] exponent=1,2 seed=10"
    assert asked.cells().jobs == request(same).cells().jobs
    settings = asked.settings
    assert (settings.games, settings.redraws, settings.cluster.kind, settings.tracking.name) == (
        7,
        700,
        "inline",
        "1.10",
    )
    assert {path.name for path in asked.catalogue.own_files} == {"child.yaml", "parent.yaml", "1.10.yaml"}
    assert "hydra.run.dir has no effect. Use out=FOLDER" in capsys.readouterr().err
    assert request("duel +experiment=global").settings.games == 3000


@pytest.mark.slow
def test_both_duels_and_a_narrowing_are_played(no_figures):
    table = pipeline.duel("experiment=two", "games=10", *QUICK).tables["duel"]
    assert table.select("a", "b").rows() == [("weighted", "checkerboard"), ("random", "checkerboard")]
    keys = "strategy.exponent=5,10,20 placement=avoid placement.scout_games=50 narrow.rounds=1 games=200"
    assert pipeline.sweep(*keys.split(), *QUICK).tables["curve"]["exponent"].to_list() == [5, 10, 20]


def test_every_grid_counts_in_every_command(command):
    assert [duel.a.strategy.name for duel in request("duel experiment=two").duels().jobs] == ["weighted", "random"]
    write("experiment/second", "command: exploit\ngrids: [[exponent=1], [placement=ring]]")
    assert "finds the placement itself" in command("exploit", "experiment=second").err


def test_a_grids_baseline_is_honoured():
    assert pairs("sweep experiment=base") == [(1, 2)]
    assert pairs("sweep experiment=base baseline.exponent=1") == [(2, 1)]
    grids = "[['exponent=1,2', baseline.exponent=2], ['exponent=3,4', baseline.strategy.exponent=04]]"
    write("experiment/each", f"overrides: [placement=ring]\ngrids: {grids}")
    assert pairs("sweep experiment=each") == [(1, 2), (3, 4)]


def test_names_are_text_everywhere():
    assert values("sweep", "exponent", strategy=["1.10", "1.1"]) == [50, 0]
    assert [duel.a.exponent for duel in request("duel a=1.10").duels().jobs] == [50]
    assert pairs("sweep strategy=1.1,1.10 placement=random baseline.strategy=1.10") == [(0, 50)]
    for name in ("1e3", "True", "007", "1_0"):
        write(f"strategy/{name}", "defaults: [1.10, _self_]")
        assert values(f"sweep strategy={name},random", "strategy") == [name, "random"]
        assert values(f"sweep strategy={name}", "exponent") == [50]


def test_exponent_is_one_key_under_both_names(command, previewed):
    line = "sweep strategy.exponent=5,10,20 placement=avoid narrow.rounds=1"
    assert [cell.exponent for cell in request(line).cells({"exponent": [7]}).jobs] == [7]
    assert command(*line.split(), "preview=true").status == 0
    assert values("sweep experiment=exponents strategy.exponent=3", "exponent") == [3]
    write("experiment/duels", "command: duel\noverrides: [a.strategy.exponent=1, b.strategy=random]")
    (duel,) = request("duel experiment=duels a.exponent=2 b=density").duels().jobs
    assert (duel.a.exponent, duel.b.strategy.name) == (2, "density")


@pytest.mark.parametrize(
    ("name", "drawn"),
    [
        ("empty_rows.csv", "1.1. .... 2.2. ...."),
        ("first_two_empty.csv", "..1. 1..2 .12. 2..1"),
        ("nospaces.txt", "1.2. .1.2 2.1. .2.1"),
        ("pandas.csv", "1.2. .1.2 2.1. .2.1"),
    ],
)
def test_a_pattern_is_read_as_drawn(name, drawn):
    cell = request(f"replay strategy=pat strategy.path=patterns/{name} {SMALL}").cell()
    assert cell.strategy.options["grid"].replace(" ", "").split() == drawn.split()


@pytest.mark.parametrize(
    ("text", "drawn", "said"),
    [
        (",0,1,2\n0,1.0,,2.0\n1,,3.0,\n", "1.2 .3.", ""),
        ("1.0e+00 2.0e+00 1.0e+00\n3.0e+00 . .\n", "121 3..", ""),
        ("1,2,3\n,1,\n", "123 .1.", ""),
        ("1,2,3\n,1,\n,,\n", ".1. ...", "strategy.corner=A2"),
        ("1,2,3\n,1,\n,,\n", "123 .1.", "strategy.corner=A1"),
        ("Mine,,\n,,\n1,,1\n", "... 1.1", ""),
        (",,n/a\n1,,1\n", None, "'n/a' at A3"),
        (",,\n1,,1\n,,\n", "1.1 ...", "strategy.corner=A2"),
        ("", None, "It is empty"),
    ],
)
def test_a_pattern_with_two_readings_is_refused_until_its_corner_is_given(text, drawn, said):
    Path("grid.csv").write_text(text)
    line = "replay strategy=pat strategy.path=grid.csv rules={rows:2,columns:3,fleet:[2]}"
    if said:
        with pytest.raises(BadInput, match="Give strategy.corner=" if drawn else said):
            request(line).cell()
    if drawn:
        assert request(f"{line} {said}").cell().strategy.options["grid"].replace(" ", "").split() == drawn.split()


def test_a_released_copy_has_todays_types_and_gains_no_setting():
    released = (RELEASED / "placement/shy.yaml").read_text()
    write("placement/shy", released.replace("500", "5e2").replace("max: 676", "max: 9999"))
    options = request("replay placement=shy").cell().placement.options
    assert repr(options) == repr({"banned": None, "bans": 6, "scout_games": 500, "scout_shots": 17})
    with pytest.raises(BadInput, match="from 1 to 676"):
        request("replay placement=shy placement.scout_shots=700").cell()


def test_a_child_of_the_users_own_file_keeps_its_types():
    Path("conf/strategy/mine.py").touch()
    write("strategy/mine", "file: mine.py\nbold: true\nlooks: 5\nlabel: plain")
    write("strategy/child", "defaults: [mine, _self_]\nbold: 'false'\nlooks: '7'")
    options = request("replay strategy=child strategy.label=1.10").cell().strategy.options
    assert options == {"bold": False, "label": "1.10", "looks": 7}


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("placement/own", "module: sim.placements.avoid", "has no scout_games, scout_shots, bans"),
        ("placement/own", "module: sim.placements.file", "needs a value for path"),
        ("strategy/own", "module: sim.placements.ring", "is no strategy"),
        ("strategy/own", "file: ~nobodyx/a.py", "no such user"),
        ("strategy/own", "defaults: [weighted, _self_]\nallowed: {exponent: {max: lots}}", "exponent.max is 'lots'"),
        ("strategy/own", "defaults: [own, _self_]", "builds on itself"),
        ("strategy/own", "a: 1\na: 2", "line 2: found duplicate key a"),
        ("strategy/own", "a: 1".encode("utf-16-le"), "Save it as YAML"),
        ("rules/own", "rows: 8.5", "rules.rows is '8.5'"),
        ("experiment/own", f"{GLOBAL}gamse: 5", "Did you mean 'games'"),
        ("experiment/own", "overides: [games=5]", "Did you mean 'overrides'"),
        ("experiment/own", "overrides: [rules.fleet=[3,2]]", "put quotes around"),
    ],
)
def test_a_faulty_yaml_is_refused(command, name, text, cause):
    write(name, text)
    status, _, err = command("sweep", name.replace("/", "="))
    assert (status, cause in err) == (2, True), err


@pytest.mark.parametrize(
    ("name", "text", "keys", "word"),
    [
        (
            "cluster/own",
            "kind: inline\nwrokers: 2",
            "cluster=own",
            "`wrokers` has no effect. Unknown key 'wrokers'. Did",
        ),
        ("cluster/own", "kind: inline\nworkers: 2", "cluster=own", "cluster.workers has no effect"),
        ("rules/own", "rows: 8\nfile: a.py", "rules=own", "`file` has no effect"),
        ("placement/own", "defaults: [avoid, _self_]\nban: 3", "placement=own", "Did you mean 'bans'"),
        (
            "strategy/own",
            "defaults: [weighted]\nallowed: {exponnet: {max: 3}}",
            "strategy=own",
            "allowed.exponnet has no",
        ),
        (
            "strategy/own",
            "defaults: [weighted]\nallowed: {exponent: {most: 3}}",
            "strategy=own",
            "exponent.most has no",
        ),
        (
            "strategy/own",
            "defaults: [weighted]\nallowed: {finish: room}",
            "strategy=own",
            "allowed.finish has no effect",
        ),
        ("strategy/own", "defaults: [neg]", "strategy=own", "wider than the built-in's"),
        ("strategy/own", "defaults: [checkerboard]\nskip_dead: 1", "strategy=own", "true or false is usual"),
        (
            "strategy/own",
            f"{GLOBAL}seed: 5\nstrategy: {{module: sim.strategies.random}}",
            "strategy=own",
            "`seed` has no",
        ),
        ("strategy/weighted", "exponent: 3", "strategy=1.1", "weighted.yaml is not read"),
        ("experiment/own", "grids: [[cluster=inline]]", "experiment=own", "cluster has no effect"),
        ("experiment/own", "overrides: [experiment=low]", "experiment=own", "experiment has no effect"),
        ("experiment/own", "grids: [['share=0.5,1']]", "experiment=own", "only its first value"),
        ("experiment/own", "file: a.py", "experiment=own", "file has no effect"),
        ("config", "games: 5", "", "config.yaml is not read"),
    ],
)
def test_what_a_yaml_says_in_vain_gets_a_warning(capsys, name, text, keys, word):
    write(name, text)
    request(f"sweep {keys}").cells()
    assert word in capsys.readouterr().err


@pytest.mark.parametrize(
    ("line", "key"),
    [
        ("sweep cluster=inline cluster.workers=2", "cluster.workers"),
        ("sweep cluster=inline cluster.address=auto", "cluster.address"),
        ("sweep cluster=local debug=true", "cluster"),
        ("sweep narrow.scoutings=9", "narrow.scoutings"),
        ("sweep exponent=1..3 placement=random narrow.rounds=1 compare=all", "compare"),
        ("sweep compare=none baseline.exponent=23", "baseline.exponent"),
        ("sweep placement=random redraws=500", "redraws"),
        ("sweep margin=1", "margin"),
        ("sweep tracking.enabled=false tracking.experiment=paper", "tracking.experiment"),
        ("sweep placement.banned=[E5] placement.bans=3", "placement.bans"),
        ("duel b.placement=avoid b.placement.banned=[E5] b.placement.bans=3", "b.placement.bans"),
        ("exploit effort=0.1 placement.effort=2", "placement.effort"),
        ("solve rules.rows=2 rules.columns=2 rules.fleet=[2] games=5", "games"),
    ],
)
def test_a_key_without_effect_gets_one_warning(command, previewed, line, key):
    status, _, err = command(*line.split(), "preview=true")
    assert (status, err.count("warning:")) == (0, 1), err
    assert f"warning: {key} has no effect" in err


def test_our_own_files_and_a_released_project_get_no_warning(command):
    shutil.rmtree("conf")
    shutil.copytree(RELEASED, "conf")
    shutil.copytree(BUILT_IN, "copied")
    for line in ("list", "list conf=copied"):
        assert command(*line.split())[::2] == (0, "")


def test_a_flat_list_is_one_value_of_any_setting_that_is_a_list():
    Path("conf/strategy/mine.py").touch()
    write("strategy/mine", "steps: [1, 3]\nlooks: 5")
    assert values("sweep strategy=mine", "strategy.steps", strategy={"steps": [5, 7]}) == [(5, 7)]
    assert values("sweep strategy=mine", "strategy.steps", strategy={"steps": [[5], [7]]}) == [(5,), (7,)]
    assert values("sweep strategy=mine", "strategy.looks", strategy={"looks": [5, 7]}) == [5, 7]
    asked = request("duel a=mine b.placement=avoid", a={"steps": [5, 7]}, b={"placement": {"banned": ["E5", "F6"]}})
    assert (len(asked.duels().jobs), asked.arguments[2:]) == (1, ("a.steps=[5,7]", "b.placement.banned=[E5,F6]"))


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        pytest.param('"$@" store > /dev/full', 1, "No space left", marks=pytest.mark.slow),
        ('"$@" --version > /dev/full', 1, "No space left"),
        pytest.param('PYTHONUNBUFFERED=1 "$@" list > /dev/full', 1, "No space left", marks=pytest.mark.slow),
        pytest.param('"$@" list >&-', 1, "it is closed", marks=pytest.mark.slow),
        pytest.param('"$@" sweep games=0 2> /dev/full', 2, "", marks=pytest.mark.slow),
        pytest.param('set -o pipefail; "$@" list | true', 0, "", marks=pytest.mark.slow),
        pytest.param('PYTHONIOENCODING=ascii "$@" list', 0, "", marks=pytest.mark.slow),
    ],
)
def test_output_that_cannot_be_written(line, status, cause):
    done = subprocess.run(["bash", "-c", line, "bash", *PIPELINE], capture_output=True, text=True)
    assert (done.returncode, cause in done.stderr) == (status, True), done.stderr
    assert "Traceback" not in done.stderr
    assert "Exception" not in done.stderr
