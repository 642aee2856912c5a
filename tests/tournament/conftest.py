import os
import shutil

import pytest


@pytest.fixture(autouse=True)
def _with_a_sandbox(folder, no_figures):
    if not (shutil.which("bwrap") and shutil.which("cc")) and not os.environ.get("CI"):
        pytest.skip("needs bwrap and cc")
