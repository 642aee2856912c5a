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
    if (
        option.module
        or key in option.declared.get("files", ())
        or value in (None, "", credentials.MASK)
        or isinstance(value, bool)
    ):
        return value
    variable = credentials.variable_for(key)
    if key in option.declared.get("secrets", ()) or credentials.is_secret(key, str(value)):
        credentials.remember(str(value), variable)
        return credentials.MASK

    def mask(_: str, secret: str) -> str:
        credentials.remember(secret, variable)
        return credentials.MASK

    return credentials.hider(mask)(value) if isinstance(value, str) else value


def without_unset_secrets(option: Option) -> dict[str, Any]:
    """Returns a file's content, with a mask for each secret that it would take from a variable that is not set."""

    def is_unset_secret(key: str, value: Any) -> bool:
        variable = re.fullmatch(r"\$\{oc\.env:\s*(\w+)\s*\}", str(value))
        if not variable or variable[1] in os.environ:
            return False
        return key in option.declared.get("secrets", ()) or any(map(credentials.may_be_secret, (key, variable[1])))

    return {key: credentials.MASK if is_unset_secret(key, value) else value for key, value in option.content.items()}


def revealed(value: Any, needed_by: str, *, is_needed: bool = True) -> Any:
    """Replaces each placeholder with its secret, from the environment. Code that will never be called gets a mask."""

    def secret(placeholder: re.Match[str]) -> str:
        if not is_needed:
            return credentials.MASK
        if found := os.environ.get(placeholder[1]):
            return found
        raise BadInput(
            f"{needed_by} needs a secret, which was kept out of the record. "
            f"Set the environment variable {placeholder[1]} to it."
        )

    if isinstance(value, list | tuple):
        return [revealed(each, needed_by, is_needed=is_needed) for each in value]
    has_placeholder = isinstance(value, str) and credentials.PLACEHOLDER.search(value)
    return credentials.PLACEHOLDER.sub(secret, value) if has_placeholder else value
