"""`analyze`: a sweep that may not play."""

from pipeline.cli.commands.sweep import run

__all__ = ["run"]
