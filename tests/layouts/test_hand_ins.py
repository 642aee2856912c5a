"""A folder of hand-ins: its faults, its limits and its record."""

import io
import json
import os
import shutil
import zipfile
from pathlib import Path

import pytest

import pipeline
from pipeline.config.files import folders
from pipeline.config.request import read_request
from pipeline.errors import BadInput
from tests.layouts.files import OTHER, REFERENCE, THIRD, as_text, content_of, grid, headed, read, workbook, write
from tests.support import QUICK, peak_bytes, run_process

pytestmark = pytest.mark.usefixtures("folder", "no_figures")

COPY = "inputs/files/copy.csv"
CLASS = ("placement=file", "placement.path=class")
SWEEP = ("sweep", "strategy=random", "games=60", *CLASS)


def hand_in():
    write(
        {
            "class/Ada Lovelace.txt": as_text(grid(REFERENCE, "xxxxx"), " "),
            "class/late/=Bo.CSV": grid(OTHER),
            "class/pair.xlsx": workbook({"Chidi": headed(THIRD), "<b>Dee": headed(OTHER), "Notes": [["Be sly"]]}),
            "class/.DS_Store": b"\0",
            "class/~$pair.xlsx": b"\0",
            "class/results/config.json": json.dumps(
                {"command": "python -m pipeline sweep", "record": {"files": [COPY]}}
            ),
            f"class/results/{COPY}": grid(OTHER),
        }
    )


def spoil():
    write(
        {
            "class/Eve.csv": "Eve\n" + as_text(grid(REFERENCE)).replace("e,e", "e,."),
            "class/Flo.xlsx": workbook({"First": headed(THIRD), "Second": headed(THIRD, "abcd ")}, top=2, left=3),
            "class/Gus.pdf": b"%PDF",
            "class/Hal.xlsx": content_of(workbook({"Hal": headed(THIRD)}))[:900],
            "class/Ivy.csv": "",
        }
    )


def layouts(*keys):
    placement = read_request("sweep", [*CLASS, *keys]).cell().placement
    return dict(zip(placement.layout_names, placement.options["layouts"].splitlines(), strict=True))


def test_a_folder_gives_a_layout_for_each_person(capsys):
    hand_in()
    assert layouts() == {"Ada Lovelace": REFERENCE, "late/=Bo": OTHER, "pair: Chidi": THIRD, "pair: <b>Dee": OTHER}
    assert (
        capsys.readouterr().err == "warning: class/pair.xlsx, sheet 'Notes': It shows no layout, and is passed over.\n"
    )


def test_every_fault_is_listed_at_once_with_the_offer_to_go_on(command):
    hand_in()
    spoil()
    status, _, err = command(*SWEEP, *QUICK)
    *faults, offer = err.partition("have 5 faults:\n")[2].splitlines()
    starts = [
        "class/Eve.csv, layout 'Eve', line 2: It marks 16 squares",
        "class/Flo.xlsx, sheet 'Second', at D2: It marks 15 squares",
        "class/Gus.pdf: It is no file of a kind that is read",
        "class/Hal.xlsx: It can't be read as a workbook",
        "class/Ivy.csv: It has no table of ships, and no drawn 10x10 board",
    ]
    assert [fault.strip()[: len(start)] for fault, start in zip(faults, starts, strict=True)] == starts
    assert (status, "add placement.skip_faulty=true to go on with the 5 sound layouts" in offer) == (2, True)
    assert layouts("placement.skip_faulty=true")["Flo: First"] == THIRD


def test_the_record_repeats_a_folder_that_is_gone_and_says_what_was_left_out(command):
    hand_in()
    spoil()
    status, out, _ = command(*SWEEP, "placement.skip_faulty=true", "out=first", *QUICK)
    page = Path("first/report.html").read_text()
    assert (status, "leave out 5 faulty hand-ins" in out, "It marks 16 squares" in page) == (0, True, True)
    assert "<b>Dee" not in page
    shutil.rmtree("class")
    write({"class/decoy.csv": grid(OTHER)})
    again = pipeline.rerun("first", *QUICK)
    assert (again.same, again.tables["layouts"].height) == (True, 5)


@pytest.mark.slow
def test_a_workbook_is_played_on_ray_and_repeated_from_its_record(folder):
    write({"my class.xlsx": workbook({"Sheet1": headed(THIRD)}, coloured=True)})
    keys = ("strategy=random", "games=60", "placement=file", "placement.path=my class.xlsx", "tracking.enabled=false")
    done = run_process("sweep", *keys, "cluster.workers=1", "out=first", cwd=folder)
    assert (done.status, "Starting Ray" in done.err) == (0, True), done.err
    os.remove("my class.xlsx")
    again = pipeline.rerun("first", *QUICK)
    assert (again.same, again.tables["layouts"].select("layout", "ships").rows()) == (True, [("my class", THIRD)])


def with_sheet(xml, *, stated_size=None):
    """A workbook whose sheet is this XML."""
    packed = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(content_of(workbook({"Ada": []})))) as old,
        zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        for name in old.namelist():
            new.writestr(name, xml if name.endswith("sheet1.xml") else old.read(name))
        if stated_size:
            new.getinfo("xl/worksheets/sheet1.xml").file_size = stated_size
    return packed.getvalue()


def sheet_of(rows):
    space = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    return f'<worksheet xmlns="{space}"><sheetData>{rows}</sheetData></worksheet>'


def test_a_small_workbook_that_unpacks_to_a_huge_one_is_refused_unopened():
    xml = sheet_of(" " * 21_000_000)
    for content, message in ((with_sheet(xml), "unpacks to 21,"), (with_sheet(xml, stated_size=900), "can't be read")):
        refusal, peak = peak_bytes(pytest.raises, BadInput, read, content)
        assert (len(content) < 200_000, message in str(refusal.value), peak < 3_000_000) == (True, True, True)


@pytest.mark.parametrize(
    ("xml", "message"),
    [
        (sheet_of('<row r="999999999"><c r="A999999999"><v>1</v></c></row>'), "cells, the empty ones included"),
        (sheet_of("".join(f'<row r="{n}"><c r="XFD{n}"/></row>' for n in range(1, 9))), "cells, the empty ones"),
        ('<!DOCTYPE a [<!ENTITY b "cccccccc">]>' + sheet_of("&b;"), "can't be read as a workbook"),
    ],
    ids=["a far row", "far columns", "entities"],
)
def test_a_workbook_that_swells_as_it_is_read_is_refused(monkeypatch, xml, message):
    monkeypatch.setattr("pipeline.config.reader.workbooks.MOST_FIELDS", 50_000)
    with pytest.raises(BadInput, match=message):
        read(with_sheet(xml))


def test_a_folder_has_limits(monkeypatch):
    Path("class").mkdir()
    with pytest.raises(BadInput, match="has no files"):
        layouts()
    hand_in()
    with Path("class/huge.csv").open("wb") as sparse:
        sparse.truncate(10_000_001)
    with pytest.raises(BadInput, match=r"huge\.csv: It is over the limit of 10,000,000 bytes"):
        layouts()
    monkeypatch.setattr(folders, "MOST_BYTES", 1000)
    with pytest.raises(BadInput, match="files in 'class' are over the limit of 1,000 bytes"):
        layouts()
    monkeypatch.setattr(folders, "MOST_FILES", 3)
    with pytest.raises(BadInput, match="holds over 3 files"):
        layouts()
