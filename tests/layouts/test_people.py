"""What is said of the people who drew some layouts counts each person once, and no layout that is nobody's."""

import random

import numpy as np
import polars as pl
import pytest
from scipy import stats

import pipeline
from tests.layouts.files import name_of, random_layout, ships_of, write
from tests.support import QUICK

pytestmark = pytest.mark.usefixtures("folder", "no_figures")

KEYS = ("placement=file", "placement.path=people.csv")


def fleets(count):
    rng = random.Random(0)
    return [random_layout(rng) for _ in range(count)]


def table(layouts, owners=None):
    lines = ["layout,ship,start,end" + (",Owner" if owners else "")]
    for number, layout in enumerate(layouts):
        for ship, squares in enumerate(ships_of(layout), 1):
            owner = f",{owners[number]}" if owners else ""
            lines.append(f"L{number:02},{ship},{name_of(squares[0])},{name_of(squares[-1])}{owner}")
    return "\n".join(lines)


def about_people(results):
    return [each.partition("who drew the layouts, ")[2] for each in results.findings if "who drew the layouts" in each]


@pytest.mark.parametrize(
    ("layouts", "owners", "people"),
    [(fleets(1) * 12, None, 1), (fleets(12), ["Ada", "ADA "] * 6, 1), (fleets(12), [""] * 12, 0)],
    ids=["copies", "one person", "nobody"],
)
def test_twelve_layouts_are_not_twelve_people(layouts, owners, people):
    write({"people.csv": table(layouts, owners)})
    results = pipeline.sweep("strategy=random,density", *KEYS, "games=300", *QUICK)
    duel = pipeline.duel("a=random", "b=density", *(f"b.{key}" for key in KEYS), "games=300", *QUICK)
    said = [*about_people(results), *about_people(duel)]
    assert len(said) == 2
    assert all(each.startswith("nothing can be said") and f"count as {people}." in each for each in said)
    assert results.tables["layouts"].height == 24
    assert results.tables["habits"]["low"].is_null().all()
    assert results.comparisons["layouts_low"].fill_nan(None).is_null().all()


def test_the_person_is_the_unit():
    layouts, owners = fleets(20), [*"ABCDEFGHIJ", *"AAAAAA", "B", "", "", ""]
    write({"people.csv": table(layouts, owners)})
    results = pipeline.sweep("strategy=random,density", *KEYS, "games=2000", *QUICK)
    rows = results.tables["layouts"].with_columns(
        owner=pl.col("layout").replace({f"L{number:02}": owner for number, owner in enumerate(owners)})
    )
    mean = (pl.col("mean") * pl.col("games")).sum() / pl.col("games").sum()
    means = rows.filter(pl.col("owner") != "").group_by("cell", "owner").agg(mean).sort("cell", "owner")["mean"]
    density, blind = means[:10], means[10:]
    test = results.comparisons.row(0, named=True)
    assert (test["layouts_low"], test["layouts_high"]) == pytest.approx(
        tuple(stats.ttest_rel(density, blind).confidence_interval())
    )
    low, high = stats.ttest_1samp(density, 0).confidence_interval()
    assert f"{low:.0f} to {high:.0f}" in about_people(results)[0]

    on_border = [np.isin(np.concatenate(ships_of(each)), (0, 9)).any(axis=1).mean() for each in layouts[:10]]
    border = results.tables["habits"].row(by_predicate=pl.col("measure") == "border", named=True)
    assert (border["low"], border["high"]) == pytest.approx(
        tuple(stats.ttest_1samp(on_border, 0).confidence_interval())
    )
    assert "In 10 of the 20 layouts of file, one for each person" in str(results)


def test_a_layout_with_two_owners_is_a_fault():
    write({"people.csv": table(fleets(1), ["Ada"]).replace("Ada", "Bo", 1)})
    with pytest.raises(pipeline.BadInput, match="'Ada: L00' has no Carrier"):
        pipeline.sweep(*KEYS, *QUICK)
