"""Turns one of our placements into a sampler of layouts.

Its module has `sampler(rules)`, which returns a `Sampler`, or else `allows(rules, position)`, in which case ships are
placed as under `random`, among the positions that it allows. Each is also given the placement's settings by name.

An *adversary* looks at the shooter before it hides. It has `study(strategy, key, leads)`, which returns the value of
the setting that its trait `studied` names, and is skipped if the user gives that setting. If it also has
`lead(strategy, key)`, that is run `restarts` times first, in parallel, to give the `leads`. `study_games()` is what all
that costs, in whole games. One whose settings give it several `Units` is studied once for
each, and has `sampler_in_turn(rules, studies)`. `sim.players.probing` explains `probe`.

One that looks at the earlier games of a series also has `hider(rules)`, which returns a `Hider`. Its sampler then gives
what it does with no games to look at.
"""

from collections.abc import Mapping
from types import ModuleType
from typing import Any

from sim.engine.layouts import Sampler, dealt
from sim.players.settings import check_settings
from sim.rules import Rules


def build_sampler(module: ModuleType, rules: Rules, settings: Mapping[str, Any]) -> Sampler:
    if hasattr(module, "sampler"):
        check_settings(module.sampler, 1, settings, str(module.__file__))
        return module.sampler(rules, **settings)
    check_settings(module.allows, 2, settings, str(module.__file__))
    return dealt(rules, lambda position: module.allows(rules, position, **settings))
