"""Every kind of report, in a real browser: on a phone, on a desk and in print."""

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
from pipeline.output.report import Report, Section, Table, TrackedRun
from tests.support import QUICK

pytestmark = pytest.mark.slow

_FEW = "placement.scout_games=20 games=2000"
_SMALL = "rules.rows=3 rules.columns=3 rules.fleet=[2]"
KINDS = {
    "curves": f"sweep exponent=1,5,10,20,30,50,100 {_FEW}",
    "ranking": f"sweep strategy=weighted,density,checkerboard,random rules.feedback=named,sunk {_FEW}",
    "tuning": f"sweep exponent=1,10,100 placement=avoid placement.bans=0,10,20 {_FEW}",
    "narrow": "sweep exponent=1,10,20,50,100 placement=random narrow.rounds=1 narrow.scoutings=4 games=500",
    "explain": "explain strategy=density,weighted placement=random games=2000",
    "duel": "duel a=density b=weighted salvo=true games=500",
    "robin": "duel a=weighted,density,checkerboard b=weighted,density,checkerboard games=500",
    "exploit": "exploit strategy=density,weighted effort=0.002 games=200",
    "solve": f"solve {_SMALL} strategy=density,random games=500 minimax=true effort=0.02",
    "advise": "advise position=game.csv grade=true strategy=density",
    "regress": "regress experiment=small regress.baseline=baseline.json seed=2",
    "reproduce": "reproduce games=30",
    "rerun": "rerun from=duel",
}
_PRINT_WIDTH = 700  # A4 or letter, less the margins.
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
    """Their folder; and for each image, its smallest text and how far anything juts out, as shares of its width."""
    folder, drawn = tmp_path_factory.mktemp("reports"), {}

    def measured(figure, kind):
        image, (width, height) = render(figure, kind), figure.get_size_inches()
        box = figure.get_tightbbox()
        least = min(text.get_fontsize() for text in figure.findobj(Text) if text.get_visible() and text.get_text())
        drawn[image] = least / 72 / width, max(-box.x0, -box.y0, box.x1 - width, box.y1 - height) / width
        return image

    (folder / "conf/experiment").mkdir(parents=True)
    (folder / "conf/experiment/small.yaml").write_text("command: regress\noverrides: ['exponent=1,5', games=500]")
    (folder / "game.csv").write_text("E5 miss\nF6 hit Carrier\nF7 hit Carrier\nA1 miss")
    with chdir(folder), pytest.MonkeyPatch.context() as patch:
        patch.setattr("pipeline.output.drawing.render", measured)
        patch.setattr("pipeline.studies.nightly.night.SLOWEST_ALLOWED", 0)
        assert (
            main([*KINDS["regress"].replace("seed=2", "seed=1").split(), "regress.update=true", "cluster=inline"]) == 0
        )
        for kind, line in KINDS.items():
            quick = ["tracking.enabled=false"] if kind == "advise" else QUICK  # It plays no games, so takes no cluster.
            assert main([*line.split(), f"out={kind}", *quick]) == 0
    return folder, drawn


def _opened(browser, reports, kind, width):
    page = browser.new_page(viewport={"width": width, "height": 844}, offline=True)
    page.faults, page.requests_made = [], []
    page.on("pageerror", lambda error: page.faults.append(error))
    page.on("request", lambda request: page.requests_made.append(urlsplit(request.url).scheme))
    page.goto((reports[0] / kind / "report.html").as_uri())
    return page


@pytest.mark.parametrize("width", [390, 1400, _PRINT_WIDTH])
@pytest.mark.parametrize("kind", KINDS)
def test_the_finding_and_its_figure_can_be_read_and_nothing_is_cut_off(browser, reports, kind, width):
    page = _opened(browser, reports, kind, width)
    if width == _PRINT_WIDTH:
        page.emulate_media(media="print")
        assert page.evaluate(_HIDDEN) == 0
    else:
        expect(page.locator(".findings li").first).to_be_in_viewport()
        assert page.evaluate(_CUT_OFF) == []
        page.evaluate(
            "document.querySelectorAll('.tools input[type=checkbox], .tools button').forEach(each => each.click())"
        )
        assert page.evaluate(_HIDDEN) == 0
    assert page.evaluate(_CUT_OFF) == []
    images = page.evaluate("[...document.images].map(image => [image.currentSrc, image.width, image.alt])")
    assert images
    for source, shown, caption in images:
        least, jutting = reports[1][b64decode(source.partition(",")[2])]
        assert (least * shown >= _LEAST_TEXT, jutting * shown < 1) == (True, True), (
            caption,
            least * shown,
            jutting * shown,
        )
    assert page.locator(".fault").count() == 0
    assert (page.faults, [each for each in page.requests_made if each != "data"]) == ([], ["file"])
    page.close()


def test_a_table_sorts_and_filters_and_leads_with_the_verdict(browser, reports):
    page = _opened(browser, reports, "ranking", 1400)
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
    assert {"checkerboard" in each and "sunk" in each for each in column("first")} == {True}
    assert "=" not in "".join(column("first"))


@pytest.fixture(scope="module")
def long_table(tmp_path_factory):
    """Its rows and its page. The extremes, the markup and the only remark all come after the first 400 rows."""
    numbers = np.random.default_rng(0).normal(0, 1, 3000).round(3)
    numbers[[1500, 2900]] = 1234.5, -np.inf
    names = [f"pair {number}" for number in range(2999)] + ["</script><b>last"]
    rows = pl.DataFrame({"pair": names, "gain": numbers, "remark": [None] * 2999 + ["rare"]})
    report = Report("Long", [], {}, [Section("Tests", [Table("tests", rows)])], TrackedRun("Long"), [])
    path = tmp_path_factory.mktemp("long") / "report.html"
    path.write_text(html_of(report, {}, draw([], ()), "", ""))
    return rows, path.as_uri()


def test_sorting_and_filtering_see_every_row_of_a_long_table(browser, long_table):
    (rows, address), page = long_table, browser.new_page(offline=True)
    page.goto(address)

    def column(name):
        return page.locator(f"[data-name={name}]:visible").all_inner_texts()

    for descending in (False, True):
        page.get_by_role("button", name="gain").click()
        ranked = rows.sort("gain", descending=descending, maintain_order=True)["pair"].to_list()
        assert column("pair") == ranked[:15]
    page.get_by_role("button", name="Show 400 more of the 3,000 rows").click()
    assert column("pair") == ranked[:415]
    page.emulate_media(media="print")
    expect(page.get_by_text("These are the first 415 of 3,000 rows.")).to_be_visible()
    page.emulate_media(media="screen")
    page.get_by_label("Filter the rows").fill("rare")
    assert (column("pair"), column("remark")) == (["</script><b>last"], ["rare"])
    expect(page.get_by_role("status")).to_have_text("1 of 3,000 rows match.")


def test_without_javascript_a_long_table_says_what_it_leaves_out(browser, long_table):
    page = browser.new_page(offline=True, java_script_enabled=False)
    page.goto(long_table[1])
    assert page.locator("tbody:visible").count() == 400
    expect(page.get_by_text("for the other 2,600")).to_be_visible()


def test_failing_claims_come_first_and_each_claim_leads_to_its_evidence(browser, reports):
    page = _opened(browser, reports, "reproduce", 1400)
    assert page.locator("h2").first.inner_text() == "The claims that fail"
    assert set(page.locator(".table").first.locator("[data-name=verdict]").all_inner_texts()) == {"fails"}
    links = page.evaluate(
        "[...document.querySelectorAll('[data-name=evidence]')]"
        ".map(each => [each.textContent, document.querySelector(each.firstChild.hash).textContent])"
    )
    assert (len(links) > 50, all(text == target for text, target in links)) == (True, True)
    verdicts = page.locator("tbody", has_text="Default's mean").locator("[data-name=verdict]").all_text_contents()
    assert (len(verdicts), len(set(verdicts))) == (2, 1)
    assert page.get_by_text("rerun from=FOLDER").bounding_box()["y"] < 1500
