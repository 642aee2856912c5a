"""Tells what some processes have been doing, in a way that a busy machine doesn't sway."""

import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import psutil


def cpu_seconds(processes: Iterable[psutil.Process]) -> float:
    """Adds up the time that they, and any children that they have waited for, have spent on a core."""
    seconds = 0.0
    for process in processes:
        with suppress(psutil.Error):
            seconds += sum(process.cpu_times()[:4])
    return seconds


def is_at_work(processes: Iterable[psutil.Process]) -> bool:
    """Says whether any of their threads is on a core now, or is waiting for a free one."""
    for process in processes:
        with suppress(psutil.Error, OSError):
            threads = Path(f"/proc/{process.pid}/task").glob("*")  # psutil has the status of the first alone.
            if process.status() == psutil.STATUS_RUNNING or any(map(_is_running, threads)):
                return True
    return False


def is_thread_at_work(thread: threading.Thread) -> bool:
    """Says the same of one thread of this process. Only Linux can tell."""
    return _is_running(Path(f"/proc/self/task/{thread.native_id}"))


def _is_running(thread: Path) -> bool:
    with suppress(OSError):
        return b") R " in (thread / "stat").read_bytes()
    return False
