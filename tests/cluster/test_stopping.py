"""The ways of stopping that are too brief to hit with real Ray."""

import signal
import sys
import tempfile
from contextlib import suppress

import pytest

from pipeline.errors import RunFailed
from pipeline.run import worker
from pipeline.run.cluster.interrupts import kept_interruptible
from pipeline.run.pool import InlinePool
from tests.cluster.sweeps import STORE
from tests.support import QUICK, stored_games


@pytest.fixture
def as_the_command_line():
    numbers = (signal.SIGINT, signal.SIGTERM)
    before = [signal.signal(number, signal.default_int_handler) for number in numbers]
    yield
    for number, handler in zip(numbers, before, strict=True):
        signal.signal(number, handler)


def _swallows():
    with suppress(BaseException):
        signal.raise_signal(signal.SIGINT)


def _disguises():
    try:
        signal.raise_signal(signal.SIGINT)
    except KeyboardInterrupt:
        raise ImportError from None


def _takes_sigterm_over():
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(number))
    signal.raise_signal(signal.SIGTERM)


@pytest.mark.parametrize("start", [_swallows, _disguises, _takes_sigterm_over])
def test_an_interrupt_gets_through_a_start_that_mishandles_it(as_the_command_line, start):
    with pytest.raises(KeyboardInterrupt), kept_interruptible():
        start()
    assert signal.getsignal(signal.SIGTERM) is signal.default_int_handler


@pytest.mark.parametrize(("stop", "status"), [(KeyboardInterrupt, 130), (RunFailed, 1)])
def test_the_games_of_an_unfinished_shard_are_kept(command, monkeypatch, stop, status):
    submit, allowed = InlinePool.submit, [True] * 3

    def fail_at_the_fourth(pool, task):
        if not allowed:
            raise stop
        if task.function is worker.play:
            allowed.pop()
        submit(pool, task)

    monkeypatch.setattr(InlinePool, "submit", fail_at_the_fourth)
    assert command("sweep", "placement=random", "games=100", "cluster.task_games=10", *QUICK).status == status
    assert [len(shots) for shots in stored_games(STORE).values()] == [30]


def test_a_full_temporary_folder_is_named(command, monkeypatch):
    mkdtemp = tempfile.mkdtemp

    def no_space(**options):
        if options["prefix"] != "bs":  # Only Ray's folder.
            return mkdtemp(**options)
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(tempfile, "mkdtemp", no_space)
    done = command("sweep", "placement=random", "games=100", "tracking.enabled=false")
    assert done.status == 1
    assert "set TMPDIR" in done.err
