"""One side's shots in one game of any session: the chances at each point and, once it is over, the grades."""

from typing import Annotated, Any

from fastapi import APIRouter, Path, Query
from fastapi.responses import Response

from pipeline.browser import exports, shapes
from pipeline.browser.jobs import chances
from pipeline.browser.refereeing import blind_volleys
from pipeline.browser.refusals import Refusal
from pipeline.browser.sessions import Game, Session, Side
from pipeline.browser.site import Here, Id
from pipeline.config.reader.shots import log_text

COUNTING = "Counting the layouts."
Number = Annotated[int, Path(ge=1)]
router = APIRouter(prefix="/games/{id}/{number}/{side}")


def _game(session: Session, number: int, *, must_be_over: bool = True) -> Game:
    if number > len(session.games):
        raise Refusal(404, f"Game {number} has not been played.")
    if must_be_over and not session.games[number - 1].ended:
        raise Refusal(409, "This game is not over yet. Finish it first.")
    return session.games[number - 1]


@router.get("")
def show(site: Here, id: Id, number: Number, side: Side) -> dict[str, Any]:
    game, rules = _game(session := site.collection.read(id), number), session.rules
    target = game.fleets.get("theirs" if side == "yours" else "yours")
    return session.model_dump(include={"kind", "length"}) | {
        "shooter": session.shooter,
        "volleys": [[each.start, each.stop] for each in blind_volleys(session, number, side)],
        "rules": shapes.of_rules(rules, session.ship_names),
        "hunt": shapes.of_hunt(rules, game.log(side), rules.parse_layout(target) if target else None),
    }


@router.get("/chances")
def outlook(site: Here, id: Id, number: Number, side: Side, after: Annotated[int, Query(ge=0)]) -> dict[str, Any]:
    """Works from the answers alone, so it gives nothing away in a game that is still on."""
    shots = _game(session := site.collection.read(id), number, must_be_over=False).log(side)
    if after > len(shots):
        raise Refusal(409, f"Shot {after} has not been fired.")
    return site.workers.result("chances", COUNTING, chances.outlook, session.rules, shots[:after], site.effort)


@router.get("/grades")
def grades(site: Here, id: Id, number: Number, side: Side) -> dict[str, Any]:
    shots = _game(session := site.collection.read(id), number).log(side)
    meanwhile = "Grading the shots. With a large fleet, each can take a second or two."
    volleys = blind_volleys(session, number, side)
    return site.workers.result("grades", meanwhile, chances.graded, session.rules, shots, site.effort, volleys)


@router.get("/shots.csv")
def shot_log(site: Here, id: Id, number: Number, side: Side) -> Response:
    shots = _game(session := site.collection.read(id), number).log(side)
    games = exports.finished(site.collection.everything()[0])
    name = next(each.shots_file(side) for each in games if (each.session.id, each.number) == (id, number))
    return exports.download(name, log_text(session.rules, shots).encode())
