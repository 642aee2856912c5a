"""Tells what some processes have been doing, in a way that a busy machine doesn't sway."""

from collections.abc import Iterable
from contextlib import suppress

import psutil


def cpu_seconds(processes: Iterable[psutil.Process]) -> float:
    """Adds up the time that they, and any children that they have waited for, have spent on a core."""
    seconds = 0.0
    for process in processes:
        with suppress(psutil.Error):
            seconds += sum(process.cpu_times()[:4])
    return seconds


def is_at_work(processes: Iterable[psutil.Process]) -> bool:
    """Says whether any is on a core now, or is waiting for a free one."""
    for process in processes:
        with suppress(psutil.Error):
            if process.status() == psutil.STATUS_RUNNING:
                return True
    return False
