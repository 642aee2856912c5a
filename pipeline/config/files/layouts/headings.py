"""Finds the runs of labels, such as 1 to 10 or A to J, that head the columns and rows of drawn boards."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from pipeline.config.files.layouts.alphabets import ALPHABETS
from pipeline.config.files.layouts.sheets import Place

_LONGEST = 40
SEQUENCES: Sequence[Sequence[str]] = (
    [str(number) for number in range(1, _LONGEST)],
    [str(number) for number in range(_LONGEST)],
    [str(number % 10) for number in range(1, _LONGEST)],
    *(list(alphabet.casefold()) for alphabet in ALPHABETS),
)
_FIRSTS = {sequence[0] for sequence in SEQUENCES}


class Heading(NamedTuple):
    places: list[Place]
    is_lettered: bool


def across(texts: Mapping[Place, str]) -> Iterator[Heading]:
    return _runs(texts, {(row, column): (row, column + 1) for row, column in texts})


def down(texts: Mapping[Place, str]) -> Iterator[Heading]:
    """Rows with nothing in them may come between the labels."""
    rows = sorted({row for row, _ in texts})
    below = dict(zip(rows, [*rows[1:], -1], strict=False))
    return _runs(texts, {(row, column): (below[row], column) for row, column in texts})


def _runs(texts: Mapping[Place, str], following: Mapping[Place, Place]) -> Iterator[Heading]:
    def run(place: Place, sequence: Sequence[str]) -> list[Place]:
        places = []
        for label in sequence:
            if texts.get(place) != label:
                break
            places.append(place)
            place = following[place]
        return places

    used: set[Place] = set()
    for place, text in texts.items():
        if text in _FIRSTS and place not in used and texts.get(following[place], text) != text:
            places = max((run(place, sequence) for sequence in SEQUENCES), key=len)
            if len(places) > 1:
                used.update(places)
                yield Heading(places, text.isalpha())
