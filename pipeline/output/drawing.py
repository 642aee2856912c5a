"""Draws a report's pictures. One that fails costs that picture and nothing else."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from matplotlib.figure import Figure

from analysis.figures import Style, render, styled
from pipeline.output.report import Picture
from pipeline.support.activity import counting
from pipeline.support.messages import warn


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
    drawings, style = Drawings(), Style()
    for picture in counting(pictures, "Drawing the figures"):
        name, form = picture.name, ""
        try:
            with styled(style):
                figure = picture.figure()
            drawings.images[name] = image = render(figure, "png")
            drawings.figures[name] = figure
            for kind in formats:
                form = f" as {kind.upper()}"
                drawings.files[f"figures/{name}.{kind}"] = image if kind == "png" else render(figure, kind)
            form = " for a narrow screen"
            drawings.narrow_images[name] = _narrow(picture, style)
        except Exception as error:  # Matplotlib meets odd numbers with errors of many kinds.
            cause = " ".join([f"{type(error).__name__}:", *str(error).split()[:30]])
            drawings.faults[name] = f"The figure '{name}' could not be drawn{form} ({cause}). The tables are whole."
            warn(drawings.faults[name])
    return drawings


def _narrow(picture: Picture, wide: Style) -> bytes:
    with styled(Style(is_narrow=True, colours=dict(wide.colours))):
        return render(picture.figure(), "png")
