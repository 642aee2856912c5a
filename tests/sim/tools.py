"""Short ways to play games in tests."""

from importlib import import_module

from sim.engine.layouts import dealt
from sim.engine.rng import stream
from sim.players.built_in import BuiltInStrategy
from sim.rules import Rules

HASBRO = Rules()


def strategy(module, rules=HASBRO, **settings):
    return BuiltInStrategy(import_module(f"sim.strategies.{module}"), rules, settings)


def weighted(exponent, rules=HASBRO, parity="prefer", finish="axis"):
    return strategy("weighted", rules, exponent=exponent, parity=parity, finish=finish)


def play(shooter, games, seed=0, sample=None, **options):
    layouts = (sample or dealt(shooter.rules))(stream(seed, "layouts"), 0, games)
    return shooter.play(layouts, stream(seed, "shots"), **options)


def run_here(function, arguments):
    """A fit's `Mapper`."""
    return [function(*each) for each in arguments]
