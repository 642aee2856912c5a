"""Seeded random input: every route gives the same values, and junk is refused in our own words."""

import json
import math
import random
from contextlib import suppress
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest

from pipeline.config.keys.settings import KEYS
from pipeline.config.keys.values import Verbatim, plain
from pipeline.config.reader.patterns import read_pattern
from pipeline.config.request import read_request
from pipeline.config.syntax.grammar import sweep_values
from pipeline.config.syntax.keywords import from_keywords
from pipeline.config.syntax.overrides import as_arguments, parse
from pipeline.errors import BadInput, translated
from pipeline.studies.sweep.family import family
from sim.errors import SettingError
from sim.rules import Rules
from tests.layouts.files import read

PIECES = [
    *"ab1 0,.'\"\\[](){}:=$*-+~#é\n\t",
    "..",
    "null",
    "True",
    "inf",
    "1e3",
    "1.10",
    "${x}",
    "range(",
    "glob(",
    "sort(",
]


@pytest.fixture
def rng(folder):
    for group in ("strategy", "experiment"):
        (folder / "conf" / group).mkdir(parents=True)
    Path("conf/strategy/mine.py").touch()
    Path("conf/strategy/mine.yaml").write_text("bold: true\nlooks: 5\nbias: 0.5\nlabel: a\nsteps: [1]\nextra: null")
    return random.Random(11)


@pytest.fixture(params=[1, pytest.param(10, marks=pytest.mark.slow)])
def scale(request):
    return request.param


def junk(rng, most=6):
    return "".join(rng.choices(PIECES, k=rng.randint(1, most)))


def cells(*arguments, **keywords):
    """The settings as text, so that 1, 1.0 and True differ."""
    found = read_request("sweep", ["placement=random", *arguments], keywords).cells()
    return [repr((sorted(cell.strategy.options.items()), cell.seed)) for cell in found.jobs]


def test_the_command_line_yaml_and_python_agree(rng, scale):
    for _ in range(3 * scale):
        looks, bias, bold = rng.randint(1, 99) * 10, rng.randint(0, 999) / 100, rng.random() < 0.5
        label, steps, seed = rng.choice(["1.10", "007", "x-1", "1e3"]), rng.sample(range(9), 2), rng.getrandbits(63)
        texts = {
            "bold": rng.choice([str(bold), str(bold).lower(), f"'{bold}'", "yes" if bold else "no"]),
            "looks": rng.choice([f"{looks}", f"0{looks}", f"{looks}.0", f"{looks // 10}e1", f"'{looks}'"]),
            "bias": rng.choice([f"{bias}", f"{bias:.4f}", f"{bias:e}", f"'{bias}'"]),
            "label": rng.choice([label, f"'{label}'"]),
            "steps": str(steps),
        }
        meant = {"bias": bias, "bold": bold, "label": label, "looks": looks, "steps": tuple(steps)}
        right = [repr((sorted((meant | {"extra": None}).items()), seed))]
        words = ["strategy=mine", f"seed={seed}", *(f"strategy.{key}={text}" for key, text in texts.items())]
        lines = "".join(f"  {key}: {text}\n" for key, text in texts.items())
        Path("conf/experiment/ours.yaml").write_text(f"overrides: {json.dumps(words)}")
        Path("conf/experiment/hydras.yaml").write_text(
            f"# @package _global_\ndefaults: [{{override /strategy: mine}}]\nseed: {seed}\nstrategy:\n{lines}"
        )
        python = {"strategy": meant | {"looks": np.int64(looks)}, "seed": seed}
        assert cells(*words) == cells("experiment=ours") == cells("experiment=hydras") == right
        assert cells("strategy=mine", **python) == right
        assert cells(*read_request("sweep", ["strategy=mine"], python).arguments) == right


def test_a_yaml_that_builds_on_ours_reads_as_the_command_line_does(rng, scale):
    def outcome(*arguments):
        with suppress(BadInput):
            return repr(read_request("replay", arguments).cell().placement.options)

    outcomes = set()
    for _ in range(10 * scale):
        text = "".join(
            rng.choices(["1", "0", "2", ".", "e", "_", "-", "inf", "true"], [9, 9, 9, 2, 2, 1, 1, 1, 1], k=3)
        )
        Path("conf/placement").mkdir(exist_ok=True)
        Path("conf/placement/child.yaml").write_text(f"defaults: [avoid, _self_]\nscout_games: {text}")
        outcomes.add(typed := outcome("placement=avoid", f"placement.scout_games={text}"))
        assert outcome("placement=child") == typed, text
    assert None in outcomes
    assert len(outcomes) > 3


def test_spelt_values_read_back(rng, scale):
    def value(depth=0):
        kinds = [lambda: junk(rng), lambda: rng.randint(-9, 10**20), lambda: rng.random() * 10.0 ** rng.randint(-9, 20)]
        kinds += [lambda: rng.choice([True, False, None, math.inf, 2.0, "", "null", "1..3"])]
        kinds += [lambda: [value(depth + 1) for _ in range(rng.randrange(3))]] * (depth < 2)
        return rng.choice(kinds)()

    for _ in range(40 * scale):
        overrides = {
            "strategy.extra": [value() for _ in range(rng.randint(1, 3))],
            "placement.path": [junk(rng) for _ in range(rng.randint(1, 2))],
            "store": [junk(rng)],
        }
        back = parse(as_arguments(overrides))
        assert repr({key: plain(back[key]) for key in back}) == repr({key: plain(overrides[key]) for key in overrides})


def test_a_path_object_is_never_read_as_a_sweep():
    assert from_keywords({"placement": {"path": Path("a,b")}, "out": Path("null")}) == {
        "placement.path": [Verbatim("a,b")],
        "out": [Verbatim("null")],
    }


def test_a_spelt_path_with_a_comma_reads_back_where_the_file_is_absent(folder):
    Path("a,b.csv").touch()
    words = as_arguments({"placement.path": ["a,b.csv"]})
    Path("a,b.csv").unlink()
    assert parse(words) == {"placement.path": ["a,b.csv"]}


def test_ranges_hold_what_pythons_do(rng, scale):
    for _ in range(30 * scale):
        limits = rng.randint(-30, 30), rng.randint(-30, 30), rng.choice([-7, -3, -1, 1, 2, 9])
        divisor = rng.choice([1, 10, 100])
        right = [each / divisor for each in range(*limits)]
        text = f"range({','.join(str(Decimal(limit) / divisor) for limit in limits)})"
        if not right:
            with pytest.raises(BadInput, match="empty range"):
                sweep_values("x", f"sort({text})")
            continue
        assert sweep_values("x", text) == right
        assert sweep_values("x", f"sort({text})") == sorted(right)
        assert sweep_values("x", f"sort({text},reverse=true)") == sorted(right, reverse=True)
        assert sorted(sweep_values("x", f"shuffle({text})")) == sorted(right)


KEYS_TO_TRY = [
    *KEYS,
    "strategy.extra",
    "strategy.steps",
    "rules.fleet",
    "rules.rows",
    "baseline.exponent",
    "a.exponent",
]


def is_refused(arguments, keywords=None):
    try:
        with translated():
            asked = read_request("sweep", arguments, keywords)
            family(asked.cells(), asked.settings.compare, asked.baseline)
            json.dumps(asked.resolved())
    except BadInput:
        return True
    return False


def test_junk_is_refused_and_never_a_traceback(rng, scale):
    odd = [None, True, math.nan, 10**400, b"\xff", "\0", [], [[]], [None], [{}], {"a": {1: 2}}, range(-1, 2), {1.5}, 1j]
    yaml = [
        *PIECES,
        ": ",
        "\n",
        "- ",
        "defaults",
        "allowed",
        "overrides",
        "grids",
        "module",
        "weighted",
        "hydra",
        "&a",
        "!!",
    ]
    refused, rounds = 0, 30 * scale
    for _ in range(rounds):
        key, group = rng.choice(KEYS_TO_TRY), rng.choice(["strategy", "experiment"])
        mine = ["strategy=mine"] * key.startswith("strategy.")
        refused += is_refused([*mine, f"{key}={junk(rng)}"]) + is_refused(mine, {key: rng.choice(odd)})
        lines = (f"{rng.choice(yaml[-8:-2])}: {''.join(rng.choices(yaml, k=rng.randint(1, 3)))}" for _ in range(2))
        Path(f"conf/{group}/junk.yaml").write_text("\n".join(lines))
        refused += is_refused([f"{group}=junk"])
    assert 2 * rounds < refused < 3 * rounds


def saved(rng, lines):
    text = rng.choice(["\n", "\r\n", "\r"]).join([*lines, *[""] * rng.randrange(3)])
    Path("data.csv").write_bytes(text.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])))
    return Path("data.csv")


def read_grid(path, rules):
    return read_pattern(path.name, path.read_bytes(), rules, None)


def random_pattern(rng):
    rules = Rules(rows=rng.randint(2, 7), columns=rng.randint(4, 7), fleet=(2,))
    groups = rng.choice(["135", ["1", "7", "12"]])
    weights = [[rng.choice([0, 1, 1])] * 3 + [1.0] for _ in range(rules.rows)]
    return rules, [rng.choices([*groups, "."], each, k=rules.columns) for each in weights]


def pattern_lines(rng, grid):
    delimiter = rng.choice([",", ";", "\t", "|", " ", *[""] * all(len(cell) == 1 for row in grid for cell in row)])
    rows = grid
    if delimiter not in (" ", ""):
        empty, point = rng.choice(["", "."]), rng.choice(["", ".0"])
        rows = [[empty if cell == "." else cell + point for cell in row] for row in grid]
    heading = rng.choice([None, 0, 1]) if delimiter else None
    if heading is not None:
        rows = [[str(heading + column) for column in range(len(grid[0]))], *rows]
        if rng.random() < 0.5:
            rows = [[label, *row] for label, row in zip(["", *"ABCDEFG"], rows, strict=False)]
    return [*rng.choice([[], ["Motif préféré", ""], ["# 2 groups"]]), *map(delimiter.join, rows)]


def test_a_pattern_reads_back_from_any_form(rng, scale):
    for _ in range(100 * scale):
        rules, grid = random_pattern(rng)
        lines = pattern_lines(rng, grid)
        try:
            assert read_grid(saved(rng, lines), rules) == "\n".join(map(" ".join, grid)), lines
        except SettingError as error:  # With an empty row, its heading could be a row of the board.
            assert ("strategy.corner" in str(error), {"."} in map(set, grid)) == (True, True), lines


def test_a_damaged_pattern_is_refused(rng, scale):
    for _ in range(60 * scale):
        rules, grid = random_pattern(rng)
        row, column = rng.randrange(rules.rows), rng.randrange(rules.columns)
        match rng.randrange(4):
            case 0:
                grid[row][column] = rng.choice(["x", "-1", "1.5", "?"])
            case 1:
                del grid[row]
            case 2:
                del grid[row][column]
            case _:
                grid[row].append("3")
        delimiter = rng.choice(",; ")
        lines = [delimiter.join("" if cell == "." and delimiter != " " else cell for cell in row) for row in grid]
        with pytest.raises(SettingError):
            read_grid(saved(rng, lines), rules)


def random_layouts(rng):
    """Each ship has a row or a column to itself."""
    layouts = {}
    for name in rng.sample(["1", "Zoé", "a b", "x,y", "10"], rng.randint(1, 3)):
        across, ships = rng.random() < 0.5, []
        for line, length in zip(rng.sample(range(10), 5), (5, 4, 3, 3, 2), strict=True):
            first = rng.randint(0, 10 - length)
            ends = [(line, at) if across else (at, line) for at in (first, first + length - 1)]
            ships.append([f"{'ABCDEFGHIJ'[row]}{column + 1}" for row, column in ends])
        layouts[name] = ships
    return layouts, {name: " ".join(map("-".join, ships)) for name, ships in layouts.items()}


def layout_lines(rng, layouts):
    names = rng.choice([["Carrier", "battleship", "DESTROYER", "Submarine", "Patrol boat"], "12345"])
    style = rng.choice([str, str.lower, lambda square: f"{square[0]}-{square[1:]}"])
    rows = [
        [name, ship, *map(style, rng.sample(ends, 2)), "a note"]
        for name, ships in layouts.items()
        for ship, ends in zip(names, ships, strict=True)
    ]
    rng.shuffle(rows)
    order, delimiter = rng.sample(range(5), 5), rng.choice(",;\t|")
    table = [["Layout", "ship", "Start", "END", "note"], *rows]
    return [delimiter.join(f'"{row[at]}"' if "," in row[at] else row[at] for at in order) for row in table]


def test_layouts_read_back_from_any_form(rng, scale):
    for _ in range(30 * scale):
        layouts, right = random_layouts(rng)
        assert read(saved(rng, ["A title"] * rng.randrange(2) + layout_lines(rng, layouts))) == right


def ships_in(layouts):
    return sorted(sorted(layout.split()) for layout in layouts.values())


def test_damaged_layouts_are_read_right_or_refused(rng, scale):
    refused = 0
    for _ in range(60 * scale):
        layouts, right = random_layouts(rng)
        lines = layout_lines(rng, layouts)
        number = rng.randrange(len(lines))
        line, at = lines[number], rng.randrange(len(lines[number]))
        slips = [[], [line, line], [line[:at]], [line[:at] + line[at + 1 :]], [line.replace("a note", '"a note')]]
        lines[number : number + 1] = rng.choice([*slips, [line[:at] + rng.choice('",;#x ') + line[at:]]])
        try:
            # A slip in the header can cost the names of layouts or of ships, but it must move none.
            found = read(saved(rng, lines))
            assert found == right or (number == 0 and ships_in(found) == ships_in(right)), lines
        except BadInput:
            refused += 1
    assert 15 * scale < refused < 60 * scale


def test_an_open_quote_in_a_note_hides_no_layout(rng):
    lines = ["layout,ship,start,end,note", '1,1,A1,A2,"my best', "2,1,B1,B2,", "3,1,C1,C2,"]
    with pytest.raises(BadInput, match="quote before 'my best' is not closed"):
        read(saved(rng, lines), Rules(fleet=(2,)))
