"""What a report says of how its means were measured."""

from collections.abc import Mapping
from statistics import median

from analysis.histogram import Histogram
from analysis.results import Result
from pipeline.cells import Cell
from pipeline.support.messages import counted

METHOD = (
    "An adjusted mean has the luck taken out. The chance that each shot had of hitting each ship can be worked out, so "
    "a game's good and bad luck can be measured and subtracted. That leaves the true mean as it is, whoever the "
    "shooter is, and makes its error smaller. The findings, rankings, curves and verdicts use it. The histograms, and "
    "the Kolmogorov-Smirnov and randomization tests, are of the games as they were played."
)


def findings(histograms: Mapping[Cell, Histogram], results: Mapping[Cell, Result]) -> list[str]:
    """Returns one sentence for the adjusted means, and one for each reason why some are not."""
    plain: dict[str, list[Cell]] = {}
    for cell in (cell for cell in results if results[cell].why_plain):
        plain.setdefault(results[cell].why_plain, []).append(cell)
    lines = [f"{_subject(cells, results)} not adjusted for luck, because {why}." for why, cells in plain.items()]
    if adjusted := [cell for cell in results if results[cell].is_adjusted]:
        gain = median((histograms[cell].se / results[cell].se) ** 2 if results[cell].se else 1 for cell in adjusted)
        times = f"{float(f'{gain:.2g}'):,.0f} times as many games"
        worth = f", which gives about the precision of {times}" if gain >= 2 else ""
        lines.insert(0, f"{_subject(adjusted, results)} adjusted for luck{worth}.")
    return lines


def _subject(cells: list[Cell], everyone: Mapping[Cell, Result]) -> str:
    means, verb = ("mean", "is") if len(cells) == 1 else ("means", "are")
    placements = dict.fromkeys(cell.placement.name for cell in cells)
    if len(cells) == len(everyone):
        return f"The {means} {verb}"
    if len(cells) == sum(cell.placement.name in placements for cell in everyone):
        return f"The {means} against {' and '.join(placements)} {verb}"
    return f"The {means} of {counted(len(cells), 'cell')} {verb}"
