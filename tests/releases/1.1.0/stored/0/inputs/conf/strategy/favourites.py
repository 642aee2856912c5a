import numpy as np


def prepare(rules, scores):
    return np.loadtxt(scores)


def choose(view, scores):
    return np.unravel_index(np.argmax(np.where(view.open, scores + view.rng.random(scores.shape), -1)), scores.shape)
