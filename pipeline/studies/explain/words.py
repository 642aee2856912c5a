"""Says which strategy takes fewer shots, and where it saves them."""

from collections.abc import Mapping

from analysis.estimates import Mean
from analysis.rounding import rounded_mean
from pipeline.cells import Cell
from pipeline.config.grid import Grid
from pipeline.output.report import Opening
from pipeline.output.wording import ABOUT_SHOTS, comparison, shots
from pipeline.studies.explain.parts import Parts, stretch_name
from pipeline.studies.explain.sections import shots_table
from pipeline.studies.explain.tables import Difference, Differences
from pipeline.studies.sweep import names, scope
from pipeline.studies.sweep.family import Pair

_MOST_SAID = 4


def opening(grid: Grid[Cell], parts: Mapping[Cell, Parts], savings: Differences) -> Opening:
    """`savings` is what `tables.as_savings` gives."""
    best = min(parts, key=lambda cell: parts[cell].measures["mean"].mean().mean)
    said = list(savings.items())[:_MOST_SAID]
    answer, reasons = [_spending(grid, parts[best])], []
    if said:
        reasons = [*_largest_part(grid, parts, *said[0]), *(_saving(grid, *each) for each in said[1:]), *answer]
        answer = [_saving(grid, *said[0])]
    if len(savings) > _MOST_SAID:
        reasons.append(f"The tables have all {len(savings):,} comparisons.")
    reasons.append(scope.size({cell: each.games for cell, each in parts.items()}))
    table = shots_table(grid, parts)[:, :4] if len(parts) > 1 else None
    return Opening(ABOUT_SHOTS, answer, reasons, scope.single_studies(parts), table)


def _spending(grid: Grid[Cell], own: Parts) -> str:
    means = {name: each.mean() for name, each in own.measures.items()}
    hunting, finishing = (rounded_mean(means[name]).value for name in ("hunting_misses", "finishing_misses"))
    return (
        f"Against {scope.against(grid, own.cell)}, {names.shooter(grid, own.cell)} takes {shots(means['mean'])}. Of "
        f"those, {sum(own.cell.rules.fleet)} are hits, {hunting} are misses while hunting for a ship, and {finishing} "
        "are misses while finishing one off."
    )


def _saving(grid: Grid[Cell], pair: Pair, saved: Difference) -> str:
    loser, winner = pair.a, pair.b
    if pair.kind == "baseline":
        start = f"Against {scope.against(grid, winner)}, "
        called = [names.shooter(grid, cell) for cell in (loser, winner)]
    else:
        start = ""
        called = [f"{names.shooter(grid, cell)} against {scope.against(grid, cell)}" for cell in (loser, winner)]
    sentence = f"{start}{comparison(called[0], called[1], saved.verdict)}."
    if not saved.verdict.sign:
        return sentence
    hunting, finishing = (_fewer(saved.parts[name]) for name in ("hunting_misses", "finishing_misses"))
    return (
        f"{sentence} In these games it had {hunting} misses while hunting for ships, and {finishing} while "
        "finishing them off."
    )


def _fewer(saved: Mean) -> str:
    return f"{rounded_mean(saved).value.removeprefix('-')} {'fewer' if saved.mean >= 0 else 'more'}"


def _largest_part(grid: Grid[Cell], parts: Mapping[Cell, Parts], pair: Pair, saved: Difference) -> list[str]:
    if "stretch_2" not in saved.parts or not saved.verdict.sign:
        return []
    number = max(range(1, parts[pair.a].ships + 1), key=lambda each: saved.parts[f"stretch_{each}"].mean)
    found = rounded_mean(saved.parts[f"stretch_{number}"])
    return [
        f"The stage of the game in which {names.full(grid, pair.b)} gained most was that {stretch_name(number)}. There "
        f"it saves {found.value} shots{found.in_brackets}."
    ]
