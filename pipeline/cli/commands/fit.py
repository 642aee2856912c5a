"""`fit`: checks what is to be fitted, and only then loads what it takes to fit it."""

from dataclasses import replace
from typing import TYPE_CHECKING

from pipeline.config.groups.catalogue import Catalogue
from pipeline.config.groups.options import BUILT_IN
from pipeline.config.keys.effects import warn_if_given
from pipeline.config.request import Request
from pipeline.config.syntax.overrides import Overrides
from pipeline.errors import BadInput
from pipeline.output.preflight import check_room
from pipeline.output.records.ownership import MANIFEST

if TYPE_CHECKING:
    from pipeline.output.results import Results


def run(request: Request) -> "Results | None":
    group = "placement" if "placement" in request.given and "strategy" not in request.given else "strategy"
    part = getattr(request.cell(), group)
    if not part.traits.is_fitted:
        raise BadInput(f"{part.name} has no weights to fit. Give one of these: {', '.join(_fitted())}.")
    limits: Overrides = {"rules.shot_limit": [None], "rules.bad_shots": ["refused"]}
    warn_if_given(request.given, limits, "on a fit, whose weights serve under any limit")
    hardest: Overrides = {}
    if part.traits.is_fitted_to_worst_case:
        warn_if_given(request.given, ["placement", "placement.*"], f"on {part.name}, which is fitted to its worst case")
        hardest = {"placement": ["hardest"], "placement.effort": [min(request.settings.effort, 1.0)]}
    kept = {key: each for key, each in request.grids[0].items() if not (hardest and key.startswith("placement."))}
    grid = replace(request, grids=(kept,)).cells(limits | hardest)
    if (hider := grid.jobs[0].placement).is_dear:
        raise BadInput(f"{hider.name} is recorded, and a fit would ask it for 100,000 layouts. Give another placement.")
    name = part.module.rpartition(".")[2]
    check_room(request, [f"{name}.json"], f"{name}.{MANIFEST}")
    if request.settings.preview:
        from pipeline.run.preview import preview

        print("These games are played with the old weights and with the new. The fit's own games are not counted.")
        preview(request.settings, grid.games(request.settings.games), grid.label)
        return None
    from pipeline.studies.fitting import fit

    return fit(request, grid, group, name)


def _fitted() -> list[str]:
    ours = Catalogue(BUILT_IN, {}, {})
    options = [(group, name) for group in ("strategy", "placement") for name in ours.names(group)]
    return [f"{group}={name}" for group, name in options if ours.option(group, name).traits.is_fitted]
