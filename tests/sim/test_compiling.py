"""What depends on how the core is compiled. Each test starts cold, in a process of its own."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support import ROOT

pytestmark = pytest.mark.slow

DIGEST = """
import hashlib
from sim import rules
from sim.engine import layouts, rng
from importlib import import_module
from sim.players.built_in import BuiltInStrategy
digest = hashlib.sha256()
weighted, posterior = ("weighted", dict(exponent=2.5, parity="prefer", finish="axis")), ("posterior", {})
usual, larger, widest = rules.Rules(), rules.Rules(12, 12, feedback="sunk"), rules.Rules(26, 19)
cases = [(usual, weighted), (larger, weighted), (widest, weighted), (usual, posterior), (larger, posterior)]
cases += [(usual, ("density", {})), (rules.Rules(13, 15), weighted)]
for board, (name, settings) in cases:
    shooter = BuiltInStrategy(import_module("sim.strategies." + name), board, settings)
    games = shooter.play(layouts.dealt(board)(rng.stream(1), 0, 300), rng.stream(2), calls=board.cells)
    digest.update(games.calls.tobytes())
print(digest.hexdigest())
"""


def output(code, cwd, **environment):
    return subprocess.check_output([sys.executable, "-c", code], cwd=cwd, env=os.environ | environment, text=True)


def test_a_processor_without_vector_extensions_plays_the_same_games():
    assert output(DIGEST, ROOT, NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES="") == output(DIGEST, ROOT)


def test_the_cache_serves_a_copy_of_the_source_but_never_a_changed_callee(tmp_path):
    shutil.copytree(ROOT / "sim", tmp_path / "sim")
    code = "from sim.engine import layouts, rng; print(layouts.random_indices(rng.stream(1), 0, 9, 1000))"
    cache = {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    before = output(code, tmp_path, **cache)
    assert list((tmp_path / "cache").rglob("*.nbc"))
    cached = {path: path.stat().st_mtime_ns for path in (tmp_path / "cache").rglob("*.nb?")}
    shutil.copytree(tmp_path / "sim", tmp_path / "elsewhere/sim", copy_function=shutil.copy)
    assert output(code, tmp_path / "elsewhere", **cache) == before
    assert cached == {path: path.stat().st_mtime_ns for path in (tmp_path / "cache").rglob("*.nb?")}
    source = tmp_path / "sim" / "engine" / "rng.py"
    source.write_text(source.read_text().replace("np.uint64(30)", "np.uint64(29)"))
    assert output(code, tmp_path, **cache) != before


def test_a_damaged_cache_is_compiled_again_and_mended(tmp_path):
    code = "from sim.engine import layouts, rng; print(layouts.random_indices(rng.stream(1), 0, 9, 1000))"
    cache = {"NUMBA_CACHE_DIR": str(tmp_path)}
    before = output(code, ROOT, **cache)

    def altered(data):
        middle = len(data) // 2
        return data[:middle] + bytes(byte ^ 255 for byte in data[middle : middle + 64]) + data[middle + 64 :]

    for pattern, damage in (("*.nbi", lambda data: b""), ("*.nbc", lambda data: data[:200]), ("*.nbc", altered)):
        for path in tmp_path.rglob(pattern):
            path.write_bytes(damage(path.read_bytes()))
        assert output(code, ROOT, **cache) == before
        log = output(code, ROOT, NUMBA_DEBUG_CACHE="1", **cache)
        assert ("data loaded" in log, "data saved" in log) == (True, False)
