"""A record holds the layouts that were read and nothing else of their files, and is never read as layouts."""

import shutil
from pathlib import Path

import openpyxl
import pytest

import pipeline
from tests.support import QUICK

pytestmark = pytest.mark.usefixtures("no_figures")

RULES = ("rules.rows=4", "rules.columns=4", "rules.fleet=[3,2]")
SWEEP = ("strategy=random", "placement=file", "placement.path=class", "games=40", "habits=false", *RULES)


@pytest.fixture
def hand_ins(folder):
    Path("class/Cy").mkdir(parents=True)
    Path("class/Ada.csv").write_text("ship,start,end,mark\n1,A1,A3,private\n2,C1,C2,private\n")
    Path("class/Cy/fleet.txt").write_text("a a a .\n. . . .\n. . . .\nb b . .\n")
    book = openpyxl.Workbook()
    for row in (["ship", "start", "end"], [1, "B2", "D2"], [2, "D3", "D4"]):
        book.active.append(row)
    book.create_sheet("Marks").append(["Bo", "private"])
    book["Marks"].sheet_state = "hidden"
    book.save("class/Bo.xlsx")


def test_other_sheets_columns_and_files_stay_out_of_the_record(hand_ins):
    Path("class/grades.csv").write_text("name,grade\nAda,private\n")
    Path("class/Cy/config.json").write_text('{"editor": "private"}')
    first = pipeline.sweep(*SWEEP, "placement.skip_faulty=true", "rules.touching=allowed,never", *QUICK)
    assert sorted(set(first.tables["layouts"]["layout"])) == ["Ada", "Bo", "Cy/fleet"]
    written = {path: path.read_bytes() for path in first.out.rglob("*") if path.is_file()}
    assert not [path for path in written if b"private" in written[path] or written[path].startswith(b"PK")]
    shutil.rmtree("class")
    again = pipeline.rerun(first.out, *QUICK)
    assert (again.same, set(first.findings) <= set(again.findings)) == (True, True)


@pytest.mark.parametrize("places", [("out=class",), ("out=class/results", "store=class")])
def test_our_own_results_among_the_hand_ins_are_not_read(hand_ins, places):
    first, second = (pipeline.sweep(*SWEEP, *places, *QUICK).tables["layouts"] for _ in range(2))
    assert (first.height, second.equals(first)) == (3, True)
