"""The built-in strategies and rule sets that the pages suggest. Nothing else in the browser knows one by name."""

from typing import NamedTuple


class Level(NamedTuple):
    title: str
    strategy: str
    about: str


LEVELS = (
    Level("Easy", "hunt_target", "It fires anywhere until it hits, and then finishes that ship."),
    Level("Medium", "checkerboard", "It searches in a pattern that no ship can slip through."),
    Level("Hard", "posterior", "It works out where your ships are likeliest to be, before every shot."),
)
FIRST_CHOICES = {
    "rules": "hasbro",
    "placement": "random",
    "opponent": "posterior",
    "opponent_in_a_match": "learner",
    "rules_at_a_board": "house",
    "adviser": "posterior",
}
TRIED_FIRST = ("posterior", "density", "weighted", "robust")
"""A layout is tried against these before the others, and they go into the sweep that is offered for it."""
TRIED_LAST = ("lookahead",)
"""It is slow."""


def level_of(strategy: str, placement: str) -> str | None:
    titles = {(level.strategy, FIRST_CHOICES["placement"]): level.title for level in LEVELS}
    return titles.get((strategy, placement))
