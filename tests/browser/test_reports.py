"""Every kind of report, in a real browser: on a phone, on a small laptop and in print."""

import itertools
import re
from base64 import b64decode
from contextlib import chdir
from urllib.parse import urlsplit

import numpy as np
import polars as pl
import pytest
from matplotlib.text import Text
from playwright.sync_api import expect

from analysis.figures import render
from pipeline.cli import main
from pipeline.output.drawing import draw
from pipeline.output.page import page as html_of
from pipeline.output.report import Opening, Report, Section, Table, TrackedRun
from tests.analysis.lettering import faults
from tests.support import QUICK

pytestmark = pytest.mark.slow

_FEW = "placement.scout_games=20 games=2000"
_SMALL = "rules.rows=3 rules.columns=3 rules.fleet=[2]"
KINDS = {
    "curves": f"sweep exponent=1,5,10,20,30,50,100 {_FEW}",
    "ranking": f"sweep strategy=weighted,density,checkerboard,random rules.feedback=named,sunk {_FEW}",
    "rules": "sweep exponent=1,5,20,inf rules.rows=6,8,10 rules.feedback=named,sunk placement=random,edges games=200",
    "series": "sweep strategy=density,weighted placement=watcher,apart series=4 games=200",
    "one": "sweep placement=random games=200",
    "tuning": f"sweep exponent=1,10,100 placement=avoid placement.bans=0,10,20 {_FEW}",
    "narrow": "sweep exponent=1,10,20,50,100 placement=random narrow.rounds=1 narrow.scoutings=4 games=500",
    "explain": "explain strategy=density,weighted placement=random games=2000",
    "duel": "duel a=density b=weighted salvo=true games=500",
    "robin": "duel a=weighted,density b=weighted,density a.exponent=23 b.placement=ring salvo=false,true games=200",
    "exploit": "exploit strategy=density,weighted effort=0.002 games=200",
    "solve": f"solve {_SMALL} strategy=density,random games=500 minimax=true effort=0.02",
    "advise": "advise position=game.csv grade=true strategy=density",
    "grades": "advise position=games.csv strategy=density",
    "regress": "regress experiment=small regress.baseline=baseline.json seed=2",
    "reproduce": "reproduce games=30",
    "rerun": "rerun from=duel",
}
_SCREENS = {
    "phone": {"viewport": {"width": 390, "height": 664}, "has_touch": True},
    "laptop": {"viewport": {"width": 1366, "height": 650}},
    "paper": {"viewport": {"width": 700, "height": 900}},  # A4 or letter, less the margins.
}
_LEAST_TEXT = 8
# Anything that shows text beyond the page's edge, or that hides some of what it holds.
_CUT_OFF = """[...document.body.querySelectorAll('*')].filter(each => {
    const box = each.getBoundingClientRect(), style = getComputedStyle(each);
    const isClipped = !each.matches('input, select, img') && style.overflow != 'visible';
    return box.width && (box.left < 0 || box.right > innerWidth + 0.5 || isClipped);
}).map(each => each.outerHTML.slice(0, 80))"""
_HIDDEN = (
    "[...document.querySelectorAll('[data-name]')].filter(each => each.textContent && !each.checkVisibility()).length"
)


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    """Their folder; and for each image, its smallest text as a share of its width, and its faults."""
    folder, drawn = tmp_path_factory.mktemp("reports"), {}

    def measured(figure, kind):
        image = render(figure, kind)
        least = min(text.get_fontsize() for text in figure.findobj(Text) if text.get_visible() and text.get_text())
        drawn[image] = least / 72 / figure.get_figwidth(), faults(figure)
        return image

    (folder / "conf/experiment").mkdir(parents=True)
    (folder / "conf/experiment/small.yaml").write_text("command: regress\noverrides: ['exponent=1,5', games=500]")
    (folder / "game.csv").write_text("E5 miss\nF6 hit Carrier\nF7 hit Carrier\nA1 miss")
    (folder / "games.csv").write_text("player,shot,answer\nAda,E5,miss\nAda,F6,miss\nBo,A1,miss\nBo,A2,miss")
    with chdir(folder), pytest.MonkeyPatch.context() as patch:
        patch.setattr("pipeline.output.drawing.render", measured)
        patch.setattr("pipeline.studies.nightly.night.SLOWEST_ALLOWED", 0)
        assert (
            main([*KINDS["regress"].replace("seed=2", "seed=1").split(), "regress.update=true", "cluster=inline"]) == 0
        )
        for kind, line in KINDS.items():
            quick = ["tracking.enabled=false"] if line.startswith("advise") else QUICK  # It takes no cluster.
            assert main([*line.split(), f"out={kind}", *quick]) == 0
    return folder, drawn


def _needs_chromium(browser, what):
    if browser.browser_type.name != "chromium":
        pytest.skip(f"Playwright can {what} only in Chromium.")


def _opened(browser, reports, kind, screen="laptop"):
    page = browser.new_page(**_SCREENS[screen])
    page.faults, page.requests_made = [], []
    page.on("pageerror", lambda error: page.faults.append(error))
    page.on("request", lambda request: page.requests_made.append(urlsplit(request.url).scheme))
    page.goto((reports[0] / kind / "report.html").as_uri())
    return page


@pytest.mark.parametrize("screen", _SCREENS)
@pytest.mark.parametrize("kind", KINDS)
def test_the_answer_and_its_picture_come_first_and_nothing_is_cut_off(browser, reports, kind, screen):
    page = _opened(browser, reports, kind, screen)
    if screen == "paper":
        _needs_chromium(browser, "show a page as it prints")
        page.emulate_media(media="print")
        assert page.evaluate(_HIDDEN) == 0
    else:
        expect(page.locator(".answer")).to_be_in_viewport(ratio=1)
        expect(page.locator(".opening img")).to_be_in_viewport(ratio=0.7 if screen == "laptop" else 0)
        assert page.evaluate(_CUT_OFF) == []
        page.evaluate(
            "document.querySelectorAll('.tools input[type=checkbox], .tools button').forEach(each => each.click())"
        )
        assert page.evaluate(_HIDDEN) == 0
    assert page.evaluate(_CUT_OFF) == []
    images = page.evaluate("[...document.images].map(image => [image.currentSrc, image.width, image.alt])")
    assert images
    for source, shown, caption in images:
        least, found = reports[1][b64decode(source.partition(",")[2])]
        assert (least * shown >= _LEAST_TEXT, found) == (True, []), (caption, least * shown)
    assert page.locator(".fault").count() == 0
    itself = ["file"] if browser.browser_type.name == "chromium" else []  # Firefox reports no request for a file.
    assert (page.faults, [each for each in page.requests_made if each != "data"]) == ([], itself)
    page.close()


def test_a_table_sorts_and_filters_and_leads_with_the_verdict(browser, reports):
    page = _opened(browser, reports, "ranking")
    tests = page.locator(".table", has=page.locator("[data-name=verdict]"))

    def column(name):
        return tests.locator(f"[data-name='{name}']:visible").all_inner_texts()

    assert len(column("95% interval")) == 15
    tests.get_by_role("button", name="Show all 20 rows").click()
    tests.get_by_role("button", name="difference").click()
    assert (numbers := list(map(float, column("difference")))) == sorted(numbers)
    assert (len(numbers), column("KS D")) == (20, [])
    tests.get_by_label("more columns").check()
    tests.get_by_label("Sort by").select_option(label="KS D, falling")
    assert (numbers := list(map(float, column("KS D")))) == sorted(numbers, reverse=True)
    tests.get_by_label("Filter the rows").fill("checkerboard sunk")
    assert {"checkerboard" in each and "sunk" in each for each in column("cell")} == {True}
    assert "=" not in "".join(column("cell"))


def test_the_filter_matches_whole_numbers_in_the_columns_that_are_shown(browser, reports):
    page = _opened(browser, reports, "curves")
    cells = page.locator(".table", has=page.locator("[data-name=median]"))

    def found(query):
        cells.get_by_label("Filter the rows").fill(query)
        return cells.locator("[data-name=shooter]:visible").all_inner_texts()

    assert found("exponent=20") == ["weighted (exponent 20)"] * 2
    assert found("exponent 5") == found("strategy.exponent=5") == ["weighted (exponent 5)"] * 2
    assert found("avo exponent 1") == ["weighted (exponent 1)"]
    assert (len(found("games 2000")), found("exponent 2")) == (14, [])


@pytest.mark.parametrize("screen", ["phone", "laptop"])
def test_any_two_cells_get_the_verdict_that_the_tables_give_them(browser, reports, screen):
    page, folder = _opened(browser, reports, "curves", screen), reports[0] / "curves"
    cells = pl.read_csv(folder / "summary.csv")["cell"].to_list()
    first, second = page.locator(".picker select").all()

    def picked(a, b):
        first.select_option(index=cells.index(a))
        second.select_option(index=cells.index(b))
        return page.locator(".picker output").inner_text()

    for test in pl.read_csv(folder / "comparisons.csv").filter(kind="baseline").to_dicts():
        said, ends = picked(test["a"], test["b"]), sorted(map(abs, (test["holm_low"], test["holm_high"])))
        assert said == picked(test["b"], test["a"])
        assert said.startswith("They differ") == (test["holm_low"] * test["holm_high"] > 0)
        printed = re.search(r"interval ([\d.]+) to ([\d.]+)", said).groups()
        assert list(map(float, printed)) == pytest.approx(ends, abs=0.05)
    ranked = pl.read_csv(folder / "ranking.csv").filter(against="random")
    tied = [pair for pair in itertools.combinations(ranked["cell"], 2) if picked(*pair).startswith("Too close")]
    assert [sum(cell in pair for pair in tied) for cell in ranked["cell"]] == ranked["tied"].to_list()
    assert tied
    assert picked(cells[0], cells[0]) == "Pick two different cells."


def test_a_double_tap_on_a_phone_shows_every_row_and_presses_nothing_else(browser, reports):
    _needs_chromium(browser, "touch the screen")
    page = _opened(browser, reports, "rules", "phone")
    cells = page.locator(".table", has=page.locator("[data-name=median]"))
    button = cells.get_by_role("button", name="Show all 48 rows")
    button.scroll_into_view_if_needed()
    box = button.bounding_box()
    for _ in range(2):
        page.touchscreen.tap(box["x"] + 20, box["y"] + 10)
    assert (cells.locator("tbody:visible").count(), page.locator("details[open]").count()) == (48, 0)


@pytest.fixture(scope="module")
def long_table(tmp_path_factory):
    """Its rows and its page. The extremes, the markup and the only remark all come after the first 400 rows."""
    numbers = np.random.default_rng(0).normal(0, 1, 3000).round(3)
    numbers[[1500, 2900]] = 1234.5, -np.inf
    names = [f"pair {number}" for number in range(2999)] + ["</script><b>last"]
    rows = pl.DataFrame({"pair": names, "gain": numbers, "remark": [None] * 2999 + ["rare"]})
    report = Report("Long", Opening("", []), {}, [Section("Tests", [Table("tests", rows)])], TrackedRun("Long"), [])
    path = tmp_path_factory.mktemp("long") / "report.html"
    path.write_text(html_of(report, {}, draw([], ()), "", ""))
    return rows, path.as_uri()


def test_sorting_and_filtering_see_every_row_of_a_long_table(browser, long_table):
    (rows, address), page = long_table, browser.new_page()
    page.goto(address)

    def column(name):
        return page.locator(f"[data-name={name}]:visible").all_inner_texts()

    for descending in (False, True):
        page.get_by_role("button", name="gain").click()
        ranked = rows.sort("gain", descending=descending, maintain_order=True)["pair"].to_list()
        assert column("pair") == ranked[:15]
    page.get_by_role("button", name="Show 400 more of the 3,000 rows").click()
    assert column("pair") == ranked[:415]
    if browser.browser_type.name == "chromium":
        page.emulate_media(media="print")
        expect(page.get_by_text("These are the first 415 of 3,000 rows.")).to_be_visible()
        page.emulate_media(media="screen")
    page.get_by_label("Filter the rows").fill("rare")
    assert (column("pair"), column("remark")) == (["</script><b>last"], ["rare"])
    expect(page.get_by_role("status")).to_have_text("1 of 3,000 rows match.")


def test_without_javascript_a_long_table_says_what_it_leaves_out(browser, long_table):
    _needs_chromium(browser, "turn JavaScript off")
    page = browser.new_page(java_script_enabled=False)
    page.goto(long_table[1])
    assert page.locator("tbody:visible").count() == 400
    expect(page.get_by_text("for the other 2,600")).to_be_visible()


def test_the_main_claims_come_first_and_each_claim_leads_to_its_evidence(browser, reports):
    page = _opened(browser, reports, "reproduce")
    assert page.locator("h2").all_inner_texts()[1:3] == ["The main claims", "All the claims that fail"]
    failing = page.locator(".table").nth(1).locator("[data-name=verdict]")
    assert set(failing.all_inner_texts()) == {"fails"}
    expect(failing.first).to_have_css("font-weight", "600")
    assert page.locator("thead:visible").count() == page.locator("table").count()  # No table has turned into cards.
    links = page.evaluate(
        "[...document.querySelectorAll('[data-name=evidence]')]"
        ".map(each => [each.textContent, document.querySelector(each.firstChild.hash).textContent])"
    )
    assert (len(links) > 50, all(text == target for text, target in links)) == (True, True)
    verdicts = page.locator("tbody", has_text="Default's mean").locator("[data-name=verdict]").all_text_contents()
    assert (len(verdicts), len(set(verdicts))) == (2, 1)
