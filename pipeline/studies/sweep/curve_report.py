"""The section of a report on curves and their optima."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

import polars as pl

from analysis import figures
from pipeline.output.report import Method, Picture, Section, Table
from pipeline.output.tables import frame
from pipeline.output.wording import left_out
from pipeline.studies.sweep import curve_words, names
from pipeline.studies.sweep.fitting import FittedCurve
from pipeline.studies.sweep.plotting import Plotted, spread_out
from pipeline.support.spelling import show

_MOST_ON_ONE_AXIS, _MOST_LINES, _MOST_PANELS, _MOST_ROWS, _MOST_ZOOMS = 4, 7, 24, 16, 3
_FIT_METHOD = (
    "The optimum is the turning point of a parabola that is fitted to the means near the best one. Its interval does "
    "not depend on that parabola. It assumes only that the curve has one valley: each end moves inward, one value at "
    "a time, for as long as a test shows that the mean still improves. It is then widened to take in any distant "
    "value that the games don't show to be worse. The values listed as nearly as good are shown to be within the "
    "margin of the best one tried, and others may be too."
)
_ON_EXPONENTS = (
    "Exponents 0 and inf count like any other, except that no parabola is fitted through them. The paper fits its "
    "parabola through exponents 20, 25 and 30 alone."
)
_MARKS = {
    "interior": "A diamond is the best estimate.",
    "edge": "An arrow means that the interval has no end on that side.",
    "flat": "A dotted line means that these games show nothing.",
}
_Groups = dict[str, list[figures.Curve]]


def curve_section(fits: Sequence[FittedCurve], plot: Plotted) -> Section:
    """Makes the section for the curves along one setting."""
    key, name = fits[0].key, fits[0].curve.axis.name
    suffix = "" if key == "exponent" else "-" + re.sub(r"\W+", "-", key, flags=re.ASCII)
    title = "The exponent" if key == "exponent" else f"The setting {name}"
    chosen = _chosen_curves(fits, plot)
    varied = [] if chosen else _varied_keys(fits)
    has_panels = any(each.startswith("rules") for each in varied) or (varied and len(fits) > _MOST_ON_ONE_AXIS)
    panels = _grouped(fits, varied) if has_panels else {"": chosen or [_labelled(fit, fit.details) for fit in fits]}
    pictures = [_curves_picture(f"curves{suffix}", panels, curve_words.called(fits[0]))]
    if has_panels:
        pictures.append(_optima_picture(f"optima{suffix}", fits, varied))
    found = [curve for curve in panels.get("", []) if curve.optimum.status == "interior"]
    for number, curve in enumerate(found if len(found) <= _MOST_ZOOMS else [], 1):
        caption = f"A closer look at the optimum of {curve.label}."
        pictures.append(Picture(f"optimum{suffix}-{number}", partial(figures.optimum_figure, curve), caption))
    method = Method(f"{_FIT_METHOD} {_ON_EXPONENTS}" if key == "exponent" else _FIT_METHOD)
    table = Table(f"optimum{suffix}", optimum_table(fits), lead=5)
    # Many small panels say less at a glance than their optima do.
    return Section(title, [*(reversed(pictures) if len(panels) > 6 else pictures), table, method])


def _labelled(fit: FittedCurve, keys: Iterable[str]) -> figures.Curve:
    return replace(fit.curve, label=names.with_keys(fit.cells[0], keys))


def _chosen_curves(fits: Sequence[FittedCurve], plot: Plotted) -> list[figures.Curve]:
    """Returns those that the user asked for with the key `plot`."""
    curves = []
    for label, cells in plot.items():
        among = set(cells)
        own = [_labelled(fit, fit.details) for fit in fits if among.issuperset(fit.cells)]
        curves += [replace(curve, label=f"{label}: {curve.label}" if len(own) > 1 else label) for curve in own]
    return curves


def _varied_keys(fits: Sequence[FittedCurve]) -> list[str]:
    """Lists the keys, other than strategy and placement, that tell the curves apart. That with most values is first."""
    keys = dict.fromkeys(key for fit in fits for key in fit.details)
    values = {key: len({fit.details.get(key) for fit in fits}) for key in keys}
    return sorted((key for key in keys if values[key] > 1), key=lambda key: -values[key])


def _grouped(fits: Sequence[FittedCurve], keys: Sequence[str]) -> _Groups:
    """Groups the curves by their values of these keys, and labels each with the rest."""
    groups: _Groups = {}
    for fit in fits:
        title = ", ".join(names.values_in_words(fit.cells[0], keys)) or "the others"
        groups.setdefault(title, []).append(_labelled(fit, [key for key in fit.details if key not in keys]))
    return groups


def _fitting_in(groups: _Groups, most_groups: int) -> tuple[_Groups, str]:
    """Returns as much as a figure has room for, and what its caption must add."""
    labels = spread_out(list(dict.fromkeys(curve.label for own in groups.values() for curve in own)), _MOST_LINES)
    kept = {title: [curve for curve in own if curve.label in labels] for title, own in groups.items()}
    kept = dict(spread_out([(title, own) for title, own in kept.items() if own], most_groups))
    drawn, total = (sum(map(len, each.values())) for each in (kept, groups))
    return kept, left_out(drawn, total, "curve", "optimum.csv")


def _curves_picture(name: str, panels: _Groups, called: str) -> Picture:
    drawn, missing = _fitting_in(panels, _MOST_PANELS)
    curves = [curve for own in drawn.values() for curve in own]
    caption = f"Each dot is the mean at one {called}, with its 95% interval where that is long enough to see."
    if any(curve.optimum.status == "interior" for curve in curves):
        caption += " A diamond marks an optimum, and the band of the same colour is its 95% interval."
    if len(drawn) > 1:
        caption += " Each panel has its own scale of shots."
    return Picture(name, partial(figures.curve_figure, drawn), caption + missing)


def _optima_picture(name: str, fits: Sequence[FittedCurve], varied: Sequence[str]) -> Picture:
    rows, missing = _fitting_in(_grouped(fits, varied[:1]), _MOST_ROWS)
    called, changed = curve_words.called(fits[0]), names.setting_name(varied[0])
    caption = f"Where the best {called} lies as {changed} is varied. Each line is a 95% interval."
    statuses = {curve.optimum.status for own in rows.values() for curve in own}
    caption += "".join(f" {meaning}" for status, meaning in _MARKS.items() if status in statuses)
    return Picture(name, partial(figures.optima_figure, rows), caption + missing)


def optimum_table(fits: Sequence[FittedCurve]) -> pl.DataFrame:
    return frame(list(map(_fit_row, fits)))


def _fit_row(fit: FittedCurve) -> dict[str, object]:
    def span(low: float | None, high: float | None) -> str:
        return "" if low is None else " to ".join(dict.fromkeys([show(low), show(high)]))

    found, (value, mean) = fit.curve.optimum, curve_words.best_tried(fit)
    is_found = found.status == "interior"
    return (
        {"curve": names.with_keys(fit.cells[0], fit.details), f"best {curve_words.called(fit)}": found.in_words()}
        | {"95% interval": span(found.low, found.high) if is_found else "", "mean shots there": mean}
        | {f"within {show(found.margin)} shots of the best": span(found.good_low, found.good_high)}
        | {"best of those tried": value, "one valley": found.one_valley}
        | {"scatter": found.scatter, "the paper's parabola": found.paper_parabola}
    )
