"""Ray tells of a dead worker or node on standard output, among the results, whatever `log_to_driver` says."""

import re
import threading
from functools import cache
from typing import Any, TextIO

from pipeline.credentials import redact
from pipeline.support.messages import note

_COLOURS_AND_SENDER = re.compile(r"\x1b\[[0-9;]*m|\(raylet[^)]*\)")


class WithoutNotices:
    """Stands in for standard output. What Ray's own threads write becomes a short note on standard error."""

    def __init__(self, output: TextIO) -> None:
        self._output, self._note_once = output, cache(note)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._output, name)

    def write(self, text: str) -> int:
        if not threading.current_thread().name.startswith("ray_"):
            return self._output.write(text)
        if words := _COLOURS_AND_SENDER.sub("", text).split():
            first_sentence = " ".join(words).partition(". ")[0].removesuffix(".")
            self._note_once(f"Ray says: {redact(first_sentence)}.")
        return len(text)
