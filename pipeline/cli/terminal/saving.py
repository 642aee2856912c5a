"""Keeps a person's games, in the form that `advise` reads."""

import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path

from pipeline.cells import Cell, typed_rules
from pipeline.config.reader.shots import log_text
from pipeline.config.request import Request
from pipeline.errors import RunFailed
from pipeline.output.folder import write_out
from pipeline.output.records.ownership import MANIFEST, update_files
from pipeline.output.records.writing import with_record
from pipeline.support.messages import note, warn
from sim.rules import CLASSIC_TURNS, AnsweredShot, Turns


class Saver:
    """Writes the shots after each one, since a terminal can be closed at any moment."""

    def __init__(self, request: Request, cell: Cell, turns: Turns = CLASSIC_TURNS) -> None:
        self._request, self._cell, self._turns = request, cell, turns
        self._texts: dict[str, str] = {}
        self._folder: Path | None = None
        self._manifest = b""
        self._has_failed = False

    def save(self, logs: Mapping[str, Sequence[AnsweredShot]]) -> None:
        """`logs` are by file name, and the first is the person's."""
        earlier = {} if self._has_failed else self._texts
        self._texts = {name: log_text(self._cell.rules, shots) for name, shots in logs.items()}
        try:
            self._write({name: text.encode() for name, text in self._texts.items() if text != earlier.get(name)})
        except (RunFailed, OSError):
            if not self._has_failed:
                warn("The game can't be saved, so it will be printed when it ends. Is the disk full, or read-only?")
            self._has_failed = True
        else:
            self._has_failed = False

    def _write(self, files: Mapping[str, bytes]) -> None:
        if self._folder:
            self._manifest = update_files(self._folder, self._manifest, files)
            return
        record = with_record(self._request, files, [], {"seed": self._cell.seed}, MANIFEST)
        self._folder, diverted = write_out(self._request, record)
        self._manifest = record[MANIFEST]
        if diverted:
            warn(diverted)

    def finish(self) -> None:
        """Says where the games are, or prints them if they could not be saved."""
        if self._has_failed:
            note("\n".join(f"# {name}\n{text}" for name, text in self._texts.items()))
        elif self._folder:
            position = f"position={self._folder / next(iter(self._texts))}"
            grading = ["python", "-m", "pipeline", "advise", position, "grade=true", *typed_rules(self._cell.rules)]
            print(f"Saved in {self._folder}: {', '.join(self._texts)}. To grade your shots, run: {shlex.join(grading)}")
            if self._turns.is_blind:
                print("The log has no volleys, so each shot is graded as if you had known all the answers before it.")
