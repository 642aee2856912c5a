"""Addresses that runs can't go to, and the passwords in them. No host in these is ever contacted."""

import traceback
from pathlib import Path

import pytest

import pipeline
from pipeline.config.request import read_request
from pipeline.credentials import redact
from pipeline.output import tracking
from tests.tracking.databases import SWEEP, snapshot

SECRET = "hunter2"
OTHERS = [
    f"postgresql://ada:{SECRET}@127.0.0.1:1/runs",
    f"mysql+pymysql://ada:it's {SECRET}@127.0.0.1:1/runs",
    f"mssql+pyodbc:///?odbc_connect=UID%3Dada%3BPWD%3D{SECRET}",
    f"ada:{SECRET}@127.0.0.1:1",
    "databricks",
    "sqlite:///~nobodyx/runs.db",
]


@pytest.mark.parametrize("uri", OTHERS)
def test_only_a_command_that_logs_minds_the_address(command, monkeypatch, uri):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", uri)
    assert command("list").status == 0
    for line in (SWEEP, ["regress"], ["ui"]):
        done = command(*line)
        assert (done.status, "MLFLOW_TRACKING_URI" in done.err, SECRET in done.err) == (2, True, False), done.err
    assert not list(Path().iterdir())


@pytest.mark.slow
def test_games_are_played_under_such_an_address_and_its_password_is_not_recorded(command, folder, monkeypatch):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", OTHERS[1])
    assert command(*SWEEP, "preview=true").status == 0
    assert command(*SWEEP, "tracking.enabled=false").status == 0
    assert command(*SWEEP, "tracking.enabled=false", f'tracking.uri="{OTHERS[1]}"').status == 0
    assert command("replay", "strategy=random", "placement=random", "games=50", "shot=1").status == 0
    assert command(*SWEEP, "tracking.uri=sqlite:///runs.db").status == 0
    assert SECRET.encode() not in b"".join(snapshot(folder).values())


@pytest.mark.parametrize("uri", OTHERS[:4])
def test_python_shows_no_password(folder, uri):
    for words, keys in (
        ([], {"tracking": {"uri": uri}}),
        ([f"tracking.uri={uri}"], {}),
        ([f"tracking.url={uri}"], {}),
        ([f"tracking.uri={uri}", f"tracking.uri={uri}2"], {}),
        ([f"tracking.uri='{uri}"], {}),
    ):
        with pytest.raises(pipeline.BadInput) as caught:
            pipeline.sweep(*words, **keys)
        assert SECRET not in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize(
    "text",
    ["http://127.0.0.1:5000 is down; tell ada@lab", "sqlite:////home/ada@lab/mlflow.db", "http://[::1]:80, @ noon"],
)
def test_what_is_no_password_is_shown(text):
    assert redact(text) == text


def test_a_path_is_taken_as_it_is_typed_unless_mlflow_has_read_it_otherwise(folder):
    def read(path):
        uri = read_request("ui", [f"tracking.uri=sqlite:///{path}"]).settings.tracking.uri
        return tracking.database_path(uri).relative_to(folder).as_posix(), tracking.engine_uri(uri).partition("?")[2]

    assert read("q?x/a%20b.db") == ("q?x/a%20b.db", "")
    assert read("runs.db?timeout=60") == ("runs.db", "timeout=60")
    (folder / "a b.db").touch()
    assert read("a%20b.db") == ("a b.db", "")
