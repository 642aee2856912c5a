"""`list`: everything that can be named, the user's own included."""

import textwrap

from pipeline.config.groups.experiments import command_of
from pipeline.config.groups.options import Option
from pipeline.config.keys.values import plain
from pipeline.config.request import Request
from pipeline.errors import BadInput
from pipeline.support.spelling import show

_INDENT = " " * 17


def run(request: Request) -> None:
    for group in ("strategy", "placement", "rules", "experiment"):
        print(f"{group}=")
        for name in request.catalogue.names(group):
            try:
                text = _describe(group, request.catalogue.option(group, name))
            except BadInput as error:
                text = str(error)
            print(
                textwrap.fill(
                    text, 110, initial_indent=f"  {name:<14} ", subsequent_indent=_INDENT, break_on_hyphens=False
                )
            )
        print()


def _describe(group: str, option: Option) -> str:
    settings = " ".join(f"{key}={show(plain(value))}" for key, value in option.settings.items() if key != "grid")
    detail = f"for `{command_of(option) or 'sweep'}`" if group == "experiment" else settings
    parts = ["(yours)" if option.is_own else "", option.description, f"({detail})" if detail else ""]
    return " ".join(filter(None, parts)) or "-"
