import math

import pytest

from pipeline.config.request import read_request
from pipeline.studies.sweep.family import family

pytestmark = pytest.mark.usefixtures("folder")


def grid(*arguments):
    return read_request("sweep", arguments).cells()


@pytest.mark.parametrize(
    ("text", "exponents"),
    [
        ("range(1,101)", list(range(1, 101))),
        ("1..100", list(range(1, 101))),
        ("0..2,2.5,inf", [0, 1, 2, 2.5, math.inf]),
        ("range(0.1,0.4,0.1)", [0.1, 0.2, 0.3]),
        ("1,1.0,01,1e0", [1]),
        ("range(1,3),inf", [1, 2, math.inf]),
        ("choice(3,2)", [3, 2]),
        ("sort(3,1,2)", [1, 2, 3]),
    ],
)
def test_sweep_grammar(text, exponents):
    assert [cell.exponent for cell in grid(f"exponent={text}", "placement=random").jobs] == exponents


def test_a_bare_sweep_is_the_papers_experiment():
    found = grid()
    assert [found.label(cell) for cell in found.jobs] == [
        "strategy=weighted exponent=23 placement=random",
        "strategy=weighted exponent=23 placement=avoid",
    ]


def test_a_setting_applies_only_to_those_that_have_it():
    cells = grid("strategy=weighted,density", "exponent=1..3", "placement.bans=5,6").jobs
    assert len(cells) == (3 + 1) * (1 + 2)


def test_any_key_of_the_model_can_be_swept():
    found = grid(
        "rules.feedback=glob(s*,exclude=shown)", "rules.fleet=[3,2],[4]", "strategy.finish=axis,room", "seed=1,2"
    )
    assert len(found.jobs) == 2**5
    assert set(found.columns) >= {"rules.feedback", "rules.fleet", "strategy.finish", "seed"}
    assert len({found.label(cell) for cell in found.jobs}) == len({cell.id for cell in found.jobs}) == 2**5


def test_a_wildcard_passes_over_what_needs_a_file():
    names = {cell.placement.name for cell in grid("placement=glob(*)").jobs}
    assert "ring" in names
    assert "file" not in names


def test_identity_follows_meaning_and_not_spelling():
    def ids(*arguments):
        return [cell.id for cell in grid(*arguments).jobs]

    assert ids() == ids("exponent=23.0", "games=5", "cluster=inline", "strategy.parity=prefer", "+seed=0")
    assert ids("rules=house") == ids("rules.feedback=sunk")
    assert not set(ids()) & set(ids("seed=1") + ids("paired=true") + ids("exponent=23.5"))


@pytest.mark.parametrize("text", ["1e6", "1_000_000", "1000000"])
def test_ways_to_write_a_number_of_games(text):
    assert read_request("sweep", [f"games={text}"]).settings.games == 1_000_000


def test_paths_are_taken_as_typed():
    assert read_request("sweep", ["store=my games (é), ${x}/1..2"]).settings.store == "my games (é), ${x}/1..2"


def test_the_command_line_overrides_an_experiment():
    request = read_request("sweep", ["experiment=narrow", "games=7", "exponent=1..3"])
    assert (request.settings.games, len(request.cells().jobs), request.settings.narrow.rounds) == (7, 3, 4)


@pytest.mark.parametrize(
    ("compare", "baseline", "pairs"),
    [
        ("baseline", {}, "1r-5r 9r-5r 1a-5a 9a-5a 5a-5r 1a-1r 9a-9r"),
        ("baseline", {"exponent": 9}, "5r-9r 1r-9r 5a-9a 1a-9a 5a-5r 1a-1r 9a-9r"),
        ("neighbours", {"exponent": 1}, "5r-1r 9r-1r 5a-1a 9a-1a 5a-5r 1a-1r 9a-9r 9r-5r 9a-5a"),
        ("none", {}, ""),
    ],
)
def test_families(compare, baseline, pairs):
    def name(cell):
        return f"{cell.exponent:g}{cell.placement.name[0]}"

    found = family(grid("exponent=5,1,9"), compare, baseline)
    assert [f"{name(pair.a)}-{name(pair.b)}" for pair in found] == pairs.split()


def test_all_pairs():
    assert len(family(grid("exponent=5,1,9"), "all", {})) == 15
