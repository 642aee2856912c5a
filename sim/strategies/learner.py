"""Plays as `posterior` does, but expects what the earlier games of its series have taught it. See `learning`."""

import hashlib
import math
from collections import Counter

import numpy as np

from sim.compiling.jit import kernel
from sim.compiling.records import Record, new_records
from sim.engine.layouts import dealt, encode
from sim.engine.rng import stream
from sim.engine.view import View
from sim.players.fallback import Fallback
from sim.rules import Rules, SquareCode
from sim.strategies import posterior
from sim.strategies.belief import shooter
from sim.strategies.belief.features import score_cells
from sim.strategies.belief.hidden import locate_hidden, note_shots
from sim.strategies.belief.records import MARGIN, STATE_FIELDS
from sim.strategies.belief.wounded import locate_wounded
from sim.strategies.learning import fleets, spacing, squares
from sim.strategies.learning.lessons import lessons
from sim.strategies.learning.records import FIRST_SPACING_TRUST, FIRST_TRUST, KEPT, LORE, Lore, Memory

__all__ = ["VERSION", "choose", "fallback", "heat", "learn", "lessons", "prepare", "recall", "start", "state_fields"]

VERSION = 1

_SAMPLED_LAYOUTS = 1000


def fallback(rules: Rules, series: int, *, layouts: str | None = None) -> Fallback | None:
    if series == 1 and not layouts:
        why = "it has nothing to learn from without series or strategy.path"
        return Fallback("almost as posterior", "in single games", why)
    return posterior.fallback(rules)


def prepare(rules: Rules, *, layouts: str | None = None) -> Lore:
    """`layouts` are other people's, one on each line."""
    lores = new_records(LORE, 1)
    lores["policy"][0] = posterior.prepare(rules)
    lore, memories = lores[0], np.asarray(lores["memory"])
    _describe(rules, lore)
    memories["trust"], memories["spacing_trust"] = FIRST_TRUST, FIRST_SPACING_TRUST
    # Shuffled, since in sorted order each layout would seem to predict the next.
    for line in sorted((layouts or "").splitlines(), key=lambda line: hashlib.sha256(line.encode()).digest()):
        learn(lore, memories, encode([rules.parse_layout(line)]), np.zeros((1, 0), np.int16))
        memories["has_last"] = 0
    recall(lore, memories[0])
    return lore


def _describe(rules: Rules, lore: Lore) -> None:
    """What a hider with no habits would do."""
    policy = lore["policy"]
    lore.ships, lore.fleet_squares, lore.board_squares = len(rules.fleet), sum(rules.fleet), rules.cells
    lore.usual_prior[:], lore.usual_near_hit[:] = policy["prior"], policy["near_hit"]
    lore.positions[:] = [math.fsum(prior[prior > 0].tolist()) for prior in policy["prior"]]
    covers = []
    for length in rules.fleet:
        positions = list(rules.positions(length))
        covers.append((Counter(square for position in positions for square in position.squares), len(positions)))
    for square in rules.squares():
        spot = MARGIN + square[0] * policy["stride"] + square[1]
        lore.border[spot] = rules.on_border(square)
        lore.rarity[spot] = 1 / math.fsum(counts[square] / positions for counts, positions in covers)
    counts = np.ones(len(lore.usual_spacing), np.int64)
    spacing.count_spacings(lore, dealt(rules)(stream("learner"), 0, _SAMPLED_LAYOUTS), counts)
    lore.usual_spacing[:] = counts / counts.sum()


@kernel
def learn(lore: Lore, memories: np.ndarray, layouts: np.ndarray, calls: np.ndarray) -> None:
    for series in range(len(memories)):
        memory, layout = memories[series], layouts[series]
        found = fleets.judge_repeat(lore, memory, layout)
        if found == memory.kept:  # A fleet that is used again is no new evidence of how fleets are chosen.
            squares.judge_squares(lore, memory, layout)
            spacing.judge_spacing(lore, memory, layout)
        fleets.keep_fleet(lore, memory, layout, found)
        squares.note_hunt(lore, memory, calls[series])
        memory.has_last = 1


@kernel
def recall(lore: Lore, memory: Memory) -> None:
    squares.expect_squares(lore, memory)
    spacing.expect_spacing(lore, memory)
    fleets.expect_fleets(lore, memory)


def state_fields(rules: Rules) -> list[tuple[object, ...]]:
    return [("beliefs", np.dtype(STATE_FIELDS, align=True)), ("odds", np.float64, KEPT)]


@kernel
def start(view: View, state: Record, lore: Lore) -> None:
    shooter.start(view, state.beliefs, lore.policy)
    for fleet in range(lore.kept):
        state.odds[fleet] = lore.odds[fleet]


@kernel
def choose(view: View, state: Record, lore: Lore) -> SquareCode:
    beliefs, policy = state.beliefs, lore.policy
    fleets.weigh_answers(view, beliefs, lore, state.odds)
    note_shots(view, beliefs, policy)
    locate_hidden(view, beliefs, policy)
    failures = beliefs.failures
    locate_wounded(view, beliefs, policy)
    if beliefs.failures == failures:  # Otherwise only the last hit's options are still listed.
        spacing.discount_touching(view, beliefs, lore)
    best = fleets.favour_fleets(view, beliefs, lore, state.odds, score_cells(beliefs, policy))
    return shooter.first_scoring(beliefs, policy, best)


def heat(view: View, state: Record, lore: Lore) -> np.ndarray:
    return shooter.heat(view, state["beliefs"], lore["policy"])
