"""The MLflow UI, in a real browser."""

import re
import signal
import subprocess

import polars as pl
import psutil
import pytest
from playwright.sync_api import expect

from tests.support import PIPELINE, free_port, run_process

pytestmark = pytest.mark.slow

_LINES = """[...document.querySelectorAll('.js-plotly-plot')].filter(plot => plot.data).slice(0, 2)
    .map(plot => plot.data.filter(line => line.type == 'scatter')
        .map(line => line.x.map((x, at) => [x, line.y[at]])))"""


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    """A sweep of 200 cells, after one that shares a curve with it on another grid."""
    folder = tmp_path_factory.mktemp("swept")
    small = ("games=100", "placement.scout_games=5", "compare=none", "cluster=inline")
    for grid in (
        ("exponent=3,30,300", "placement=random,avoid", "strategy=weighted,density", "out=other"),
        ("exponent=1..100", "out=out"),
    ):
        finished = run_process("sweep", *grid, *small, cwd=folder)
        assert finished.status == 0, finished.err
    return folder


def test_the_manual_s_steps_land_on_the_sweeps_and_show_all_200_points(browser, swept):
    ui = psutil.Popen([*PIPELINE, "ui", f"port={free_port()}"], cwd=swept, stdout=subprocess.PIPE, text=True)
    try:
        link = ui.stdout.readline().strip()
        assert link.startswith("http://127.0.0.1:")
        page = browser.new_page(viewport={"width": 1400, "height": 1400})
        page.set_default_timeout(90_000)
        page.goto(link)
        runs = page.get_by_role("link", name=re.compile(r"^#\w{4} weighted"))
        expect(runs).to_have_count(2)
        assert len({name[:20] for name in runs.all_inner_texts()}) == 2
        expect(page.get_by_text("2 matching runs")).to_be_visible()
        page.locator("label:has(input[value=CHART])").click()
        for heading in ("weighted vs avoid", "weighted vs random"):
            expect(page.get_by_text(re.compile(f"^{heading}[^/]*$")).first).to_be_visible()
        page.wait_for_function(f"{_LINES}.filter(lines => lines.some(line => line.length == 100)).length == 2")
        charts = page.evaluate(_LINES)
        whole = [lines for lines in charts if any(len(line) == 100 for line in lines)]
        plotted = [tuple(point) for lines in whole for point in max(lines, key=len)]
        assert sorted(plotted) == sorted(pl.read_csv(swept / "out/summary.csv")["exponent", "adjusted_mean"].rows())
        assert all([3, 30, 300] in [[x for x, _ in line] for line in lines] for lines in whole)

        page.get_by_role("link", name="weighted vs the random and avoid placements, with exponent 1 to 100").click()
        page.get_by_role("tab", name="Artifacts").click()
        page.get_by_text("report.html", exact=True).click()
        report = page.frame_locator("iframe")
        report.get_by_role("link", name="Every cell").click()
        expect(report.get_by_role("heading", name="Every cell")).to_be_in_viewport()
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
