"""The installed MLflow's schema revisions, read from its migrations as text, since loading them takes seconds."""

import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path


@cache
def _revisions() -> tuple[set[str], set[str]]:
    """All, and those that a later one replaces."""
    spec = find_spec("mlflow")
    folder = Path((spec and spec.origin) or "").parent / "store/db_migrations/versions"
    text = "\n".join(path.read_text(encoding="utf-8") for path in folder.glob("*.py"))

    def named(variable: str) -> set[str]:
        values = re.findall(rf"^{variable}\b[^=\n]*= *(\([^)]*\)|.*)", text, re.MULTILINE)
        return set(re.findall(r"""["'](\w+)["']""", " ".join(values)))

    return named("revision"), named("down_revision")


def is_older(revision: str | None) -> bool:
    return revision is None or revision in _revisions()[1]


def is_newer(revision: str | None) -> bool:
    """False if the migrations can't be found, which leaves the verdict to MLflow."""
    known = _revisions()[0]
    return bool(known and revision) and revision not in known
