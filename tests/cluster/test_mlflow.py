"""`tracking.uri=http://...`, against a real MLflow server."""

import base64
import json
import secrets
import shlex
import time
import urllib.request
from pathlib import Path

import pytest
from mlflow import MlflowClient

import pipeline
from pipeline.output import tracking
from pipeline.output.report import TrackedRun
from pipeline.output.tracking.ownership import our_experiments
from tests.cluster.relay import Relay
from tests.cluster.servers import answers, mlflow_server
from tests.support import free_port, stored_games
from tests.tracking.databases import log

pytestmark = pytest.mark.slow

_AWS_SECRETS = ("ACCESS_KEY_ID", "SECRET_ACCESS_KEY")
CELLS = 3
SWEEP = ("sweep", "exponent=1,5,23", "placement=random", "games=300", "redraws=100", "cluster=inline", "out=out")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("mlflow"), free_port()
    with mlflow_server(folder, port) as process:
        process.port, process.folder = port, folder
        process.wait_for(lambda: answers(f"http://127.0.0.1:{port}/health"), "MLflow answered", 0.3)
        yield process


@pytest.fixture
def relay(server):
    with Relay(server.port) as relay:
        yield relay


@pytest.fixture(autouse=True)
def little_patience(monkeypatch):
    """MLflow would try each request again for four minutes."""
    monkeypatch.setenv("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "0")


@pytest.fixture
def sweep(command, folder):
    return lambda uri: command(*SWEEP, f"tracking.uri={uri}", f"tracking.experiment={folder.name}")


def _ask(server, path, body=None):
    url, data = f"http://127.0.0.1:{server.port}/api/2.0/mlflow/{path}", body and json.dumps(body).encode()
    with urllib.request.urlopen(urllib.request.Request(url, data, {"Content-Type": "application/json"})) as reply:
        return json.load(reply)


def _assert_logged_once(server, name):
    experiment = _ask(server, f"experiments/get-by-name?experiment_name={name}")["experiment"]["experiment_id"]
    runs = _ask(server, "runs/search", {"experiment_ids": [experiment]})["runs"]
    assert [run["info"]["status"] for run in runs] == ["FINISHED"] * (1 + CELLS)
    assert all(run["data"]["params"] and run["data"]["metrics"] for run in runs if "parentRunId" in str(run))
    (report,) = (server.folder / "artifacts" / experiment).glob("*/artifacts/report.html")
    assert report.stat().st_size > 0


def _publish_as_told(command, failed):
    assert failed.status == 1
    assert Path("out/report.html").is_file()
    words = shlex.split(failed.err.partition("run: python -m pipeline ")[2])
    assert words[0] == "analyze"
    return command(*words)


def test_a_sweep_is_logged_once_however_often_it_runs(server, sweep, folder):
    for _ in range(2):
        done = sweep(f"http://127.0.0.1:{server.port}")
        assert done.status == 0, done.err
        assert f"MLflow: http://127.0.0.1:{server.port}/#/experiments/" in done.out
    _assert_logged_once(server, folder.name)
    assert sorted(path.name for path in folder.iterdir()) == ["out", "results"]


def test_a_closed_port_is_heard_of_before_any_game(sweep):
    done = sweep(f"http://127.0.0.1:{free_port()}")
    assert done.status == 1
    assert done.err.index("Connection refused") < done.err.index("Playing")
    assert Path("out/report.html").is_file()


def test_a_server_that_never_answers_is_asked_only_twice(server, relay, sweep, command, folder, monkeypatch):
    relay.fault = lambda path: "hang"
    monkeypatch.delenv("MLFLOW_HTTP_REQUEST_MAX_RETRIES")
    with monkeypatch.context() as patch:
        patch.setenv("MLFLOW_HTTP_REQUEST_TIMEOUT", "1")
        failed = sweep(f"http://{relay.address}")
    assert failed.err.index("timed out") < failed.err.index("Playing")
    assert len(relay.paths) == 2
    relay.fault = lambda path: None
    assert _publish_as_told(command, failed).status == 0
    _assert_logged_once(server, folder.name)


@pytest.mark.parametrize(("status", "first"), [(429, 1), (503, 2)], ids=["from the start", "after the games"])
def test_a_busy_server_gets_mlflows_own_patience(server, relay, sweep, folder, monkeypatch, status, first):
    monkeypatch.delenv("MLFLOW_HTTP_REQUEST_MAX_RETRIES")
    monkeypatch.setenv("MLFLOW_HTTP_REQUEST_BACKOFF_FACTOR", "0")
    monkeypatch.setenv("MLFLOW_HTTP_REQUEST_BACKOFF_JITTER", "0")
    relay.fault = lambda path: status if first <= len(relay.paths) <= 7 else None
    done = sweep(f"http://{relay.address}")
    assert done.status == 0, done.err
    _assert_logged_once(server, folder.name)


def test_a_slow_server_is_waited_for(server, relay, sweep, folder, monkeypatch):
    def slow_at_first(path):
        if len(relay.paths) <= 3:
            time.sleep(11 if len(relay.paths) == 3 else 2)

    monkeypatch.setattr("pipeline.output.tracking.server._SECONDS_BEFORE_GAMES", 1)
    relay.fault = slow_at_first
    done = sweep(f"http://{relay.address}")
    assert (done.status, "can't be reached just now" in done.err) == (0, True), done.err
    _assert_logged_once(server, folder.name)


def test_a_server_that_goes_silent_after_it_has_answered_is_tried_again(server, relay, sweep, folder, monkeypatch):
    monkeypatch.delenv("MLFLOW_HTTP_REQUEST_MAX_RETRIES")
    monkeypatch.setenv("MLFLOW_HTTP_REQUEST_TIMEOUT", "5")
    relay.fault = lambda path: "hang" if len(relay.paths) == 2 else None
    assert sweep(f"http://{relay.address}").status == 0
    _assert_logged_once(server, folder.name)


def test_a_batch_that_fails_part_way_is_made_whole(server, relay, folder, monkeypatch):
    curves = {f"curve {number}": {step: number + step / 1000 for step in range(405)} for number in range(3)}
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://{relay.address}")
    relay.fault = lambda _: 502 if sum("log-batch" in path for path in relay.paths) > 1 else None
    with pytest.raises(pipeline.RunFailed):
        log(experiment=folder.name, parent=TrackedRun("parent", {"command": "sweep"}, series=curves))
    relay.fault = lambda path: None
    run = log(experiment=folder.name, parent=TrackedRun("parent", {"command": "analyze"}, series=curves))
    client = MlflowClient(f"http://127.0.0.1:{server.port}")
    for name, points in curves.items():
        assert sorted((point.step, point.value) for point in client.get_metric_history(run, name)) == [*points.items()]
    assert (client.get_run(run).info.status, client.get_run(run).data.params) == ("FINISHED", {"command": "sweep"})


def test_an_experiment_on_a_server_is_never_taken_for_one_to_repoint(server, sweep):
    assert sweep(f"http://127.0.0.1:{server.port}").status == 0
    assert our_experiments(server.folder / "mlflow.db") == set()


@pytest.mark.parametrize(("call", "allowed"), [("runs/create", 2), ("runs/log-batch", 2), ("mlflow-artifacts", 1)])
def test_logging_that_was_cut_off_is_finished_later(server, relay, sweep, command, folder, call, allowed):
    relay.fault = lambda _: 502 if sum(call in path for path in relay.paths) > allowed else None
    failed = sweep(f"http://{relay.address}")
    relay.fault = lambda path: None
    assert _publish_as_told(command, failed).status == 0
    _assert_logged_once(server, folder.name)


def _assert_refused_before_any_game(done, *words):
    assert done.status == 2, done.err
    assert all(word in done.err for word in (*words, "tracking.enabled=false")), done.err
    assert not stored_games("results/games")


def test_a_host_name_that_the_server_refuses_is_heard_of_before_any_game(relay, sweep):
    relay.host = "mlflow:5000"
    assert answers(f"http://{relay.address}/health")
    _assert_refused_before_any_game(sweep(f"http://{relay.address}"), f"Add {relay.address} to", "--allowed-hosts")


@pytest.mark.parametrize("status", [401, 403])
def test_credentials_that_the_server_refuses_are_heard_of_before_any_game(relay, sweep, monkeypatch, status):
    relay.fault = lambda path: status
    monkeypatch.setenv("MLFLOW_TRACKING_TOKEN", "expired-token")
    _assert_refused_before_any_game(sweep(f"http://{relay.address}"), str(status), "MLFLOW_TRACKING_TOKEN")
    assert relay.credentials == {"Bearer expired-token"}
    with pytest.raises(pipeline.BadInput, match=str(status)) as caught:
        pipeline.sweep(tracking={"uri": f"http://ada:hunter2@{relay.address}"})
    assert "hunter2" not in str(caught.value)


def test_credentials_that_only_mlflow_knows_of_are_not_refused(relay, command, folder, monkeypatch):
    (folder / ".mlflow").mkdir()
    (folder / ".mlflow/credentials").write_text("[mlflow]\nmlflow_tracking_username=a\nmlflow_tracking_password=b\n")
    relay.fault = lambda path: None if "Basic YTpi" in relay.credentials else 401
    monkeypatch.setenv("HOME", str(folder))
    tracking.check_server(f"http://{relay.address}")
    assert relay.credentials == {"Basic YTpi"}


@pytest.mark.parametrize("call", ["runs/create", "mlflow-artifacts"])
def test_a_user_who_may_only_read_is_told_so_and_keeps_the_games(server, relay, sweep, command, folder, call):
    relay.fault = lambda path: 403 if call in path else None
    failed = sweep(f"http://{relay.address}")
    assert "a user who may edit the experiment" in failed.err
    relay.fault = lambda path: None
    assert _publish_as_told(command, failed).status == 0
    _assert_logged_once(server, folder.name)


def test_a_server_that_is_not_mlflow_is_heard_of_before_any_game(relay, sweep):
    relay.fault = lambda path: 404
    done = sweep(f"http://{relay.address}")
    assert done.status == 1
    assert done.err.index("is not MLflow") < done.err.index("Playing")


def test_credentials_reach_the_servers_and_nothing_else(server, relay, command, s3_server, s3_store, folder):
    password = secrets.token_hex(8)
    words = (f"tracking.uri=http://ada:{password}@{relay.address}", f"tracking.experiment={folder.name}")
    said = []
    for fault, status in ((401, 2), (503, 1), (None, 0)):
        relay.fault = lambda path: fault  # noqa: B023
        done = command(*SWEEP, *words, f"store={s3_store}")
        assert done.status == status, done.err
        said += [done.out.encode(), done.err.encode()]
    basic = base64.b64encode(f"ada:{password}".encode()).decode()
    assert f"Basic {basic}" in relay.credentials
    _assert_logged_once(server, folder.name)

    files = [path for root in (folder, server.folder) for path in root.rglob("*") if path.is_file()]
    assert {"config.json", "report.html", "mlflow.db"} <= {path.name for path in files}
    everything = b"".join([*said, *map(Path.read_bytes, files)])
    for secret in (password, basic, *(s3_server.environment[f"AWS_{name}"] for name in _AWS_SECRETS)):
        assert secret.encode() not in everything


@pytest.mark.parametrize("password", ["hunter2/x", "hunter2@x", "hunter2?x"])
def test_an_unescaped_password_is_not_shown(command, password, monkeypatch):
    # The user's name is one that can only lead to loopback, should it be taken for the host.
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://localhost:{password}@127.0.0.1:{free_port()}")
    done = command(*SWEEP)
    assert done.status == 1
    assert "hunter2" not in done.out + done.err + Path("out/config.json").read_text()


def test_a_cluster_address_with_a_password_is_refused_unseen(command):
    done = command("sweep", "games=10", "cluster=remote", f"cluster.address=ada:hunter2@127.0.0.1:{free_port()}")
    assert done.status == 2
    assert "RAY_AUTH_TOKEN" in done.err
    assert "hunter2" not in done.err
