"""Keeps the secrets among a user's settings out of cells, and so out of the store, the report and MLflow.

A cell has `***` in a secret's place, and only the user's code is given the value. A record has a placeholder there,
which names the environment variable that a rerun takes the value from.
"""

import os
import re
from typing import Any

from pipeline import credentials
from pipeline.config.groups.options import Option
from pipeline.errors import BadInput


def masked(option: Option, key: str, value: Any) -> Any:
    """A setting's value as cells have it. Any secret in it is remembered, to be hidden wherever else it turns up."""
    if isinstance(value, tuple):
        return tuple(masked(option, key, each) for each in value)
    if option.module or key in option.declared.get("files", ()) or value in (None, "") or isinstance(value, bool):
        return value
    variable = credentials.variable_for(key)
    if key in option.declared.get("secrets", ()) or credentials.is_secret(key, str(value)):
        credentials.remember(str(value), variable)
        return credentials.MASK

    def mask(_: str, secret: str) -> str:
        credentials.remember(secret, variable)
        return credentials.MASK

    return credentials.hider(mask)(value) if isinstance(value, str) else value


def revealed(value: Any, needed_by: str) -> Any:
    """Replaces each placeholder with its secret, from the environment."""

    def secret(placeholder: re.Match[str]) -> str:
        if found := os.environ.get(placeholder[1]):
            return found
        raise BadInput(
            f"{needed_by} needs a secret, which was kept out of the record. "
            f"Set the environment variable {placeholder[1]} to it."
        )

    if isinstance(value, list | tuple):
        return [revealed(each, needed_by) for each in value]
    has_placeholder = isinstance(value, str) and credentials.PLACEHOLDER.search(value)
    return credentials.PLACEHOLDER.sub(secret, value) if has_placeholder else value
