"""Boards and answers as text. Colour only repeats what the characters say."""

from collections.abc import Sequence
from string import ascii_uppercase

import numpy as np
from rich.console import Console
from rich.table import Table
from rich.text import Text

from pipeline.studies.advice.outlook import Outlook, whole_percent
from sim.rules import Answer, Layout, Rules, Square, square_name

CHANCE_LEGEND = "Numbers are chances of a hit, in percent. X hit, o miss."
_HEAT_COLOURS = (236, 237, 23, 24, 30, 31, 37, 136, 172, 166)


def legend(rules: Rules) -> str:
    return "X hit, o miss, # ship" + (", * sunk ship" if rules.feedback == "shown" else "")


def call_in_words(square: Square, answer: Answer) -> str:
    """A wasted shot has no square of its own."""
    return "no new square" if answer.wasted else square_name(square)


def board(
    rules: Rules,
    answers: dict[Square, Answer],
    *,
    layout: Layout = (),
    heat: np.ndarray | None = None,
    aim: Square | None = None,
) -> Text:
    """Heat is shown from 0 to 9, where 9 is the highest on the board."""
    ships = {square for position in layout for square in position.squares}
    wrecks = {square for answer in answers.values() if answer.wreck for square in answer.wreck.squares}
    text = Text(" " + "".join(f"{column + 1:>3}" for column in range(rules.columns)), no_wrap=True)
    for row in range(rules.rows):
        text.append(f"\n{ascii_uppercase[row]} ")
        for square in ((row, column) for column in range(rules.columns)):
            mark, style = ("#", "bold") if square in ships else (".", "dim")
            if square in wrecks:
                mark, style = "*", "red"
            elif square in answers:
                mark, style = ("X", "bold red") if answers[square].hit else ("o", "cyan")
            elif heat is not None and heat[square] > 0:
                level = round(9 * heat[square] / np.nanmax(heat))
                mark, style = str(level), f"bright_white on color({_HEAT_COLOURS[level]})"
            text.append(f"[{mark}]" if square == aim else f" {mark} ", style)
    return text


def chance_board(outlook: Outlook, aim: Square | None = None) -> Text:
    rules, answers, best = outlook.rules, dict(outlook.shots), outlook.chance(outlook.likeliest[0])
    text = Text(" " + "".join(f"{column + 1:>5}" for column in range(rules.columns)), no_wrap=True)
    for row in range(rules.rows):
        text.append(f"\n{ascii_uppercase[row]} ")
        for square in ((row, column) for column in range(rules.columns)):
            if square in answers:
                mark, style = ("X", "bold red") if answers[square].hit else ("o", "cyan")
            else:
                chance = outlook.chance(square)
                mark, style = whole_percent(chance), f"bright_white on color({_HEAT_COLOURS[round(9 * chance / best)]})"
            text.append(f"{f'[{mark}]' if square == aim else f'{mark} ':>5}", style)
    return text


def show_boards(console: Console, boards: Sequence[tuple[str, Text]]) -> None:
    """Side by side where there is room."""
    panels = [Text.assemble((title, "bold"), "\n", text, no_wrap=True) for title, text in boards]
    if sum(max(map(len, panel.plain.splitlines())) + 4 for panel in panels) > console.width:
        return console.print(*panels, sep="\n", crop=False)
    row = Table.grid(padding=(0, 4))
    row.add_row(*panels)
    console.print(row)
