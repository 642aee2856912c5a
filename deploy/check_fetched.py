"""Refuses a command whose results aws.sh would not fetch, or whose arguments are bad. It runs in the checkout."""

import os
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

from pipeline.config.destinations import destinations
from pipeline.config.keys.commands import COMMANDS
from pipeline.config.request import read_request
from pipeline.errors import BadInput, translated, unknown


def check(command: str, *arguments: str) -> None:
    if command not in COMMANDS:
        raise unknown("command", command, COMMANDS)
    os.environ.pop("MLFLOW_TRACKING_URI", None)  # The head does not get this shell's variables.
    checkout = Path.cwd()
    # The head has the checkout at another path, so a full path to results/ here leads somewhere else there.
    with tempfile.TemporaryDirectory() as head, chdir(head), translated():
        for entry in checkout.iterdir():
            Path(entry.name).symlink_to(entry)
        places = destinations(read_request(command, arguments))
        lost = [key for key, path in places.items() if not path.is_relative_to(Path.cwd() / "results")]
    if lost:
        raise BadInput(
            "Only results/ is fetched before the machines are deleted. "
            f"Give a path that starts with results/ for: {', '.join(lost)}."
        )


if __name__ == "__main__":
    try:
        check(*sys.argv[1:])
    except BadInput as error:
        print(f"error: {error}\nNo machine was started.", file=sys.stderr)
        sys.exit(2)
