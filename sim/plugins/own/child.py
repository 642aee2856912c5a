"""The process in which users' code runs. It answers requests until the process that started it ends."""

import faulthandler
import fcntl
import mmap
import os
import signal
import sys
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection

import numpy as np

from sim.compiling.internals import around_compiling
from sim.errors import PlayerError, SettingError
from sim.plugins.own.hosting import Host
from sim.plugins.own.pulse import IDLE, compiling, enter


def serve(channel: int, lifeline: int, shared: int, traces: int) -> None:
    """The arguments are open files."""
    for each in (channel, lifeline, shared, traces):
        os.set_inheritable(each, False)
    _end_when_closed(lifeline)
    faulthandler.enable(traces, all_threads=False)
    faulthandler.register(signal.SIGUSR1, traces)
    pipe, pulse = Connection(channel), np.frombuffer(mmap.mmap(shared, 0), np.int64)
    host = Host(pulse)
    around_compiling(partial(compiling, pulse))
    with suppress(EOFError, BrokenPipeError):
        pipe.send(None)
        while True:
            surroundings, *request = pipe.recv()
            if surroundings:
                _adopt(*surroundings)
            result, fault = None, None
            try:
                result = host.answer(*request)
            except (PlayerError, SettingError) as error:
                fault = type(error)(str(error))
            enter(pulse, IDLE)
            pipe.send((result, fault))


def _end_when_closed(lifeline: int) -> None:
    """The kernel then sends SIGIO, which ends a process whatever it is stuck in."""
    signal.signal(signal.SIGIO, signal.SIG_DFL)
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)


def _adopt(folder: str, search_path: list[str], environment: dict[str, str]) -> None:
    with suppress(OSError):
        os.chdir(folder)
    sys.path[:] = search_path
    os.environ.clear()
    os.environ.update(environment)
