"""The report as one HTML page that needs nothing but itself."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2

from pipeline.output.drawing import Drawings
from pipeline.output.glossary import Glossary, names_pattern
from pipeline.output.report import Content, Method, Picker, Picture, Quote, Report, Table
from pipeline.output.table_text import Column, columns_of
from pipeline.support.provenance import versions

_ROWS_IN_HTML = 400
"""Any later rows are in the page as JSON, which a browser loads far faster. tables.js sorts and filters them all."""
_MOST_REASONS = 12
_SCREENS = {"phone": 44, "tablet": 78, "paper": 104, "desk": 165}
"""The characters that fit across each. page.css shows a table as cards on any that is too narrow for it."""
_PADDING, _WRAPPED = 3, 18
_VERDICTS = ("holds", "fails", "same", "differs")
"""page.css colours these in any column."""


def _screen(columns: Sequence[Column]) -> str:
    """Returns the narrowest screen on which these columns fit, with their words unbroken."""
    needed = 0
    for column in columns:
        longest_word = max((len(word) for text in (column.heading, *column.texts) for word in text.split()), default=0)
        needed += _PADDING + max(min(max(map(len, column.texts), default=0), _WRAPPED), longest_word)
    return next((name for name, characters in _SCREENS.items() if needed <= characters), "none")


def _table(table: Table, links: Mapping[str, str]) -> dict[str, Any]:
    columns = [column for column in columns_of(table.rows) if any(column.texts) or table.rows.is_empty()]
    lead = sum(column.name in table.rows.columns[: table.lead] for column in columns)
    rows = list(zip(*(column.texts for column in columns), strict=True))

    def entry(column: Column, text: str) -> dict[str, Any]:
        return {
            "column": column,
            "text": text,
            "is_verdict": text in _VERDICTS or column.name == "verdict",
            "link": column.name in table.links and links.get(text),
        }

    return {
        "kind": "table",
        "columns": columns,
        "lead": lead,
        "rows": [list(map(entry, columns, row)) for row in rows[:_ROWS_IN_HTML]],
        "later_rows": rows[_ROWS_IN_HTML:],
        "fits": _screen(columns[:lead]),
        "first_rows": table.first_rows,
        "words": [text for column in columns for text in (column.heading, *column.texts[:_ROWS_IN_HTML])],
    }


def _picture(picture: Picture, drawings: Drawings) -> dict[str, Any]:
    name = picture.name
    image, narrow = (b64encode(each.get(name, b"")).decode() for each in (drawings.images, drawings.narrow_images))
    return {
        "kind": "picture",
        "is_drawn": name in drawings.images,
        "image": image,
        "narrow": narrow,
        "caption": picture.caption,
        "fault": drawings.faults.get(name),
        "words": [picture.caption],
    }


def _block(item: Content, drawings: Drawings, links: Mapping[str, str]) -> dict[str, Any]:
    """Returns what the template needs to show the item. `words` has the texts whose terms need explaining."""
    if isinstance(item, Table):
        return _table(item, links)
    if isinstance(item, Picture):
        return _picture(item, drawings)
    if isinstance(item, Quote):
        return {"kind": "quote", "text": item.text, "words": []}
    if isinstance(item, Picker):
        return {"kind": "picker", "data": vars(item), "words": []}
    kind, text = ("method", item.text) if isinstance(item, Method) else ("text", item)
    return {"kind": kind, "text": text, "words": [text]}


def page(report: Report, setup: Mapping[str, str], drawings: Drawings, command_line: str, citation: str) -> str:
    """A page without a `command_line` belongs to another, which says how to repeat and cite it."""
    opening, glossary = report.opening, Glossary(report.cells, has_placements=bool(report.used))
    lead = next(iter(report.pictures), None)
    first_terms = glossary.first_used_in([report.title, opening.about, *opening.answer, *opening.cautions])
    later_terms = glossary.first_used_in([*opening.reasons, lead.caption if lead else "", *setup.values()])
    anchors = {section.title: f"section-{number}" for number, section in enumerate(report.sections, 1)}
    links = {title: f"#{anchor}" for title, anchor in anchors.items()} | {name: quote(name) for name in report.pages}
    sections = []
    for section in report.sections:
        if blocks := [_block(item, drawings, links) for item in section.content if item is not lead]:
            terms = glossary.first_used_in(text for block in blocks for text in block["words"])
            sections.append(
                {"title": section.title, "anchor": anchors[section.title], "blocks": blocks, "terms": terms}
            )
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    return templates.get_template("page.html.j2").render(
        split_at_names=names_pattern(report.cells).split,
        title=report.title,
        opening=opening,
        picture=lead and _picture(lead, drawings),
        first_terms=first_terms,
        reasons=opening.reasons[:_MOST_REASONS],
        more_reasons=opening.reasons[_MOST_REASONS:],
        later_terms=later_terms,
        sections=sections,
        command_line=command_line,
        setup=setup,
        citation=citation,
        versions=versions(),
    )
