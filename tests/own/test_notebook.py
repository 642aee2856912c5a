"""Classes and functions that go straight into a Python call."""

import subprocess
import sys
import threading
from functools import partial

import pytest

import pipeline
from sim.api import PlainView, Position
from sim.own_code import OwnCode
from sim.players.own.loading import load
from tests.support import QUICK

SMALL = ("rules.rows=4", "rules.columns=4", "rules.fleet=[2]", "games=60", "redraws=100", *QUICK)


class Stepper:
    allowed = {"step": {"min": 1}}  # noqa: RUF012

    def __init__(self, step=1):
        self.todo = [divmod(shot * step % 16, 4) for shot in range(16)]

    def choose(self, view):
        return self.todo.pop(0)


def backwards(view, last=15):
    return divmod(last - len(view.history), 4)


def corner(rules, rng, row=0):
    return [Position(row, 0, 2)]


def top(rules, position):
    return position.squares[-1][0] == 0


def _maxima(results):
    return list(results.summary.select("strategy", "max").iter_rows())


def test_classes_functions_and_instances_with_their_settings():
    shooters = [Stepper, backwards, Stepper(15), lambda view: backwards(view), partial(backwards, last=15), "density"]
    results = pipeline.sweep(*SMALL, "strategy.step=1,3", strategy=shooters, placement=corner, baseline=backwards)
    assert _maxima(results)[:6] == [
        ("Stepper", 2),
        ("Stepper", 12),
        ("backwards", 16),
        ("Stepper_2", 16),
        ("lambda", 16),
        ("backwards_2", 16),
    ]
    assert all("strategy=backwards " in each for each in results.comparisons["b"])
    assert _maxima(pipeline.sweep(*SMALL, strategy=Stepper, placement=top)) == [("Stepper", 4)]


def test_they_duel_and_are_attacked_and_their_record_stands_alone(command):
    small = [word for word in SMALL if word != "redraws=100"]
    duel = pipeline.duel(
        *small, a={"strategy": Stepper, "placement": corner}, b={"strategy": backwards, "placement": top}
    )
    assert duel.tables["duel"]["a_wins"].item() == 1
    attack = pipeline.exploit(*small, strategy=Stepper, effort=0.001)
    assert attack.tables["exploit"]["mean"].item() == 16
    assert pipeline.rerun(attack.out, *QUICK).same
    assert "conf=OUTPUT_FOLDER/inputs/conf" in (attack.out / "report.html").read_text()
    again = command("exploit", "strategy=Stepper", "effort=0.001", f"conf={attack.out}/inputs/conf", *small)
    assert "Every game is already in the store" in again.err


_CELL = """
import helper
from pipeline.config.objects import Objects
{padding}
WORDS = {{"some", "words", "in", "a", "set", {word!r}}}

class Mine:
    def choose(self, view):
        return helper.pick(WORDS, Mine, {number})

(objects := Objects()).named({{"strategy": Mine}})
print(objects.files["strategy/Mine.pickle"][:45])
"""


def test_an_object_is_the_same_in_another_process_until_anything_that_it_uses_changes(folder):
    def digest(padding="", word="w", number=1, helper=0):
        (folder / "helper.py").write_text(f"def pick(*things):\n    return {helper}, 0\n")
        cell = _CELL.format(padding=padding, word=word, number=number)
        return subprocess.check_output([sys.executable, "-B", "-c", cell], text=True)

    assert digest() == digest(padding="\n\n")
    assert len({digest(), digest(word="x"), digest(number=2), digest(helper=1)}) == 4


def _fails(view):
    return 1 / 0


def density(view):
    return 0, 0


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"strategy": _fails}, r"fails, line \d+, raised ZeroDivisionError in game 0"),
        ({"strategy": density}, "has the name of a built-in"),
        ({"strategy": dict}, "no method `choose"),
        ({"strategy": partial(backwards, last=threading.Lock())}, "can't be sent to workers"),
        ({"strategy": lambda view, depth: (0, 0)}, "needs a value for depth"),
        ({"strategy": Stepper, "strategy.step": 0}, "from 1 up"),
        ({"placement": Stepper}, "is no placement"),
    ],
)
def test_refusals(keys, message):
    with pytest.raises(pipeline.BadInput, match=message):
        pipeline.sweep(*SMALL, **keys)


def test_a_stored_pickle_finds_a_public_name_that_has_moved(folder):
    """Release 1.1 wrote this module's name for an annotation `view: PlainView`."""
    (folder / "old.pickle").write_bytes(b"{}\n(dVwanted\ncsim.plugins.own.plain_view\nPlainView\ns.")
    assert load(OwnCode("old", "digest", pickle=str(folder / "old.pickle"))).wanted is PlainView
