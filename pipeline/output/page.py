"""The report as one HTML page that needs nothing but itself."""

import math
from base64 import b64encode
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import jinja2
import polars as pl

from pipeline.cells import show
from pipeline.output.drawing import Drawings
from pipeline.output.report import Picture, Report
from pipeline.support.provenance import versions

_MOST_ROWS = 400
_MOST_FINDINGS = 50


def _text(column: str, value: Any) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float):
        return show(value) if column.endswith("exponent") and round(value, 3) == value else f"{value:,.3f}"
    return f"{value:,}" if type(value) is int and column != "seed" else show(value)


def _block(item: str | Picture | pl.DataFrame, drawings: Drawings) -> dict[str, Any]:
    if isinstance(item, str):
        return {"text": item}
    if isinstance(item, Picture):
        image = drawings.images.get(item.name)
        shown = {} if image is None else {"image": b64encode(image).decode(), "caption": item.caption}
        return shown | {"fault": drawings.faults.get(item.name)}
    rows = [[_text(column, value) for column, value in row.items()] for row in item.head(_MOST_ROWS).to_dicts()]
    longest = [max((len(row[index]) for row in rows), default=0) for index in range(item.width)]
    styles = [
        "number" if kind.is_numeric() else "prose" if width > 48 else ""
        for kind, width in zip(item.dtypes, longest, strict=True)
    ]
    headings = [column.replace("_", " ") for column in item.columns]
    return {"headings": headings, "styles": styles, "rows": rows, "more": item.height - len(rows)}


def page(report: Report, setup: Mapping[str, str], drawings: Drawings, command_line: str, citation: str) -> str:
    template = Path(__file__).with_name("page.html.j2").read_text(encoding="utf-8")
    return jinja2.Template(template, autoescape=True, trim_blocks=True, lstrip_blocks=True).render(
        title=report.title,
        findings=report.findings[:_MOST_FINDINGS],
        more_findings=report.findings[_MOST_FINDINGS:],
        sections=[(section.title, [_block(item, drawings) for item in section.content]) for section in report.sections],
        command_line=command_line,
        setup=setup,
        citation=citation,
        versions=versions(),
    )
