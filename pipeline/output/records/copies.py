"""The `inputs/` of a record: what a rerun needs of the user's files, and nothing else of them."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pipeline.config.files.inputs import CODE, HELPER, READ, REGRESS_BASELINE, TAPE, Inputs, Need, current_inputs
from pipeline.config.files.text_files import decoded
from pipeline.config.request import Request
from pipeline.credentials import IN_SETTINGS, holds_secret, with_placeholders
from pipeline.output.records.ownership import checksum
from pipeline.support.messages import warn


class Copies(NamedTuple):
    files: dict[str, bytes]
    """By their names in the output folder."""
    conf: str
    """The name of the copied conf/."""
    needs: list[dict[str, str]]
    """Each need, with the name of the copy that meets it."""
    withheld: dict[str, str]
    """The copies that were not made, because of a secret. Each has its original's path from the working folder."""


def copies_of(request: Request) -> Copies:
    inputs = current_inputs()
    yaml = {Path(os.path.normpath(path)): inputs.content(path) for path in sorted(request.catalogue.own_files)}
    root = Path(os.path.commonpath([inputs.conf, *yaml]))  # A file can build on one that is above conf/.

    def in_conf(path: Path) -> str:
        return Path("inputs/conf", path.relative_to(root)).as_posix()

    files = {in_conf(path): _without_secrets(content) for path, content in yaml.items()}
    needs, withheld = [], {}
    for need, path, content in _needed(inputs):
        if path.is_relative_to(inputs.conf) and ".." not in path.parts and need != REGRESS_BASELINE:
            name = in_conf(path)
        else:
            name = f"inputs/files/{_plain_name(path)}"
        if files.get(name, content) != content or not name.isprintable():
            name = f"inputs/files/{checksum(content)[:8]}/{_plain_name(path)}"
        files[name] = content
        is_pickle = path in request.catalogue.unwritten  # It was made without its secrets.
        if (
            name not in withheld
            and need not in inputs.extracts
            and not is_pickle
            and holds_secret(content, path.suffix)
        ):
            withheld[name] = os.path.relpath(path.resolve())
            warn(
                f"{withheld[name]} seems to hold a password or a key, so the record has no copy of it, and a rerun "
                "will ask for it. To make the record whole, give the secret as a setting, such as "
                "`api_key: ${oc.env:MODEL_KEY}`."
            )
        needs.append({key: value for key, value in need._asdict().items() if value} | {"copy": name})
    for job_id, tape in sorted(inputs.tapes.items()):
        files[name := f"inputs/tapes/c{job_id}.parq"] = tape
        needs.append({"by": job_id, "name": TAPE, "kind": TAPE, "copy": name})
    return Copies({name: files[name] for name in files if name not in withheld}, in_conf(inputs.conf), needs, withheld)


def _needed(inputs: Inputs) -> Iterator[tuple[Need, Path, bytes]]:
    """Each need, with the place that its content came from."""
    for need, path in inputs.found.items():
        if need not in inputs.extracted_from:
            yield need, path, inputs.content(path)
    for need, extract in inputs.extracts.items():
        yield need, Path(f"{Path(need.name).stem}.{need.kind}.json"), json.dumps(extract._asdict(), indent=1).encode()
    found = {}
    for part in inputs.own_parts:
        assert part.own
        code, by = part.own, f"{part.group}={part.name}"
        for each in part.dependencies.values():
            if code.path and (each.helpers or each.files):
                found[Need(by, code.path, CODE)] = Path(code.name), inputs.content(Path(code.name))
            for helper in each.helpers:
                found[Need(by, helper.path, HELPER, helper.name)] = (
                    Path(code.located(helper.path)),
                    helper.source.encode(),
                )
            for file in each.files:
                if (need := Need(by, file.name, READ)) not in found:
                    found[need] = Path(code.located(file.name)), file.path.read_bytes()
    yield from ((need, *found[need]) for need in found)


def _plain_name(path: Path) -> str:
    return re.sub(r"[^\w.\-]|^\.", "_", path.name)


def _without_secrets(yaml: bytes) -> bytes:
    text = decoded(yaml) or ""
    hidden = with_placeholders(text, IN_SETTINGS)
    return yaml if hidden == text else hidden.encode()
