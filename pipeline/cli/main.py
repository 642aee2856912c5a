"""Picks the command, and gives the exit status. Heavy imports wait until the arguments are known to be good."""

import os
import signal
import sys
from collections.abc import Sequence

from pipeline.cli.help import help_text
from pipeline.config.commands import COMMANDS
from pipeline.errors import BadInput, RunFailed, unknown
from pipeline.support.messages import note
from pipeline.version import __version__


def _dispatch(arguments: Sequence[str]) -> int:
    name, *overrides = arguments or ["--help"]
    if name in ("-h", "--help", "help"):
        print(help_text(overrides[0] if overrides and overrides[0] in COMMANDS else None))
    elif name == "--version":
        print(__version__)
    elif name not in COMMANDS:
        raise unknown("command", name, COMMANDS)
    elif {"-h", "--help"} & set(overrides):
        print(help_text(name))
    else:
        from pipeline.cli.commands import execute

        # Hydra's habitual switches change nothing: every run is a multirun.
        overrides = [word for word in overrides if word not in ("-m", "--multirun")]
        if results := execute(name, overrides):
            print(results)
            if results.failure:
                raise RunFailed(results.failure)
    return 0


def main(arguments: Sequence[str] | None = None) -> int:
    # A spot machine's notice, or a scheduler's, should keep the finished games just as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    words = sys.argv[1:] if arguments is None else arguments
    try:
        return _dispatch(words)
    except (BadInput, RunFailed) as error:
        note(f"error: {error}")
        return 2 if isinstance(error, BadInput) else 1
    except KeyboardInterrupt:
        plays = words and words[0] in COMMANDS and "preview" in COMMANDS[words[0]].keys
        note("\nInterrupted. Finished games are kept, and the same command carries on from them." if plays else "")
        return 130
    except BrokenPipeError:  # As in `... | head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
