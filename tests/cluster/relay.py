"""An HTTP proxy to put before a server. It records credentials, and can hang or fail on cue."""

import http.client
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Relay(ThreadingHTTPServer):
    def __init__(self, target_port):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.target_port, self.address = target_port, f"127.0.0.1:{self.server_port}"
        self.fault = lambda path: None
        """Gives "hang", an HTTP status, or None to pass the request on."""
        self.host = None
        """If set, the name under which the server is asked."""
        self.paths, self.credentials, self.closing = [], set(), threading.Event()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def _relay(self):
        relay, body = self.server, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        relay.paths.append(self.path)
        relay.credentials.add(self.headers.get("Authorization"))
        status, content, tag = relay.fault(self.path), b"", None
        if status == "hang":
            relay.closing.wait()
            return
        if status is None:
            with closing(http.client.HTTPConnection("127.0.0.1", relay.target_port)) as target:
                headers = dict(self.headers) | ({"Host": relay.host} if relay.host else {})
                target.request(self.command, self.path, body, headers)
                reply = target.getresponse()
                status, content, tag = reply.status, reply.read(), reply.headers["ETag"]
        self.send_response(status)
        self.send_header("Content-Length", str(len(content)))
        if tag:
            self.send_header("ETag", tag)
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PUT = _relay

    def log_message(self, *_):
        pass
