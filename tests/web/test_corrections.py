"""At a real board, an earlier answer is corrected in place, and an impossible one is explained."""

import pytest

from sim.rules import square_name
from tests.web.serving import POND, write

pytestmark = pytest.mark.slow


def log(game):
    return [(square_name(shot["square"]), shot["mark"], shot["ship"]) for shot in game["hunt"]["shots"]]


def test_a_correction_or_a_removal_keeps_the_later_answers(server):
    game = server.advice("house", ("A1", "miss"), ("E5", "hit"), ("E6", "sunk ship 5"), ("J9", "miss"))
    later = log(game)[1:]
    game = server.hear(game, ("A1", "hit")).body
    assert log(game) == [("A1", "hit", None), *later]
    assert log(server.hear(game, ("A1", None)).body) == later


def test_two_answers_that_are_impossible_apart_are_taken_together(server):
    game = server.advice("house", ("E5", "hit"), ("E7", "miss"), ("E6", "sunk ship 5"))
    status, body = server.hear(game, ("E5", "miss"))
    assert (status, [square_name(each) for each in body["squares"]]) == (422, ["E5", "E7", "E6"])
    assert "It conflicts with shots 1 (E5 miss) and 2 (E7 miss)" in body["refusal"]
    assert server.ok(f"/advice/{game['id']}") == game
    swapped = server.hear(game, ("E5", "miss"), ("E7", "hit")).body
    assert log(swapped) == [("E5", "miss", None), ("E7", "hit", None), ("E6", "sunk", 4)]


def test_where_hits_are_named_a_correction_moves_the_sinking(server):
    game = server.advice("hasbro", ("A1", "miss"), ("A2", "hit ship 5"))
    game = server.hear(game, ("A1", "hit ship 5")).body
    assert log(game) == [("A1", "hit", 4), ("A2", "sunk", 4)]
    assert log(server.hear(game, ("A1", "miss")).body) == [("A1", "miss", None), ("A2", "hit", 4)]


def test_a_ship_that_is_told_by_its_length_is_inferred_again_and_given_no_name(server):
    game = server.advice("no_touching", ("A1", "miss"), ("A2", "hit"), ("A3", "sunk"))
    names = [ship["name"] for ship in game["rules"]["ships"]]
    assert names[log(game)[-1][2]] == "Patrol Boat"
    game = server.hear(game, ("A1", "hit")).body
    assert names[log(game)[-1][2]] == "Ship of length 3"
    assert "3 (A3 sunk Ship of length 3)" in server.hear(game, ("A4", "hit")).body["refusal"]


def test_a_correction_can_reopen_a_finished_game(server):
    hits = [("A1", "hit"), ("A2", "hit"), ("A3", "sunk ship 1"), ("C1", "hit"), ("C2", "sunk ship 2")]
    assert (game := server.advice("pond", *hits))["over"]
    assert not server.hear(game, ("C2", "miss")).body["over"]


@pytest.fixture
def pond_with(server):
    """Offers a pond with other feedback, for one test."""

    def offer(lines):
        write(server.folder, {"conf/rules/other_pond.yaml": POND.replace("feedback: sunk\n", lines)})
        return "other_pond"

    yield offer
    (server.folder / "conf/rules/other_pond.yaml").unlink()


def test_a_shown_ship_is_chosen_where_the_hits_leave_it_open_and_worked_out_again_after_a_correction(server, pond_with):
    game = server.advice(pond_with("feedback: shown\n"), ("B1", "hit"), ("B2", "hit"))
    assert game["wrecks"]["B3"] == ["B1-B3", "B2-B3"]
    assert "lie at B1-B3 or B2-B3?" in server.hear(game, ("B3", "sunk")).body["refusal"]
    game = server.hear(server.hear(game, ("B3", "sunk B1-B3")).body, ("E6", "miss")).body
    assert log(game)[2] == ("B3", "sunk", 0)
    assert log(server.hear(game, ("B1", "miss")).body)[2] == ("B3", "sunk", 1)


def test_an_unnamed_sinking_and_a_limit_of_shots(server, pond_with):
    game = server.advice(pond_with("feedback: unnamed\nshot_limit: 3\n"), ("B1", "hit"))
    assert ([each["answer"] for each in game["answers"][-1]], game["shots_left"]) == (["miss", "hit", "sunk"], 2)
    game = server.hear(game, ("B2", "sunk"), ("E6", "miss")).body
    assert (log(game)[1], game["over"], game["sunk"]) == (("B2", "sunk", None), True, False)
    assert "past the limit of 3 shots" in server.hear(game, ("E1", "miss")).body["refusal"]
    assert server.ask(f"/advice/{game['id']}/aim").status == 409
