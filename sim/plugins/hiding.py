"""Turns a placement's module into a sampler of layouts.

A placement is a module with one of these, each also given the placement's settings by name:

- `allows(rules, position)`: ships are placed as under `random`, among the positions that it allows;
- `place(rules, rng)`: returns a whole layout, drawn with the NumPy generator `rng`;
- `sampler(rules)`: returns a `Sampler`, for speed.

An *adversary* looks at the shooter before it hides. It has `study(strategy, key, leads)`, which returns the value of
the setting that `STUDIED` names, and is skipped if the user gives that setting. If it also has `lead(strategy, key)`,
that is run `restarts` times first, in parallel, to give the `leads`. `study_games()` is what all that costs, in whole
games, and `STUDY_NAME` is what findings call one study. One whose settings give it several `Units` is studied once for
each, and has `sampler_in_turn(rules, studies)`. `sim.plugins.probing` explains `probe`.
"""

from collections.abc import Mapping
from types import ModuleType
from typing import Any

import numpy as np

from sim.engine.layouts import Sampler, dealt, encode
from sim.errors import PlayerError, SettingError
from sim.plugins import loading
from sim.plugins.blame import blamed
from sim.rules import Layout, Rules


def build_sampler(module: ModuleType, rules: Rules, settings: Mapping[str, Any]) -> Sampler:
    with blamed(module):
        for name, inputs in (("sampler", 1), ("allows", 2), ("place", 2)):
            if hasattr(module, name):
                loading.check_settings(getattr(module, name), inputs, settings)
        if hasattr(module, "sampler"):
            return module.sampler(rules, **settings)
        if hasattr(module, "allows"):
            return dealt(rules, lambda position: module.allows(rules, position, **settings))
    if not hasattr(module, "place"):
        raise PlayerError(f"{module.__file__} has neither `allows(rules, position)` nor `place(rules, rng)`. Add one.")

    def place(key: np.uint64, game: int) -> Layout:
        with blamed(module, lambda: game):
            try:
                layout = tuple(module.place(rules, np.random.default_rng([int(key), game]), **settings))
                rules.check_layout(layout)
            except SettingError as error:
                raise PlayerError(f"{module.__file__} gave an illegal layout in game {game}: {error}") from None
        return layout

    return lambda key, first, games: encode([place(key, game) for game in range(first, first + games)])
