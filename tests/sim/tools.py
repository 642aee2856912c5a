"""Short ways to play games in tests."""

from collections import Counter
from importlib import import_module

import numpy as np
from scipy.stats import chisquare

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


def assert_follows(layouts, weights):
    """Asserts that the layouts were drawn in proportion to these weights."""
    seen, shares = Counter(layouts), np.array(list(weights.values()), float)
    assert seen.keys() <= weights.keys()
    assert chisquare([seen[layout] for layout in weights], shares / shares.sum() * seen.total()).pvalue > 1e-3


def run_here(function, arguments):
    """A fit's `Mapper`."""
    return [function(*each) for each in arguments]
