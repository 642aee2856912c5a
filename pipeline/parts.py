"""A strategy or a placement with its settings, as a frozen value with an identity."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from pipeline.support.data_files import DataFile
from pipeline.support.spelling import show
from sim.errors import SettingError
from sim.own_code import Helper, OwnCode
from sim.rules import Rules
from sim.settling import Settled
from sim.units import GAMES, Units


@dataclass(frozen=True)
class Dependencies:
    """What a user's code was found to import and to read, beyond the files that its YAML lists."""

    helpers: tuple[Helper, ...]
    files: tuple[DataFile, ...]
    """Each is named by its path from the working folder."""
    uncopied: tuple[str, ...]
    """The paths of files that are outside the project, or too large to travel."""
    is_complete: bool
    """False if the code may also depend on something that can't be seen."""


@dataclass(frozen=True)
class Traits:
    """What a built-in says of itself, under `traits` in its YAML file. The pipeline goes by these, and not by names."""

    studied: str | None = None
    """For an adversary, the setting that its study of the shooter decides. Giving that setting skips the study."""
    study_name: str = "study"
    """What findings call one study."""
    in_series: str | None = None
    """The placement that takes its place as a command's default when games come in series."""
    learns: bool = False
    """Whether it learns from the earlier games of a series."""
    is_uniform: bool = False
    is_worst_case: bool = False
    """Whether it always plays the one layout that is hardest for the shooter."""
    is_of_people: bool = False
    """Whether it hides as people do, so that a report describes its habits."""
    is_fitted: bool = False
    """Whether `fit` can work out its weights."""
    is_fitted_to_worst_case: bool = False
    """Whether that fit is against the hardest layouts, whatever placement is given."""
    weights_of: str | None = None
    """If it takes a file of `weights`, whose fit writes that."""
    is_mix: bool = False
    """Whether it is made of the strategies that its setting `of` names."""
    credit: str = ""
    """What a report must say of the data behind it."""
    lists: tuple[str, ...] = ()
    """The settings that take a list, although their default is null."""
    if_absent: tuple[tuple[str, Any], ...] = ()
    """The settings that it can do without, each with the value that it then plays by."""


@dataclass(frozen=True)
class Part:
    """A strategy or a placement, with its settings."""

    name: str
    module: str
    """One of our modules, or the path of a user's file."""
    settings: tuple[tuple[str, Any], ...] = ()
    own: OwnCode | None = None
    """The user's code. One of ours has none."""
    files: tuple[tuple[str, DataFile | tuple[DataFile, ...]], ...] = ()
    """What the settings that name data files stand for."""
    pickle: DataFile | None = None
    """The file that holds an object from a notebook."""
    group: str = ""
    """For a user's code: whether it is a strategy or a placement."""
    secrets: tuple[tuple[str, Any], ...] = field(default=(), repr=False)
    """The true values of the settings that hold secrets. `settings` has them masked."""
    dependencies: dict[Rules, Dependencies] = field(default_factory=dict, repr=False, compare=False)
    """For a user's code. Only running it shows them, so `run.own_players` fills this in."""
    tapes: dict[str, DataFile] = field(default_factory=dict, repr=False, compare=False)
    """For a recorded player: the tape of each of its jobs, once `run.taped` has attached it."""
    supports: tuple[tuple[str, tuple[Any, ...]], ...] = field(default=(), repr=False)
    """For each rule that it is particular about, the values that it can play under."""
    unusual: tuple[str, ...] = field(default=(), repr=False, compare=False)
    """The settings that are not as its YAML file has them."""
    layout_names: tuple[str, ...] = field(default=(), repr=False, compare=False)
    layout_owners: tuple[str | None, ...] = field(default=(), repr=False, compare=False)
    units: Units = field(default=GAMES, repr=False, compare=False)
    traits: Traits = field(default=Traits(), repr=False, compare=False)
    played_by: str | None = None
    """Tells apart a strategy's games by two versions of the code, where they are analysed side by side."""
    keep: int = 1
    """For a placement: the games of a series for which each fleet is kept."""
    is_entrant: bool = False
    """Whether it is a stranger's, in a tournament. Only `run.entries` may then run it."""
    description: str = field(default="", repr=False, compare=False)
    members: tuple["Part", ...] = ()
    """For a mix: its strategies, none of which is a mix. Its setting `shares` adds up to 1."""

    @classmethod
    def settled(cls, name: str, module: str, settled: Settled, traits: Traits) -> "Part":
        """Makes one of ours."""
        settings = tuple(sorted(settled.settings.items()))
        return cls(
            name,
            module,
            settings,
            layout_names=settled.layout_names,
            layout_owners=settled.layout_owners,
            units=settled.units,
            traits=traits,
        )

    @property
    def options(self) -> dict[str, Any]:
        return dict(self.settings)

    def mixing(self, members: Sequence["Part"], shares: Sequence[float]) -> "Part":
        """Gives a mix its members. Those that are mixes give way to their own, and those with no share are dropped."""
        merged: dict[Part, float] = {}
        for member, share in zip(members, shares, strict=True):
            for each, part in zip(member.players, member.options["shares"] if member.members else [1], strict=True):
                merged[each] = merged.get(each, 0) + share * part
        total, kept = math.fsum(merged.values()), tuple(each for each in merged if merged[each])
        options = {"of": tuple(each.name for each in kept), "shares": tuple(round(merged[k] / total, 12) for k in kept)}
        return replace(self.with_options(options), members=kept)

    @property
    def players(self) -> tuple["Part", ...]:
        """Those whose code plays: the members of a mix, or else the part itself."""
        return self.members or (self,)

    @property
    def own_codes(self) -> list[OwnCode]:
        return [each.own for each in self.players if each.own]

    @property
    def is_program(self) -> bool:
        return any(code.command for code in self.own_codes)

    @property
    def watches(self) -> bool:
        """For a strategy: whether, in a duel, its shots may depend on the other side's."""
        return any(code.command or code.sees_race for code in self.own_codes)

    @property
    def is_recorded(self) -> bool:
        return any(code.is_recorded for code in self.own_codes)

    @property
    def is_dear(self) -> bool:
        """Whether its YAML says `recorded: true`, which is taken to mean that each call costs something."""
        return any(code.recorded for code in self.own_codes)

    @property
    def layouts(self) -> list[str]:
        """The layouts from a file, which one of ours plays or starts from."""
        ours = (each for each in self.players if not each.own)
        return [line for each in ours for line in (each.options.get("layouts") or "").splitlines()]

    @property
    def data_files(self) -> list[DataFile]:
        return [file for _, each in self.files for file in (each if isinstance(each, tuple) else [each])]

    @property
    def kind(self) -> object:
        """Parts of one kind play at much the same rate. A user's setting may be a depth of search."""
        return (self.name, self.settings) if self.own or self.members else self.name

    def check_suits(self, rules: Rules) -> None:
        for key, values in self.supports:
            if (value := getattr(rules, key)) not in values:
                choices = (
                    ", ".join(map(show, values)) if len(values) < 6 else f"{show(values[0])} to {show(values[-1])}"
                )
                raise SettingError(
                    f"{self.name} supports rules.{key}={choices}, and not {show(value)}. Give rules that it supports."
                )

    def with_options(self, options: Mapping[str, Any]) -> "Part":
        return replace(self, settings=tuple(sorted((self.options | dict(options)).items())))

    @cached_property
    def identity(self) -> dict[str, Any]:
        # Null settings are left out, so that a setting added later, with null as its default, changes no identity.
        settings = {key: show(value) for key, value in self.settings if value is not None}
        identity = {"name": self.name, "settings": settings | ({"keep": show(self.keep)} if self.keep > 1 else {})}
        return identity | ({"members": [each.identity for each in self.members]} if self.members else {})
