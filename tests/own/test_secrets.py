"""Secrets reach the user's code, and nothing that we write holds them."""

import gzip
import hashlib
import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pexpect
import pytest

import pipeline
from pipeline.config.request import read_request
from pipeline.credentials import IN_CODE, IN_SETTINGS, holds_secret, redact, with_placeholders
from tests.own.test_dependencies import put
from tests.support import PIPELINE, QUICK

TINY = ("rules.rows=3", "rules.columns=3", "rules.fleet=[2]")
# Each secret has one of these marks, and the strategies know them only by their digests.
MARKS = {
    "variable": "zq1variable",
    "oddly named variable": "zq2odd0123456789abcdef",
    "yaml": "zq3yaml",
    "overridden yaml": "zq4overridden",
    "typed": "zq5 typed!",
    "address": "zq6address",
    "query": "zq7query",
    "declared": "zqdecl",
    "experiment": "zq9experiment",
    "source": "zq10source",
    "helper": "zq11helper",
    "listed file": "zq12listed",
    "read file": "zq13read",
    "tag": "zq14tag",
    "aws": "zq15aws/0123456789",
    "global": "zq16global",
    "default": "zq17default",
    "attribute": "zq18attribute",
    "local": "zq19local",
    "closure": "zq20closure",
    "plain variable": "zq21plain",
}
HOSTED = """
import hashlib, json
import helper

API_KEY = "{source}"

def prepare(rules, model, keys, **secrets):
    given = [model, API_KEY, helper.TOKEN, json.load(open(keys))["token"], open(".env").read()]
    given += [secrets[name] for name in sorted(secrets)]
    assert hashlib.sha256(repr(given).encode()).hexdigest() == "{digest}", "A secret did not arrive."

def choose(view, _):
    return divmod(view.rng.choice(view.action_mask.nonzero()[0]), 3)
"""
SETTINGS = """
api_key: ${{oc.env:MODEL_KEY}}
login: ${{oc.env:LAB}}
client_secret: {yaml}
password: "{overridden yaml}"  # The one for the old server.
url: https://ada:{address}@127.0.0.1:1/v1
backup: http://127.0.0.1:1/v1?token={query}&x=1
pin: {declared}
auth_token: none
model: hf://lab/battleship@v2
keys: keys.json
files: [keys]
secrets: [pin]
"""


def leaks(*folders):
    """The routes whose secrets are in some file, packed or not."""
    found = set()
    for path in (path for folder in folders for path in Path(folder).rglob("*") if path.is_file()):
        content = path.read_bytes()
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                content += b"".join(map(archive.read, archive.namelist()))
        content += gzip.decompress(content) if content[:2] == b"\x1f\x8b" else b""
        found |= {(route, path.name) for route, mark in MARKS.items() if mark[:6].encode() in content}
    return found


@pytest.fixture
def hosted(folder, monkeypatch):
    """A project with a secret by every route. Whatever is written goes into `written`."""
    for name, route in (("MODEL_KEY", "variable"), ("LAB", "oddly named variable"), ("AWS_SECRET_ACCESS_KEY", "aws")):
        monkeypatch.setenv(name, MARKS[route])
    monkeypatch.setenv("COLOUR", MARKS["plain variable"])
    Path("written/tmp").mkdir(parents=True)
    monkeypatch.setenv("TMPDIR", str(folder / "written/tmp"))
    monkeypatch.setattr("tempfile.tempdir", str(folder / "written/tmp"))
    dotenv = f"OTHER_API_KEY={MARKS['read file']}\n"
    given = ["hf://lab/battleship@v2", MARKS["source"], MARKS["helper"], MARKS["listed file"], dotenv]
    given += [MARKS["variable"], MARKS["experiment"], f"http://127.0.0.1:1/v1?token={MARKS['query']}&x=1"]
    given += [MARKS[route] for route in ("yaml", "oddly named variable", "typed", "declared")]
    given += [f"https://ada:{MARKS['address']}@127.0.0.1:1/v1"]
    digest = hashlib.sha256(repr(given).encode()).hexdigest()
    put("conf/strategy/hosted.py", HOSTED.format(digest=digest, **MARKS))
    put("conf/strategy/hosted.yaml", SETTINGS.format(**MARKS))
    put("conf/strategy/helper.py", f"TOKEN: str = '{MARKS['helper']}'\n")
    put("keys.json", json.dumps({"token": MARKS["listed file"]}))
    put(".env", dotenv)

    def words(player="strategy"):
        return f"{player}=hosted", f"{player}.password='{MARKS['typed']}'", f"{player}.auth_token={MARKS['experiment']}"

    return words


@pytest.mark.slow
def test_no_command_writes_a_secret(hosted, command, monkeypatch):
    put("conf/experiment/mine.yaml", f"overrides: [strategy=hosted, strategy.auth_token={MARKS['experiment']}]")
    grid = json.dumps([*hosted(), *TINY, "placement=random"])
    put("conf/experiment/night.yaml", f"command: regress\ngrids: [{grid}]")
    put("game.csv", "A1,miss\n")
    logged = ("tracking.uri=sqlite:///written/runs.db", f"tracking.tags.api_key={MARKS['tag']}")
    played = ("store=written/games", "cluster=inline", "games=40")
    night = ("regress", "experiment=night", "regress.baseline=written/baseline.json", *played)
    lines = [
        ("sweep", "experiment=mine", hosted()[1], "placement=random", *TINY, *played, *logged, "tables=latex"),
        ("sweep", *hosted(), "placement=uniform", *TINY, played[0], played[2], "cluster.workers=1", *logged),
        ("analyze", *hosted(), "placement=random", *TINY, played[0], played[2], *logged),
        ("explain", *hosted(), "placement=random", *TINY, *played, *logged),
        ("duel", *hosted("a"), "b=random", *TINY, *played, *logged),
        ("exploit", *hosted(), *TINY, "effort=0.001", *played, *logged),
        ("solve", *hosted(), *TINY, *played, *logged),
        ("advise", *hosted(), "position=game.csv", *TINY, *logged),
        (*night, "regress.update=true"),
        (*night, *logged),
    ]
    printed = []
    for number, line in enumerate(lines):
        done = command(*line, f"out=written/{number}")
        assert done.status == 0 or "baseline's speed" in done.err, done.err
        printed += done[1:]
    with pexpect.spawn(
        PIPELINE[0], [*PIPELINE[1:], "advise", *hosted(), *TINY, "out=written/advised"], timeout=200
    ) as you:
        you.sendline("miss")
        you.sendeof()
        printed.append(you.read().decode())
    assert list(Path("written/advised").glob("*.csv"))

    asked, by_variable = set(), {}
    while (done := command("rerun", "from=written/0", "out=written/again", "cluster=inline", *logged)).status == 2:
        variable = re.search(r"environment variable (\w+)", done.err)[1]
        assert variable not in by_variable, done.err
        setting = re.search(r"setting (\w+) of hosted", done.err)[1]
        asked.add(setting)
        routes = {"client_secret": "yaml", "password": "typed", "backup": "query", "pin": "declared"}
        route = (routes | {"auth_token": "experiment", "url": "address"})[setting]
        by_variable[variable] = "ada:" + MARKS[route] if setting == "url" else MARKS[route]
        monkeypatch.setenv(variable, by_variable[variable])
    assert (done.status, done.out.startswith("The results are the same")) == (0, True), done.err
    assert asked == {"client_secret", "password", "url", "backup", "pin", "auth_token"}

    put("written/printed.txt", "\n".join([*printed, *done[1:]]))
    assert not leaks("written")
    assert not Path("results").exists()
    assert "hf://lab/battleship@v2" in Path("written/0/inputs/conf/strategy/hosted.yaml").read_text()
    assert {route for route, _ in leaks("conf")} >= {"yaml", "source", "helper", "experiment"}  # The search works.

    monkeypatch.delenv("MODEL_KEY")
    assert "needs the environment variable MODEL_KEY" in command("rerun", "from=written/0", *QUICK).err
    Path(".env").unlink()
    assert "no copy of .env, which seemed to hold" in command("rerun", "from=written/0", *QUICK).err


NOTEBOOK = """
import hashlib, os, sys
from os import environ
import pipeline

API_KEY, FROM_VARIABLE, EVERYTHING = {global!r}, environ["MODEL_KEY"], dict(environ)

class Client:
    def __init__(self, token):
        self.token = token

def made(password):
    def hosted(view, api_key={default!r}, client=Client({attribute!r})):
        secret = {local!r}
        given = [API_KEY, FROM_VARIABLE, environ["COLOUR"], EVERYTHING["LAB"], api_key, client.token, secret, password]
        assert hashlib.sha256(repr(given).encode()).hexdigest() == {digest!r}
        return divmod(view.action_mask.argmax(), 3)
    return hosted

keys = dict(store="written/games", out="written/out", cluster="inline", tracking=dict(uri="sqlite:///written/runs.db"))
pipeline.sweep(*sys.argv[1:], strategy=made({closure!r}), placement="random", games=20, **keys)
"""


@pytest.mark.slow
def test_a_notebook_s_pickle_holds_neither_secrets_nor_the_environment(hosted, command, monkeypatch):
    routes = [
        "global",
        "variable",
        "plain variable",
        "oddly named variable",
        "default",
        "attribute",
        "local",
        "closure",
    ]
    digest = hashlib.sha256(repr([MARKS[route] for route in routes]).encode()).hexdigest()
    put("notebook.py", NOTEBOOK.format(digest=digest, **MARKS))
    subprocess.run([sys.executable, "notebook.py", *TINY], check=True)
    assert list(Path("written/mlartifacts").rglob("hosted.pickle"))
    assert not leaks("written")

    assert "Set the environment variable BATTLESHIP_API_KEY" in command("rerun", "from=written/out", *QUICK).err
    variables = {"API_KEY": "default", "API_KEY_2": "global", "TOKEN": "attribute", "SECRET": "local"}
    for name, route in (variables | {"PASSWORD": "closure"}).items():
        monkeypatch.setenv(f"BATTLESHIP_{name}", MARKS[route])
    done = command("rerun", "from=written/out", "out=written/again", *QUICK)
    assert (done.status, leaks("written")) == (0, set()), done.err


def test_a_cell_is_the_same_whatever_its_secret_and_a_secret_cant_be_swept(write):
    write("", "api_key: ''\nurl: ''\nsort_key: length")

    def cells(*words):
        return read_request("sweep", ["strategy=mine", "placement=random", *words]).cells().jobs

    (one,), (other,) = cells("strategy.api_key=abc"), cells("strategy.api_key=xyz")
    assert (one.id, one.keys["strategy.api_key"], "abc" in repr(one)) == (other.id, "***", False)
    assert len(cells("strategy.url='http://u:pw1@a','http://u:pw1@b'", "strategy.sort_key=length,row_first")) == 4
    with pytest.raises(pipeline.BadInput, match="is a secret"):
        cells("strategy.api_key=abc,xyz")


@pytest.mark.parametrize(
    "code",
    [
        'client = Client(api_key="abc")',
        "HEADERS = {'Authorization': 'Bearer abc'}",
        'os.environ["HF_TOKEN"] = "a1b2c3d4"',
        'connect("postgresql://ada:p@ss/word@db/games")',
        'Client("sk-' + "Ab1" * 8 + '")',
        'get("https://host/v1?key=a1b2c3d4&x=1")',
        'x = "AKIA' + "A1" * 8 + '"',
        'KEY = """-----BEGIN RSA PRIVATE KEY-----\nMIIB\n"""',
    ],
)
def test_code_that_holds_a_secret(code):
    assert holds_secret(code.encode(), ".py")


@pytest.mark.parametrize(
    "code",
    [
        'client = Client(api_key=os.environ["OPENAI_API_KEY"], max_tokens=100)',
        'HEADERS = {"Authorization": f"Bearer {api_key}", "auth": "Bearer " + key}',
        'url = f"https://{user}:{password}@host"',
        'model = load("hf://lab/battleship@v2") @ weights',
        'ranked = sorted(squares, key="distance_from_centre")',
        'def prepare(rules, password: str, token="x", api_key=""): ...',
        'TOKEN = "HF_TOKEN"; credentials = "account.json"',
        'git = "ssh://git@host/repository"',
    ],
)
def test_code_that_holds_none(code):
    assert not holds_secret(code.encode(), ".py")
    assert with_placeholders(code, IN_CODE) == code


def test_settings_lose_their_secrets_and_nothing_else():
    harmless = "sort_key: length\nsecret: ${oc.env:X}\n"
    yaml = harmless + "password: two words  # old\n# api_key: 'it''s'\na: [b.token=x1y2z3, c=1]\n"
    hidden = re.sub(r"__secret_\w+__", "?", with_placeholders(yaml, IN_SETTINGS))
    assert hidden == harmless + "password: ?  # old\n# api_key: '?'\na: [b.token=?, c=1]\n"
    assert redact("cluster.address=ada:pw@head:6379") == "cluster.address=***@head:6379"
