"""A worker host's `sitecustomize`. It stops one worker process at a chosen moment in the making of a shard.

A test sets it by writing the moment's name to the file `moment` in the folder $TRAP. Each worker that comes to any of
the moments leaves a numbered file there, with its process id. The fifth to come to the chosen one sends itself SIGSTOP.
"""

import itertools
import os
import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path

ENCODING, RENAMING, UPLOADING = "encoding", "renaming", "uploading"
VICTIM = 5


def _come_to(moment):
    folder = Path(os.environ["TRAP"])
    for number in itertools.count(1):
        with suppress(FileExistsError):
            (folder / f"{moment}-{number}").symlink_to(str(os.getpid()))
            break
    if number == VICTIM and (folder / "moment").read_text() == moment:
        signal.raise_signal(signal.SIGSTOP)  # With os.kill, this thread might run on for a moment.
        (folder / "woke").touch()


def _watch():
    import polars

    write_parquet, send_all = polars.DataFrame.write_parquet, socket.socket.sendall

    def encode(*arguments, **options):
        _come_to(ENCODING)
        return write_parquet(*arguments, **options)

    def send(self, data, *flags):
        if bytes(data[:4]) == b"PAR1":
            send_all(self, data[: len(data) // 2], *flags)
            _come_to(UPLOADING)
            data = data[len(data) // 2 :]
        send_all(self, data, *flags)

    def audit(event, arguments):
        if event == "os.rename" and str(arguments[1]).endswith(".parquet"):
            _come_to(RENAMING)

    polars.DataFrame.write_parquet, socket.socket.sendall = encode, send
    sys.addaudithook(audit)


if __name__ == "sitecustomize" and any(word.endswith("default_worker.py") for word in sys.orig_argv[1:3]):
    _watch()
