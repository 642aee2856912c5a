"""Fits the networks of `lookahead` by soft policy iteration.

A shot's merit should fall short of the others' by the shots that it costs. That cost is a few hundredths of a shot, and
the length of a game varies by nine, nearly all of it luck. But the chances are almost exact, so luck can be measured: a
*critic* learns what each kind of surprise is worth, and what is left once that is taken out varies by under one shot.
"""

from copy import deepcopy
from typing import Any

import numpy as np

from sim.engine.rng import stream
from sim.players.weights import heading
from sim.rules import Rules
from sim.search.fits import Fitting
from sim.search.fits.apprentice import Apprentice
from sim.search.fits.posterior import fitted_policy
from sim.search.fits.rehearsal import SURPRISES, Choices, Shots, rehearse
from sim.strategies.belief.policy import Policy
from sim.strategies.foresight.records import OUTLOOK
from sim.strategies.lookahead import plan_of

Team = dict[str, Apprentice]
"""The critic, and a network for each phase."""

_UNITS = {"hunting": 0.04, "finishing": 0.1}  # In shots.
_CRITIC_UNIT = 5.0
_TYPICAL_SHARE_LEFT = 0.2  # The shots that a game has to go, as a share of the board.
_SAMPLE_GAMES = 300
_TASKS = 4
_STEPS = 20  # In each task. The tasks' networks are then averaged.
_WARMING_ROUNDS, _WARMING_GAMES = 30, 10  # The critic learns alone at first.
_ROUNDS, _GAMES_PER_STEP = 160, 50
_WARMING_RATE, _CRITIC_RATE, _RATE = 1e-2, 2e-3, 4e-3


def fit_lookahead(fitting: Fitting) -> dict[str, Any]:
    """Fits `posterior`'s weights first, and then the networks that correct them."""
    run, rules, key, effort = fitting.run, fitting.rules, stream(fitting.key, "networks"), fitting.effort
    policy = fitted_policy(fitting)
    team = run(_new_team, [(rules, policy, fitting.draw(stream(key, "sample"), _SAMPLE_GAMES), key)])[0]
    warming, rounds = (max(round(full * effort), 1) for full in (_WARMING_ROUNDS, _ROUNDS))
    steps = min(max(round(_STEPS * _ROUNDS * effort), 1), _STEPS)
    lessons = [(_WARMING_GAMES, _WARMING_RATE, 0.0)] * warming
    lessons += [
        (_GAMES_PER_STEP, _CRITIC_RATE * fade, _RATE * fade) for fade in np.linspace(1, 0, rounds, False).tolist()
    ]
    for round_ in fitting.rounds(len(lessons)):
        games, *rates = lessons[round_]
        keys = [stream(key, round_, task) for task in range(_TASKS)]
        batches = [np.split(fitting.draw(stream(each, "layouts"), steps * games), steps) for each in keys]
        teams = run(_train, [(rules, policy, team, *task, *rates) for task in zip(batches, keys, strict=True)])
        team = {name: Apprentice.mean_of([each[name] for each in teams]) for name in team}
    networks = {
        phase: {name: layer.astype(float).round(5).tolist() for name, layer in team[phase].network().items()}
        for phase in _UNITS
    }
    return heading("lookahead", rules) | {"policy": policy.to_json()} | networks


def _new_team(rules: Rules, policy: Policy, layouts: np.ndarray, key: np.uint64) -> Team:
    shots, choices = rehearse(rules, plan_of(rules, policy, {}), layouts, key)
    team = {"critic": Apprentice.new(shots.position, 1 + SURPRISES, _CRITIC_UNIT, stream(key, "critic"))}
    for phase, unit in _UNITS.items():
        own = _in_phase(choices, phase)  # With ships of one square, say, there is never a choice in finishing.
        sample, whitening = (own.inputs, _whitening(own)) if len(own.shot) else (shots.position, None)
        team[phase] = Apprentice.new(sample, 1, unit, stream(key, phase), whitening)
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


def _train(
    rules: Rules, policy: Policy, team: Team, batches: list[np.ndarray], key: np.uint64, critic_rate: float, rate: float
) -> Team:
    team = deepcopy(team)
    for step, layouts in enumerate(batches):
        plan = plan_of(rules, policy, {phase: team[phase].network() for phase in _UNITS})
        shots, choices = rehearse(rules, plan, layouts, stream(key, step))
        excess = _criticise(team["critic"], shots, _TYPICAL_SHARE_LEFT * rules.cells, critic_rate)
        for phase in _UNITS if rate else ():
            if not len((own := _in_phase(choices, phase)).shot):
                continue
            corrections, working = team[phase].think(own.inputs)
            chosen = own.is_chosen - own.odds
            errors = excess[own.shot] + _summed_by_shot(own, (own.score + corrections[:, 0]) * chosen)
            team[phase].learn(working, (errors * chosen)[:, None], rate)
    return team


def _criticise(critic: Apprentice, shots: Shots, typical: float, rate: float) -> np.ndarray:
    """Finds how many more shots each one needed than the critic expected, luck apart, and learns from that."""
    opinions, working = critic.think(shots.position)
    luck = (opinions[:, 1:] * shots.surprises).sum(axis=1, dtype=float)
    to_come = np.append(np.cumsum((1 - luck)[::-1])[::-1], 0)
    ends = np.flatnonzero(shots.is_last)
    in_later_games = np.repeat(to_come[ends + 1], np.diff(ends, prepend=-1))
    excess = to_come[:-1] - in_later_games - opinions[:, 0] - typical
    critic.learn(working, -excess[:, None] * np.column_stack([np.ones(len(excess)), shots.surprises]), rate)
    return excess
