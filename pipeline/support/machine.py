"""Whether this machine can run the project. It is asked before anything else loads, so it imports next to nothing."""

import os
import sys
from importlib.util import find_spec

_CPU_INFO = "/proc/cpuinfo"


def why_unsupported() -> str | None:
    if sys.platform == "win32":
        return "This project does not run on Windows itself, so install it under WSL."
    if _lacks_avx2() and not find_spec("_polars_runtime_compat"):
        return (
            "This processor lacks AVX2, which the usual build of polars needs, so run: pip install 'polars[rtcompat]'"
        )
    return None


def _lacks_avx2() -> bool:
    """Linux gives a line of `flags` for x86 processors alone, and no other kind needs AVX2."""
    if not os.path.exists(_CPU_INFO):
        return False
    with open(_CPU_INFO) as lines:
        flags = next((line.split() for line in lines if line.startswith("flags")), None)
    return flags is not None and "avx2" not in flags
