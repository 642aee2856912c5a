"""What a user is told on a machine that can't run the project. A new Python is made to believe it is on one."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import PIPELINE, ROOT

_WINDOWS = "import sys; sys.platform = 'win32'"
_PROCESSOR = """
import builtins, io
real = builtins.open
builtins.open = lambda path, *more, **keys: io.StringIO({!r}) if path == "/proc/cpuinfo" else real(path, *more, **keys)
"""
_OLD_X86 = _PROCESSOR.format("processor\t: 0\nflags\t\t: fpu sse4_2 popcnt avx\n")
_ARM = _PROCESSOR.format("processor\t: 0\nFeatures\t: fp asimd\n")


def _run(folder, machine, *command):
    (folder / "sitecustomize.py").write_text(machine)
    env = os.environ | {"PYTHONPATH": os.pathsep.join([str(folder), str(ROOT)])}
    return subprocess.run(command, env=env, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("machine", "remedy"), [(_WINDOWS, "WSL"), (_OLD_X86, "polars[rtcompat]")], ids=["Windows", "x86"]
)
def test_one_sentence_gives_the_remedy(folder, machine, remedy):
    for command in (PIPELINE, [Path(sys.executable).with_name("battleship")]):
        done = _run(folder, machine, *command, "sweep")
        (line,) = done.stderr.splitlines()
        assert (done.returncode, line.startswith("error: "), remedy in line) == (1, True, True)
    imported = _run(folder, machine, sys.executable, "-c", "import pipeline")
    assert imported.stderr.splitlines()[-1] == line.replace("error", "ImportError", 1)


def test_a_strategy_s_own_import_says_so_on_windows(folder):
    assert "WSL" in _run(folder, _WINDOWS, sys.executable, "-c", "import sim.api").stderr.splitlines()[-1]


def test_arm_needs_no_avx2_and_nor_does_the_compatible_build_of_polars(folder):
    assert _run(folder, _ARM, sys.executable, "-c", "import pipeline").returncode == 0
    (folder / "_polars_runtime_compat.py").touch()
    assert _run(folder, _OLD_X86, sys.executable, "-c", "import pipeline").returncode == 0
