"""The tests run in Chromium, or in a stock Firefox with `BROWSER=firefox`. Neither may reach the network.

Firefox needs Playwright 1.60. Version 1.66 sends it a command, `emulation.setMediaFeaturesOverride`, that neither
Firefox 153 nor 157 knows. Playwright can't give it touches, show it a page as it prints, or make it prefer dark colours
or less motion.
"""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import pipeline
from tests.browser.hands import Finger, Mouse, MouseOnPhone
from tests.browser.user import User
from tests.installing import install_wheel
from tests.support import QUICK
from tests.web.serving import POND, Server, write

CHROMIUM_OFFLINE = [
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
FIREFOX_OFFLINE = {
    "network.dns.disabled": True,  # No name is looked up, so only an address such as 127.0.0.1 can be opened.
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "app.update.enabled": False,
    "browser.region.update.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "toolkit.telemetry.enabled": False,
}
NO_PANEL = {"browser.download.alwaysOpenPanel": False}  # It would take the keyboard away from the page.
OWN_STRATEGIES = {
    "breaks": "def choose(view):\n    raise ValueError('<b>oops</b>')\n",
    "rows": "def choose(view):\n    return divmod(len(view.history), view.rules.columns)\n",
}


@pytest.fixture(scope="module")
def browser():
    wants_firefox = os.environ.get("BROWSER") == "firefox"
    program = shutil.which("firefox" if wants_firefox else "chromium")
    if wants_firefox and not program:
        pytest.fail("BROWSER=firefox needs firefox on the PATH.")
    if not program and not os.environ.get("CI"):
        pytest.skip("needs chromium")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        if wants_firefox:
            launched = playwright.firefox.launch(
                channel="moz-firefox", executable_path=program, firefox_user_prefs=FIREFOX_OFFLINE | NO_PANEL
            )
        else:
            launched = playwright.chromium.launch(executable_path=program, args=CHROMIUM_OFFLINE)
        yield launched
        launched.close()


@pytest.fixture(scope="session")
def game_server(tmp_path_factory):
    """Serves the game from an installed wheel, with a small board, two strategies of a user's and some stored games."""
    folder = tmp_path_factory.mktemp("pages")
    write(folder, {"conf/rules/pond.yaml": POND})
    for name, code in OWN_STRATEGIES.items():
        write(folder, {f"conf/strategy/{name}.py": code, f"conf/strategy/{name}.yaml": "compiled: false\n"})
    stored = ("strategy=weighted", "exponent=1,23", "placement=uniform")
    pipeline.sweep(*stored, *QUICK, games=50, store=folder / "results/games", out=folder / "out")
    with Server(folder, "time_limit=600", environment=install_wheel(tmp_path_factory.mktemp("wheel"))) as running:
        yield running


@pytest.fixture
def user(browser, game_server, request):
    """Somebody who has turned off the pauses between shots. A fault in any of their pages fails the test."""
    hand, faults = getattr(request, "param", Mouse), []
    if hand is Finger and browser.browser_type.name == "firefox":
        hand = MouseOnPhone
    context = browser.new_context(**hand.SCREEN, reduced_motion="reduce")
    context.set_default_timeout(180_000)
    context.add_init_script("if (location.port) localStorage.quick ??= 'true'")
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("dialog", lambda dialog: faults.append(dialog.message))
    context.on("console", lambda line: "Failed to load resource" in line.text or faults.append(line.text))
    context.on("request", lambda sent: sent.url.startswith(game_server.address) or faults.append(sent.url))
    yield (someone := User(context.new_page(), hand, game_server))
    someone.fits()
    context.close()
    assert not faults
