"""Draws a report's pictures. One that fails costs that picture and nothing else."""

from collections.abc import Collection, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace

from matplotlib.figure import Figure

from analysis.figures import Style, painted, render, styled
from pipeline.output.report import Picture
from pipeline.support.activity import counting
from pipeline.support.messages import warn
from pipeline.support.waiting import aside, finishes


@dataclass
class Drawings:
    figures: dict[str, Figure] = field(default_factory=dict)
    images: dict[str, bytes] = field(default_factory=dict)
    """As PNG, for the page."""
    narrow_images: dict[str, bytes] = field(default_factory=dict)
    """The same, drawn again for a phone."""
    files: dict[str, bytes] = field(default_factory=dict)
    faults: dict[str, str] = field(default_factory=dict)


def draw(pictures: Collection[Picture], formats: Sequence[str]) -> Drawings:
    drawings, wide = Drawings(), Style()
    packing: list[tuple[dict[str, bytes], str, Future[bytes]]] = []  # On another core, while the next is drawn.
    for picture in counting(pictures, "Drawing the figures"):
        name, form = picture.name, ""
        try:
            with styled(wide):
                figure = picture.figure()
            packing.append((drawings.images, name, image := aside(painted(figure))))
            drawings.figures[name] = figure
            for kind in formats:
                form = f" as {kind.upper()}"
                if kind == "png":
                    packing.append((drawings.files, f"figures/{name}.png", image))
                else:
                    drawings.files[f"figures/{name}.{kind}"] = render(figure, kind)
            form = " for a narrow screen"
            with styled(replace(wide, is_narrow=True)):
                packing.append((drawings.narrow_images, name, aside(painted(picture.figure()))))
        except Exception as error:  # Matplotlib meets odd numbers with errors of many kinds.
            cause = " ".join([f"{type(error).__name__}:", *str(error).split()[:30]])
            drawings.faults[name] = f"The figure '{name}' could not be drawn{form} ({cause}). The tables are whole."
            warn(drawings.faults[name])
    for place, name, image in packing:
        finishes(image)
        place[name] = image.result()
    return drawings
