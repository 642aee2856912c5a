"""Records what the installed release gives for a project: `python -P tests/releases/record.py tests/releases/VERSION`.

Run it once, at the release. The folder's `project` is what a user wrote; the rest of it is written here.
"""

import json
import runpy
import shutil
import sqlite3
import sys
import tempfile
from contextlib import chdir, closing, redirect_stdout
from pathlib import Path

from pipeline.cli import main

HOME = "{PROJECT}"
"""Stands for the project's folder in the dump of MLflow's database, whose paths are absolute."""
REPLAYS = {
    "own": "strategy=best_of placement=north game=longest",
    "avoid": "exponent=20 placement=avoid game=7",
}
BASELINE = "experiment=night regress.baseline=baseline.json cluster=inline"


def run(*words):
    assert main(words) == 0, words


def record(release):
    tables = {}
    for number, line in enumerate(Path("commands.txt").read_text().splitlines()):
        run(*line.split(), f"out=out/{number}")
        tables[line] = {path.stem: path.read_text() for path in sorted(Path(f"out/{number}").glob("*.csv"))}
    tables["notebook.py"] = {name: table.write_csv() for name, table in runpy.run_path("notebook.py")["found"].items()}
    (release / "tables.json").write_text(json.dumps(tables, indent=1) + "\n")
    for name, keys in REPLAYS.items():
        with open("replay.txt", "w") as file, redirect_stdout(file):
            run("replay", *keys.split())
        shots = [line for line in Path("replay.txt").read_text().splitlines(keepends=True) if line.startswith("Shot")]
        (release / f"replay-{name}.txt").write_text("".join(shots))
    run("regress", *BASELINE.split(), "regress.update=true", "games=5000", "seed=1", "store=night")
    shutil.copy("baseline.json", release)
    shutil.copytree("results/games", release / "games", ignore=shutil.ignore_patterns(".*"))
    with closing(sqlite3.connect("results/mlflow.db")) as database:
        (release / "mlflow.sql").write_text("\n".join(database.iterdump()).replace(str(Path.cwd()), HOME) + "\n")


if __name__ == "__main__":
    folder = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as scratch, chdir(shutil.copytree(folder / "project", Path(scratch, "project"))):
        record(folder)
