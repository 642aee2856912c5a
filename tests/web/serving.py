"""Runs `web` as a user would, and talks to it as a page does."""

import http.client
import json
import signal
import subprocess
import sys
from typing import Any, NamedTuple

from sim.rules import square_name
from tests.support import free_port

POND = "description: A pond\nrows: 5\ncolumns: 6\nfleet: [3, 2]\ntouching: allowed\nfeedback: sunk\n"
CLASSIC = "A1-A5 C1-C4 E1-E3 G1-G3 J9-J10"


class Answered(NamedTuple):
    status: int
    body: Any


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


class Server:
    def __init__(self, folder, *keys, environment=None):
        self.folder, self.port, self._keys, self._environment = folder, free_port(), keys, environment
        self.address = f"http://127.0.0.1:{self.port}"

    def __enter__(self):
        python = "python" if self._environment else sys.executable
        with (self.folder / "server.log").open("a") as log:
            self.process = subprocess.Popen(
                [python, "-m", "pipeline", "web", f"port={self.port}", *self._keys],
                cwd=self.folder,
                env=self._environment,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        assert self.process.stdout.readline() == f"{self.address}/\n", self.log
        return self

    def __exit__(self, *_):
        self.stop()
        assert "Traceback" not in self.log

    @property
    def log(self):
        return (self.folder / "server.log").read_text()

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        self.process.stdout.close()
        return self.process.wait(30)

    def restart(self):
        self.stop(signal.SIGKILL)
        self.__enter__()

    def send(self, path, body=None, headers=()):
        """One exchange."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        content = body if body is None or not isinstance(body, dict) else json.dumps(body)
        headers = ({} if body is None else {"content-type": "application/json"}) | dict(headers)
        try:
            connection.request("GET" if body is None else "POST", path, content, headers)
            response = connection.getresponse()
            data = response.read()
        finally:
            connection.close()
        return Answered(response.status, json.loads(data) if "json" in response.headers["content-type"] else data)

    def ask(self, path, body=None):
        """Asks again for as long as it is told to wait."""
        while (answered := self.send(f"/api{path}", body)).status == 202:
            pass
        return answered

    def ok(self, path, body=None):
        status, found = self.ask(path, body)
        assert status == 200, found
        return found

    def kept(self, id):
        return self.folder / f"results/web/{id}.json"

    def match(self, layout=CLASSIC, **keys):
        """One whose first game has begun."""
        return self.move(self.ok("/matches", {"strategy": "density", "rules": "hasbro"} | keys), "fleet", layout=layout)

    def move(self, match, action, **body):
        return self.ok(f"/matches/{match['id']}/{action}", {"step": match["step"], **body})

    def hear(self, game, *answers):
        """Gives answers at a real board, each as a square and its words."""
        heard = [{"square": square, "answer": answer} for square, answer in answers]
        return self.ask(f"/advice/{game['id']}/answers", {"step": game["step"], "heard": heard})

    def advice(self, rules, *answers, strategy="random"):
        """A game at a real board that has had these answers."""
        game = self.ok("/advice", {"strategy": strategy, "rules": rules})
        status, found = self.hear(game, *answers) if answers else (200, game)
        assert status == 200, found
        return found

    def play_out(self, match):
        """The person fires along the rows."""
        while not (game := match["game"])["over"]:
            fired, columns = len(game["hunts"]["yours"]["shots"]), match["rules"]["columns"]
            names = [square_name(divmod(shot, columns)) for shot in range(fired, fired + game["volley"][1])]
            if game["turn"] == "theirs":
                match = self.move(match, "reply")
            elif game["blind"]:
                match = self.move(match, "volley", squares=names)
            else:
                match = self.move(match, "shot", square=names[0])
        return match


def squares(shots):
    return [tuple(shot["square"]) for shot in shots]
