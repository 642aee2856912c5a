"""What a report's words mean. The page explains each one under the part in which it is first used."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pipeline.cells import Cell
from pipeline.output.setup import fixed_settings, players_of

PAPER = 'Cameron Bennage, "In A Game of Battleship, Strategy Influences the Outcome Given You Are Doing It Right"'
_MOST_PLAYERS = 40
_USED_IN_MEANINGS = ("exponent", "bans", "scouting", "the paper")
"""These are explained even where only another explanation uses them."""


class Term(NamedTuple):
    word: str
    meaning: str
    spelling: str = ""
    """A pattern for the ways in which it is written, if that is not just the word and its plural."""
    kind: str = ""

    def is_in(self, text: str) -> bool:
        return re.search(rf"(?<![\w-])(?:{self.spelling or re.escape(self.word) + 's?'})(?![\w-])", text) is not None


_TERMS = (
    Term(
        "exponent",
        "How much the strategy prefers the squares that are likelier to hold a ship: not at all at 0, and always at "
        "inf (infinity).",
        "[Ee]xponents?",
    ),
    Term("placement", "A way of hiding the fleet."),
    Term("bans", "How many squares the placement keeps its ships off.", "[Bb]ans"),
    Term("layout", "Where each ship of one fleet lies."),
    Term("95% interval", "We can be 95% confident that the true value lies in this range."),
    Term("too close to call", "These games don't show which is better. More games might."),
    Term("baseline", "What the results are tested against.", "[Bb]aselines?"),
    Term("round robin", "A contest in which each player duels with each of the others.", "[Rr]ound robin"),
    Term("cell", "One strategy against one placement, with one value of each setting. A sweep is a grid of cells."),
    Term("series", "Several games in a row, in which either side may remember the earlier ones.", "series"),
    Term(
        "scouting",
        "The placement avoid watches a strategy before it hides. Each such watching is one scouting, and two can lead "
        "it to avoid different squares.",
    ),
    Term(
        "adjusted for luck",
        "The good and bad luck of each shot has been measured and taken out. That leaves the true mean as it is, and "
        "measures it more closely.",
    ),
    Term("fresh games", "Games that were newly played, so that no earlier luck carries over into them."),
    Term("trial", "One try of some values for the settings, over many games.", "[Tt]rials?"),
    Term("weights", "The numbers that say how much each consideration counts when a square is chosen.", "weights"),
    Term("hunting", "Firing while no ship that is afloat has been hit.", "[Hh]unting"),
    Term("finishing", "Firing while a ship has been hit and is still afloat.", "[Ff]inishing"),
    Term(
        "feedback",
        'What the shooter is told of a hit. With "named" it hears which ship was hit, with "sunk" it hears that only '
        'when the ship sinks, and with "silent" it never does. With "shown" it also sees where the sunk ship lay, and '
        'with "unnamed" it hears only that some ship has sunk.',
        "[Ff]eedback(?!/)",
    ),
    Term("touching", "Whether ships may lie next to each other: allowed, only at corners, or never.", "[Tt]ouching"),
    Term("blind", "A blind volley is called whole, before any of its shots is answered.", "blind"),
    Term("Salvo", "A rule under which a player fires one shot a turn for each of their own ships afloat.", "[Ss]alvo"),
    Term(
        "value of the game",
        "The mean number of shots when both the shooter and the hider play as well as they can against each other.",
    ),
    Term("standard error", "How far a measured mean typically lies from the true one."),
    Term("standard deviation", "How far a single game typically lies from the mean."),
    Term("p-value", "The chance of a difference at least this large if there were really none."),
    Term("KS", "The Kolmogorov-Smirnov test. It asks whether two sets of games differ in any way, not only in mean."),
    Term("randomization", "A test that shuffles two sets of games together, to see how far luck moves their means."),
    Term("scatter", "How far a single scouting or search typically moves a mean."),
    Term("fingerprint", "A checksum of a few fixed games, which changes when the code plays differently."),
    Term("Default", "The paper's name for the strategy checkerboard."),
    Term("Prob Max", "The paper's name for weighted with exponent inf, which always fires at a likeliest square."),
    Term("the rules summary", "A popular summary of Hasbro's rules, whose advice on strategy is also tested."),
    Term("the paper", f"{PAPER}.", "[Tt]he paper|Bennage"),
)


def names_pattern(cells: Sequence[Cell]) -> re.Pattern[str]:
    """Finds the players' names in a sentence, but not in "at random" or "the hardest layout"."""
    names = "|".join(re.escape(name) for _, name in players_of(cells, has_placements=True)) or "(?!)"
    return re.compile(rf"(?<![\w.=-])(?<!at )(?<!shots )({names})(?![\w-]| layout| ships)")


class Glossary:
    """Hands out each explanation once."""

    def __init__(self, cells: Sequence[Cell], has_placements: bool) -> None:
        self._unexplained = [*list(_players(cells, has_placements))[:_MOST_PLAYERS], *_TERMS]

    def first_used_in(self, texts: Iterable[str]) -> list[Term]:
        text = "\n".join(set(texts))
        found = [term for term in self._unexplained if term.is_in(text)]
        meanings = "\n".join(term.meaning for term in found)
        needed = (term for term in self._unexplained if term.word in _USED_IN_MEANINGS and term.is_in(meanings))
        found = list(dict.fromkeys([*found, *needed]))
        self._unexplained = [term for term in self._unexplained if term not in found]
        return found


def _players(cells: Sequence[Cell], has_placements: bool) -> Iterable[Term]:
    """A player is described as its YAML file has it, with its exponent and any settings that were changed."""
    for (kind, name), own in players_of(cells, has_placements).items():
        part = getattr(own[0], kind)
        stated = [text for key, text in fixed_settings(own, kind).items() if key in ("exponent", *part.unusual)]
        sentences = [part.description.rstrip("."), f"Here it has {', '.join(stated)}" if stated else ""]
        if meaning := " ".join(f"{each}." for each in sentences if each):
            yield Term(name, meaning, re.escape(name), kind)
