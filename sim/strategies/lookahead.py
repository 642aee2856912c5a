"""The strongest shooter against uniform layouts: `posterior`, with the closer look that `foresight` describes."""

from typing import Any

import numpy as np

from sim.compiling.jit import inner, kernel
from sim.compiling.records import new_record
from sim.engine.view import View
from sim.players.fallback import Fallback
from sim.players.weights import given_weights
from sim.rules import Rules, SquareCode
from sim.strategies import posterior
from sim.strategies.belief import shooter
from sim.strategies.belief.features import score_cells
from sim.strategies.belief.hidden import locate_hidden, note_shots
from sim.strategies.belief.policy import CLASSIC, FIT_MAKES_OTHERS, Policy, departure_from_classic, shipped_weights
from sim.strategies.belief.records import FIRST_FINISHING, MARGIN, cell_of
from sim.strategies.belief.wounded import locate_wounded
from sim.strategies.foresight.cases import list_cases
from sim.strategies.foresight.network import correction
from sim.strategies.foresight.pairs import forget_overlaps, sharpen
from sim.strategies.foresight.records import KINDS, NETWORK, PLAN, SIGHT_FIELDS, Plan, Sight
from sim.strategies.foresight.shortlist import describe_listed, pick, play_listed_out, price_misses

VERSION = 1


def fallback(rules: Rules, series: int = 1, *, weights: str | None = None) -> Fallback | None:
    if weights:
        return None
    if when := departure_from_classic(rules):
        return Fallback("as posterior", when, f"the shipped networks are for {CLASSIC}. {FIT_MAKES_OTHERS}")
    if rules.feedback in ("silent", "unnamed"):
        when = f"under feedback={rules.feedback}"
        return Fallback("as posterior", when, f"the shipped networks are for named and sunk. {FIT_MAKES_OTHERS}")
    return None


def prepare(rules: Rules, *, weights: str | None = None) -> Plan:
    """`weights` is the JSON text of a fit, to use instead of the shipped one."""
    if weights is None:
        return plan_of(
            rules, posterior.shipped_policy(rules), None if fallback(rules) else shipped_weights("lookahead")
        )
    with given_weights("lookahead", weights, rules, fallback(rules)) as content:
        policy = posterior.policy_in(content, rules) if content.get("rules") else posterior.shipped_policy(rules)
        return plan_of(rules, policy, {phase: content[phase] for phase in ("hunting", "finishing")})


def plan_of(rules: Rules, policy: Policy, networks: dict[str, Any] | None) -> Plan:
    plan = new_record(PLAN)
    plan["belief"], plan["is_fitted"] = policy.params(rules), networks is not None
    for phase, network in (networks or {}).items():
        for layer in NETWORK.names or ():
            plan[phase][layer] = network[layer]
    return plan


def state_fields(rules: Rules) -> list[tuple[object, ...]]:
    return SIGHT_FIELDS


@kernel
def start(view: View, sight: Sight, plan: Plan) -> None:
    shooter.start(view, sight.beliefs, plan.belief)
    if plan.is_fitted and plan.belief.kinds <= KINDS:
        forget_overlaps(sight, plan.belief)


@inner
def weigh_shots(view: View, sight: Sight, plan: Plan) -> None:
    """Lists some cells, and sets the `merit` of each."""
    state, params = sight.beliefs, plan.belief
    note_shots(view, state, params)
    locate_hidden(view, state, params)
    locate_wounded(view, state, params)
    if plan.is_fitted and params.kinds <= KINDS:
        sharpen(sight, params)
    pick(sight, params, score_cells(state, params))
    list_cases(view, state, params, sight.cases)
    for index in range(sight.listed):
        sight.merit[index] = state.score[sight.spot[index]]
    if sight.listed == 1 or not plan.is_fitted:
        return
    price_misses(sight, params)
    play_listed_out(view, sight)
    describe_listed(view, sight, params)
    network = plan.finishing if state.stage >= FIRST_FINISHING else plan.hunting
    for index in range(sight.listed):
        sight.merit[index] += correction(network, sight.inputs[index], sight.layer)


@kernel
def choose(view: View, sight: Sight, plan: Plan) -> SquareCode:
    weigh_shots(view, sight, plan)
    best = 0
    for index in range(1, sight.listed):
        best = index if sight.merit[index] > sight.merit[best] else best
    return cell_of(plan.belief, sight.spot[best])


def heat(view: View, sight: Sight, plan: Plan) -> np.ndarray:
    """Returns `posterior`'s heat map, except that the listed cells, which stay on top, differ by their merits."""
    scores, listed = shooter.heat(view, sight["beliefs"], plan["belief"]), int(sight["listed"])
    squares, merits = np.divmod(sight["spot"][:listed] - MARGIN, plan["belief"]["stride"]), sight["merit"][:listed]
    scores[squares] = scores[squares].min() + merits - merits.min()
    return scores
