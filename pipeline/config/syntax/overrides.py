"""Turns `key=value` arguments into overrides, and overrides back into arguments."""

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from pipeline.config.keys.settings import KEYS
from pipeline.config.keys.values import plain, text_of
from pipeline.config.syntax.grammar import Wildcard, quoted, sweep_values
from pipeline.config.syntax.habits import check_habit
from pipeline.errors import BadInput
from pipeline.support.messages import warn
from pipeline.support.paths import check_text

Overrides = dict[str, list[Any] | Wildcard]


def parse(arguments: Iterable[str]) -> Overrides:
    return joined(*map(_parsed, arguments))


def _parsed(argument: str) -> Overrides:
    if not isinstance(argument, str):
        raise BadInput(f"Can't read {argument!r}. Give each override as a text of its own, such as 'games=1000'.")
    check_habit(argument)
    key, equals, text = argument.partition("=")
    key = key.strip().lstrip("+")
    if not equals or not key or key[0] in "-~":
        raise BadInput(f"Can't read '{argument}'. Arguments are key=value, such as games=1000, with no spaces.")
    return dotted(key, read_text(key, text))


def dotted(key: str, values: list[Any] | Wildcard) -> Overrides:
    """`rules={rows:8}` stands for `rules.rows=8`."""
    check_text(key, "A key")
    if isinstance(values, Wildcard) or not any(isinstance(value, dict) for value in values):
        return {key: values}
    if len(values) > 1 or not values[0]:
        raise BadInput(f"{key} takes one mapping, with keys in it. To sweep one of them, write {key}.NAME=a,b.")
    return joined(*(dotted(f"{key}.{name}", [value]) for name, value in values[0].items()))


def joined(*parts: Overrides) -> Overrides:
    """Overrides that must not share a key."""
    overrides: Overrides = {}
    for key, values in (item for part in parts for item in part.items()):
        if key in overrides:
            raise BadInput(
                f"'{key}' is given more than once. Give it once, as {key}=a,b or {key}=1..3. "
                "(The shell turns {1..3} into repeated keys.)"
            )
        overrides[key] = values
    return overrides


def short_key(key: str) -> str:
    """The one name by which a key with several is known.

    >>> [short_key(key) for key in ("strategy.exponent", "a.strategy", "b.strategy.finish", "baseline")]
    ['exponent', 'a', 'b.finish', 'baseline.strategy']
    """
    names = {"strategy.exponent": "exponent", "a.strategy": "a", "b.strategy": "b", "baseline": "baseline.strategy"}
    return names.get(key) or re.sub(r"^(a|b|baseline)\.strategy\.(?!(strategy|placement)\b)", r"\1.", key)


def shortened(overrides: Overrides) -> Overrides:
    spellings: dict[str, str] = {}
    for key in overrides:
        if earlier := spellings.get(short_key(key)):
            if short_key(key) == "exponent":
                raise BadInput("'exponent' and 'strategy.exponent' are the same key. Give one of them.")
            warn(f"'{earlier}' has no effect, since '{key}' is the same key and comes later.")
        spellings[short_key(key)] = key
    return {short: overrides[key] for short, key in spellings.items()}


def read_text(key: str, text: str) -> list[Any] | Wildcard:
    """The values that a key's text stands for.

    >>> read_text("exponent", "1..3,inf"), read_text("store", "1..3,inf")
    ([1, 2, 3, inf], ['1..3,inf'])
    """
    check_text(text, key)
    if not text.strip():
        raise BadInput(f"'{key}=' has no value. Give one, or leave the key out.")
    is_verbatim = any(each.is_verbatim and each.answers_to(name, key) for name, each in KEYS.items())
    is_path = key.endswith(".path") and (os.path.exists(text) or "," not in text)
    is_path |= key.endswith(".weights") and os.path.isfile(text)
    return [_unquoted(text)] if is_path or is_verbatim else sweep_values(key, text)


def _unquoted(text: str) -> str | None:
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
        return text[1:-1]
    return None if text == "null" else text


def as_arguments(overrides: Overrides) -> list[str]:
    """The arguments that give these very values.

    >>> as_arguments({"strategy": ["x", "1.10"], "strategy.note": ["a,b"], "rules.fleet": [[3, 2]], "out": ["null"]})
    ["strategy=x,'1.10'", "strategy.note='a,b'", 'rules.fleet=[3,2]', "out='null'"]
    """
    return [
        f"{key}={each.text if isinstance(each, Wildcard) else _as_text(key, each)}" for key, each in overrides.items()
    ]


def _as_text(key: str, values: list[Any]) -> str:
    bare = ",".join(map(text_of, values))
    spellings = [bare, ",".join(map(_safely, values)), f"'{bare}'"]
    if key.endswith(".path") and any("," in text_of(value) for value in values):
        del spellings[0]  # It would read back only where that file exists.
    for text in spellings:
        with suppress(BadInput):
            if repr(plain(read_text(key, text))) == repr(plain(values)):
                return text
    return bare  # A number for a key that takes text, which reads it as its digits either way.


def _safely(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"[{','.join(map(_safely, value))}]"
    if not isinstance(plain(value), str):
        return text_of(value)
    is_word = re.fullmatch(r"(?ai)(?!(true|false|null|inf|nan)$)[a-z_][\w.-]*", value)
    return value if is_word else quoted(value)


def chosen(key: str, values: Sequence[Any] | Wildcard, names: Iterable[str]) -> list[Any]:
    """The values, with a wildcard resolved against these names."""
    if not isinstance(values, Wildcard):
        return list(values)
    known = list(names)
    if not (selected := values.select(known)):
        raise BadInput(
            f"'{key}={values.text}' matches nothing. "
            + (f"Choose from: {', '.join(known)}." if known else "List the values.")
        )
    return selected


def single(overrides: Overrides, key: str) -> Any:
    values = overrides.get(key, [None])
    if not isinstance(values, list) or len(values) > 1:
        raise BadInput(f"{key} takes one value, and can't be swept. Run the command once for each.")
    return values[0]
