"""The baseline file: for each cell, its tallies, its fingerprint and what its adversary decided."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from analysis.histogram import Histogram
from analysis.units import UnitHistogram
from pipeline.errors import BadInput, RunFailed
from pipeline.support.provenance import provenance

FORMAT = 2
_GROUPS = 25  # Of units. More would make the file long, and add little.
_REMEDY = "If that is intended, write a new one with: python -m pipeline regress regress.update=true"


@dataclass(frozen=True)
class Entry:
    histogram: Histogram
    fingerprint: str
    study: Mapping[str, str]
    """What the adversary decided, if all the games rest on that one decision."""


@dataclass(frozen=True)
class Baseline:
    cells: Mapping[str, Entry]
    speeds: Mapping[str, float]
    processor: str
    seed: int

    def require(self, labels: list[str], path: Path) -> None:
        if missing := [label for label in labels if label not in self.cells]:
            raise BadInput(
                f"The baseline at {path} lacks {len(missing)} of the grid's cells, such as {missing[0]}. {_REMEDY}"
            )


def _histogram(cell: Mapping[str, Any]) -> Histogram:
    if "groups" in cell:
        return UnitHistogram.from_groups(np.pad(cell["groups"], ((0, 0), (cell["fewest"], 0))), cell["units"])
    return Histogram.from_tallies(dict(enumerate(cell["tallies"], cell["fewest"])))


def _tallies(histogram: Histogram) -> dict[str, Any]:
    tallies = {"fewest": histogram.min, "tallies": histogram.counts[histogram.min :].tolist()}
    if isinstance(histogram, UnitHistogram):
        tallies |= {
            "units": histogram.units,
            "groups": histogram.regrouped(_GROUPS).groups[:, histogram.min :].tolist(),
        }
    return tallies


def read(path: Path) -> Baseline:
    try:
        content = json.loads(path.read_bytes())
        if content["format"] > FORMAT:
            raise BadInput(f"{path} has format {content['format']}, and this release reads up to {FORMAT}. Upgrade.")
        cells = {
            label: Entry(
                _histogram(cell),
                cell["fingerprint"],
                cell["study"],
            )
            for label, cell in content["cells"].items()
        }
        return Baseline(cells, content["speeds"], content["processor"], content["seed"])
    except BadInput:
        raise
    except (OSError, ValueError, TypeError, KeyError, AttributeError) as error:
        raise BadInput(f"Can't read a baseline at {path}: {error}. {_REMEDY}") from None


def write(path: Path, baseline: Baseline) -> None:
    """One line for each cell, so that a change to the baseline can be reviewed."""

    def line(label: str, entry: Entry) -> str:
        content = {"mean": round(entry.histogram.mean, 3), "fingerprint": entry.fingerprint, "study": entry.study}
        content |= _tallies(entry.histogram)
        return f"  {json.dumps(label)}: {json.dumps(content)}"

    head = {"format": FORMAT, "seed": baseline.seed, "provenance": provenance(), "processor": baseline.processor}
    cells = ",\n".join(line(*each) for each in baseline.cells.items())
    text = (
        json.dumps(head | {"speeds": baseline.speeds}, indent=1).removesuffix("\n}")
        + f',\n "cells": {{\n{cells}\n }}\n}}\n'
    )
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        aside = path.with_name(f".{path.name}.new")
        aside.write_text(text)
        aside.replace(path)
    except OSError as error:
        raise RunFailed(f"Can't write the baseline: {error}. Choose another place with regress.baseline=...") from None
