"""Reads the right side of `key=value` with Hydra's sweep grammar, and closes the gaps in it.

>>> sweep_values("exponent", "sort(range(10,45,10),reverse=true)"), sweep_values("exponent", "1..3,inf")
([40, 30, 20, 10], [1, 2, 3, inf])
"""

import math
import random
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from typing import Any

from hydra.core.override_parser.overrides_parser import create_functions
from hydra.core.override_parser.overrides_visitor import HydraErrorListener, HydraOverrideVisitor
from hydra.core.override_parser.types import ChoiceSweep, Glob, IntervalSweep, Quote, QuotedString, RangeSweep, Sweep
from hydra.errors import HydraException
from hydra.grammar.gen.OverrideLexer import CommonTokenStream, InputStream, OverrideLexer  # type: ignore[attr-defined]
from hydra.grammar.gen.OverrideParser import OverrideParser

from pipeline.config.keys.values import Roundable, plain, text_of, written
from pipeline.errors import BadInput

MAX_CELLS = 10_000

_hydras_functions = cache(create_functions)


@dataclass(frozen=True)
class Wildcard:
    """A `glob(...)`, which waits for the list of names to choose from."""

    text: str
    select: Callable[[list[str]], list[str]]


def check_size(cells: int) -> None:
    if cells > MAX_CELLS:
        raise BadInput(f"The grid has {cells:,} cells, and the limit is {MAX_CELLS:,}. Split it into several sweeps.")


def quoted(text: str) -> str:
    return QuotedString(text, Quote.single).with_quotes()


def sweep_values(key: str, text: str) -> list[Any] | Wildcard:
    argument = f"{key}={text}"
    try:
        value = _Reader(argument).visit(_tree(text))
    except (HydraException, RecursionError, ValueError) as error:
        if isinstance(error.__cause__, BadInput):
            raise error.__cause__ from None
        if re.fullmatch(r"\w[\w.-]*(,\w[\w.-]*)*", text):  # Hydra's grammar has no letters beyond ASCII.
            return [each for word in text.split(",") for each in _word(argument, word)]
        raise BadInput(
            f"Can't read '{argument}'. Give a value, a list such as 1,2,inf or 1..4,inf, or one of "
            "range(1,101), logrange(1,100,9) and glob(*), quoted for the shell."
        ) from None
    return Wildcard(text, value.filter) if isinstance(value, Glob) else _members(argument, value)


def _word(argument: str, word: str) -> list[Any]:
    try:
        return _members(argument, _Reader(argument).visit(_tree(word)))
    except (HydraException, ValueError):
        return [word]


def _tree(text: str) -> Any:
    lexer = OverrideLexer(InputStream(f"key={text}"))
    parser = OverrideParser(CommonTokenStream(lexer))
    for stage in (lexer, parser):
        stage.removeErrorListeners()
        stage.addErrorListener(HydraErrorListener())
    return parser.override().value()


class _Reader(HydraOverrideVisitor):
    """Hydra's reader, which here keeps each word's spelling, knows `1..4`, and sorts and shuffles by itself."""

    def __init__(self, argument: str) -> None:
        super().__init__(self)
        self._argument = argument

    def visitPrimitive(self, ctx: Any) -> Any:
        guess, text = super().visitPrimitive(ctx), ctx.getText().strip()
        if isinstance(guess, QuotedString):
            return guess.text
        is_in_list = isinstance(ctx.parentCtx.parentCtx, OverrideParser.ListContainerContext)
        if not is_in_list and (ends := re.fullmatch(r"(-?\d+)\.\.(-?\d+)", text)):
            return RangeSweep(start=int(ends[1]), stop=int(ends[2]) + 1)
        return written(guess, text)

    def eval(self, call: Any) -> Any:
        if call.name == "logrange":
            return ChoiceSweep(list=_log_range(self._argument, *plain(call.args), **call.kwargs))
        if call.name == "glob":
            call = replace(
                call, args=_texts(call.args), kwargs={name: _texts(each) for name, each in call.kwargs.items()}
            )
        elif call.name == "choice" and any(isinstance(each, RangeSweep) for each in call.args):
            return ChoiceSweep(list=call.args)
        elif call.name in ("sort", "shuffle"):
            # Hydra reverses a range by moving its ends, which gives other values unless the step divides the span.
            args = call.args
            if any(isinstance(each, Sweep) for each in args):
                args = [self._listed(ChoiceSweep(list=args))]
            kwargs = {name: self._listed(each) for name, each in call.kwargs.items()}
            call = replace(call, args=args, kwargs=kwargs)
        if call.name != "shuffle":
            return _hydras_functions().eval(call)
        # Seeded, since the first value is the baseline, and a command must give the same result again.
        (subject,) = [ChoiceSweep(list=call.args)] if len(call.args) > 1 else [*call.args, *call.kwargs.values()]
        items = (
            subject.list if isinstance(subject, ChoiceSweep) else subject if isinstance(subject, list) else [subject]
        )
        items = random.Random(0).sample(items, len(items))
        return items if isinstance(subject, list) else ChoiceSweep(list=items)

    def _listed(self, value: Any) -> Any:
        if isinstance(value, Sweep):
            return ChoiceSweep(list=_members(self._argument, value))
        return value if isinstance(value, list) else plain(value)


def _texts(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_texts, value))
    return value if value is None else text_of(value)


def _members(argument: str, value: Any) -> list[Any]:
    if isinstance(value, RangeSweep):
        return _range(argument, value.start, value.stop, value.step)
    if isinstance(value, IntervalSweep):
        raise BadInput(f"'{argument}' has no end of values. Use a list or range(start,stop,step).")
    if isinstance(value, ChoiceSweep):
        return [member for choice in value.list for member in _members(argument, choice)]
    if _holds_sweep(value):
        raise BadInput(
            f"'{argument}' has a sweep inside a list. Give glob(...) alone, and no range inside brackets or braces."
        )
    return [value]


def _holds_sweep(value: Any) -> bool:
    inside = value.values() if isinstance(value, dict) else value if isinstance(value, list) else []
    return isinstance(value, Sweep | Glob) or any(map(_holds_sweep, inside))


def _range(argument: str, *limits: Any) -> list[Any]:
    limits = plain(limits)
    try:
        # Exact steps, or range(0.1,0.4,0.1) would hold 0.30000000000000004 and its own stop.
        start, stop, step = (Fraction(repr(limit)) for limit in limits)
        count = math.ceil((stop - start) / step)
    except (ValueError, ZeroDivisionError):
        raise BadInput(f"'{argument}' never ends. Give finite limits, and a step other than zero.") from None
    if count < 1:
        raise BadInput(f"'{argument}' is an empty range. Put the lower end first: range(1,5) and 1..4 are 1, 2, 3, 4.")
    check_size(count)
    number = int if all(isinstance(limit, int) for limit in limits) else float
    return [number(start + index * step) for index in range(count)]


def _log_range(argument: str, *limits: Any, **named: Any) -> list[Any]:
    """So many values from one end to the other, in equal ratios, each with as few digits as tell them apart.

    >>> plain(_log_range("", 1, 100, 5))
    (1.0, 3.16, 10.0, 31.6, 100.0)
    """
    are_numbers = len(limits) == 3 and not named and all(type(each) in (int, float) for each in limits)
    if not are_numbers or not 0 < limits[0] < limits[1] < math.inf or type(limits[2]) is not int or limits[2] < 2:
        raise BadInput(
            f"Can't read '{argument}'. Give logrange(FIRST,LAST,COUNT), with 0 < FIRST < LAST and a count of 2 or more."
        )
    first, last, count = limits
    check_size(count)
    step = (math.log(last) - math.log(first)) / (count - 1)
    digits = min(max(3, 2 - math.floor(math.log10(step or 1e-17))), 17)
    inner = (float(f"{math.exp(math.log(first) + index * step):.{digits}g}") for index in range(1, count - 1))
    return [float(first), *map(Roundable, inner), float(last)]
