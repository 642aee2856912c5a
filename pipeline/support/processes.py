"""Tells what some processes have been doing, in a way that a busy machine doesn't sway."""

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
            threads = Path(f"/proc/{process.pid}/task").glob("*/stat")  # psutil has the status of the first alone.
            if process.status() == psutil.STATUS_RUNNING or any(b") R " in each.read_bytes() for each in threads):
                return True
    return False
