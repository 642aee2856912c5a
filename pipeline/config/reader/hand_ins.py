"""Gathers the layouts of one file or of a folder, and gives each its name, its place and its owner."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from pipeline.config.files.folders import Member
from pipeline.config.reader.layouts import Entry, layouts_on
from pipeline.config.reader.opening import sheets_of
from pipeline.errors import BadInput
from pipeline.support.activity import counting
from pipeline.support.messages import counted, warn
from sim.errors import SettingError
from sim.rules import Rules
from sim.settling import LayoutReading

_MOST_FAULTS, _MOST_PLACES = 1_000, 5
_NO_LAYOUT, _HIDDEN = "It shows no layout, and is passed over.", "It is hidden, and is passed over."
_A_COPY = "The same person has this layout in another file, so it is played once."
_OF_A_COPY = re.compile(r"(?i)( ?\(\d+\)|( -)? copy( \(?\d+\)?)?)$")


class HandedIn(NamedTuple):
    layouts: dict[str, str]
    """Each layout's name, and its ships as text."""
    places: dict[str, str]
    owners: dict[str, str]
    """Who drew each layout, where something says. Any other layout is taken for a different person's."""
    left_out: list[tuple[str, str]]
    """The place and the cause of each fault."""


def read_layouts(files: Sequence[Member], rules: Rules, keys: LayoutReading, prefix: str = "placement") -> HandedIn:
    """Messages name the `keys` as settings of `prefix`."""
    found, passed_over = HandedIn({}, {}, {}, []), dict[str, list[str]]()
    entries = {
        file: _entries(file, rules, keys, passed_over, is_alone=len(files) == 1)
        for file in counting(files, "Reading the layouts' files")
    }
    owners = _owners({file: each for file, each in entries.items() if each}, keys.owner)
    first_files: dict[tuple[str, str], Member] = {}
    namesakes: Counter[str] = Counter()
    for file, own in entries.items():
        if not own and PurePosixPath(file.name).parts[0] in owners.values():
            passed_over.setdefault(_NO_LAYOUT, []).append(file.shown)
        elif not own:
            found.left_out.append((file.shown, file.fault or _nothing_found(rules)))
        for entry in own:
            owner = owners.get(file) if keys.owner or entry.owner is None else entry.owner
            if entry.fault:
                found.left_out.append((entry.where, entry.fault.replace("placement.", f"{prefix}.")))
            elif owner and first_files.setdefault((owner, entry.ships), file) is not file:
                passed_over.setdefault(_A_COPY, []).append(entry.where)
            else:
                name = entry.name
                while name in found.layouts:
                    namesakes[entry.name] += 1
                    name = f"{entry.name} ({namesakes[entry.name] + 1})"
                if name != entry.name and owner is None and not keys.owner:  # Layouts under one name are one person's.
                    owner = found.owners.setdefault(entry.name, entry.name)
                found.layouts[name], found.places[name] = entry.ships, entry.where
                found.owners.update({} if owner is None else {name: owner})
    for reason, places in passed_over.items():
        more = [f"and {len(places) - _MOST_PLACES:,} more"] if len(places) > _MOST_PLACES else []
        warn(f"{'; '.join(places[:_MOST_PLACES] + more)}: {reason}")
    if found.left_out:
        _report_faults(found, prefix, may_go_on=bool(keys.skip_faulty))
    return found


def _entries(
    file: Member, rules: Rules, keys: LayoutReading, passed_over: dict[str, list[str]], *, is_alone: bool
) -> list[Entry]:
    """Each has its whole place, and a name from whatever tells it apart: its file, its sheet, its own title."""
    try:
        sheets = [] if file.fault else sheets_of(file.name, file.content, rules)
    except SettingError as error:
        return [Entry(0, file.shown, fault=str(error))]
    pages = []
    for sheet in sheets:
        place = file.shown if sheet.is_text else f"{file.shown}, sheet '{sheet.name}'"
        if entries := [] if sheet.is_hidden else layouts_on(sheet, rules, keys):
            pages.append((sheet.name, place, entries))
        elif len(sheets) > 1:
            passed_over.setdefault(_HIDDEN if sheet.is_hidden else _NO_LAYOUT, []).append(place)
    stem, named = str(PurePosixPath(file.name).with_suffix("")), []
    for title, place, entries in pages:
        parts = ([] if is_alone else [stem]) + ([title or ""] if len(pages) > 1 else [])
        for number, entry in enumerate(entries, 1):
            name = ": ".join(parts + ([entry.name or str(number)] if len(entries) > 1 else [])) or entry.name or stem
            where = ", ".join(filter(None, [place, entry.name and f"layout '{entry.name[:60]}'", entry.where]))
            is_unnamed = not (is_alone or entry.name) and len(entries) > 1
            named.append(entry._replace(name=name, where=where, owner=": ".join(parts) if is_unnamed else entry.owner))
    return named


def _owners(entries: dict[Member, list[Entry]], choice: str | None) -> dict[Member, str]:
    """Whose each file is, where that shows. `choice` is the setting `owner`."""
    paths = {file: PurePosixPath(file.name).with_suffix("") for file in entries}
    if choice in ("file", "layout"):
        return {file: str(path) for file, path in paths.items() if choice == "file"}
    originals = {file: _OF_A_COPY.sub("", str(path)) for file, path in paths.items()}
    copies = Counter(originals.values())
    owners = {file: original for file, original in originals.items() if copies[original] > 1 and not choice}
    # Where files in different subfolders have one name, such as fleet.txt, it is the subfolders that name people.
    names = Counter(PurePosixPath(original).name for original in copies if "/" in original)
    if choice == "folder" or max(names.values(), default=0) > 1:
        owners |= {file: path.parts[0] for file, path in paths.items() if len(path.parts) > 1}
    return owners


def _nothing_found(rules: Rules) -> str:
    return (
        f"It has no table of ships, and no drawn {rules.size} board. Give a row for each ship, under the header "
        "ship,start,end; or draw each square, with . for water."
    )


def _report_faults(found: HandedIn, prefix: str, *, may_go_on: bool) -> None:
    lines = [f"{place}: {cause}" for place, cause in found.left_out[:_MOST_FAULTS]]
    if len(found.left_out) > _MOST_FAULTS:
        lines.append(f"And {len(found.left_out) - _MOST_FAULTS:,} more.")
    faults, sound = counted(len(found.left_out), "fault"), counted(len(found.layouts), "sound layout")
    listing = "".join(f"\n  {line}" for line in lines)
    if not found.layouts:
        raise BadInput(lines[0] if len(lines) == 1 else f"No layout can be read. There are {faults}:{listing}")
    if not may_go_on:
        remedy = f"Mend the files, or add {prefix}.skip_faulty=true to go on with the {sound}."
        raise BadInput(f"The layouts have {faults}:{listing}\n{remedy}")
    warn(f"Going on with {sound}, and without these:{listing}")
