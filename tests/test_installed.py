"""The package as a newcomer meets it: installed, in an empty folder, following the docs."""

import re
import shlex
import subprocess

import pytest

from tests.installing import install, install_wheel, run
from tests.support import ROOT

pytestmark = pytest.mark.slow

BLOCK = re.compile(r"(?:^`(?P<file>[^`\n]+)`:\n\n)?^```(?P<language>\w+)\n(?P<text>.*?)^```", re.MULTILINE | re.DOTALL)
SEARCHING = {"exploit", "fit", "nash"}
PLAYING = SEARCHING | {"tune", "sweep", "analyze", "explain", "duel", "tournament", "solve", "reproduce", "regress"}


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    return install_wheel(tmp_path_factory.mktemp("wheel"))


def shrunk(line):
    """The command's arguments, with few games and no Ray."""
    words = shlex.split(line, comments=True)
    command = "sweep" if words[3] == "-m" else words[3]
    small = {"games": "300", "cluster": "inline", "tracking.enabled": "false"} if command in PLAYING else {}
    small |= {"effort": "0.002"} if command in SEARCHING or "aim=worst" in line else {}
    small |= {"trials": "3"} if command == "tune" else {"rounds": "1"} if command == "nash" else {}
    small |= {"regress.baseline": "baseline.json", "regress.update": "true"} if command == "regress" else {}
    small |= {"placement.effort": "0.002"} if re.search("hardest|frontier", line) else {}
    small |= {"narrow.scoutings": "4", "narrow.rounds": "1"} if "narrow" in line else {}
    small |= {"placement.scoutings": "2"} if re.search(r"\brange\(1,10", line) and command in PLAYING else {}
    small |= {"rules.rows": "3"} if command == "solve" else {}
    kept = [word for word in words if word.partition("=")[0] not in small]
    return [*kept[3:], *(f"{key}={value}" for key, value in small.items())]


def shrunk_in_one_process(lines):
    """Starting Python for each, and painting figures that other tests look at, would take most of the time."""
    program = f"""import gc
gc.set_threshold(100_000)
from pipeline.cli import main
from pipeline.output import drawing
drawing.render = drawing._narrow = lambda *_: b''
for words in {list(map(shrunk, lines))!r}:
    assert main(words) == 0, words"""
    return [f"python -c {shlex.quote(program)}"] if lines else []


def follow(page, folder, environment, change=list):
    """Writes the files that a page shows, runs its commands and programs, and checks the output that it quotes."""
    output = ""
    for block in BLOCK.finditer((ROOT / page).read_text()):
        if block["file"]:
            (folder / block["file"]).parent.mkdir(parents=True, exist_ok=True)
            (folder / block["file"]).write_text(block["text"])
        elif block["language"] == "python":
            output += run(f"python -c {shlex.quote(block['text'])}", folder, environment)
        elif block["language"] == "sh":
            lines = [line for line in block["text"].splitlines() if re.match(r"python -m pipeline (?!ui|web)", line)]
            output += "".join(run(line, folder, environment) for line in change(lines))
        elif block["text"].endswith("...\n"):
            assert block["text"].removesuffix("...\n") in output
    return output


def test_the_tutorial_word_for_word(installed, tmp_path):
    for name in ("analysis.py", "conf.py", "sim.py"):
        (tmp_path / name).write_text("raise SystemExit('A file of the user has hidden ours.')")
    output = follow("docs/tutorial.md", tmp_path, installed)
    assert len((tmp_path / "conf/strategy/best_of.py").read_text().splitlines()) < 30
    assert all(
        text in output
        for text in (
            "best_of: passes",
            "weighted is best",
            "Shot 60:",
            "best_of and quick took exactly as many shots",
        )
    )
    assert run("battleship store", tmp_path, installed).endswith("8,000 games in 5 cells.\n")
    assert "analysis.py hides" in run("python -c 'from pipeline import sweep' 2>&1 || true", tmp_path, installed)


PAGES = sorted(
    {"README.md", *(f"docs/{path.name}" for path in ROOT.glob("docs/*.md"))} - {"docs/tutorial.md", "docs/cluster.md"}
)


def test_every_other_example(installed, tmp_path):
    """The cluster page needs servers, and has tests of its own."""
    seen = set()

    def once_each(lines):
        fresh = {tuple(shrunk(line)): line for line in lines if tuple(shrunk(line)) not in seen}
        seen.update(words for words in fresh if words[0] in ("reproduce", "regress"))  # No other example needs theirs.
        return shrunk_in_one_process(fresh.values())

    outputs = {page: follow(page, tmp_path, installed, once_each) for page in PAGES}
    assert "north" in outputs["docs/own-work.md"]
    assert "avg(shots)" in outputs["docs/store.md"]
    assert (tmp_path / "curves.pdf").read_bytes().startswith(b"%PDF")


def test_from_a_git_url(tmp_path):
    environment = install(tmp_path / "environment", f"git+{ROOT.as_uri()}")
    (empty := tmp_path / "empty").mkdir()
    assert "Report:" in run("battleship sweep strategy=random games=1000 tracking.enabled=false", empty, environment)
    commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=ROOT, text=True)[:12]
    assert commit in next(empty.rglob("cell.json")).read_text()
