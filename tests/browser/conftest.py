"""The tests run in Chromium, or in a stock Firefox with `BROWSER=firefox`. Neither may reach the network.

Firefox needs Playwright 1.60. Version 1.66 sends it a command, `emulation.setMediaFeaturesOverride`, that neither
Firefox 153 nor 157 knows. Playwright can't give it touches, or make it prefer dark colours or less motion.
"""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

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
                channel="moz-firefox", executable_path=program, firefox_user_prefs=FIREFOX_OFFLINE
            )
        else:
            launched = playwright.chromium.launch(executable_path=program, args=CHROMIUM_OFFLINE)
        yield launched
        launched.close()
