"""A person against a strategy, for one game or several."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import Field

from pipeline.browser import shapes
from pipeline.browser.changes import NO_CHANGES, RuleChanges
from pipeline.browser.jobs import opponents
from pipeline.browser.levels import level_of
from pipeline.browser.refereeing import Refereed
from pipeline.browser.refusals import Refusal
from pipeline.browser.sessions import SIDES, Game, Salvo, Session, Side
from pipeline.browser.site import Here, Id, LayoutText, Name, Opening, Site, Step, readying, worker_of
from pipeline.run.duellist import SeenShot
from pipeline.run.turns import fires_again
from sim.engine.past import PastGame
from sim.game.match import Match
from sim.game.player import Start
from sim.game.referee import check_shot
from sim.rules import MAX_SHIPS, NOWHERE, Square, layout_text

SquareName = Annotated[str, Field(max_length=8)]
_YOU, _THEM = range(2)
LONGEST_MATCH = 100
router = APIRouter(prefix="/matches")


class NewMatch(Opening):
    placement: Name = "random"
    salvo: Salvo = False
    again: bool = False
    changes: RuleChanges = NO_CHANGES
    games: int = Field(1, ge=1, le=LONGEST_MATCH)


class NewFleet(Step):
    layout: LayoutText
    by_hand: bool | None = None


class Shot(Step):
    square: SquareName


class Volley(Step):
    squares: list[SquareName] = Field(max_length=MAX_SHIPS)


@router.post("")
def begin(site: Here, new: NewMatch) -> dict[str, Any]:
    terms = {"placement": new.placement, "salvo": new.salvo, "again": new.again, "length": new.games}
    return _shown(site.open(new, new.changes, kind="match", **terms))


@router.get("/{id}")
def show(site: Here, id: Id) -> dict[str, Any]:
    return _shown(site.session(id, "match"))


@router.get("/{id}/ready")
def get_ready(site: Here, id: Id) -> dict[str, Any]:
    """Starts the opponent while the person places a fleet, so that one which fails says so at once."""
    cell = site.cell(session := site.session(id, "match"))
    site.workers.result(worker_of(cell), readying(session.strategy), opponents.get_ready, replace(cell, seed=0))
    return {}


@router.post("/{id}/fleet")
def place_fleet(site: Here, id: Id, new: NewFleet) -> dict[str, Any]:
    session = site.session(id, "match", new.step)
    if session.in_play:
        raise Refusal(409, "The fleets are placed, and can't be moved until this game is over.")
    if len(session.games) == session.length:
        raise Refusal(409, "The match is over. Start another.")
    yours, theirs = session.rules.parse_layout(new.layout), _ask(site, session, opponents.hide)
    game = Game(fleets={"yours": layout_text(yours), "theirs": layout_text(theirs)}, by_hand=new.by_hand)
    return _shown(site.collection.advance(session.with_game(game, is_new=True)))


@router.post("/{id}/shot")
def fire(site: Here, id: Id, shot: Shot) -> dict[str, Any]:
    if (session := site.session(id, "match", shot.step)).turns.is_blind:
        raise Refusal(409, "In blind Salvo, no shot is answered alone. Mark a whole volley, and fire that.")
    return _fired_by_you(site, session, [shot.square])


@router.post("/{id}/volley")
def fire_volley(site: Here, id: Id, volley: Volley) -> dict[str, Any]:
    if not (session := site.session(id, "match", volley.step)).turns.is_blind:
        raise Refusal(409, "This game is not blind Salvo. Fire one shot at a time.")
    return _fired_by_you(site, session, volley.squares)


@router.post("/{id}/reply")
def reply(site: Here, id: Id, asked: Step) -> dict[str, Any]:
    """One shot of the opponent's, or the whole of a blind volley."""
    session = site.session(id, "match", asked.step)
    game = _at_turn(session, "theirs")
    return _fired(site, session, game.match, _ask(site, session, opponents.call, *_race(game), game.match.turn))


@router.get("/{id}/thoughts")
def thoughts(site: Here, id: Id) -> dict[str, Any]:
    session = site.session(id, "match")
    return _ask(site, session, opponents.heat, *_race(_in_play(session)))


@router.get("/{id}/lessons")
def lessons(site: Here, id: Id) -> dict[str, Any]:
    return _ask(site, site.session(id, "match"), opponents.lessons)


def _ask(site: Site, session: Session, job: Any, *arguments: Any) -> Any:
    """The opponent is told of finished games alone, and so never of the fleet that it is hunting."""

    def past(owner: Side, shooter: Side) -> tuple[PastGame, ...]:
        return tuple(
            PastGame(session.rules.parse_layout(game.fleets[owner]), tuple(square for square, _ in game.log(shooter)))
            for game in session.finished
        )

    stance = opponents.Stance(site.cell(session), past("yours", "theirs"), past("theirs", "yours"))
    return site.workers.result(worker_of(stance.cell), readying(session.strategy), job, stance, *arguments)


def _race(game: Refereed) -> tuple[Start, tuple[SeenShot, ...]]:
    """Returns what the opponent knows of a game: its own fleet, and both sides' shots with their answers."""
    start = Start(game.match.targets[_YOU].layout, game.match.first == _THEM, game.match.turns)
    return start, tuple(SeenShot(move.player == _THEM, turn, move.square, move.answer) for turn, move in game.played)


def _in_play(session: Session) -> Refereed:
    if not session.in_play:
        raise Refusal(409, "This game is over." if session.games else "Place your fleet first.")
    return Refereed.of(session, len(session.games))


def _at_turn(session: Session, side: Side) -> Refereed:
    if SIDES[(game := _in_play(session)).match.player] != side:
        raise Refusal(409, "It is your turn." if side == "theirs" else f"It is {session.strategy}'s turn. Wait for it.")
    return game


def _fired_by_you(site: Site, session: Session, names: Sequence[str]) -> dict[str, Any]:
    """Every square is checked before any is fired at, so that a refusal tells nothing of the hidden fleet."""
    match, squares = _at_turn(session, "yours").match, list(map(session.rules.parse_square, names))
    for number, square in enumerate(squares):
        check_shot(session.rules, square, {*match.targets[_YOU].answers, *squares[:number]})
    return _fired(site, session, match, squares)


def _fired(site: Site, session: Session, match: Match, squares: Sequence[Square]) -> dict[str, Any]:
    side, game = SIDES[match.player], session.games[-1]
    shots = game.shots[side]
    if match.turn.is_blind:
        match.call(squares)
    for square in squares:
        answer = match.fire(square)
        shots += ((NOWHERE if answer.wasted else square, answer),)
        if match.is_over:
            break
    game = game.with_shots(side, shots, is_over=match.is_over, is_drawn=match.winner is None)
    return _shown(site.collection.advance(session.with_game(game)))


def _shown(session: Session) -> dict[str, Any]:
    """All that a page learns of a match."""
    choices = session.model_dump(include={"player", "strategy", "exponent", "placement", "salvo", "again", "changes"})
    return session.model_dump(include={"id", "step", "length"}) | {
        "shooter": session.shooter,
        "level": level_of(session.strategy, session.placement),
        "rules": shapes.of_rules(session.rules),
        "choices": choices | {"rules": session.rules_name, "games": session.length},
        "results": [
            {"winner": each.winner, "shots": len(each.shots[each.winner or "yours"])} for each in session.finished
        ],
        "game": _last_game(session) if session.games else None,
    }


def _last_game(session: Session) -> dict[str, Any]:
    game, rules = session.games[-1], session.rules
    match, played = refereed = Refereed.of(session, len(session.games))
    theirs, yours = (target.layout for target in match.targets)
    return {
        "number": len(session.games),
        "hunts": {
            "yours": shapes.of_hunt(rules, game.shots["yours"], theirs if match.is_over else None),
            "theirs": shapes.of_hunt(rules, game.shots["theirs"], yours),
        },
        "by_hand": game.by_hand,
        "over": match.is_over,
        "winner": game.winner,
        "turn": None if match.is_over else SIDES[match.player],
        "again": bool(played) and fires_again(match, played[-1][1]),
        "volley": [match.turn.fired + 1, match.turn.size],
        "blind": match.turns.is_blind,
        "last_turns": {side: refereed.last_turn_length(side) for side in SIDES},
        "most_shots": rules.most_shots if rules.may_stop_short else None,
    }
