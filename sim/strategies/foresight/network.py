"""A small neural network, which says how many shots more or less a cell is worth than its score."""

import numpy as np

from sim.compiling.float_vectors import Floats, larger, load, store, total
from sim.compiling.jit import inner
from sim.strategies.foresight.records import INPUTS, Network


@inner
def _layer(weights: np.ndarray, inputs: np.ndarray) -> Floats:
    sums = load(weights[len(inputs)], 0)
    for index in range(len(inputs)):
        sums = sums + load(weights[index], 0) * inputs[index]
    return larger(sums, 0)


@inner
def correction(network: Network, inputs: np.ndarray, scratch: np.ndarray) -> np.float32:
    store(scratch, 0, _layer(network.first, inputs))
    value = total(_layer(network.second, scratch) * load(network.last, 0))
    for index in range(INPUTS):
        value += network.direct[index] * inputs[index]
    return value
