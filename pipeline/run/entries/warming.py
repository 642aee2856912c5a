"""Fills this machine's cache of compiled code, outside any sandbox, so that no entrant compiles it on its clock."""

import importlib
import math
import re
from contextlib import closing, suppress
from functools import cache

import numpy as np

from pipeline.config.entrants import Entrant
from pipeline.run.own_players import built_in
from sim.engine.layouts import dealt
from sim.errors import SettingError
from sim.players.host import Host
from sim.players.live import LocalShooter
from sim.players.own import speaker
from sim.players.steps import Steps
from sim.rules import Rules

_MOST_BORROWED = 8


def warm(entrant: Entrant, rules: Rules) -> None:
    """Only the names of the built-ins that it may call are taken from its files."""
    if entrant.archive and entrant.roles != entrant.of_command:
        names = re.findall(rb"built_in\(\s*['\"]([a-z_]{1,30})['\"]", entrant.archive.path.read_bytes())
        for name in [None, *sorted(set(names))[:_MOST_BORROWED]]:
            _in_a_host(rules, name and name.decode())


@cache
def _in_a_host(rules: Rules, strategy: str | None) -> None:
    """Warming up seeds the global generators, which in this process may be a notebook's."""
    with closing(Host()) as host:
        host.call(_compile, rules, strategy)
        host.receive(math.inf)


def _compile(rules: Rules, strategy: str | None) -> None:
    key = np.uint64(0)
    if strategy is None:
        speaker.warm_up(rules)
        dealt(rules)(key, 0, 1)
        return
    with suppress(SettingError):
        name, settings = built_in(strategy, {}, rules)
        module = importlib.import_module(name)
        LocalShooter.for_game(Steps.of_ours(name, module, rules, settings), key, 0).shoot()
