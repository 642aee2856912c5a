"""Data files, and the rules that a strategy says it supports."""

import json
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import pipeline
from pipeline.support import data_files
from pipeline.support.data_files import DataFile
from tests.own import model
from tests.support import QUICK, run_process, stored_games

ONE_CELL = ("strategy=mine", "placement=edges", "games=200", *QUICK)
IN_ORDER = """
import numpy as np

def prepare(rules, order):
    return np.load(order)

def choose(view, order):
    return divmod(order[len(view.history)], 10)
"""
UNLISTED = """
import numpy as np
from sim.api import cell_at

def prepare(rules):
    return np.load("order.npy")

def choose(view, state, order):
    return cell_at(order[view.shots] // 10, order[view.shots] % 10)
"""
BORDER_FIRST = np.argsort([not (row in (0, 9) or column in (0, 9)) for row in range(10) for column in range(10)])


@pytest.mark.slow
def test_retraining_in_the_same_process_gives_new_games_and_going_back_gives_the_old(capsys):
    first, second = model.sweep_twice("cluster=inline")
    assert first["id"].equals(second["id"])
    assert not set(first["code"]) & set(second["code"])
    assert (first["mean"] != second["mean"]).all()
    capsys.readouterr()
    assert model.sweep_twice("cluster=inline")[0].equals(first)
    assert capsys.readouterr().err.count("Every game is already in the store") == 2


@pytest.mark.slow
def test_a_model_plays_the_same_games_on_a_local_ray():
    for cluster in ("inline", "local"):
        model.sweep_twice(f"cluster={cluster}", f"store={cluster}")
    assert len(stored_games("inline")) == 8
    assert stored_games("local") == stored_games("inline")


def test_a_change_that_no_fixed_game_shows_still_gives_new_games(write):
    write(IN_ORDER, "order: order.npy\nfiles: [order]")
    codes = []
    for unused in (1, 2):
        np.save("order.npy", [*range(100), unused])
        codes.append(pipeline.sweep(*ONE_CELL).summary["code"].item())
    assert codes[0] != codes[1]


def test_a_record_has_the_file_and_reruns_without_it(write):
    write(IN_ORDER, "order: ???\nfiles: order")
    np.save("a.npy", range(100))
    np.save("b.npy", BORDER_FIRST)
    first = pipeline.sweep(*ONE_CELL, "strategy.order=a.npy,b.npy")
    assert first.summary["mean"][1] < first.summary["mean"][0] - 5
    cells = json.loads((first.out / "config.json").read_text())["cells"]
    assert [list(cell["strategy"]["files"]) for cell in cells] == [["a.npy"], ["b.npy"]]
    for name in ("a.npy", "b.npy"):
        Path(name).unlink()
    assert pipeline.rerun(first.out, *QUICK).same


def test_a_placement_has_files_too(write):
    source = "def allows(rules, position, rows):\n    return position.squares[-1][0] < int(open(rows[0]).read())\n"
    write(source, "rows: [depth.txt]\nfiles: [rows]", "placement", "top")
    write("def choose(view):\n    return divmod(len(view.history), 10)\n")
    for depth in (3, 4):
        Path("depth.txt").write_text(str(depth))
        assert pipeline.sweep("strategy=mine", "placement=top", "games=300", *QUICK).summary["max"].item() == 10 * depth


@pytest.mark.slow
def test_weights_that_are_not_listed_are_read_afresh_and_found_on_a_local_ray(write, folder):
    write(UNLISTED)
    means = []
    for order in (range(100), BORDER_FIRST):
        np.save("order.npy", order)
        means.append(pipeline.sweep(*ONE_CELL).summary["adjusted_mean"].item())
    assert means[1] < means[0] - 5
    keys = "tracking.enabled=false", "store=ray", "cluster.workers=1", "out=on_ray"
    assert run_process("sweep", *ONE_CELL[:3], *keys, cwd=folder).status == 0
    assert pl.read_csv("on_ray/summary.csv")["adjusted_mean"].item() == pytest.approx(means[1])


@pytest.mark.parametrize(
    ("yaml", "message"),
    [
        ("order: absent.npy\nfiles: [order]", "There is no file 'absent.npy'"),
        ("order: conf\nfiles: [order]", "is a folder"),
        ("order: order.npy\nfiles: [order, ordre]", "Did you mean 'order'?"),
        ("order: order.npy\nfiles: [ordre]", "`files` names no setting"),
        ("order: absent.npy", "list that under `files:`"),
        ("order: huge.npy\nfiles: [order]", "over the limit of 500,000,000 bytes"),
        ("order: order.npy\nsupports: {row: 10}", "Did you mean 'rows'?"),
        ("order: order.npy\nsupports: {feedback: nmaed}", "Did you mean 'named'?"),
        ("order: order.npy\nsupports: {rows: []}", "leaves nothing"),
        ("order: order.npy\nsupports: {rows: {max: 8}}", "supports rules.rows=1 to 8, and not 10"),
        ("order: order.npy\nsupports: {fleet: [[3, 2], [4]]}", "supports rules.fleet=[3,2], [4], and not [5,4,3,3,2]"),
    ],
)
def test_bad_declarations(write, command, yaml, message):
    write(IN_ORDER, yaml)
    np.save("order.npy", range(100))
    with open("huge.npy", "wb") as sparse:
        sparse.truncate(data_files.MAX_BYTES + 1)
    status, _, err = command("sweep", *ONE_CELL)
    assert (status, message in err) == (2, True)


def test_check_skips_the_rules_that_are_not_supported(write, command):
    np.save("order.npy", range(100))
    write(IN_ORDER, "order: order.npy\nfiles: [order]")
    assert command("check", "strategy=mine").status == 1
    write(IN_ORDER, "order: order.npy\nfiles: [order]\nsupports: {rows: 10, columns: 10, feedback: [named, sunk]}")
    status, out, _ = command("check", "strategy=mine")
    assert (status, "passes under 6 rule sets" in out) == (0, True)


def test_a_machine_fetches_a_file_once_and_again_only_if_its_copy_is_altered(folder, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    monkeypatch.setattr(data_files, "_PIECE_BYTES", 3)
    file, fetches = DataFile.kept("models/a.bin", b"12345678"), []
    pieces = list(file.pieces())
    assert (len(pieces), file.path.name) == (3, "a.bin")
    for content in (None, None, b"1234567"):
        if content:
            file.path.chmod(0o600)
            file.path.write_bytes(content)
        file.receive(lambda: fetches.append(1) or pieces)
    assert (len(fetches), file.path.read_bytes()) == (1, b"12345678")
