import numpy as np

SCORES = np.loadtxt("scores.txt")


def choose(view):
    return np.unravel_index(np.argmax(np.where(view.open, SCORES, -1)), SCORES.shape)
