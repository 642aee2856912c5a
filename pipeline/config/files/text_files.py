"""Reads and decodes users' text files, however they were saved."""

import codecs
from pathlib import Path

from pipeline.errors import BadInput

MAX_FILE_BYTES = 10_000_000
DELIMITERS = ",;\t|"
_MARKS = {
    "utf-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),
    "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
}


def read_file(path: Path, most_bytes: int = MAX_FILE_BYTES) -> bytes:
    try:
        if path.stat().st_size > most_bytes:
            raise BadInput(f"{path} is over the limit of {most_bytes:,} bytes. Split it.")
        return path.read_bytes()
    except OSError as error:
        raise BadInput(f"Can't read {path}: {error.strerror}.") from None


def read_text_file(path: Path, form: str) -> str:
    """`form` is what to save the file as, should it not be text."""
    if (text := decoded(read_file(path))) is None:
        raise BadInput(f"{path} is not a text file. Save it as {form} (UTF-8).")
    return text


def decoded(data: bytes) -> str | None:
    """None unless it is text."""
    for encoding, marks in _MARKS.items():
        if data.startswith(marks):
            return data.decode(encoding, "replace")
    if b"\0" in data:
        return None
    try:
        return data.decode("utf-8-sig").rstrip("\x1a")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def tidy(text: str) -> str:
    return text.strip().strip("\ufeff\u200b")
