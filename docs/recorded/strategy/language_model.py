"""Asks a language model for each shot, at any address that speaks OpenAI's chat protocol."""

import json
import re
import sys
import time
from string import ascii_uppercase
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import numpy as np

from sim.api import HIT, MISS, SUNK, UNKNOWN, PlainView

MARKS = {UNKNOWN: ".", MISS: "o", HIT: "X", SUNK: "#"}
BUSY = (429, 500, 502, 503, 504)
WAITS = (1, 2, 4, 8)
"""The seconds to wait before each new try, while the server says that it is busy."""


def prompt(view: PlainView) -> str:
    numbers = "  " + " ".join(f"{column + 1:>2}" for column in range(view.rules.columns))
    rows = [
        f"{letter} " + " ".join(f"{MARKS[mark]:>2}" for mark in row)
        for letter, row in zip(ascii_uppercase, view.board, strict=False)
    ]
    return "\n".join(
        [
            f"We are playing Battleship. Ships of these lengths are afloat: {', '.join(map(str, view.afloat))}.",
            "On this board . is not yet fired at, o is a miss, X is a hit, and # is part of a sunk ship.",
            numbers,
            *rows,
            "Choose a square that is not yet fired at. End your reply with it, as in D7.",
        ]
    )


def ask(address: str, api_key: str, body: dict[str, object]) -> str:
    request = Request(f"{address}/chat/completions", json.dumps(body).encode(), {"Content-Type": "application/json"})
    request.add_unredirected_header("Authorization", f"Bearer {api_key}")  # It follows no redirection.
    waits = list(WAITS)
    while True:
        try:
            with urlopen(request) as response:
                return json.load(response)["choices"][0]["message"]["content"] or ""
        except HTTPError as error:
            if error.code not in BUSY or not waits:
                raise
            time.sleep(waits.pop(0))


def choose(view: PlainView, address: str, model: str, api_key: str, temperature: float) -> tuple[int, int]:
    messages = [{"role": "user", "content": prompt(view)}]
    reply = ask(address, api_key, {"model": model, "temperature": temperature, "messages": messages})
    named = [(ascii_uppercase.index(row), int(column) - 1) for row, column in re.findall(r"\b([A-Z])(\d\d?)\b", reply)]
    unfired = [(row, column) for row, column in np.argwhere(view.board == UNKNOWN).tolist()]
    if named and named[-1] in unfired:
        return named[-1]
    if view.rules.bad_shots == "wasted":
        return named[-1] if named else (-1, -1)
    print(f"{model} named no new square, so a random one is fired at.", file=sys.stderr)
    return unfired[view.random_below(len(unfired))]
