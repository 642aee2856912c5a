"""A person against a strategy, for one game or several."""

from dataclasses import replace
from typing import Any

from fastapi import APIRouter
from pydantic import Field

from pipeline.browser import shapes
from pipeline.browser.jobs import opponents
from pipeline.browser.levels import level_of
from pipeline.browser.refusals import Refusal
from pipeline.browser.sessions import SIDES, Game, Session, Side
from pipeline.browser.site import Here, Id, LayoutText, Name, Opening, Site, Step, readying, worker_of
from sim.engine.past import PastGame
from sim.game.match import Match, play
from sim.game.player import Recorded
from sim.game.referee import Fleet
from sim.rules import Square, Turns, layout_text

LONGEST_MATCH = 100
router = APIRouter(prefix="/matches")


class NewMatch(Opening):
    placement: Name = "random"
    salvo: bool = False
    games: int = Field(1, ge=1, le=LONGEST_MATCH)


class NewFleet(Step):
    layout: LayoutText
    by_hand: bool | None = None


class Shot(Step):
    square: str = Field(max_length=8)


@router.post("")
def begin(site: Here, new: NewMatch) -> dict[str, Any]:
    return _shown(site.open(new, kind="match", placement=new.placement, salvo=new.salvo, length=new.games))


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
    session = site.session(id, "match", shot.step)
    return _fired(site, session, _at_turn(session, "yours"), session.rules.parse_square(shot.square))


@router.post("/{id}/reply")
def reply(site: Here, id: Id, asked: Step) -> dict[str, Any]:
    """One shot of the opponent's."""
    session = site.session(id, "match", asked.step)
    match = _at_turn(session, "theirs")
    return _fired(site, session, match, _ask(site, session, opponents.aim, session.games[-1].shots["theirs"]))


@router.get("/{id}/thoughts")
def thoughts(site: Here, id: Id) -> dict[str, Any]:
    session = site.session(id, "match")
    return _ask(site, session, opponents.heat, _in_play(session).shots["theirs"])


@router.get("/{id}/lessons")
def lessons(site: Here, id: Id) -> dict[str, Any]:
    return _ask(site, site.session(id, "match"), opponents.lessons)


def _ask(site: Site, session: Session, job: Any, *arguments: Any) -> Any:
    """The opponent is told of finished games alone, and so never of the fleet that it is hunting."""

    def past(owner: Side, shooter: Side) -> tuple[PastGame, ...]:
        return tuple(
            PastGame(session.rules.parse_layout(game.fleets[owner]), tuple(square for square, _ in game.shots[shooter]))
            for game in session.finished
        )

    stance = opponents.Stance(site.cell(session), past("yours", "theirs"), past("theirs", "yours"))
    return site.workers.result(worker_of(stance.cell), readying(session.strategy), job, stance, *arguments)


def _in_play(session: Session) -> Game:
    if not session.in_play:
        raise Refusal(409, "This game is over." if session.games else "Place your fleet first.")
    return session.in_play


def _refereed(session: Session) -> Match:
    """Plays the last game again, as far as it has gone. The sides take turns to open."""
    game, rules = session.games[-1], session.rules
    targets = [Fleet(rules, rules.parse_layout(game.fleets[side])) for side in reversed(SIDES)]
    match = Match(*targets, turns=Turns(session.salvo), first=(len(session.games) - 1) % 2)
    shooters = [Recorded(square for square, _ in game.shots[side]) for side in SIDES]
    play(match, shooters, sum(len(game.shots[side]) for side in SIDES))
    return match


def _at_turn(session: Session, side: Side) -> Match:
    _in_play(session)
    if SIDES[(match := _refereed(session)).player] != side:
        raise Refusal(409, "It is your turn." if side == "theirs" else f"It is {session.strategy}'s turn. Wait for it.")
    return match


def _fired(site: Site, session: Session, match: Match, square: Square) -> dict[str, Any]:
    side, game = SIDES[match.player], session.games[-1]
    shots = (*game.shots[side], (square, match.fire(square)))
    return _shown(
        site.collection.advance(session.with_game(game.with_shots(side, shots, is_over=match.winner is not None)))
    )


def _shown(session: Session) -> dict[str, Any]:
    """All that a page learns of a match."""
    rules = session.rules
    shown = session.model_dump(include={"id", "step", "length"})
    shown |= {"shooter": session.shooter, "level": level_of(session.strategy, session.placement), "game": None}
    shown["rules"] = shapes.of_rules(rules)
    shown["choices"] = session.model_dump(include={"player", "strategy", "exponent", "placement", "salvo"})
    shown["choices"] |= {"rules": session.rules_name, "games": session.length}
    shown["results"] = [
        {"winner": each.winner, "shots": len(each.shots[each.winner])} for each in session.games if each.winner
    ]
    if session.games:
        game, match = session.games[-1], _refereed(session)
        yours, theirs = (rules.parse_layout(game.fleets[side]) for side in SIDES)
        shown["game"] = {
            "number": len(session.games),
            "hunts": {
                "yours": shapes.of_hunt(rules, game.shots["yours"], theirs if game.winner else None),
                "theirs": shapes.of_hunt(rules, game.shots["theirs"], yours),
            },
            "by_hand": game.by_hand,
            "winner": game.winner,
            "turn": None if game.winner else SIDES[match.player],
            "volley": [match.turn.fired + 1, match.turn.size],
        }
    return shown
