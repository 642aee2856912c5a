"""Fits the networks of `lookahead` by soft policy iteration.

A shot's merit should fall short of the others' by the shots that it costs. That cost is a few hundredths of a shot, and
the length of a game varies by nine, nearly all of it luck. But the chances are almost exact, so luck can be measured: a
*critic* learns what each kind of surprise is worth, and what is left once that is taken out varies by under one shot.
"""

from copy import deepcopy
from typing import Any

import numpy as np

from sim.engine.layouts import dealt
from sim.engine.rng import stream
from sim.rules import Rules
from sim.search.fits import Mapper
from sim.search.fits.apprentice import Apprentice
from sim.search.fits.rehearsal import SURPRISES, Choices, Shots, rehearse
from sim.strategies.foresight.records import OUTLOOK
from sim.strategies.lookahead import plan_of

Team = dict[str, Apprentice]
"""The critic, and a network for each phase."""

_RULES = Rules(), Rules(feedback="sunk")
_UNITS = {"hunting": 0.04, "finishing": 0.1}  # In shots.
_CRITIC_UNIT, _TYPICAL_SHOTS_LEFT = 5.0, 20
_SAMPLE_GAMES = 300
_TASKS = 4
_STEPS = 20  # In each task. The tasks' networks are then averaged.
_WARMING_ROUNDS, _WARMING_GAMES = 30, 10  # The critic learns alone at first.
_ROUNDS, _GAMES_PER_STEP = 160, 50
_WARMING_RATE, _CRITIC_RATE, _RATE = 1e-2, 2e-3, 4e-3


def fit_lookahead(run: Mapper, seed: int, effort: float = 1.0) -> dict[str, Any]:
    """The content of `sim/strategies/weights/lookahead.json`."""
    key = stream("fit lookahead", seed)
    team = run(_new_team, [(key,)])[0]
    warming, rounds = (max(round(full * effort), 1) for full in (_WARMING_ROUNDS, _ROUNDS))
    steps = min(max(round(_STEPS * _ROUNDS * effort), len(_RULES)), _STEPS)
    lessons = [(_WARMING_GAMES, _WARMING_RATE, 0.0)] * warming
    lessons += [
        (_GAMES_PER_STEP, _CRITIC_RATE * fade, _RATE * fade) for fade in np.linspace(1, 0, rounds, False).tolist()
    ]
    for round_, lesson in enumerate(lessons):
        teams = run(_train, [(team, stream(key, round_, task), steps, *lesson) for task in range(_TASKS)])
        team = {name: Apprentice.mean_of([each[name] for each in teams]) for name in team}
    return {
        phase: {name: layer.astype(float).round(5).tolist() for name, layer in team[phase].network().items()}
        for phase in _UNITS
    }


def _rehearse(rules: Rules, networks: dict[str, Any], key: np.uint64, games: int) -> tuple[Shots, Choices]:
    layouts = dealt(rules, uniform=True)(stream(key, "layouts"), 0, games)
    return rehearse(rules, plan_of(rules, networks), layouts, key)


def _new_team(key: np.uint64) -> Team:
    samples = [_rehearse(rules, {}, stream(key, rules.feedback), _SAMPLE_GAMES) for rules in _RULES]
    positions = np.vstack([shots.position for shots, _ in samples])
    team = {"critic": Apprentice.new(positions, 1 + SURPRISES, _CRITIC_UNIT, stream(key, "critic"))}
    for phase, unit in _UNITS.items():
        choices = Choices(*map(np.concatenate, zip(*(_in_phase(each, phase) for _, each in samples), strict=True)))
        team[phase] = Apprentice.new(choices.inputs, 1, unit, stream(key, phase), _whitening(choices))
    return team


def _in_phase(choices: Choices, phase: str) -> Choices:
    rows = np.flatnonzero(choices.is_finishing == (phase == "finishing"))
    return Choices(*(column[rows] for column in choices))


def _summed_by_shot(choices: Choices, values: np.ndarray) -> np.ndarray:
    """Returns, for each row, the sum over the rows of its shot."""
    starts = np.flatnonzero(np.diff(choices.shot, prepend=-1))
    return np.repeat(np.add.reduceat(values, starts), np.diff(starts, append=len(values)), axis=0)


def _whitening(choices: Choices) -> np.ndarray:
    """Whitens the ways in which the cells on offer differ, which are small beside those in which positions do."""
    odds = choices.odds[:, None].astype(float)
    differences = choices.inputs - _summed_by_shot(choices, choices.inputs * odds)
    covariance = differences.T @ (differences * odds) / odds.sum()
    spread = np.sqrt(np.diag(covariance)) + 0.003
    variances, axes = np.linalg.eigh(covariance / spread / spread[:, None])
    whitening = 0.15 * (axes / np.sqrt(variances + 0.05)) @ axes.T / spread[:, None]
    whitening[:OUTLOOK] = 0
    return whitening


def _train(team: Team, key: np.uint64, steps: int, games: int, critic_rate: float, rate: float) -> Team:
    team = deepcopy(team)
    for step in range(steps):
        networks = {phase: team[phase].network() for phase in _UNITS}
        shots, choices = _rehearse(_RULES[step % len(_RULES)], networks, stream(key, step), games)
        excess = _criticise(team["critic"], shots, critic_rate)
        for phase in _UNITS if rate else ():
            own = _in_phase(choices, phase)
            corrections, working = team[phase].think(own.inputs)
            chosen = own.is_chosen - own.odds
            errors = excess[own.shot] + _summed_by_shot(own, (own.score + corrections[:, 0]) * chosen)
            team[phase].learn(working, (errors * chosen)[:, None], rate)
    return team


def _criticise(critic: Apprentice, shots: Shots, rate: float) -> np.ndarray:
    """Finds how many more shots each one needed than the critic expected, luck apart, and learns from that."""
    opinions, working = critic.think(shots.position)
    luck = (opinions[:, 1:] * shots.surprises).sum(axis=1, dtype=float)
    to_come = np.append(np.cumsum((1 - luck)[::-1])[::-1], 0)
    ends = np.flatnonzero(shots.is_last)
    in_later_games = np.repeat(to_come[ends + 1], np.diff(ends, prepend=-1))
    excess = to_come[:-1] - in_later_games - opinions[:, 0] - _TYPICAL_SHOTS_LEFT
    critic.learn(working, -excess[:, None] * np.column_stack([np.ones(len(excess)), shots.surprises]), rate)
    return excess
