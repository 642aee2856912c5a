"""A report's tables as LaTeX and as Markdown, with the columns that the page leads with."""

import re
from collections.abc import Collection, Iterator

from pipeline.output.report import Table
from pipeline.output.table_text import columns_of

_LATEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "*": "{*}",
}


def typeset(tables: Collection[Table], forms: Collection[str]) -> dict[str, bytes]:
    writers = {"latex": ("tex", _latex), "markdown": ("md", _markdown)}
    return {
        f"tables/{table.name}.{suffix}": "".join(f"{line}\n" for line in write(*_cells(table))).encode(errors="replace")
        for suffix, write in (writers[form] for form in forms)
        for table in tables
    }


def _cells(table: Table) -> tuple[list[list[str]], list[bool]]:
    """Returns the heading and the rows, and which columns are numbers."""
    columns = columns_of(table.rows)[: table.lead]
    rows = zip(*([column.heading, *column.texts] for column in columns), strict=True)
    return [[" ".join(text.split()) for text in row] for row in rows], [column.is_number for column in columns]


def _latex(rows: list[list[str]], are_numbers: list[bool]) -> Iterator[str]:
    def escaped(text: str) -> str:
        return re.sub(r"(?<![\w.])-(?=\d)", "$-$", text.translate(str.maketrans(_LATEX)))

    heading, *body = (" & ".join(map(escaped, row)) + r" \\" for row in rows)
    yield r"% Needs \usepackage{booktabs}."
    yield r"\begin{tabular}{" + "".join("lr"[each] for each in are_numbers) + "}"
    yield from (r"\toprule", heading, r"\midrule", *body, r"\bottomrule", r"\end{tabular}")


def _markdown(rows: list[list[str]], are_numbers: list[bool]) -> Iterator[str]:
    heading, *body = (
        "| " + " | ".join(re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", text) for text in row) + " |" for row in rows
    )
    yield from (heading, "|" + "".join("--:|" if each else "---|" for each in are_numbers), *body)
