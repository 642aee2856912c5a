"""`reproduce` as a user runs it."""

import polars as pl
import pytest

from pipeline.cli.commands import execute
from pipeline.studies.paper import published
from pipeline.studies.paper.verdicts import Verdict
from tests.support import QUICK

TABLES = ("table1", "table2", "table5", "table6", "ks", "randomization", "adversary", "sensitivity", "precision")
FIGURES = ("patterns", "histograms", "differences", "ecdfs", "curves", "optimum", "openings", "hardest", "precision")


def test_the_default_sizes_are_the_papers_and_games_scales_them(design_of):
    full, small = design_of(), design_of("games=2000")
    assert {full.games[cell] for cell in (full.default, *full.patterns.values(), *full.weighted.values())} == {10**6}
    assert {full.games[cell] for cells in full.scouted_once.values() for cell in cells} == {200_000}
    assert full.scoutings == 100
    assert sum(full.games.values()) < 100_000_000
    assert max(small.games.values()) == 2000
    assert small.hardest[23].placement.options["effort"] == full.hardest[23].placement.options["effort"] / 500
    assert full.is_full_size and not small.is_full_size


def test_another_seed_shares_no_cell(design_of):
    assert not design_of("games=200").games.keys() & design_of("games=200", "seed=1").games.keys()


@pytest.mark.parametrize(
    ("argument", "cause"), [("games=5", "at least games=30"), ("seed=1,2", "one value"), ("exponent=5", "no use for")]
)
def test_bad_input_is_refused(command, argument, cause):
    done = command("reproduce", argument, *QUICK)
    assert done.status == 2
    assert cause in done.err


@pytest.mark.slow
def test_a_small_run_writes_everything_and_claims_little(command, folder):
    done = command("reproduce", "games=200", "out=paper", *QUICK)
    assert done.status == 0, done.err
    assert "partly our doing" in done.out

    out = folder / "paper"
    claims = pl.read_csv(out / "claims.csv", infer_schema=False)
    assert claims.columns == ["claim", "paper", "measured", "verdict", "rule", "source"]
    assert dict(claims["source"].value_counts().iter_rows()) == {"the paper": 53, "the rules summary": 6}
    assert "claims of the rules summary, our games" in done.out
    said = done.out + (out / "report.html").read_text()
    assert ("too few to tell whether" in said, "unexplained" in said, "the paper says" in said) == (True, False, False)
    assert claims.null_count().sum_horizontal().item() == 0
    assert claims["claim"].is_unique().all()
    assert set(claims["verdict"]) <= set(Verdict)
    verdicts = dict(claims.select("claim", "verdict").iter_rows())
    for fine in ("Table 6: the nine means", "KS tells 23 from 25", "Exponent 100 is", "Double Spiral beats Spiral"):
        assert {verdicts[claim] for claim in verdicts if claim.startswith(fine)} == {Verdict.UNTOLD}
    assert verdicts["23 is the optimal strategy: it is hard to strategize against"] == Verdict.FAILS

    summary, histograms, comparisons = (
        pl.read_csv(out / f"{name}.csv", infer_schema_length=None) for name in ("summary", "histograms", "comparisons")
    )
    assert summary["cell"].is_unique().all()
    assert histograms["games"].sum() == summary["games"].sum()
    assert {*comparisons["a"], *comparisons["b"]} <= set(summary["cell"])
    assert pl.read_csv(out / "optimum.csv")["placement"].to_list() == ["random", "avoid"]
    assert all(pl.read_csv(out / f"{name}.csv").height for name in TABLES)
    assert {path.stem for path in (out / "figures").iterdir()} == set(FIGURES)
    assert (out / "report.html").read_text().count("<img") == len(FIGURES)


@pytest.mark.slow
def test_a_preview_plays_nothing(command, folder):
    done = command("reproduce", "preview=true", "games=200", *QUICK)
    assert "still to play" in done.out
    assert not list(folder.rglob("*.parquet"))


@pytest.mark.slow
def test_table_6_comes_out_again(folder):
    # The furthest mean is about 0.29 away, so this size leaves over three standard errors of room.
    exponents = ",".join(map(str, published.TABLE_6))
    results = execute("sweep", [f"exponent={exponents}", "placement=random", "games=300000", "compare=none", *QUICK])
    means = dict(results.summary.select("exponent", "mean").iter_rows())
    assert means == pytest.approx({exponent: row.mean for exponent, row in published.TABLE_6.items()}, abs=0.35)
