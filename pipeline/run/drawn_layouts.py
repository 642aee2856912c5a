"""Draws the layouts that were read from people's files, so that a preview shows what was understood."""

from collections.abc import Iterator
from itertools import islice
from string import ascii_lowercase, ascii_uppercase

from pipeline.config.reader.hand_ins import HandedIn
from pipeline.support.messages import counted, printable
from sim.rules import Rules

_MOST_DRAWN = 500


def drawn_layouts(found: HandedIn, rules: Rules) -> Iterator[str]:
    for name, ships in islice(found.layouts.items(), _MOST_DRAWN):
        owner = found.owners.get(name, name)
        whose = "" if owner == name else f", by {owner or 'nobody who is known'}"
        yield printable(f"{name}{whose}\n{found.places[name]}")
        layout = rules.parse_layout(ships)
        marks = {square: ascii_lowercase[at] for at, ship in enumerate(layout) for square in ship.squares}
        key = [f"{ascii_lowercase[at]} {rules.ship_names[at]} {ship}" for at, ship in enumerate(layout)]
        yield " " + "".join(f"{column + 1:>3}" for column in range(rules.columns))
        for row in range(rules.rows):
            squares = "".join(f"{marks.get((row, column), '.'):>3}" for column in range(rules.columns))
            yield f"{ascii_uppercase[row]}{squares}    {', '.join(key[row :: rules.rows])}".rstrip()
        yield ""
    undrawn = f" The first {_MOST_DRAWN} are drawn above." if len(found.layouts) > _MOST_DRAWN else ""
    yield f"Read {counted(len(found.layouts), 'layout')}.{undrawn}\n"
