"""A game at a real board, whose answers a person taps in."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from fastapi import APIRouter, Query
from pydantic import Field

from pipeline.browser import shapes
from pipeline.browser.jobs import chances, opponents
from pipeline.browser.refusals import Refusal
from pipeline.browser.routes.reviews import COUNTING
from pipeline.browser.sessions import Game, Session
from pipeline.browser.site import Body, Here, Id, Opening, Step, readying, worker_of
from pipeline.config.reader.shots import answer_fields, answered
from pipeline.config.reader.wrecks import possible_wrecks, ships_afloat
from pipeline.studies.advice.conflicts import is_told_by_length
from pipeline.studies.advice.outlook import shots_left
from sim.rules import Answer, AnsweredShot, Position, Rules, Square, square_name

router = APIRouter(prefix="/advice")


class Heard(Body):
    square: str = Field(max_length=8)
    answer: Annotated[str, Field(max_length=40)] | None
    """None takes the shot at this square out of the game."""


class Answers(Step):
    heard: list[Heard] = Field(min_length=1, max_length=100)
    """An answer for a square that was called earlier corrects that shot. They are taken together or not at all."""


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
    if not shots_left(session.rules, game.shots["yours"]):
        raise Refusal(409, "The shots have run out.")
    cell = site.cell(session)
    stance, meanwhile = opponents.Stance(cell), readying(session.strategy)
    return {"square": site.workers.result(worker_of(cell), meanwhile, opponents.aim, stance, game.shots["yours"])}


@router.get("/{id}/why")
def why(site: Here, id: Id, square: Annotated[str, Query(max_length=8)]) -> dict[str, Any]:
    """Says what the advised square's chance is, and why it is not the likeliest, if it isn't."""
    rules, shots = (session := site.session(id, "advice")).rules, session.games[0].shots["yours"]
    asked = rules, shots, site.effort, session.strategy, rules.parse_square(square)
    return site.workers.result("chances", COUNTING, chances.of_aim, *asked)


@router.post("/{id}/answers")
def hear(site: Here, id: Id, new: Answers) -> dict[str, Any]:
    rules, (game,) = (session := site.session(id, "advice", new.step)).rules, session.games
    said: dict[Square, str | None] = {square: _as_said(rules, answer) for square, answer in game.shots["yours"]}
    heard = {rules.parse_square(each.square): each.answer for each in new.heard}
    wrecks = {square: answer.wreck for square, answer in game.shots["yours"] if answer.wreck and square not in heard}
    shots = _understood(rules, said | heard, wrecks)
    site.workers.result("chances", COUNTING, chances.outlook, rules, shots, site.effort)  # It refuses what can't be.
    is_sunk = sum(answer.hit for _, answer in shots) == sum(rules.fleet)
    return _shown(site.collection.advance(session.with_game(game.with_shots("yours", shots, is_over=is_sunk))))


@router.post("/{id}/undo")
def undo(site: Here, id: Id, asked: Step) -> dict[str, Any]:
    (game,) = (session := site.session(id, "advice", asked.step)).games
    if not (shots := game.shots["yours"]):
        raise Refusal(409, "There is no shot to take back.")
    return _shown(site.collection.advance(session.with_game(game.with_shots("yours", shots[:-1], is_over=False))))


def _as_said(rules: Rules, answer: Answer) -> str:
    """Returns what a button sends for this answer. A ship that we only inferred is left to be inferred again."""
    word = answer_fields(rules, answer)[0]
    return word if answer.ship is None or is_told_by_length(rules) else f"{word} ship {answer.ship + 1}"


def _understood(
    rules: Rules, said: Mapping[Square, str | None], wrecks: Mapping[Square, Position]
) -> tuple[AnsweredShot, ...]:
    """Reads every answer again, since a correction can change what a later one means.

    `wrecks` say where ships were taken to lie before. Each is kept for as long as the hits allow it.
    """
    shots: list[AnsweredShot] = []
    for square, text in said.items():
        if text is not None:
            is_kept = square in wrecks and wrecks[square] in possible_wrecks(rules, square, shots)
            answer = answered(square, f"{text} {wrecks[square]}" if is_kept else text, rules, shots)[1]
            if rules.feedback == "named" and answer.ship is not None:  # A person chooses the ship, and we count.
                answer = answer._replace(sunk=_hits_left(rules, shots)[answer.ship] == 1)
            shots.append((square, answer))
    return tuple(shots)


def _hits_left(rules: Rules, shots: Sequence[AnsweredShot]) -> list[int]:
    named = Counter(answer.ship for _, answer in shots)
    return [length - named[ship] for ship, length in enumerate(rules.fleet)]


def _buttons(rules: Rules, earlier: Sequence[AnsweredShot]) -> list[dict[str, Any]]:
    """Returns the answers that the rules allow after these shots."""
    afloat, left = ships_afloat(rules, earlier), _hits_left(rules, earlier)
    answers = [Answer(hit=False)]
    if rules.feedback == "named":
        answers += [Answer(True, left[ship] == 1, ship) for ship in afloat]
    else:
        answers.append(Answer(hit=True))
    if rules.feedback == "unnamed" or is_told_by_length(rules):
        answers.append(Answer(True, True))
    elif rules.feedback == "sunk":
        answers += [Answer(True, True, ship) for ship in afloat]
    return [
        {"mark": answer_fields(rules, each)[0], "ship": each.ship, "answer": _as_said(rules, each)} for each in answers
    ]


def _wrecks_to_choose(rules: Rules, shots: Sequence[AnsweredShot]) -> dict[str, list[str]]:
    """For each square at which a sinking would leave it open where the ship lay, returns the positions to ask about."""
    order = {square: number for number, (square, _) in enumerate(shots)}
    squares = rules.squares() if rules.feedback == "shown" else []
    found = {square_name(square): possible_wrecks(rules, square, shots[: order.get(square)]) for square in squares}
    return {name: list(map(str, wrecks)) for name, wrecks in found.items() if len(wrecks) > 1}


def _shown(session: Session) -> dict[str, Any]:
    rules, shots = session.rules, session.games[0].shots["yours"]
    return session.model_dump(include={"id", "step", "rules_name"}) | {
        "shooter": session.shooter,
        "rules": shapes.of_rules(rules, session.ship_names),
        "hunt": shapes.of_hunt(rules, shots),
        "over": not session.in_play or not shots_left(rules, shots),
        "sunk": not session.in_play,
        "shots_left": shots_left(rules, shots) if rules.shot_limit else None,
        "wrecks": _wrecks_to_choose(rules, shots),
        "answers": [_buttons(rules, shots[:number]) for number in range(len(shots) + 1)],
    }
