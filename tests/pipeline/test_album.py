"""A kept image must be the very one that would have been painted."""

from functools import partial

import matplotlib
import numpy as np
import pytest

from analysis import figures
from pipeline.output import album, drawing
from pipeline.output.report import Picture


@pytest.fixture
def paintings(tmp_path, monkeypatch):
    """The formats of what is painted, with an empty cache."""
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    formats = []
    monkeypatch.setattr(drawing, "render", lambda figure, kind: formats.append(kind) or figures.render(figure, kind))
    return formats


def chances(**series):
    return Picture(
        "-".join(series), partial(figures.chance_figure, {n: np.array(each) for n, each in series.items()}), ""
    )


def test_a_figure_is_painted_once_until_its_file_is_damaged(paintings):
    def drawn():
        found = drawing.draw([chances(a=[0.1, 0.2])], ["png", "svg"])
        return found.images, found.narrow_images, found.files, list(found.figures)

    first = drawn()
    assert (drawn(), paintings) == (first, ["png", "svg", "png", "svg"])
    narrow, wide = sorted(album.folder().iterdir())
    narrow.write_bytes(wide.read_bytes())
    wide.write_bytes(wide.read_bytes()[:-1])
    assert (drawn(), paintings.count("png")) == (first, 4)


def test_whatever_changes_a_figure_has_it_painted_again(paintings, monkeypatch):
    def image(*pictures):
        return drawing.draw(pictures, []).images["a"]

    images = [image(chances(a=[0.1, 0.2])), image(chances(a=[0.1, 0.3]))]
    images.append(image(chances(b=[0.5, 0.5]), chances(a=[0.1, 0.2])))  # The first takes its colour.
    with matplotlib.rc_context({"axes.facecolor": "yellow"}):
        images.append(image(chances(a=[0.1, 0.2])))
    assert len(set(images)) == 4
    before = album.recipe(1)
    monkeypatch.setattr(album, "versions", lambda: {"analysis": "changed"})
    assert album.recipe(1) != before
    assert album.recipe(lambda: 1) is None


def test_the_least_used_make_room(paintings, monkeypatch):
    monkeypatch.setattr(album, "MOST_IMAGES", 2)
    for name in "abcd":
        assert album.image(name, "wide", name.encode) == name.encode()
    assert len(list(album.folder().iterdir())) == 2


def test_a_cache_that_cannot_be_written_costs_only_time(paintings):
    album.folder().parent.write_text("in the way")
    assert album.image("a", "wide", lambda: b"painted") == b"painted"
