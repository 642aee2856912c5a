"""Starts programs, keeps track of all that they start, and waits on conditions."""

import os
import secrets
import shutil
import signal
import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager, suppress

import psutil
import pytest

from tests.support import Finished

TIMEOUT = 300
# On a busy machine, Ray's workers would starve at their low priority, and its helpers be given up for dead.
PATIENT_RAY = {"RAY_worker_niceness": "0", "RAY_agent_register_timeout_ms": "120000"}


def wait_until(condition, what, timeout=TIMEOUT, pause=0.02):
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(pause)
    return result


def unavailable(reason):
    """CI has every tool, so nothing may be skipped there."""
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


def program(name):
    return shutil.which(name) or unavailable(f"{name} is not on PATH")


def works(*command):
    return bool(shutil.which(command[0])) and subprocess.run(command, capture_output=True).returncode == 0


def _is_alive(process):
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def _hear_signals():
    """A shell's background jobs ignore Ctrl-C, and nohup's a closed terminal. Both pass that on."""
    for number in (signal.SIGINT, signal.SIGHUP, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)


class Tree:
    """A program and its descendants, orphans included. Leaving the `with` block kills them all."""

    def __init__(self, command, cwd, env=None):
        self._mark, self._seen, self._closed = secrets.token_hex(8), set(), threading.Event()
        self._out, self._err = (tempfile.TemporaryFile() for _ in range(2))  # noqa: SIM115
        environment = os.environ | (env or {}) | PATIENT_RAY | {"PROCESS_TREE": self._mark}
        self.root = psutil.Popen(
            [str(word) for word in command],
            cwd=cwd,
            env={name: value for name, value in environment.items() if value is not None},
            stdin=subprocess.DEVNULL,
            stdout=self._out,
            stderr=self._err,
            start_new_session=True,
            preexec_fn=_hear_signals,
        )
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._watcher.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        self._closed.set()
        self._watcher.join()
        print(f"--- {' '.join(self.root.args)[:300]}\n{self.err[-4000:]}")  # pytest shows this if the test fails.
        self._out.close()
        self._err.close()

    def _watch(self):
        while not self._closed.wait(0.5) and self.running:
            self.descendants()

    @property
    def running(self):
        return self.root.poll() is None

    @property
    def out(self):
        return os.pread(self._out.fileno(), 1 << 24, 0).decode(errors="replace")

    @property
    def err(self):
        return os.pread(self._err.fileno(), 1 << 24, 0).decode(errors="replace")

    def descendants(self, named=""):
        found = []
        with suppress(psutil.Error):
            found = self.root.children(recursive=True)
        self._seen.update(found)
        return [process for process in found if named in _command_line(process)]

    def survivors(self):
        # Ray's workers overwrite their environment, and an orphan may never have been seen as a child.
        self.descendants()
        for process in psutil.process_iter():
            with suppress(psutil.Error, OSError):
                if process.environ().get("PROCESS_TREE") == self._mark:
                    self._seen.add(process)
        return [process for process in self._seen.copy() if _is_alive(process)]

    def wait_for(self, condition, what, pause=0.02):
        def check():
            was_running = self.running
            result = condition()
            assert result or was_running, f"it ended before {what}:\n{self.out}\n{self.err}"
            return result

        return wait_until(check, what, pause=pause)

    def signal_group(self, number):
        """As a terminal sends Ctrl-C."""
        os.killpg(self.root.pid, number)

    @contextmanager
    def paused(self):
        self.root.suspend()
        try:
            yield
        finally:
            self.root.resume()

    def finish(self, timeout=TIMEOUT):
        """Waits for the program to end. It must leave nothing running, and show no traceback."""
        wait_until(lambda: not self.running, "the program to end", timeout)
        wait_until(lambda: not self.survivors(), "the processes that it started to end", 60, 0.1)
        for sign in ("Traceback", "stack trace", "StackTrace", "*** SIG"):
            assert sign not in self.out + self.err
        return Finished(self.root.returncode, self.out, self.err)

    def kill(self):
        while processes := self.survivors() + [self.root] * self.running:
            for process in processes:
                with suppress(psutil.Error):
                    process.kill()
            time.sleep(0.05)


def _command_line(process):
    with suppress(psutil.Error):
        return " ".join(process.cmdline())
    return ""
