import itertools
import math

import numpy as np
import pytest

from analysis import figures
from analysis.figures import Board, Curve, render
from analysis.histogram import Histogram
from analysis.optimum import Optimum, fit_optimum
from tests.analysis.lettering import faults

AWKWARD = "_a $\\broken{ <b>$"
LONG = "weighted (exponent 23, parity prefer) against avoid (feedback silent)"


def curve_of(label, exponents):
    exponents = np.array(exponents, dtype=float)
    means = 46 + np.log(np.clip(exponents, 0.5, 200) / 23) ** 2 / 4
    errors = np.full(exponents.size, 0.01)
    return Curve(label, exponents, means, errors, fit_optimum(exponents, means, errors))


def every_figure(label):
    cells = {label: Histogram.of([30, 31, 35]), "one game": Histogram.of([40]), "fixed": Histogram.of([17] * 4)}
    curve = curve_of(label, [math.inf, 0, 5, 10, 20, 25, 30, 50])
    groups = Board([[0, math.nan], [1, 2]], labels=[["$", ""], ["b", "c"]], categorical=True)
    return {
        "curve": lambda: figures.curve_figure({"": [curve, curve_of("too few", [23])]}),
        "panels": lambda: figures.curve_figure({label: [curve], "b": [curve], "c": [curve]}),
        "optima": lambda: figures.optima_figure({label: [curve], "b": [curve_of("too few", [23])]}),
        "optimum": lambda: figures.optimum_figure(curve),
        "histogram": lambda: figures.histogram_figure(cells),
        "ecdf": lambda: figures.ecdf_figure(cells),
        "difference": lambda: figures.difference_figure(Histogram.of([30, 33]), cells),
        "means": lambda: figures.interval_figure(
            {label: [figures.Bar(label, 45, 0.1), figures.Bar("b", 50, math.nan)]}, "x"
        ),
        "stack": lambda: figures.stack_figure({label: {"hits": 17, "misses": 20}}, "x"),
        "board": lambda: figures.board_figure({label: Board(np.eye(3), [(0, 2)]), "groups": groups}),
        "frontier": lambda: figures.frontier_figure({label: (45, 60), "b": (46, 52)}, [(1, 48, 57), (23, 45, 64)]),
        "win_matrix": lambda: figures.win_matrix_figure([label, "b"], [[math.nan, 0.7], [0.3, 0.5]]),
    }


@pytest.mark.parametrize("name", every_figure(""))
def test_labels_stay_plain_text(name):
    svg = render(every_figure(AWKWARD)[name](), "svg").decode()
    assert r"_a $\broken{ &lt;b&gt;$" in svg


@pytest.mark.parametrize("is_narrow", [False, True])
@pytest.mark.parametrize("name", every_figure(""))
def test_long_labels_stay_whole_inside_and_clear_of_the_rest(name, is_narrow):
    with figures.styled(figures.Style(is_narrow)):
        figure = every_figure(LONG)[name]()
    assert faults(figure) == []
    for legend, axes in itertools.product(figure.legends, figure.axes):
        assert not legend.get_window_extent().overlaps(axes.bbox)


def test_the_check_of_lettering_sees_each_kind_of_fault():
    figure = figures.histogram_figure({"word " * 200: Histogram.of([40])})
    for place, text in ((0.5, "over"), (0.51, "under"), (0.99, "beyond")):
        figure.text(place, 0.5, text)
    edge, short, collision = faults(figure)
    assert (edge, collision) == ("'beyond' is cut by the edge", "'over' collides with 'under'")
    assert short.endswith("is cut short")


@pytest.mark.parametrize(("format", "magic"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_rendering_is_deterministic(format, magic):
    figure, again = (figures.precision_figure(8.5, {100: 0.5, 10_000: 0.0}) for _ in range(2))
    file = render(figure, format)
    assert file.startswith(magic)
    assert file == render(figure, format) == render(again, format)


def test_an_unknown_format_is_refused():
    with pytest.raises(ValueError, match="png, svg, pdf"):
        render(figures.histogram_figure({}), "gif")


def test_zero_and_infinity_stand_at_the_ends_of_the_axis():
    (axes,) = figures.curve_figure({"": [curve_of("a", [math.inf, 0, 1, 10, 100])]}).axes
    places = {label.get_text(): label.get_position()[0] for label in axes.get_xticklabels()}
    assert axes.get_xlim()[0] < places["0"] < places["1"] < places["100"] < places["inf"] < axes.get_xlim()[1]


@pytest.mark.parametrize("exponents", [[], [0, math.inf], [23], [22.5, 23, 23.5]])
def test_curves_with_little_to_draw(exponents):
    curve = curve_of("a", exponents)
    whole, close = figures.curve_figure({"": [curve]}), figures.optimum_figure(curve)
    for figure, points in ((whole, len(exponents)), (close, sum(0 < each < math.inf for each in exponents))):
        figure.draw_without_rendering()
        (axes,) = figure.axes
        (dots,) = (line for line in axes.lines if line.get_marker() == "o")
        assert len(dots.get_xdata()) == points
        assert all(axes.bbox.contains(*place) for place in axes.transData.transform(dots.get_xydata()))
    assert close.get_suptitle() == "a: no optimum found"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "exponents", [[1, 1e308], [5e-324, 0, 23, 1e308, math.inf], [1e-100, 23, 1e100], [1e300, 1e308]]
)
def test_extreme_exponents_stay_in_the_picture(exponents):
    curve = curve_of("a", exponents)
    whole, close = figures.curve_figure({"": [curve]}), figures.optimum_figure(curve)
    assert render(close, "svg")
    whole.draw_without_rendering()
    (axes,) = whole.axes
    (dots,) = (line for line in axes.lines if line.get_marker() == "o")
    assert sum(axes.bbox.contains(*place) for place in axes.transData.transform(dots.get_xydata())) == len(exponents)
    assert "inf" not in [label.get_text() for label in axes.get_xticklabels()]


def test_the_good_range_is_a_bracket_below_the_data():
    figure = figures.optimum_figure(curve_of("a", [5, 10, 15, 20, 25, 30, 50]))
    figure.draw_without_rendering()
    (axes,) = figure.axes
    (bracket,), (dots,) = ([line for line in axes.lines if line.get_marker() == marker] for marker in "|o")
    assert list(bracket.get_xdata()) == [15, 30]
    assert bracket.get_window_extent().y1 < dots.get_window_extent().y0
    assert "Within 0.1 shots of the best" in [text.get_text() for text in figure.legends[0].get_texts()]


def test_bars_allow_for_estimated_errors():
    curve = Curve("a", [2, 1], [45, 46], [1, 1], Optimum("too_few_points"), degrees_of_freedom=[4, math.inf])
    (bars,) = figures.curve_figure({"": [curve]}).axes[0].collections
    assert [np.ptp(bar[:, 1]) / 2 for bar in bars.get_segments()] == pytest.approx([1.960, 2.776], abs=0.001)


def test_the_frontier_names_every_strategy_without_overlaps():
    points = {f"pattern{index}": (50.5 + index / 20, 59 + index % 3) for index in range(9)}
    points |= {"random": (95, 95), "density": (44.7, 65), "weighted": (44.8, 64.6), "robust": (46, 50)}
    figure = figures.frontier_figure(points, [(1, 48.2, 57), (23, 44.8, 64.6), (50, 44.8, 65), (math.inf, 44.8, 74)])
    figure.draw_without_rendering()
    (axes,) = figure.axes
    words = " ".join(text.get_text() for text in [*axes.texts, *figure.legends[0].get_texts()])
    assert all(name in words for name in points)
    assert axes.get_xlim()[1] < 55
    boxes = [text.get_window_extent() for text in axes.texts]
    assert not any(one.overlaps(other) for one, other in itertools.combinations(boxes, 2))
