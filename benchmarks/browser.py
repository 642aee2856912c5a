"""The time that `web` takes over a move, once everything is compiled: `python -m benchmarks.browser`.

A move is a person's shot and the opponent's reply, or at a real board an answer and the advice that follows. The ratio
is to the time that the same server takes to hand over a small file.
"""

import json
import random
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

from sim.game.referee import Fleet
from sim.rules import Rules, square_name

GAMES = 5
LAYOUT = "A1-A4 C1-C3 E1-E3 G1-G2 I1-I2 A9-A10 C10-C10 E10-E10 G10-G10 I10-I10", "B3-F3 B5-B8 D7-F7 H2-H4 H8-I8"
MATCHES = [
    *((name, "hasbro") for name in ("weighted", "density", "posterior", "robust", "learner", "lookahead")),
    ("lookahead", "house"),
    ("learner", "sea_battle"),
]
Ask = Callable[..., Any]
_OPENER = build_opener(ProxyHandler({}))


def ask_at(address: str, path: str, **body: Any) -> Any:
    request = Request(address + path, json.dumps(body).encode() if body else None, {"content-type": "application/json"})
    while True:
        with _OPENER.open(request) as response:
            if response.status == 200:
                return json.load(response) if path.startswith("/api") else response.read()


def match_moves(ask: Ask, strategy: str, rules: str) -> Iterator[float]:
    match = ask("/api/matches", strategy=strategy, rules=rules, games=GAMES)
    path = f"/api/matches/{match['id']}"
    for _ in range(GAMES):
        match = ask(f"{path}/fleet", step=match["step"], layout=LAYOUT[rules != "sea_battle"])
        squares = random.sample(Rules().squares(), 100)
        while not match["game"]["winner"]:
            began = time.perf_counter()
            if match["game"]["turn"] == "yours":
                match = ask(f"{path}/shot", step=match["step"], square=square_name(squares.pop()))
            if match["game"]["turn"] == "theirs":
                match = ask(f"{path}/reply", step=match["step"])
            yield time.perf_counter() - began


def advised_moves(ask: Ask, name: str, rules: Rules) -> Iterator[float]:
    for number in range(GAMES + 1):
        game, fleet = ask("/api/advice", strategy="posterior", rules=name), Fleet(rules, rules.parse_layout(LAYOUT[1]))
        path = f"/api/advice/{game['id']}"
        square = tuple(ask(f"{path}/aim")["square"])
        while not game["over"]:
            heard, began = fleet.fire(square), time.perf_counter()
            word = "sunk" if heard.sunk else "hit" if heard.hit else "miss"
            answer = word if heard.ship is None else f"{word} {heard.ship + 1}"
            said = [{"square": square_name(square), "answer": answer}]
            game = ask(f"{path}/answers", step=game["step"], heard=said)
            if not game["over"]:
                ask(f"/api/games/{game['id']}/1/yours/chances?after={len(game['hunt']['shots'])}")
                square = tuple(ask(f"{path}/aim")["square"])
            if number:  # The first game compiles.
                yield time.perf_counter() - began


def report(ask: Ask, name: str, moves: Iterator[float]) -> None:
    times, began = list(moves), time.perf_counter()
    for _ in range(50):
        ask("/files/icon.svg")
    file, usual = (time.perf_counter() - began) / 50, median(times)
    print(f"| {name} | {len(times)} | {1000 * usual:.0f} | {1000 * max(times):.0f} | {usual / file:.1f} |", flush=True)


def main() -> None:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "pipeline", "web", f"port={port}"]
    with tempfile.TemporaryDirectory() as folder, subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as web:
        try:
            assert web.stdout
            ask = partial(ask_at, web.stdout.readline().decode().rstrip("/\n"))
            print("| Move | Moves | Median ms | Longest ms | Median, in files |\n|---|--:|--:|--:|--:|")
            for strategy, rules in MATCHES:
                report(ask, f"against {strategy}, {rules}", match_moves(ask, strategy, rules))
            for name, feedback, touching in (("house", "sunk", "allowed"), ("no_touching", "sunk", "never")):
                report(ask, f"advised, {name}", advised_moves(ask, name, Rules(feedback=feedback, touching=touching)))
        finally:
            web.terminate()


if __name__ == "__main__":
    main()
