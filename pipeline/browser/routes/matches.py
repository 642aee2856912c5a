"""A person against a strategy, for one game or several."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from fastapi import APIRouter
from pydantic import Field

from pipeline.browser import shapes
from pipeline.browser.jobs import opponents
from pipeline.browser.refusals import Refusal
from pipeline.browser.site import Here, Id, LayoutText, Name, Opening, Site, Step, lane_of, readying
from pipeline.browser.sittings import SIDES, Game, Side, Sitting
from pipeline.errors import BadInput
from sim.engine.past import PastGame
from sim.engine.stepwise import Fleet, Match
from sim.rules import Square, layout_text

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
    sitting = site.sitting(id, "match")
    if len(sitting.finished) < sitting.length:
        with suppress(BadInput, Refusal):  # Whatever is wrong is said when the opponent is needed.
            cell = site.cell(sitting)
            site.lanes.begin(lane_of(cell), opponents.get_ready, replace(cell, seed=0))
    return _shown(sitting)


@router.post("/{id}/fleet")
def set_sail(site: Here, id: Id, new: NewFleet) -> dict[str, Any]:
    sitting = site.sitting(id, "match", new.step)
    if sitting.in_play:
        raise Refusal(409, "The fleets are placed, and can't be moved until this game is over.")
    if len(sitting.games) == sitting.length:
        raise Refusal(409, "The match is over. Start another.")
    yours, theirs = sitting.rules.parse_layout(new.layout), _ask(site, sitting, opponents.hide)
    game = Game(fleets={"yours": layout_text(yours), "theirs": layout_text(theirs)}, by_hand=new.by_hand)
    return _shown(site.shelf.advance(sitting.with_game(game, is_new=True)))


@router.post("/{id}/shot")
def fire(site: Here, id: Id, shot: Shot) -> dict[str, Any]:
    sitting = site.sitting(id, "match", shot.step)
    return _fired(site, sitting, _at_turn(sitting, "yours"), sitting.rules.parse_square(shot.square))


@router.post("/{id}/reply")
def reply(site: Here, id: Id, asked: Step) -> dict[str, Any]:
    """One shot of the opponent's."""
    sitting = site.sitting(id, "match", asked.step)
    match = _at_turn(sitting, "theirs")
    return _fired(site, sitting, match, _ask(site, sitting, opponents.aim, sitting.games[-1].shots["theirs"]))


@router.get("/{id}/thoughts")
def thoughts(site: Here, id: Id) -> dict[str, Any]:
    sitting = site.sitting(id, "match")
    return _ask(site, sitting, opponents.heat, _in_play(sitting).shots["theirs"])


@router.get("/{id}/lessons")
def lessons(site: Here, id: Id) -> dict[str, Any]:
    return _ask(site, site.sitting(id, "match"), opponents.lessons)


def _ask(site: Site, sitting: Sitting, job: Any, *arguments: Any) -> Any:
    """The opponent is told of finished games alone, and so never of the fleet that it is hunting."""

    def past(owner: Side, shooter: Side) -> tuple[PastGame, ...]:
        return tuple(
            PastGame(sitting.rules.parse_layout(game.fleets[owner]), tuple(square for square, _ in game.shots[shooter]))
            for game in sitting.finished
        )

    stance = opponents.Stance(site.cell(sitting), past("yours", "theirs"), past("theirs", "yours"))
    return site.lanes.result(lane_of(stance.cell), readying(sitting.strategy), job, stance, *arguments)


def _in_play(sitting: Sitting) -> Game:
    if not sitting.in_play:
        raise Refusal(409, "This game is over." if sitting.games else "Place your fleet first.")
    return sitting.in_play


def _refereed(sitting: Sitting) -> Match:
    """The last game, taken through the referee from its start. The sides take turns to open."""
    game, rules = sitting.games[-1], sitting.rules
    match = Match(*(Fleet(rules, rules.parse_layout(game.fleets[side])) for side in SIDES), salvo=sitting.salvo)
    match.player = (len(sitting.games) - 1) % 2
    left = [list(reversed(game.shots[side])) for side in SIDES]
    while left[match.player]:
        match.fire(left[match.player].pop()[0])
    return match


def _at_turn(sitting: Sitting, side: Side) -> Match:
    _in_play(sitting)
    if SIDES[(match := _refereed(sitting)).player] != side:
        raise Refusal(409, "It is your turn." if side == "theirs" else f"It is {sitting.strategy}'s turn. Wait for it.")
    return match


def _fired(site: Site, sitting: Sitting, match: Match, square: Square) -> dict[str, Any]:
    side, game = SIDES[match.player], sitting.games[-1]
    shots = (*game.shots[side], (square, match.fire(square)))
    return _shown(site.shelf.advance(sitting.with_game(game.with_shots(side, shots, is_over=match.winner is not None))))


def _shown(sitting: Sitting) -> dict[str, Any]:
    """All that a page learns of a match."""
    rules = sitting.rules
    shown = sitting.model_dump(include={"id", "step", "player", "rules_name", "salvo", "length"})
    shown |= {"shooter": sitting.shooter, "rules": shapes.of_rules(rules), "game": None}
    shown["results"] = [
        {"winner": each.winner, "shots": len(each.shots[each.winner])} for each in sitting.games if each.winner
    ]
    if sitting.games:
        game, match = sitting.games[-1], _refereed(sitting)
        known = SIDES if game.winner else SIDES[:1]
        shown["game"] = {
            "number": len(sitting.games),
            "fleets": {side: shapes.of_layout(rules.parse_layout(game.fleets[side])) for side in known},
            "shots": {side: shapes.of_shots(rules, game.shots[side]) for side in SIDES},
            "by_hand": game.by_hand,
            "winner": game.winner,
            "turn": None if game.winner else SIDES[match.player],
            "volley": [match.fired + 1, match.volley],
        }
    return shown
