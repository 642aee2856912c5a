"""How a dataclass's fields become keys that users can give.

>>> @dataclass(frozen=True)
... class Oven:
...     heat: int = setting(180, "in degrees", {"min": 50, "max": 250})
>>> keys_of(Oven)["heat"].described
'in degrees (180)'
>>> build(Oven, {}, {}), build(Oven, {}, {"heat": ["2e2"]})
(Oven(heat=180), Oven(heat=200))
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, is_dataclass, replace
from enum import StrEnum
from typing import Any, TypeVar, get_args, get_origin

from pipeline.config.keys.values import checked, plain
from pipeline.errors import BadInput
from pipeline.support.spelling import show

T = TypeVar("T")


class Topic(StrEnum):
    """A heading in `--help`. A command that takes a topic takes all its keys."""

    MODEL = "What is played"
    RUN = "Playing"
    TESTS = "Comparing"
    OUTPUT = "Output"
    OWN_WORK = "Your own files"
    OTHER = "More"


@dataclass(frozen=True)
class Key:
    help: str
    topic: Topic = Topic.OTHER
    default: Any = None
    allowed: Any = None
    """A list of choices, or a mapping with `min` and `max`."""
    verbatim: bool = False
    """Paths and addresses hold characters that mean something to Hydra, so they are taken as typed."""
    is_open: bool = False
    """Whether users choose the names that are dotted under it."""

    def answers_to(self, name: str, key: str) -> bool:
        return key.startswith(f"{name}.") if self.is_open else key == name

    @property
    def described(self) -> str:
        choices = f": {', '.join(self.allowed)}" if isinstance(self.allowed, list) else ""
        default = "" if self.default in (None, ()) or isinstance(self.default, bool) else f" ({show(self.default)})"
        return self.help + choices + default


def setting(default: Any, help: str, allowed: Any = None, topic: Topic = Topic.OTHER, *, verbatim: bool = False) -> Any:
    """A field that is a key. Its annotation gives its type."""
    return field(metadata={"key": Key(help, topic, default, allowed, verbatim)})


def section(topic: Topic = Topic.OTHER) -> Any:
    """A field that is a dataclass of settings, whose keys are dotted."""
    return field(metadata={"topic": topic})


def keys_of(kind: Any) -> dict[str, Key]:
    keys: dict[str, Key] = {}
    for each in fields(kind):
        if is_dataclass(each.type):
            topic = each.metadata["topic"]
            keys |= {f"{each.name}.{name}": replace(key, topic=topic) for name, key in keys_of(each.type).items()}
        else:
            keys[each.name.rstrip("_")] = replace(each.metadata["key"], is_open=get_origin(each.type) is dict)
    return keys


def build(kind: type[T], from_yaml: Mapping[str, Any], given: Mapping[str, list[Any]], prefix: str = "") -> T:
    """Each field has the value that was given, or else the one in YAML, or else its default."""
    values: dict[str, Any] = {}
    for each in fields(kind):  # type: ignore[arg-type]
        name = prefix + each.name.rstrip("_")
        if is_dataclass(each.type):
            values[each.name] = build(each.type, from_yaml.get(each.name) or {}, given, f"{name}.")  # type: ignore[arg-type]
        elif get_origin(each.type) is dict:
            under = [key for key in given if key.startswith(f"{name}.")]
            values[each.name] = {
                key[len(name) + 1 :]: _read(key, Key("", default="", verbatim=True), str, given[key]) for key in under
            }
        else:
            key = each.metadata["key"]
            values[each.name] = _read(name, key, each.type, given.get(name, [from_yaml.get(each.name, key.default)]))
    return kind(**values)


def _read(name: str, key: Key, annotation: Any, values: list[Any]) -> Any:
    like = (get_args(annotation) or [annotation])[0]()
    if get_origin(annotation) is tuple:
        items = [item for value in values for item in (value if isinstance(value, list | tuple) else [value])]
        return tuple(checked(name, item, like, key.allowed) for item in items)
    if len(values) > 1:
        raise BadInput(f"{name} takes one value, and can't be swept. Write thousands as 10000, 10_000 or 1e4.")
    value = values[0]
    if isinstance(like, str) and not key.verbatim and isinstance(value, int | float):
        value = show(plain(value))  # As in game=1e3.
    return None if value is None and key.default is None else checked(name, value, like, key.allowed)
