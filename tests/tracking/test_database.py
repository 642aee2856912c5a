"""A database of another MLflow, a damaged one, and a disk that fills."""

import re
import shlex
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy
from alembic import command as alembic
from alembic.script import ScriptDirectory
from mlflow.store.db.utils import _get_alembic_config
from mlflow.store.tracking.dbmodels.initial_models import Base

from pipeline.errors import RunFailed
from pipeline.output.tracking import migration, schema
from tests.cluster.processes import Tree, unavailable, works
from tests.support import PIPELINE, stored_games
from tests.tracking.databases import DATABASE, SWEEP, log, released, rows

RUNS = "SELECT run_uuid, name FROM runs"
REVISION = "SELECT version_num FROM alembic_version"


@pytest.fixture(scope="module")
def revisions():
    """The newest first."""
    return [each.revision for each in ScriptDirectory.from_config(_get_alembic_config("")).walk_revisions()]


def make_older(revision):
    """Puts the release's runs in tables that MLflow's own migrations have brought only this far."""
    parents = released(Path.cwd())
    source, uri = DATABASE.rename("source.db"), f"sqlite:///{DATABASE}"
    Base.metadata.create_all(sqlalchemy.create_engine(uri, poolclass=sqlalchemy.NullPool))
    alembic.upgrade(_get_alembic_config(uri), revision)
    with closing(sqlite3.connect(DATABASE)) as connection, connection:
        connection.execute(f"ATTACH '{source}' AS source")
        for table in ("experiments", "experiment_tags", "runs", "tags", "params", "metrics", "latest_metrics"):
            columns = ", ".join(f'"{row[1]}"' for row in connection.execute(f"PRAGMA main.table_info({table})"))
            connection.execute(f"INSERT INTO main.{table} ({columns}) SELECT {columns} FROM source.{table}")
    return parents


def assert_refused_untouched(command, *words):
    before = DATABASE.read_bytes()
    for line in (SWEEP, ["regress"], ["ui"]):
        done = command(*line)
        assert done.status == 2, done.err
        assert all(word in done.err for word in words), done.err
    assert DATABASE.read_bytes() == before
    assert not stored_games("results/games")
    return done.err


def test_the_revisions_are_those_that_alembic_finds(revisions):
    assert [schema.is_older(revision) for revision in revisions] == [False] + [True] * (len(revisions) - 1)
    assert not any(map(schema.is_newer, revisions))


@pytest.mark.slow
@pytest.mark.parametrize("behind", [1, 25])
def test_an_older_database_is_backed_up_and_upgraded(command, revisions, no_figures, behind):
    make_older(revisions[behind])
    runs = rows(DATABASE, RUNS)
    done = command(*SWEEP)
    assert (done.status, "mlflow.db.backup-1" in done.err) == (0, True), done.err
    assert rows(DATABASE, REVISION) == [(revisions[0],)]
    assert set(runs) < set(rows(DATABASE, RUNS))
    log()
    (backup,) = Path("results").glob("*backup*")
    assert (rows(backup, REVISION), rows(backup, RUNS)) == ([(revisions[behind],)], runs)
    assert not list(Path("results").glob(".*"))


@pytest.mark.slow
def test_a_night_upgrades_too(folder, command, revisions, no_figures):
    make_older(revisions[1])
    (folder / "conf/experiment").mkdir(parents=True)
    (folder / "conf/experiment/small.yaml").write_text("command: regress\ngrids: [[strategy=random, placement=random]]")
    night = ("regress", "experiment=small", "games=200", "regress.baseline=baseline.json", "cluster=inline")
    assert command(*night, "regress.update=true", "seed=1").status == 0
    assert "mlflow.db.backup-1" in command(*night, "seed=2").err  # Its status depends on this machine's speed.
    query = "SELECT status FROM runs JOIN experiments USING (experiment_id) WHERE experiments.name LIKE '%nightly'"
    assert set(rows(DATABASE, query)) == {("FINISHED",)}


@pytest.mark.slow
def test_the_ui_upgrades_too(folder, revisions, ui):
    parents = make_older(revisions[1])
    with ui(folder) as report:
        assert [report(run) for run in parents] == parents
    assert rows("results/mlflow.db.backup-1", REVISION) == [(revisions[1],)]


@pytest.mark.slow
def test_an_upgrade_that_fails_changes_nothing(folder, revisions):
    released(folder)
    rows(DATABASE, f"UPDATE alembic_version SET version_num = '{revisions[25]}'")  # Its tables are further on.
    before = DATABASE.read_bytes()
    with pytest.raises(RunFailed, match=r"the upgrade failed .* The file is as it was"):
        log()
    assert DATABASE.read_bytes() == before
    assert {path.name for path in Path("results").iterdir()} == {"mlartifacts", "mlflow.db", "mlflow.db.lock"}


def test_a_newer_database_is_refused(folder, command):
    released(folder)
    rows(DATABASE, "UPDATE alembic_version SET version_num = 'f0f0f0f0f0f0'")
    assert_refused_untouched(command, "a newer MLflow", "Upgrade MLflow")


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
    assert len(rows("results/mlflow.db.damaged-1", RUNS)) > 10


@pytest.mark.slow
def test_a_database_whose_making_was_cut_off_is_made_again(folder, revisions):
    DATABASE.parent.mkdir()
    Base.metadata.create_all(sqlalchemy.create_engine(f"sqlite:///{DATABASE}", poolclass=sqlalchemy.NullPool))
    rows(DATABASE, "CREATE TABLE _alembic_tmp_metrics (key)")
    shutil.copy(DATABASE, "results/.mlflow.db.new")
    run = log()
    assert rows(DATABASE, RUNS) == [(run, "parent")]


@pytest.mark.slow
@pytest.mark.parametrize("size", ["300k", "1200k"], ids=["in the draft", "in the database"])
def test_a_disk_that_fills_at_the_first_use(folder, size):
    mounts = ("unshare", "--map-root-user", "--mount")
    (folder / "small").mkdir()
    if not works(*mounts, "mount", "-t", "tmpfs", "tmpfs", folder / "small"):
        unavailable("private mounts are not allowed here")
    script = f'mount -t tmpfs -o size={size} tmpfs small; "$@"; echo "status $?"; cp -R small roomy'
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


def test_a_new_database_is_copied_from_a_kept_one_unless_that_is_damaged(folder, monkeypatch):
    migrated, migrate, cache = [], migration._migrate, folder / "cache"
    monkeypatch.setattr(migration, "cache_home", lambda: cache)
    monkeypatch.setattr(migration, "_migrate", lambda draft: migrated.append(draft) or migrate(draft))

    def new_project(key):
        shutil.rmtree("results", ignore_errors=True)
        run = log(key)
        assert rows(DATABASE, RUNS) == [(run, "parent")]
        return len(migrated)

    cache.mkdir()
    assert [new_project("first"), new_project("second")] == [1, 1]
    (kept,) = cache.iterdir()
    assert rows(kept, "SELECT name FROM experiments") == []
    kept.write_bytes(kept.read_bytes()[:50_000])
    assert [new_project("third"), new_project("fourth")] == [2, 2]
