"""The report and the MLflow UI, in a real browser."""

import os
import shutil
import signal
import subprocess
from urllib.parse import urlsplit

import polars as pl
import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import PIPELINE, free_port, run_process

pytestmark = pytest.mark.slow

NO_NETWORK = [
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    folder = tmp_path_factory.mktemp("swept")
    finished = run_process(
        "sweep", "exponent=1,5,10,20,30,50,100", "games=20000", "cluster=inline", "out=out", cwd=folder
    )
    assert finished.status == 0, finished.err
    return folder


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")) and not os.environ.get("CI"):
        pytest.skip("needs chromium")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=NO_NETWORK)


@pytest.mark.parametrize("width", [1400, 360])
def test_the_report_fits_the_screen_and_needs_nothing_else(browser, swept, width):
    page = browser.new_page(viewport={"width": width, "height": 800}, offline=True)
    requests = []
    page.on("request", lambda request: requests.append(urlsplit(request.url).scheme))
    page.goto((swept / "out/report.html").as_uri())
    expect(page.get_by_text("the best exponent is")).to_be_in_viewport()
    assert [scheme for scheme in requests if scheme != "data"] == ["file"]
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
    assert len(widths) >= 4
    assert min(widths) > 0


def compare_by_exponent(page):
    """The steps that the docs give."""
    page.get_by_role("gridcell", name="Sweep of exponent").get_by_role("button").first.click()
    expect(page.get_by_role("link", name="exponent=100 placement=avoid")).to_be_visible()
    page.get_by_role("checkbox", name="Select all runs").click()
    page.get_by_test_id("runs-compare-button").click()
    page.get_by_role("tab", name="Scatter Plot").click()
    for axis, key in (("X-axis:", "exponent"), ("Y-axis:", "mean")):
        page.get_by_role("combobox", name=axis).click()
        page.get_by_role("option", name=key, exact=True).last.click()


def test_the_ui_opens_on_the_runs_compares_cells_and_shows_figures(browser, swept):
    ui = psutil.Popen([*PIPELINE, "ui", f"port={free_port()}"], cwd=swept, stdout=subprocess.PIPE, text=True)
    try:
        link = ui.stdout.readline().strip()
        assert link.startswith("http://127.0.0.1:")
        page = browser.new_page(viewport={"width": 1400, "height": 1000})
        page.set_default_timeout(90_000)
        page.goto(link)
        expect(page.get_by_role("link", name="Sweep of exponent, placement")).to_be_visible()
        compare_by_exponent(page)
        expect(page.locator(".xtitle")).to_have_text("exponent")
        expect(page.locator(".ytitle")).to_have_text("mean")
        plotted = page.locator(".js-plotly-plot:visible").evaluate("plot => plot.data[0]")
        expected = pl.read_csv(swept / "out/summary.csv")["exponent", "mean"].rows()
        assert sorted(zip(plotted["x"], plotted["y"], strict=True)) == sorted(expected)

        page.goto(link)
        page.get_by_role("link", name="Sweep of exponent, placement").click()
        page.get_by_role("tab", name="Artifacts").click()
        page.get_by_text("figures", exact=True).click()
        page.get_by_text("curves.png", exact=True).click()
        page.wait_for_function(
            "[...document.images].some(image => image.src.startsWith('blob:') && image.naturalWidth > 600)"
        )
    finally:
        servers = ui.children(recursive=True)
        ui.send_signal(signal.SIGTERM)
        ui.communicate()
    assert not [server for server in psutil.wait_procs(servers, timeout=30)[1] if server.status() != "zombie"]
