"""The forms that a user's strategy can take, each turned into `Steps`.

- Functions of `(view, state, params)`, as ours are. They are compiled unless the YAML says not to.
- A class with `choose(self, view)`, of which each game gets a new one; or a function `choose(view)`. These are plain
  Python, are given a `PlainView`, and return a row and a column.

Any form may also have `volley`, for blind Salvo. An argument `past` beside the settings is given the
earlier games of the series.
"""

import copy
import inspect
import operator
import reprlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from sim.compiling.instructions import zero_bytes
from sim.compiling.jit import checked, ordinary
from sim.compiling.records import Record, widen
from sim.compiling.stand_ins import stand_in
from sim.engine.view import View
from sim.engine.volleys import NO_CHOICE
from sim.errors import PlayerError
from sim.own_code import PAST, OwnCode
from sim.players.own.blame import NOT_A_SQUARE, Foul
from sim.players.own.plain_view import Lender, PlainView
from sim.players.settings import check_settings
from sim.players.steps import Steps
from sim.rules import STRIDE, Rules, SquareCode


def takes_past(function: Any, settings: Mapping[str, Any]) -> bool:
    """Says whether code asks for the earlier games of its series, by an argument of that name that is no setting."""
    with suppress(TypeError, ValueError):  # Not everything has a signature.
        return PAST in inspect.signature(function).parameters and PAST not in settings
    return False


def remembers(code: OwnCode, module: ModuleType, settings: Mapping[str, Any]) -> bool:
    """Says whether a strategy asks for the past, wherever its settings go."""
    chooser = getattr(module, "choose", None) or _only_class(code, module)
    prepare = getattr(chooser if hasattr(chooser, "prepare") else module, "prepare", None)
    return takes_past(prepare or chooser, settings)


def steps_of(
    code: OwnCode, module: ModuleType, rules: Rules, settings: Mapping[str, Any], lend: Lender
) -> tuple[Steps, bool]:
    """Returns the strategy's steps, and whether they are written for compiling. `debug` doesn't change that."""
    steps, is_for_compiling = _in_its_form(code, module, rules, settings, lend)
    return replace(steps, sees_race=code.sees_race), is_for_compiling


def _in_its_form(
    code: OwnCode, module: ModuleType, rules: Rules, settings: Mapping[str, Any], lend: Lender
) -> tuple[Steps, bool]:
    chooser = getattr(module, "choose", None) or _only_class(code, module)
    if not _takes_records(chooser, settings):
        if code.compiled:
            raise PlayerError(f"{code.name} is plain Python, by its form. Take `compiled: true` out of its YAML.")
        return _plain_steps(code, module, chooser, rules, settings, lend), False
    if code.compiled is not False and not code.debug:
        start, choose, volley = _compiled(module)
        return replace(Steps.of(code.name, module, rules, settings, start, choose), volley=volley), True
    return _uncompiled_steps(code, module, rules, settings), code.compiled is not False


def _only_class(code: OwnCode, module: ModuleType) -> type:
    own = {each for each in vars(module).values() if isinstance(each, type) and each.__module__ == module.__name__}
    found = [each for each in own if hasattr(each, "choose") and not own.intersection(each.__subclasses__())]
    if not found:
        raise PlayerError(f"{code.name} has no function `choose`, and no class with one. Add one.")
    if len(found) > 1:
        names = sorted(each.__name__ for each in found)
        raise PlayerError(f"{code.name} has several strategies: {', '.join(names)}. Add `choose = {names[0]}`, say.")
    return found[0]


def _takes_records(chooser: Any, settings: Mapping[str, Any]) -> bool:
    """Says whether it has two arguments after the view, and they are not just settings."""
    if isinstance(chooser, type) or hasattr(chooser, "choose"):
        return False
    inputs = inspect.signature(chooser).parameters.values()
    if any(each.kind is each.VAR_POSITIONAL for each in inputs):
        return True
    others = [each for each in inputs if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD)][1:3]
    return len(others) == 2 and not all(each.name in settings or each.default is not each.empty for each in others)


def _no_start(view: View, state: Record, params: Any) -> None:
    pass


@ordinary
def _wipe(record: Record) -> None:
    zero_bytes(record)


@lru_cache(maxsize=16)
def _compiled(module: ModuleType) -> tuple[Any, Any, Any]:
    def ready(function: Any) -> Any:
        return checked(function) if isinstance(function, FunctionType) else function

    own_start, own_choose = ready(getattr(module, "start", _no_start)), ready(module.choose)

    def start(view: View, state: Record, params: Any) -> None:
        _wipe(state)
        own_start(view, state, params)

    def choose(view: View, state: Record, params: Any) -> SquareCode:
        return widen(own_choose(view, state, params) | 0)  # Refuses anything but a whole number.

    return checked(start), checked(choose), ready(getattr(module, "volley", None))


def _uncompiled_steps(code: OwnCode, module: ModuleType, rules: Rules, settings: Mapping[str, Any]) -> Steps:
    own_start, own_choose = getattr(module, "start", _no_start), module.choose

    def start(view: View, state: Record, params: Any) -> None:
        _wipe(state)
        own_start(view, state, params)

    def choose(view: View, state: Record, params: Any) -> SquareCode:
        cell = own_choose(view, state, params)
        try:
            return operator.index(cell)
        except TypeError:
            if rules.wastes:
                return NO_CHOICE
            raise Foul(NOT_A_SQUARE) from None

    steps = Steps.of(code.name, module, rules, settings, start, choose)
    kind, params = steps.new_state().dtype, steps.params
    return replace(
        steps,
        params=params if hasattr(module, "prepare") else stand_in(np.array([params])),
        new_state=lambda: stand_in(np.zeros(1, kind)),
        shown=partial(stand_in, read_only=True),
    )


class _Game:
    """The state of a strategy in plain Python."""

    view: PlainView
    player: Any

    def __init__(self, shared: Any) -> None:
        self._shared = shared

    def copy(self) -> "_Game":
        other = copy.copy(self)
        other.player = copy.deepcopy(self.player, {id(each): each for each in (self._shared, self.view.rng)})
        return other


def _plain_steps(
    code: OwnCode, module: ModuleType, chooser: Any, rules: Rules, settings: Mapping[str, Any], lend: Lender
) -> Steps:
    prepare = getattr(chooser if hasattr(chooser, "prepare") else module, "prepare", None)
    if prepare:
        check_settings(prepare, 1, settings, code.name)
    prepared = (prepare(rules, **settings),) if prepare else ()
    new_player = _maker(code, module, chooser, rules, prepared, {} if prepare else settings)
    rows, columns, index = rules.rows, rules.columns, operator.index

    def start(views: np.ndarray, game: _Game, params: None) -> None:
        game.view, game.player = PlainView(rules, views, lend), new_player()
        if hasattr(game.player, "start"):
            game.player.start(game.view)

    def choose(views: np.ndarray, game: _Game, params: None) -> SquareCode:
        view = game.view
        view.__dict__.clear()
        return code_of(game.player.choose(view))

    def volley(views: np.ndarray, game: _Game, params: None, size: int, cells: np.ndarray) -> None:
        game.view.__dict__.clear()
        squares = game.player.volley(game.view, size)
        squares = list(squares) if isinstance(squares, Iterable) else []
        if len(squares) != size and not rules.wastes:
            raise Foul(f"`volley` must return a list of {size} squares, but it gave {reprlib.repr(squares)}.")
        for shot, square in enumerate(squares[:size]):
            cells[shot] = code_of(square)

    def code_of(square: Any) -> SquareCode:
        try:
            row, column = square
            row, column = index(row), index(column)
        except (TypeError, ValueError):
            fault = (
                f"`choose` must return (row, column), as whole numbers, but it gave {reprlib.repr(square)}. "
                "For an action, return divmod(action, view.rules.columns)."
            )
        else:
            if 0 <= row < rows and 0 <= column < columns:
                return row * STRIDE + column
            fault = f"it fired at ({row}, {column}), off the {rules.size} board. Rows and columns count from 0."
        if rules.wastes:
            return NO_CHOICE
        raise Foul(fault)

    def heat(views: np.ndarray, game: _Game, params: None) -> Any:
        return game.player.heat(game.view)

    has_heat, has_volley = (
        hasattr(chooser if hasattr(chooser, "choose") else module, name) for name in ("heat", "volley")
    )
    new_game = partial(_Game, prepared and prepared[0])
    steps = Steps(code.name, rules, start, choose, heat if has_heat else None, None, new_game, lambda views: views)
    return replace(steps, volley=volley if has_volley else None)


def _maker(
    code: OwnCode, module: ModuleType, chooser: Any, rules: Rules, prepared: tuple[Any, ...], named: Mapping[str, Any]
) -> Callable[[], Any]:
    """Returns what makes each game's player, so that nothing a game does to its attributes outlasts it."""
    if hasattr(chooser, "choose") and not isinstance(chooser, type):
        return partial(copy.deepcopy, chooser)
    if isinstance(chooser, type):
        parameters = list(inspect.signature(chooser).parameters)
        if prepared and parameters[:1] == ["rules"]:
            prepared = (rules, *prepared)
        elif "rules" in parameters:
            named = {**named, "rules": rules}
        check_settings(chooser, len(prepared), named, code.name)
        return partial(chooser, *prepared, **named)
    check_settings(chooser, 1 + len(prepared), named, code.name)

    def bound(function: Any) -> Any:
        return (lambda *given: function(*given, *prepared, **named)) if prepared or named else function

    functions = {name: bound(getattr(module, name)) for name in ("choose", "heat", "volley") if hasattr(module, name)}
    return partial(SimpleNamespace, **functions)
