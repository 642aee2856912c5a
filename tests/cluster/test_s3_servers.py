"""Servers and policies that would let a run down are found out before it starts. A stand-in plays them."""

import threading
from hashlib import md5
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from botocore.utils import IMDSFetcher

from pipeline.run.writing import write
from pipeline.store.store import Store
from tests.support import QUICK

SWEEP = ("sweep", "placement=random", "games=100", "store=s3://bucket/games", *QUICK)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def _answer(self, status, body=b"", error=None):
        body = f"<Error><Code>{error}</Code></Error>".encode() if error else body
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", self._tag())
        self.end_headers()
        self.wfile.write(body)

    def _tag(self):
        return f'"{md5(self.server.objects.get(self.path, b"")).hexdigest()}"'

    def do_GET(self):
        if self.path in self.server.objects:
            self._answer(200, self.server.objects[self.path])
        elif self.server.flaw == "no listing":
            self._answer(403, error="AccessDenied")
        elif "list-type" in self.path:
            self._answer(200, b"<ListBucketResult></ListBucketResult>")
        else:
            self._answer(404, error="NoSuchKey")

    def do_PUT(self):
        body, flaw = self.rfile.read(int(self.headers["Content-Length"])), self.server.flaw
        fails = {
            "If-Match": self.headers["If-Match"] != self._tag(),
            "If-None-Match": self.path in self.server.objects,
        }
        conditions = [name for name in fails if name in self.headers]
        if conditions and flaw == "501":
            self._answer(501, error="NotImplemented")
        elif any(fails[name] and flaw != name for name in conditions):
            self._answer(412, error="PreconditionFailed")
        else:
            self.server.objects[self.path] = body
            self._answer(200)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch, folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.objects, server.flaw = {}, None
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        settings = {"ENDPOINT_URL": f"http://127.0.0.1:{server.server_port}", "DEFAULT_REGION": "us-east-1"}
        settings |= {"ACCESS_KEY_ID": "the-key-id", "SECRET_ACCESS_KEY": "the-secret"}
        for name, value in (settings | dict.fromkeys(("CONFIG_FILE", "SHARED_CREDENTIALS_FILE"), "none")).items():
            monkeypatch.setenv(f"AWS_{name}", value)
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("flaw", "words"), [("If-Match", "ignores"), ("If-None-Match", "ignores"), ("501", "implement")]
)
def test_a_server_without_conditional_writes_is_refused(command, server, flaw, words):
    server.flaw = flaw
    status, _, err = command(*SWEEP)
    assert (status, f"{words} conditional writes" in err, "Playing" in err) == (2, True, False)
    assert list(server.objects) == ["/bucket/games/.probe"]


@pytest.mark.parametrize("is_new", [True, False])
def test_keys_that_may_not_list_are_told_the_permissions(command, server, is_new):
    server.flaw, server.objects = "no listing", {} if is_new else {"/bucket/games/store.json": b'{"format": 2}'}
    status, _, err = command(*SWEEP)
    assert (status, "s3:ListBucket" in err, "s3:PutObject" in err) == (2, True, True)


def test_a_worker_is_told_the_server_but_no_key_and_asks_no_cloud_for_one(server, monkeypatch):
    (store := Store("s3://bucket/games")).open_for_writing()
    with_keys, without = store.invite(), store.invite()
    assert "the-" not in repr(with_keys)
    monkeypatch.setattr("botocore.utils.InstanceMetadataFetcher.retrieve_iam_role_credentials", None)
    monkeypatch.setattr(IMDSFetcher, "_get_request", None)
    # The client's default would be AWS itself, so a wrong address on the stand-in takes its place.
    monkeypatch.setattr("pipeline.store.s3.Bucket._own_endpoint", lambda self: None)
    monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{server.server_port}/elsewhere")
    assert write(with_keys, lambda store: store.location) == "s3://bucket/games"
    for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
        monkeypatch.delenv(name)
    assert "Unable to locate credentials" in write(without, Store.open_for_writing).why
