"""A person at the keyboard."""

import sys

from rich.console import Console

from pipeline.cli.streams import read_line


class Quit(Exception):
    """The person has had enough, or the input has ended."""


def new_console() -> Console:
    return Console(markup=False, highlight=False, emoji=False, soft_wrap=True)


def _from_terminal(prompt: str) -> str:
    """Unlike `input`, this always gives way to Ctrl-C."""
    print(prompt, end="", flush=True)
    if line := read_line():
        return line
    raise EOFError


def ask(prompt: str) -> str:
    try:
        reply = (_from_terminal if sys.stdin.isatty() else input)(prompt).strip()
    except EOFError:
        raise Quit from None
    if reply.lower() in ("q", "quit", "exit"):
        raise Quit
    return reply
