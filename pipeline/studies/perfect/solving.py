"""Runs a solver on each rule set."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from pipeline.run.session import Session
from pipeline.support.activity import busy
from pipeline.support.messages import counted, note
from sim.rules import Rules

Found = TypeVar("Found")


def solve_each(
    session: Session, solver: Callable[..., Found], all_rules: Sequence[Rules], *settings: object
) -> dict[Rules, Found]:
    note(f"Solving {counted(len(all_rules), 'rule set')}.")
    arguments = [(rules, *settings) for rules in all_rules]
    # One rule set is one task, and not worth starting Ray for.
    with busy("Still solving"):
        solved = session.run(solver, arguments) if len(arguments) > 1 else [solver(*arguments[0])]
    return dict(zip(all_rules, solved, strict=True))
