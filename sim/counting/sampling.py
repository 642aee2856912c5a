"""Estimates counts by sequential importance sampling.

Each sample meets the narrowest need with a random option until every ship is placed, or none can be. Its weight is one
over the chance of its choices, so the mean weight is the number of layouts, whichever options are favoured.
"""

import numpy as np

from sim.compiling.instructions import count_bits, lowest_bit
from sim.compiling.jit import kernel
from sim.compiling.records import Record, new_record
from sim.counting.options import WORD, Options, Stack, narrowest_need, new_stack, place
from sim.engine.rng import random_fraction, stream

_WORK = 1e9
_MOST_SAMPLES, _FEWEST_SAMPLES = 200_000, 5_000
_PRICING_ROUNDS, _PRICING_STEP, _LEAST_APPEAL = 60, 0.3, 1e-4


def appeal_of(options: Options, is_option: np.ndarray, covers_hit: np.ndarray) -> np.ndarray:
    """A guess at each option's chance, over its ship's mean. Each hit has a price, set so that one ship covers it."""
    ship = np.repeat(np.arange(len(options.first_word) - 1), np.diff(options.first_word) * WORD)
    covers, prices = covers_hit.astype(float), np.zeros(covers_hit.shape[1])
    for _ in range(_PRICING_ROUNDS):
        weights = np.exp(covers @ prices) * is_option
        chances = weights / np.bincount(ship, weights)[ship]
        prices -= _PRICING_STEP * np.log(np.clip(chances @ covers, 1 / np.e, np.e))
    fraction, exponent = np.frexp(np.maximum(chances * np.bincount(ship, is_option)[ship], _LEAST_APPEAL))
    return np.ldexp(fraction.round(1), exponent)  # Coarse, so that a processor's last digits don't change the draws.


def sample(options: Options, appeal: np.ndarray, effort: float, seed: int) -> tuple[int, np.ndarray, np.ndarray]:
    """The number of samples, and the sums of their weights and squared weights: in all, and for each option."""
    ships = len(options.first_word) - 1
    work = ships * options.needs.size + 2 * len(appeal)
    samples = max(round(effort * min(_WORK / work, _MOST_SAMPLES)), _FEWEST_SAMPLES)
    generator, sums = new_record([("rng", np.uint64)]), np.zeros((2, len(appeal) + 1))
    generator.rng = stream("counting", seed)
    _draw(options, new_stack(options), appeal, np.zeros(ships + len(appeal) // WORD), generator, samples, sums)
    return samples, sums[:, -1], sums[:, :-1]


@kernel
def _share_out(options: Options, free: np.ndarray, shares: np.ndarray) -> None:
    """Gives each word one over its ship's free options, since a ship with few is likelier to use any one."""
    for ship in range(len(options.first_word) - 1):
        words, size = range(options.first_word[ship], options.first_word[ship + 1]), 0
        for word in words:
            size += count_bits(free[word])
        for word in words:
            shares[word] = 1 / max(size, 1)


@kernel
def _pick(
    free: np.ndarray, need: np.ndarray, appeal: np.ndarray, shares: np.ndarray, ticket: float
) -> tuple[int, float]:
    """The option at which the running sum of the odds passes the ticket, or else the last; and that sum."""
    option, odds = -1, 0.0
    for word in range(len(free)):
        bits = free[word] & need[word]
        while bits and odds <= ticket:
            option, bits = word * WORD + lowest_bit(bits), bits & bits - 1
            odds += appeal[option] * shares[word]
    return option, odds


@kernel
def _draw(
    options: Options,
    stack: Stack,
    appeal: np.ndarray,
    shares: np.ndarray,
    generator: Record,
    samples: int,
    sums: np.ndarray,
) -> None:
    ships = len(options.first_word) - 1
    for _ in range(samples):
        weight, depth = 1.0, 0
        while depth < ships:
            free, need = stack.free[depth], options.needs[narrowest_need(options, stack, depth)]
            _share_out(options, free, shares)
            last, odds = _pick(free, need, appeal, shares, np.inf)
            if last < 0:
                break
            option = _pick(free, need, appeal, shares, random_fraction(generator) * odds)[0]
            weight *= odds / (appeal[option] * shares[option // WORD])
            place(options, stack, depth, option)
            depth += 1
        if depth == ships and stack.unmet_count[depth] == 0:
            for level in range(ships + 1):
                column = stack.placed[level] if level < ships else len(appeal)
                sums[0, column] += weight
                sums[1, column] += weight * weight
