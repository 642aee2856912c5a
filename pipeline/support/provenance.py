"""Which code this is, as recorded beside games and runs."""

import json
import platform
import subprocess
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib import metadata
from pathlib import Path

from pipeline.version import __version__
from sim.compiling.source import source_digest

PACKAGE_ROOT = Path(__file__).resolve().parents[2]
_LIBRARIES = ("llvmlite", "scipy", "polars", "matplotlib", "hydra-core", "omegaconf", "ray", "mlflow", "optuna")


@cache
def provenance() -> dict[str, str]:
    return {
        "version": f"{__version__}+{source_digest()}",
        "commit": _commit(),
        "python": platform.python_version(),
        "numba": metadata.version("numba"),
        "numpy": metadata.version("numpy"),
    }


@cache
def versions() -> dict[str, str]:
    """All that results could depend on. `version` has a digest of the game alone, and `analysis` one of the rest."""
    files = (path for package in ("analysis", "pipeline") for path in sorted((PACKAGE_ROOT / package).rglob("*.py")))
    return {
        **provenance(),
        "analysis": sha256(b"".join(map(Path.read_bytes, files))).hexdigest()[:12],
        **{name: _installed(name) for name in _LIBRARIES},
        "system": f"{platform.system()} {platform.machine()}",
    }


def _installed(name: str) -> str:
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return "unknown"


def _commit() -> str:
    with suppress(OSError, subprocess.SubprocessError, metadata.PackageNotFoundError, KeyError):
        if (PACKAGE_ROOT / ".git").exists():
            command = ["git", "describe", "--always", "--dirty", "--abbrev=12", "--exclude=*"]
            return subprocess.run(command, cwd=PACKAGE_ROOT, capture_output=True, text=True, check=True).stdout.strip()
        origin = metadata.distribution("battleship-pipeline").read_text("direct_url.json")
        return json.loads(origin or "{}")["vcs_info"]["commit_id"][:12]
    return "unknown"
