"""Hands a strategy's or a placement's settings to its code."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from sim.compiling.records import Record, new_record
from sim.errors import SettingError


def check_settings(function: Callable[..., Any], inputs: int, settings: Mapping[str, Any], owner: str) -> None:
    """Refuses settings that a function does not take, or that leave it short, after its first few inputs."""
    try:
        inspect.signature(function).bind(*[None] * inputs, **settings)
    except TypeError as error:
        where = f"`{getattr(function, '__name__', 'the function')}` in {owner}"
        raise SettingError(
            f"The settings don't suit {where}: {error}. Make its YAML and its arguments agree."
        ) from None


def settings_record(settings: Mapping[str, Any]) -> Record:
    arrays = {key: np.asarray(value) for key, value in settings.items() if value is not None}
    record = new_record([(key, array.dtype, array.shape) for key, array in arrays.items()] or [("unused", np.int64)])
    for key, array in arrays.items():
        record[key] = array
    return record
