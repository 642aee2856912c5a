"""What `reset(options=...)` takes."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from sim.engine.layouts import encode
from sim.errors import SettingError
from sim.rules import Rules


def given_layout(rules: Rules, options: Mapping[str, Any]) -> np.ndarray | None:
    """The position codes of `options["layout"]`, if it is there. Any other option is refused."""
    for name in options:
        if name != "layout":
            raise SettingError(
                f"reset() has no option {name!r}. It takes 'layout', and in a vector environment 'reset_mask' too."
            )
    text = options.get("layout")
    if text is None:
        return None
    if not isinstance(text, str):
        raise SettingError(
            "The option 'layout' is a text with each ship's ends in the fleet's order: 'A1-A5 C2-F2 ...'."
        )
    return encode([rules.parse_layout(text)])[0]
