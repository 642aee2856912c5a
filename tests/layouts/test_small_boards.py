"""On a small board, a ship such as C1-C3 is about as long as a row of a drawing."""

from pathlib import Path

import pytest

from pipeline.errors import BadInput
from tests.series.tools import cell_of


def layouts(text, size):
    Path("mine.txt").write_text(text, encoding="utf-8")
    keys = "placement=file", "placement.path=mine.txt", f"rules.size={size}", "rules.fleet=[3,3]"
    return cell_of(*keys).placement.layouts


@pytest.mark.parametrize("size", [5, 6, 7])
def test_a_ship_is_not_taken_for_a_row_of_a_drawing(size, folder):
    assert layouts("Cruiser A1-A3\nSubmarine C1-C3\n", size) == ["A1-A3 C1-C3"]
    cyrillic = "Cruiser \u04101-\u04103\nSubmarine \u04121-\u04123\n"  # Its first and third letters.
    assert layouts(cyrillic, size) == ["A1-A3 C1-C3"]
    with pytest.raises(BadInput, match="line 1"):  # No ship may go missing without a word.
        layouts("A1-A3 C1-C3\nE1-E3 D1-D3\n", size)
