"""Whatever is in conf/ is held to the contract, with no list to keep up to date."""

import numpy as np
import pytest

from pipeline.config.request import read_request
from sim.errors import PlayerError
from sim.players import contract
from sim.rules import STRIDE
from tests.sim.tools import strategy

CATALOGUE = read_request("list", []).catalogue
MARKS = dict.fromkeys(("learner", "lookahead"), pytest.mark.slow)  # They take long to compile.


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=MARKS.get(name, ())) for name in CATALOGUE.names("strategy") if name != "mix"]
)
def test_strategy(command, name):
    status, out, _ = command("check", f"strategy={name}")
    assert status == 0, out
    is_drawn = "\n" in CATALOGUE.option("strategy", name).settings.get("grid", "")
    assert ("passes under 9 rule sets, and refuses" in out) if is_drawn else ("refuses" not in out)


@pytest.mark.parametrize("name", sorted(set(CATALOGUE.names("placement")) - {"file"}))
def test_placement(command, name):
    status, out, _ = command("check", f"placement={name}")
    assert (status, f"placement={name}: passes" in out) == (0, True)


def test_the_suite_catches_a_shooter_that_peeks(monkeypatch):
    shooter = strategy("random")
    honest = shooter.play

    def peeking(layouts, *arguments, **options):
        games = honest(layouts, *arguments, **options)
        for calls, codes in zip(games.calls, layouts, strict=True):
            row, column = shooter.rules.decode(codes)[0].squares[0]
            shot = int(np.flatnonzero(calls == row * STRIDE + column)[0])
            if calls[shot + 1 :].max(initial=-1) >= 0:
                calls[[0, shot]] = calls[[shot, 0]]
        return games

    monkeypatch.setattr(shooter, "play", peeking)
    with pytest.raises(PlayerError, match="different shots after the same 0 answers"):
        contract.check_strategy(shooter, 0)
