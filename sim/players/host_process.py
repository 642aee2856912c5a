"""The inside of a `Host`. It runs the functions that it is sent, until the process that started it ends."""

import faulthandler
import fcntl
import os
import signal
import socket
import threading
from contextlib import suppress

from sim.players.channel import Channel

this_thread = threading.local()
"""A function that is running can exchange messages with its caller through `this_thread.caller`, a `Channel`."""


def serve(lifeline: int, stacks: int, connection: int, *lanes: int) -> None:
    """The arguments are the descriptors of open files."""
    for each in (lifeline, stacks, connection, *lanes):
        os.set_inheritable(each, False)
    signal.signal(signal.SIGIO, signal.SIG_DFL)
    end_when_closed(lifeline, os.getpid())
    faulthandler.enable(stacks, all_threads=False)
    faulthandler.register(signal.SIGUSR1, stacks)
    for lane in lanes:
        threading.Thread(target=_answer, args=(lane,), daemon=True).start()
    _answer(connection)


def _answer(connection: int) -> None:
    this_thread.caller = caller = Channel(socket.socket(fileno=connection))
    with suppress(EOFError, ConnectionError):
        while caller.wait():
            function, arguments = caller.receive()
            caller.send(function(*arguments))


def end_when_closed(lifeline: int, process: int) -> None:
    """Has the kernel send SIGIO when the other end closes. That ends a process, whatever it is stuck in.

    A negative number stands for a whole group of processes.
    """
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, process)
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
