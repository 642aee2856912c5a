"""Finds the text in a figure that a reader could not read."""

from itertools import combinations
from unittest.mock import patch

from matplotlib.text import Text

_SLACK = 1.0
"""In points. A text's box has about this much blank space around its letters."""


def drawn_texts(figure):
    """Each text that is painted, with its box. A figure also holds unused tick labels, which never are."""
    drawn, draw = {}, Text.draw

    def recording(text, renderer):
        draw(text, renderer)
        if text.get_visible() and text.get_text().strip():
            drawn[text] = Text.get_window_extent(text, renderer).padded(-_SLACK * figure.dpi / 72)

    with patch.object(Text, "draw", recording):
        figure.draw_without_rendering()
    return drawn


def faults(figure):
    """Describes each text that is cut by the edge, cut short, or printed over another."""
    boxes = drawn_texts(figure)
    outside = (text for text, box in boxes.items() if not all(figure.bbox.contains(*end) for end in (box.min, box.max)))
    return [
        *(f"{text.get_text()!r} is cut by the edge" for text in outside),
        *(f"{text.get_text()!r} is cut short" for text in boxes if "…" in text.get_text()),
        *(
            f"{one.get_text()!r} collides with {other.get_text()!r}"
            for one, other in combinations(boxes, 2)
            if boxes[one].overlaps(boxes[other])
        ),
    ]
