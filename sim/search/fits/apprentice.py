"""A network of the shape that `sim.strategies.foresight.network` runs, as it learns by Adam (Kingma and Ba, 2015)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sim.compiling.float_vectors import WIDTH

_MOMENTUM, _MEMORY = 0.9, 0.99
_DECAY = 0.02
_DECAYING = ("first", "second", "last")
_LEAST_SPREAD = 0.02

Layers = dict[str, np.ndarray]


@dataclass
class Apprentice:
    centre: np.ndarray
    spread: np.ndarray
    whitening: np.ndarray
    """Multiplies the inputs on the direct path, so that it learns as fast in every direction."""
    unit: float
    """Of the outputs."""
    layers: Layers
    drift: Layers
    energy: Layers
    """Running means of each weight's slope, and of its square."""
    steps: int = 0

    @classmethod
    def new(
        cls, sample: np.ndarray, outputs: int, unit: float, key: np.uint64, whitening: np.ndarray | None = None
    ) -> "Apprentice":
        """It starts by saying zero to everything. `sample` has rows of typical inputs."""
        rng, inputs, spread = np.random.default_rng(key), sample.shape[1], sample.std(axis=0) + _LEAST_SPREAD
        layers = {
            "first": rng.normal(0, inputs**-0.5, (inputs, WIDTH)),
            "first_bias": np.zeros(WIDTH),
            "second": rng.normal(0, (2 / WIDTH) ** 0.5, (WIDTH, WIDTH)),
            "second_bias": np.zeros(WIDTH),
            "last": np.zeros((WIDTH, outputs)),
            "last_bias": np.zeros(outputs),
            "direct": np.zeros((inputs, outputs)),
        }
        layers = {name: layer.astype(np.float32) for name, layer in layers.items()}
        whitening = np.diag(1 / spread) if whitening is None else whitening.astype(np.float32)
        drift, energy = ({name: np.zeros_like(layer) for name, layer in layers.items()} for _ in range(2))
        return cls(sample.mean(axis=0), spread, whitening, unit, layers, drift, energy)

    @classmethod
    def mean_of(cls, copies: Sequence["Apprentice"]) -> "Apprentice":
        """Averages copies that have each learned a little from games of their own."""
        means: dict[str, Any] = {
            part: {name: np.mean([getattr(copy, part)[name] for copy in copies], axis=0) for name in copies[0].layers}
            for part in ("layers", "drift", "energy")
        }
        return replace(copies[0], **means)

    def think(self, inputs: np.ndarray) -> tuple[np.ndarray, tuple[np.ndarray, ...]]:
        """The outputs for each row, and the working, which `learn` needs."""
        layers, centred = self.layers, inputs - self.centre
        first = np.maximum(centred @ (layers["first"] / self.spread[:, None]) + layers["first_bias"], 0)
        second = np.maximum(first @ layers["second"] + layers["second_bias"], 0)
        outputs = second @ layers["last"] + centred @ (self.whitening @ layers["direct"]) + layers["last_bias"]
        return outputs * self.unit, (centred, first, second)

    def slopes(self, working: tuple[np.ndarray, ...], errors: np.ndarray) -> Layers:
        """Returns the slope of the loss by each weight, given its slope by each output."""
        (centred, first, second), errors = working, errors.astype(np.float32) * self.unit
        at_second = errors @ self.layers["last"].T * (second > 0)
        at_first = at_second @ self.layers["second"].T * (first > 0)
        return {
            "first": centred.T @ at_first / self.spread[:, None],
            "first_bias": at_first.sum(axis=0),
            "second": first.T @ at_second,
            "second_bias": at_second.sum(axis=0),
            "last": second.T @ errors,
            "last_bias": errors.sum(axis=0),
            "direct": self.whitening.T @ (centred.T @ errors),
        }

    def learn(self, working: tuple[np.ndarray, ...], errors: np.ndarray, rate: float) -> None:
        self.steps += 1
        for name, slope in self.slopes(working, errors).items():
            drift = self.drift[name] = _MOMENTUM * self.drift[name] + (1 - _MOMENTUM) * slope
            energy = self.energy[name] = _MEMORY * self.energy[name] + (1 - _MEMORY) * slope**2
            step = drift / (1 - _MOMENTUM**self.steps) / (np.sqrt(energy / (1 - _MEMORY**self.steps)) + 1e-8)
            self.layers[name] = self.layers[name] * (1 - rate * _DECAY * (name in _DECAYING)) - rate * step

    def network(self) -> Layers:
        """The first output, less a constant, in the fields of a `Network`."""
        layers, first = self.layers, self.layers["first"] / self.spread[:, None]
        return {
            "first": np.vstack([first, layers["first_bias"] - self.centre @ first]),
            "second": np.vstack([layers["second"], layers["second_bias"]]),
            "last": layers["last"][:, 0] * self.unit,
            "direct": self.whitening @ layers["direct"][:, 0] * self.unit,
        }
