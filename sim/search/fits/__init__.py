"""Fits the numbers in `sim/strategies/weights`."""

from collections.abc import Callable, Sequence
from typing import Any

Mapper = Callable[[Callable[..., Any], Sequence[tuple[Any, ...]]], list[Any]]
"""Calls a module-level function on each tuple of arguments, anywhere, and gives the results in order."""
