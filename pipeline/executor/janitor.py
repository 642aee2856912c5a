"""A process that outlives the driver, however that ends, and clears away its private Ray.

Every process of that Ray works in one private folder, which is how they are told from all others.
"""

import os
import shutil
import sys
import time
from contextlib import suppress

import psutil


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
    sys.stdin.read()  # Ends when the driver closes the pipe, or dies.
    clear_away(os.path.realpath(sys.argv[1]), int(sys.argv[2]))
