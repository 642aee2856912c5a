"""Recognises passwords, keys and tokens, so that nothing that we print or write holds one.

A secret is known by its name, such as `api_key`; by its form, such as a password in an address; or because the same
value has been met under such a name before, in a setting or in the environment.

>>> redact("strategy.password=hunter2 url=https://ada:pw@lab/v1 model=hf://lab/battleship@v2")
'strategy.password=*** url=https://***@lab/v1 model=hf://lab/battleship@v2'
"""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

MASK = "***"
PLACEHOLDER = re.compile(r"__secret_(\w+?)__")
"""It stands for a secret in a record, and names the environment variable from which a rerun takes the value."""

_PASSWORD_NAME = re.compile(r"\b(pass ?(word|wd|phrase)|\w+password)s?$")
_SECRET_NAME = re.compile(
    r"\b(secret|credential|authorization|odbc connect|access key id|(api|access|secret|private) ?key"
    r"|(api|access|auth|bearer|session) ?token)s?$"
)
_DOUBTFUL_NAME = re.compile(r"\b(key|token|auth|pwd|pass|sig|signature)s?$")
"""These also name harmless settings, such as `sort_key: length`, so the value decides."""
_NO_SECRET = re.compile(
    r"""(?ix) | \?\?\? | \.\.\. | \*+ | [|>][+-]? | null | none | true | false | bearer | basic
    | .* (\{[\w.:,\[\]'"-]*\} | \$\{ | %s | __secret_) .*  # A template, which is filled in elsewhere.
    | [\w./~-]+ \. (json|txt|pem|env|ya?ml|key|ini|toml)  # The name of a file.
    """
)
_BY_FORM = re.compile(
    r"""(?<=://) [^\s/:@\['"]* : (?!\d+(?:[/\s'",.:)\]]|$)) [^\n@]* (?:@[^\s'",]*)? (?=@)  # user:password@
      | (?<=://) [^\s/:@'"]{16,} (?=@)  # token@
      | (?:(?<=uri=)|(?<=address=)|(?<=address:[ ])) ['"]? [^\s/:]* : (?!//) \S* (?=@)  # The scheme was left out.
      | (?<=Bearer[ ]) [\w.~+/=-]{12,}
      | \b sk- (?=[\w-]*[\dA-Z]) [\w-]{16,}
      | \b (?:hf|gh[opsur]|gsk|github_pat)_ (?=\w*[\dA-Z]) \w{20,}
      | \b (?:AKIA|ASIA) [A-Z\d]{16} \b
      | \b (?:AIza|xox[abpr]-) [\w-]{20,}
      | \b eyJ [\w-]{10,} \. eyJ [\w-]+ \. [\w-]+
      | -----BEGIN[A-Z ]*PRIVATE[ ]KEY----- [^-]+
    """,
    re.VERBOSE,
)
_IN_QUERY = re.compile(r"""[?&](?P<name>[\w-]{1,60})=(?P<bare>[^\s&'",\]]+)""")
_NAME = r"(?<![\w?&-])(?P<name>[\w-]{1,60})"
_QUOTED = r""""(?P<double>(?:[^"\\\n]|\\.)*)"|'(?P<single>(?:[^'\n]|'')*)'"""
IN_ARGUMENTS = re.compile(rf"""{_NAME}=(?:{_QUOTED}|(?P<bare>[^\s'",\]]+))""")
"""How a value is given a name on a command line, or in a message that quotes one."""
IN_CODE = re.compile(rf"""{_NAME}['"\]]{{0,2}}(?:: ?str)?[ \t]*[=:][ \t]*[bru]?(?:{_QUOTED})""")
"""The same in Python, where only a quoted value is a text."""
IN_SETTINGS = re.compile(
    rf"""{_NAME}['"]?[ \t]*[=:][ \t]*(?=(?:{_QUOTED}|(?P<bare>\$\{{|[^\s'"#\[{{](?:[^\s,\]}}]| (?![ #]))*)))"""
)
"""The same in YAML, JSON and other files of settings."""

_variables: dict[str, str] = {}
"""For each secret, the environment variable that stands for it in records."""
_remembered: set[str] = set()
"""The secrets that users' code has been given."""


class _Span(NamedTuple):
    start: int
    stop: int
    name: str


def is_secret(name: str, value: str) -> bool:
    """
    >>> is_secret("apiKey", "abc"), is_secret("sort_key", "length"), is_secret("max_tokens", "100")
    (True, False, False)
    """
    kind = _kind_of(name)
    if kind is None or _NO_SECRET.fullmatch(value.strip()):
        return False
    if kind is _PASSWORD_NAME:
        return True
    if re.fullmatch(r"[-+\d.e]{,11}", value) or (re.fullmatch(r"[A-Z]+(_[A-Z]+)+", value) and _kind_of(value)):
        return False  # It is a number, or the name of an environment variable.
    return kind is _SECRET_NAME or (
        _is_distinctive(value.rstrip(".")) and not re.fullmatch(r"[a-z]{1,12}([_ ][a-z]+)+", value)
    )


def may_be_secret(name: str) -> bool:
    return _kind_of(name) is not None


@lru_cache(maxsize=4096)
def _kind_of(name: str) -> re.Pattern[str] | None:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", name).lower().strip()
    return next((kind for kind in (_PASSWORD_NAME, _SECRET_NAME, _DOUBTFUL_NAME) if kind.search(words)), None)


def _is_distinctive(value: str) -> bool:
    """Whether it is unlikely to stand in another text by chance, as a short word or a number would."""
    return len(value) >= 12 or (len(value) >= 6 and not value.isalpha() and not value.isdigit())


def looks_random(value: str) -> bool:
    return any(not run.isalpha() and not run.isdigit() for run in re.findall(r"[A-Za-z\d]{16,}", value))


def remember(value: str, variable: str) -> None:
    """Takes note of a secret, so that it is hidden wherever it turns up."""
    _assign(value, variable)
    _remembered.add(value)


def _assign(value: str, variable: str) -> str:
    """The variable that stands for a secret. It is numbered if another secret already has this one."""
    if os.environ.get(variable) == value:
        _variables[value] = variable
    elif value not in _variables:
        name, number = variable, 1
        while name in _variables.values() or name in os.environ:
            number += 1
            name = f"{variable}_{number}"
        _variables[value] = name
    return _variables[value]


def variable_for(name: str) -> str:
    return "BATTLESHIP_" + (re.sub(r"[^A-Za-z\d]+", "_", name).strip("_").upper() or "SECRET")


def known_secrets() -> dict[str, str]:
    """Returns the secrets that are hidden wherever they stand, each with its variable."""
    known = {value: _variables[value] for value in list(_remembered) if _is_distinctive(value)}
    for name in filter(_kind_of, os.environ):
        value = os.environ.get(name, "")
        if is_secret(name, value) and _is_distinctive(value) and not os.path.exists(value):
            known[value] = name
    return known


def _spans(text: str, naming: re.Pattern[str], known: dict[str, str]) -> Iterator[_Span]:
    """Where the secrets are, from left to right. Those that overlap count as one."""
    spans = [_Span(*each.span(), "") for each in _BY_FORM.finditer(text) if not _is_template(each[0])]
    for each in (*naming.finditer(text), *_IN_QUERY.finditer(text)):
        value = each.lastgroup or "bare"
        is_declared = _variables.get(each[value], "").startswith(variable_for(each["name"]))
        if is_declared or is_secret(each["name"], each[value]):
            spans.append(_Span(*each.span(value), each["name"]))
    for value in (value for value in known if value in text):
        spans += [_Span(*each.span(), "") for each in re.finditer(re.escape(value), text)]
    last = None
    for span in sorted(spans):
        if last and span.start < last.stop:
            last = _Span(last.start, max(last.stop, span.stop), last.name or span.name)
            continue
        if last:
            yield last
        last = span
    if last:
        yield last


def _is_template(text: str) -> bool:
    """Says whether it only marks a place for a secret, as in f"https://{user}:{password}@host"."""
    return bool(re.search(r"\{[\w.:\[\]'\"]*\}$|%s$|__secret_", text))


def hider(replacement: Callable[[str, str], str], naming: re.Pattern[str] = IN_ARGUMENTS) -> Callable[[str], str]:
    """A function that gives a text with `replacement(variable, secret)` in the place of each secret."""
    known = known_secrets()

    def hide(text: str) -> str:
        pieces, done = [], 0
        for start, stop, name in _spans(text, naming, known):
            value = text[start:stop]
            variable = known.get(value) or _variables.get(value) or variable_for(name)
            pieces += [text[done:start], replacement(variable, value)]
            done = stop
        return "".join([*pieces, text[done:]])

    return hide


def redact(text: str) -> str:
    """Masks the secrets in a text that people will read."""
    return hider(lambda variable, secret: MASK)(text)


def redacted_values(values: Mapping[str, Any]) -> dict[str, Any]:
    """The same, for named values at any depth."""

    def redacted(name: str, value: Any) -> Any:
        if isinstance(value, Mapping):
            return redacted_values(value)
        if not isinstance(value, str):
            return value
        return MASK if is_secret(name, value) else redact(value)

    return {name: redacted(name, value) for name, value in values.items()}


def without_credentials(address: str) -> str:
    """An address that is safe to print, and that still works as a link."""
    return redact(address).replace(f"{MASK}@", "")


def placeholder(variable: str, value: str) -> str:
    return f"__secret_{_assign(value, variable)}__"


def with_placeholders(text: str, naming: re.Pattern[str] = IN_ARGUMENTS) -> str:
    """Replaces the secrets in a text with placeholders that a rerun can fill."""
    return hider(placeholder, naming)(text)


def secrets_in_code(source: str) -> list[tuple[str, str]]:
    """Each one's value, and a variable for it."""
    return [(source[start:stop], variable_for(name)) for start, stop, name in _spans(source, IN_CODE, {})]


def holds_secret(content: bytes, suffix: str) -> bool:
    """Whether a file seems to. Of a large one, such as a model, only the start is searched for unknown secrets."""
    if any(value.encode(errors="surrogateescape") in content for value in known_secrets()):
        return True
    text = content[:1_000_000].decode(errors="replace")
    return any(_spans(text, IN_CODE if suffix == ".py" or "\0" in text else IN_SETTINGS, {}))
