"""A database of another MLflow, a damaged one, and a disk that fills."""

import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import version
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.version import Version

from pipeline.errors import RunFailed
from pipeline.output.tracking import migration
from pipeline.output.tracking.ownership import is_ours
from tests.cluster.processes import Tree, unavailable, works
from tests.support import PIPELINE, ROOT, stored_games
from tests.tracking.databases import CURRENT, DATABASE, FIRST, OLDER, SWEEP, client_of, log, released, report_of, rows

RUNS = "SELECT run_uuid, name FROM runs"
REVISION = "SELECT version_num FROM alembic_version"


def assert_refused_untouched(command, *words):
    before = DATABASE.read_bytes()
    for line in (SWEEP, ["regress"], ["ui"]):
        done = command(*line)
        assert done.status == 2, done.err
        assert all(word in done.err for word in words), done.err
    assert DATABASE.read_bytes() == before
    assert not stored_games("results/games")
    return done.err


def test_pip_and_the_lock_give_one_minor_version_of_mlflow():
    dependencies = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    (pin,) = (each for each in map(Requirement, dependencies) if each.name == "mlflow")
    (locked,) = set(re.findall(r"^mlflow[\w-]*==(\S+)", (ROOT / "requirements.lock").read_text(), re.MULTILINE))
    major, minor = Version(locked).release[:2]
    assert {str(each) for each in pin.specifier} == {f">={major}.{minor}", f"<{major}.{minor + 1}"}
    assert version("mlflow") in pin.specifier


def test_the_schema_that_we_expect_is_the_one_that_mlflow_makes(folder):
    client_of(folder)
    assert rows(DATABASE, REVISION) == [(migration.SCHEMA,)]


def everything_logged(database):
    columns = {
        "runs": "run_uuid, experiment_id, name, status, start_time, end_time, lifecycle_stage",
        "params": "run_uuid, key, value",
        "tags": "run_uuid, key, value",
        "metrics": "run_uuid, key, value, step",
    }
    return {(table, *row) for table, names in columns.items() for row in rows(database, f"SELECT {names} FROM {table}")}


@pytest.mark.slow
@pytest.mark.parametrize("dump", [FIRST, OLDER, CURRENT], ids=["1.0.0", "1.1.0 by make", "1.1.0 by pip"])
def test_a_releases_database_opens_whole_takes_new_runs_and_logs_nothing_twice(folder, command, no_figures, dump):
    parents = released(folder, dump)
    before, revision = everything_logged(DATABASE), rows(DATABASE, REVISION)
    done = command(*SWEEP)
    assert done.status == 0, done.err
    after = everything_logged(DATABASE)
    assert before < after
    assert len([row for row in after - before if row[0] == "runs"]) == 2
    assert [report_of(folder, run) for run in parents] == parents

    client = client_of(folder)
    for run in map(client.get_run, parents):
        experiment = client.get_experiment(run.info.experiment_id).name
        assert log(run.data.tags["battleship.key"], experiment=experiment) == run.info.run_id
    assert command(*SWEEP).status == 0
    assert everything_logged(DATABASE) == after

    kept = sorted(path.name for path in Path("results").glob("*mlflow.db*"))
    if dump == CURRENT:
        assert kept == ["mlflow.db", "mlflow.db.lock"]
    else:
        assert kept == ["mlflow.db", "mlflow.db.backup-1", "mlflow.db.lock"]
        assert kept[1] in done.err
        backup = DATABASE.with_name(kept[1])
        assert (rows(backup, REVISION), everything_logged(backup)) == (revision, before)


@pytest.mark.parametrize(
    "change",
    [
        "DELETE FROM tags WHERE key LIKE 'battleship.%'",
        "INSERT INTO runs (run_uuid, experiment_id, start_time) VALUES ('theirs', 0, 1)",
        "UPDATE runs SET experiment_id = 2",
        "UPDATE experiments SET artifact_location = 'mlflow-artifacts:/' || experiment_id",
    ],
    ids=["no run is ours", "their run came first", "their experiment came first", "a server made it"],
)
def test_a_users_own_database_is_never_upgraded(folder, command, monkeypatch, change):
    released(folder, OLDER)
    rows(DATABASE, change)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{DATABASE}")
    assert_refused_untouched(command, "left as it is", "`mlflow db upgrade sqlite:///")


@pytest.mark.slow
def test_a_users_own_database_takes_runs_once_they_upgrade_it_and_stays_theirs(folder, command):
    released(folder, OLDER)
    rows(DATABASE, "DELETE FROM tags WHERE key LIKE 'battleship.%'")
    remedy = re.search("`(mlflow db .*?)`", command(*SWEEP).err)[1]
    subprocess.run([sys.executable, "-m", *shlex.split(remedy)], check=True)
    assert (log(), "parent") in rows(DATABASE, RUNS)
    assert not is_ours(folder / DATABASE)


@pytest.mark.slow
@pytest.mark.parametrize("is_made_by_us", [True, False])
def test_a_database_belongs_to_whoever_made_it_whoever_logs_first(folder, is_made_by_us):
    if is_made_by_us:
        DATABASE.parent.mkdir()
        migration.create(folder / DATABASE)
        client_of(folder).create_run("0")
    else:
        client_of(folder)
    log()
    assert is_ours(folder / DATABASE) == is_made_by_us


@pytest.mark.slow
def test_a_night_upgrades_too(folder, command, no_figures):
    released(folder, OLDER)
    (folder / "conf/experiment").mkdir(parents=True)
    (folder / "conf/experiment/small.yaml").write_text("command: regress\ngrids: [[strategy=random, placement=random]]")
    night = ("regress", "experiment=small", "games=200", "regress.baseline=baseline.json", "cluster=inline")
    assert command(*night, "regress.update=true", "seed=1").status == 0
    assert "mlflow.db.backup-1" in command(*night, "seed=2").err  # Its status depends on this machine's speed.
    query = "SELECT status FROM runs JOIN experiments USING (experiment_id) WHERE experiments.name LIKE '%nightly'"
    assert set(rows(DATABASE, query)) == {("FINISHED",)}


@pytest.mark.slow
def test_the_ui_upgrades_too(folder, ui):
    parents = released(folder, OLDER)
    revision = rows(DATABASE, REVISION)
    with ui(folder) as (report, _):
        assert [report(run) for run in parents] == parents
    assert rows("results/mlflow.db.backup-1", REVISION) == revision != rows(DATABASE, REVISION)


@pytest.mark.slow
def test_an_upgrade_that_fails_changes_nothing(folder):
    released(folder, OLDER)
    rows(DATABASE, "UPDATE alembic_version SET version_num = '451aebb31d03'")  # MLflow's first. The tables are later.
    before = DATABASE.read_bytes()
    with pytest.raises(RunFailed, match=r"the upgrade failed \(.*Error.* The file is as it was"):
        log()
    assert DATABASE.read_bytes() == before
    assert {path.name for path in Path("results").iterdir()} == {"mlartifacts", "mlflow.db", "mlflow.db.lock"}


@pytest.mark.slow
def test_a_newer_database_is_refused(folder, command):
    released(folder)
    rows(DATABASE, "UPDATE alembic_version SET version_num = 'f0f0f0f0f0f0'")
    assert_refused_untouched(command, "a newer MLflow", "mv ")


def test_another_programs_database_is_refused(command):
    DATABASE.parent.mkdir()
    rows(DATABASE, "CREATE TABLE experiments (title)")
    assert_refused_untouched(command, "another program's")


def damage(kind):
    whole = DATABASE.read_bytes()
    ((page,),) = rows(DATABASE, "SELECT rootpage FROM sqlite_master WHERE name = 'tags'")
    holed = whole[: (page - 1) * 4096] + bytes(4096) + whole[page * 4096 :]
    DATABASE.write_bytes({"halved": whole[: len(whole) // 2], "holed": holed, "text": b"some notes\n" * 50}[kind])


@pytest.mark.parametrize("kind", ["halved", "holed", "text"])
def test_a_damaged_database_is_refused(folder, command, kind):
    released(folder)
    damage(kind)
    assert_refused_untouched(command, "damaged", "mv ")


@pytest.mark.slow
def test_the_remedy_for_damage_that_shows_late_works(folder):
    released(folder)
    damage("holed")
    with pytest.raises(RunFailed, match="damaged") as caught:
        log()
    subprocess.run(shlex.split(re.search("`(mv .*?)`", str(caught.value))[1]), check=True)
    run = log()
    assert rows(DATABASE, RUNS) == [(run, "parent")]
    assert len(rows("results/mlflow.db.damaged-1", RUNS)) == 5


@pytest.mark.slow
def test_a_disk_that_fills_at_the_first_use(folder):
    mounts = ("unshare", "--map-root-user", "--mount")
    (folder / "small").mkdir()
    if not works(*mounts, "mount", "-t", "tmpfs", "tmpfs", folder / "small"):
        unavailable("private mounts are not allowed here")
    script = 'mount -t tmpfs -o size=300k tmpfs small; "$@"; echo "status $?"; cp -R small roomy'
    with Tree(
        [*mounts, "sh", "-c", script, "sh", *PIPELINE, *SWEEP, "tracking.uri=sqlite:///small/mlflow.db"], folder
    ) as run:
        done = run.finish()
    assert "status 1" in done.out
    assert done.err.index("nearly full") < done.err.index("Playing") < done.err.index("its disk is full")
    assert {path.name for path in Path("roomy").iterdir() if path.stat().st_size} == set()
    shutil.copytree("roomy", "results", dirs_exist_ok=True)
    run = log()
    assert rows(DATABASE, RUNS) == [(run, "parent")]


def test_the_checks_do_not_load_mlflow(folder):
    released(folder)
    program = (
        "import sys; from pipeline.cli import main; "
        "assert main(['sweep', 'strategy=nobody']) == 2; assert not {'mlflow', 'sqlalchemy'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
