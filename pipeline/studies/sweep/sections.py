"""The sections of a sweep's report."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
import polars as pl

from analysis import figures
from analysis.comparison import format_p
from analysis.rounding import rounded_verdict
from analysis.tails import P_FLOOR
from pipeline.output.report import Method, Picture, Section, Table
from pipeline.output.tables import reported_means
from pipeline.output.wording import ON_SMALL_P, RULE_AT_ANY_TIME, VERDICT_RULE, verdict_label
from pipeline.run import adversaries
from pipeline.studies.sweep import luck_report, names, ranking
from pipeline.studies.sweep.adversary_report import decisions_section, frontier_section
from pipeline.studies.sweep.curve_report import curve_section
from pipeline.studies.sweep.family import grouped
from pipeline.studies.sweep.judging import Judge
from pipeline.studies.sweep.measure import Measurements, PairTest
from pipeline.studies.sweep.opening import is_all_curves
from pipeline.studies.sweep.plotting import Plotted, chosen_series
from pipeline.studies.sweep.tables import ADJUSTED_COLUMNS, VERDICT_COLUMNS
from pipeline.support.messages import counted

_ON_ANY_TWO = (
    "A pair that is among the tests below has that test's verdict. Any other is judged from its two means and their "
    "errors, and its interval is widened to allow for every pair that you might pick: all those against the same "
    "opponent or, if the two have different opponents, all those in the sweep. So you can try as many as you like."
)


def sections(
    measured: Measurements,
    tables: Mapping[str, pl.DataFrame],
    judge: Judge,
    ranked: Sequence[ranking.Ranking],
    plot: Plotted,
    on_habits: Sequence[Section],
) -> list[Section]:
    cells, fits = measured.grid.jobs, [fit for fit in measured.fits if len(fit.cells) > 1]
    has_only_curves = is_all_curves(measured)
    on_curves = [curve_section(each, plot) for each in grouped(fits, lambda fit: fit.key)]
    on_ranks = [ranking.section(measured, ranked, is_drawn=not has_only_curves)] if len(cells) > 1 else []
    found = [
        frontier_section(measured),
        *(on_curves if has_only_curves else on_ranks),
        _any_two(judge, ranked) if len(cells) > 1 else None,
        *(on_ranks if has_only_curves else on_curves),
        _distributions(measured, plot),
        *(decisions_section(measured, setting) for setting in ("banned", "layout")),
        *on_habits,
        _layouts(measured, tables["layouts"]) if "layouts" in tables else None,
        _tests(measured, tables["comparisons"]) if measured.tests else None,
        _cells(measured, tables["summary"]),
    ]
    return [section for section in found if section and section.content]


def _any_two(judge: Judge, ranked: Sequence[ranking.Ranking]) -> Section:
    first, second, *_ = (place.cell for places in sorted(ranked, key=len, reverse=True) for place in places)
    return Section("Compare any two", [judge.picker(first, second), Method(_ON_ANY_TWO)])


def _distributions(measured: Measurements, plot: Plotted) -> Section:
    cells, more = chosen_series(measured.grid, measured.results, plot)
    series = {label: measured.histograms[cell] for label, cell in cells.items()}
    pictures = [
        Picture(
            "histograms",
            partial(figures.histogram_figure, series),
            f"How often a game takes each number of shots.{more}",
        ),
        Picture(
            "ecdfs",
            partial(figures.ecdf_figure, series),
            f"The share of games that are over after each number of shots.{more}",
        ),
    ]
    return Section("How long games take", pictures)


def _layouts(measured: Measurements, table: pl.DataFrame) -> Section:
    called = {measured.grid.label(cell): names.full(measured.grid, cell) for cell in measured.layouts}
    shown = table.select(
        "layout", pl.col("cell").replace_strict(called).alias("strategy"), "mean", "se", "games", "ships"
    )
    text = (
        "The hardest layouts come first. Some are there by luck, so the means at the top and the foot are too extreme."
    )
    return Section("Your layouts", [text, Table("layouts", shown)])


def _tests(measured: Measurements, table: pl.DataFrame) -> Section:
    family, least = len(measured.tests), 1 / (measured.redraws + 1)
    ks_floors = np.array([test.comparison.ks_floor for test in measured.tests])
    floors = {"ks_p": ks_floors, "randomization_p": np.full(family, least)}
    floors |= {"layouts_p": np.full(family, P_FLOOR)} if measured.layouts else {}
    floors |= {f"{column}_holm": each * family for column, each in floors.items()}
    tests, grid = measured.tests, measured.grid
    differences = [rounded_verdict(test.verdict, is_signed=True) for test in tests]
    shown = table.drop("a", "b", "kind", "redraws", "first_mover_wins").with_columns(
        pl.Series("cell", [names.full(grid, test.pair.a) for test in tests]),
        pl.Series("compared with", [names.full(grid, test.pair.b) for test in tests]),
        pl.Series("verdict", [verdict_label(test.verdict, measured.margin) for test in tests]),
        pl.Series("mean_difference", [each.value for each in differences]),
        pl.Series("95% interval", [each.interval for each in differences]),
        pl.Series("rests on", [_about(measured, test) for test in tests]),
        *(pl.Series(name, list(map(format_p, table[name].fill_null(np.nan), each))) for name, each in floors.items()),
        pl.col("tally_difference", "tally_noise").round().cast(pl.Int64),
    )
    form = "paired, since the cells share their boards" if measured.grid.jobs[0].paired else "for independent samples"
    rule = RULE_AT_ANY_TIME if measured.margin else VERDICT_RULE
    method = (
        f"The intervals come from Student's t. {rule} The other columns have two further tests, {form}. They are of "
        f"the games as they were played, and randomization makes {measured.redraws:,} redraws. Their corrected "
        f"p-values allow for all {counted(family, 'pair')}. The win probability is the chance that the cell would "
        "win a duel, averaged over who starts. The tally difference is the paper's measure of how far two histograms "
        "differ, and the tally noise is what luck alone would give."
    )
    if measured.layouts:
        method += " The layouts columns count people, and so are about the people who drew the layouts."
    text = f"A difference is the cell's mean shots less those of the cell that it is compared with. {ON_SMALL_P}"
    lead = ["cell", "compared with", "verdict", "mean_difference", "95% interval", "rests on"]
    shown = shown.select(*lead, pl.exclude(*lead, "low", "high", *VERDICT_COLUMNS, *ADJUSTED_COLUMNS))
    return Section("Tests", [text, Table("tests", shown, lead=len(lead)), Method(method)])


def _about(measured: Measurements, test: PairTest) -> str:
    """Says what a row's interval and tests count, or the one thing that they hold for."""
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
    return Section("Every cell", [table, Method(luck_report.METHOD)] if is_adjusted else [table])
