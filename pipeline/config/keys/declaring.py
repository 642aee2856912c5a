"""A setting is a pydantic field. Its type, its limits and its default give its check, its message and its help.

The keys of a run are fields of the models in `settings`. A YAML file's default and `allowed` are made into a field too.

>>> class Oven(Section):
...     heat: int = Field(default=180, ge=50, le=250, description="in degrees")
>>> heat = settings_of(Oven)["heat"]
>>> heat.described(), heat.read("heat", "2e2")
('in degrees (180)', 200)
>>> Setting.like(1.0, {"min": 0}).read("depth", -1)
Traceback (most recent call last):
pipeline.errors.BadInput: depth is '-1'. Give a number from 0 up.
"""

from collections.abc import Mapping
from enum import StrEnum
from functools import cached_property, lru_cache
from types import UnionType
from typing import Annotated, Any, ClassVar, Literal, Union, get_args, get_origin

from annotated_types import Ge, Le
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, create_model
from pydantic.fields import FieldInfo

from pipeline.config.keys.values import as_type, holds_mapping, plain, text_of
from pipeline.errors import BadInput, unknown
from pipeline.support.spelling import show

VERBATIM = "verbatim"
"""Marks a text that is taken as typed. Paths and addresses hold characters that mean something to Hydra."""


class Topic(StrEnum):
    """A heading in `--help`. A command that takes a topic takes all its keys."""

    MODEL = "What is played"
    RUN = "Playing"
    TESTS = "Comparing"
    OUTPUT = "Output"
    OWN_WORK = "Your own files"
    OTHER = "More"


class Section(BaseModel):
    """Some settings that share a topic. A field that is itself a section has dotted keys."""

    model_config = ConfigDict(frozen=True, populate_by_name=True, defer_build=True)
    topic: ClassVar[Topic] = Topic.OTHER


class Setting:
    """Reads the values of one field. A tuple of some type takes any number of them, and a dict takes dotted keys."""

    def __init__(self, field: FieldInfo, topic: Topic = Topic.OTHER, kind: Any = None) -> None:
        """`kind` is the type that values are read as, where the field has only choices to show it."""
        self.help, self.default, self.topic = field.description or "", field.default, topic
        self.is_verbatim = VERBATIM in field.metadata
        self.is_open = get_origin(field.annotation) is dict
        self.is_many = get_origin(field.annotation) is tuple
        self._item = _item_type(field.annotation)
        self.choices = get_args(self._item) if get_origin(self._item) is Literal else ()
        self.low: Any = next((each.ge for each in field.metadata if isinstance(each, Ge)), None)
        self.high: Any = next((each.le for each in field.metadata if isinstance(each, Le)), None)
        self._type = kind or (str if self.choices else self._item)

    @staticmethod
    def like(example: Any, allowed: Any = None) -> "Setting":
        """Makes a setting with the type of `example`, or with any type if that is None.

        `allowed` is a list of choices, or a mapping with `min` and `max`.
        """
        limits = allowed if isinstance(allowed, Mapping) else {}
        choices = plain(allowed) if isinstance(allowed, list) else ()
        kind: Any = Any if example is None else type(plain(example))
        return _made(kind, choices, limits.get("min"), limits.get("max"))

    def answers_to(self, name: str, key: str) -> bool:
        return key.startswith(f"{name}.") if self.is_open else key == name

    def described(self, *, with_default: bool = True) -> str:
        """Returns its line of `--help`."""
        choices = f": {', '.join(self.choices)}" if self.choices else ""
        has_default = self.default not in (None, "", (), {}) and not isinstance(self.default, bool)
        return self.help + choices + (f" ({show(self.default)})" if with_default and has_default else "")

    def read(self, name: str, value: Any) -> Any:
        """Returns a value in this setting's type, or raises BadInput. `name` is the key as it is typed."""
        if holds_mapping(value):
            raise BadInput(f"{name} can't be a mapping. Give a number, a word or a list.")
        typed = as_type(value, self._type)
        try:
            self._validator.validate_python(typed, strict=True)
        except ValidationError:
            raise self._refusal(name, text_of(value)) from None
        return typed

    @cached_property
    def _validator(self) -> TypeAdapter[Any]:
        limited: Any = Annotated[self._item, Field(ge=self.low, le=self.high)]
        return TypeAdapter(limited)

    def _refusal(self, name: str, text: str) -> BadInput:
        if self._type is bool:
            wanted = "true or false"
        elif self.choices:
            return unknown(name, text, map(show, self.choices))
        elif self._type is tuple:
            wanted = f"a list in brackets, such as '{name}=[3,2]'"
        else:
            wanted = ("a whole number" if self._type is int else "a number") + self._range()
        return BadInput(f"{name} is '{text}'. Give {wanted}.")

    def _range(self) -> str:
        if self.low is None:
            return "" if self.high is None else f" up to {self.high:,}"
        return f" from {self.low:,} up" if self.high is None else f" from {self.low:,} to {self.high:,}"


def _item_type(annotation: Any) -> Any:
    """Returns the type of one value: `int` for `int | None` or `tuple[int, ...]`, and `str` for `dict[str, str]`."""
    return get_args(annotation)[0] if get_origin(annotation) in (Union, UnionType, tuple, dict) else annotation


@lru_cache(maxsize=1024, typed=True)
def _made(kind: Any, choices: tuple[Any, ...], low: float | None, high: float | None) -> Setting:
    annotation: Any = Literal[choices] if choices else kind
    model = create_model("Yaml", __base__=Section, value=(annotation, Field(None, ge=low, le=high)))
    return Setting(model.model_fields["value"], kind=kind)


def checked(name: str, value: Any, like: Any, allowed: Any = None) -> Any:
    """Reads a value for a setting whose type is known from an example. A limit alone says that it is a number."""
    if like is None and isinstance(allowed, Mapping) and allowed:
        like = 0 if isinstance(value, int) else 0.0
    return Setting.like(like, allowed).read(name, value)


def settings_of(*sections: type[Section]) -> dict[str, Setting]:
    """Returns their settings by key."""
    found: dict[str, Setting] = {}
    for section in sections:
        for name, field in section.model_fields.items():
            if isinstance(field.default, Section):
                inner = type(field.default).model_fields
                found |= {f"{name}.{key}": Setting(each, section.topic) for key, each in inner.items()}
            else:
                found[field.alias or name] = Setting(field, section.topic)
    return found
