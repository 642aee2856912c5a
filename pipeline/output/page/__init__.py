"""The report as one HTML page that needs nothing but itself."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2

from pipeline.output import wording
from pipeline.output.drawing import Drawings
from pipeline.output.report import Picture, Report, Table
from pipeline.support.provenance import versions

_ROWS_IN_HTML = 400
"""Any later rows are in the page as JSON, which a browser loads far faster. tables.js sorts and filters them all."""
_MOST_FINDINGS = 50
_SCREENS = {"phone": 44, "tablet": 78, "paper": 104, "desk": 150}
"""The characters that fit across each. page.css shows a table as cards on any that is too narrow for it."""
_PADDING, _WRAPPED = 3, 18


def _screen(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """The narrowest on which these columns fit, with their words unbroken."""
    needed = 0
    for heading, *texts in zip(headings, *rows, strict=True):
        words = (word for text in (heading, *texts) for word in text.split())
        needed += _PADDING + max(min(max(map(len, texts), default=0), _WRAPPED), max(map(len, words), default=0))
    return next((name for name, characters in _SCREENS.items() if needed <= characters), "none")


def _table(table: Table, anchors: Mapping[str, str]) -> dict[str, Any]:
    texts = {column.name: [wording.text(column.name, value) for value in column] for column in table.rows}
    names = [name for name in texts if any(texts[name]) or table.rows.is_empty()]
    lead = sum(name in names for name in table.rows.columns[: table.lead])
    rows = list(zip(*(texts[name] for name in names), strict=True))
    columns = [{"heading": wording.heading(name), "is_number": table.rows[name].dtype.is_numeric()} for name in names]

    def entry(name: str, column: dict[str, Any], text: str) -> dict[str, Any]:
        return column | {"text": text, "link": name in table.links and anchors.get(text)}

    return {
        "columns": columns,
        "lead": lead,
        "rows": [list(map(entry, names, columns, row)) for row in rows[:_ROWS_IN_HTML]],
        "later_rows": rows[_ROWS_IN_HTML:],
        "fits": _screen(list(map(wording.heading, names[:lead])), [row[:lead] for row in rows]),
        "first_rows": table.first_rows,
    }


def _block(item: str | Picture | Table, drawings: Drawings, anchors: Mapping[str, str]) -> dict[str, Any]:
    if isinstance(item, str):
        return {"text": item}
    if isinstance(item, Table):
        return _table(item, anchors)
    image, narrow = (b64encode(each.get(item.name, b"")).decode() for each in (drawings.images, drawings.narrow_images))
    is_drawn = item.name in drawings.images
    return {
        "is_drawn": is_drawn,
        "image": image,
        "narrow": narrow,
        "caption": item.caption,
        "fault": drawings.faults.get(item.name),
    }


def page(report: Report, setup: Mapping[str, str], drawings: Drawings, command_line: str, citation: str) -> str:
    anchors = {section.title: f"section-{number}" for number, section in enumerate(report.sections, 1)}
    sections = [
        (section.title, [_block(item, drawings, anchors) for item in section.content]) for section in report.sections
    ]
    said = [
        *report.findings,
        *(
            str(block.get(part))
            for _, blocks in sections
            for block in blocks
            for part in ("text", "caption", "rows", "later_rows")
        ),
    ]
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    return templates.get_template("page.html.j2").render(
        title=report.title,
        findings=report.findings[:_MOST_FINDINGS],
        more_findings=report.findings[_MOST_FINDINGS:],
        sections=sections,
        glossary=wording.words_used(" ".join(said)),
        command_line=command_line,
        setup=setup,
        citation=citation,
        versions=versions(),
    )
