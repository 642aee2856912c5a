"""Reads and decodes users' text files, however they were saved."""

from pathlib import Path

from charset_normalizer import from_bytes

from pipeline.errors import BadInput

MAX_FILE_BYTES = 10_000_000
_ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252"]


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
    """Returns None unless it is text. A drawing is no prose, so how messy a reading looks counts for nothing."""
    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1e9, preemptive_behaviour=False)
    texts = [str(each) for each in sorted(readings, key=lambda each: each.encoding == "cp1252")]
    return texts[0] if texts and "\0" not in texts[0] else None
