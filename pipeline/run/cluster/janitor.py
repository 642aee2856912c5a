"""A process that outlives the driver, however that ends, and clears away its private Ray.

Every process of that Ray works in one private folder, which is how they are told from all others.
"""

import os
import shutil
import signal
import sys
import time
from contextlib import suppress

import psutil

# Ray ends a driver without a word when its head or its node is gone.
_LAST_WORDS = (
    "error: The run was cut off: it was killed, or Ray lost its head or this node. "
    "Run the same command again; the games stored so far are kept."
)


def clear_away(folder: str, driver: int) -> None:
    quiet_rounds = 0
    while quiet_rounds < 2:  # A process that was being started may show up late.
        quiet_rounds += 1
        for process in psutil.process_iter(["cwd"]):
            if process.info["cwd"] == folder and process.pid != driver:
                quiet_rounds = 0
                with suppress(psutil.Error):
                    process.kill()
        time.sleep(0.05)
    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # A scheduler sends it to every process of a job.
    if not sys.stdin.read():  # Ends when the driver says goodbye, or dies.
        with suppress(OSError):
            print(_LAST_WORDS, file=sys.stderr, flush=True)
    clear_away(os.path.realpath(sys.argv[1]), int(sys.argv[2]))
