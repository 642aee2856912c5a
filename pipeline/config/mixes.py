"""Builds a mix from the strategies that it names."""

import math
import shlex
from collections.abc import Mapping, Sequence
from typing import Any

from pipeline.config.groups.catalogue import Catalogue
from pipeline.config.keys.declaring import checked
from pipeline.config.keys.settings import Settings
from pipeline.config.keys.values import Verbatim, text_of
from pipeline.config.syntax.overrides import Overrides, parse
from pipeline.config.variants import Variant, part_of, variants_of
from pipeline.errors import BadInput
from pipeline.parts import Part
from pipeline.support.spelling import show
from sim.rules import Rules

MOST_MEMBERS = 30
"""A worker keeps 32 strategies ready at once."""


def strategy_of(
    catalogue: Catalogue, variant: Variant, rules: Rules, settings: Settings, inside: Sequence[str] = ()
) -> Part:
    """Builds any strategy. `inside` names the mixes that it is to be a member of."""
    part = part_of("strategy", variant, rules, settings)
    if not part.traits.is_mix:
        return part
    if part.name in inside:
        raise BadInput(f"The mix {part.name} is a member of itself. Take it out of `of`.")
    texts, shares = _listed(part.options)
    members = []
    for text in texts:
        grid = _member_keys(text)
        variant, *others = variants_of(catalogue, "strategy", grid)
        if others:
            raise BadInput(f"'{text}' in strategy.of stands for several strategies. List each of them on its own.")
        members.append(strategy_of(catalogue, variant, rules, settings, (*inside, part.name)))
        if secret := next((key for key, _ in members[-1].secrets if f"strategy.{key}" in grid), None):
            raise BadInput(f"{secret} is a secret, and strategy.of is shown in reports. Put it in the member's YAML.")
    mix = part.mixing(members, shares)
    check_members(len(mix.members))
    return mix


def check_members(count: int) -> None:
    if count > MOST_MEMBERS:
        raise BadInput(f"The mix would have {count:,} strategies, and the limit is {MOST_MEMBERS}. Give fewer.")


def member_text(name: str, settings: Mapping[str, Any]) -> str:
    """Returns a strategy as an item of `strategy.of`.

    >>> member_text("weighted", {"exponent": 5.0, "finish": "room"})
    'weighted exponent=5 finish=room'
    """
    return shlex.join([name, *(f"{key}={show(value)}" for key, value in settings.items())])


def _listed(options: Mapping[str, Any]) -> tuple[list[str], list[float]]:
    texts, shares = options["of"], options.get("shares")
    if not isinstance(texts, tuple) or not texts:
        raise BadInput(f"strategy.of is '{text_of(texts)}'. Give a list in brackets, as in 'strategy.of=[density,x]'.")
    shares = (1,) * len(texts) if shares is None else shares
    if not isinstance(shares, tuple) or len(shares) != len(texts):
        raise BadInput(
            f"strategy.shares is '{text_of(shares)}'. Give a list in brackets, with a number for each of the "
            f"{len(texts)} in strategy.of."
        )
    numbers = [checked("A share", each, 0.0, {"min": 0}) for each in shares]
    if not 0 < sum(numbers) < math.inf:
        raise BadInput(f"strategy.shares is '{text_of(shares)}'. Give finite numbers that are not all zero.")
    return list(map(text_of, texts)), numbers


def _member_keys(text: str) -> Overrides:
    try:
        name, *words = shlex.split(text)
    except ValueError:
        raise BadInput(f"Can't read '{text}' in strategy.of. Give a name, then any settings as key=value.") from None
    return {"strategy": [Verbatim(name)], **parse(f"strategy.{word.removeprefix('strategy.')}" for word in words)}
