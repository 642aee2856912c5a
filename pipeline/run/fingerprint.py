"""A short name for how the running code plays a job. Games are filed under it, so unlike games are never pooled."""

import hashlib
from functools import lru_cache

from pipeline.cells import Job, Part, digest
from pipeline.run.adversaries import needs_study
from pipeline.run.players import module_of, sampler_of, strategy_of
from sim.engine import game
from sim.engine.rng import stream
from sim.plugins.probing import change_in_study
from sim.rules import Rules

_FINGERPRINT_GAMES = 32


@lru_cache(maxsize=16_384)
def _fingerprint(strategy: Part, placement: Part, rules: Rules, studies: bool) -> str:
    layouts = sampler_of(placement, rules)(stream("fingerprint", "layouts"), 0, _FINGERPRINT_GAMES)
    games = strategy_of(strategy, rules).play(layouts, stream("fingerprint", "shots"), calls=rules.cells)
    played = hashlib.sha256(layouts.astype("<i2").tobytes() + games.calls.astype("<i2").tobytes()).hexdigest()
    # Fixed games miss rare branches. A version that developers raise, or a user's whole source, covers those.
    versions = [part.source or module_of(part).VERSION for part in (strategy, placement)]
    return digest([game.VERSION, versions, played, *(change_in_study(module_of(placement)) if studies else [])])


def fingerprint(job: Job) -> str:
    """Tells apart code that plays this job differently. The leading letter keeps readers from seeing a number."""
    sides = [_fingerprint(side.strategy, side.placement, side.rules, needs_study(side)) for side in job.sides]
    return "f" + digest(sides, 10)
