"""Keeps a person's games, in the form that `advise` reads."""

import shlex
from collections.abc import Mapping, Sequence

from pipeline.cells import Cell, typed_rules
from pipeline.config.files.shot_logs import log_text
from pipeline.config.request import Request
from pipeline.errors import RunFailed
from pipeline.output.folder import write_out
from pipeline.output.records.ownership import MANIFEST
from pipeline.output.records.writing import with_record
from pipeline.support.messages import note, warn
from sim.rules import AnsweredShot


def save(request: Request, cell: Cell, logs: Mapping[str, Sequence[AnsweredShot]]) -> None:
    """`logs` are by file name, and the first is the person's."""
    if not any(logs.values()):
        return
    texts = {name: log_text(cell.rules, shots) for name, shots in logs.items()}
    files = {name: text.encode() for name, text in texts.items()}
    try:
        out, diverted = write_out(request, with_record(request, files, [], {"seed": cell.seed}, MANIFEST))
    except RunFailed:
        warn("The game can't be saved, so here it is. Next time, give out= a folder that can be written to.")
        return note("\n".join(f"# {name}\n{text}" for name, text in texts.items()))
    if diverted:
        warn(diverted)
    rules = typed_rules(cell.rules)
    grading = ["python", "-m", "pipeline", "advise", f"position={out / next(iter(logs))}", "grade=true", *rules]
    print(f"Saved in {out}: {', '.join(logs)}. To grade your shots, run: {shlex.join(grading)}")
