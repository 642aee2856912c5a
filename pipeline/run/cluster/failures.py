"""What is said, and what is kept, when a worker fails in a way that nobody foresaw."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pipeline.credentials import redact
from pipeline.errors import RunFailed


class WorkerFailed(RunFailed):
    def __init__(self, message: str, details: str) -> None:
        super().__init__(message)
        self.details = details


def worker_failure(cause: BaseException, trace: str) -> WorkerFailed:
    trace = re.sub(r"\x1b\[\d+m", "", trace)
    what = " ".join(f"{type(cause).__name__}: {cause}".split()[:60]).rstrip(".: ")
    node = "".join(f" at {address}" for address in re.findall(r"\bip=([^,)]+)", trace)[:1])
    frames = re.findall(r'File "(?:[^"]*/)?([^"/]+)", line (\d+)', trace)
    where = "".join(f", in {file} at line {line}" for file, line in frames[-1:])
    is_import = isinstance(cause, ImportError) or "ModuleNotFoundError" in trace
    remedy = "Give every node this project's dependencies" if is_import else "Mend that"
    return WorkerFailed(
        f"A worker{node} failed{where}, with {what}. {remedy}, then run the same command again; "
        "the games stored so far are kept.",
        trace,
    )


@contextmanager
def keeping_details(ray_folder: Path) -> Iterator[None]:
    """Saves a failed worker's traceback, and a private Ray's logs, before the folder that holds those is deleted."""
    try:
        yield
    except WorkerFailed as failure:
        message = str(failure)
        with suppress(OSError):
            kept = Path(tempfile.mkdtemp(prefix="battleship-failure-"))
            (kept / "worker.txt").write_text(redact(failure.details))
            message += f" The details are in {kept}."
            shutil.copytree(ray_folder / "ray" / "session_latest" / "logs", kept / "logs")
        raise RunFailed(message) from None
