"""A digest of this package's source."""

import hashlib
from functools import cache
from pathlib import Path


@cache
def source_digest() -> str:
    digest = hashlib.sha256()
    for path in sorted(Path(__file__).parent.rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]
