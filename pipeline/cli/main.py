"""Picks the command, and gives the exit status. Heavy imports wait until the arguments are known to be good."""

import shlex
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress

from pipeline.cli.help import help_text
from pipeline.cli.streams import ReaderLeft, guarded_messages, guarded_output
from pipeline.config.keys.commands import COMMANDS
from pipeline.config.syntax.habits import MULTIRUN, check_habit
from pipeline.errors import BadInput, RunFailed, unknown
from pipeline.support.messages import note
from pipeline.version import __version__


def _with_command_first(arguments: Sequence[str]) -> list[str]:
    """Hydra's `-m` may stand anywhere, and with no command it means `sweep`."""
    words = [word for word in arguments if word not in MULTIRUN]
    needs_command = len(words) < len(arguments) and (not words or "=" in words[0])
    return ["sweep", *words] if needs_command else words


def _dispatch(arguments: Sequence[str]) -> None:
    name, *overrides = arguments or ["--help"]
    if name in ("-h", "--help", "help"):
        print(help_text(overrides[0] if overrides and overrides[0] in COMMANDS else None))
    elif name == "--version":
        print(__version__)
    elif name not in COMMANDS:
        for word in arguments:
            check_habit(word)
        if "=" in name:
            raise BadInput(f"The command comes first, as in: python -m pipeline sweep {shlex.join(arguments)}")
        raise unknown("command", name, COMMANDS)
    elif {"-h", "--help"} & set(overrides):
        print(help_text(name))
    else:
        from pipeline.cli.commands import execute

        if results := execute(name, overrides):
            with suppress(ReaderLeft):  # A failure must still give its exit status.
                print(results)
            if results.failure:
                raise RunFailed(results.failure)


def main(arguments: Sequence[str] | None = None) -> int:
    # A spot machine's notice, or a scheduler's, should keep the finished games just as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with guarded_messages():
        return _exit_status(_with_command_first(sys.argv[1:] if arguments is None else arguments))


def _exit_status(words: Sequence[str]) -> int:
    try:
        with suppress(ReaderLeft), guarded_output():
            _dispatch(words)
    except (BadInput, RunFailed) as error:
        note(f"error: {error}")
        return 2 if isinstance(error, BadInput) else 1
    except KeyboardInterrupt:
        plays = words and words[0] in COMMANDS and "preview" in COMMANDS[words[0]].keys
        note("\nInterrupted. Finished games are kept, and the same command carries on from them." if plays else "")
        # If the interrupt came inside an `exec`, as in making a dataclass, Python would still end by that signal. The
        # next `exec` makes it forget.
        exec("")
        return 130
    return 0
