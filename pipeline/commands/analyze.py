"""`analyze`: a sweep that may not play."""

from pipeline.commands.sweep import run

__all__ = ["run"]
