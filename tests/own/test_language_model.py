"""The manual's recipe for a language model, against a server of the test's own."""

import json
import re
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import pipeline
from tests.own.test_recorded import SMALL, shots_stored
from tests.support import QUICK, ROOT

KEY = "sk-" + "t3St" * 10


@pytest.fixture
def model(folder, monkeypatch):
    """A stand-in for a language model, on loopback. It names the first square that the prompt shows as unfired."""
    seen = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            seen.append((self.path, body["model"]))
            rows = re.findall(r"(?m)^([A-Z]) (.*)$", body["messages"][0]["content"])
            row, marks = next((row, marks.split()) for row, marks in rows if "." in marks)
            text = "I give up." if body["model"] == "mute" else f"Not A1, but **{row}{marks.index('.') + 1}**."
            if self.headers["Authorization"] != f"Bearer {KEY}":
                return self.send_error(401, f"Wrong key {self.headers['Authorization'].split()[1]}")
            self.send_response(429 if len(seen) == 2 else 200)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": {"content": text}}]}).encode())

        def log_message(self, *_):
            pass

    shutil.copytree(ROOT / "docs/recorded", folder / "conf")
    monkeypatch.setenv("MODEL_KEY", KEY)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield ("strategy=language_model", f"strategy.address=http://127.0.0.1:{server.server_port}/v1", *SMALL), seen
        server.shutdown()


def test_the_recipe_for_a_language_model_plays_and_keeps_its_key(model, command, folder, monkeypatch):
    keys, seen = model
    done = command("sweep", *keys, "games=12", "cluster=inline", "out=out")
    assert (done.status, set(seen), len(seen)) == (0, {("/v1/chat/completions", "local")}, shots_stored() + 1), done.err
    fired = pipeline.shots(*keys, "placement=random")
    assert (fired["shot"] == 3 * fired["row"] + fired["column"] + 1).all()
    assert KEY not in done.out + done.err
    assert not [path for path in folder.rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()]
    monkeypatch.delenv("MODEL_KEY")
    assert (pipeline.rerun("out", *QUICK).same, len(seen)) == (True, shots_stored() + 1)


@pytest.mark.slow
def test_the_recipe_survives_a_useless_reply_and_shows_no_key_that_is_refused(model, command, monkeypatch):
    keys, _ = model
    assert command("sweep", *keys, "strategy.model=mute", "games=2", *QUICK).status == 0
    limited = pipeline.sweep(
        *keys, "strategy.model=mute", "games=2", "rules.bad_shots=wasted", "rules.shot_limit=4", *QUICK
    )
    assert limited.summary.select("wasted", "hits").row(0) == (4, 0)
    monkeypatch.setenv("MODEL_KEY", wrong := "sk-" + "wR0ng" * 8)
    done = command("sweep", *keys, "games=2", *QUICK)
    assert (done.status, "401" in done.err, wrong in done.err) == (2, True, False)
