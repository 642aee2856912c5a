"""What the pages offer under each rule set. A choice that can't be played is left out, with the reason why."""

from collections.abc import Callable, Iterable
from typing import Any

from pipeline.browser import changes, levels, shapes
from pipeline.browser.menu import Menu
from pipeline.config.groups.options import Option
from pipeline.errors import BadInput
from sim.errors import SettingError
from sim.rules import Rules


def shown(menu: Menu) -> dict[str, Any]:
    under = {name: _under(menu, rules) for name, rules in menu.rule_sets.items()}
    return {
        "levels": [level._asdict() for level in levels.LEVELS],
        "first": levels.FIRST_CHOICES,
        "changes": changes.on_offer(),
        "rules": [
            _entry(menu.options["rules"][name]) | shapes.of_rules(menu.rule_sets[name]) | offered
            for name, offered in under.items()
            if offered["strategies"]
        ],
        "left_out": {
            name: next(iter(offered["left_out"]["strategies"].values()))
            for name, offered in under.items()
            if not offered["strategies"]
        },
    }


def players(menu: Menu, rules: Rules) -> dict[str, Any]:
    """Returns what can shoot and hide under these rules. It refuses them if nothing can."""
    if not (offered := _under(menu, rules))["strategies"]:
        raise BadInput(next(iter(offered["left_out"]["strategies"].values())))
    return offered


def strategies(menu: Menu, rules: Rules) -> list[dict[str, Any]]:
    options = menu.options["strategy"]
    faults = _faults(options, lambda name: menu.cell(name, None, rules))
    return [_entry(option) for name, option in options.items() if name not in faults]


def _under(menu: Menu, rules: Rules) -> dict[str, Any]:
    shooters, placements = menu.options["strategy"], menu.options["placement"]
    bad_strategies = _faults(shooters, lambda name: menu.cell(name, None, rules))
    shooter = min(shooters, key=bad_strategies.__contains__)  # Any that can play will do.
    bad_placements = _faults(placements, lambda name: menu.cell(shooter, None, rules, name))
    return {
        "strategies": [_entry(option) for name, option in shooters.items() if name not in bad_strategies],
        "placements": [_entry(option) for name, option in placements.items() if name not in bad_placements],
        "left_out": {"strategies": bad_strategies, "placements": bad_placements},
    }


def _faults(names: Iterable[str], build: Callable[[str], object]) -> dict[str, str]:
    faults = {}
    for name in names:
        try:
            build(name)
        except (BadInput, SettingError) as error:
            faults[name] = str(error)
    return faults


def _entry(option: Option) -> dict[str, Any]:
    exponent = option.settings.get("exponent")
    return {"name": option.name, "about": option.description, "own": option.is_own} | (
        {"exponent": f"{exponent:g}"} if isinstance(exponent, int | float) else {}
    )
