"""A game at a real board, whose answers a person taps in."""

from collections import Counter
from typing import Any

from fastapi import APIRouter
from pydantic import Field

from pipeline.browser import shapes
from pipeline.browser.jobs import chances, opponents
from pipeline.browser.refusals import Refusal
from pipeline.browser.routes.reviews import COUNTING
from pipeline.browser.sessions import Game, Session
from pipeline.browser.site import Here, Id, Opening, Step, readying, worker_of
from pipeline.config.reader.shots import parse_shot
from sim.rules import square_name

router = APIRouter(prefix="/advice")


class Heard(Step):
    square: str = Field(max_length=8)
    answer: str = Field(max_length=40)


@router.post("")
def begin(site: Here, new: Opening) -> dict[str, Any]:
    return _shown(site.open(new, kind="advice", games=[Game()]))


@router.get("/{id}")
def show(site: Here, id: Id) -> dict[str, Any]:
    return _shown(site.session(id, "advice"))


@router.get("/{id}/aim")
def aim(site: Here, id: Id) -> dict[str, Any]:
    if not (game := (session := site.session(id, "advice")).in_play):
        raise Refusal(409, "The fleet is sunk.")
    cell = site.cell(session)
    stance, meanwhile = opponents.Stance(cell), readying(session.strategy)
    return {"square": site.workers.result(worker_of(cell), meanwhile, opponents.aim, stance, game.shots["yours"])}


@router.post("/{id}/answer")
def hear(site: Here, id: Id, heard: Heard) -> dict[str, Any]:
    if not (game := (session := site.session(id, "advice", heard.step)).in_play):
        raise Refusal(409, "The fleet is sunk. Undo a shot, or start another game.")
    rules, earlier = session.rules, game.shots["yours"]
    shots = (*earlier, parse_shot(f"{square_name(rules.parse_square(heard.square))} {heard.answer}", rules, earlier))
    outlook = site.workers.result("chances", COUNTING, chances.outlook, rules, shots, site.effort)
    return _shown(site.collection.advance(session.with_game(game.with_shots("yours", shots, is_over=outlook["over"]))))


@router.post("/{id}/undo")
def undo(site: Here, id: Id, asked: Step) -> dict[str, Any]:
    (game,) = (session := site.session(id, "advice", asked.step)).games
    if not (shots := game.shots["yours"]):
        raise Refusal(409, "There is no shot to take back.")
    return _shown(site.collection.advance(session.with_game(game.with_shots("yours", shots[:-1], is_over=False))))


def _answers(session: Session) -> list[dict[str, str]]:
    """Returns the answers that the rules allow, each as a button's label and as `parse_shot` reads it."""
    rules, heard = session.rules, [answer for _, answer in session.games[0].shots["yours"]]
    hits, sunk = Counter(each.ship for each in heard), {each.ship for each in heard if each.sunk}
    afloat = [ship for ship in range(len(rules.fleet)) if ship not in sunk]
    said: list[tuple[str, int | None]] = [("miss", None)]
    if rules.feedback == "named":
        said += [("sunk" if hits[ship] + 1 == rules.fleet[ship] else "hit", ship) for ship in afloat]
    else:
        said.append(("hit", None))
    if rules.feedback == "sunk":  # Where ships keep apart, the row of hits shows which one it was.
        said += [("sunk", ship) for ship in afloat] if rules.touching == "allowed" else [("sunk", None)]
    return [
        {"label": word.title(), "answer": word}
        if ship is None
        else {"label": f"{word.title()}: {rules.ship_names[ship]}", "answer": f"{word} ship {ship + 1}"}
        for word, ship in said
    ]


def _shown(session: Session) -> dict[str, Any]:
    return session.model_dump(include={"id", "step", "rules_name"}) | {
        "shooter": session.shooter,
        "rules": shapes.of_rules(session.rules),
        "shots": shapes.of_shots(session.rules, session.games[0].shots["yours"]),
        "over": not session.in_play,
        "answers": _answers(session),
    }
