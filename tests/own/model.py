"""A shooter as a researcher would first write it: with sets, a dataclass and a scikit-learn model from a file.

Run as a program, it sweeps that shooter with the given keys, retrains it, and sweeps it again.
"""

import sys
from pathlib import Path

import joblib
import numpy as np
from sklearn.tree import DecisionTreeRegressor

import pipeline

SOURCE = """
from dataclasses import dataclass, field

import joblib

from sim.api import HIT


def prepare(rules, model):
    squares = rules.squares()
    return dict(zip(squares, joblib.load(model).predict(squares)))


@dataclass(frozen=True)
class Lead:
    square: tuple
    why: str


@dataclass
class Learned:
    liking: dict
    leads: set = field(default_factory=set)
    fired: set = field(default_factory=set)

    def choose(self, view):
        if view.history and view.history[-1].answer == HIT:
            row, column = view.history[-1][:2]
            steps = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
            self.leads |= {Lead((row + down, column + across), why) for why, (down, across) in steps.items()}
        unfired = self.liking.keys() - self.fired
        leads = [lead.square for lead in self.leads if lead.square in unfired]
        square = leads[0] if leads else max(sorted(unfired), key=lambda each: self.liking[each] + view.rng.random())
        self.fired.add(square)
        return square
"""
YAML = "model: tree.joblib\nfiles: [model]\nsupports: {rows: 6, columns: 6}\n"
KEYS = ("rules.rows=6", "rules.columns=6", "rules.fleet=[3,2]", "placement=random,avoid", "placement.scout_games=3")


def train(seed):
    squares = [divmod(square, 6) for square in range(36)]
    tree = DecisionTreeRegressor(random_state=0).fit(squares, np.random.default_rng(seed).random(36) * 5)
    joblib.dump(tree, "tree.joblib")
    return tree


def sweep_twice(*keys):
    """Beside the file's shooter plays one from a notebook, which holds its model."""
    Path("conf/strategy").mkdir(parents=True, exist_ok=True)
    Path("conf/strategy/learned.py").write_text(SOURCE)
    Path("conf/strategy/learned.yaml").write_text(YAML)
    summaries = []
    for seed in (0, 1):
        liking = train(seed).predict([divmod(square, 6) for square in range(36)])

        def greedy(view, liking=liking):
            return divmod(np.argmax(np.where(view.action_mask, liking, -1)), 6)

        more = {"strategy": ["learned", greedy], "games": 300, "redraws": 100, "figures": []}
        summaries.append(pipeline.sweep(*KEYS, *keys, "tracking.enabled=false", **more).summary)
    return summaries


if __name__ == "__main__":
    sweep_twice(*sys.argv[1:])
