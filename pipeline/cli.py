"""The command line: help, dispatch and exit status. Heavy imports wait until the arguments are known to be good."""

import os
import signal
import sys
import textwrap
from collections.abc import Sequence

from pipeline.errors import BadInput, RunFailed, unknown
from pipeline.progress import note
from pipeline.usage import COMMANDS, KEY_HELP
from pipeline.version import __version__

_PROGRAM = "python -m pipeline"
_GRAMMAR = (
    "Sweep any key of the model with a,b or 1..100 or 'range(1,101)' or 'glob(*)'.\n"
    "Exit status: 0 done, 1 failed or regressed, 2 bad input, 130 interrupted."
)


def _table(rows: dict[str, str]) -> str:
    indent = " " * 14
    return "\n".join(
        textwrap.fill(rows[name], 100, initial_indent=f"  {name:<12}", subsequent_indent=indent) for name in rows
    )


def _help(name: str | None = None) -> str:
    if name is None:
        commands = _table({name: command.summary for name, command in COMMANDS.items()})
        return f"usage: {_PROGRAM} COMMAND key=value ...\n\n{commands}\n\nCOMMAND --help lists its keys.\n{_GRAMMAR}"
    command = COMMANDS[name]
    keys = _table({key: KEY_HELP[key] for key in command.keys})
    defaults = f"Unless you say otherwise: {' '.join(command.defaults)}\n" * bool(command.defaults)
    example = f"{_PROGRAM} {name} {command.example}".strip()
    usage = f"usage: {_PROGRAM} {name} key=value ..."
    return f"{usage}\n\n{command.summary}\n\n{keys}\n\n{defaults}Example: {example}\n{_GRAMMAR}"


def _dispatch(arguments: Sequence[str]) -> int:
    name, *overrides = arguments or ["--help"]
    if name in ("-h", "--help", "help"):
        print(_help(overrides[0] if overrides and overrides[0] in COMMANDS else None))
    elif name == "--version":
        print(__version__)
    elif name not in COMMANDS:
        raise unknown("command", name, COMMANDS)
    elif {"-h", "--help"} & set(overrides):
        print(_help(name))
    else:
        from pipeline.dispatch import execute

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
