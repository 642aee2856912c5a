"""A stored cell in a few words: its two names, and whatever else is unusual."""

from collections.abc import Mapping
from typing import Any

from pipeline.browser.menu import Menu
from pipeline.cells import typed_rules
from pipeline.config.groups.options import Option
from pipeline.config.keys.values import plain
from pipeline.parts import Traits
from pipeline.support.messages import counted
from pipeline.support.spelling import briefly, show
from sim.rules import Rules


def label(menu: Menu, identity: Mapping[str, Any]) -> str:
    sides = (_part(identity[group], menu.readable[group]) for group in ("strategy", "placement"))
    rules = Rules.from_identity(identity["rules"])
    named = [f"rules={name}" for name, each in menu.rule_sets.items() if each == rules and rules != Rules()]
    others = [f"{key}={show(identity[key])}" for key in ("seed", "series", "paired") if identity.get(key)]
    return ", ".join([" against ".join(sides), *(named[:1] or typed_rules(rules)), *others])


def shooter(menu: Menu, strategy: Mapping[str, Any]) -> str:
    return _part(strategy, menu.readable["strategy"])


def _part(part: Mapping[str, Any], options: Mapping[str, Option]) -> str:
    defaults = options[part["name"]].settings if part["name"] in options else {}
    usual = {key: show(plain(value)) for key, value in defaults.items() if key != "exponent"}
    traits = options[part["name"]].traits if part["name"] in options else Traits()
    implied = {} if traits.studied in part["settings"] else {key: show(value) for key, value in traits.if_absent}
    said = [
        counted(len(text.splitlines()), "layout") if key == "layouts" else f"{key}={briefly(text)}"
        for key, text in (implied | part["settings"]).items()
        if text.split() != usual.get(key, "").split()
    ]
    return part["name"] + (f" ({' '.join(said)})" if said else "")
