"""Refuses a run's name or tags if MLflow would, since it would do so only after the games."""

import posixpath
import re

from pipeline.config.keys.settings import Tracking
from pipeline.errors import BadInput

_RESERVED = ("mlflow.", "battleship.")
_LONGEST_NAME, _LONGEST_TEXT = 250, 5_000  # What every one of MLflow's databases takes.


def check_names(tracking: Tracking) -> None:
    for key, text, limit in (
        ("tracking.name", tracking.name, _LONGEST_NAME),
        ("tracking.experiment", tracking.experiment, 2 * _LONGEST_NAME),
        *((f"tracking.tags.{name}", value, _LONGEST_TEXT) for name, value in tracking.tags.items()),
    ):
        if text is not None and len(text) > limit:
            raise BadInput(f"{key} has {len(text):,} characters, and MLflow takes {limit:,}. Shorten it.")
    if tracking.name is not None and not tracking.name.strip():
        raise BadInput("tracking.name is blank. Give a name, or leave the key out.")
    for name in tracking.tags:
        if name.lower().startswith(_RESERVED):
            raise BadInput(
                f"Tags that start with {' or '.join(map(repr, _RESERVED))} are set for you. Rename the tag '{name}'."
            )
        is_plain_path = posixpath.normpath(name) == name != "." and not name.startswith(("..", "/"))
        if not re.fullmatch(rf"[/\w.\- :]{{1,{_LONGEST_NAME}}}", name) or not is_plain_path:
            raise BadInput(
                f"MLflow refuses a tag called '{name}'. Use up to {_LONGEST_NAME} letters, digits, spaces "
                "and _ - . : with / only between words."
            )
