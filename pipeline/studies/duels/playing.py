"""Plays duels: to a number of games, to a precision, or until each meeting is decided."""

import math
from collections.abc import Mapping, Sequence

from analysis.sequential import is_decided, sharpening_needed
from analysis.verdicts import Verdict
from pipeline.cells import MOST_RECORDED, Duel, in_whole_series, recorded_parts
from pipeline.config.grid import Grid
from pipeline.config.request import Request
from pipeline.run.session import Session
from pipeline.studies.duels.pairings import Pairing, judged, meetings
from pipeline.support.activity import counting
from pipeline.support.messages import counted, warn

_FIRST_DUELS, _FIRST_SERIES = 400, 100
_LEAST_GROWTH, _MOST_GROWTH = 1.15, 4
_FIXED_MULTIPLE = 4
"""Where no new scoutings are to come, a pairing stops at this many times the duels that would do without them."""


def play(request: Request, session: Session, grid: Grid[Duel]) -> list[Pairing]:
    """A round's duels follow from the rounds before it alone, so nothing depends on what the store already held."""
    settings = request.settings
    cap = min(request.cap, MOST_RECORDED) if any(map(recorded_parts, grid.jobs)) else request.cap
    wanted = grid.games(settings.games)
    if settings.precision or settings.until:
        wanted = {
            job: in_whole_series(job, min(max(_FIRST_DUELS, _FIRST_SERIES * job.a.series), cap)) for job in wanted
        }
    pairings: dict[Duel, Pairing] = {}
    while wanted:
        session.fill(wanted, grid.label)
        pairings |= {
            job: Pairing.of(session, grid, job, wanted[job]) for job in counting(wanted, "Tallying the pairings")
        }
        growth = _for_precision(pairings, settings.precision) if settings.precision else {}
        for job, factor in (_to_decide([*pairings.values()], settings.margin) if settings.until else {}).items():
            growth[job] = max(factor, growth.get(job, 0))
        games = {job: pairings[job].results["games"] for job in growth}
        wanted = {job: _grown(job, games[job], growth[job], cap) for job in growth if games[job] < cap}
    if settings.precision and (short := [each for each in pairings.values() if not each.error <= settings.precision]):
        warn(f"{counted(len(short), 'pairing')} did not reach precision={settings.precision:g} with the duels allowed.")
    return list(pairings.values())


def _grown(job: Duel, games: int, factor: float, cap: int) -> int:
    return in_whole_series(job, min(math.ceil(games * min(max(factor, _LEAST_GROWTH), _MOST_GROWTH)), cap))


def _can_be_sharpened(pairing: Pairing, error: float) -> bool:
    has_new_units = pairing.duel.units.round_games is not None
    return has_new_units or pairing.results["games"] < _FIXED_MULTIPLE * (0.5 / error) ** 2


def _for_precision(pairings: Mapping[Duel, Pairing], precision: float) -> dict[Duel, float]:
    return {
        job: (each.error / precision) ** 2
        for job, each in pairings.items()
        if each.error > precision and _can_be_sharpened(each, precision)
    }


def _to_decide(pairings: Sequence[Pairing], margin: float) -> dict[Duel, float]:
    growth: dict[Duel, float] = {}
    for meeting in judged([each for each in meetings(pairings) if each.a != each.b], margin):
        lead = Verdict(meeting.lead.mean, meeting.verdict.low - 0.5, meeting.verdict.high - 0.5)
        if lead.is_judged and not is_decided(lead, margin):
            own = (
                each for each in pairings if (each.table, {each.a, each.b}) == (meeting.table, {meeting.a, meeting.b})
            )
            factor = sharpening_needed(meeting.lead, lead, margin)
            growth |= {each.duel: factor for each in own if _can_be_sharpened(each, margin / 4)}
    return growth
