"""The sections of a sweep's report."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
import polars as pl

from analysis import figures
from analysis.comparison import format_p
from analysis.tails import P_FLOOR
from pipeline.output.report import Picture, Section, Table
from pipeline.output.tables import reported_means
from pipeline.output.wording import RULE_AT_ANY_TIME, VERDICT_RULE, relation, verdict_figures
from pipeline.run import adversaries
from pipeline.studies.sweep import luck_report, names, ranking
from pipeline.studies.sweep.adversary_report import decisions_section, frontier_section
from pipeline.studies.sweep.curve_report import curve_section
from pipeline.studies.sweep.fitting import FittedCurve
from pipeline.studies.sweep.measure import Measurements, PairTest
from pipeline.studies.sweep.plotting import Plotted, chosen_series
from pipeline.studies.sweep.tables import ADJUSTED_COLUMNS, VERDICT_COLUMNS
from pipeline.support.messages import counted


def sections(
    measured: Measurements,
    tables: Mapping[str, pl.DataFrame],
    ranked: Sequence[Sequence[ranking.Place]],
    plot: Plotted,
    on_habits: Sequence[Section],
) -> list[Section]:
    cells, fits = measured.grid.jobs, [fit for fit in measured.fits if len(fit.cells) > 1]
    is_all_curves = len({cell for fit in fits if len(fit.cells) > 3 for cell in fit.cells}) == len(cells)
    on_curves = [curve_section(each, plot) for each in _by_setting(fits)]
    on_ranks = [ranking.section(measured, ranked, is_drawn=not is_all_curves)] if len(cells) > 1 else []
    found = [
        frontier_section(measured),
        *([*on_curves, *on_ranks] if is_all_curves else [*on_ranks, *on_curves]),
        _distributions(measured, plot),
        *(decisions_section(measured, setting) for setting in ("banned", "layout")),
        *on_habits,
        _layouts(measured, tables["layouts"]) if "layouts" in tables else None,
        _tests(measured, tables["comparisons"]) if measured.tests else None,
        _cells(measured, tables["summary"]),
    ]
    return [section for section in found if section and section.content]


def _by_setting(fits: Sequence[FittedCurve]) -> list[list[FittedCurve]]:
    return [[fit for fit in fits if fit.key == key] for key in dict.fromkeys(fit.key for fit in fits)]


def _distributions(measured: Measurements, plot: Plotted) -> Section:
    cells, more = chosen_series(measured.grid, measured.results, plot)
    series = {label: measured.histograms[cell] for label, cell in cells.items()}
    pictures = [
        Picture("histograms", partial(figures.histogram_figure, series), f"The share of games of each length.{more}"),
        Picture("ecdfs", partial(figures.ecdf_figure, series), "The share of games finished by each shot."),
    ]
    return Section("Shots to sink the fleet", pictures)


def _layouts(measured: Measurements, table: pl.DataFrame) -> Section:
    called = {measured.grid.label(cell): names.full(measured.grid, cell) for cell in measured.layouts}
    shown = table.select(
        "layout", pl.col("cell").replace_strict(called).alias("strategy"), "mean", "se", "games", "ships"
    )
    text = "The highest means come first. Luck plays a part in which those are, so the first and the last overstate."
    return Section("Your layouts", [text, Table("layouts", shown)])


def _tests(measured: Measurements, table: pl.DataFrame) -> Section:
    family, least = len(measured.tests), 1 / (measured.redraws + 1)
    ks_floors = np.array([test.comparison.ks_floor for test in measured.tests])
    floors = {"ks_p": ks_floors, "randomization_p": np.full(family, least)}
    floors |= {"layouts_p": np.full(family, P_FLOOR)} if measured.layouts else {}
    floors |= {f"{column}_holm": each * family for column, each in floors.items()}
    tests, grid = measured.tests, measured.grid
    shown = table.drop("kind", "redraws", "first_mover_wins").with_columns(
        pl.Series("a", [names.full(grid, test.pair.a) for test in tests]),
        pl.Series("b", [names.full(grid, test.pair.b) for test in tests]),
        pl.Series("verdict", [relation(test.verdict, measured.margin) for test in tests]),
        pl.Series("mean_difference", [test.verdict.value for test in tests]),
        pl.Series("95% interval", [verdict_figures(test.verdict, 3)[1] for test in tests]),
        pl.Series("about", [_about(measured, test) for test in tests]),
        *(pl.Series(name, list(map(format_p, table[name].fill_null(np.nan), each))) for name, each in floors.items()),
        pl.col("tally_difference", "tally_noise").round().cast(pl.Int64),
    )
    form = "paired, since the cells share their boards" if measured.grid.jobs[0].paired else "for independent samples"
    rule = RULE_AT_ANY_TIME if measured.margin else VERDICT_RULE
    text = (
        f"A difference is the first less the second, in shots, with its 95% interval from Student's t. {rule} "
        f"Two further tests are given, of the games as played and {form}: Kolmogorov-Smirnov, valid under ties, and "
        f"randomization of the means, with {measured.redraws:,} redraws. "
        f"Their corrected p-values allow for all {family:,} pairs. "
        "The win probability is that of the first beating the second in a duel, averaged over who starts. The tally "
        "difference is the paper's sum of absolute differences, beside what noise alone would give."
    )
    layouts = "The layouts columns have the person as the unit, and so are about the people who drew them."
    lead = ["a", "verdict", "b", "mean_difference", "95% interval", "about"]
    shown = shown.select(*lead, pl.exclude(*lead, "low", "high", *VERDICT_COLUMNS, *ADJUSTED_COLUMNS))
    return Section("Tests", [text, *([layouts] if measured.layouts else []), Table("tests", shown, lead=len(lead))])


def _about(measured: Measurements, test: PairTest) -> str:
    """What a row's interval and tests count, or the one thing that they hold for."""
    cells = test.pair.a, test.pair.b
    if study := next(filter(None, map(adversaries.single_study, cells)), None):
        return f"one {study}"
    if test.by_layout:
        return "these layouts"
    in_units = [cell for cell in cells if not cell.units.are_games] or cells
    return counted(min(measured.histograms[cell].units for cell in in_units), in_units[0].units.name)


def _cells(measured: Measurements, summary: pl.DataFrame) -> Section:
    grid, lead = measured.grid, ["mean", "se", "median", "max", "games"]
    sides = (
        pl.Series(side.__name__, [side(grid, cell) for cell in grid.jobs]) for side in (names.shooter, names.opponent)
    )
    hidden = ("cell", "id", "code", "strategy", "placement", "adjusted_mean", "adjusted_se", *lead)
    is_adjusted = any(each.is_adjusted for each in measured.results.values())
    as_played = [pl.col("mean").alias("mean as played")] if is_adjusted else []
    shown = summary.select(*sides, *reported_means(), *lead[2:], *as_played, pl.exclude(hidden))
    table = Table("cells", shown, lead=2 + len(lead))
    return Section("Every cell", [table, luck_report.METHOD] if is_adjusted else [table])
