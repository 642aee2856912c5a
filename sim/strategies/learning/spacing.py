"""Habits of keeping ships from touching, where the rules allow it."""

import numpy as np

from sim.compiling.jit import inner, kernel
from sim.compiling.records import widen
from sim.engine.bits import CORNERS, NEVER, claim, clear, is_clear
from sim.engine.view import View
from sim.strategies.belief.records import GAP, MARGIN, Beliefs, Options
from sim.strategies.belief.wounded import spots_of
from sim.strategies.learning.records import (
    ACCEPTS,
    APART,
    AT_CORNERS,
    FIRST_SPACING_TRUST,
    SIDE_BY_SIDE,
    SPACINGS,
    Lore,
    Memory,
    settle_trust,
)

_SQUARINGS = 3
_NO_HABIT = 0.9


@inner
def _obeys(lore: Lore, layout: np.ndarray, touching: int) -> bool:
    clear(lore.claimed)
    for ship in range(lore.ships):
        position, length = widen(layout[ship]), lore.policy.length[lore.policy.kind_of[ship]]
        if not is_clear(lore.claimed, position, length):
            return False
        claim(lore.claimed, position, length, touching)
    return True


@inner
def _spacing_of(lore: Lore, layout: np.ndarray) -> int:
    if _obeys(lore, layout, widen(NEVER)):
        return APART
    return AT_CORNERS if _obeys(lore, layout, widen(CORNERS)) else SIDE_BY_SIDE


@kernel
def count_spacings(lore: Lore, layouts: np.ndarray, counts: np.ndarray) -> None:
    for game in range(len(layouts)):
        counts[_spacing_of(lore, layouts[game])] += 1


@inner
def _lift(lore: Lore, model: int, spacing: int) -> float:
    """How much likelier a layout with this spacing is under a model than at random."""
    accepted = 0.0
    for each in range(len(lore.usual_spacing)):
        accepted += lore.usual_spacing[each] * ACCEPTS[model, each]
    return ACCEPTS[model, spacing] / accepted


@inner
def _expected_lift(lore: Lore, memory: Memory, spacing: int) -> float:
    lift = 0.0
    for model in range(SPACINGS):
        lift += memory.spacing_trust[model] * _lift(lore, model, spacing)
    return lift


@inner
def judge_spacing(lore: Lore, memory: Memory, layout: np.ndarray) -> None:
    spacing = _spacing_of(lore, layout)
    for model in range(SPACINGS):
        memory.spacing_trust[model] *= _lift(lore, model, spacing)
    settle_trust(memory.spacing_trust, FIRST_SPACING_TRUST)


@inner
def _markdown(lore: Lore, memory: Memory, spacing: int) -> float:
    """Near 1 until the habit is likely, since it is applied for each pair of squares that meet, and so compounds."""
    doubt = 1 - _expected_lift(lore, memory, spacing) / _expected_lift(lore, memory, widen(APART))
    for _ in range(_SQUARINGS):
        doubt *= doubt
    return 1 - doubt


@inner
def expect_spacing(lore: Lore, memory: Memory) -> None:
    """Marks down the squares around a hit, for the ships that are still hidden."""
    beside, diagonal = _markdown(lore, memory, widen(SIDE_BY_SIDE)), _markdown(lore, memory, widen(AT_CORNERS))
    lore.touching_factor = diagonal
    for down in range(GAP - 1, GAP + 2):
        for across in range(GAP - 1, GAP + 2):
            factor = beside if down == GAP or across == GAP else diagonal
            lore.policy.near_hit[down, across] = lore.usual_near_hit[down, across] * factor


@inner
def _touches_a_hit(view: View, options: Options, option: int) -> bool:
    """One that it does not cover, and that is therefore another ship's."""
    top, bottom = widen(options.top[option]), widen(options.bottom[option])
    own, others = (2 << widen(options.right[option])) - (1 << widen(options.left[option])), 0
    for row in range(max(top - 1, 0), bottom + 2):
        others |= view.hit[row] & ~(own if top <= row <= bottom else 0)
    return others & (own | own << 1 | own >> 1) != 0


@inner
def _paint(beliefs: Beliefs, lore: Lore, option: int, share: float) -> float:
    """Adds to `wounded` on an option's open squares, and returns their number."""
    (spot, last, step), count = spots_of(beliefs.options, lore.policy, option), 0.0
    while spot <= last:
        beliefs.wounded[spot] += np.float32(share) * beliefs.open[spot]
        count += beliefs.open[spot]
        spot += step
    return count


@inner
def discount_touching(view: View, beliefs: Beliefs, lore: Lore) -> None:
    """Shares out `wounded` again, with less for the positions that touch another ship. Its sum stays the same."""
    options, policy = beliefs.options, lore.policy
    before = after = 0.0
    if lore.touching_factor > _NO_HABIT:
        return
    for spot in range(MARGIN, policy.stop):
        before += beliefs.wounded[spot]
        beliefs.wounded[spot] = 0
    if before:
        for option in range(options.count):
            options.mass[option] *= lore.touching_factor if _touches_a_hit(view, options, option) else 1.0
            after += _paint(beliefs, lore, option, 0.0) * options.mass[option]
        for option in range(options.count):
            _paint(beliefs, lore, option, options.mass[option] * before / after)
