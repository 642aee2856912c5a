"""The command line: arguments, help, a thin module for each command, and the games in the terminal."""

from pipeline.cli.main import main

__all__ = ["main"]
