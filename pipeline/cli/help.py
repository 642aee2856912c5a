"""The text of `--help`, from the declarations of the commands and the keys."""

import textwrap
from collections.abc import Mapping

from pipeline.config.keys.commands import COMMANDS, GROUPS, Command
from pipeline.config.keys.declaring import Topic
from pipeline.config.keys.settings import KEYS

_PROGRAM = "python -m pipeline"
_GRAMMAR = (
    "Sweep any key of the model with a,b or 1..100 or 'range(1,101)' or 'logrange(1,100,9)' or 'glob(*)'.\n"
    "Exit status: 0 done, 1 failed or regressed, 2 bad input, 130 interrupted."
)


def _table(rows: Mapping[str, str], width: int) -> str:
    indent = " " * (width + 4)
    return "\n".join(
        textwrap.fill(text, 100, initial_indent=f"  {name:<{width}}  ", subsequent_indent=indent)
        for name, text in rows.items()
    )


def _described(command: Command, key: str) -> str:
    return KEYS[key].described(with_default=key not in command.defaults)


def help_text(name: str | None = None) -> str:
    if name is None:
        groups = (f"{title}\n{_table(rows, max(map(len, COMMANDS)))}" for title, rows in GROUPS.items())
        usage = f"usage: {_PROGRAM} COMMAND key=value ...\nstart: {_PROGRAM} sweep {COMMANDS['sweep'].example}"
        return "\n\n".join([usage, *groups, f"COMMAND --help lists its keys.\n{_GRAMMAR}"])
    command = COMMANDS[name]
    parts = [f"usage: {_PROGRAM} {name} key=value ...", command.summary]
    for topic in Topic:
        if rows := {key: _described(command, key) for key in command.keys if KEYS[key].topic == topic}:
            parts.append(f"{topic}:\n{_table(rows, max(map(len, command.keys)))}")
    defaults = " ".join(f"{key}={','.join(values)}" for key, values in command.defaults.items())
    example = f"{_PROGRAM} {name} {command.example}".strip()
    parts.append((f"Unless you say otherwise: {defaults}\n" if defaults else "") + f"Example: {example}\n{_GRAMMAR}")
    return "\n\n".join(parts)
