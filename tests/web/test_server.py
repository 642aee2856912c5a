"""The server keeps strangers out, and outlasts its strategies and itself."""

import signal
import subprocess
import sys
import time

import psutil
import pytest

from pipeline.browser.guard import MOST_BYTES
from tests.support import free_port, run_process
from tests.web.serving import CLASSIC, Server, squares

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("path", "body", "headers", "status"),
    [
        ("/", None, {"host": "example.com"}, 421),
        ("/api/menu", None, {"host": "127.0.0.1:1"}, 421),
        ("/api/fleets/roll", {"rules": "pond"}, {"origin": "http://example.com"}, 403),
        ("/api/fleets/roll", {"rules": "pond"}, {"origin": "null"}, 403),
        ("/api/collection", None, {"sec-fetch-site": "same-site"}, 403),
        ("/api/fleets/roll", {"rules": "pond"}, {"content-type": "text/plain"}, 415),
        ("/api/fleets/roll", {"rules": "x" * MOST_BYTES}, {}, 413),
        ("/api/fleets/roll", iter([b"{}"]), {}, 411),
        ("/api/fleets/roll", "{", {}, 422),
        ("/api/fleets/roll", "[" * 4000, {}, 400),
        ("/api/fleets/roll", '{"rules": "\\ud800"}', {}, 422),
        ("/files/../../../secret.txt", None, {}, 404),
        ("/files/%2e%2e/app.py", None, {}, 404),
        ("/api/collection/secret.txt", None, {}, 404),
        ("/api/matches/0123456789abcdef", None, {}, 404),
        ("/api/matches/..", None, {}, 422),
        ("/api/cells/c0123456789abcdef/0", None, {}, 404),
        ("/docs", None, {}, 404),
    ],
)
def test_strangers_and_nonsense_are_refused_in_words(server, path, body, headers, status):
    answered = server.send(path, body, headers)
    assert (answered.status, list(answered.body)) == (status, ["refusal"])


def test_it_listens_on_loopback_alone_and_a_taken_port_is_named(server):
    listening = [each.laddr for each in psutil.Process(server.process.pid).net_connections() if not each.raddr]
    assert listening == [("127.0.0.1", server.port)]
    assert server.send("/", headers={"host": f"localhost:{server.port}", "sec-fetch-site": "cross-site"}).status == 200
    done = run_process("web", f"port={server.port}", cwd=server.folder)
    assert (done.status, "Choose another" in done.err) == (2, True)


def test_a_strategy_that_is_stuck_or_fails_holds_up_no_other(server):
    held = server.ok("/matches", {"strategy": "held", "rules": "pond"})
    fleet = f"/api/matches/{held['id']}/fleet", {"step": 0, "layout": "A1-A3 C1-C2"}
    assert "Waiting for held" in server.send(*fleet).body["waiting"]

    ours, own = (
        server.play_out(server.match("A1-A3 C1-C2", strategy=each, rules="pond")) for each in ("random", "rows")
    )
    assert squares(own["game"]["hunts"]["theirs"]["shots"])[:3] == [(0, 0), (0, 1), (0, 2)]
    assert server.ok(f"/games/{ours['id']}/1/yours/grades")["grades"]
    broken = server.ok("/matches", {"strategy": "breaks", "rules": "hasbro"})
    status, body = server.ask(f"/matches/{broken['id']}/fleet", {"step": 0, "layout": CLASSIC})
    assert (status, "breaks.py" in body["refusal"], "AttributeError" in body["refusal"]) == (422, True, True)

    assert server.send(*fleet).status == 202
    (server.folder / "go").touch()
    assert server.move(held, "fleet", layout="A1-A3 C1-C2")["game"]["turn"] == "yours"


def test_a_worker_that_dies_is_started_again(server):
    match = server.move(server.match(), "shot", square="A1")
    for worker in psutil.Process(server.process.pid).children():
        worker.kill()
    server.ask(f"/matches/{match['id']}/thoughts")
    assert len(server.move(match, "reply")["game"]["hunts"]["theirs"]["shots"]) == 1


@pytest.mark.parametrize(("how", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_stopped_server_leaves_nothing_running_and_its_game_goes_on(folder, how, status):
    with Server(folder) as server:
        match = server.move(server.match(), "shot", square="A1")
        workers = psutil.Process(server.process.pid).children(recursive=True)
        assert server.stop(how) == status
        deadline = time.monotonic() + 20
        while (left := [each for each in workers if _is_at_work(each)]) and time.monotonic() < deadline:
            time.sleep(0.1)
        assert workers and not left
    with server:
        assert server.ok(f"/matches/{match['id']}") == match
        assert server.move(match, "reply")["game"]["turn"] == "yours"


def test_a_script_can_serve_the_pages_and_go_on_afterwards(folder):
    (folder / "serve.py").write_text(f"import pipeline\npipeline.web(port={free_port()})\nprint('went on')")
    with subprocess.Popen([sys.executable, "serve.py"], stdout=subprocess.PIPE, text=True) as script:
        assert script.stdout.readline().startswith("http://127.0.0.1:")
        script.send_signal(signal.SIGINT)
        assert (script.stdout.read(), script.wait()) == ("went on\n", 0)


def _is_at_work(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize("path", ["/matches/12ab", "/advice/12ab", "/games/12ab/1/yours", "/cells/c12/0"])
def test_a_cut_off_link_is_called_that(server, path):
    assert server.ask(path).body["refusal"].startswith("This link is cut off or mistyped.")
