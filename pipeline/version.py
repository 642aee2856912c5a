"""The release number, which every stored cell records."""

__version__ = "1.2.0"
