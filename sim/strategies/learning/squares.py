"""Habits of where ships lie. A *model* is a habit at one strength, and gives each position of each ship a weight.

Ships are weighed as if they could not be in each other's way, which a little understates a strong habit's evidence.
"""

import numpy as np

from sim.compiling.float_vectors import WIDTH, filled, load, root, store, total
from sim.compiling.jit import inner
from sim.compiling.records import widen
from sim.engine.bits import FIRST_COLUMN, cell_on, line_of, offset_of
from sim.rules import PositionCode
from sim.strategies.belief.features import peak
from sim.strategies.belief.records import MARGIN, TINY, spot_of
from sim.strategies.learning.records import (
    BORDER,
    FIRST_TRUST,
    HABIT,
    HUNTS,
    LAST_HUNT,
    MIDDLE,
    MODELS,
    OPENINGS,
    POSITIONS,
    SQUARES,
    STRENGTH,
    Lore,
    Memory,
    settle_trust,
)

_HUNTED_SHARE = 0.5
"""A call is late once so much of the board has been fired at."""


@inner
def _shun(lore: Lore, field: np.ndarray, strength: np.float32) -> None:
    """Marks squares down by the square of a field, as a share of its peak."""
    scale = np.float32(1) / peak(field, lore.policy)
    for at in range(MARGIN, lore.policy.stop, WIDTH):
        share = load(field, at) * scale
        store(lore.factor, at, 1 / (1 + share * share * strength))


@inner
def _set_factors(lore: Lore, memory: Memory, model: int) -> None:
    """A position's weight is the product of these over its squares."""
    habit, strength = HABIT[model], np.float32(STRENGTH[model])
    if habit == MIDDLE:
        _shun(lore, lore.border, strength)
    elif habit == OPENINGS:
        _shun(lore, memory.openings, strength)
    elif habit == HUNTS:
        _shun(lore, memory.earliness, strength)
    elif habit == LAST_HUNT:
        _shun(lore, memory.last_earliness, strength)
    else:
        for at in range(MARGIN, lore.policy.stop, WIDTH):
            factor = filled(1)
            if habit == BORDER:
                factor = 1 / (1 + (1 - load(lore.border, at)) * strength)
            elif habit == SQUARES:
                # As if `strength` random fleets had been seen too. The root is because a ship's squares go together.
                seen = load(memory.covered, at) * load(lore.rarity, at)
                factor = root((seen + strength) / (np.float32(memory.new_fleets) + strength))
            store(lore.factor, at, factor)


@inner
def _weigh(lore: Lore, kind: int) -> float:
    """Sets `weights`, and returns what scales them to the sum of the usual prior."""
    policy, everything = lore.policy, filled(0)
    for at in range(MARGIN, policy.stop, WIDTH):
        across, down = load(lore.usual_prior[kind, 0], at), load(lore.usual_prior[kind, 1], at)
        for k in range(policy.length[kind]):
            across, down = across * load(lore.factor, at + k), down * load(lore.factor, at + k * policy.stride)
        store(lore.weights[0], at, across)
        store(lore.weights[1], at, down)
        everything = everything + (across + down)
    return lore.positions[kind] / max(total(everything), TINY)


@inner
def _slot(lore: Lore, position: PositionCode) -> tuple[int, int]:
    """Its direction, and its first spot."""
    line = line_of(position)
    return line // FIRST_COLUMN, spot_of(lore.policy, cell_on(line, offset_of(position)))


@inner
def _on_old_positions(memory: Memory, model: int) -> float:
    """The chance that a ship lies where one of its length has lain, by choice."""
    return STRENGTH[model] if HABIT[model] == POSITIONS and memory.kept else 0.0


@inner
def _old_position_weight(lore: Lore, memory: Memory, kind: int) -> float:
    """Each remembered ship's part of the weight of its kind."""
    ships = 0
    for ship in range(lore.ships):
        ships += lore.policy.kind_of[ship] == kind
    return lore.positions[kind] / max(ships * memory.kept, 1)


@inner
def _times_used(lore: Lore, memory: Memory, kind: int, position: PositionCode) -> int:
    times = 0
    for fleet in range(memory.kept):
        for ship in range(lore.ships):
            times += memory.layouts[fleet, ship] == position and lore.policy.kind_of[ship] == kind
    return times


@inner
def judge_squares(lore: Lore, memory: Memory, layout: np.ndarray) -> None:
    """Moves trust to the models under which this new fleet was likeliest, and then counts its squares."""
    policy = lore.policy
    for model in range(MODELS):
        _set_factors(lore, memory, model)
        old = _on_old_positions(memory, model)
        for kind in range(policy.kinds):
            scale = _weigh(lore, kind) * (1 - old)
            for ship in range(lore.ships):
                if policy.kind_of[ship] == kind:
                    direction, spot = _slot(lore, widen(layout[ship]))
                    weight = lore.weights[direction, spot] * scale
                    if old:
                        times = _times_used(lore, memory, kind, widen(layout[ship]))
                        weight += old * times * _old_position_weight(lore, memory, kind)
                    memory.trust[model] *= weight
    settle_trust(memory.trust, FIRST_TRUST)
    memory.new_fleets += 1
    for ship in range(lore.ships):
        direction, spot = _slot(lore, widen(layout[ship]))
        for k in range(policy.length[policy.kind_of[ship]]):
            memory.covered[spot + k * (policy.stride if direction else 1)] += 1


@inner
def note_hunt(lore: Lore, memory: Memory, calls: np.ndarray) -> None:
    """What the hider has seen of the shooter."""
    for at in range(MARGIN, lore.policy.stop, WIDTH):
        store(memory.last_earliness, at, filled(0))
    for shot in range(len(calls)):
        if calls[shot] >= 0:
            spot = spot_of(lore.policy, widen(calls[shot]))
            memory.openings[spot] += shot < lore.fleet_squares
            memory.last_earliness[spot] = max(1 - shot / (_HUNTED_SHARE * lore.board_squares), 0.0)
            memory.earliness[spot] += memory.last_earliness[spot]


@inner
def expect_squares(lore: Lore, memory: Memory) -> None:
    """Sets the policy's priors to the models' weights, averaged by trust."""
    policy, on_old = lore.policy, 0.0
    for model in range(MODELS):
        _set_factors(lore, memory, model)
        old = _on_old_positions(memory, model)
        on_old += memory.trust[model] * old
        for kind in range(policy.kinds):
            share = np.float32(_weigh(lore, kind) * (1 - old) * memory.trust[model])
            for direction in range(2):
                prior = policy.prior[kind, direction]
                for at in range(MARGIN, policy.stop, WIDTH):
                    so_far = load(prior, at) if model else filled(0)
                    store(prior, at, so_far + load(lore.weights[direction], at) * share)
    for ship in range(lore.ships):
        kind = policy.kind_of[ship]
        weight = on_old * _old_position_weight(lore, memory, kind)
        for fleet in range(memory.kept):
            direction, spot = _slot(lore, widen(memory.layouts[fleet, ship]))
            policy.prior[kind, direction, spot] += weight
