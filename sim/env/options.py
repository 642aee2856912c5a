"""What `reset(options=...)` takes."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from sim.engine.layouts import encode
from sim.errors import SettingError
from sim.rules import Layout, Rules

AGENTS = ("player_0", "player_1")


def given_layout(rules: Rules, options: Mapping[str, Any]) -> np.ndarray | None:
    """The position codes of `options["layout"]`, if it is there. Any other option is refused."""
    for name in options:
        if name != "layout":
            raise SettingError(
                f"reset() has no option {name!r}. It takes 'layout', and in a vector environment 'reset_mask' too."
            )
    text = options.get("layout")
    return None if text is None else encode([_read_layout(rules, text, "The option 'layout'")])[0]


def duel_options(rules: Rules, options: Mapping[str, Any]) -> tuple[dict[str, Layout], int | None]:
    """Returns the own fleets of the agents who are given one, and the player who is to begin, if one is named."""
    for name in options:
        if name not in ("layouts", "first", "options"):  # PettingZoo's `api_test` passes the last, which means nothing.
            raise SettingError(f"reset() has no option {name!r}. In a duel it takes 'layouts' and 'first'.")
    texts, first = options.get("layouts", {}), options.get("first")
    if not isinstance(texts, Mapping) or any(agent not in AGENTS for agent in texts):
        raise SettingError(
            f"The option 'layouts' is {texts!r}. Give a dict with a layout for 'player_0', for 'player_1' or for both."
        )
    if first not in (None, *AGENTS):
        raise SettingError(f"The option 'first' is {first!r}. Give 'player_0' or 'player_1'.")
    layouts = {agent: _read_layout(rules, text, f"The layout of {agent}") for agent, text in texts.items()}
    return layouts, None if first is None else AGENTS.index(first)


def _read_layout(rules: Rules, text: Any, what: str) -> Layout:
    if not isinstance(text, str):
        raise SettingError(f"{what} is a text with each ship's ends in the fleet's order: 'A1-A5 C2-F2 ...'.")
    return rules.parse_layout(text)
