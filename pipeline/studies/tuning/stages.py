"""A search from start to finish: the trials, a final between the best, and a check on fresh games."""

from collections.abc import Iterable, Sequence

from pipeline.config.grid import seeds
from pipeline.config.request import Request
from pipeline.config.space import Point, Space
from pipeline.errors import BadInput
from pipeline.output.publish import publish
from pipeline.output.results import Results
from pipeline.run.session import Session
from pipeline.studies.tuning.proposing import Proposer
from pipeline.studies.tuning.report import Search, report
from pipeline.studies.tuning.scoring import CHECK, FINAL, SEARCH, Scored, Scorer, jobs_of
from pipeline.studies.tuning.words import Aim
from pipeline.support.messages import note

_FINALISTS = 5
_MOST_OTHER_VALUES = 8


def tune(request: Request, space: Space) -> Results:
    aim = Aim(request, space)
    with Session(request.settings, adjusts=request.settings.adjust, is_quiet=True) as session:
        scorer = Scorer(request, space, session)
        trials = _trials(request, space, scorer, aim)
        note("Playing the best trials again, to choose the winner.")
        finalists = _distinct(each.point for each in sorted(trials, key=lambda each: each.cost))[:_FINALISTS]
        final = scorer.score(finalists, FINAL)
        best = min(final, key=lambda each: each.cost).point
        note("Checking the winner on fresh games, and changing each of its settings in turn.")
        changes = [
            (each.key, value)
            for each in space.dimensions
            for value in [value for value in each.ends if value != best[each.key]][:_MOST_OTHER_VALUES]
        ]
        usual: list[Point] = [{}] if _has_defaults(request, space) else []
        winner, *others = scorer.score([best, *({**best, key: value} for key, value in changes), *usual], CHECK)
    changed = [(key, each) for (key, _), each in zip(changes, others, strict=False)]
    search = Search(trials, final, winner, changed, others[-1] if usual else None)
    return publish(request, report(aim, search, session.used))


def _trials(request: Request, space: Space, scorer: Scorer, aim: Aim) -> list[Scored]:
    trials: list[Scored] = []

    def costs_of(points: Sequence[Point]) -> list[float]:
        trials.extend(found := scorer.score(points, SEARCH))
        return [each.cost for each in found]

    proposer, wanted = Proposer(space, seeds(request.grids[0])[0]), request.settings.trials
    while len(trials) < wanted:
        proposer.try_batch(min(request.settings.batch, wanted - len(trials)), costs_of)
        best = min(trials, key=lambda each: each.cost)
        note(f"After {len(trials):,} of {wanted:,} trials, the best has {aim.briefly(best.score)}.")
    return trials


def _distinct(points: Iterable[Point]) -> list[Point]:
    return list({tuple(point.items()): point for point in points}.values())


def _has_defaults(request: Request, space: Space) -> bool:
    """A searched setting may have no default, or one that doesn't suit these rules."""
    try:
        jobs_of(request, space, {}, CHECK)
    except BadInput:
        return False
    return True
