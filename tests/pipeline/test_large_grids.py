"""Reports of thousands of cells: what they hold in memory, and what long stages say."""

import pkgutil
import re
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest

from analysis.histogram import Histogram
from analysis.results import Result
from pipeline.config.request import read_request
from pipeline.output.drawing import Drawings
from pipeline.output.folder import csv_content
from pipeline.output.page import page
from pipeline.output.records.sameness import compare_tables
from pipeline.output.records.writing import results_id
from pipeline.output.report import Opening, Report, TrackedRun
from pipeline.output.tables import histogram_table
from pipeline.studies.duels import round_robin
from pipeline.studies.sweep import adversary_report
from pipeline.studies.sweep.measure import Measurements
from pipeline.support import activity
from pipeline.support.spelling import digest
from tests.support import QUICK, peak_bytes


@pytest.fixture
def statuses(monkeypatch):
    """Given functions by name, gathers what the command would say if it fell silent as each was called."""
    heard = []

    def spying_on(function):
        def spy(*arguments, **keywords):
            heard.append(activity._statuses[-1]() if activity._statuses else None)
            return function(*arguments, **keywords)

        return spy

    def listen(*names):
        for name in names:
            monkeypatch.setattr(name, spying_on(pkgutil.resolve_name(name)))
        return heard

    return listen


@pytest.mark.usefixtures("no_figures")
def test_each_stage_of_a_sweep_says_what_it_is_doing(command, statuses):
    heard = statuses(
        "pipeline.studies.sweep.comparing.Comparing.compare",
        "pipeline.studies.sweep.fitting.fit_optimum",
        "pipeline.studies.sweep.runs.child_runs",
        "pipeline.output.publish.with_record",
    )
    assert command("sweep", "exponent=1..3", "placement=random", "games=40", "compare=all", *QUICK).status == 0
    assert heard == [
        *(f"Testing pairs of cells: {done} of 3." for done in range(3)),
        "Fitting curves: 0 of 1.",
        "Making the tables and the findings.",
        "Writing the tables, the report and the record.",
    ]


def test_a_long_table_is_written_and_named_without_copies():
    histograms = {f'={cell} é"': Histogram(np.arange(100) % 3) for cell in range(3_000)}

    def written():
        content = csv_content(histogram_table(histograms))
        return content, results_id("é", [content, b"", b"a\n"])

    (content, key), peak = peak_bytes(written)
    assert key == digest(["é", [content.decode(), "", "a\n"]], 24)
    expected = [(f"'{label}", shots, shots % 3) for label in histograms for shots in range(100) if shots % 3]
    assert pl.read_csv(content).rows() == expected
    assert peak < 20e6


def test_a_results_id_may_split_a_character():
    text = "a" + "é" * 600_000
    assert results_id("", [text.encode()]) == digest(["", [text]], 24)


def test_long_tables_are_compared_a_row_at_a_time():
    rows = b"cell,games\n" + b"exponent=23,17\n" * 10_000
    found, peak = peak_bytes(compare_tables, rows + b"last,1\n", rows + b"last,2\n")
    assert found.remark.startswith("games differs in 1 of 10,001 rows; first in row 10,001,")
    assert peak < 3 * len(rows)


def test_a_page_folds_away_all_but_the_first_findings():
    findings = [f"Finding {number}." for number in range(10_000)]
    text = page(Report("Title", Opening("", [], findings), {}, [], TrackedRun(""), []), {}, Drawings(), "", "")
    shown, folded = (re.findall("<li>(.*)</li>", part) for part in text.split("<details>"))
    assert (shown, folded) == (findings[:12], findings[12:])


@pytest.mark.usefixtures("folder")
def test_the_frontier_of_a_long_curve_draws_some_of_it():
    grid = read_request("sweep", ["exponent=1..300", "placement=uniform,hardest"]).cells()
    measured = Measurements(grid, {}, dict.fromkeys(grid.jobs, Result.as_played(Histogram.of([40]))), {}, {}, [], [], 1)
    (picture,) = adversary_report.frontier_section(measured).content
    dots = list(picture.figure.args[0])
    assert (len(dots), dots[0], dots[-1]) == (200, "weighted (exponent 1)", "weighted (exponent 300)")
    assert "only 200 of the 300" in picture.caption


def pairing(a, b, table, share):
    return SimpleNamespace(a=a, b=b, table=table, a_wins=SimpleNamespace(mean=share))


def test_a_round_robin_of_many_seeds():
    met = [pairing("x", "y", f"seed={seed}", seed / 8192) for seed in range(8192)]
    tables, drawn = round_robin.matrix(met + [pairing("y", "x", each.table, 1 - each.a_wins.mean) for each in met])
    assert tables["round_robin"].rows()[4096:4098] == [("seed=2048", "x", None, 0.25), ("seed=2048", "y", 0.75, None)]
    assert (tables["round_robin"].height, len(drawn)) == (2 * 8192, 0)


def test_a_round_robin_of_too_many_players_is_left_out_with_a_warning(capsys):
    assert round_robin.matrix([pairing(str(player), "y", "", 0.5) for player in range(10_000)]) == ({}, [])
    assert "the limit is 5,000,000. duel.csv has every pairing" in capsys.readouterr().err
