"""Reads layouts as people hand them in: tables and drawings, in text files and workbooks, alone or in a folder.

`hand_ins` opens a file, as `sheets`. A sheet is read by `tables` if it has a header, and otherwise by `drawings`.
"""

from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from pipeline.config.files.folders import Member
from pipeline.config.files.layouts.anchoring import read_corner
from pipeline.config.files.layouts.hand_ins import Page, read_pages
from pipeline.config.files.layouts.sheets import Entry
from pipeline.errors import BadInput
from pipeline.support.activity import counting
from pipeline.support.messages import counted, warn
from sim.rules import Rules, layout_text
from sim.settling import LayoutReading

SUFFIXES = ("", ".csv", ".tsv", ".txt", ".md", ".xlsx", ".xlsm")
"""Of the files in a folder that are opened."""
_MOST_FAULTS, _MOST_PLACES = 1_000, 5


class HandedIn(NamedTuple):
    layouts: dict[str, str]
    """Each layout's name, and its ships as text."""
    left_out: list[tuple[str, str]]
    """The place and the cause of each fault."""
    owners: dict[str, str]
    """Who drew each layout, where its table says."""


def read_layouts(files: Sequence[Member], rules: Rules, reading: LayoutReading) -> HandedIn:
    if reading.corner is not None:
        read_corner(str(reading.corner))
    found = HandedIn({}, [], {})
    doubts: dict[str, list[str]] = {}
    namesakes: dict[str, int] = {}
    for file in counting(files, "Reading the layouts' files"):
        pages = (
            [Page(None, [Entry("", "", fault=file.fault)])] if file.fault else read_pages(file.content, rules, reading)
        )
        for page in (page for page in pages if page.passed_over):
            doubts.setdefault(page.passed_over, []).append(f"{file.shown}, sheet '{page.title}'")
        for name, place, entry in _named(file, pages, is_alone=len(files) == 1):
            if entry.fault:
                found.left_out.append((place, entry.fault))
                continue
            unique = name
            while unique in found.layouts:
                namesakes[name] = namesakes.get(name, 1) + 1
                unique = f"{name} ({namesakes[name]})"
            found.layouts[unique] = layout_text(entry.layout)
            if entry.owner is not None:
                found.owners[unique] = entry.owner
            if entry.doubt:
                doubts.setdefault(entry.doubt, []).append(place)
    for doubt, places in doubts.items():
        more = len(places) - _MOST_PLACES
        warn(f"{'; '.join(places[:_MOST_PLACES])}{f'; and {more:,} more' * (more > 0)}: {doubt}")
    if found.left_out:
        _report_faults(found, may_go_on=bool(reading.skip_faulty))
    return found


def _named(file: Member, pages: Sequence[Page], *, is_alone: bool) -> Iterator[tuple[str, str, Entry]]:
    """Each entry with its place, and with a name from whatever tells it apart: its file, its sheet, its own title."""
    stem = str(PurePosixPath(file.name).with_suffix(""))
    used = [page for page in pages if page.entries]
    for page in used:
        for number, entry in enumerate(page.entries, 1):
            parts = [stem] * (not is_alone) + [page.title or ""] * (len(used) > 1)
            parts += [entry.name or str(number)] if len(page.entries) > 1 else []
            sheet = f"sheet '{page.title}'" * (page.title is not None)
            place = [file.shown, sheet, f"layout '{entry.name[:60]}'" * bool(entry.name), entry.where]
            yield ": ".join(parts) or entry.name or stem, ", ".join(filter(None, place)), entry


def _report_faults(found: HandedIn, *, may_go_on: bool) -> None:
    lines = [f"{place}: {cause}" for place, cause in found.left_out[:_MOST_FAULTS]]
    lines += [f"And {len(found.left_out) - _MOST_FAULTS:,} more."] * (len(found.left_out) > _MOST_FAULTS)
    faults, sound = counted(len(found.left_out), "fault"), counted(len(found.layouts), "sound layout")
    listing = "".join(f"\n  {line}" for line in lines)
    if not found.layouts:
        raise BadInput(lines[0] if len(lines) == 1 else f"No layout can be read. There are {faults}:{listing}")
    if not may_go_on:
        remedy = f"Mend the files, or add placement.skip_faulty=true to go on with the {sound}."
        raise BadInput(f"The layouts have {faults}:{listing}\n{remedy}")
    warn(f"Going on with {sound}, and without these:{listing}")
